"""Clusters of rows, and clusters of variables."""
