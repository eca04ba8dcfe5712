"""Surprisal over a user's file: each word's, and each region's."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

import numpy as np
import pandas as pd

from ...base import host
from ...base.errors import DataError, SentenceError
from ...base.resuming import resumable
from ...base.sampling import shuffled
from ...data.userdata import Data, limits
from ...data.userdata.rows import STOP
from ...engine.readouts import last_layer
from ...engine.setup import Setup
from ...readouts.lenses import library
from ...results import regions
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.regions import REGION
from ...results.table import LAYER_COLUMNS, WORD, Scores, itemise
from ...text.words import Word, spaced
from ..shared.reading import check_script
from . import CONTEXT, NAME, WORD_BOUNDARIES, stimuli

_CHUNK = 1500  # words between checkpoints, of a causal model. A masked one takes a pass for each
_SHOWN = 300  # characters of a text, beside each of its words


@dataclass(frozen=True)
class _Outcome:
    words: list[Word]
    bits: list[list[float]]  # [word, layer]
    skipped: str = ""


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    if not data:
        raise DataError("Surprisal has no test set of its own. Give your sentences with --data.")
    result = Measurement(rows=_rows(data))
    result.settings |= (lens := library.settings(setup, request.lens))
    passages = _passages(request, data)
    texts = [spaced([data.rows[at].cells.get("sentence", "") for at in x])[0] for x in passages]
    count = sum(text.count(" ") + 1 for text in texts)
    limits.check_count(data.name, count, host.current.most_rows, "words")
    chunk = _CHUNK if setup.load().network.is_causal else _CHUNK // 5
    outcomes = resumable(
        f"Reading {count:,} words",
        (request.more, request.lens, request.last_layer, setup.identity(), lens),
        texts,
        max(chunk * len(texts) // count, 1),
        _Outcome,
        partial(_score, request, setup),
    )
    read: dict[int, _Outcome] = {}
    for passage, outcome in zip(passages, outcomes, strict=True):
        read |= zip(passage, _by_row(data, passage, outcome), strict=True)
    result.left_out = {data.ids[at]: one.skipped for at, one in read.items() if one.skipped}
    result.skipped[data.dataset] = skipped = Counter(result.left_out.values())
    if not (kept := {at: read[at] for at in sorted(read) if not read[at].skipped}):
        return result

    main = result.settings[regions.MAIN] = stimuli.main_region(data)
    first_layer = setup.load().network.depth if request.last_layer else 0
    words = replace(_words(data, kept, main), readout=request.lens, first_layer=first_layer)
    items = itemise([words])
    overall, by_region = (_totals(words, items, region) for region in (main, regions.EVERY))
    if main == regions.EACH_WORD:
        skipped["a word that the model cannot spell"] = len(words.ids) - len(overall.ids)
    else:
        names = ({region.name for region in data.rows[at].regions} for at in kept)
        without = sum(main not in own for own in names) if main != regions.WHOLE else 0
        skipped[f"no {main} region is marked, but its words are kept"] = without
        skipped["a word that the model cannot spell"] = len(kept) - without - len(overall.ids)
    result.skipped[data.dataset] = +skipped
    result.items = [words]
    scores = [replace(overall, groups={}), replace(by_region, overall=False)]
    result.scores = [replace(x, skipped=skipped.total()) for x in scores if overall.ids]
    return result


def _passages(request: Request, data: Data) -> list[list[int]]:
    """The rows that are read as one text. A limit keeps whole units, or the start of a text."""
    rows = range(len(data.rows))
    if not CONTEXT.of(request):
        chosen = {data.unit(at) for at in shuffled(rows, data.unit)[: request.limit]}
        return [[at] for at in rows if data.unit(at) in chosen]
    texts: dict[str, list[int]] = {}
    for at in rows[: request.limit]:
        texts.setdefault(data.unit(at) if data.unit_column else "", []).append(at)
    return list(texts.values())


def _score(request: Request, setup: Setup, texts: Sequence[str]) -> list[_Outcome]:
    scorer, outcomes = setup.load().scorer, {}
    for text in texts:
        try:
            limits.check_length(text)
            check_script(setup, text, any_language=True)
            scorer.check_words(text)
        except SentenceError as error:
            outcomes[text] = _Outcome([], [], error.reason if text else "an empty cell")
    usable = [text for text in dict.fromkeys(texts) if text not in outcomes]
    readout = last_layer if request.last_layer else library.readout(setup, request.lens)
    boundaries = bool(WORD_BOUNDARIES.of(request))
    scored = scorer.word_by_word(usable, readout, boundaries, likeliest=False)
    for text, words in zip(usable, scored, strict=True):
        bits = 0 - np.array([word.logprobs for word in words]) / np.log(2)
        bits[[scorer.vocabulary.unknown in word.pieces for word in words]] = np.nan
        outcomes[text] = _Outcome([word.word for word in words], bits.tolist())
    return [outcomes[text] for text in texts]


def _by_row(data: Data, passage: Sequence[int], whole: _Outcome) -> list[_Outcome]:
    _, spans = spaced([data.rows[at].cells.get("sentence", "") for at in passage])
    starts, parts = [start for start, _ in spans], [_Outcome([], []) for _ in passage]
    for (text, start, end), bits in zip(whole.words, whole.bits, strict=True):
        row = bisect_right(starts, start) - 1
        parts[row].words.append(Word(text, start - starts[row], end - starts[row]))
        parts[row].bits.append(bits)
    return [x if x.words else replace(x, skipped=whole.skipped or "an empty cell") for x in parts]


def _words(data: Data, read: dict[int, _Outcome], main: str) -> Scores:
    described = pd.DataFrame(
        about
        for at, one in read.items()
        for about in stimuli.describe_words(data.rows[at], one.words)
    )
    ids = [f"{data.ids[at]}{WORD}{n}" for at, one in read.items() for n in range(len(one.words))]
    units = [unit for at, one in read.items() for unit in _units(data, at, one.words, main)]
    values = np.array([bits for one in read.values() for bits in one.bits])
    described = described.astype({"offset": "Int64"})
    groups = {str(name): column.array for name, column in described.items()}
    return Scores(data.dataset, "", "all", NAME, ids, units, values, groups=groups, is_rate=False)


def _units(data: Data, at: int, words: Sequence[Word], main: str) -> Iterator[str]:
    """In running text that has no units, each sentence of a row is one."""
    if data.unit_column or main != regions.EACH_WORD:
        return (data.unit(at) for _ in words)
    ended = accumulate((bool(STOP.fullmatch(word.text)) for word in words[:-1]), initial=0)
    return (f"{data.unit(at)}.{number}" if number else data.unit(at) for number in ended)


def _totals(words: Scores, items: pd.DataFrame, region: str) -> Scores:
    found = regions.totals(items, region)
    return replace(
        words,
        ids=found["item"].tolist(),
        units=found["unit"].tolist(),
        values=found.filter(regex=LAYER_COLUMNS).to_numpy(float),
        groups={REGION: found[REGION].tolist()},
    )


def _rows(data: Data) -> pd.DataFrame:
    rows = data.frame()
    is_long = rows["sentence"].str.len() > _SHOWN
    return rows.assign(sentence=rows["sentence"].mask(is_long, rows["sentence"].str[:_SHOWN] + "…"))
