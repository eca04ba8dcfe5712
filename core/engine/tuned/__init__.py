"""One forward pass, tuned for inference, for the families of models that most people use.

Tokens are packed with no padding, sentences of a causal model share their beginnings, Q, K and V
are one product, and the last block computes only the rows that are asked for.
"""
