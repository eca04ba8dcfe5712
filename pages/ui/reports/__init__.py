"""The Results tab of each experiment: widgets in, views out."""
