"""From axes to conclusions: how many to keep, what they mean, clusters, reconstruction."""
