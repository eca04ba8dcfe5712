"""Taggers for the Hebrew tasks: their labels, heads, fine-tuning and metrics."""
