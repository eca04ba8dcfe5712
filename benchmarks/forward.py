"""A typed sentence at all layers, against the fill-mask pipeline at the last layer alone."""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from core import agreement, languages, store
from core.text.slots import parse_slot

# Twelve words each, model-written, and used nowhere else.
SENTENCES = {
    "en": "The letters from my oldest cousin in Canada [were|was] never opened again.",
    "ru": "Письма от моего старшего брата из Канады [были|было] потеряны на этой почте.",
}


def median_seconds(work: Callable[[], object], repeats: int = 25) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure() -> Iterator[tuple[str, str]]:
    from transformers import pipeline

    for lang, sentence in SENTENCES.items():
        name, slot = languages.get(lang).model, parse_slot(sentence)
        fill_mask = pipeline("fill-mask", model=name, device="cpu")
        assert fill_mask.tokenizer
        theirs = partial(fill_mask, slot.filled(fill_mask.tokenizer.mask_token)[0])
        ours = partial(agreement, sentence, lang=lang, device="cpu")
        with store.fresh():
            best = ours().scores.fillers[-1][0].probability
            assert math.isclose(best, theirs()[0]["score"], rel_tol=1e-3), "the answers differ"
            our_time = median_seconds(ours)
        their_time = median_seconds(theirs)
        yield (
            f"`agreement`, 12 words, 13 layers, {name} warm",
            f"{our_time * 1000:.0f} ms, against {their_time * 1000:.0f} ms for fill-mask: "
            f"{our_time / their_time:.2f} of its time",
        )
