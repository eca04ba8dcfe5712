"""Public corpora: pinned, checked and read. No corpus text is kept in the repository."""
