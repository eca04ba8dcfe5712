"""SyntaxGym's predictions, such as `(5;%bad%) > (5;%good%)`. They are parsed, and never run."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import regex

from ..base.errors import DataError, quoted
from ..base.sampling import SEED
from ..base.stats import Floats

EVERY_REGION = "*"
_PLACE = regex.compile(r"\(\s*(\d+|\*)\s*;\s*%([^%]+)%\s*\)")
_BETWEEN_PLACES = regex.compile(r"[\d\s.+\-<>=&|()\[\]]*")
_AS_PYTHON = str.maketrans({"[": "(", "]": ")", "&": " and ", "|": " or ", "=": "==", "\n": " "})
_LONGEST = 1000  # characters
_EQUAL_WITHIN = 1e-3  # bits
_DRAWS = 100_000


class Place(NamedTuple):
    region: str  # its number, or EVERY_REGION
    condition: str


@dataclass(frozen=True)
class Prediction:
    places: list[Place]
    _tree: ast.expr

    def margin(self, surprisals: Floats) -> Floats:
        """By how many bits it holds, given [place, case]. Of several parts, the weakest counts."""
        return _margin(self._tree, surprisals)

    @cached_property
    def chance(self) -> float:
        """How often it holds for random surprisals. With several parts, that is under a half."""
        surprisals = np.random.default_rng(SEED).normal(size=(len(self.places), _DRAWS))
        return round(float((self.margin(surprisals) > 0).mean()), 2)

    @cached_property
    def contrast(self) -> tuple[str, str]:
        """The conditions that its first part expects to be the least and the most surprising."""
        first = next(node for node in ast.walk(self._tree) if isinstance(node, ast.Compare))
        one_at_a_time = np.eye(len(self.places))
        pulls: dict[str, float] = defaultdict(float)
        changes = _margin(first, one_at_a_time) - _margin(first, 0 * one_at_a_time)
        for place, change in zip(self.places, changes, strict=True):
            pulls[place.condition] += change
        return min(pulls, key=pulls.__getitem__), max(pulls, key=pulls.__getitem__)


@lru_cache(maxsize=100)
def parse(formula: str) -> Prediction:
    places = list(dict.fromkeys(Place(*found) for found in _PLACE.findall(formula)))
    named = _PLACE.sub(lambda found: f" p{places.index(Place(*found.groups()))} ", formula)
    try:
        is_plain = len(formula) <= _LONGEST and _BETWEEN_PLACES.fullmatch(_PLACE.sub("", formula))
        if not (places and is_plain):
            raise SyntaxError
        prediction = Prediction(
            places, ast.parse(named.translate(_AS_PYTHON).strip(), mode="eval").body
        )
        prediction.margin(np.zeros((len(places), 1)))
    except (SyntaxError, RecursionError, OverflowError) as error:
        raise DataError(
            f"The prediction {quoted(formula)} cannot be read. Write it like "
            "(2;%bad%) > (2;%good%), with numbers, + - < > = & | and brackets, in at most "
            f"{_LONGEST:,} characters."
        ) from error
    return prediction


def _margin(node: ast.expr, surprisals: Floats) -> Floats:
    match node:
        case ast.BoolOp(operator, parts):
            margins = np.array([_margin(part, surprisals) for part in parts])
            return margins.min(0) if isinstance(operator, ast.And) else margins.max(0)  # type: ignore[no-any-return]
        case ast.Compare(left, [ast.Gt()], [right]) | ast.Compare(right, [ast.Lt()], [left]):
            return _value(left, surprisals) - _value(right, surprisals)
        case ast.Compare(left, [ast.Eq()], [right]):
            return _EQUAL_WITHIN - abs(_value(left, surprisals) - _value(right, surprisals))
    raise SyntaxError


def _value(node: ast.expr, surprisals: Floats) -> Floats:
    match node:
        case ast.Name(name):
            return surprisals[int(name[1:])]  # type: ignore[no-any-return]
        case ast.Constant(int(number) | float(number)):
            return np.full(surprisals.shape[1], float(number))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, surprisals)
        case ast.BinOp(left, ast.Add(), right):
            return _value(left, surprisals) + _value(right, surprisals)
        case ast.BinOp(left, ast.Sub(), right):
            return _value(left, surprisals) - _value(right, surprisals)
    raise SyntaxError
