"""The Results and Method views of each experiment. Every finding is computed from the tables."""
