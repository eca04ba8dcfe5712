"""The `layerwise` command."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from ..base.errors import LayerwiseError
from .arguments import parse
from .output import note


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(str(message))
            return int(arguments.command(arguments) or 0)
    except LayerwiseError as error:
        note(f"layerwise: {error}")
        return 2
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from where it was.")
        return 130
    except BrokenPipeError:  # as in `layerwise results | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:  # above all a full disk under standard output
        note(f"layerwise: {error}. Check that there is space, and permission to write.")
        return 2


def program() -> NoReturn:
    """The command as a process of its own."""
    status = main()
    gc.freeze()  # or Python spends half a second collecting torch's objects on its way out
    sys.exit(status)
