"""Set up `.venv` if need be, and run layerwise in it. Needs only Python 3.11 or later.

python run.py            open the app
python run.py test       run the tests
python run.py --help     list the commands
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.sha256"  # there only while the last install is whole


def wanted() -> str:
    """Changes with the requirements, and with the folder, which an editable install points to."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    return hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()


def install() -> None:
    print(
        f"Installing layerwise into {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr
    )
    # An install that was cut off can leave half a package, which pip would take for a whole one.
    if not (STAMP.exists() and PYTHON.exists()):
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    STAMP.unlink(missing_ok=True)
    # Standard output is kept for the command's own data.
    for step in (["ensurepip"], ["pip", "install", "-r", "requirements.txt"]):
        if subprocess.call([PYTHON, "-m", *step], cwd=ROOT, stdout=sys.stderr):
            sys.exit("The install failed, for the reason above. Mend that, and run this again.")
    STAMP.write_text(wanted())


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This is Python {sys.version.split()[0]}. Run layerwise with 3.11 or later.")
    if not (PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted()):
        install()
    command = [str(PYTHON), "-P", "-m", "layerwise.core.cli", *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
