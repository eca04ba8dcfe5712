"""The versions that a result was computed with."""

import platform
from functools import cache
from importlib import metadata

_LIBRARIES = ("layerwise", "torch", "transformers", "tokenizers", "pymorphy3", "kiwipiepy")


@cache
def versions() -> dict[str, str]:
    installed = {name: metadata.distributions(name=name) for name in _LIBRARIES}
    found = {name: package.version for name, packages in installed.items() for package in packages}
    return {"python": platform.python_version(), **found}
