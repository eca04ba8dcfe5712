"""Korean, analysed by Kiwi, or by Kkma for the first paper's protocol."""

import threading
from functools import cache, lru_cache
from subprocess import SubprocessError
from typing import Any

import regex

from ..base import extras
from ..base.errors import LayerwiseError, SentenceError, first_line, quoted
from ..text.words import lexical_words, split_words
from .agreement import AgreementFacts, Word
from .base import Example, Language, Morpheme
from .genders import GenderPairs
from .morphology import Morphology

# Kkma crashes on emoji, and hangs on long runs of one syllable.
_UNSAFE_FOR_KKMA = regex.compile(r"[^\u0000-\uffff]|(.)\1{9}|\p{Hangul}{25}")
_kkma_lock = threading.Lock()


def _role(tag: str) -> str:
    if tag in ("NNG", "NNP"):
        return "noun"
    if tag.startswith(("VV", "XSV")):
        return "verb"
    return "adjective" if tag.startswith(("VA", "XSA", "VC")) else ""


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=1)


def analyse(text: str) -> list[Morpheme]:
    words = lexical_words(text)
    return [
        Morpheme(
            token.form,
            token.tag,
            _role(token.tag),
            # Restored morphemes may be written with no letters of their own, at a word's end.
            next(
                (
                    i
                    for i, w in enumerate(words)
                    if w.start <= token.start < w.end + (not token.len)
                ),
                -1,
            ),
        )
        for token in _kiwi().tokenize(text, compatible_jamo=True)
    ]


@cache
def _kkma() -> Any:
    extras.require("The paper's Korean analyser needs konlpy", "kkma")
    try:
        import jpype.config
        from konlpy.tag import Kkma

        jpype.config.destroy_jvm = False  # or a JVM started off the main thread blocks exit
        return Kkma()
    except (ImportError, OSError, ValueError, SubprocessError) as error:  # the last is a Mac's
        raise LayerwiseError(
            f"The paper's Korean analyser, Kkma, did not start ({first_line(error)}). Install "
            "Java, or use the default protocol."
        ) from error


@lru_cache(maxsize=2**16)
def _kkma_tags(word: str) -> list[tuple[str, str]]:
    with _kkma_lock:
        return [(str(form), str(tag)) for form, tag in _kkma().pos(word)]


def analyse_with_kkma(text: str) -> list[Morpheme]:
    """Kkma gives no offsets, so it reads a word at a time."""
    if _UNSAFE_FOR_KKMA.search(text):
        raise SentenceError(
            f"{quoted(text)} has an emoji or a very long word, which Kkma cannot analyse. "
            "Use the default protocol.",
            "Kkma cannot analyse it",
        )
    morphemes, index = [], 0
    for word in split_words(text):
        if not word.is_lexical:
            morphemes.append(Morpheme(word.text, "SP", "", -1))
            continue
        morphemes += [Morpheme(form, tag, _role(tag), index) for form, tag in _kkma_tags(word.text)]
        index += 1
    return morphemes


# A particle has one form after a consonant, and one after a vowel.
_NOMINATIVE, _ACCUSATIVE, _DATIVE = "이가", "을를", "에에"
# These take no object. Only endings that close a clause count: before "있는" or "있다고", an
# accusative could belong to a later verb.
_INTRANSITIVE = (
    "(있|없|많|아니|필요[하했]|가능[하했]|.*[되된됐됩])[었았]?(다|습?니다|지만|으?며|으나)"
)
# The word that follows, the particle that it needs, and one that it cannot have.
_GOVERNORS = (
    (_INTRANSITIVE, _NOMINATIVE, _ACCUSATIVE),
    ("[위통](해|해서|해서는|하여|한)", _ACCUSATIVE, _DATIVE),
    ("[의관](해|해서|하여|한|하면)", _DATIVE, _ACCUSATIVE),
)


def wrong_particle(noun: Word, following: str) -> str | None:
    """Most verbs allow two nominatives, or a dropped subject, so few words rule a particle out."""
    stem, particle = noun.form[:-1], noun.form[-1:]
    # Or the last syllable is the noun's own, as in 전문가. PUD's lemma is the stem, and others'
    # lists the morphemes.
    is_particle = noun.lemma == stem or noun.lemma.endswith(f"+{particle}")
    if noun.pos == "PRON" or not is_particle or not regex.search("[가-힣]$", stem):
        return None
    after_vowel = (ord(stem[-1]) - ord("가")) % 28 == 0  # Unicode has 28 endings to a syllable
    for pattern, right, wrong in _GOVERNORS:
        if particle == right[after_vowel] and regex.fullmatch(pattern, following):
            return stem + wrong[after_vowel]
    return None


_PAIRS = GenderPairs(
    words={
        "pronoun": "그/그녀",
        "noun": "남자/여자 아버지/어머니 아빠/엄마 소년/소녀 할아버지/할머니",
    }
)

LANGUAGE = Language(
    "ko",
    "kor",
    "Korean",
    script="Hangul",
    has_gender=False,
    probe_text=("flores", "tatoeba"),
    verb_phrase=("noun", "verb"),
    agglutinative=True,
    analysers={"default": analyse, "paper": analyse_with_kkma},
    morphology=Morphology(_PAIRS),
    agreement=AgreementFacts(wrong_case=wrong_particle),
    examples={
        "pieces": (
            Example(
                "A stack of endings",
                "할머니께서 도서관에서 신문을 읽으셨습니다.",
                "Grandmother read the newspaper in the library.",
            ),
        ),
        "order": (
            Example(
                "Verb before its object",
                "아이들이 공원에서 먹었다 사과를.",
                "The children in the park ate apples: the verb should come last.",
            ),
            Example(
                "Nothing wrong",
                "아이들이 공원에서 사과를 먹었다.",
                "The children ate apples in the park.",
            ),
            Example(
                "A broken phrase",
                "나는 내일 학교에 수 갈 없다.",
                "I cannot go to school tomorrow, with 갈 수 reversed.",
            ),
        ),
        "head-direction": (
            Example(
                "Object, then verb",
                "엠마는 정원에서 사과를 먹었다.",
                "Emma ate apples in the garden.",
            ),
            Example(
                "Two verbs",
                "소년이 창문을 열고 강아지를 불렀다.",
                "The boy opened the window and called the puppy.",
            ),
            Example(
                "A stack of endings",
                "할머니께서 신문을 읽으셨습니다.",
                "Grandmother read the newspaper (honorific, past, formal).",
            ),
        ),
        "agreement": (
            Example(
                "An honoured subject",
                "선생님께서 책을 [주셨다|주었다].",
                "The teacher gave [honorific|plain] a book.",
                cue=("선생님께서", "친구가"),
            ),
            Example(
                "A plain subject",
                "친구가 책을 [주었다|주셨다].",
                "A friend gave [plain|honorific] a book.",
                cue=("친구가", "선생님께서"),
            ),
            Example(
                "Another verb altogether",
                "아버지께서 저녁을 [드셨다|먹었다].",
                "Father ate [honorific|plain] dinner.",
                cue=("아버지께서", "동생이"),
            ),
            Example(
                "Forms of unequal length",
                "할머니께서 [오셨다|왔다].",
                "Grandmother came [honorific|plain].",
                cue=("할머니께서", "동생이"),
            ),
        ),
        "gender": (
            Example(
                "Two listed pronouns",
                "정비사는 [그가|그녀가] 늦었다고 말했다.",
                "The mechanic said that [he|she] was late.",
            ),
        ),
    },
)
