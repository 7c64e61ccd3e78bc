"""Readers, writers, saved models and the bundled data."""
