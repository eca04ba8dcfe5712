"""A model's tokenizer: text to pieces, and pieces back to the words they belong to."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tokenizers import Tokenizer, models, processors

from ..base.errors import SentenceError, quoted
from ..text.words import Span, Word, is_unspaced, split_finely

# Typographic marks, and what stands in for each where a vocabulary lacks it.
_PLAIN_MARKS = {
    **dict.fromkeys("‘’‚‛ʼ׳", "'"),
    **dict.fromkeys("“”„‟«»״", '"'),
    **dict.fromkeys("‐‑‒–—―−־", "-"),
    "…": "...",
}
_VISIBLE = str.maketrans({" ": "▁", "\n": "↵", "\r": "↵", "\t": "⇥"})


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
        start: str | None = None,
        end: str | None = None,
    ) -> None:
        """A causal model has a `start` token. It stands before each text, and nothing after."""
        self._tokenizer, self.is_causal = tokenizer, start is not None
        self.end: int | None = tokenizer.token_to_id(end) if end else None
        if start is not None:
            tokenizer.post_processor = processors.TemplateProcessing(
                single=["start", "$A"],
                special_tokens=[
                    {"id": "start", "ids": [tokenizer.token_to_id(start)], "tokens": [start]}
                ],
            )
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        self.size: int = tokenizer.get_vocab_size()
        self.mask: int = mask and tokenizer.token_to_id(mask)  # type: ignore[assignment]
        self.unknown: int | None = tokenizer.token_to_id(unknown) if unknown else None
        self.can_mask, self.max_length = self.mask is not None, max_length
        self._is_byte_level = type(tokenizer.decoder).__name__ == "ByteLevel"
        self._plain = {
            ord(mark): plain
            for mark, plain in _PLAIN_MARKS.items()
            if self.unknown in self._tokenizer.encode(mark).ids
        }

    def encode(self, text: str, spans: Sequence[Span] = (), any_length: bool = False) -> Encoded:
        """Tokenise a sentence, and find the pieces that each span has in it."""
        plain = text.translate(self._plain)
        if len(plain) != len(text):
            spans = [
                (len(text[:start].translate(self._plain)), len(text[:end].translate(self._plain)))
                for start, end in spans
            ]
        encoding = self._tokenizer.encode(plain)
        if len(encoding) > self.max_length and not any_length:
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

    def encode_words(self, text: str, any_length: bool = False) -> tuple[list[Word], Encoded]:
        """The text's words, and a span for each. Letters that share a piece are one word."""
        parts = split_finely(text)
        encoded = self.encode(text, [part.span for part in parts], any_length)
        words: list[Word] = []
        spans: list[range] = []
        for part, span in zip(parts, encoded.spans, strict=True):
            if words and is_unspaced(part.text) and span.start < spans[-1].stop:
                words[-1] = Word(words[-1].text + part.text, words[-1].start, part.end)
                spans[-1] = range(spans[-1].start, span.stop)
            elif span:
                words.append(part)
                spans.append(span)
        if not words:
            raise SentenceError(f"{quoted(text)} has no words. Give a sentence.")
        return words, replace(encoded, spans=tuple(spans))

    def starts_word(self, piece: int) -> bool:
        """Whether a space comes before it."""
        if isinstance(self._tokenizer.model, models.WordPiece):
            return not self.entry(piece).startswith("##")
        return self.entry(piece).startswith("Ġ" if self._is_byte_level else "▁")

    @cached_property
    def word_starts(self) -> list[int]:
        return list(filter(self.starts_word, range(self.size)))

    def entry(self, piece: int) -> str:
        """A piece as the vocabulary spells it, such as `##ing` or `▁keys`."""
        return self._tokenizer.id_to_token(piece) or ""

    def pieces(self, ids: Sequence[int]) -> list[str]:
        """Pieces for people to read. Byte-level entries are decoded, since they spell bytes."""
        return [
            self._tokenizer.decode([piece], skip_special_tokens=False).translate(_VISIBLE)
            if self._is_byte_level
            else self.entry(piece)
            for piece in ids
        ]

    def text(self, piece: int) -> str:
        """A piece's letters alone."""
        return self.pieces([piece])[0].removeprefix("##").strip("▁")
