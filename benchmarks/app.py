"""The app in a browser: how soon a page is answered, and how much memory the server takes."""

import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import Page

from layerwise.core.base.model_names import BERT, GPT2, XLM_R, label

from .browser import CHART, chromium, server
from .measuring import SENTENCES, Row, peak_memory, timed

_WARMING = 8  # seconds: about what it takes to read a page and type a sentence
# The command under the charts is the page's last part, and a chart that waits to be drawn is empty.
_DRAWN = """([marker, charts]) =>
    document.querySelector('[data-testid="stCode"]')?.textContent.includes(marker)
    && document.querySelectorAll('[data-testid="stVegaLiteChart"] svg.marks').length == charts"""
_FIFTEEN = {  # with the number that ends each
    "en": "The letters from my oldest cousin in Canada were found last week in room",
    "ru": "Письма от моего старшего брата из Канады были найдены на прошлой неделе в комнате",
}


def measure(_scale: float) -> Iterator[Row]:
    def row(what: str, figure: str) -> Row:
        return {"In Chromium": what, "Measured": figure}

    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        start = time.perf_counter()
        with server() as (url, process):
            _open(page, url)
            seconds = time.perf_counter() - start
            yield row("From starting the app to an answered overview", f"{seconds:.1f} s")
            for lang, sentence in SENTENCES.items():
                _open(page, f"{url}/agreement?lang={lang}")
                time.sleep(_WARMING)
                first, *later = (_type(page, f"{sentence[:-1]} {n}.", n) for n in range(100, 110))
                yield row(
                    f"From Enter to the drawn charts, agreement ({lang})",
                    f"{statistics.median(later):.2f} s; the first sentence {first:.2f} s",
                )
            yield row("The server's peak memory with both default models", peak_memory(process))
            for model, lang in ((BERT, "en"), (XLM_R, "ru"), (GPT2, "en")):
                _open(page, f"{url}/surprisal?lang={lang}&model={model}&second=")
                time.sleep(_WARMING)
                times = [_type(page, f"{_FIFTEEN[lang]} {n}.", n, 1) for n in range(200, 206)]
                yield row(
                    f"From Enter to the drawn grid, surprisal of 15 words ({label(model)})",
                    f"{statistics.median(times[1:]):.2f} s; the first sentence {times[0]:.2f} s",
                )


def _open(page: Page, url: str) -> None:
    page.goto(url)
    page.locator(CHART).first.wait_for()


def _type(page: Page, sentence: str, marker: int, charts: int = 2) -> float:
    def answered() -> None:
        page.keyboard.press("Enter")
        page.wait_for_function(_DRAWN, arg=[str(marker), charts], timeout=120_000)

    page.get_by_role("textbox", name="Sentence", exact=True).fill(sentence)
    page.wait_for_timeout(500)
    return timed(answered, 1)[0]
