"""The layerwise engine and its Python API. Importing it loads neither torch nor a model."""

from .errors import LayerwiseError
from .experiments import run
from .export import to_xlsx
from .fetching import fetch
from .instruments.agreement import agreement
from .instruments.analysis import analyse
from .instruments.gender import gender
from .instruments.head_direction import head_direction
from .instruments.order import order
from .instruments.pieces import pieces
from .instruments.trace import trace
from .pretraining.launch import pretrain
from .reporting import report
from .results.comparison import paired_difference
from .results.reading import read_results
from .results.storage import delete as delete_run
from .results.storage import deleted as deleted_runs
from .results.storage import named as named_run
from .results.storage import restore as restore_run
from .results.storage import stored as stored_runs
from .sweeping import sweep

__all__ = [
    "LayerwiseError",
    "agreement",
    "analyse",
    "delete_run",
    "deleted_runs",
    "fetch",
    "gender",
    "head_direction",
    "named_run",
    "order",
    "paired_difference",
    "pieces",
    "pretrain",
    "read_results",
    "report",
    "restore_run",
    "run",
    "stored_runs",
    "sweep",
    "to_xlsx",
    "trace",
]
