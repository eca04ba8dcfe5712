"""A model's tokenizer: text to pieces, and pieces back to the words they belong to."""

import sys
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer
from transformers import AutoTokenizer, BertTokenizer

from ..base.errors import ModelError, SentenceError, first_line, quoted
from ..text.words import Span
from .checkpoints import TOKENIZER_SETTINGS, Checkpoint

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

    def __init__(self, loaded: Any, max_length: int | None = None) -> None:
        """From a transformers tokenizer. Without `max_length`, text of any length is taken."""
        self._tokenizer: Tokenizer = loaded.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        self.size = len(loaded)
        self.can_mask = loaded.mask_token_id is not None
        self.mask: int = loaded.mask_token_id
        self.unknown: int | None = loaded.unk_token_id
        self.max_length: int = (
            min(max_length, loaded.model_max_length) if max_length else sys.maxsize
        )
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


def read_vocabulary(checkpoint: Checkpoint, max_length: int | None = None) -> Vocabulary:
    name, folder = checkpoint.name, checkpoint.folder
    remedy = "Put its tokenizer.json or vocab.txt in the model's folder."
    settings = TOKENIZER_SETTINGS.get(name, {})
    try:
        if (folder / "vocab.txt").exists() and not any(folder.glob("tokenizer*.json")):
            loaded = _from_entries_alone(folder / "vocab.txt", settings)
        else:
            loaded = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, **settings)
        vocabulary = Vocabulary(loaded, max_length)
    except ModelError:
        raise
    except Exception as error:  # each tokenizer class fails in its own way
        raise ModelError(
            f"Model {quoted(name)} has no tokenizer that gives character offsets "
            f"({first_line(error)}). {remedy}"
        ) from error
    if len(loaded) <= len(loaded.all_special_ids):
        raise ModelError(f"Model {quoted(name)} has no vocabulary. {remedy}")
    return vocabulary


def _from_entries_alone(file: Path, settings: dict[str, bool]) -> Any:
    """With no settings to go by, a vocabulary keeps what it has entries for: capitals, accents."""
    # Not splitlines() or a bare strip(): some entries hold characters that they take for spaces.
    lines = file.read_text(encoding="utf-8-sig").rstrip(" \t\n").split("\n")
    entries = [line.strip(" \t") for line in lines]  # an empty one stays, since lines are ids
    if "[UNK]" not in entries:
        raise ModelError(
            f"{quoted(file)} has no line that is just [UNK], so it is not a WordPiece vocabulary. "
            "Put one entry on each line, or put the tokenizer.json beside it."
        )
    letters = "".join(entry for entry in entries if not entry.startswith("["))
    options: dict[str, Any] = {
        "do_lower_case": letters == letters.lower(),
        "strip_accents": unicodedata.is_normalized("NFD", letters),
    }
    ids = {entry: index for index, entry in enumerate(entries)}
    options.update(settings)
    return BertTokenizer(vocab=ids, **options)
