"""A user's frame, chunks or Dask table as numbers and codes, with every check on the way."""
