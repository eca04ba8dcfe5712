"""Word order: how likely each layer finds a swap in a sentence, and where."""

import streamlit as st

from layerwise.core import (
    order,
)
from layerwise.core.base.commands import command
from layerwise.core.experiments.word_order import EXPERIMENT
from layerwise.core.experiments.word_order.sentence import Order, with_a_swap
from layerwise.pages.ui import address, charts, frame, pickers, text, words
from layerwise.pages.ui.reports import word_order as report


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("order")
    other, lang = pickers.second_model(), language.code
    if not (sentence := pickers.sentence(language, "order", "Type any sentence and press Enter.")):
        return
    with frame.working():
        answer = order(sentence, model=model, lang=lang)
        pair = address.number("swap")
        pair = pair if pair in answer.pairs else None
        swapped = [] if pair is None else [order(answer.swapped(pair), model=model, lang=lang)]
    others = []
    if other and other != model:
        with frame.mistakes_shown(key=1, model="against"), frame.working():
            others.append(order(sentence, model=other, lang=lang))
    view = with_a_swap(answer, swapped[0], others) if swapped else Order.view_of([answer, *others])
    for finding in view.findings:
        text.finding(finding)
    left, right = st.columns(2, gap="medium")
    with left:
        charts.show(view, findings=False)
    with right:
        key = f"heatmap-{pair}-{hash(sentence)}"  # a new key forgets the last click
        charts.show(answer.where(pair), key=key, on_select=lambda: swap_clicked(key, pair))
    pickers.from_sentence("Swap a pair, here or in the heatmap", "swap", answer.pairs)
    words.what_it_saw(answer.detection.seen)
    shown = (answer, *swapped, *others)
    text.commands(*(command("order", x.sentence, model=x.model, lang=lang) for x in shown))


def swap_clicked(key: str, current: int | None) -> None:
    for point in st.session_state[key]["selection"]["pair"]:
        address.put(swap=None if point["pair"] == current else point["pair"])


frame.start(frame.WORD_ORDER)
frame.experiment_tabs(EXPERIMENT, try_a_sentence, report.results)
