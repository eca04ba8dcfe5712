"""Agreement over corpora."""

import pandas as pd
import streamlit as st

from core import languages, stored_runs
from core.corpora import minimal_pairs
from core.engine.checkpoints import MBERT, label
from core.figures.base import BLUE, GREEN, GREY, ORANGE, PINK, RED
from core.figures.curves import Line
from core.figures.points import intervals
from core.results import analysis
from core.results.published import published
from core.results.result import Result

from .. import address, charts, frame, pickers, text
from . import any_run, common, lens
from .common import LANGUAGE_COLOURS, at, figure, find, rows, with_interval
from .launcher import launcher

_COLOURS = {"original": BLUE, "nonce": ORANGE, "all": BLUE}
_SCORINGS = {
    "auto": "Forms of equal length in pieces are compared alone, and others as whole sentences.",
    "form": "Forms are compared on their own here, so the one with fewer pieces has an advantage.",
    "sentence": "Whole sentences are compared.",
}
_BREAKDOWNS = {
    "distance": "Distance from cue to target",
    "target": "Target's part of speech",
    "construction": "Construction",
    "good form": "Length of the good form, in pieces",
    "attractor": "Whether a noun of the other number is between",
}


def results() -> None:
    runs = stored_runs("agreement")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = common.pick_run(runs)
        lens.switch(runs, run)
        overlay = pickers.switch("Overlay the paper's figures", "paper")
    if run.request.data or run.request.last_layer:
        any_run.show(run)
    else:
        in_full(runs, run, overlay)
    launcher(
        "agreement",
        [code for code, known in languages.known().items() if minimal_pairs.available(known)],
    )


def in_full(runs: list[Result], run: Result, overlay: bool) -> None:
    conditions = list(run.table["condition"].unique())
    overall(run, conditions, overlay)
    condition = conditions[0]
    if len(conditions) > 1:
        st.divider()
        condition = pickers.choice(
            "Sentences in the figures below",
            "condition",
            {c: c.capitalize() for c in sorted(conditions)},
        )
    lens.late_jump(runs, run, condition)
    left, right = st.columns(2, gap="medium")
    with left:
        both_protocols(runs, run, condition)
    with right:
        length(run, condition)
    st.subheader("One layer in detail", anchor=False)
    layer = pickers.layer(int(run.table["layer"].max()))
    left, right = st.columns(2, gap="medium")
    with left:
        breakdown(run, condition, layer)
    with right, frame.mistakes_shown():
        mistakes(run, condition, layer)
    verbs(runs, condition if condition != "all" else "nonce")
    common.provenance("agreement", [run])


def overall(run: Result, conditions: list[str], overlay: bool) -> None:
    request = run.request
    lines = [Line(name, rows(run, condition=name), _COLOURS[name]) for name in conditions]
    for line in lines:
        lead = rise(line.rows)
        text.finding(
            f"On {line.label} sentences, {{}} gets {{}} right at the last layer{lead}.",
            label(request.model),
            with_interval(at(line.rows)),
        )
    st.caption(_SCORINGS[request.scoring])
    if request.lens == "fitted":
        st.caption(lens.CAVEAT)
    theirs = []
    for name in conditions:
        # The paper has two English models. For any other, both are shown.
        same = {"model": request.model} if request.model in set(published()["model"]) else {}
        theirs += common.paper_line(
            "agreement", name, _COLOURS[name], lang=request.lang, condition=name, **same
        )
    figure("agreement", lines + theirs * overlay, "Accuracy", [run], floor=0.3)
    if overlay and not theirs:
        st.caption("The paper has figures only for the English and Russian Gulordava sets.")
    elif overlay:
        st.caption(
            "The paper's figures are on the same sentences, with RuBERT for Russian, and look "
            "each form up as one vocabulary entry."
        )


def rise(curve: pd.DataFrame) -> str:
    """Layer 0 sees no context, so grammar is only what a curve gains on it, and on chance."""
    start = curve["value"].iloc[0]
    sure = curve["low"] > max(start, 0.5)
    since = max(curve["layer"][~sure], default=-1) + 1
    if not sure.iloc[-1]:
        return ", which is not clearly above both chance and layer 0"
    floor = "chance" if start <= 0.5 else f"the {start:.0%} of layer 0, which sees no context,"
    return f", and stays above {floor} from layer {since}"


def both_protocols(runs: list[Result], run: Result, condition: str) -> None:
    if not (twins := common.both_protocols("What scoring every piece changes", runs, run)):
        return
    lines = [
        Line(
            "every piece scored", rows(twins["default"], condition=condition), _COLOURS[condition]
        ),
        Line(
            "the paper's method: one entry or [UNK]",
            rows(twins["paper"], condition=condition),
            GREY,
        ),
    ]
    split = rows(twins["default"], condition=condition, group="split=yes")
    share = split["n"].iloc[0] / lines[0].rows["n"].iloc[0] if len(split) else 0
    text.finding(
        "{} of these items have a split form. The last layer gets {} with every piece scored, "
        "and {} by the paper's method.",
        f"{share:.0%}", *(f"{at(line.rows)['value']:.1%}" for line in lines),
    )  # fmt: skip
    figure("agreement-protocols", lines, "Accuracy", list(twins.values()), floor=0.3, height=260)


