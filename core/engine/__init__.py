"""Models, from their files to scores. Only `checkpoints` and `devices` import without torch."""
