"""The layerwise engine and its Python API. Importing it loads neither torch nor a model."""

from .errors import LayerwiseError
from .experiments import run
from .instruments.agreement import agreement
from .instruments.analysis import analyse
from .instruments.gender import gender
from .instruments.head_direction import head_direction
from .instruments.order import order
from .instruments.pieces import pieces
from .pretraining.launch import pretrain
from .results.analysis import paired_difference
from .results.reading import read_results
from .results.storage import stored as stored_runs

__all__ = [
    "LayerwiseError",
    "agreement",
    "analyse",
    "gender",
    "head_direction",
    "order",
    "paired_difference",
    "pieces",
    "pretrain",
    "read_results",
    "run",
    "stored_runs",
]
