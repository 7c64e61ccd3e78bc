"""From axes to conclusions: how many to keep, what they mean, and how sure they are."""
