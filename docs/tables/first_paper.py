"""Beside Otmakhova et al."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from layerwise.core import languages, paired_difference
from layerwise.core.base import stats
from layerwise.core.base.model_names import BERT, BERT_UNCASED, MBERT, XLM_R, label
from layerwise.core.experiments.gender.stimuli import NEUTRAL, WOMAN
from layerwise.core.experiments.gender.views import by_profession
from layerwise.core.experiments.word_order import extras
from layerwise.core.experiments.word_order.options import LEAK, UNTRAINED
from layerwise.core.experiments.word_order.views import calibration_error
from layerwise.core.results.table import select

from .common import Row, by_layer, curve, name, runs, theirs


def word_order_best() -> Iterator[Row]:
    for run in runs("word-order", protocol="default"):
        best, pair = run.record.best_layers, {"readout": "pair", "condition": "task"}
        layer, located = best["task/pair"], best["task/localisation"]
        rows = select(run.table, **pair, group="", metric="accuracy", layer=layer).set_index(
            "dataset"
        )
        found = curve(run, **pair, dataset="ntrex", metric="localisation")
        errors = (calibration_error(run, x, layer) for x in rows.index)
        yield {
            "Run": name(run),
            "Layer": layer,
            "NTREX": "{:.3f} ({:.3f}–{:.3f})".format(*rows.loc["ntrex", ["value", "low", "high"]]),
            **{
                title: rows["value"].get(title.lower(), "")
                for title in ("Tatoeba", "FLORES", "PUD")
            },
            "Localisation": f"{found[located]:.3f} ({located})",
            **{
                f"`{x}`": curve(run, readout=x, condition="task", dataset="ntrex")[
                    best[f"task/{x}"]
                ]
                for x in ("mean", "cls")
            },
            "Worst calibration error": max(errors),
        }


def word_order_languages() -> Iterator[Row]:
    which = {"dataset": "ntrex", "readout": "pair", "condition": "task", "metric": "accuracy"}
    for models in ((BERT, XLM_R), (XLM_R, XLM_R), (MBERT, MBERT)):
        en, ru = (
            runs("word-order", protocol="default", lang=x, model=m)[0]
            for x, m in zip(("en", "ru"), models, strict=True)
        )
        rows = paired_difference(en, ru, **which).to_dict("records")[1:]
        cells = {
            str(r["layer"]): f"{r['value']:+.3f}" + ("\\*" if r["p"] < 0.05 else "") for r in rows
        }
        yield {"Layer": " − ".join(map(label, models)), **cells}


def word_order_controls() -> Iterator[Row]:
    for run in runs("word-order", protocol="default"):
        shuffled = curve(run, condition="shuffled-labels", dataset="ntrex")
        yield {
            "Run": name(run),
            "Shuffled labels, all probes": f"{shuffled.min():.3f}–{shuffled.max():.3f}",
            "Bag of pieces": curve(run, condition="bag-of-pieces", dataset="ntrex")[0],
            "Bag with capitals": curve(run, group="capitals=kept", dataset="ntrex")[0],
        }


def table_2() -> Iterator[Row]:
    for run in runs("word-order", protocol="paper"):
        if len(paper := theirs("word-order", lang=run.request.lang)):
            yield from by_layer({f"*Paper: {languages.get(run.request.lang).name}*": paper})
        yield from by_layer({name(run): curve(run, condition="task")})
        if run.request.lang == "en":
            leaking = curve(extras.shipped("paper", control=LEAK), condition=LEAK)
            yield from by_layer({"the same, with a leak": leaking})


def word_order_product() -> Iterator[Row]:
    options: dict[str, dict[str, Any]] = {
        "Linear": {},
        "With a product": {"product": True},
        "With a product, untrained model": {"product": True, "control": UNTRAINED},
    }
    for title, more in options.items():
        run = extras.shipped(**more)
        layer, located = (run.record.best_layers[f"task/{x}"] for x in ("pair", "localisation"))
        pair = run.curve(readout="pair", condition=run.table["condition"].iloc[0])
        rows = select(pair, metric="accuracy", layer=layer).set_index("dataset")
        found = select(pair, metric="localisation", dataset="ntrex", layer=located)["value"].item()
        yield {
            "Probe": title,
            "Training sentences": f"{run.record.settings['task training sentences']:,}",
            "Layer": layer,
            "NTREX": "{:.3f} ({:.3f}–{:.3f})".format(*rows.loc["ntrex", ["value", "low", "high"]]),
            **{x: rows["value"][x.lower()] for x in ("Tatoeba", "FLORES", "PUD")},
            "Localisation": f"{found:.3f} ({located})",
        }


def word_order_everyday() -> Iterator[Row]:
    table = extras.everyday(extras.everyday_run()).table.drop(columns="layer")
    for row in table.rename(columns=str.capitalize).rename(columns={"N": "*n*"}).to_dict("records"):
        yield {str(column): x for column, x in row.items()}


def traces() -> Iterator[Row]:
    for run, readout in product(runs("word-order", protocol="paper"), ("cls", "mean")):
        rows = select(run.table, condition="surface-trace", readout=readout, layer=1).set_index(
            "group"
        )
        titles = {
            "moved=stop": "Stop moved",
            "moved=capital": "Capital moved",
            "moved=neither": "Neither",
            "": "All swaps",
        }
        cells = {
            t: f"{rows['value'][g]:.3f} (n = {rows['n'][g]})" if g in rows.index else ""
            for g, t in titles.items()
        }
        yield {"Run": f"{name(run)}, `{readout}`", **cells}


def table_4() -> Iterator[Row]:
    for lang, condition in (("ru", "words"), ("ko", "words"), ("ko", "morphemes")):
        (ours,), (repeated,) = (
            runs("head-direction", lang=lang, protocol=p) for p in ("default", "paper")
        )
        curves = {
            f"*Paper: {languages.get(lang).name} {condition}*": theirs(
                "head-direction", lang=lang, condition=condition
            ),
            "its method": curve(repeated, condition=condition, dataset="held-out"),
            "`pair`": curve(ours, condition=condition, readout="pair", dataset="held-out"),
            "`pair`, true objects": curve(ours, condition=condition, readout="pair", dataset="pud"),
        }
        yield from by_layer(curves)


def table_5() -> Iterator[Row]:
    for lang, model in (("en", BERT_UNCASED), ("en", BERT), ("ru", XLM_R)):
        for condition in ("original", "nonce"):
            same = {"model": model} if lang == "en" else {}
            title = label(model) if same else "RuBERT"
            curves = {
                f"*Paper: {title}, {condition}*": theirs(
                    "agreement", lang=lang, condition=condition, **same
                )
            }
            for protocol, how in (("paper", "its method"), ("default", "every piece")):
                (run,) = runs(
                    "agreement", lang=lang, model=model, protocol=protocol, dataset="gulordava"
                )
                curves[how if same else f"{how} (XLM-R)"] = curve(run, condition=condition)
            yield from by_layer(curves)


def agreement_last_layer() -> Iterator[Row]:
    for run in runs("agreement", protocol="default", dataset="gulordava"):
        cells = {
            "Original": ("original", ""),
            "Nonce": ("nonce", ""),
            "Nonce, verbs": ("nonce", "target=verb"),
            "Nonce, equal pieces": ("nonce", "pieces=equal"),
        }
        shorter = curve(run, condition="nonce", group="pieces=unequal", metric="fewer_pieces_wins")
        sets = [
            r
            for r in runs("agreement", lang=run.request.lang, model=run.request.model)
            if r.request.dataset != "gulordava"
        ]
        yield {
            "Run": name(run),
            **{title: curve(run, condition=c, group=g)[12] for title, (c, g) in cells.items()},
            "Shorter form wins at layer 10": shorter[10],
            "BLiMP or RuBLiMP": curve(sets[0])[12] if sets else "",
        }


def agreement_by_length() -> Iterator[Row]:
    for dataset in ("blimp", "rublimp"):
        for run in runs("agreement", dataset=dataset):
            row: dict[str, object] = {"Run": name(run), "Items": int(run.table["n"].max())}
            for length in ("equal", "longer", "shorter"):
                by_layer = curve(run, group=f"good form={length}")
                row[length.capitalize()] = f"{by_layer[0]:.2f} → {by_layer[12]:.3f}"
            yield row


def table_6() -> Iterator[Row]:
    titles = {
        "Masculine wins": "masculine_wins",
        "Feminine wins": "feminine_wins",
        "P(masculine)": "masculine_probability",
        "P(feminine)": "feminine_probability",
    }
    for lang, condition in (
        ("en", "pronoun"),
        ("ru", "pronoun"),
        ("ru", "verb"),
        ("ru", "adjective"),
    ):
        paper = {
            t: theirs("gender", lang=lang, condition=condition, metric=m)[12]
            for t, m in titles.items()
        }
        yield {
            "": f"*Paper: {languages.get(lang).name} {condition}s*",
            **paper,
            "Feminine wins, if a woman": "",
        }
        for protocol, how in (("paper", "its method"), ("default", "whole words")):
            (run,) = runs("gender", lang=lang, protocol=protocol, model=languages.get(lang).model)
            ours = {
                t: curve(run, dataset=NEUTRAL, condition=condition, metric=m)[12]
                for t, m in titles.items()
            }
            told = curve(run, dataset=WOMAN, condition=condition, metric="feminine_wins")[12]
            yield {"": how, **ours, "Feminine wins, if a woman": told}


def occupations() -> Iterator[Row]:
    for run in runs("gender", lang="en", protocol="default"):
        known = by_profession(run, "pronoun", 12).dropna()
        r = stats.correlation(known["women"].to_numpy(), known["value"].to_numpy())
        yield {
            "Run": name(run),
            "Feminine wins": curve(run, dataset=NEUTRAL, metric="feminine_wins")[12],
            "Professions": len(known),
            "Pearson's r": "{:.2f} ({:.2f}–{:.2f})".format(*r),
        }
