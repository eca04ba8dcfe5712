"""Word order: how likely each layer finds a swap in a sentence, and where."""

import streamlit as st

from core import order
from core.engine.checkpoints import label
from core.figures.curves import Line, curves
from core.figures.grids import pair_heatmap
from core.instruments.order import Order
from core.results.record import command
from core.text.findings import percent
from pages.ui import address, charts, frame, pickers, text
from pages.ui.reports import word_order as report


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("order")
    other = pickers.second_model()
    sentence = pickers.sentence(language, "order", "Type any sentence and press Enter.")
    if not sentence:
        return
    with frame.working():
        answer = order(sentence, model=model, lang=language.code)
        pair = address.number("swap")
        pair = pair if pair in answer.pairs else None
        swapped = (
            None if pair is None else order(answer.swapped(pair), model=model, lang=language.code)
        )
        second = order(sentence, model=other, lang=language.code) if other else None
    say_what_was_found(answer, swapped)

    versions = {"as typed": answer} | ({swapped.sentence: swapped} if swapped else {})
    if second:
        say_what_was_found(second, None)
        versions[f"as typed · {label(second.model)}"] = second
    left, right = st.columns(2, gap="medium")
    with left:
        lines = [
            Line(name, a.table.rename(columns={"p_corrupted": "value"}))
            for name, a in versions.items()
        ]
        charts.show(curves(lines, "Probability of a swap", mark=answer.best_layer))
    with right:
        key = f"heatmap-{pair}-{hash(sentence)}"  # a new key forgets the last click
        charts.show(
            pair_heatmap(answer.heatmap, language.right_to_left, pair),
            "Where: click a pair to swap it",
            key=key,
            on_select=lambda: swap_clicked(key, pair),
        )
    pickers.from_sentence("Swap a pair", "swap", answer.pairs, language)
    accuracy = answer.detection.dev_accuracy[answer.best_layer]
    st.caption(
        f"The shaded layer is where the probe does best: {accuracy:.0%} right on development "
        "sentences. It detects a swap, which is not the same as a mistake: in a language with "
        "free word order, a swapped sentence can be good."
    )
    text.what_it_saw(answer.detection.seen)
    with st.container(horizontal=True):
        text.download(answer.table, "word-order", "Curve as CSV")
        text.download(answer.heatmap, "word-order-pairs", "Heatmap as CSV")
    text.commands(
        command("order", version.sentence, model=version.model, lang=language.code)
        for version in versions.values()
    )


def say_what_was_found(answer: Order, swapped: Order | None) -> None:
    layer = answer.best_layer
    best = answer.table.iloc[layer]
    template = f"At layer {layer}, {{}} puts the chance of a swap at {{}}"
    values = [label(answer.model), percent(best["p_corrupted"])]
    if best["suspect"]:
        template, values = template + " and suspects {}", [*values, best["suspect"]]
    if swapped:
        template += ". With the pair swapped, it says {}"
        values.append(percent(swapped.table["p_corrupted"][layer]))
    text.finding(template + ".", *values)


def swap_clicked(key: str, current: int | None) -> None:
    for point in st.session_state[key]["selection"]["pair"]:
        address.put(swap=None if point["pair"] == current else point["pair"])


frame.start(frame.WORD_ORDER)
frame.experiment_views("word-order", try_a_sentence, report.results)
