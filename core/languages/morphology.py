"""What is known about a language's words: from its file, a dictionary and its treebanks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from ..text.slots import Slot
from ..text.words import cased_like, without_marks
from .genders import GenderPairs, by_ending, parsed

Gender = Literal["masculine", "feminine"]
Expected = Mapping[str, float]  # the probability of each likely word in a blank, in lower case


class Gendered(NamedTuple):
    """A word's gender, and the same word in the other gender (English "her" has two)."""

    gender: Gender
    kind: str  # pronoun, article, noun, verb or adjective
    counterparts: tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    """What treebanks show, by word in lower case."""

    genders: dict[str, Gendered] = field(default_factory=dict)
    opposites: dict[str, str] = field(default_factory=dict)  # the commonest in the other number
    other_numbers: dict[str, tuple[str, ...]] = field(default_factory=dict)  # in any gender
    is_noun: dict[str, bool] = field(default_factory=dict)  # or a pronoun, most of the time


@dataclass(frozen=True)
class Morphology:
    """A language with an analyser of its own overrides what that can answer."""

    pairs: GenderPairs = field(default_factory=GenderPairs)
    dictionary: str = ""  # simplemma's code for the language
    plurals: str = ""  # the regular endings of nouns, as "-/-s -z/-ces"
    lexicon: Lexicon = field(default_factory=Lexicon)
    # Whether it inflects words itself. Otherwise a lexicon is built from the language's treebanks.
    inflects: ClassVar[bool] = False

    def is_name(self, word: str) -> bool:
        """Whether a word that opens a sentence would keep its capital elsewhere."""
        import simplemma

        return bool(self.dictionary) and simplemma.lemmatize(word, self.dictionary)[0].isupper()

    def opposite_number(self, word: str) -> str | None:
        found = self.lexicon.opposites.get(plain(word))
        return found and cased_like(word, found)

    def other_numbers(self, word: str) -> list[str]:
        """All that it may become when its noun changes number: "die" may be "der" or "das"."""
        forms = [cased_like(word, form) for form in self.lexicon.other_numbers.get(plain(word), ())]
        opposites = self._regular_opposite(word), self.opposite_number(word)
        return list(filter(None, dict.fromkeys([*opposites, *forms])))

    def is_noun(self, word: str) -> bool:
        """Whether it may be a noun or a pronoun, and so the cue of an agreement."""
        return self.lexicon.is_noun.get(plain(word), True)

    def opposite_noun(self, word: str) -> str | None:
        """The word in its other number, if it may be a noun or a pronoun."""
        if not self.is_noun(word):
            return None
        return self._regular_opposite(word) or self.opposite_number(word)

    def gendered(self, word: str) -> Gendered | None:
        """None for a word that has no gender, or is the same in both."""
        lower = plain(word)
        if lower in self.pairs:
            return _cased(word, self._listed(lower))
        found = self.lexicon.genders.get(lower)
        if found and found.kind == "pronoun" and self.pairs.words:  # the file knows better
            return None
        if not (found and found.counterparts):
            regular = self._regular_gender(lower)
            if regular and (not found or found.gender == regular.gender):
                found = regular
        return _cased(word, found)

    def gender_of(self, word: str) -> Gender | None:
        """A listed word's or a first name's gender, where it is sure without any treebank."""
        if (lower := plain(word)) in self.pairs:
            found = self._listed(lower)
            return found.gender if found else None
        if word.islower():
            return None
        men, women = self.pairs.first_names()
        return "masculine" if word in men else "feminine" if word in women else None

    def gendered_in_place(self, word: str, slot: Slot, expected: Expected) -> Gendered | None:
        """As `gendered`, for a filler of this blank, where it may be plural or of either gender."""
        return self.gendered(word)

    def _regular_opposite(self, word: str) -> str | None:
        """As a noun or an adjective, where the dictionary has the plural under the singular."""
        import simplemma

        for _, singular, plural in by_ending(plain(word), parsed({"noun": self.plurals})):
            lemmas = {simplemma.lemmatize(form, self.dictionary) for form in (singular, plural)}
            if len(lemmas) == 1 and simplemma.is_known(plural, self.dictionary):
                return cased_like(word, plural if plain(word) == singular else singular)
        return None

    def _listed(self, word: str) -> Gendered | None:
        as_masculine, as_feminine = self.pairs.of_word(word)
        if as_masculine and not as_feminine:
            others = tuple(pair.feminine for pair in as_masculine)
            return Gendered("masculine", as_masculine[0].kind, others)
        if as_feminine and not as_masculine:
            others = tuple(pair.masculine for pair in as_feminine)
            return Gendered("feminine", as_feminine[0].kind, others)
        return None

    def _regular_gender(self, word: str) -> Gendered | None:
        """Where the dictionary has the word with each gender's ending, under one lemma."""
        import simplemma

        found = []
        for kind, masculine, feminine in by_ending(word, parsed(self.pairs.endings)):
            code = self.pairs.dictionary
            if code and all(simplemma.is_known(form, code) for form in (masculine, feminine)):
                lemma = simplemma.lemmatize(feminine, code)
                # An adjective's lemma is its masculine. That keeps Spanish "canto" from "canta".
                if lemma == masculine or (
                    kind == "verb" and lemma == simplemma.lemmatize(masculine, code)
                ):
                    found.append(
                        Gendered("masculine", kind, (feminine,))
                        if word == masculine
                        else Gendered("feminine", kind, (masculine,))
                    )
        return found[0] if len({one.gender for one in found}) == 1 else None


def plain(word: str) -> str:
    return without_marks(word).lower()


def _cased(word: str, found: Gendered | None) -> Gendered | None:
    return found and found._replace(
        counterparts=tuple(cased_like(word, other) for other in found.counterparts)
    )
