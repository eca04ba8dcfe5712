"""One result type for every experiment: its table, storage, views and reports."""
