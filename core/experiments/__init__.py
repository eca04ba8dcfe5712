"""The experiments, a folder each. A folder declares its experiment when it is imported."""

import pkgutil
from importlib import import_module

for _folder in pkgutil.iter_modules(__path__):
    import_module(f".{_folder.name}", __name__)
