"""Choosing a language, a model, a sentence, and things inside it."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from core import access, languages
from core.engine import checkpoints
from core.languages import Language
from core.options import LENSES, default_model
from core.text.words import normalise

from . import address, serving, text

_ABOUT_A_SENTENCE = ("swap", "word", "other", "contrast")


def language_and_model(instrument: str | None) -> tuple[Language, str]:
    chosen = language(instrument)
    with st.sidebar:
        return chosen, model(chosen)


def language(instrument: str | None, default: str | None = None) -> Language:
    """Those with examples come first. Head direction works in no others."""
    known = languages.known()
    first = [code for code in known if instrument in known[code].examples] or list(known)
    others = () if instrument == "head-direction" else languages.every()
    chosen = languages.get(address.get("lang", default or first[0]))
    st.session_state["lang"] = chosen.code
    st.sidebar.selectbox(
        "Language",
        list(dict.fromkeys([*first, *others, chosen.code])),
        format_func=lambda code: languages.get(code).name,
        key="lang",
        on_change=_change_language,
    )
    return chosen


def _change_language() -> None:
    """Open the language's own example, unless the sentence was already typed in its script."""
    chosen = languages.get(st.session_state["lang"])
    typed = address.get("sentence", "")
    others = (known for known in languages.known().values() if known is not chosen)
    examples = (e for other in others for its in other.examples.values() for e in its)
    address.put(lang=chosen.code, model=None, against=None)
    if any(example.sentence == typed for example in examples) or not languages.in_script(
        chosen, typed
    ):
        address.put(sentence=None, **dict.fromkeys(_ABOUT_A_SENTENCE))


def model(language: Language) -> str:
    chosen = checkpoints.canonical(address.get("model", "")) or default_model(language)
    _model_box("Model", "model", chosen, default_model(language))
    serving.warm(chosen)
    return chosen


def second_model() -> str | None:
    """One to draw over the first."""
    chosen = checkpoints.canonical(address.get("against", "")) or None
    with st.sidebar:
        _model_box("Compare with", "against", chosen, index=None, placeholder="another model")
    return chosen


def _model_box(label: str, name: str, chosen: str | None, *first: str, **more: Any) -> None:
    free = not access.is_visitor()
    st.selectbox(
        label,
        list(dict.fromkeys(filter(None, [*first, *checkpoints.offered(), chosen]))),
        format_func=checkpoints.label,
        accept_new_options=free,
        help="Choose one, or type any masked language model's hub id or folder." if free else None,
        **address.bound(name, chosen),
        **more,
    )


def lens() -> str:
    chosen = address.one_of("lens", LENSES)
    st.toggle(
        "Fitted lens",
        help="Map each layer into the last one's space before the model's head reads it.",
        **address.bound("lens", chosen == "fitted", lambda on: "fitted" if on else None),
    )
    return chosen


def scoring() -> str:
    names = {"auto": "Automatic", "form": "The forms alone", "sentence": "Whole sentences"}
    return choice("Scoring", "scoring", names, menu=True)


def sentence(language: Language, instrument: str, hint: str, *, lines: bool = False) -> str:
    """The named examples, and the box to type in. A page opens on its first example."""
    examples = {example.sentence: example for example in language.examples.get(instrument, ())}
    typed = address.get("sentence", next(iter(examples), ""))
    context: dict[str, Any] = {"resets": _ABOUT_A_SENTENCE, "lang": language.code}
    if examples:
        st.session_state["example"] = typed if typed in examples else None
        st.pills(
            "Examples",
            list(examples),
            format_func=lambda its: examples[its].name,
            label_visibility="collapsed",
            key="example",
            on_change=lambda: address.put(
                sentence=st.session_state["example"] or typed,
                lang=language.code,
                **dict.fromkeys(_ABOUT_A_SENTENCE),
            ),
        )
    box = {
        "placeholder": hint,
        "label_visibility": "collapsed",
        **address.bound("sentence", typed, **context),
    }
    if lines:
        st.text_area(
            "Sentences, one a line", height=min(24 + 30 * len(typed.splitlines()), 240), **box
        )
    else:
        st.text_input("Sentence", **box)
    gloss = examples[typed].gloss if typed in examples else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(text.literal(f"{gloss} · {hint}" if gloss else hint))
        if lines:  # Enter makes a new line there, and pressing this leaves the box
            st.button("Compare", type="primary", size="small")
    return typed if normalise(typed) else ""


def from_sentence(
    label: str,
    name: str,
    options: Mapping[int, str],
    language: Language,
    resets: Sequence[str] = (),
) -> int | None:
    """One of a sentence's words or pairs, laid out in its direction."""
    chosen = address.number(name)
    chosen = chosen if chosen in options else None
    # Pills are told apart by their labels, so a repeated word gets invisible padding.
    repeats = {
        key: list(options.values())[:at].count(word)
        for at, (key, word) in enumerate(options.items())
    }
    with st.container(key=f"{'rtl' if language.right_to_left else 'ltr'}-{name}"):
        st.pills(
            label,
            list(options),
            format_func=lambda key: text.literal(options[key]) + "\u2060" * repeats[key],
            **address.bound(name, chosen, resets=resets),
        )
    return chosen


def choice(
    label: str,
    name: str,
    options: Mapping[str, str],
    *,
    menu: bool = False,
    resets: Sequence[str] = (),
) -> str:
    """One of several named options. The first is the default."""
    chosen = address.one_of(name, list(options))
    bound = address.bound(name, chosen, resets=resets)
    if menu:
        st.selectbox(label, list(options), format_func=options.__getitem__, width=340, **bound)
    else:
        st.segmented_control(
            label,
            list(options),
            format_func=lambda o: text.literal(options[o]),
            required=True,
            **bound,
        )
    return chosen


def switch(label: str, name: str, help: str | None = None) -> bool:
    on = address.get(name, "") == "1"
    st.toggle(label, help=help, **address.bound(name, on, lambda value: 1 if value else None))
    return on


def layer(last: int, name: str = "layer") -> int:
    chosen = address.number(name)
    chosen = last if chosen is None else min(chosen, last)
    st.slider("Layer", 0, last, width=340, **address.bound(name, chosen))
    return chosen
