"""A user's own file, however it was saved, as rows or as trees."""

from .data import Data
from .reading import TREEBANK, load, read

__all__ = ["TREEBANK", "Data", "load", "read"]
