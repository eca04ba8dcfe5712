"""Training text: tokenised once to disk, then drawn from as masked sentence pairs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...base.errors import LayerwiseError, quoted
from ...base.sampling import SEED
from ...engine.corruption import corrupt
from ...engine.tokenizer_files import SPECIAL_TOKENS
from ...text.encodings import encoding_of
from ...text.words import normalise

_OPENING = 2**22  # bytes, which tell the encoding of a text that may not fit in memory
_PAD, _CLS, _SEP, _MASK = map(SPECIAL_TOKENS.index, ("[PAD]", "[CLS]", "[SEP]", "[MASK]"))


def lines(files: Sequence[Path]) -> Iterator[str]:
    """A sentence a line. An empty one ends a document, and so does the end of a file."""
    for file in files:
        with file.open("rb") as opened:
            encoding = encoding_of(opened.read(_OPENING) + opened.readline(_OPENING))
        try:
            with file.open(encoding=encoding) as text:
                yield from map(normalise, text)
        except UnicodeDecodeError:
            raise LayerwiseError(
                f"{quoted(file)} is not text in one encoding that is certain. Save it as UTF-8."
            ) from None
        yield ""


def tokenise(files: Sequence[Path], tokenizer: Any, folder: Path) -> None:
    """Write all the pieces end to end, and where each line ends. Memory stays the same."""
    source, total, pairs, previous = lines(files), 0, 0, 0
    with (folder / "pieces.bin").open("wb") as pieces, (folder / "ends.partial").open("wb") as ends:
        ends.write(np.zeros(1, np.int64).tobytes())
        while batch := list(islice(source, 10_000)):
            encoded = tokenizer.backend_tokenizer.encode_batch_fast(batch, add_special_tokens=False)
            sizes = np.array([previous, *map(len, encoded)], np.int64)
            pieces.write(
                np.array([piece for one in encoded for piece in one.ids], np.int32).tobytes()
            )
            ends.write((total + sizes[1:].cumsum()).tobytes())
            total, previous = total + sizes[1:].sum(), sizes[-1]
            pairs += int(np.count_nonzero(sizes[1:] * sizes[:-1]))
    if not pairs:
        raise LayerwiseError(
            f"{quoted(files[0])} has no two sentences in a row to learn the next sentence from. "
            "Put one sentence on each line, and an empty line only between documents."
        )
    (folder / "ends.partial").replace(folder / "ends.bin")


class Pairs:
    """Example number n is always the same, whichever process asks and whenever."""

    def __init__(self, folder: Path, vocabulary_size: int, max_length: int) -> None:
        self._pieces = np.memmap(folder / "pieces.bin", np.int32, "r")
        self._ends = np.memmap(folder / "ends.bin", np.int64, "r")
        self._vocabulary_size, self._room = vocabulary_size, max_length - 3

    def batch(self, numbers: range) -> dict[str, Tensor]:
        """BERT's inputs, `labels` (-100 where nothing is asked) and `is_random`."""
        ids, types, labels, is_random = zip(*map(self._example, numbers), strict=True)
        return {
            "input_ids": pad_sequence(list(ids), True, _PAD),
            "token_type_ids": pad_sequence(list(types), True, 0),
            "attention_mask": pad_sequence([torch.ones_like(one) for one in ids], True, 0),
            "labels": pad_sequence(list(labels), True, -100),
            "is_random": torch.tensor(is_random),
        }

    def _example(self, number: int) -> tuple[Tensor, Tensor, Tensor, int]:
        random = np.random.default_rng([SEED, number])
        first, second = self._halves(random)
        if is_random := int(random.integers(2)):
            second = self._halves(random)[1]  # cut alike, so that its length gives nothing away
        half = self._room // 2
        first = first[-max(half, self._room - len(second)) :]
        second = second[: self._room - len(first)]
        ids = np.array([_CLS, *first, _SEP, *second, _SEP])
        maskable = np.r_[1 : len(first) + 1, len(first) + 2 : len(ids) - 1]
        words = range(len(SPECIAL_TOKENS), self._vocabulary_size)
        labels = corrupt(ids, maskable, _MASK, words, random)
        types = torch.arange(len(ids)) > len(first) + 1
        return torch.from_numpy(ids), types.long(), torch.from_numpy(labels), is_random

    def _halves(self, random: np.random.Generator) -> tuple[list[int], list[int]]:
        """Two or more sentences of one document, cut in two between sentences."""
        ends = self._ends
        while True:
            start = stop = int(random.integers(len(ends) - 1))
            while ends[stop + 1] > ends[stop] and (
                stop - start < 2 or ends[stop] - ends[start] < self._room
            ):
                stop += 1  # the text ends in an empty line, so this stops there at the latest
            if stop - start >= 2:
                middle = ends[random.integers(start + 1, stop)]
                return self._pieces[ends[start] : middle].tolist(), self._pieces[
                    middle : ends[stop]
                ].tolist()
