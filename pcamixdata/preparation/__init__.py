"""What comes before a fit and is replayed on new rows."""
