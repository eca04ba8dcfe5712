"""Italian."""

from .base import Example, Language, Morphology


class Italian(Morphology):
    def is_name(self, word: str) -> bool:
        import simplemma

        return simplemma.lemmatize(word, "it")[0].isupper()


LANGUAGE = Language(
    "it",
    "ita",
    "Italian",
    script="Latin",
    morphology=Italian((("lui", "lei"),)),
    probe_text=("pud",),
    examples={
        "agreement": (
            Example(
                "A singular noun in between",
                "Le chiavi della porta [sono|è] sul tavolo.",
                "The keys of the door [are|is] on the table.",
            ),
            Example(
                "A plural noun in between",
                "Il padre dei ragazzi [è|sono] a Roma.",
                "The boys' father [is|are] in Rome.",
            ),
        ),
    },
)
