"""The marks with which linguists judge a sentence or a form, `*`, `??` and `#`, and `{braces}`."""

import regex

_NOT_EMPHASIS = r"(?![^*]*[^\s*?\[|]\*)"  # as in *are*
OPENING_MARKS = regex.compile(rf"^(?:\([*?]+\)|[*∗＊?%✓✔✗]|#(?!\d))++{_NOT_EMPHASIS} ?(?=[^|\]])")
STARRED_WORD = regex.compile(rf"(?<= )\*{_NOT_EMPHASIS}(?=\p{{L}})")
BRACED = regex.compile(r"\{ ?([^{}]*[^{}\s]) ?\}")  # the critical words


def unmarked_forms(listed: str) -> str:
    """The expected form comes first, and a mark says that a form is not the expected one."""
    forms = [form.strip() for form in listed.split("|")]
    if not any(map(OPENING_MARKS.match, forms)):
        return listed
    forms.sort(key=lambda form: bool(OPENING_MARKS.match(form.lstrip("✓✔"))))
    return "|".join(OPENING_MARKS.sub("", form) for form in forms)
