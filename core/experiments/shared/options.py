"""The options that several experiments have."""

from ...base.choices import LENSES, PROTOCOLS, SCORINGS, check_choice
from ...data.corpora.sentences import ATLAS
from ...results.declaration import Option

PROTOCOL = Option(
    "protocol",
    "Protocol",
    "paper repeats what the paper did, quirks included.",
    PROTOCOLS,
    "default",
)
LENS = Option(
    "lens",
    "Lens",
    "fitted maps each layer into the last one's space before the head reads it.",
    LENSES,
    "raw",
)
SCORING = Option(
    "scoring",
    "Scoring",
    "auto compares a masked model's forms of equally many pieces, and otherwise whole sentences.",
    SCORINGS,
    "auto",
)
LAST_LAYER = Option("last_layer", "Last layer", "reads no other layer, which is quicker.")
ATLAS_SET = Option(
    "dataset",
    "Test set",
    f"{ATLAS} has the same sentences in 21 languages.",
    {ATLAS: "The atlas's sentences"},
    None,
    available=lambda language: [ATLAS] if language.code3 else [],
)
LENS_NAMES = {"raw": "", "fitted": "fitted lens"}  # in a title, where the usual one goes unsaid
LENS_CAVEAT = (
    "The fitted lens shows what can be read from a layer, which is not always what the model uses."
)


def check_options(protocol: str, lens: str, scoring: str) -> None:
    """Those of a typed sentence whose forms are compared."""
    for option, value in ((PROTOCOL, protocol), (LENS, lens), (SCORING, scoring)):
        check_choice(option.label, value, option.choices)


def lens_notes(lens: str) -> list[str]:
    return [LENS_CAVEAT] if lens == "fitted" else []
