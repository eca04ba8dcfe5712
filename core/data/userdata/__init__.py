"""A user's own file, however it was saved, as rows or as trees."""

from .arranging import arranged
from .data import Data, Kind
from .in_memory import from_memory
from .language import OtherLanguageError, named_language, other_language
from .layout import ColumnsError, Layout
from .reading import TREEBANK, as_it_is, load, read
from .workbooks import sheets

__all__ = [
    "TREEBANK",
    "ColumnsError",
    "Data",
    "Kind",
    "Layout",
    "OtherLanguageError",
    "arranged",
    "as_it_is",
    "from_memory",
    "load",
    "named_language",
    "other_language",
    "read",
    "sheets",
]
