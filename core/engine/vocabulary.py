"""A model's tokenizer: text to pieces, and pieces back to the words they belong to."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from ..base.errors import SentenceError, quoted
from ..text.words import Span

# Typographic marks, and what stands in for each where a vocabulary lacks it.
_PLAIN_MARKS = {
    **dict.fromkeys("‘’‚‛ʼ׳", "'"),
    **dict.fromkeys("“”„‟«»״", '"'),
    **dict.fromkeys("‐‑‒–—―−־", "-"),
    "…": "...",
}


@dataclass(frozen=True)
class Encoded:
    ids: tuple[int, ...]  # the whole input, special tokens included
    spans: tuple[range, ...]  # for each span asked about, the positions of its pieces
    words: tuple[int | None, ...]  # each position's word, as the tokenizer counts them


class Vocabulary:
    """Safe to share between threads: the tokenizer is set up once and never changed."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        mask: str | None = "[MASK]",
        unknown: str | None = "[UNK]",
        max_length: int = sys.maxsize,
    ) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        self.size: int = tokenizer.get_vocab_size()
        self.mask: int = mask and tokenizer.token_to_id(mask)  # type: ignore[assignment]
        self.unknown: int | None = tokenizer.token_to_id(unknown) if unknown else None
        self.can_mask, self.max_length = self.mask is not None, max_length
        self._plain = {
            ord(mark): plain
            for mark, plain in _PLAIN_MARKS.items()
            if self.unknown in self._tokenizer.encode(mark).ids
        }

    def encode(self, text: str, spans: Sequence[Span] = ()) -> Encoded:
        """Tokenise a sentence, and find the pieces that each span has in it."""
        plain = text.translate(self._plain)
        if len(plain) != len(text):
            spans = [
                (len(text[:start].translate(self._plain)), len(text[:end].translate(self._plain)))
                for start, end in spans
            ]
        encoding = self._tokenizer.encode(plain)
        if len(encoding) > self.max_length:
            raise SentenceError(
                f"{quoted(text)} has {len(encoding)} pieces, and this model takes at most "
                f"{self.max_length}. Shorten it.",
                "too long for the model",
            )
        inner = [i for i, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
        offsets = encoding.offsets
        starts, ends = [], []
        for start, end in (offsets[i] for i in inner):
            # A piece's leading space is not its own, so a bare "▁" goes to the word after it.
            start += plain[start : start + 1] == " "
            starts.append(start)
            ends.append(max(end, start + 1))
        first = inner[0] if inner else 0
        return Encoded(
            tuple(encoding.ids),
            tuple(
                range(first + bisect_right(ends, start), first + bisect_left(starts, end))
                for start, end in spans
            ),
            tuple(encoding.word_ids),
        )

    def entry(self, piece: int) -> str:
        """A piece as the vocabulary spells it, such as `##ing` or `▁keys`."""
        return self._tokenizer.id_to_token(piece) or ""

    def pieces(self, ids: Sequence[int]) -> list[str]:
        """Pieces for people to read. Byte-level entries are decoded, since they spell bytes."""
        byte_level = type(self._tokenizer.decoder).__name__ == "ByteLevel"
        return [
            self._tokenizer.decode([piece], skip_special_tokens=False).replace(" ", "▁")
            if byte_level
            else self.entry(piece)
            for piece in ids
        ]

    def text(self, piece: int) -> str:
        """A piece's letters alone."""
        return self.pieces([piece])[0].removeprefix("##").strip("▁")
