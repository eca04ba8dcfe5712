import re
import shlex
import shutil
import subprocess
import sys
from urllib.parse import parse_qsl, urlparse

import pytest
from page_helpers import findings, opened

from docs import write_results
from layerwise.core import languages
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import arguments, main
from layerwise.core.data.corpora import sentences

PAGES = {
    file: file.read_text(encoding="utf-8")
    for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(kind):
    return [
        block
        for page in PAGES.values()
        for block in re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL)
    ]


COMMANDS = [
    re.sub(r"^(python run.py|layerwise)| > \S+$", "", line)
    for block in blocks("sh")
    for line in block.splitlines()
]
# Each of these has a test of its own, and would not end here or would change the checkout.
ONLY_PARSED = ("serve", "test", "rebuild", "fetch")
SMALL = {
    "run": "--limit 12",
    "sweep": "--limit 4",
    "pretrain": "--steps 2 --layers 1 --width 64 --batch-size 4 --max-length 32 --vocab-size 300",
}


@pytest.mark.parametrize("line", COMMANDS, ids=str.strip)
def test_the_commands_run(line, corpora, tiny, tmp_path, monkeypatch):
    words = shlex.split(line, comments=True)
    if (
        getattr(arguments.parse(words).command, "__name__", "") in ONLY_PARSED
        and "--list" not in words
    ):
        return
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text(*blocks("csv"))
    (tmp_path / "wiki.txt").write_text(
        "\n".join(s.text for s in sentences.read("flores", languages.get("en"))), "utf-8"
    )
    shutil.copy(ROOT / "docs/attraction.csv", tmp_path)
    stand_in = ["--model", tiny()] * ("--finetune" in words)
    small = "--limit 1" if words[1:2] == ["grammar"] else SMALL.get(words[0], "")
    assert main([*words, *small.split(), *stand_in]) == 0


def test_the_results_page_matches_the_cache():
    page = PAGES[write_results.PAGE]
    assert set(re.findall(r"<!-- (\w+) -->", page)) == set(write_results.TABLES)
    assert write_results.filled(page) == page


def test_the_python_examples_run_outside_the_checkout(tmp_path):
    command = [sys.executable, "-X", "utf8", "-c", "\n".join(blocks("python"))]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("8 ")  # the layer from which "are" stays ahead


def test_links_between_pages_lead_somewhere():
    for file, page in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page):
            other = (file.parent / target).resolve() if target else file
            assert other.exists(), target
            headings = re.findall(r"^#+ (.*)", PAGES.get(other, ""), re.MULTILINE)
            assert not anchor or anchor in (its.lower().replace(" ", "-") for its in headings)


STEPS = re.findall(
    r"\]\((http://127[^)]*)\)(.*?)(?=\]\(http|\Z)", PAGES[ROOT / "docs/lesson.md"], re.DOTALL
)


@pytest.mark.parametrize(("link", "said"), STEPS, ids=lambda value: value[22:60] * ("//" in value))
def test_each_link_of_the_lesson_shows_what_it_quotes_without_a_model(
    link, said, home, monkeypatch
):
    monkeypatch.setattr("layerwise.core.engine.models.load", None)
    address = urlparse(link)
    shown = " ".join(findings(opened(address.path[1:], **dict(parse_qsl(address.query)))))
    quotes = re.findall(r"“(.*?)”", " ".join(said.split()))
    assert quotes
    assert [quote for quote in quotes if quote not in shown] == []
