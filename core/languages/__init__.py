"""Languages, one a file. A module here that defines `LANGUAGE` is found by itself."""

import pkgutil
from functools import cache
from importlib import import_module

import regex

from ..errors import LayerwiseError, SentenceError, quoted
from .base import Example, Gendered, Language, Morpheme, Morphology

__all__ = [
    "Example",
    "Gendered",
    "Language",
    "Morpheme",
    "Morphology",
    "ScriptError",
    "check_script",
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
    """The language with this ISO 639-1 code. One without a file can still compare listed forms."""
    if language := known().get(code.lower()):
        return language
    if code.lower() in _ISO_639_1:
        return Language(code.lower(), code3="", name=f'language "{code.lower()}"')
    raise LayerwiseError(
        f"Language {quoted(code)} is not an ISO 639-1 code. Use one such as {', '.join(known())}."
    )


class ScriptError(SentenceError):
    def __init__(self, text: str, chosen: Language, likely: Language | None) -> None:
        offer = f"{likely.name} ({likely.code})" if likely else "its own language"
        super().__init__(f"{quoted(text)} is not in the script of {chosen.name}. Choose {offer}.")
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
        raise ScriptError(text, language, likely if _share(likely.script, text) > 0.5 else None)


def _share(script: str, text: str) -> float:
    letters = "".join(regex.findall(r"\p{L}", text))
    return len(regex.findall(rf"\p{{{script}}}", letters)) / len(letters)


_ISO_639_1 = frozenset(
    """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de
    dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia
    id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo
    lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl
    ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk
    tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
    """.split()  # noqa: SIM905
)
