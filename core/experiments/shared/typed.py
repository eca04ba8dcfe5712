"""The answer to a typed sentence, and several answers side by side."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import (
    Any,
    ClassVar,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    Self,
    TypeVar,
    cast,
    overload,
)

import pandas as pd

from ...base.arguments import documented
from ...base.errors import quoted
from ...base.model_names import label
from ...data.userdata.data import unclashed
from ...data.userdata.in_memory import as_sentences
from ...figures.curves import MOST_LINES, Line, curves, stacked
from ...figures.grids import series_heatmap
from ...figures.view import View, Viewable
from ...text.findings import Finding, percent
from .options import LENS_NAMES

_MOST_FINDINGS = 4  # of sentences that are shown together


@dataclass(frozen=True, repr=False)
class Answer(Viewable):
    sentence: str  # as typed
    model: str

    @property
    @abstractmethod
    def table(self) -> pd.DataFrame: ...

    @property
    @abstractmethod
    def finding(self) -> Finding: ...

    @classmethod
    @abstractmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        """Several sentences or models side by side."""

    @classmethod
    def differences(cls, answers: Sequence[Self]) -> list[Finding]:
        """What only several answers together can say."""
        return []

    @property
    def notes(self) -> list[str]:
        """What a reader of its table has to know besides."""
        return []

    def view(self) -> View:
        return self.view_of([self])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {quoted(self.sentence)}: {self.finding}>"


class CurveAnswer(Answer):
    """One whose chart has a value for each layer."""

    VALUE: ClassVar[str]  # its column
    AXIS: ClassVar[str]
    CHANCE: ClassVar[float | None] = 0.5

    @property
    @abstractmethod
    def lines(self) -> list[Line]:
        """Its table's rows, with the line that sums it up first."""

    @property
    def chance(self) -> float | None:
        return self.CHANCE

    @property
    def marked_layer(self) -> int | None:
        return None

    @classmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        first, title = answers[0], f"{cls.AXIS}, by layer"
        count = len(sentences(answers))
        in_full = count == 1 or (
            count <= _MOST_FINDINGS and len(_side_by_side(answers)) <= MOST_LINES
        )
        lines = _side_by_side(answers, most=None if in_full else 1)
        if count > MOST_LINES:
            figure = series_heatmap(stacked(lines), cls.VALUE, cls.AXIS)
        else:
            look: dict[str, Any] = {"chance": first.chance, "mark": first.marked_layer}
            figure = curves(lines, cls.AXIS, value=cls.VALUE, **look)
        said = findings(answers) if in_full else [_extremes(figure.table, cls.VALUE, cls.AXIS)]
        if silent := [
            x.sentence for x in answers if not in_full and x.table[cls.VALUE].isna().all()
        ]:
            said.append(Finding("There is no verdict for: {}", " / ".join(silent[:_MOST_FINDINGS])))
        return View(title, about(answers), figure, said, notes(answers))


def sentences(answers: Sequence[Answer]) -> list[str]:
    return list(dict.fromkeys(answer.sentence for answer in answers))


def about(answers: Sequence[Answer]) -> str:
    """The models, any fitted lens, and the sentences."""
    parts = list(dict.fromkeys(label(answer.model) for answer in answers))
    if "fitted" in set(answers[0].table.get("readout", ())):
        parts.append(LENS_NAMES["fitted"])
    texts = sentences(answers)
    return f"{', '.join(parts)}: {' / '.join(texts[:3])}{' …' if len(texts) > 3 else ''}"


def findings(answers: Sequence[Answer]) -> list[Finding]:
    """Each with its sentence, where those differ."""
    if len(sentences(answers)) == 1:
        return [answer.finding for answer in answers]
    return [Finding("{} " + x.finding.template, x.sentence, *x.finding.values) for x in answers]


def notes(answers: Sequence[Answer]) -> list[str]:
    return list(dict.fromkeys(note for answer in answers for note in answer.notes))


def _side_by_side(answers: Sequence[CurveAnswer], most: int | None = None) -> list[Line]:
    """Each line is named by what tells its answer from the others."""
    many_sentences = len(sentences(answers)) > 1
    many_models = len({answer.model for answer in answers}) > 1
    lines = []
    for answer in {(x.sentence, x.model): x for x in answers}.values():
        for line in answer.lines[:most]:
            parts = [line.label, answer.sentence if many_sentences else ""]
            parts.append(label(answer.model) if many_models else "")
            name = " · ".join(filter(None, parts)) or "as typed"
            colour = None if many_sentences else line.colour
            lines.append(Line(name, line.rows, colour, dashed=answer.model != answers[0].model))
    return lines


def _extremes(table: pd.DataFrame, value: str, axis: str) -> Finding:
    last = table.groupby("series", sort=False).tail(1).dropna(subset=value).sort_values(value)
    if last.empty:
        return Finding("No sentence has a verdict.")
    ends = (
        part
        for _, row in last.iloc[[0, -1]].iterrows()
        for part in (percent(row[value]), row["series"])
    )
    return Finding(
        f"At the last layer, the {axis.lower()} runs from {{}} for {{}} to {{}} for {{}}", *ends
    )


One = TypeVar("One", bound=Answer)
Options = ParamSpec("Options")


class Answers(Sequence[One], Viewable):
    """Each sentence's answer, and one `table`, `finding` and `chart()` for them all."""

    def __init__(self, answers: Iterable[One], columns: pd.DataFrame | None = None) -> None:
        self._answers, self._columns = list(answers), columns

    @property
    def table(self) -> pd.DataFrame:
        tables = [answer.table for answer in self]
        table = pd.concat(tables, ignore_index=True)
        if self._columns is None:
            return table
        own = self._columns.iloc[[row for row, part in enumerate(tables) for _ in part.index]]
        own = own.rename(columns=unclashed(list(own.columns), list(table.columns)))
        return table.join(own.reset_index(drop=True))

    def view(self) -> View:
        return self._answers[0].view_of(self._answers)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._answers[index]
        return Answers(
            self._answers[index], None if self._columns is None else self._columns[index]
        )

    def __len__(self) -> int:
        return len(self._answers)

    def __repr__(self) -> str:
        return f"<{len(self)} answers{f' from {label(self[0].model)}' if self else ''}>"


class Instrument(Protocol, Generic[Options, One]):
    @overload
    def __call__(self, sentence: str, *args: Options.args, **options: Options.kwargs) -> One: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self, sentence: Iterable[str] | pd.DataFrame, *args: Options.args, **options: Options.kwargs
    ) -> Answers[One]: ...


def instrument(
    ask: Callable[Concatenate[list[str], Options], list[One]],
) -> Instrument[Options, One]:
    """A function over a list of sentences, as one that also takes a single one or a DataFrame."""

    @wraps(ask)
    def one_or_many(sentence: Any, *args: Any, **options: Any) -> One | Answers[One]:
        if isinstance(sentence, str):
            return ask([sentence], *args, **options)[0]
        texts, columns = as_sentences(sentence)
        return Answers(ask(texts, *args, **options), columns)

    first, *others = inspect.signature(ask).parameters.values()
    first = first.replace(name="sentence", annotation=str | Iterable[str] | pd.DataFrame)
    one_or_many.__signature__ = inspect.Signature([first, *others])  # type: ignore[attr-defined]
    return cast(Instrument[Options, One], documented(one_or_many))
