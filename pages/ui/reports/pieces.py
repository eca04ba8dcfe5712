"""Split words over a treebank."""

from layerwise.core import languages, stored_runs
from layerwise.core.experiments.splits import EXPERIMENT, views

from .. import charts, pickers
from . import common
from .launcher import launcher


def results() -> None:
    runs = [r for r in stored_runs(EXPERIMENT.name) if not (r.request.dataset or r.request.data)]
    codes = dict.fromkeys([EXPERIMENT.language, *(run.request.lang for run in runs)])
    lang = pickers.choice("Language", "lang", {code: languages.get(code).name for code in codes})
    own = [run for run in runs if run.request.lang == lang]
    trained = [run for run in own if run.request.model == views.TRAINED]
    if published := [run for run in own if run not in trained]:
        charts.side_by_side((views.shares(published, name) for name in views.THINGS), heading=True)
        charts.show(views.vocabularies(published), heading=True)
    if trained:
        fullest = max(trained, key=lambda run: run.request.limit is None)
        charts.show(views.sizes(fullest, published), heading=True)
    common.provenance(own)
    launcher(EXPERIMENT)
