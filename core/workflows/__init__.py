"""Carrying experiments out: one run, a sweep, a rebuild, and fetching what they need."""

from .. import experiments  # noqa: F401 (this declares them)
