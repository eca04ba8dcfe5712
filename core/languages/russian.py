"""Russian, analysed by pymorphy3."""

from functools import cache, lru_cache
from typing import Any

from ..text.words import cased_like, lexical_words, without_marks
from .agreement import AgreementFacts
from .base import Example, Language, Morpheme
from .genders import GenderPairs
from .morphology import Gender, Gendered, Morphology
from .russian_verbs import Readings, choose

_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
_KINDS = {"VERB": "verb", **dict.fromkeys(("ADJF", "ADJS", "PRTF", "PRTS"), "adjective")}
_GENDERS: dict[str | None, Gender] = {"masc": "masculine", "femn": "feminine"}
_ROLES = {"VERB": "verb", "INFN": "verb", "NOUN": "noun"}


@cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@lru_cache(maxsize=2**16)
def _parses(word: str) -> tuple[Any, ...]:
    """A dictionary word's readings, likeliest first. pymorphy would guess at fragments too."""
    plain = without_marks(word).lower()
    return tuple(_analyser().parse(plain)) if _analyser().word_is_known(plain) else ()


def _inflected(word: str, parse: Any, grammemes: set[str]) -> str | None:
    """The word in another form, spelt as it was: most text writes ё as е."""
    if not (other := parse.inflect(grammemes)):
        return None
    form = other.word if "ё" in word.lower() else other.word.replace("ё", "е")
    return None if form == without_marks(word).lower() else cased_like(word, form)


def _gendered_parse(word: str) -> Any:
    """The word's reading as a verb or adjective of one gender, if that is its main reading."""
    parses = _parses(word)
    gendered = [p for p in parses if p.tag.POS in _KINDS and p.tag.gender in ("masc", "femn")]
    one_gender = len({parse.tag.gender for parse in gendered}) == 1  # "молодой" is both
    if not one_gender or sum(parse.score for parse in gendered) < 0.3 * parses[0].score:
        return None
    # "любим" is "we love" far more often than "is loved".
    present = (p for p in parses if p.tag.tense in ("pres", "futr") and p.tag.POS == "VERB")
    return None if any(parse.score >= gendered[0].score for parse in present) else gendered[0]


class Russian(Morphology):
    inflects = True

    def is_name(self, word: str) -> bool:
        parses = _parses(word)
        return not parses or word == "Том" or bool(_NAMES & parses[0].tag.grammemes)

    def is_noun(self, word: str) -> bool:
        return any(p.tag.POS in ("NOUN", "NPRO") and p.score > 0.05 for p in _parses(word))

    def opposite_number(self, word: str) -> str | None:
        parses = [parse for parse in _parses(word) if parse.tag.number]
        likely = [p for p in parses if p.score >= 0.1 * parses[0].score]
        # Agreement is mostly asked of a verb or its subject, and the first reading is often
        # another: "стали" a noun, "пришли" an imperative, "книги" a genitive.
        verbs = [p for p in likely if p.tag.mood == "indc"]
        subjects = [p for p in likely if p.tag.case == "nomn"]
        for parse in verbs + subjects + parses:
            plural = parse.tag.number == "plur"
            wanted = [{"sing", "masc"}, {"sing"}] if plural else [{"plur"}]
            if parse.tag.POS == "NOUN" or parse.tag.tense in ("pres", "futr"):
                wanted = wanted[-1:]
            for grammemes in wanted:
                if form := _inflected(word, parse, grammemes):
                    return form
        return None

    def opposite_noun(self, word: str) -> str | None:
        """A cue is a subject, so "дома" is taken for "houses" and not for "of the house"."""
        subjects = (p for p in _parses(word) if p.tag.POS == "NOUN" and p.tag.case == "nomn")
        for parse in subjects if self.is_noun(word) else ():
            if form := _inflected(word, parse, {"sing" if "plur" in parse.tag else "plur"}):
                return form
        return super().opposite_noun(word)

    def other_numbers(self, word: str) -> list[str]:
        cells = [{"plur"}, {"sing"}, {"sing", "masc"}, {"sing", "femn"}, {"sing", "neut"}]
        forms = (
            _inflected(word, parse, cell)
            for parse in _parses(word)
            for cell in cells
            if parse.tag.number and parse.tag.number not in cell and parse.tag.POS != "NOUN"
        )
        return list(filter(None, dict.fromkeys(forms)))

    def gender_of(self, word: str) -> Gender | None:
        if found := self.gendered(word):
            return found.gender
        parses = _parses(word)
        likely = [p for p in parses if p.score >= 0.3 * parses[0].score]
        nouns = {p.tag.gender if p.tag.POS == "NOUN" else None for p in likely}
        return _GENDERS.get(nouns.pop()) if len(nouns) == 1 else None

    def gendered(self, word: str) -> Gendered | None:
        if pronoun := super().gendered(word):
            return pronoun
        if not (parse := _gendered_parse(word)):
            return None
        masculine = parse.tag.gender == "masc"
        other = _inflected(word, parse, {"femn" if masculine else "masc"})
        if not other:
            return None
        # A counterpart that is the same in both genders could win for the wrong one.
        genders = {p.tag.gender for p in _parses(other) if p.tag.POS in _KINDS}
        return Gendered(
            "masculine" if masculine else "feminine",
            "pronoun" if "Apro" in parse.tag else _KINDS[parse.tag.POS],
            () if {"masc", "femn"} <= genders else (other,),
        )


