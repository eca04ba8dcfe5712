"""Where things are kept."""

import os
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "cache"


def user_data() -> Path:
    """The folder for what a user would miss: finished runs."""
    return _home() or platformdirs.user_data_path("layerwise", appauthor=False)


def user_cache() -> Path:
    """The folder for what can be computed or downloaded again."""
    return _home() or platformdirs.user_cache_path("layerwise", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("LAYERWISE_HOME")
    return Path(home).expanduser() if home else None
