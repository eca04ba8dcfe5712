"""A user's own file, however it was saved, as rows or as trees."""

from .data import Data, Kind
from .in_memory import from_memory
from .language import OtherLanguageError, named_language, other_language
from .reading import TREEBANK, load, read
from .workbooks import sheets

__all__ = [
    "TREEBANK",
    "Data",
    "Kind",
    "OtherLanguageError",
    "from_memory",
    "load",
    "named_language",
    "other_language",
    "read",
    "sheets",
]
