"""Pickers that say which column of a user's table is which. They open on a guess."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from layerwise.core.data.userdata import Data, Layout
from layerwise.core.data.userdata.layout import ALTERNATING, ROLES, SEVERAL
from layerwise.core.data.userdata.roles import POSITIONS

_NAMES = {
    "sentence": "Sentence",
    "good": "Good",
    "bad": "Bad",
    "unit": "Item",
    "region": "Region",
    "prefix": "Prefix",
    "suffix": "Suffix",
    "word": "Word",
    "label": "Label",
}
_USUAL = ("sentence", "good", "bad", "unit", "region")
_TURNS = {turn: f"The {turn} of every two rows" for turn in ALTERNATING}
_WIDTH = 142


def said(table: Data) -> Layout:
    """What the user has said of tables with this header. It outlasts a change to their rows."""
    layout: Layout = st.session_state.setdefault("layouts", {}).get(tuple(table.header), Layout())
    return layout


def pick(table: Data, data: Data | None) -> None:
    """`table` is as the file has it, and `data` is the same arranged, if that could be done."""
    if not (header := table.header):
        return
    layout = said(table)
    roles = data.roles if data else layout.roles

    def say(new: Layout) -> None:
        st.session_state["layouts"][tuple(header)] = new

    def picker(role: str) -> None:
        def changed(chosen: list[str]) -> None:
            kept = {
                other: [name for name in names if name not in chosen] or ""
                for other, names in layout.roles.items()
                if not names or set(names) - set(chosen)
            }
            say(layout._replace(column=Layout.of(kept | {role: chosen or ""}).column))

        look = {"help": f"{ROLES[role].capitalize()}. A command says --column {role}=NAME."}
        _box(_NAMES[role], header, roles.get(role, ()), role in SEVERAL, changed, **look)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(header) > 1:
            shown = [role for role in _NAMES if role in _USUAL or role in roles]
            for role in shown:
                picker(role)
        if data and (layout.good or not data.has_contrasts):
            _good_rows(data, lambda chosen: say(layout._replace(good=_either(chosen))))
        if data and _has_positions(data):
            _count_from(layout, lambda x: say(layout._replace(count_from=int(x[0]) if x else None)))
        if len(header) > 1:
            with st.popover("More", type="tertiary"):
                for role in (role for role in _NAMES if role not in shown):
                    picker(role)
        if layout != Layout():
            st.button("Guess again", type="tertiary", on_click=say, args=[Layout()])


def _good_rows(data: Data, changed: Callable[[list[str]], None]) -> None:
    labels = (
        label.lower() for column in data.groups_of(data.ids).values() for label in column if label
    )
    options = list(dict.fromkeys([*data.layout.good, *labels, *ALTERNATING]))
    look: dict[str, Any] = {
        "help": "For agreement: the labels of the grammatical rows. A command says --good LABEL.",
        "format_func": lambda label: _TURNS.get(label, label),
        "placeholder": "as the labels say"
        if not data.layout.good and data.verdicts
        else "not said",
    }
    _box("Good rows", options, data.layout.good, True, changed, **look)


def _either(chosen: Sequence[str]) -> tuple[str, ...]:
    """Labels, or else which of every two rows: whichever was chosen last."""
    if chosen and chosen[-1] in ALTERNATING:
        return (chosen[-1],)
    return tuple(label for label in chosen if label not in ALTERNATING)


def _has_positions(data: Data) -> bool:
    cells = (row.cells.get(data.region_column or "", "") for row in data.rows[:50])
    return any(map(POSITIONS.fullmatch, cells))


def _count_from(layout: Layout, changed: Callable[[list[str]], None]) -> None:
    chosen = [] if layout.count_from is None else [str(layout.count_from)]
    about = "From 0, punctuation counts too. From 1, words are what spaces separate (--count-from)."
    _box("Positions count from", ["0", "1"], chosen, False, changed, help=about, placeholder="0")


def _box(
    label: str,
    options: Sequence[str],
    chosen: Sequence[str],
    several: bool,
    changed: Callable[[list[str]], None],
    **look: Any,
) -> None:
    state, key = st.session_state, f"column-{label}"
    state[key] = list(chosen) if several else next(iter(chosen), None)

    def on_change() -> None:
        changed(state[key] if several else list(filter(None, [state[key]])))

    look = {"placeholder": "none", "key": key, "on_change": on_change, **look}
    if several:
        st.multiselect(label, options, width=_WIDTH * min(len(chosen) or 1, 4) + 30, **look)
    else:
        st.selectbox(label, options, index=None, width=_WIDTH, **look)
