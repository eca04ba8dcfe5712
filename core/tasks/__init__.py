"""The Hebrew tasks of Gueta et al.: labels, heads, training and metrics."""
