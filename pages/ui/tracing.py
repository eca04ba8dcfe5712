"""The agreement page's view of causal tracing."""

import streamlit as st

from layerwise.core import trace
from layerwise.core.base.commands import command
from layerwise.core.experiments.agreement.tracing import NoContrastError
from layerwise.core.languages import Language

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
    if answer:
        charts.show(answer.view())
        text.commands(command("trace", sentence, shown, model=model, lang=language.code))
