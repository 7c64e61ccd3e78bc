"""Plots: a result becomes a scene, which `static` or `interactive` draws."""
