"""Opening the app."""

import json
import os
import socket
import subprocess
import sys
from argparse import Namespace

from ..base import paths
from ..base.errors import LayerwiseError, quoted
from ..engine import checkpoints, devices
from ..serving import visitors


def serve(args: Namespace) -> int:
    is_public = args.host not in visitors.LOOPBACK
    settings = {"address": [args.host]}
    if args.port is not None:
        settings["port"] = [args.port]
    _check_address(args.host, args.port or 0)
    if args.allow_host or args.allow_model or is_public:
        models = [checkpoints.canonical(name) for name in args.allow_model]
        os.environ[visitors.MODELS_SETTING] = json.dumps(models)
        settings["maxUploadSize"] = [visitors.SharedServer.most_bytes >> 20]
    if args.allow_host or is_public:
        settings["allowedHosts"] = [*visitors.LOOPBACK, *(args.allow_host or ["*"])]
    if args.no_browser:
        settings["headless"] = ["true"]
    if args.device:
        devices.choose(args.device)  # a wrong name fails here, not on the first sentence
        os.environ["LAYERWISE_DEVICE"] = args.device
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(paths.ROOT / "server.py")]
    command += [f"--server.{name}={value}" for name, values in settings.items() for value in values]
    if is_public:  # or Streamlit asks an outside service for our address
        named = (name for name in args.allow_host if "*" not in name)
        command.append(f"--browser.serverAddress={next(named, socket.gethostname())}")
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that a signal to us reaches the server
    return subprocess.call(command)


def _check_address(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        cause = os.strerror(code) if (code := getattr(error, "errno", 0) or 0) > 0 else error
        raise LayerwiseError(
            f"The app cannot listen on port {port or 8501} of {quoted(host)} ({cause}). "
            "Stop what is using it, or choose another --port or --host."
        ) from error
