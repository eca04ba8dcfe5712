"""Text as people type it: words, slots and swaps. Knows nothing of models."""
