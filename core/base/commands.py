"""Command lines, as they are shown for a user to copy."""

import shlex

from . import paths

# A checkout does not put `layerwise` on the path.
PROGRAM = "python run.py" if (paths.ROOT / "pyproject.toml").exists() else "layerwise"


def command(name: str, /, *arguments: str, **options: object) -> str:
    """An option that is None or False is left out, and a list repeats its option."""
    flags: list[str] = []
    for option, values in options.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if value is True:
                flags.append(flag(option))
            elif str(value).startswith("-"):
                flags.append(f"{flag(option)}={value}")
            elif value is not None and value is not False:
                flags += [flag(option), str(value)]
    if any(argument.startswith("-") for argument in arguments):
        return f"{PROGRAM} {shlex.join([name, *flags, '--', *arguments])}"
    return f"{PROGRAM} {shlex.join([name, *arguments, *flags])}"


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"
