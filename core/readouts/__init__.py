"""Ways to read a frozen model's layers: the lens, probes and word vectors."""
