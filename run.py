"""Set up `.venv` if need be, and run layerwise in it. Needs only Python 3.11 to 3.14.

python run.py            open the app
python run.py test       run the tests
python run.py --help     list the commands

LAYERWISE_TORCH chooses torch's build: cpu, cu126, cu130, another that pytorch.org has, or default.
"""

import contextlib
import hashlib
import os
import platform
import subprocess
import sys
import threading
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.sha256"  # there only while the last install is whole
CHOSEN = ENVIRONMENT / "torch-build.txt"  # the last LAYERWISE_TORCH, which holds until the next
INDEX = os.environ.get("LAYERWISE_TORCH_INDEX", "https://download.pytorch.org/whl").rstrip("/")
PATIENCE = 4  # seconds, for that index to answer
LONGEST_INSIDE = 197  # characters: the longest path in an install, from the checkout on Windows


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)  # standard output is kept for the command's own data


def obstacle() -> str:
    """Why torch cannot be installed here, and what to do."""
    version = ".".join(platform.python_version_tuple()[:2])
    if not (3, 11) <= tuple(map(int, version.split("."))) <= (3, 14):
        return (
            f"This is Python {version}, and layerwise and torch need 3.11 to 3.14. Install one of "
            "those from python.org, and run this with it, as in: python3.13 run.py"
        )
    if sys.maxsize < 2**32:
        return "This Python is 32-bit, and torch needs 64. Install a 64-bit one from python.org."
    system = platform.system()
    if system == "Darwin" and platform.machine() != "arm64":
        return (
            "This Python is for Intel Macs, which torch no longer supports. On Apple Silicon, "
            "install Python from python.org. On an Intel Mac, use Docker: see docs/serving.md."
        )
    if system == "Darwin" and int((macos := platform.mac_ver()[0]).split(".")[0]) < 14:
        return f"This is macOS {macos}, and torch needs 14. Update it, or use the Dockerfile."
    if system == "Windows" and len(str(ROOT)) + LONGEST_INSIDE > 259 and not has_long_paths():
        return (
            f"The path {ROOT} is too long for torch's files on Windows. Move this folder to a path "
            f"of at most {259 - LONGEST_INSIDE} characters, such as C:\\layerwise, or turn on "
            "Windows's long paths (LongPathsEnabled)."
        )
    return ""


def has_long_paths() -> bool:
    if sys.platform != "win32":
        return False
    import winreg

    place = r"SYSTEM\CurrentControlSet\Control\FileSystem"
    with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
        return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    return False


def build_for_this_machine() -> str:
    """The default one has Apple's GPU on a Mac, CUDA on Linux, and no GPU on Windows."""
    if platform.system() == "Darwin":
        return "default"
    query = ["nvidia-smi", "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"]
    try:
        first = subprocess.check_output(query, text=True, timeout=20).splitlines()[0].split(",")
        driver, capability = int(first[0].split(".")[0]), float(first[1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return "cpu"
    if driver >= 580 and capability >= 7.5:
        return "cu130"
    return "cu126" if driver >= 525 and 5 <= capability <= 9 else "cpu"


def answers(address: str) -> bool:
    """In a thread, since looking up a name can take longer than any timeout."""
    reached = threading.Event()

    def ask() -> None:
        with contextlib.suppress(OSError, ValueError):
            urllib.request.urlopen(address, timeout=PATIENCE).close()
            reached.set()

    (thread := threading.Thread(target=ask, daemon=True)).start()
    thread.join(PATIENCE)
    return reached.is_set()


def pip(*arguments: str) -> bool:
    return not subprocess.call([PYTHON, "-m", "pip", *arguments], cwd=ROOT, stdout=sys.stderr)


def install_torch(chosen: str) -> bool:
    """Whether it is the build that was chosen. If not, the requirements bring the default one."""
    pins = [x for x in (ROOT / "requirements.txt").read_text().split() if x.startswith("torch==")]
    build = chosen or build_for_this_machine()
    if not pins or build == "default":
        return not (chosen and pins) or pip("uninstall", "--yes", "torch")
    index = f"{INDEX}/{build}"
    if answers(f"{index}/torch/") and pip("install", "--index-url", index, f"{pins[0]}+{build}"):
        return True
    say(f"The {build} build of torch cannot be had from {index}, so the default one is used.")
    return False


def wanted(chosen: str) -> str:
    """Changes with the requirements, and with the folder, which an editable install points to."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    return hashlib.sha256(recipe + os.fsencode(ROOT) + chosen.encode()).hexdigest()


def install(chosen: str) -> None:
    if problem := obstacle():
        sys.exit(problem)
    say(f"Installing layerwise into {ENVIRONMENT}. This takes a few minutes, once.")
    # An install that was cut off can leave half a package, which pip would take for a whole one.
    if not (STAMP.exists() and PYTHON.exists()):
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    STAMP.unlink(missing_ok=True)
    has_pip = not subprocess.call([PYTHON, "-m", "ensurepip"], stdout=sys.stderr)
    # A build that could not be had is not recorded, so naming it again tries it again.
    chosen = chosen if has_pip and install_torch(chosen) else ""
    if not (has_pip and pip("install", "-r", "requirements.txt")):
        sys.exit("The install failed, for the reason above. Mend that, and run this again.")
    CHOSEN.write_text(chosen)
    STAMP.write_text(wanted(chosen))


def main() -> int:
    earlier = CHOSEN.read_text() if CHOSEN.exists() else ""
    chosen = os.environ.get("LAYERWISE_TORCH", "").strip().lower() or earlier
    if not (PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted(chosen)):
        install(chosen)
    command = [str(PYTHON), "-P", "-m", "layerwise.core.cli", *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
