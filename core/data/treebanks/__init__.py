"""What any Universal Dependencies treebank gives: tests, a lexicon and word-order statistics."""
