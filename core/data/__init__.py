"""Pinned corpora, treebanks and users' files."""
