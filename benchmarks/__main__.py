"""Print each benchmark as a Markdown table, with the processor that it ran on."""

import argparse
import os
import tempfile
from importlib import import_module

from cpuinfo import get_cpu_info

from .measuring import markdown

NAMES = ("ratios", "precision", "memory", "app", "classroom", "features", "start")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
parser.add_argument("--device", default="cpu", help="cuda, mps or cpu (the default)")
parser.add_argument("--scale", type=float, default=1, help="the share of each workload to run")
args = parser.parse_args()
if unknown := set(args.names) - set(NAMES):
    parser.error(f"there is no benchmark {min(unknown)}")
os.environ["LAYERWISE_DEVICE"] = args.device
print(f"{get_cpu_info()['brand_raw']}, {os.cpu_count()} cores, device {args.device}")
for name in args.names or NAMES:
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERWISE_HOME"] = home
        print()
        for line in markdown(import_module(f".{name}", __package__).measure(args.scale)):
            print(line, flush=True)
