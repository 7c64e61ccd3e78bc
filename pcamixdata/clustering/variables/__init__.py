"""Clusters of variables, as in ClustOfVar. The formulas are in docs/variables.md."""
