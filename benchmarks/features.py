"""Each feature through each interface, on a usual input and on one ten times its size.

Pages are timed at the server with the model warm, and so is the API. A command starts from nothing.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

import layerwise as lw
from layerwise.core import languages
from layerwise.core.base import store
from layerwise.core.base.commands import PROGRAM, command
from layerwise.core.base.model_names import GPT2, label
from layerwise.core.base.paths import ROOT
from layerwise.core.data.corpora import hebrew, minimal_pairs, sentences
from layerwise.core.text.words import split_words
from layerwise.pages.ui.frame import PAGES

from .browser import server
from .client import Client, client
from .measuring import REPEATS, SENTENCES, Row, duration, timed

_MORE = {
    "en": "and then we all walked slowly back to the old town",
    "ru": "а потом мы все медленно пошли назад в старый город домой",
    "he": "ואז הלכנו כולנו לאט בחזרה אל העיר העתיקה עם הילדים",
}
_TYPED = {
    "surprisal": (
        "surprisal",
        "en",
        "The letters from my oldest cousin in Canada were never opened",
    ),
    "parse": ("syntax", "en", "The letters from my oldest cousin in Canada were never opened"),
    "order": ("word_order", "en", "The letters from my oldest cousin in Canada were never opened"),
    "head-direction": (
        "head_direction",
        "ru",
        "Мой старший брат из Канады вчера написал письмо нашей старой тёте",
    ),
    "agreement": ("agreement", "en", SENTENCES["en"][:-1]),
    "gender": ("gender", "ru", "Вчера вечером моя старшая сестра из Канады ___ письмо нашей тёте"),
    "trace": ("agreement", "en", SENTENCES["en"][:-1]),
    "pieces": ("pieces", "he", "המכתבים מבן הדוד הגדול שלי בקנדה לא נפתחו שוב מעולם"),
    "analyse": ("tasks", "he", "המכתבים מבן הדוד הגדול שלי בקנדה לא נפתחו שוב מעולם"),
}
_NUMBERS = count(1)
_UNEQUAL = {
    "en": (
        "Our old cat [purrs|purr] loudly.",
        "Our old cat from the farm near the river [purrs|purr] every night.",
    ),
    "ru": (
        "Моя тётя [купила|купил] новый стол.",
        "Моя тётя из этого города вчера вечером [купила|купил] нам новый большой стол.",
    ),
}


def measure(scale: float) -> Iterator[Row]:
    with server() as (url, _), client(url) as browser:
        yield from _typed(browser)
        runs: dict[Path, Any] = {}
        yield from _runs(scale, runs)
        yield from _reading(browser, list(runs.values()))
        yield from _study(browser, scale)
        for page in PAGES:
            name, view = Path(page.file).stem, "results" if page.instrument else ""
            if page.title not in ("Surprisal", "Your data", "Compare"):
                first, again = (
                    timed(partial(browser.open, name, view=view), 1)[0] for _ in range(2)
                )
                yield {
                    "Shipped results": page.title,
                    "First visit": duration(first),
                    "Again": duration(again),
                }


def _row(
    feature: str, sizes: str, repeats: int = REPEATS, **works: Sequence[Callable[[], object]]
) -> Row:
    def cell(name: str) -> str:
        return " / ".join(duration(timed(work, repeats)[0]) for work in works.get(name, ()))

    return {
        "Feature": feature,
        "Sizes": sizes,
        **{name: cell(name) for name in ("Page", "API", "Command")},
    }


def _command(name: str, /, *arguments: str, **options: object) -> Callable[[], object]:
    line = command(name, *arguments, **options).removeprefix(PROGRAM)
    words = [sys.executable, "-m", "layerwise.core.cli", *shlex.split(line)]
    return partial(subprocess.run, words, cwd=ROOT, capture_output=True, check=True)


def _typed(browser: Client) -> Iterator[Row]:
    for name in _TYPED:
        yield _instrument(browser, name, GPT2 if name == "surprisal" else None)
    yield _instrument(browser, "trace", GPT2)
    for lang, typed in _UNEQUAL.items():
        with store.fresh():
            yield _row(
                f"`agreement`, whole sentences ({lang})",
                " / ".join(str(len(sentence.split())) for sentence in typed) + " words",
                API=[partial(lw.agreement, sentence, lang=lang) for sentence in typed],
            )
    again = _command("agreement", SENTENCES["en"])
    yield _row("A sentence asked before", "12 words", Command=[again])


def _instrument(browser: Client, name: str, model: str | None) -> Row:
    page, lang, opening = _TYPED[name]
    options = {} if name == "analyse" else {"lang": lang}
    options |= {"model": model} if model else {}
    view = "trace" if name == "trace" else "try"
    sizes = 0, {"trace": 1, "parse": 4}.get(name, 10)  # they take 40 and 60 words

    def text(size: int) -> str:
        """A new number keeps each answer from being found in the cache."""
        return f"{opening}{f' {_MORE[lang]}' * size} {next(_NUMBERS)}."

    def visit(size: int) -> None:
        query = {"lang": lang, **options}
        assert browser.open(page, view=view, sentence=text(size), **query).findings

    def ask(size: int) -> None:
        getattr(lw, name.replace("-", "_"))(text(size), **options)

    def run_command(size: int) -> None:
        _command(name, text(size), **options)()

    for warm in (ask, visit):
        warm(0)
    ways = {"Page": visit, "API": ask, "Command": run_command}
    return _row(
        f"`{name}` ({label(model) if model else lang})",
        " / ".join(str(len(text(size).split())) for size in sizes) + " words",
        REPEATS,
        **{way: [partial(work, size) for size in sizes] for way, work in ways.items()},
    )


def _runs(scale: float, kept: dict[Path, Any]) -> Iterator[Row]:
    english, russian = (sentences.read("flores", languages.get(lang)) for lang in ("en", "ru"))
    pairs = minimal_pairs.read("blimp", languages.get("en"))
    nouns = dict.fromkeys(pair.good.split()[1] for pair in pairs)
    tables: dict[str, tuple[str, int, list[dict[str, str]]]] = {
        "agreement": ("en", 15, [{"good": p.good, "bad": p.bad, **p.groups} for p in pairs[::20]]),
        "gender": ("en", 20, [{"sentence": f"The {noun} said that ___ left."} for noun in nouns]),
        "word-order": ("en", 10, [{"sentence": s.text} for s in english]),
        "head-direction": ("ru", 20, [{"sentence": s.text} for s in russian]),
        "grammar": ("en", 15, [{"good": p.good, "bad": p.bad, **p.groups} for p in pairs[::20]]),
        "syntax": ("en", 60, [_longest_word(s.text) for s in english]),
        "splits": ("en", 100, [{"sentence": s.text} for s in english]),
        "tasks": (
            "he",
            40,
            [{"sentence": c.text, "label": c.sentiment} for c in hebrew.comments("dev")],
        ),
    }
    for name, (lang, size, rows) in tables.items():
        sizes = [size, max(round(10 * size * scale), size)]
        files = [Path(os.environ["LAYERWISE_HOME"], f"{name}-{n}.csv") for n in sizes]
        for file, n in zip(files, sizes, strict=True):
            pd.DataFrame(rows[:n]).to_csv(file, index=False)

        def ask(file: Path, name: str = name, lang: str = lang) -> None:
            kept[file] = lw.run(name, lang=lang, data=file, fresh=True)

        yield _row(
            f"`run {name} --data` ({lang})",
            "{:,} / {:,} rows".format(*sizes),
            API=[partial(ask, file) for file in files],
            Command=[_command("run", name, lang=lang, data=file, fresh=True) for file in files],
        )
    with store.fresh():
        grids = [["en"], ["en", "ru", "de", "fr", "es", "fi", "tr", "hi", "cs", "it"]]
        yield _row(
            "`sweep splits`",
            "1 / 10 runs",
            API=[partial(lw.sweep, ["splits"], langs=langs) for langs in grids],
            Command=[_command("sweep", "splits", lang=langs) for langs in grids],
        )


def _longest_word(text: str) -> dict[str, str]:
    word = max((word.text for word in split_words(text)), key=len)
    return {"sentence": text, "word": word, "label": "long" if len(word) > 10 else "short"}


def _study(browser: Client, scale: float) -> Iterator[Row]:
    """Six items of the manual's sheet, and one with more items, which open with other words."""
    sheet, home = pd.read_csv(ROOT / "docs/attraction.csv")[:24], Path(os.environ["LAYERWISE_HOME"])
    more = pd.concat(
        sheet.assign(item=sheet["item"] + 100 * n, sentence=f"{1990 + n}: " + sheet["sentence"])
        for n in range(max(round(10 * scale), 1))
    )
    files = [home / "study.csv", home / "larger study.csv"]
    for file, rows in zip(files, (sheet, more), strict=True):
        rows.to_csv(file, index=False)
    sizes, options = f"{len(sheet)} / {len(more)} rows", {"model": GPT2, "fresh": True}
    yield _row(
        "`run surprisal --data` (GPT-2)",
        sizes,
        API=[partial(lw.run, "surprisal", data=file, model=GPT2, fresh=True) for file in files],
        Command=[_command("run", "surprisal", data=file, **options) for file in files],
    )
    names = [run.name for run in sorted(lw.stored_runs("surprisal"), key=lambda x: len(x.rows))]
    yield _row(
        "`effects`",
        sizes,
        Page=[partial(browser.open, "your_data", view="runs", run=name) for name in names],
        API=[partial(_effects, name) for name in names],
        Command=[_command("effects", name) for name in names],
    )
    yield _row(
        "`figure`, as PDF",
        sizes,
        API=[partial(_figure, name, home / "a.pdf") for name in names],
        Command=[_command("figure", name, output=home / "a.pdf") for name in names],
    )


