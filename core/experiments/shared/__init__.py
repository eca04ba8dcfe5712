"""What several experiments use to answer sentences and to show runs."""
