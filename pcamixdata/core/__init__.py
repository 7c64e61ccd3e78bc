"""The arithmetic, on arrays: table, coding, cross-products, axes, scores."""
