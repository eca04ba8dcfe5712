"""One result type for every experiment: its table, its storage and the papers' figures."""
