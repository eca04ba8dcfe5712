"""A study in words: its findings, a caption, and a paragraph of method for a paper."""

from collections.abc import Sequence

import pandas as pd

from .. import languages
from ..base.model_names import label
from ..data.userdata.arranging import VERSUS
from ..text.findings import Finding, listed, p_value, spans, with_interval
from . import regions
from .comparison import CLEAR, Side
from .declaration import Metric
from .effects import Effects
from .record import READS
from .result import Result
from .table import SCORING
from .views import LEAST_ITEMS

BANDS = "Bands are 95% intervals over items."
_MOST_FINDINGS = 4


def with_name(factor: str, levels: str) -> str:
    """A factor that is called after its levels needs no naming."""
    return levels if VERSUS in factor else f"{factor}: {levels}"


def named_effects(table: pd.DataFrame) -> pd.DataFrame:
    """With a `series` for each effect, and whether it is `clear`."""
    several = table.groupby("term")["direction"].transform("nunique") > 1
    terms = table["term"].str.replace(":", " × ")
    is_main = ~table["direction"].str.startswith("(")
    in_full = pd.Series(map(with_name, terms, table["direction"]), table.index)
    series = terms.where(~(is_main | several), in_full)
    if table[SCORING].nunique() > 1:
        series += ", by " + table[SCORING]
    return table.assign(series=series, clear=table["p"] < CLEAR)


def of_effects(table: pd.DataFrame, metric: Metric) -> list[Finding]:
    """Each effect at the last layer, and the layers at which it is clear. Of many, the clearest."""
    effects = [rows for _, rows in table.groupby("series", sort=False)]
    if len(effects) > _MOST_FINDINGS:
        effects = sorted(effects, key=lambda rows: rows["p"].iloc[-1])[:_MOST_FINDINGS]
    return [_of_effect(rows, metric) for rows in effects]


def _of_effect(rows: pd.DataFrame, metric: Metric) -> Finding:
    last = rows.iloc[-1]
    if last["n"] < LEAST_ITEMS:
        return Finding("{} rests on {} units, too few for a finding.", last["series"], last["n"])
    size = with_interval(last, metric.form(signed=True))
    where = " at the last layer" if rows["layer"].notna().all() else ""
    unit = f" {metric.unit}" if metric.unit else ""
    alone = p_value(last["p_uncorrected"])
    said = Finding(f"{{}} is {{}}{unit}{where}, with {{}}", last["series"], size, alone)
    if p_value(last["p"]) != alone:
        said = said.then(" ({} when corrected for testing every layer)", p_value(last["p"]))
    said = said.then(".")
    if len(rows) == 1:
        return said
    clear = rows[rows["clear"]]
    sides = {
        "above": clear["layer"][clear["value"] > 0],
        "below": clear["layer"][clear["value"] < 0],
    }
    parts = [f"{side} 0 at {spans(list(layers))}" for side, layers in sides.items() if len(layers)]
    return said.then(
        f" It is clearly {', and '.join(parts)}."
        if parts
        else " After correction it is clear at no layer."
    )


def on_layer_0(table: pd.DataFrame) -> list[str]:
    said = (
        "Layer 0 sees no context or, in a causal model, only the piece before. So an effect there "
        "comes from the words themselves, such as their frequency or length."
    )
    return [said] if table["clear"][table["layer"] == 0].any() else []


def effects_caption(measure: str, table: pd.DataFrame) -> str:
    interactions = table[table["direction"].str.startswith("(")]["direction"].unique()
    meaning = f" The interaction is {interactions[0]}." if len(interactions) == 1 else ""
    return (
        f"Effects on {measure[0].lower()}{measure[1:]}, at each layer.{meaning} {BANDS} Filled "
        "points differ from 0 (p < 0.05, Holm-corrected over layers)."
    )


def of_region(run: Result, region: str | None) -> list[str]:
    """To follow the name of a measure. It is empty for a run without regions."""
    named = region or run.main_region
    plain = {regions.WHOLE: "of the whole sentence", regions.EACH_WORD: "of each word"}
    return [plain.get(named, f"in the region “{named}”")] if named else []


def method(sides: Sequence[Side], found: Sequence[Effects], region: str | None) -> str:
    runs = [side.run for side in sides]
    first, table = runs[0], pd.concat(one.table for one in found)
    version = " ".join(["layerwise", *filter(None, [first.record.versions.get("layerwise")])])
    measure = " ".join([sides[0].metric.title.lower(), *of_region(first, region)])
    said = [
        f"We ran {listed(list(dict.fromkeys(map(_model, runs))))} on "
        f"{languages.get(first.request.lang).name} items, using {version}.",
        *(run.experiment.how_scored(run) for run in runs),
        *(how for side in sides for how in _how_read(side)),
        f"We estimated the effects of {listed(found[0].factors)} on {measure}.",
        *_how_compared(found[0]),
        f"Intervals (95%) and two-sided p-values come from the t distribution over items "
        f"(n = {_range(table['n'])}), and p-values are Holm-corrected over layers.",
    ]
    if table["missing"].any():
        said.append(
            "Items that lacked a needed condition were left out of an effect "
            f"(at most {table['missing'].max():,} of them)."
        )
    if table[SCORING].nunique() > 1:
        said.append("Items that were scored in different ways were analysed apart.")
    return " ".join(dict.fromkeys(filter(None, said)))


def _model(run: Result) -> str:
    model = run.request.model
    kind = "causal" if READS in run.record.settings else "masked"
    if model in run.experiment.other_models:
        return run.model_label
    source = "" if model == label(model) or model.startswith("/") else f"{model}, "
    return f"{label(model)} ({kind}; {source}revision {run.record.revision[:7]})"


def _how_read(side: Side) -> list[str]:
    ways = {
        "raw": "Each layer was read with the model's own output head; layer 0 is the embeddings.",
        "fitted": "With the fitted lens, a layer was first mapped into the last one's space by an "
        "affine map that was fitted on other text.",
    }
    readout = side.curve["readout"]
    return [ways["raw"], ways[readout]] if readout in ways else []


def _how_compared(found: Effects) -> list[str]:
    said = []
    if len(found.between) < len(found.factors):
        interaction = ", and an interaction the mean of its difference of differences"
        said.append(
            "A main effect is the mean of each item's own difference"
            f"{interaction if len(found.factors) > 1 else ''}."
        )
    if found.between:
        said.append(
            f"The levels of {listed(found.between)} were compared across items (Welch's test)."
        )
    return said


def _range(counts: "pd.Series[int]") -> str:
    return " to ".join(f"{count:,}" for count in sorted({counts.min(), counts.max()}))
