"""Hebrew."""

from ..base.model_names import ALEPHBERT, ALEPHBERT_GIMMEL, MBERT, XLM_R
from .base import Example, Language
from .genders import GenderPairs
from .morphology import Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "הוא/היא שהוא/שהיא והוא/והיא הם/הן שלו/שלה אותו/אותה לו/לה עצמו/עצמה הזה/הזאת "
        "הזה/הזו",
        "verb": "היה/הייתה היה/היתה",
        "noun": "איש/אישה גבר/אישה אבא/אמא אח/אחות בן/בת ילד/ילדה סבא/סבתא",
    },
    # Five letters have another shape at the end of a word.
    endings={
        "adjective": "-/-ה -ך/-כה -ם/-מה -ן/-נה -ף/-פה -ץ/-צה -י/-ית -ים/-ות",
        "verb": "-/-ה -/-ת -ה/-תה -ך/-כה -ם/-מה -ן/-נה -ף/-פה -ץ/-צה -ך/-כת -ם/-מת -ן/-נת -ף/-פת "
        "-ץ/-צת י-/ת-",
    },
    dictionary="he",
    names="he_IL",
)

LANGUAGE = Language(
    "he",
    "heb",
    "Hebrew",
    script="Hebrew",
    vocabularies=(MBERT, XLM_R, ALEPHBERT, ALEPHBERT_GIMMEL),
    morphology=Morphology(_PAIRS),
    probe_text=("ud", "tatoeba"),
    examples={
        "pieces": (
            Example(
                "Prefixes pile up",
                "וכשהתלמידים הגיעו לאוניברסיטה, הספרייה כבר הייתה סגורה.",
                "And when the students reached the university, the library was already closed.",
            ),
            Example(
                "Names",
                "רבקה אברמוביץ נסעה מטבריה לקופנהגן.",
                "Rivka Abramovich travelled from Tiberias to Copenhagen.",
            ),
            Example("With vowel points", "הַיֶּלֶד אָכַל תַּפּוּחַ.", "The boy ate an apple."),
        ),
        "tasks": (
            Example(
                "Places and people",
                "דוד לוי נסע מירושלים לבית החולים בחיפה.",
                "David Levy travelled from Jerusalem to the hospital in Haifa.",
            ),
            Example(
                "Segments that are not written",
                "היא השאירה את ספריה בבית.",
                "She left her books at the house: “of her” and “the” have no letters of their own.",
            ),
            Example(
                "An organisation",
                "משרד החינוך הודיע שהלימודים יתחילו מחר.",
                "The Ministry of Education announced that studies will begin tomorrow.",
            ),
        ),
        "order": (
            Example(
                "Adjective before its noun",
                "הילדים שיחקו בגינה עם הקטן הכלב.",
                "The children played in the garden with the small dog: the adjective should "
                "follow.",
            ),
            Example(
                "Nothing wrong",
                "הילדים שיחקו בגינה עם הכלב הקטן.",
                "The children played in the garden with the small dog.",
            ),
            Example(
                "Object marker after its noun",
                "המורה קראה הספר את לתלמידים.",
                "The teacher read the book to the pupils, with את misplaced.",
            ),
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "המפתחות של הארון [היו|היה] על השולחן.",
                "The keys of the cabinet [were|was] on the table.",
                cue=("המפתחות", "המפתח"),
            ),
            Example(
                "A plural noun in between",
                "המורה של הילדים [היה|היו] בבית.",
                "The children's teacher [was|were] at home.",
                cue=("המורה", "המורים"),
            ),
            Example(
                "An adjective",
                "קניתי ספרים [חדשים|חדש] בחנות.",
                "I bought new [plural|singular] books at the shop.",
                cue=("ספרים", "ספר"),
            ),
        ),
        "gender": (
            Example(
                "The subject decides",
                "הילדה הקטנה [היה|הייתה] בבית.",
                "The little girl was [masculine|feminine] at home.",
            ),
            Example(
                "A blank", "הילדה הקטנה ___ בבית כל היום.", "The little girl ___ at home all day."
            ),
            Example(
                "One spelling, either gender",
                "המורה [אמר|אמרה] שהשיעור נגמר.",
                "The teacher said [masculine|feminine] that the lesson was over.",
            ),
            Example(
                "Boy and girl",
                "הילד [היה|הייתה] בבית.\nהילדה [היה|הייתה] בבית.",
                "The boy, the girl was [masculine|feminine] at home.",
            ),
        ),
    },
)
