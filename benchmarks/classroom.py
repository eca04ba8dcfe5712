"""Thirty clients of one server, each with a sentence of its own, within ten seconds."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np

from layerwise.core import agreement
from layerwise.core.base import store
from layerwise.core.text.findings import percent

from .browser import server
from .client import Client, client
from .measuring import SENTENCES, Row, peak_memory, timed

CLIENTS, WINDOW = 30, 10


def measure(scale: float) -> Iterator[Row]:
    with server(options=["--allow-host", "localhost"]) as (url, process), ExitStack() as stack:
        clients = [stack.enter_context(client(url)) for _ in range(round(CLIENTS * scale))]
        for lang, sentence in SENTENCES.items():
            clients[0].open("agreement", lang=lang, sentence=sentence)
        answers: dict[tuple[str, str], str] = {}
        for number, (lang, busy) in enumerate((("en", False), ("ru", False), ("en", True))):
            if busy:
                runner = stack.enter_context(client(url)).open("word_order", view="results")
                runner.click("Run")
                time.sleep(8)  # until its probes are training
            sentences = [f"{SENTENCES[lang][:-1]} {number}{n:02}." for n in range(len(clients))]
            seconds = _lesson(clients, lang, sentences)
            answers |= {(lang, s): c.findings[0] for s, c in zip(sentences, clients, strict=True)}
            yield {
                f"{len(clients)} clients": f"Agreement ({lang})" + ", beside a corpus run" * busy,
                "Median": f"{np.median(seconds):.2f} s",
                "95% within": f"{np.quantile(seconds, 0.95):.2f} s",
                "Slowest": f"{max(seconds):.2f} s",
                "The server's peak memory": peak_memory(process),
            }
        assert runner.open("word_order", view="results").of_kind("progress"), "the run ended early"
    with store.fresh():
        for (lang, sentence), finding in answers.items():
            share = agreement(sentence, lang=lang).table["share"].iloc[-2]
            assert percent(share) in finding, f"{finding} is not the answer to {sentence}"


def _lesson(clients: list[Client], lang: str, sentences: list[str]) -> list[float]:
    def ask(its: Client, sentence: str) -> float:
        time.sleep(random.Random(sentence).uniform(0, WINDOW))
        seconds, _ = timed(lambda: its.open("agreement", lang=lang, sentence=sentence), repeats=1)
        assert sentence in its.of_kind("code")[0].code_text, "a client got another's page"
        return seconds

    with ThreadPoolExecutor(len(clients)) as pool:
        return list(pool.map(ask, clients, sentences))
