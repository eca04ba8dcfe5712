"""Print each benchmark's figures as a Markdown table, with the processor they were taken on."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator

from cpuinfo import get_cpu_info

from . import app, commands, forward

BENCHMARKS: dict[str, Callable[[], Iterator[tuple[str, str]]]] = {
    "app": app.measure,
    "commands": commands.measure,
    "forward": forward.measure,
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {min(unknown)}. Use any of: {', '.join(BENCHMARKS)}.")
print(f"{get_cpu_info()['brand_raw']}, {os.cpu_count()} cores\n\n| What | Measured |\n|---|---|")
with tempfile.TemporaryDirectory() as home:
    os.environ["LAYERWISE_HOME"] = home
    for name in sys.argv[1:] or BENCHMARKS:
        for what, figure in BENCHMARKS[name]():
            print(f"| {what} | {figure} |", flush=True)
