"""The parts of the file reader."""
