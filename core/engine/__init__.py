"""Models, from their files to scores. `setup` is the way in, and imports no torch."""
