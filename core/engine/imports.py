"""Importing the large libraries, which take seconds. Two threads that import one at once can each
find the other's half.
"""

import gc
import threading
from importlib import import_module

_importing = threading.RLock()


def import_engine() -> None:
    """This brings in torch."""
    with _importing:
        collecting = gc.isenabled()
        gc.disable()  # an import makes no garbage, and looking for it takes a fifth of the time
        try:
            import_module(".models", __package__)
        finally:
            if collecting:
                gc.enable()


def import_transformers() -> None:
    """Only training needs it, and the models that have no tuned pass."""
    with _importing:
        logging = import_module("transformers").logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
