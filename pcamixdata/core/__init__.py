"""The mathematics, on arrays alone. docs/method.md has the formulas, in the same symbols."""
