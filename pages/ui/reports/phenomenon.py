"""Maps side by side, and one phenomenon opened: its paradigms, its controls and its items."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from layerwise.core.experiments.grammar import phenomena, views
from layerwise.core.experiments.grammar.mapping import GrammarMap
from layerwise.core.experiments.grammar.stimuli import PARADIGM, PHENOMENON
from layerwise.core.figures.view import View
from layerwise.core.text.findings import Finding

from .. import address, charts, frame, pickers, text

_CLOSED = "none"
_LETTERS_IN_A_LINE = 60
_WRAPPING_ROW = 66  # pixels, since Streamlit wraps text only in rows higher than 64


def side_by_side(maps: Mapping[str, GrammarMap], opens: bool = False) -> None:
    """In the first one's order, and by relative depth if their models differ in layers."""
    order = list(next(iter(maps.values())).acquired["series"])
    relative = len({shown.run.table["layer"].max() for shown in maps.values()}) > 1
    columns = st.columns(len(maps), gap="medium")
    for column, (label, shown) in zip(columns, maps.items(), strict=True):
        view, key = shown.view(order, relative), f"map-{label}-{address.get(PHENOMENON, '')}"
        clicks: dict[str, Any] = {"key": key, "on_select": partial(_clicked, key, view)}
        with column:
            text.finding(Finding("{}", label))
            charts.show(replace(view, notes=()), findings=False, **(clicks if opens else {}))
            for finding in view.findings:
                text.finding(finding)
            text.notes(view.notes)


def _clicked(key: str, view: View) -> None:
    for point in st.session_state[key]["selection"]["row"]:
        address.put(phenomenon=view.table[PHENOMENON].unique()[point["row"]], layer=None)


def show(maps: Mapping[str, GrammarMap]) -> None:
    """The one that is open, in each map that has it."""
    rows = pd.concat(replace(shown, equal_length=False).acquired for shown in maps.values())
    titles = dict(rows.drop_duplicates(PHENOMENON)[[PHENOMENON, "series"]].to_numpy())
    label = "Open a phenomenon, here or by a click on its row"
    chosen = pickers.choice(label, PHENOMENON, {_CLOSED: "none", **titles}, menu=True)
    opened = {
        label: replace(shown, phenomenon=chosen)
        for label, shown in maps.items()
        if chosen in shown.run.curve(PHENOMENON)["level"].to_numpy()
    }
    if not opened:
        return
    st.subheader(text.literal(titles[chosen]), anchor=False)
    for line in dict.fromkeys(phenomena.about(x.run, chosen).tests for x in opened.values()):
        text.finding(Finding(line))
    side_by_side(opened)
    only = len(opened) == 1
    label = (
        next(iter(opened)) if only else pickers.choice("Details of", "of", {x: x for x in opened})
    )
    _in_one_run(opened[label], chosen)


def _in_one_run(shown: GrammarMap, phenomenon: str) -> None:
    run, readout = shown.run, shown.readout
    charts.show(views.controls(run, readout, phenomenon), heading=True)
    st.subheader("Example pairs", anchor=False)
    with frame.mistakes_shown(key=1):  # a suite's sentences are downloaded on first use
        with frame.working():
            examples = views.examples(run, readout, phenomenon)
        _pairs(shown, examples, height="content")
        st.subheader("The items that a layer gets wrong", anchor=False)
        view = views.mistakes(
            run, readout, phenomenon, pickers.layer(int(run.table["layer"].max()))
        )
        text.finding(view.findings[0])
        if len(view.table):
            _pairs(shown, view.table)
        charts.downloads(view)
        text.notes(view.notes)


def _pairs(shown: GrammarMap, rows: pd.DataFrame, **look: Any) -> None:
    """Each with a link that opens it as a typed pair."""
    request = shown.run.request
    setting = {"lang": request.lang, "model": request.model, "lens": shown.readout}
    links = [
        f"surprisal?{urlencode({**setting, 'sentence': good, 'second': bad})}"
        for good, bad in zip(rows["good"], rows["bad"], strict=True)
    ]
    columns = {
        "open": st.column_config.LinkColumn("", display_text="Open", width=60),
        "margin": st.column_config.NumberColumn(format="%.2f"),
    }
    if rows["good"].str.len().max() > _LETTERS_IN_A_LINE:
        columns |= dict.fromkeys(("good", "bad"), st.column_config.TextColumn(width=360))
        look["row_height"] = _WRAPPING_ROW
    table = rows.assign(open=links).filter(["open", "good", "bad", "margin", PARADIGM])
    st.dataframe(table, hide_index=True, column_config=columns, **look)
