"""The typed syntax: `___` is a blank, and `[are|is]` lists forms."""

from collections.abc import Mapping
from dataclasses import dataclass

import regex

from ..base.errors import SentenceError, quoted
from .marks import unmarked_forms
from .words import Span, is_unspaced, normalise, shared_start, split_finely

BLANK = "___"
MAX_FORMS = 20
FORMS_SYNTAX = "The keys [are|is] here."
BLANK_SYNTAX = "The mechanic said that ___ was late."

_PLACE = "\0"  # normalised text never has it
_SLOT = regex.compile(r"_{3,}|\[MASK\]|<mask>|\[(?P<forms>[^\[\]]*\|[^\[\]]*)\]", regex.IGNORECASE)
_HALF_A_SLOT = regex.compile(r"\[[^\]]*[|/]|\|[^\[]*\]|\w\|\w")
_WORD_HEAD = regex.compile(r"(?:[^\s\p{P}]\S*)?$")
_WORD_TAIL = regex.compile(r"(?:\S*[^\s\p{P}])?")


@dataclass(frozen=True)
class Slot:
    """A sentence with one open place, and the forms listed for it (none for a blank)."""

    before: str
    forms: tuple[str, ...]
    after: str

    def filled(self, form: str) -> tuple[str, Span]:
        """The sentence with `form` in place, and where the form stands."""
        return self.before + form + self.after, (len(self.before), len(self.before) + len(form))

    @property
    def words(self) -> list[str]:
        """With the open place as one of them."""
        before, after = ([w.text for w in split_finely(side)] for side in (self.before, self.after))
        return [*before, BLANK, *after]

    def filled_words(self, form: str) -> tuple[str, list[Span]]:
        """The sentence with `form` in place, and where each of `words` stands."""
        text, (start, end) = self.filled(form)
        after = [(end + word.start, end + word.end) for word in split_finely(self.after)]
        return text, [*(word.span for word in split_finely(self.before)), (start, end), *after]

    def replaced(self, words: Mapping[int, str]) -> "Slot":
        """With other words at some positions among `words`."""
        text, spans = self.filled_words(_PLACE)
        for position in sorted(words, reverse=True):
            text = text[: spans[position][0]] + words[position] + text[spans[position][1] :]
        before, _, after = text.partition(_PLACE)
        return Slot(before, self.forms, after)

    def turned(self) -> "Slot":
        """With its forms in the opposite order."""
        return Slot(self.before, self.forms[::-1], self.after)

    def __str__(self) -> str:
        return self.filled(f"[{'|'.join(self.forms)}]" if self.forms else BLANK)[0]


def has_slot(text: str) -> bool:
    """Whether the text holds a slot, or an attempt at one."""
    return bool(_SLOT.search(text) or _HALF_A_SLOT.search(text))


def parse_slot(typed: str, syntax: str = FORMS_SYNTAX) -> Slot:
    """Read a sentence with exactly one slot. `syntax` is the example that a mistake shows."""
    text = normalise(typed)

    def mistake(cause: str) -> SentenceError:
        message = f"{quoted(typed)} {cause}. Write it like this: {syntax}"
        return SentenceError(message, f"it {cause}")

    matches = list(_SLOT.finditer(text))
    if len(matches) != 1:
        count = f"{len(matches)} places" if matches else "no place"
        raise mistake(f"has {count} to fill, and needs exactly one")
    match = matches[0]
    before, after = text[: match.start()], text[match.end() :]
    head = _WORD_HEAD.search(before.rpartition(" ")[2])
    tail = _WORD_TAIL.match(after)
    prefix, suffix = head[0] if head else "", tail[0] if tail else ""
    if is_unspaced(prefix + match[0] + suffix):  # only the model's pieces say where a word ends
        prefix = suffix = ""
    if match["forms"] is None:
        if prefix or suffix:
            raise mistake("has a blank inside a word, and a blank stands for a whole word")
        return Slot(before, (), after)

    listed = unmarked_forms(match["forms"]).split("|")
    forms = tuple(normalise(prefix + part.strip() + suffix) for part in listed)
    if not all(forms):
        raise mistake("lists an empty form")
    if any(_SLOT.search(form) for form in forms):
        raise mistake("has a blank among its forms")
    if len(set(forms)) < len(forms):
        raise mistake("lists the same form twice")
    if len(forms) > MAX_FORMS:
        raise mistake(f"lists {len(forms)} forms, and the limit is {MAX_FORMS}")
    return Slot(before.removesuffix(prefix), forms, after.removeprefix(suffix))


def slot_between(good: str, bad: str) -> Slot | None:
    """Two sentences as two forms, if they differ in one stretch of words."""
    words = split_finely(good), split_finely(bad)
    first, second = ([word.text for word in side] for side in words)
    start = shared_start(first, second)
    end = shared_start(first[start:][::-1], second[start:][::-1])
    ours, theirs = (side[start : len(side) - end] for side in words)
    # A word common to both stretches means two separate changes, or a reordering.
    if not ours or not theirs or {w.text for w in ours} & {w.text for w in theirs}:
        return None
    forms = good[ours[0].start : ours[-1].end], bad[theirs[0].start : theirs[-1].end]
    slot = Slot(good[: ours[0].start], forms, good[ours[-1].end :])
    return slot if slot.filled(forms[1])[0] == bad else None
