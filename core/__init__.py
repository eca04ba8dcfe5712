"""The layerwise engine and its Python API. Importing it loads neither torch nor a model."""

from .base.errors import LayerwiseError
from .experiments.agreement.sentence import agreement
from .experiments.agreement.tracing import trace
from .experiments.gender.sentence import gender
from .experiments.grammar.mapping import grammar_map
from .experiments.head_direction.sentence import head_direction
from .experiments.splits.sentence import pieces
from .experiments.surprisal.sentence import surprisal
from .experiments.syntax.learning import learnt_layers
from .experiments.syntax.sentence import parse
from .experiments.tasks.sentence import analyse
from .experiments.word_order.sentence import order
from .readouts.states import states
from .results.comparison import paired_difference
from .results.export import to_xlsx
from .results.reading import read_results
from .results.reporting import report
from .results.storage import delete as delete_run
from .results.storage import deleted as deleted_runs
from .results.storage import named as named_run
from .results.storage import restore as restore_run
from .results.storage import stored as stored_runs
from .results.study import study
from .training.pretraining.launch import pretrain
from .workflows.fetching import fetch
from .workflows.running import run
from .workflows.sweeping import sweep

__all__ = [
    "LayerwiseError",
    "agreement",
    "analyse",
    "delete_run",
    "deleted_runs",
    "fetch",
    "gender",
    "grammar_map",
    "head_direction",
    "learnt_layers",
    "named_run",
    "order",
    "paired_difference",
    "parse",
    "pieces",
    "pretrain",
    "read_results",
    "report",
    "restore_run",
    "run",
    "states",
    "stored_runs",
    "study",
    "surprisal",
    "sweep",
    "to_xlsx",
    "trace",
]