def _effects(name: str) -> None:
    lw.named_run(name).effects()


def _figure(name: str, file: Path) -> None:
    lw.study(name).effects().save(file)


def _reading(browser: Client, runs: list[Any]) -> Iterator[Row]:
    """On the two agreement runs."""
    names = [run.name for run in runs[:2]]
    sizes = " / ".join(f"{len(run.rows):,}" for run in runs[:2]) + " items"
    yield _row(
        "`items`, Your runs",
        sizes,
        Page=[partial(browser.open, "your_data", view="runs", run=name) for name in names],
        API=[lambda name=name: lw.named_run(name).by_item for name in names],
        Command=[_command("items", name, format="csv") for name in names],
    )
    yield _row(
        "`compare`",
        sizes,
        Page=[partial(browser.open, "compare", run=name, against=name) for name in names],
        API=[partial(lw.paired_difference, run, run) for run in runs[:2]],
        Command=[_command("compare", name, name) for name in names],
    )
    yield _row(
        "`report`",
        sizes,
        API=[partial(lw.report, n) for n in names],
        Command=[_command("report", n) for n in names],
    )
    yield _row(
        "`results`",
        "gender / everything",
        API=[partial(lw.read_results, "gender"), lw.read_results],
        Command=[_command("results", "gender"), _command("results")],
    )
    yield _row("`runs`", "everything", API=[lw.stored_runs], Command=[_command("runs")])
    yield _row(
        "`delete`",
        "one run, once",
        repeats=1,
        API=[partial(lw.delete_run, names[0])],
        Command=[_command("delete", names[1])],
    )
    yield _row("`fetch`", "models already here", API=[lw.fetch], Command=[_command("fetch")])
