"""What a user may say about how their file is laid out. Whatever they leave unsaid is guessed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...base.choices import check_choice
from ...base.errors import DataError, LayerwiseError, quoted
from ...text.words import normalise

ROLES = {
    "sentence": "the sentence, or a frame with ___. Several columns are a condition each",
    "good": "the good sentence or form of a pair",
    "bad": "the bad one",
    "prefix": "what comes before the forms",
    "suffix": "what comes after them",
    "unit": "the item, whose rows are not independent",
    "region": "the critical words or their position, or the region that a row holds. Several "
    "columns are a region each",
    "word": "the word that a row holds",
    "label": "a class to learn, or whether the row is grammatical",
}
SEVERAL = ("sentence", "region")  # the roles that more than one column can have
ALTERNATING = ("first", "second")  # as `good`: of every two rows
EVERY_SHEET = "all"
Roles = Mapping[str, Sequence[str]]  # each role's columns
Names = str | Sequence[str]


class Layout(NamedTuple):
    column: tuple[str, ...] = ()  # each is ROLE=NAME. With no NAME, no column has that role
    good: tuple[str, ...] = ()  # the labels of the good rows, or one of ALTERNATING
    count_from: int | None = None  # the position of a sentence's first word

    @classmethod
    def of(
        cls,
        columns: Mapping[str, Names] | Names | None = None,
        good: Names | None = None,
        count_from: int | None = None,
    ) -> "Layout":
        if isinstance(columns, Mapping):
            columns = [f"{role}={x}" for role, names in columns.items() for x in _each(names)]
        named = []
        for given in _each(columns):
            role, equals, name = (normalise(part).lower() for part in given.partition("="))
            if not equals:
                raise LayerwiseError(
                    f"The column {quoted(given)} has no role. Write it as ROLE=NAME, such as "
                    "good=sen."
                )
            check_choice("The role", role, ROLES)
            named.append(f"{role}={name}")
        if count_from not in (None, 0, 1):
            raise LayerwiseError(f"Positions cannot count from {count_from}. Use 0 or 1.")
        labels = (normalise(label).lower() for label in _each(good))
        return cls(tuple(dict.fromkeys(named)), tuple(labels), count_from)

    @property
    def roles(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for role, _, name in (given.partition("=") for given in self.column):
            found.setdefault(role, []).extend(filter(None, [name]))
        return found


UNSAID = Layout()


class ColumnsError(DataError):
    """A table whose columns the user has to name."""

    def __init__(self, cause: str, header: Sequence[str], guess: Roles) -> None:
        example = (f"--column {role}={_typed(x)}" for role, names in guess.items() for x in names)
        self.cause = cause
        remedy = ", such as ".join(filter(None, ["--column ROLE=NAME", " ".join(example)]))
        super().__init__(
            f"{cause}. Its columns are {quoted(', '.join(header), 300)}. "
            f"Say which is which with {remedy}."
        )


def _each(names: Names | None) -> list[str]:
    if names is None:
        return []
    return list(map(str, names)) if isinstance(names, list | tuple) else [str(names)]


def _typed(name: str) -> str:
    return name if name.isidentifier() else quoted(name, 30)
