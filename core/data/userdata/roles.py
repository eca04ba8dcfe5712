"""Which column is which: what the user said, and a guess at the rest from names and cells."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from statistics import median

import regex

from ...base.errors import quoted
from ...text.slots import has_slot
from ...text.words import split_finely
from . import judgements
from .layout import SEVERAL, ColumnsError, Roles
from .rows import STOP, Row, most

_PAIRS = (
    ("good", "bad"),
    ("sentence_good", "sentence_bad"),
    ("good_sentence", "bad_sentence"),
    ("grammatical", "ungrammatical"),
    ("correct", "incorrect"),
    ("source_sentence", "target_sentence"),  # RuBLiMP's
)
_SENTENCE = ("sentence", "sentences", "text")
UNIT = (
    "unit", "item", "item_number", "item_num", "item_no", "item_nr", "item_id", "itemid",
    "itemnumber", "set", "sent_index", "sentence_id", "sent_id", "story", "text_id",
)  # fmt: skip
_CRITICAL = (
    "critical", "critical_region", "critical_word", "critical_words", "critical_position", "crit",
    "crit_word", "crit_pos", "roi", "region", "target", "target_word", "target_position",
    "position", "word",
)  # fmt: skip
PART = ("region_name", "region", "region_number", "region_num", "region_id", "roi", "zone")
_WORD = ("word", "token")
_BESIDE = ("question", "answer", "note", "notes", "comment", "comments", "translation", "gloss")
_PREFIX = ("prefix", "preamble", "context", "prompt")
_SUFFIX = ("suffix", "continuation", "ending", "rest", "spillover")
_CONTINUATION = ("continuation", "completion", "target")
CONDITION = ("condition", "condition_name", "cond")
_CRITICAL_PART = regex.compile(r"\b(?:critical|disambig|target)|\b(?:word|region)$")
_NUMBERED_REGION = regex.compile(r"(?:region|reg|r)_?\d+")
POSITIONS = regex.compile(r"(\d{1,6})(?:\.0)?(?: ?[-–:] ?(\d{1,6}))?")
_SAMPLE = 200  # rows
_MOST_LEVELS = 4  # of a column that is taken for a factor
_LEAST_WORDS = 3  # of a sentence that has no stop


def named(header: Iterable[str], names: Sequence[str]) -> list[str]:
    """The column with the first of these names, if any."""
    by_key = {_key(column): column for column in reversed(list(header))}
    return [by_key[name] for name in names if name in by_key][:1]


def named_pair(header: Sequence[str]) -> list[str]:
    pairs = (named(header, [good]) + named(header, [bad]) for good, bad in _PAIRS)
    return next((pair for pair in pairs if len(pair) == 2), [])


def named_text(header: Sequence[str]) -> list[str]:
    """The columns whose names alone say that they hold text."""
    return named_pair(header) + named(header, _SENTENCE)


def is_sentence(text: str) -> bool:
    words = sum(word.is_lexical for word in split_finely(text[:200]))
    return words >= _LEAST_WORDS or (words > 1 and bool(STOP.search(text)))


def points_into(cell: str, sentence: str) -> bool:
    """Whether a cell holds some of a sentence's words, or their position."""
    words = len(split_finely(sentence))
    if position := POSITIONS.fullmatch(cell):
        return 1 < words >= int(position[1])
    return cell.casefold() in sentence.casefold() and len(cell) < len(sentence)


def assign(name: str, header: Sequence[str], rows: Sequence[Row], given: Roles) -> Roles:
    """The columns of each role that has any."""
    guess = _Guess(name, header, rows[:_SAMPLE])
    guess.take(given)
    is_frame = most(map(has_slot, guess.sentences()))
    if is_frame or guess.roles.keys() & {"good", "bad"} or not guess.has_text():
        guess.pair()
    guess.by_name("unit", UNIT)
    guess.by_name("label", ["label"])
    if guess.roles.get("good"):
        guess.frame()
    else:
        guess.text()
        guess.region()
    return {role: columns for role, columns in guess.roles.items() if columns}


