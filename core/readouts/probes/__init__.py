"""Probes on a frozen model, and the one trainer that they all learn by."""
