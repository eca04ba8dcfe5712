"""The app in a browser: how soon a page is answered, and how much memory the server takes."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from pages.ui.frame import PAGES

from .browser import CHART, chromium, server
from .forward import SENTENCES


def measure() -> Iterator[tuple[str, str]]:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        start = time.perf_counter()
        with server() as (url, process):
            _open(page, url)
            yield (
                "From starting the app to an answered overview",
                f"{time.perf_counter() - start:.1f} s",
            )
            paths = {p.title: f"{url}/{Path(p.file).stem}" for p in PAGES if p.instrument}
            for what, query in (("A shipped example", ""), ("Results", "?view=results")):
                times = {title: _open(page, path + query) for title, path in paths.items()}
                figures = ", ".join(f"{title} {seconds:.1f} s" for title, seconds in times.items())
                yield f"{what} on screen, from a link", figures
            for lang, sentence in SENTENCES.items():
                _open(page, f"{url}/agreement?lang={lang}")
                cold, *warm = (
                    _type(page, f"{sentence[:-1]} {number}.", number) for number in range(100, 108)
                )
                yield (
                    f"From Enter to a new answer, agreement ({lang})",
                    f"{statistics.median(warm):.2f} s warm, {cold:.1f} s with the model to load",
                )
            if (status := Path(f"/proc/{process}/status")).exists():
                peak = int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
                yield "The server's peak memory with both default models", f"{peak / 1e9:.2f} GB"


def _open(page: Page, url: str) -> float:
    start = time.perf_counter()
    page.goto(url)
    page.locator(f"{CHART}, .cuts, .analysis").first.wait_for()
    seconds = time.perf_counter() - start
    page.get_by_text("Device:").wait_for(state="attached")
    page.wait_for_timeout(500)  # the rest of the page must not slow the next figure
    return seconds


def _type(page: Page, sentence: str, marker: int) -> float:
    page.get_by_role("textbox", name="Sentence").fill(sentence)
    start = time.perf_counter()
    page.keyboard.press("Enter")
    shown = "m => [...document.querySelectorAll('.pieces')].some(p => p.textContent.includes(m))"
    page.wait_for_function(shown, arg=str(marker), timeout=120_000)
    seconds = time.perf_counter() - start
    page.wait_for_timeout(300)
    return seconds
