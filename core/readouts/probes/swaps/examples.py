"""Source sentences, their split into train, dev and test, and the examples made from each."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....base.errors import LayerwiseError, SentenceError
from ....base.sampling import shuffled
from ....data.corpora.sentences import Sentence
from ....languages import Language
from ....text.swaps import swap_tokens, swap_words
from ....text.words import lexical_words

INTACT = -1
MAX_WORDS = 100


class Source(NamedTuple):
    id: str
    text: str
    pairs: tuple[int, ...]  # where a swap may be made


class Example(NamedTuple):
    text: str
    pair: int  # the one that was swapped, or INTACT


Versions = list[Example]  # one source: intact first, then swapped in one way or several
Swap = Callable[[str, int], str]
Prepare = Callable[[Sentence], Source]  # raises SentenceError for a sentence to skip


@dataclass(frozen=True)
class Splits:
    train: list[Source]
    dev: list[Source]
    tests: dict[str, list[Source]]
    left_out: dict[str, dict[str, str]]  # by split: each skipped sentence's reason
    units: Mapping[str, str] = field(default_factory=dict)  # where a source is not its own

    @property
    def skipped(self) -> dict[str, Counter[str]]:
        return {name: Counter(reasons.values()) for name, reasons in self.left_out.items()}

    @property
    def reasons(self) -> dict[str, str]:
        """Why each skipped sentence was, whatever its split."""
        return {id_: why for reasons in self.left_out.values() for id_, why in reasons.items()}

    @property
    def sources(self) -> list[Source]:
        return [source for part in (self.train, self.dev, *self.tests.values()) for source in part]

    @property
    def texts(self) -> list[str]:
        return [source.text for source in self.sources]


def make_splits(
    train: Iterable[Sentence],
    dev: Iterable[Sentence],
    tests: Mapping[str, Iterable[Sentence]],
    prepare: Prepare,
    limit: int | None,
) -> Splits:
    """Up to `limit` usable sources in each split. Train and dev hold no text from another."""
    parts = {name: list(part) for name, part in {**tests, "dev": dev, "train": train}.items()}
    held_out: set[str] = set()
    sources: dict[str, list[Source]] = {name: [] for name in parts}
    left_out: dict[str, dict[str, str]] = {name: {} for name in parts}
    for name, sentences in parts.items():
        seen = set() if name in tests else set(held_out)
        held_out |= {sentence.text.casefold() for sentence in sentences}
        for sentence in shuffled(sentences, lambda sentence: sentence.id):
            if len(sources[name]) == limit:
                break
            try:
                if sentence.text.casefold() in seen:
                    raise SentenceError(sentence.id, "a repeat of another sentence")
                seen.add(sentence.text.casefold())
                if len(sentence.text.split()) > MAX_WORDS:
                    raise SentenceError(sentence.id, f"more than {MAX_WORDS} words")
                sources[name].append(prepare(sentence))
            except SentenceError as error:
                left_out[name][sentence.id] = error.reason
    for name, kept in sources.items():
        if not kept and (parts[name] or name in tests):
            reasons = "; ".join(sorted(set(left_out[name].values()))) or "it is empty"
            raise LayerwiseError(
                f"No sentence of the {name} set can be used ({reasons}). "
                "Use other sentences, or a model that takes longer ones."
            )
    return Splits(sources.pop("train"), sources.pop("dev"), sources, left_out)


def versions(sources: Sequence[Source], swap: Swap, swaps: int = 1) -> list[Versions]:
    """Each source intact, and with up to `swaps` different pairs swapped."""
    return [
        [Example(source.text, INTACT)]
        + [
            Example(swap(source.text, pair), pair)
            for pair in shuffled(source.pairs, lambda pair: (source.id, pair))[:swaps]  # noqa: B023
        ]
        for source in sources
    ]


def traceless(language: Language, text: Iterable[str] = ()) -> Swap:
    """`text` tells names better than a dictionary does: they have capitals inside sentences."""
    inside = Counter(word.text for sentence in text for word in lexical_words(sentence)[1:])

    def is_name(word: str) -> bool:
        capital, small = inside[word], inside[word.lower()]
        return capital > small if capital or small else language.morphology.is_name(word)

    return lambda sentence, pair: swap_words(sentence, pair, is_name, language.dotless_i)


def as_tokens(text: str, pair: int) -> str:
    """The paper's swap, in text that has spaces between all its tokens."""
    return " ".join(swap_tokens(text.split(" "), pair))
