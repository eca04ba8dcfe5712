"""Two sentences, lined up word by word."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
import pandas as pd


def lined_up(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    """Each column's words in both. A stretch that cannot be paired off is one column."""
    ours, theirs = ([word.casefold() for word in words] for words in (first, second))
    changes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    for _, start, stop, other, other_stop in changes:
        if stop - start == other_stop - other:
            pairs = zip(range(start, stop), range(other, other_stop), strict=True)
            yield from ((slice(i, i + 1), slice(j, j + 1)) for i, j in pairs)
        else:
            yield slice(start, stop), slice(other, other_stop)


def difference(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """From one model's tables: the first sentence's surprisal minus the second's.

    Words that only one of them has are shown in brackets, and have no difference.
    """
    words = [list(table.loc[table["layer"] == 0, "word"]) for table in (first, second)]
    bits = [
        table["surprisal"].to_numpy().reshape(-1, len(own))
        for table, own in zip((first, second), words, strict=True)
    ]
    columns = []
    for position, parts in enumerate(lined_up(*words)):
        texts = [" ".join(own[part]) for own, part in zip(words, parts, strict=True)]
        ours, theirs = (
            own[:, part].sum(1) if part.stop > part.start else np.nan
            for own, part in zip(bits, parts, strict=True)
        )
        column = {
            "sentence": first["sentence"].iloc[0],
            "other_sentence": second["sentence"].iloc[0],
            "layer": range(len(bits[0])),
            "position": position,
            "word": _name(*texts),
            "surprisal": ours,
            "other_surprisal": theirs,
            "difference": ours - theirs,
        }
        columns.append(pd.DataFrame(column))
    table = pd.concat(columns).sort_values(["layer", "position"], ignore_index=True)
    return table.assign(model=first["model"].iloc[0], readout=first["readout"].iloc[0])


def _name(ours: str, theirs: str) -> str:
    if not (ours and theirs):
        return f"({ours or theirs})"
    return ours if ours.casefold() == theirs.casefold() else f"{ours} / {theirs}"
