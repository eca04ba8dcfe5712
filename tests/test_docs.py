import re
import subprocess
import sys

from core.paths import ROOT
from docs import write_results


def test_the_results_page_matches_the_cache():
    page = write_results.PAGE.read_text(encoding="utf-8")
    assert set(re.findall(r"<!-- (\w+) -->", page)) == set(write_results.TABLES)
    assert write_results.filled(page) == page


def test_the_python_example_runs_outside_the_checkout(tmp_path):
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", example],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("8 ")  # the layer from which "are" stays ahead