def length(run: Result, condition: str) -> None:
    st.subheader("Does the shorter form just win?", anchor=False)
    equal, unequal = (
        rows(run, condition=condition, group=f"pieces={x}") for x in ("equal", "unequal")
    )
    if unequal.empty:
        st.info("No item of this run is scored with unequal numbers of pieces.")
        return
    wins, baseline = (
        rows(run, condition=condition, group="pieces=unequal", metric=f"fewer_pieces_{name}")
        for name in ("wins", "baseline")
    )
    late = at(wins, max(len(wins) - 3, 0))
    text.finding(
        "Where the forms differ in pieces, the shorter wins {} of the time at layer "
        f"{late['layer']}, and {{}} at the last. It is the right one in {{}}.",
        *(f"{row['value']:.0%}" for row in (late, at(wins), at(baseline))),
    )
    lines = [
        Line("equal pieces", equal, _COLOURS[condition]),
        *(
            Line(f"the good form is {x}", rows(run, condition=condition, group=f"good form={x}"), c)
            for x, c in (("longer", PINK), ("shorter", GREEN))
        ),
        Line("unequal pieces", unequal, RED),
        Line("baseline: fewer pieces wins", baseline, GREY, dashed=True),
    ]
    figure("agreement-pieces", lines, "Accuracy", [run], height=260)


def breakdown(run: Result, condition: str, layer: int) -> None:
    table = rows(run, condition=condition, layer=layer, group=list(run.table["group"].unique()))
    parts = table["group"].str.partition("=")
    name = pickers.choice(
        "Accuracy by", "by", {k: v for k, v in _BREAKDOWNS.items() if k in set(parts[0])}, menu=True
    )
    its = table.assign(label=parts[2] + "  (n = " + table["n"].astype(str) + ")")[parts[0] == name]
    its = its.sort_values("n", ascending=False)
    if name == "distance":
        its = its.sort_values(
            "label", key=lambda labels: labels.str.extract(r"(\d+)")[0].astype(int)
        )
    charts.show(intervals(its, f"Accuracy at layer {layer}", colour=_COLOURS[condition]))
    common.counts("agreement-breakdown", its, [], [])


def mistakes(run: Result, condition: str, layer: int) -> None:
    wrong = analysis.wrong_items(run, condition, layer)
    text.finding(f"Layer {layer} gets {{}} of these items wrong.", f"{len(wrong):,}")
    if wrong.empty or not pickers.switch("List them (this fetches the corpus)", "wrong"):
        return
    request = run.request
    with frame.working():
        sentences = _typed(str(run.table["dataset"].iloc[0]), request.lang)
    wrong.insert(1, "sentence", wrong["item"].map(sentences))
    picked = st.dataframe(
        wrong[["sentence", "margin"]],
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"wrong-{run.name}-{condition}-{layer}",
        height=280,
        column_config={"margin": st.column_config.NumberColumn(format="%.2f", pinned=True)},
    )
    sentence = wrong["sentence"].iloc[next(iter(picked["selection"]["rows"]), 0)]
    text.aside("{}", sentence)
    opened = {"view": None, "sentence": sentence, "lang": request.lang, "model": request.model}
    opened |= {"lens": request.lens, "scoring": request.scoring}
    with st.container(horizontal=True):
        st.button(
            "Open in Try a sentence",
            on_click=address.put,
            kwargs=opened,
            disabled="|" not in sentence,
        )
        text.download(wrong, "agreement-wrong", "CSV")


@st.cache_resource(show_spinner=False)
def _typed(dataset: str, lang: str) -> dict[str, str]:
    pairs = minimal_pairs.read(dataset, languages.get(lang))
    return {pair.id: str(pair.slot or f"{pair.good} / {pair.bad}") for pair in pairs}


def verbs(runs: list[Result], condition: str) -> None:
    st.subheader("The languages compared on verbs", anchor=False)
    st.caption(
        "The paper ranks Russian above English. But English's targets are all verbs, Russian's "
        "mostly nouns and Hebrew's mostly adjectives, so here each has only its verbs."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        multilingual = pickers.choice(
            "Beyond English", "multilingual", {"xlm-r": "XLM-R", "mbert": "mBERT"}
        )
        group = (
            "equal-pieces target"
            if pickers.switch("Only forms with equal pieces", "equal")
            else "target"
        )
    compared = [
        run
        for lang in LANGUAGE_COLOURS
        for run in find(
            runs,
            lang=lang,
            protocol="default",
            dataset="gulordava",
            model=MBERT if multilingual == "mbert" and lang != "en" else None,
        )
    ]
    lines = [
        Line(
            r.title,
            rows(r, condition=condition, group=f"{group}=verb"),
            LANGUAGE_COLOURS[r.request.lang],
        )
        for r in compared
    ]
    last = pd.Series(
        {
            languages.get(r.request.lang).name: with_interval(at(line.rows))
            for r, line in zip(compared, lines, strict=True)
        }
    )
    text.finding(
        f"On {condition} sentences at the last layer: "
        + ", ".join(f"{name} {{}}" for name in last.index)
        + ".",
        *last,
    )
    figure("agreement-verbs", lines, "Accuracy on verbs", compared, floor=0.3)
