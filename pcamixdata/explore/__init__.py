"""Before a fit: transformations, associations and a straight line."""
