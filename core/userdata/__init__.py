"""A user's own file, however it was saved, as rows or as trees."""

from .data import Data
from .language import OtherLanguageError, named_language, other_language
from .reading import TREEBANK, load, read
from .workbooks import sheets

__all__ = [
    "TREEBANK",
    "Data",
    "OtherLanguageError",
    "load",
    "named_language",
    "other_language",
    "read",
    "sheets",
]