class _Guess:
    def __init__(self, name: str, header: Sequence[str], rows: Sequence[Row]) -> None:
        self.name, self.header, self.rows = quoted(name), header, rows
        self.roles: dict[str, list[str]] = {}

    @property
    def free(self) -> list[str]:
        taken = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.header if column not in taken]

    def cells(self, column: str) -> list[str]:
        return [text for row in self.rows if (text := row.cells.get(column))]

    def sentences(self) -> list[str]:
        return [text for column in self.roles.get("sentence", ()) for text in self.cells(column)]

    def texts(self) -> list[str]:
        """The free columns that hold sentences."""
        return [column for column in self.free if most(map(is_sentence, self.cells(column)))]

    def has_text(self) -> bool:
        regions = self.roles.get("region", ())
        return bool(self.roles.get("sentence") or self.roles.get("word") or len(regions) > 1)

    def unsure(self, cause: str, **guess: Sequence[str]) -> ColumnsError:
        roles = {role: names for role, names in (self.roles | guess).items() if names}
        return ColumnsError(f"{self.name} {cause}", self.header, roles)

    def take(self, given: Roles) -> None:
        """A column may be given by its number, from 1."""
        numbered = {str(number): column for number, column in enumerate(self.header, 1)}
        for role, names in given.items():
            if len(names) > 1 and role not in SEVERAL:
                raise self.unsure(f"is given {len(names)} columns as {role}, which takes one")
            self.roles[role] = []
            for name in names:
                column = name if name in self.header else numbered.get(name)
                if column not in self.free:
                    cause = "is given two roles for the" if column else "has no"
                    raise self.unsure(f"{cause} column {quoted(name)}")
                self.roles[role].append(column)

    def by_name(self, role: str, names: Sequence[str]) -> None:
        self.roles.setdefault(role, named(self.free, names))

    def pair(self) -> None:
        if not self.roles.keys() & {"good", "bad"}:
            found = named_pair(self.free) or self._marked_pair()
            self.roles |= {role: [x] for role, x in zip(("good", "bad"), found, strict=False)}
            return
        for role, other in (("good", "bad"), ("bad", "good")):
            if self.roles.get(other) and not self.roles.get(role):
                if role in self.roles or len(texts := self.texts()) != 1:
                    raise self.unsure(f"is given a column as {other}, and none as {role}")
                self.roles[role] = texts

    def _marked_pair(self) -> Sequence[str]:
        """Two names that differ by a word such as "wrong", over sentences or else over forms."""
        worded = [
            column
            for column in self.free
            if not most(x.isdigit() or judgements.is_judgement(x) for x in self.cells(column))
        ]
        pairs = [
            (good, bad)
            for good, bad in product(worded, repeat=2)
            if judgements.verdict(bad) is False
            and judgements.verdict(good) is not False
            and judgements.without_verdict(good) == judgements.without_verdict(bad)
        ]
        texts = self.texts()
        whole = [pair for pair in pairs if pair[0] in texts and pair[1] in texts]
        found = whole or (pairs if texts or named(self.free, _PREFIX) or self.roles else [])
        return found[0] if len(found) == 1 else []

    def frame(self) -> None:
        """What stands around a pair's forms."""
        self.by_name("sentence", _SENTENCE)
        good = self.roles["good"][0]
        for column in named(self.free, _PREFIX):
            sides = [(row.cells.get(column, ""), row.cells.get(good, "")) for row in self.rows]
            is_whole = (x.startswith(y[:20]) or STOP.search(y) or has_slot(y) for y, x in sides)
            if not most(is_whole) and not most(
                x[:1].isupper() and is_sentence(x) for _, x in sides
            ):
                self.roles.setdefault("prefix", [column])
        if self.roles.get("prefix"):
            self.by_name("suffix", _SUFFIX)

    def text(self) -> None:
        if self.roles.get("word") and self.roles["label"]:
            self.roles.setdefault("sentence", named(self.texts(), _SENTENCE))
        if self.has_text():
            return
        words, sentence = named(self.free, _WORD), named(self.free, _SENTENCE)
        if words and sentence and all(map(str.isdigit, self.cells(*sentence))):
            self.roles |= {"unit": sentence, "word": words}
        elif sentence:
            self.roles["sentence"] = sentence
        elif parts := self._region_columns():
            self.roles["region"] = parts
        elif self._has_region_rows():
            self.roles["sentence"] = [max(self.free, key=self._variety)]
        elif (prefix := self.roles.get("prefix") or named(self.free, _PREFIX)) and (
            continuation := named(self.free, _CONTINUATION)
        ):
            self.roles |= {"prefix": prefix, "sentence": continuation}
            self.by_name("suffix", _SUFFIX)
        elif words and not self.texts():
            self.roles["word"] = words
        else:
            self.roles["sentence"] = self._sentence_columns(prefix)

    def _sentence_columns(self, prefix: list[str]) -> list[str]:
        """One, or several that are versions of one sentence."""
        texts = self.texts()
        others = [x for x in self.free if x not in prefix and self._variety(x)]
        if prefix and len(others) > 1 and set(texts) <= set(prefix):
            cause = "has a prefix, but does not say which continuation is good"
            raise self.unsure(cause, prefix=prefix, good=others[-2:-1], bad=others[-1:])
        if not texts:
            likeliest = sorted(self.free, key=self._variety)[-1:]
            raise self.unsure("has no column of sentences", sentence=likeliest)
        statements = [x for x in texts if not named([x], _BESIDE)] or texts
        if not all(self._are_alike(*two) for two in combinations(statements, 2)):
            raise self.unsure("has several columns of different text", sentence=statements[:1])
        return statements

    def _are_alike(self, *columns: str) -> bool:
        def alike(row: Row) -> bool:
            first, second = ({x.text for x in split_finely(row.cells[c])} for c in columns)
            return 3 * len(first & second) >= min(len(first), len(second))

        return most(alike(row) for row in self.rows if all(map(row.cells.get, columns)))

    def _variety(self, column: str) -> int:
        """How many different words or phrases it has."""
        return len({text for text in self.cells(column) if regex.search(r"\p{L}", text)})

    def _has_region_rows(self) -> bool:
        parts = self.roles.get("region") or named(self.free, PART)
        return bool(parts and self.roles["unit"]) and not named(self.free, _WORD)

    def _region_columns(self) -> list[str]:
        """Neighbouring columns that make a sentence together."""
        if len(numbered := [x for x in self.free if _NUMBERED_REGION.fullmatch(_key(x))]) > 1:
            return numbered
        condition = named(self.free, CONDITION)
        if not (condition or self.roles["unit"]) or named(self.free, PART + _PREFIX):
            return []
        after = self.free[self.free.index(condition[0]) + 1 :] if condition else self.free
        after = [x for x in after if not named([x], _BESIDE)]
        opens = [x for x in after if most(text[0].isupper() for text in self.cells(x))]
        ends = [x for x in after if most(map(STOP.search, self.cells(x)))]
        if not opens or opens[0] in ends or (not ends and condition != ["condition_name"]):
            return []
        parts = after[after.index(opens[0]) : after.index(ends[-1]) + 1 if ends else None]
        # A label, such as "Plural", has a capital too, but few values.
        while (
            parts and self._variety(parts[0]) <= _MOST_LEVELS and len(set(parts) & set(opens)) > 1
        ):
            parts = parts[1:]
        return parts if len(parts) > 2 else []

    def region(self) -> None:
        """The column that points into each sentence, or that names each part of one."""
        if "region" in self.roles or self.roles.get("prefix"):
            return
        if sentences := self.roles.get("sentence"):
            usual = [found for name in _CRITICAL for found in named(self.free, [name])]
            for column in usual + [x for x in self.free if _CRITICAL_PART.search(x)]:
                if is_pointing(self.rows, column, sentences[0]):
                    self.roles["region"] = [column]
                    return
            texts = self.sentences()
            lengths = [len(text.split()) for text in texts] or [0]
            if not self.roles["unit"] or most(map(STOP.search, texts)) or median(lengths) > 5:
                return
        self.by_name("region", PART)


def is_pointing(rows: Sequence[Row], column: str, sentence: str) -> bool:
    filled = (row.cells for row in rows[:_SAMPLE] if row.cells.get(column))
    return most((points_into(cells[column], cells.get(sentence, "")) for cells in filled), 0.7)


def _key(column: str) -> str:
    """Both "item no." and "item-no" are item_no."""
    return regex.sub(r"[ .#-]+", "_", column).strip("_")
