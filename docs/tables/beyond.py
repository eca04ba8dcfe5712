"""The lens and the atlas."""

from collections.abc import Iterator

from layerwise.core.base.model_names import label
from layerwise.core.experiments.word_order import atlas
from layerwise.core.readouts.lenses import shipped

from .common import Row, curve, name, runs


def lens_agreement() -> Iterator[Row]:
    for fitted in runs("agreement", lens="fitted"):
        same = {"model": fitted.request.model, "lang": fitted.request.lang}
        (raw,) = runs("agreement", **same, protocol="default", dataset="gulordava")

        def both(layer: int, condition: str = "original", group: str = "") -> str:
            pair = (curve(run, condition=condition, group=group)[layer] for run in (raw, fitted))  # noqa: B023
            return "{:.2f} → {:.2f}".format(*pair)

        yield {
            "Run": name(raw),
            **{f"Layer {layer}": both(layer) for layer in (8, 10, 11)},
            "Layer 12": f"{curve(raw, condition='original')[12]:.2f}",
            "Layer 10, equal pieces": both(10, group="pieces=equal"),
            "Layer 0, nonce": both(0, "nonce"),
        }


def lens_divergence() -> Iterator[Row]:
    for model, record in shipped.records().items():
        for readout, values in record.divergence.items():
            cells = {str(layer): f"{value:.1f}" for layer, value in enumerate(values[:-1])}
            yield {"Layer": f"{label(model)}, {readout}", **cells}


def atlas_languages() -> Iterator[Row]:
    for row in atlas.table().to_dict("records"):
        traits = {t.capitalize(): f"{row[t]:.2f}".replace("nan", "") for t in atlas.TRAITS}
        accuracy = f"{row['accuracy']:.3f} ({row['low']:.3f}–{row['high']:.3f})"
        yield {
            "Language": row["language"],
            "Accuracy": accuracy,
            "Best layer": row["best layer"],
            **traits,
        }


def atlas_correlations() -> Iterator[Row]:
    for trait, rows in atlas.correlations(atlas.table()).groupby("trait", sort=False):
        cells = {
            f"With {row['outcome']}": f"{row['r']:.2f} ({row['low']:.2f} to {row['high']:.2f})"
            for row in rows.to_dict("records")
        }
        yield {"Pearson's r": str(trait).capitalize(), "Languages": rows["n"].iloc[0], **cells}
