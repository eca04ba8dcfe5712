"""Split words over a treebank."""

import pandas as pd
import streamlit as st

from core import languages, stored_runs
from core.engine.checkpoints import label
from core.figures.points import by_size, stacked_shares
from core.results.published import HEBREW_MODELS
from core.results.record import TRAINED_VOCABULARIES
from core.results.result import Result
from core.results.table import select
from core.subwords.counts import UNKNOWN

from .. import charts, pickers, text
from . import common
from .launcher import launcher

WIDTH = 768


def results() -> None:
    runs = [run for run in stored_runs("splits") if not (run.request.dataset or run.request.data)]
    codes = dict.fromkeys(["he", *(run.request.lang for run in runs)])
    lang = pickers.choice("Language", "lang", {code: languages.get(code).name for code in codes})
    own = [run for run in runs if run.request.lang == lang]
    trained = [run for run in own if run.request.model == TRAINED_VOCABULARIES]
    models = sorted((run for run in own if run not in trained), key=own_entries)
    if models:
        shares(models)
        st.subheader("The vocabularies" + " (Table 1)" * (lang == "he"), anchor=False)
        common.table("vocabularies", vocabularies(models, lang))
    if trained:
        sizes(max(trained, key=lambda run: run.request.limit is None), models)
    if any(UNKNOWN in run.table["condition"].to_numpy() for run in own):
        st.caption(
            "A word with a letter that the vocabulary lacks cannot be spelt. It is not whole, so "
            "it counts among the split words."
        )
    common.provenance("splits", own)
    launcher(
        "splits",
        ["he", *(code for code in languages.known() if code != "he")],
        [TRAINED_VOCABULARIES],
    )


def own_entries(run: Result) -> int:
    facts = run.record.facts
    return int(facts.get("entries in the script", facts["entries"]))


def shares(models: list[Result]) -> None:
    table = pd.concat(run.table.assign(label=run.title) for run in models)
    figures = {
        "share": ("words", " (Figure 2)"),
        "mention_share": ("entity mentions", " (Figure 3)"),
    }
    for column, (metric, (things, number)) in zip(
        st.columns(2, gap="medium"), figures.items(), strict=True
    ):
        its = select(table, metric=metric)
        if its.empty:
            continue
        whole = select(its, condition="1").sort_values("value")
        most, fewest = whole.iloc[0], whole.iloc[-1]
        with column:
            st.subheader(things.capitalize() + number * (most["lang"] == "he"), anchor=False)
            text.finding(
                f"{{}} splits {{}} of the {things}, and {{}} splits {{}}.",
                *(
                    part
                    for row in (most, fewest)
                    for part in (row["label"], f"{1 - row['value']:.1%}")
                ),
            )
            charts.show(stacked_shares(its, f"Share of {things}"))
            common.counts(
                f"splits-{metric}",
                its.drop(columns="label"),
                [rows for _, rows in its.groupby("label", sort=False)],
                models,
            )


def vocabularies(models: list[Result], lang: str) -> pd.DataFrame:
    rows = [
        {
            "model": run.request.model,
            "vocabulary": run.title,
            "entries": int(run.record.facts["entries"]),
            f"entries in {languages.get(lang).script or 'any'} script": own_entries(run),
            "whole words": select(run.table, metric="share", condition="1")["value"].iloc[0],
        }
        for run in models
    ]
    table = pd.DataFrame(rows).convert_dtypes()
    if lang == "he":
        headings = [f"the paper's: {what}" for what in ("layers", "Hebrew text", "vocabulary")]
        theirs = pd.DataFrame.from_dict(HEBREW_MODELS, "index", columns=headings).rename_axis(
            "model"
        )
        table = table.merge(theirs.reset_index(), how="outer", on="model").sort_values(
            "whole words"
        )
    return table.assign(vocabulary=table["vocabulary"].fillna(table["model"].map(label))).drop(
        columns="model"
    )


def sizes(run: Result, models: list[Result]) -> None:
    st.subheader("Vocabularies of growing size, trained on the same text", anchor=False)
    whole = select(run.table, condition="1")
    size = whole["group"].str.removeprefix("size=").astype(int)
    split = pd.DataFrame(
        {
            "size": size,
            "value": 1 - whole["value"],
            "low": 1 - whole["high"],
            "high": 1 - whole["low"],
        }
    )
    split = split.assign(parameters=size * WIDTH, n=whole["n"]).sort_values("size")
    first, last = split.iloc[0], split.iloc[-1]
    text.finding(
        "From {} to {} entries, split words fall from {} to {}, and the embeddings grow from {} "
        "to {} parameters.",
        *(f"{row['size']:,.0f}" for row in (first, last)),
        *(f"{row['value']:.0%}" for row in (first, last)),
        *(f"{row['parameters'] / 1e6:.1f} million" for row in (first, last)),
    )
    published = pd.DataFrame(
        [
            (
                r.title,
                max(own_entries(r), 1),
                1 - select(r.table, metric="share", condition="1")["value"].iloc[0],
            )
            for r in models
        ],
        columns=["label", "size", "value"],
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        charts.show(by_size(split, published, "Share of words split"))
        st.caption(
            f"The line is ours, trained on {run.record.settings['training words']:,} words. A "
            "square is "
            "a published vocabulary, at its number of entries in this language's script."
        )
    with right:
        common.table(
            "vocabulary-sizes", split.rename(columns={"size": "entries", "value": "split"})
        )
