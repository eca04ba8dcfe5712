"""See what language models know about language, layer by layer.

    import layerwise as lw

    answer = lw.agreement("The keys to the cabinet [are|is] on the table.")
    answer.table, answer.finding, answer.chart()

`surprisal`, `parse`, `order`, `head_direction`, `agreement`, `trace`, `gender`, `pieces`, `analyse`
and `states` take one sentence or many. `run` takes a corpus or your own data, and keeps the
result. `study` takes runs to their effects, and to figures for a paper. `grammar_map` and
`learnt_layers` say in which layer each thing appears, in a run of grammar or of syntax.
"""

from .core import *  # noqa: F403
from .core import __all__ as __all__
