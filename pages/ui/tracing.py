"""The agreement page's view of causal tracing."""

import streamlit as st

from core import trace
from core.figures.grids import effect_heatmap
from core.instruments.trace import MASKED, NoContrastError
from core.languages import Language

from . import address, charts, frame, text


def show(sentence: str, language: Language, model: str) -> None:
    typed = address.get("contrast", "").strip() or language.contrast_for(sentence)
    box, answer = st.empty(), None
    try:
        with frame.working():
            answer = trace(sentence, typed, model=model, lang=language.code)
    except NoContrastError as error:
        st.info(text.literal(str(error)))
    finally:  # the box is needed most when the contrast was at fault
        shown = typed or (answer.effects.proposed if answer else sentence)
        box.text_input(
            "The contrast: the same sentence with its cue changed",
            **address.bound("contrast", shown),
        )
    if not answer:
        return
    text.finding(answer.finding.template, *answer.finding.values)
    charts.show(effect_heatmap(answer.table, language.right_to_left))
    ours, theirs = answer.effects.margins
    st.caption(
        "Each cell copies one word's states at one layer from the sentence into the contrast. The "
        f"first form's log-probability minus the second's is {ours:.1f} in the sentence and "
        f"{theirs:.1f} in the contrast, and 1 means that the copy closes all of that gap."
    )
    if answer.effects.masked:
        st.warning(MASKED)
    if answer.effects.seen.unknown:
        text.what_it_saw(answer.effects.seen)
    text.download(answer.table, "trace")
    text.command("trace", sentence, shown, model=model, lang=language.code)
