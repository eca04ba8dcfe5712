"""Which language a user's file is in."""

import re
from functools import cache
from pathlib import PurePath
from typing import Any

from ... import languages
from ...base.errors import LayerwiseError
from ...languages import Language, WrongLanguageError

# Short files and nonce words leave every language unsure, and so they pass.
_SURE, _RULED_OUT = 0.7, 0.001


class OtherLanguageError(WrongLanguageError):
    """A file that seems to be in another language. The user may know better."""

    def __init__(self, name: str, chosen: Language, likely: Language) -> None:
        super().__init__(name, f"not {chosen.name}", likely)
        self.chosen = chosen

    def __str__(self) -> str:
        return f"{super().__str__().removesuffix('.')}, or keep {self.chosen.name} (--keep-lang)."


def named_language(name: str) -> Language | None:
    """Where the file's name says so, as UD's do: de_gsd-ud-test.conllu."""
    named = re.fullmatch(r"([a-z]{2})_\w+-ud-\w+", PurePath(name).stem)
    return languages.every().get(named[1]) if named else None


def other_language(text: str, chosen: Language) -> Language | None:
    """The language of the text, if that is plainly not the chosen one."""
    chances = dict(_identifier().rank(text))
    likeliest = max(chances, key=chances.__getitem__)
    if chances[likeliest] > _SURE and chances.get(chosen.code, 1) < _RULED_OUT:
        return languages.every().get(likeliest)
    return None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:  # it unpacks its model to a temporary file
        raise LayerwiseError(
            f"The file's language cannot be checked ({error.strerror}). Free some space in the "
            "temporary folder, and run it again."
        ) from error
