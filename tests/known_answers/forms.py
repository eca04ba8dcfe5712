"""Verdicts of agreement, gender and tracing on model-written everyday sentences."""

import layerwise as lw
from layerwise.core.experiments.agreement.tracing import NoContrastError

from .cases import cases


def judged(name, lang, answer):
    """A case whose `right` is "none" has no gendered word to find: a verdict there is wrong."""
    found = ((answer(row["sentence"], lang), row["right"]) for row in cases(name, lang))
    return [
        "right" if ours == right else "none" if ours == "none" else "wrong" for ours, right in found
    ]


def winner(answer, column):
    last = answer.table.tail(2)
    return last[column].iloc[last["share"].argmax()]


def preferred_form(sentence, lang):
    return winner(lw.agreement(sentence, lang=lang), "form")


def preferred_gender(sentence, lang):
    answer = lw.gender(sentence, lang=lang)
    return winner(answer, "gender") if answer.has_verdict and not answer.assumed else "none"


def proposed_contrast(sentence, lang):
    try:
        return lw.trace(sentence, lang=lang).effects.contrast
    except NoContrastError:
        return "none"


def agreement_verdicts(lang):
    return judged("agreement.tsv", lang, preferred_form)


def gender_blank_verdicts(lang):
    return judged("gender-blank.tsv", lang, preferred_gender)


def gender_listed_verdicts(lang):
    return judged("gender-listed.tsv", lang, preferred_gender)


def trace_verdicts(lang):
    return judged("trace.tsv", lang, proposed_contrast)
