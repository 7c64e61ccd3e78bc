"""Plots. Only `dispatch` and `options` may be imported without loading matplotlib."""
