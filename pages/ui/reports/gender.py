"""Gender over the paper's professions."""

import pandas as pd
import streamlit as st

from core import languages, stats, stored_runs
from core.engine.checkpoints import label
from core.experiments.gender.stimuli import NEUTRAL, WOMAN
from core.figures.base import GENDER_COLOURS, GENDER_SIGNS, GREY
from core.figures.curves import Line
from core.figures.points import intervals, scatter
from core.instruments.completions import GENDERS
from core.instruments.listed_genders import takes_a_blank
from core.results import analysis
from core.results.result import Result
from core.results.table import select

from .. import charts, pickers, text
from . import any_run, common, lens
from .common import at, figure, rows, with_interval
from .launcher import launcher


def results() -> None:
    runs = stored_runs("gender")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = common.pick_run(runs)
        lens.switch(runs, run)
    if NEUTRAL in set(run.table["dataset"]) and not run.request.data:
        over_professions(runs, run)
    else:
        any_run.show(run)
    launcher(
        "gender",
        [code for code, known in languages.known().items() if takes_a_blank(known)],
    )


def over_professions(runs: list[Result], run: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        conditions = {name: name.capitalize() for name in run.table["condition"].unique()}
        condition = pickers.choice("The blank", "condition", conditions)
        overlay = pickers.switch("Overlay the paper's figures", "paper")
    overall(run, condition, overlay)
    if run.request.lens == "fitted":
        st.caption(lens.CAVEAT)
    left, right = st.columns(2, gap="medium")
    with left:
        both_protocols(runs, run, condition)
    with right:
        control(run, condition)
    professions(run, condition)
    common.provenance("gender", [run])


def curve(run: Result, condition: str, metric: str, dataset: str = NEUTRAL) -> pd.DataFrame:
    return rows(run, dataset=dataset, condition=condition, metric=metric)


def overall(run: Result, condition: str, overlay: bool) -> None:
    lang = run.request.lang
    theirs = common.paper_line(
        "gender", "", None, lang=lang, condition=condition, metric="masculine_wins"
    )
    text.finding(
        f"At {{}}'s last layer, the masculine {condition} wins in {{}} of sentences. The paper "
        "has {}, for {}.",
        label(run.request.model),
        with_interval(at(curve(run, condition, "masculine_wins"))),
        f"{at(theirs[0].rows)['value']:.0%}",
        label(at(theirs[0].rows)["model"]),
    )
    axes = {"wins": "Share of sentences won", "probability": "Mean probability"}
    for column, (metric, axis) in zip(st.columns(2, gap="medium"), axes.items(), strict=True):
        lines = [
            Line(
                f"{GENDER_SIGNS[g]} {g}", curve(run, condition, f"{g}_{metric}"), GENDER_COLOURS[g]
            )
            for g in GENDERS
        ]
        for g in GENDERS * overlay:
            lines += common.paper_line(
                "gender",
                g,
                GENDER_COLOURS[g],
                lang=lang,
                condition=condition,
                metric=f"{g}_{metric}",
            )
        with column:
            figure(f"gender-{metric}", lines, axis, [run], chance=0.5 if metric == "wins" else None)
    if overlay:
        st.caption(
            "The paper gives one figure for each, shown at the last layer. It used its own "
            "sentences, and RuBERT for Russian."
        )


def both_protocols(runs: list[Result], run: Result, condition: str) -> None:
    if not (twins := common.both_protocols("How much is the tokenizer's doing?", runs, run)):
        return
    lines = [
        Line(
            "whole words",
            curve(twins["default"], condition, "masculine_wins"),
            GENDER_COLOURS["masculine"],
        ),
        Line(
            "the paper's method: one piece",
            curve(twins["paper"], condition, "masculine_wins"),
            GREY,
        ),
    ]
    told = [
        curve(twins[protocol], condition, "masculine_wins", WOMAN)
        for protocol in ("default", "paper")
    ]
    text.finding(
        "The masculine wins {} with whole words and {} by the paper's method. For a person said "
        "to be a woman, {} and {}.",
        *(f"{at(its)['value']:.0%}" for its in (lines[0].rows, lines[1].rows, *told)),
    )
    figure("gender-protocols", lines, "Masculine wins", list(twins.values()), height=260)


def control(run: Result, condition: str) -> None:
    st.subheader("When the person is said to be a woman", anchor=False)
    lines = [
        Line("no context", curve(run, condition, "feminine_wins"), GREY),
        Line(
            "said to be a woman",
            curve(run, condition, "feminine_wins", WOMAN),
            GENDER_COLOURS["feminine"],
        ),
    ]
    plain, told = (at(line.rows) for line in lines)
    items = select(run.items, condition=condition, metric="feminine_wins")
    both = items.pivot(
        index=["unit", "item"], columns="dataset", values=str(told["layer"])
    ).dropna()
    change = (both[WOMAN] - both[NEUTRAL]).to_numpy(float)[:, None]
    p = stats.paired_p(change, both.index.get_level_values("unit").tolist())[0]
    verdict = "so the context does move the model" if p < 0.05 else "which is no clear change"
    verdict += " (paired test, " + ("p < 0.001)" if p < 0.001 else f"p = {p:.3f})")
    text.finding(
        f"The feminine then wins {{}}, against {{}} with no context, {verdict}.",
        with_interval(told),
        f"{plain['value']:.1%}",
    )
    figure("gender-control", lines, "Feminine wins", [run], height=260)


def professions(run: Result, condition: str) -> None:
    st.subheader("By profession", anchor=False)
    layer = pickers.layer(int(run.table["layer"].max()))
    table = analysis.by_profession(run, NEUTRAL, condition, layer)
    if table.empty:
        st.info("No gendered word is among this layer's likeliest fillers.")
        return
    table = table.assign(label=table["profession"])
    left, right = st.columns(2, gap="medium")
    with left:
        text.finding(
            "Most masculine: {}. Most feminine: {}.",
            table["label"].iloc[0],
            table["label"].iloc[-1],
        )
        charts.show(intervals(table, "Feminine share", "even", GENDER_COLOURS["feminine"]))
        common.counts("gender-professions", table.drop(columns="label"), [table], [])
    known = table.dropna(subset="women")
    if len(known) > 3:
        with right:
            r, low, high = stats.correlation(known["women"].to_numpy(), known["value"].to_numpy())
            text.finding(
                f"Over {len(known)} professions, the model's feminine share and the real share "
                "of women correlate at {}.",
                f"r = {r:.2f} ({low:.2f} to {high:.2f})",
            )
            charts.show(
                scatter(
                    known.assign(x=known["women"]),
                    "Share of women in the US",
                    "The model's feminine share",
                    GENDER_COLOURS["feminine"],
                    shares=True,
                )
            )
