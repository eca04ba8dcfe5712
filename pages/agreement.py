"""Agreement: each listed form's probability by layer."""

import streamlit as st

from layerwise.core import (
    agreement,
)
from layerwise.core.base.choices import PROTOCOLS
from layerwise.core.base.commands import command
from layerwise.core.base.model_names import label
from layerwise.core.experiments.agreement import EXPERIMENT
from layerwise.core.experiments.agreement.sentence import Agreement, propose, with_forms
from layerwise.core.experiments.shared.answers import check_size
from layerwise.core.languages import Language
from layerwise.core.text.slots import FORMS_SYNTAX, has_slot
from layerwise.core.text.words import lexical_words, normalise
from layerwise.pages.ui import address, charts, frame, pickers, text, tracing, words
from layerwise.pages.ui.reports import agreement as report

HINT = "List forms as [are|is], the expected one first, or type a plain sentence and click a word."


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("agreement")
    other = pickers.second_model()
    with st.sidebar:
        options = {"lang": language.code, "lens": pickers.lens(), "scoring": pickers.scoring()}
        options["protocol"] = pickers.choice("Protocol", "protocol", PROTOCOLS, menu=True)
    if not (sentence := sentence_with_forms(language)):
        return
    with frame.working():
        answers = [agreement(sentence, model=model, **options)]
    if other and other != model:
        with frame.mistakes_shown(key=1, model="against"), frame.working():
            answers.append(agreement(sentence, model=other, **options))
    view = Agreement.view_of(answers)
    for finding in view.findings:
        text.finding(finding)
    charts.side_by_side([view, answers[0].fillers()], findings=False)
    words.pieces(
        f"The forms in {label(model)}'s pieces:", [form.pieces for form in answers[0].scores.forms]
    )
    words.what_it_saw(answers[0].seen)
    text.commands(command("agreement", sentence, model=[x.model for x in answers], **options))


def trace_it() -> None:
    language, model = pickers.language_and_model("agreement")
    if sentence := sentence_with_forms(language):
        tracing.show(sentence, language, model)


def sentence_with_forms(language: Language) -> str:
    sentence = pickers.sentence(language, "agreement", HINT)
    return choose_a_word(sentence, language) if sentence and not has_slot(sentence) else sentence


def choose_a_word(sentence: str, language: Language) -> str:
    """A plain sentence with the clicked word set against another form, once there is one."""
    check_size(sentence)
    plain = normalise(sentence)
    found = lexical_words(plain)
    options = dict(enumerate(word.text for word in found))
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    with left:
        chosen = pickers.from_sentence(
            "Click the word to test", "word", options, ["other", "contrast"]
        )
    if chosen is None:
        st.info(text.literal(f"Click a word, or list its forms like this: {FORMS_SYNTAX}"))
        return ""
    with frame.working():
        other = address.get("other", "") or propose(found[chosen].text, language.code) or ""
    right.text_input("Against the form", **address.bound("other", other))
    if not other.strip():
        st.info("Type the form to compare it with, and press Enter.")
        return ""
    return with_forms(plain, found[chosen], other)


frame.start(frame.AGREEMENT)
frame.experiment_tabs(EXPERIMENT, try_a_sentence, report.results, trace=("Trace it", trace_it))