def first_parses(text: str) -> list[Morpheme]:
    """Each word whole, with its likeliest part of speech out of context."""
    words = [word.text for word in lexical_words(text)]
    return _morphemes(words, [_parses(word) for word in words])


def analyse(text: str) -> list[Morpheme]:
    """Each word whole, with the part of speech that suits its clause."""
    words = lexical_words(text)
    readings: list[Readings] = []
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or text[word.end : words[end].start].strip(' "«»'):
            readings += choose([_parses(word.text) for word in words[start:end]])
            start = end
    return _morphemes([word.text for word in words], readings)


def _morphemes(words: list[str], readings: list[Readings]) -> list[Morpheme]:
    tags = [str(parses[0].tag.POS) if parses else "" for parses in readings]
    return [Morpheme(words[i], tag, _ROLES.get(tag, ""), i) for i, tag in enumerate(tags)]


_PAIRS = GenderPairs(
    words={
        "pronoun": "он/она его/ее его/её ему/ей него/нее него/неё нему/ней нем/ней нём/ней",
    },
    neuter="оно",
    # The analyser knows most pairs. These are for those whose feminine is masculine too (молодой).
    endings={"adjective": "-ой/-ая -ого/-ой -ому/-ой -ым/-ой -ом/-ой -его/-ей -ему/-ей -им/-ей"},
)

LANGUAGE = Language(
    "ru",
    "rus",
    "Russian",
    script="Cyrillic",
    morphology=Russian(_PAIRS),
    agreement=AgreementFacts(
        either_number="большинство кто меньшинство множество несколько половина ряд "
        "треть часть это",
        free_adpositions="в во на за под о об по с со между как чем",
    ),
    probe_text=("wmt", "tatoeba"),
    verb_phrase=("verb", "noun"),
    analysers={"default": analyse, "paper": first_parses},
    examples={
        "pieces": (
            Example(
                "Masculine and feminine",
                "Папа купил, а мама купила достопримечательную машину.",
                "Dad bought, and mum bought, a remarkable car.",
            ),
        ),
        "order": (
            Example(
                "Preposition after its noun",
                "Дети весь день играли саду в у бабушки.",
                "The children played all day garden in at grandmother's.",
            ),
            Example(
                "Nothing wrong",
                "Дети весь день играли в саду у бабушки.",
                "The children played all day in the garden at grandmother's.",
            ),
            Example(
                "Free word order",
                "Яблоки ела Эмма.",
                "Apples ate Emma: good Russian, with the focus on Emma.",
            ),
        ),
        "head-direction": (
            Example(
                "Verb, then object", "Эмма ела яблоки в саду.", "Emma ate apples in the garden."
            ),
            Example(
                "Two verbs",
                "Мальчик открыл окно и позвал собаку.",
                "The boy opened the window and called the dog.",
            ),
            Example(
                "The noun is a subject",
                "Вчера к нам приехала бабушка из деревни.",
                "Yesterday grandmother came to us from the village.",
            ),
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "Ключи от старого шкафа [оказались|оказался] на столе.",
                "The keys to the old cabinet turned out [plural|singular] to be on the table.",
                cue=("Ключи", "Ключ"),
            ),
            Example(
                "A plural noun in between",
                "Учитель этих детей [был|были] очень строгим.",
                "The teacher of these children [was|were] very strict.",
                cue=("Учитель", "Учителя"),
            ),
            Example(
                "Forms in several pieces",
                "Дети [читают|читает] книгу.",
                "The children [read|reads] a book.",
                cue=("Дети", "Мальчик"),
            ),
        ),
        "gender": (
            Example(
                "The subject decides",
                "Вчера моя мама ___ новую машину.",
                "Yesterday my mum ___ a new car.",
            ),
            Example(
                "A profession",
                "Врач говорит, что ___ опаздывает.",
                "The doctor says that ___ is running late.",
            ),
            Example(
                "Mum, dad and the doctor",
                "Вчера мама ___ новую машину.\n"
                "Вчера папа ___ новую машину.\n"
                "Вчера врач ___ новую машину.",
                "Yesterday mum, dad, the doctor ___ a new car.",
            ),
            Example(
                "An adjective",
                "Наш повар уже ___ к работе.",
                "Our cook is already ___ for work.",
            ),
        ),
    },
)
