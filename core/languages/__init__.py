"""Languages, one a file. A module here that defines `LANGUAGE` is found by itself."""

import pkgutil
from functools import cache
from importlib import import_module

import regex

from ..base.errors import LayerwiseError, SentenceError, quoted
from .base import Example, Language, Morpheme
from .morphology import Gendered, Morphology

__all__ = [
    "Example",
    "Gendered",
    "Language",
    "Morpheme",
    "Morphology",
    "WrongLanguageError",
    "check_script",
    "every",
    "get",
    "in_script",
    "known",
]


@cache
def known() -> dict[str, Language]:
    """The languages that have a file, English first."""
    modules = (import_module(f".{m.name}", __name__) for m in pkgutil.iter_modules(__path__))
    found = [module.LANGUAGE for module in modules if hasattr(module, "LANGUAGE")]
    return {x.code: x for x in sorted(found, key=lambda x: (x.code != "en", x.name))}


def get(code: str) -> Language:
    """The language with this ISO 639-1 code. One without a file works with the user's own data."""
    if language := known().get(code.lower()) or every().get(code.lower()):
        return language
    raise LayerwiseError(
        f"Language {quoted(code)} is not an ISO 639-1 code. Use one such as en, ru, he, de or pl."
    )


@cache
def every() -> dict[str, Language]:
    """Those with a file, and then the others by name."""
    from babel import Locale

    names = {code: name for code, name in Locale("en").languages.items() if len(code) == 2}
    return known() | {
        code: Language(code, "", name)
        for code, name in sorted(names.items(), key=lambda item: item[1])
        if code not in known()
    }


class WrongLanguageError(SentenceError):
    def __init__(self, text: str, cause: str, likely: Language | None) -> None:
        offer = f"{likely.name} ({likely.code})" if likely else "its own language"
        super().__init__(f"{quoted(text)} is {cause}. Choose {offer}.", cause)
        self.likely = likely


def in_script(language: Language, text: str) -> bool:
    """False only for text that is plainly in another script."""
    if not language.script or not regex.search(r"\p{L}", text):
        return True
    # Every language quotes Latin names, so in another script any letter of its own will do.
    return _share(language.script, text) > (0.3 if language.script == "Latin" else 0)


def check_script(language: Language, text: str) -> None:
    """Refuse a sentence that is plainly not in the language: its numbers would mean nothing."""
    if not in_script(language, text):
        likely = max(known().values(), key=lambda other: _share(other.script, text))
        cause = f"not in the script of {language.name}"
        raise WrongLanguageError(text, cause, likely if _share(likely.script, text) > 0.5 else None)


def _share(script: str, text: str) -> float:
    letters = "".join(regex.findall(r"\p{L}", text))
    return len(regex.findall(rf"\p{{{script}}}", letters)) / len(letters)
