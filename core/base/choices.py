"""The values of the options that commands, pages and the API share."""

from collections.abc import Collection

from .errors import LayerwiseError, quoted

PRECISIONS = ("exact", "fast")
# Each value with the name that a page gives it.
PROTOCOLS = {"default": "Default", "paper": "The paper's method"}
LENSES = {"raw": "Raw readout", "fitted": "Fitted lens"}
SCORINGS = {"auto": "Automatic", "form": "The forms alone", "sentence": "Whole sentences"}


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LayerwiseError(f"{name} {quoted(value)} is not known. Use {' or '.join(choices)}.")
