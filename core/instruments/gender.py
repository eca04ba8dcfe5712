"""Gender in a typed sentence: a masculine and a feminine completion, compared at each layer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ..engine.checkpoints import label
from ..errors import CorpusError
from ..languages import Morphology
from ..options import LENSES, PROTOCOLS, SCORINGS, Setup, check_choice
from ..text.findings import Finding, percent
from ..text.slots import BLANK_SYNTAX, parse_slot
from ..treebanks import library
from .answers import answer, check_size
from .completions import GENDERS, Completions, complete
from .forms import EARLY_LEAD
from .listed_genders import LISTED_SYNTAX, check_slot, masculine_first, takes_a_blank
from .reading import Seen, check_script, seen

_ASSUMED = " Their genders are not known here: {} is only assumed to be the masculine one."
_NO_VERDICT = (
    "No verdict: {} expects words such as {} here, and none can be paired by gender. "
    "List two forms to compare, in square brackets."
)


@dataclass(frozen=True)
class Completed:
    completions: Completions
    seen: Seen
    assumed: bool  # whether listed forms have their genders from their order, and not as words


@dataclass(frozen=True)
class Gender:
    sentence: str  # as typed
    model: str
    completions: Completions
    seen: Seen
    assumed: bool

    @property
    def equal_pieces(self) -> bool:
        return self.completions.scores.equal_pieces

    @property
    def has_verdict(self) -> bool:
        return not np.isnan(self.completions.shares[-1]).any()

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, gender, word, probability, share, pieces, score, scoring, gender_from.

        `share` is the softmax of `score`. Where there is no verdict, it and `word` are empty.
        """
        found = self.completions
        rows = [
            {
                "sentence": self.sentence,
                "layer": layer,
                "gender": gender,
                "word": one.word,
                "probability": float(one.probability),
                "share": share,
                "pieces": one.pieces,
                "score": np.nan if one.score is None else one.score,
                "scoring": (found.scores.scoring or "form") if one.word else "",
                "gender_from": "order" if self.assumed else "word" if one.word else "",
            }
            for layer, (pair, shares) in enumerate(zip(found.layers, found.shares, strict=True))
            for gender, one, share in zip(GENDERS, pair, shares, strict=True)
        ]
        return pd.DataFrame(rows)

    @property
    def finding(self) -> Finding:
        if not self.has_verdict:
            fillers = (filler.text for filler in self.completions.fillers[:3])
            return Finding(_NO_VERDICT, [label(self.model), ", ".join(fillers)])
        first, *_, last = self.completions.shares
        won = int(np.argmax(last))
        winner, loser = (self.completions.layers[-1][index].word for index in (won, 1 - won))
        gender = "" if self.assumed else f"the {GENDERS[won]} "
        said = Finding(f"{{}} ends on {gender}{{}}", [label(self.model), winner])
        said = said.then(", with a share of {}", percent(last[won]))
        said = said.then(" against {}.", loser) if loser else said.then(".")
        if self.assumed:
            said = said.then(_ASSUMED, self.completions.layers[-1][0].word)
        return said.then(EARLY_LEAD) if first[won] > 0.5 else said


def gender(
    sentence: str,
    *,
    model: str | None = None,
    lang: str = "en",
    protocol: str = "default",
    lens: str = "raw",
    scoring: str = "auto",
    device: str | None = None,
    precision: str = "exact",
) -> Gender:
    """Complete a blank (`___`) in both genders, or compare two listed forms, in either order."""
    setup = Setup.of(model, lang, device, precision)
    check_choice("Protocol", protocol, PROTOCOLS)
    check_choice("Lens", lens, LENSES)
    check_choice("Scoring", scoring, SCORINGS)
    check_size(sentence)
    language = setup.language
    slot = parse_slot(sentence, BLANK_SYNTAX if takes_a_blank(language) else LISTED_SYNTAX)
    check_script(setup, str(slot), any_language=bool(slot.forms))
    check_slot(sentence, slot, language)
    protocol = "default" if slot.forms else protocol  # the paper's is a way to read a blank

    def answered(morphology: Callable[[], Morphology], treebanks: list[str] | None) -> Completed:
        def compute() -> Completed:
            ordered, known = masculine_first(slot, words := morphology())
            (found,) = complete(setup, words, [ordered], protocol, lens, scoring, typed=True)
            word = found.layers[-1][int(np.argmax(found.shares[-1]))].word or "…"
            return Completed(found, seen(setup.load().vocabulary, slot.filled(word)[0]), not known)

        return answer(Completed, setup, (slot, protocol, scoring, treebanks), compute, lens=lens)

    try:
        found = answered(partial(library.morphology, language), library.own_treebanks(language))
    except CorpusError:
        if not slot.forms:
            raise
        found = answered(lambda: language.morphology, None)  # listed forms can do without them
    return Gender(sentence, setup.model, found.completions, found.seen, found.assumed)
