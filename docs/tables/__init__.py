"""The tables of results.md. Each is a function that gives its rows."""
