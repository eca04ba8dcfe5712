"""The address holds a page's state, so that a link reproduces the view.

Streamlit's own binding stores a widget's labels. This stores its values.
"""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st


def get(name: str, default: str) -> str:
    return st.query_params.get(name, default)


def one_of(name: str, options: Sequence[str], default: str | None = None) -> str:
    """The value if it is among the options, or else the default: by default the first."""
    value = st.query_params.get(name)
    return value if value is not None and value in options else default or options[0]


def number(name: str) -> int | None:
    value = get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 9 else None


def put(**values: object) -> None:
    """Set values, and remove those that are None. It is one step in the browser's history."""
    now = st.query_params.to_dict()
    changed = {name: str(value) for name, value in (now | values).items() if value is not None}
    if changed != now:
        st.query_params.from_dict(changed)


def bound(
    name: str,
    shown: object,
    stored: Callable[[Any], object] = lambda value: value,
    resets: Sequence[str] = (),
    **also: object,
) -> dict[str, Any]:
    """A widget's arguments that make it show `shown`, and write a change to the address.

    A change removes the names in `resets`, and sets those in `also`.
    """
    st.session_state[name] = shown

    def write() -> None:
        put(**{name: stored(st.session_state[name]), **dict.fromkeys(resets), **also})

    return {"key": name, "on_change": write}
