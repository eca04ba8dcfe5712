"""One script a page: widgets in, a call to the core, views out."""
