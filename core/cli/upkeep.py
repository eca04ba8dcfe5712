"""The commands that make or fetch what the others use."""

import inspect
import subprocess
import sys
from argparse import Namespace

from ..base import extras, paths, store
from ..base.errors import LayerwiseError
from ..base.model_names import SHIPPED_MODELS
from ..training.pretraining import launch
from ..workflows import fetching
from ..workflows import rebuild as cache
from .output import note, write


def fetch(args: Namespace) -> None:
    write(fetching.fetch(args.model or SHIPPED_MODELS), args.format)


def pretrain(args: Namespace) -> None:
    accepted = inspect.signature(launch.pretrain).parameters
    given = {
        name: value for name, value in vars(args).items() if name in accepted and value is not None
    }
    write(launch.pretrain(**given), args.format)
    note(f"The model is in {args.output}. Use it with --model, or in any page's picker.")


def rebuild(args: Namespace) -> None:
    names = cache.parts(args.parts)
    with store.fresh(args.fresh):
        for name in names if args.list else cache.rebuild(names, args.scheduler, args.device):
            print(name, flush=True)


def test(args: Namespace) -> int:
    if not (paths.ROOT / "tests").is_dir():
        raise LayerwiseError(
            f"There are no tests in {paths.ROOT}: they come with a checkout. "
            'Clone the repository, and run "python run.py test" there.'
        )
    extras.require("The tests need their tools", "test", "cluster", "kkma")
    return subprocess.call([sys.executable, "-m", "pytest", *args.options], cwd=paths.ROOT)
