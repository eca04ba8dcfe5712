"""Opening the app."""

import os
import subprocess
import sys
from argparse import Namespace

from .. import paths
from ..engine import devices


def serve(args: Namespace) -> int:
    command = [sys.executable, "-m", "streamlit", "run", str(paths.ROOT / "app.py")]
    if args.port:
        command.append(f"--server.port={args.port}")
    if args.no_browser:
        command.append("--server.headless=true")
    if args.device:
        devices.choose(args.device)  # a wrong name fails here, not on the first sentence
        os.environ["LAYERWISE_DEVICE"] = args.device
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that a signal to us reaches the server
    return subprocess.call(command)
