"""Beside Gueta et al."""

from collections.abc import Iterator
from itertools import product

from layerwise.core import languages
from layerwise.core.base.model_names import label
from layerwise.core.experiments.splits.views import HEBREW_MODELS
from layerwise.core.experiments.tasks.views import at_best_layer
from layerwise.core.results.published import published
from layerwise.core.results.result import Result
from layerwise.core.results.table import select
from layerwise.core.training.tagging.catalogue import TASKS

from .common import Row, curve, runs


def table_1() -> Iterator[Row]:
    found = {run.request.model: run for run in runs("splits", lang="he")}
    for model in languages.get("he").vocabularies:
        run, facts = found[model], found[model].record.facts
        shares = select(run.table, metric="share").set_index("condition")["value"]
        yield {
            "Vocabulary": label(model),
            "Entries": f"{facts['entries']:,.0f}",
            "Hebrew entries": f"{facts['entries in the script']:,.0f}",
            "*Paper*": f"*{HEBREW_MODELS[model][2]}*" if model in HEBREW_MODELS else "",
            **{f"Words in {pieces}": share for pieces, share in shares.items()},
            "Mentions with a split word": 1
            - curve(run, metric="mention_share", condition="1").iloc[0],
        }


def tables_3_and_4() -> Iterator[Row]:
    metrics = [metric for task in TASKS for metric in task.metrics]
    for run in runs("tasks"):
        best = select(at_best_layer(run), condition="all", group="").set_index("metric")
        layers = {m: "" if run.request.finetune else f" ({best['layer'][m]})" for m in metrics}
        cells = {f"`{m}`": f"{best['value'][m]:.3f}{layers[m]}" for m in metrics}
        yield {"": _name(run), **cells}
    for model, rows in select(published(), experiment="tasks").groupby("model", sort=False):
        values = rows.set_index("metric")["value"]
        yield {
            "": f"*Paper: {label(str(model)).removeprefix('dicta-il/')}, fine-tuned*",
            **{m: values.get(m, "") for m in metrics},
        }


def figures_1_and_4() -> Iterator[Row]:
    cells = {f"POS, {n}": ("pos_f1", n) for n in ("1", "2", "3+")}
    cells |= {f"Entities, {n}": ("token_ner_f1", n) for n in ("whole", "split")}
    for run, group in product(runs("tasks"), ("", "frequency=unseen")):
        best = select(at_best_layer(run), group=group).to_dict("records")
        found = {(r["metric"], r["condition"]): f"{r['value']:.3f} ({r['n']})" for r in best}
        title = _name(run) + (", never seen in training" if group else "")
        yield {"": title, **{name: found.get(cell, "") for name, cell in cells.items()}}


def _name(run: Result) -> str:
    return f"{label(run.request.model)}, {'fine-tuned' if run.request.finetune else 'frozen'}"
