"""What each plot shows, as plain data taken from the public slots of a result."""
