"""What each task's head predicts: several softmaxes side by side, read from one vector a token."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ...data.corpora.hebrew import Segment, Token
from .mentions import LABELS, best_labels, labels_for
from .segmentation import NO_ENDING, Ending, Prefixes, put_together, take_apart, written

Sentence = Sequence[Token]
IGNORED = -100  # a target that no softmax learns from
# A segment's entity label has a softmax for its place: up to four before the host, and two after.
_BEFORE, _AFTER = 4, 2


@dataclass(frozen=True)
class TokenLabels:
    """One label a token: an entity's, or the sentiment of a comment read as one token."""

    labels: tuple[str, ...]

    @property
    def sizes(self) -> list[int]:
        return [len(self.labels)]

    def targets(self, token: Token) -> list[int]:
        return [self.labels.index(token.label)]

    def allowed(self, text: str) -> NDArray[np.bool_]:
        return np.ones(len(self.labels), dtype=bool)

    def decode(self, texts: Sequence[str], scores: NDArray[np.float32]) -> list[Token]:
        of_entities = self.labels == labels_for({label[2:] for label in self.labels[1:]})
        found = (
            best_labels(scores, self.labels)
            if of_entities
            else [self.labels[i] for i in scores.argmax(1)]
        )
        return [Token(text, label=label) for text, label in zip(texts, found, strict=True)]


@dataclass(frozen=True)
class SegmentLabels:
    """A token's segments, with their tags or else with their entity labels."""

    prefixes: tuple[Prefixes, ...]
    endings: tuple[Ending, ...]
    hosts: tuple[Segment, ...]  # the host's possible tags; none when entities are labelled

    @classmethod
    def learn(cls, sentences: Sequence[Sentence], *, tagged: bool) -> "SegmentLabels":
        prefixes: Counter[Prefixes] = Counter({(): 2})
        endings: Counter[Ending] = Counter({NO_ENDING: 2})
        hosts = set()
        for token, count in Counter(
            _kept(t, tagged) for sentence in sentences for t in sentence
        ).items():
            prefix, host, ending = take_apart(token)
            prefixes[prefix] += count
            endings[ending] += count
            hosts.add(host._replace(form=""))
        # A rule that occurs once is mostly a slip in the data.
        return cls(
            tuple(sorted(rule for rule, count in prefixes.items() if count > 1)),
            tuple(sorted(rule for rule, count in endings.items() if count > 1)),
            tuple(sorted(hosts)) if tagged else (),
        )

    @property
    def sizes(self) -> list[int]:
        rest = [len(self.hosts)] if self.hosts else [len(LABELS)] * (_BEFORE + 1 + _AFTER)
        return [len(self.prefixes), len(self.endings), *rest]

    def targets(self, token: Token) -> list[int]:
        prefixes, host, ending = take_apart(_kept(token, bool(self.hosts)))
        rule = [self._numbers.get(part, IGNORED) for part in (prefixes, ending)]
        if self.hosts:
            return [*rule, self._numbers[host._replace(form="")]]
        entities = [IGNORED] * (_BEFORE + 1 + _AFTER)
        for place, segment in zip(_places(prefixes, ending), token.segments, strict=True):
            entities[place] = LABELS.index(segment.entity)
        return rule + entities

    def allowed(self, text: str) -> NDArray[np.bool_]:
        """A rule is open only to a word that has its letters."""
        starts, ends = self._letters
        mask = np.ones(sum(self.sizes), dtype=bool)
        mask[: len(starts)] = np.strings.startswith(text[:-1], starts)
        mask[len(starts) : len(starts) + len(ends)] = np.strings.endswith(text, ends)
        return mask

    def decode(self, texts: Sequence[str], scores: NDArray[np.float32]) -> list[Token]:
        """From scores [token, label], in which what is not allowed is minus infinity."""
        by_prefix, by_ending, *rest = np.split(scores, list(accumulate(self.sizes))[:-1], axis=1)
        starts, ends = self._letters
        chosen = by_prefix.argmax(1)
        # The ending must leave a host: some letters of the word, or letters of its own.
        room = np.array([len(text) for text in texts]) - np.strings.str_len(starts)[chosen]
        fits = np.strings.str_len(ends) < room[:, None] + [bool(e.restored) for e in self.endings]
        endings = np.where(fits, by_ending, -np.inf).argmax(1)
        rules = [(self.prefixes[p], self.endings[e]) for p, e in zip(chosen, endings, strict=True)]
        hosts = (
            [self.hosts[i] for i in rest[0].argmax(1)] if self.hosts else [Segment("")] * len(texts)
        )
        words = [
            put_together(t, p, host, e) for t, (p, e), host in zip(texts, rules, hosts, strict=True)
        ]
        if not self.hosts:
            rows = [rest[place][i] for i, rule in enumerate(rules) for place in _places(*rule)]
            labels = iter(best_labels(np.array(rows)))
            words = [tuple(s._replace(entity=next(labels)) for s in word) for word in words]
        return [Token(text, word) for text, word in zip(texts, words, strict=True)]

    @cached_property
    def _numbers(self) -> dict[object, int]:
        kinds: tuple[Sequence[object], ...] = self.prefixes, self.endings, self.hosts
        return {label: number for kind in kinds for number, label in enumerate(kind)}

    @cached_property
    def _letters(self) -> tuple[NDArray[np.str_], NDArray[np.str_]]:
        return np.array([written(p) for p in self.prefixes]), np.array(
            [e.written for e in self.endings]
        )


Labels = TokenLabels | SegmentLabels


def _kept(token: Token, tagged: bool) -> Token:
    """The token with only what its rule holds."""
    return Token(token.text, tuple(Segment(*s[: 3 if tagged else 1]) for s in token.segments))


def _places(prefixes: Prefixes, ending: Ending) -> Iterator[int]:
    for offset in range(-len(prefixes), len(ending.suffixes) + 1):
        yield _BEFORE + min(max(offset, -_BEFORE), _AFTER)
