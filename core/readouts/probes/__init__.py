"""Linear probes that detect swapped words, on a frozen model."""
