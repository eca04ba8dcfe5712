"""Choosing a language, a model, a sentence, and things inside it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import streamlit as st

from layerwise.core import languages
from layerwise.core.base import host
from layerwise.core.base.choices import LENSES, SCORINGS
from layerwise.core.base.model_names import MONOLINGUAL, label
from layerwise.core.engine import checkpoints
from layerwise.core.engine.setup import default_model
from layerwise.core.languages import Language
from layerwise.core.results.declaration import Experiment
from layerwise.core.text.direction import direction
from layerwise.core.text.words import normalise

from . import address, serving, text

_ABOUT_A_SENTENCE = ("swap", "word", "other", "contrast")
_ABOUT_AN_EXAMPLE = (*_ABOUT_A_SENTENCE, "second")  # that one stays while the first is edited


def language_and_model(
    instrument: str | None, only: Experiment | None = None
) -> tuple[Language, str]:
    chosen = language(instrument, only.language if only else "en", only)
    with st.sidebar:
        return chosen, model(chosen)


def language(instrument: str | None, default: str, only: Experiment | None = None) -> Language:
    """Those with examples come first. With `only`, there are just that experiment's own."""
    known = languages.known()
    first = [code for code in known if instrument in known[code].examples] or list(known)
    offered = [code for code in known if only.built_in(known[code])] if only else languages.every()
    asked = languages.get(address.get("lang", default))
    chosen = asked if asked.code in offered else languages.get(default)
    st.session_state["lang"] = chosen.code
    st.sidebar.selectbox(
        "Language",
        list(dict.fromkeys([*first, *offered])),
        format_func=lambda code: languages.get(code).name,
        key="lang",
        on_change=_change_language,
        args=[chosen],
    )
    if chosen is not asked:
        st.caption(f"This page has no {asked.name}, so it shows {chosen.name}.")
    return chosen


def set_language(chosen: Language, before: Language | None = None, **more: object) -> None:
    """A model that was chosen stays, unless it was trained on another language alone."""
    before = before or languages.get(address.get("lang", "en"))
    kept = {}
    for name in ("model", "against"):
        asked = address.get(name, "")
        fits = asked and "|" not in asked and MONOLINGUAL.get(asked, chosen.code) == chosen.code
        kept[name] = asked if fits else None
    old, new = (
        address.get("model", "") or default_model(before),
        kept["model"] or default_model(chosen),
    )
    if old != new:
        st.session_state["model note"] = (
            f"For {chosen.name} the model is now {label(new)}, and not {label(old)}."
        )
    address.put(lang=chosen.code, **kept, **more)


def _change_language(before: Language) -> None:
    """Open the language's own example, unless the sentence was already typed in its script."""
    chosen, typed = languages.get(st.session_state["lang"]), address.get("sentence", "")
    others = (known for known in languages.known().values() if known is not chosen)
    examples = (x.sentence for other in others for named in other.examples.values() for x in named)
    stays = typed not in examples and languages.in_script(chosen, typed)
    set_language(chosen, before, **dict.fromkeys(() if stays else ("sentence", *_ABOUT_AN_EXAMPLE)))


def model(language: Language) -> str:
    chosen = checkpoints.canonical(address.get("model", "")) or default_model(language)
    _model_box("Model", "model", chosen, default_model(language))
    if note := st.session_state.pop("model note", ""):
        st.toast(text.literal(note), duration="long")
    serving.warm(chosen)
    return chosen


def second_model() -> str | None:
    """One to draw over the first."""
    chosen = checkpoints.canonical(address.get("against", "")) or None
    with st.sidebar:
        _model_box("Compare with", "against", chosen, index=None, placeholder="another model")
    return chosen


def _model_box(title: str, name: str, chosen: str | None, *first: str, **more: Any) -> None:
    free = not host.current.is_shared
    st.selectbox(
        title,
        list(dict.fromkeys(filter(None, [*first, *checkpoints.offered(), chosen]))),
        format_func=label,
        accept_new_options=free,
        help="Choose one, or type any masked or causal model's hub id or folder." if free else None,
        **address.bound(name, chosen),
        **more,
    )


def lens() -> str:
    chosen = address.one_of("lens", list(LENSES))
    st.toggle(
        "Fitted lens",
        help="Map each layer into the last one's space before the model's head reads it.",
        **address.bound("lens", chosen == "fitted", lambda on: "fitted" if on else None),
    )
    return chosen


def scoring() -> str:
    return choice("Scoring", "scoring", SCORINGS, menu=True)


def sentence(language: Language, instrument: str, hint: str, *, lines: bool = False) -> str:
    """The named examples, and the box to type in. A page opens on its first example."""
    examples = {example.sentence: example for example in language.examples.get(instrument, ())}
    typed = address.get("sentence", next(iter(examples), ""))
    lang = address.get("lang", language.code)
    context: dict[str, Any] = {"resets": _ABOUT_A_SENTENCE, "lang": lang}
    if examples:
        st.session_state["example"] = typed if typed in examples else None
        st.pills(
            "Examples",
            list(examples),
            format_func=lambda shown: examples[shown].name,
            label_visibility="collapsed",
            key="example",
            on_change=lambda: address.put(
                sentence=st.session_state["example"] or typed,
                lang=lang,
                **dict.fromkeys(_ABOUT_AN_EXAMPLE),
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
    with st.container(key=f"{direction(' '.join(options.values()))}-{name}"):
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
    default: str = "",
    width: int = 340,
) -> str:
    """One of several named options. Without a `default`, that is the first."""
    chosen = address.one_of(name, list(options), default if default in options else None)
    bound = address.bound(name, chosen, resets=resets)
    if menu:
        st.selectbox(label, list(options), format_func=options.__getitem__, width=width, **bound)
    else:
        st.segmented_control(
            label,
            list(options),
            format_func=lambda o: text.literal(options[o]),
            required=True,
            **bound,
        )
    return chosen


def several(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: Sequence[str] = (),
    most: int | None = None,
    width: int | Literal["stretch"] = 340,
) -> list[str]:
    asked = address.get(name, "|".join(default)).split("|")
    chosen = [option for option in dict.fromkeys(asked) if option in options][:most]
    look: dict[str, Any] = {"format_func": options.__getitem__, "max_selections": most}
    st.multiselect(
        label, list(options), width=width, **look, **address.bound(name, chosen, "|".join)
    )
    return chosen


def switch(label: str, name: str, help: str | None = None) -> bool:
    on = address.get(name, "") == "1"
    st.toggle(label, help=help, **address.bound(name, on, lambda value: 1 if value else None))
    return on


def layer(last: int, name: str = "layer", default: int | None = None) -> int:
    asked = (address.number(name), default, last)
    chosen = min(next(x for x in asked if x is not None), last)
    st.slider("Layer", 0, last, width=340, **address.bound(name, chosen))
    return chosen
