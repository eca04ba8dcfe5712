"""Downloading ahead of a class, so that everything then works offline."""

from collections.abc import Sequence

import pandas as pd

from ..base.model_names import SHIPPED_MODELS
from ..base.progress import Meter
from ..data.corpora import files
from ..engine import checkpoints


def fetch(models: Sequence[str] = SHIPPED_MODELS) -> pd.DataFrame:
    """Download the models and every corpus, unless they are here already: name, megabytes, path."""
    rows = []
    for name in map(checkpoints.canonical, models):
        folder = checkpoints.fetch(name).folder
        rows.append((name, sum(file.stat().st_size for file in folder.iterdir()), folder))
    meter = Meter("Fetching the corpora", len(files.manifest()))
    size = 0
    for name in files.manifest():
        size += files.keep(name).stat().st_size
        meter.advance(1)
    rows.append(("corpora", size, files.folder()))
    sized = [(name, round(size / 1e6), str(path)) for name, size, path in rows]
    return pd.DataFrame(sized, columns=["name", "megabytes", "path"])
