"""Probes that detect swapped words."""
