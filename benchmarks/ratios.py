"""layerwise and its peers on the same inputs, with models loaded and no cache.

Every row fails unless the answers agree. A ratio is the other's time over ours in `exact`.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from layerwise.core import agreement, run, trace
from layerwise.core.base import store
from layerwise.core.base.choices import PRECISIONS
from layerwise.core.base.errors import SentenceError
from layerwise.core.base.model_names import label
from layerwise.core.base.sampling import shuffled
from layerwise.core.base.stats import Floats
from layerwise.core.data.corpora import hebrew, minimal_pairs, sentences
from layerwise.core.data.corpora.minimal_pairs import Pair
from layerwise.core.engine import masking, models
from layerwise.core.engine.onednn import Linear
from layerwise.core.engine.setup import Setup
from layerwise.core.engine.tracing import Version
from layerwise.core.experiments.agreement.measuring import compared
from layerwise.core.experiments.word_order.corpus import atlas_splits
from layerwise.core.readouts.probes import training
from layerwise.core.readouts.probes.examples import INTACT, traceless, versions
from layerwise.core.readouts.probes.features import views
from layerwise.core.text.slots import parse_slot
from layerwise.core.text.words import split_words
from layerwise.core.training.tagging import finetuning, heads
from layerwise.core.training.tagging.catalogue import TASKS

from .measuring import SENTENCES, Row, duration, timed
from .peers.baseline import Baseline
from .peers.last_layer import FillMask, minicons
from .peers.onnx_runtime import OnnxRuntime

ITEMS, SENTENCE_PAIRS, PROBE_SENTENCES, TUNING_SENTENCES = 1000, 60, 160, 96
_FILL_MASK_ITEMS = 192  # it is slow, so its time is scaled up from these


@dataclass(frozen=True)
class Bench:
    setup: Setup
    baseline: Baseline
    onnx: OnnxRuntime
    fill_mask: FillMask
    scale: float

    def row(
        self,
        workload: str,
        ours: Sequence[float],
        baseline: float,
        changed: str = "",
        **peers: float,
    ) -> Row:
        """`ours` is by precision."""
        others = (
            f"{name.replace('_', ' ').replace('fill ', 'fill-')} {its / ours[0]:.1f}×"
            for name, its in peers.items()
        )
        return {
            "Workload": workload,
            "Model": label(self.setup.model),
            "`exact`": duration(ours[0]),
            "Baseline": f"{baseline / ours[0]:.1f}×",
            "Other peers": ", ".join(others),
            "`fast` over baseline": f"{baseline / ours[1]:.1f}×",
            "Decisions changed": changed,
        }

    def both(self, work: Callable[..., Any], repeats: int = 1) -> tuple[list[float], list[Any]]:
        """Our seconds and our answers, by precision."""
        with store.fresh():
            done = [timed(partial(work, precision=precision), repeats) for precision in PRECISIONS]
        return [seconds for seconds, _ in done], [answer for _, answer in done]

    def corpus_run(
        self, pairs: Sequence[Pair], scoring: str = "form", **options: Any
    ) -> tuple[list[float], list[Floats]]:
        """From the file to the saved result with its intervals. Margins are [pair, layer]."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "pairs.csv")
            pd.DataFrame({"good": p.good, "bad": p.bad} for p in pairs).to_csv(file, index=False)
            options |= {"lang": self.setup.language.code, "scoring": scoring}
            ask = partial(run, "agreement", data=file, fresh=True, **options)
            seconds, results = self.both(ask)
        wide = (r.by_item.pivot(index="line", columns="layer", values="value") for r in results)
        return seconds, [its.to_numpy(float) for its in wide]

    def peer(
        self, peer: Baseline, pairs: Sequence[Pair], expected: Floats, scoring: str = "form"
    ) -> float:
        scorer = self.setup.load().scorer
        seconds, margins = timed(
            lambda: peer.margins([compared(scorer, p, how=scoring).terms for p in pairs]),
            repeats=15 if len(pairs) == 1 else 1,
        )
        _agree(margins, expected, 1e-3 if scoring == "form" else 1e-2)
        return seconds


def measure(scale: float) -> Iterator[Row]:
    peaks = []
    for lang in SENTENCES:
        setup = Setup.of(lang=lang)
        baseline = Baseline(setup.model)
        bench = Bench(setup, baseline, OnnxRuntime(setup.model), FillMask(baseline), scale)
        bench.both(partial(agreement, SENTENCES[lang], lang=lang))  # loads the models
        for workload in (
            _typed,
            _forms,
            _whole_sentences,
            _last_layer,
            _probes,
            _tracing,
            _fine_tuning,
        ):
            yield from workload(bench)
        peaks += [_share_of_peak(replace(setup, precision=precision)) for precision in PRECISIONS]
    yield from peaks


def _agree(theirs: Any, ours: Any, within: float) -> None:
    np.testing.assert_allclose(theirs, ours, atol=within, rtol=0, err_msg="The answers differ.")


def _changed(margins: Sequence[Floats]) -> str:
    return f"{np.mean((margins[0] > 0) != (margins[1] > 0)):.2%}"


def _pieces(bench: Bench, pairs: Sequence[Pair]) -> list[tuple[int, int]]:
    terms = (compared(bench.setup.load().scorer, pair, how="form").terms for pair in pairs)
    return [(good[0].piece, bad[0].piece) for good, bad in terms]


def _typed(bench: Bench) -> Iterator[Row]:
    lang = bench.setup.language.code
    pair = Pair.of_forms("", "", "", slot := parse_slot(SENTENCES[lang]), {})
    ours, (answer, _) = bench.both(partial(agreement, SENTENCES[lang], lang=lang), repeats=15)
    margins = np.subtract(*(form.logprobs for form in answer.scores.forms))[None]
    fill_mask, last = timed(partial(bench.fill_mask.margins, [slot], _pieces(bench, [pair])), 15)
    _agree(last, margins[:, -1], 1e-3)
    baseline, onnx = (bench.peer(peer, [pair], margins) for peer in (bench.baseline, bench.onnx))
    yield bench.row("One typed sentence", ours, baseline, ONNX_Runtime=onnx, fill_mask=fill_mask)


def _pool(bench: Bench) -> dict[str, list[Pair]]:
    """The language's minimal pairs, by whether a form is split."""
    language = bench.setup.language
    pool: dict[str, list[Pair]] = {"whole": [], "split": []}
    for dataset in (minimal_pairs.available(language)[1], "gulordava"):
        for pair in shuffled(minimal_pairs.read(dataset, language), lambda pair: pair.id):
            try:
                if pair.slot and " " not in "".join(pair.slot.forms):
                    split = max(map(len, compared(bench.setup.load().scorer, pair).own)) > 1
                    pool["split" if split else "whole"].append(pair)
            except SentenceError:
                continue
    return pool


def _forms(bench: Bench) -> Iterator[Row]:
    for kind, pool in _pool(bench).items():
        pairs = pool[: round(ITEMS * bench.scale)]
        ours, margins = bench.corpus_run(pairs)
        baseline, onnx = (
            bench.peer(peer, pairs, margins[0]) for peer in (bench.baseline, bench.onnx)
        )
        peers = {"ONNX_Runtime": onnx}
        if kind == "whole":
            # Before punctuation the pipeline gives XLM-R a stray piece, and so another answer.
            rows = [i for i, p in enumerate(pairs) if p.slot and p.slot.after[:1] == " "]
            few = [pairs[row] for row in rows[:_FILL_MASK_ITEMS]]
            slots = [pair.slot for pair in few if pair.slot]
            seconds, last = timed(partial(bench.fill_mask.margins, slots, _pieces(bench, few)))
            _agree(last, margins[0][rows[: len(few)], -1], 1e-3)
            peers["fill_mask"] = seconds * len(pairs) / len(few)
        yield bench.row(
            f"{len(pairs):,} items, {kind} forms", ours, baseline, _changed(margins), **peers
        )


def _plain_pairs(bench: Bench) -> list[Pair]:
    # minicons has its own idea of a word, which for XLM-R takes in the punctuation after it.
    plain = (
        p for p in _pool(bench)["split"] if (p.good[:-1] + p.bad[:-1]).replace(" ", "").isalpha()
    )
    return [replace(p, good=p.good[:-1], bad=p.bad[:-1]) for p in plain][
        : round(SENTENCE_PAIRS * bench.scale)
    ]


def _whole_sentences(bench: Bench) -> Iterator[Row]:
    pairs = _plain_pairs(bench)
    ours, margins = bench.corpus_run(pairs, scoring="sentence")
    baseline, onnx = (
        bench.peer(peer, pairs, margins[0], "sentence") for peer in (bench.baseline, bench.onnx)
    )
    what = f"{2 * len(pairs)} whole sentences"
    yield bench.row(what, ours, baseline, _changed(margins), ONNX_Runtime=onnx)


def _last_layer(bench: Bench) -> Iterator[Row]:
    pairs = _plain_pairs(bench)
    what = f"{2 * len(pairs)} whole sentences"
    ours, margins = bench.corpus_run(pairs, scoring="sentence", last_layer=True)
    seconds, scores = minicons(bench.baseline, [text for p in pairs for text in (p.good, p.bad)])
    _agree(scores[::2] - scores[1::2], margins[0][:, 0], 1e-2)
    row = bench.row(f"{what}, last layer", ours, seconds, _changed(margins), minicons=seconds)
    yield {**row, "Baseline": "", "`fast` over baseline": f"{seconds / ours[1]:.1f}× minicons"}


def _probes(bench: Bench) -> Iterator[Row]:
    language, model = bench.setup.language, bench.setup.load()
    splits = atlas_splits(
        language, model.vocabulary, "default", round(PROBE_SENTENCES * bench.scale)
    )
    swap, dev = traceless(language), splits.dev[: len(splits.train) // 8]
    groups = versions(splits.train, swap, training.swaps_per_source(len(splits.train)))
    examples = [example for group in (*groups, *versions(dev, swap)) for example in group]
    texts = [example.text for example in examples]

    def train(precision: str) -> None:
        its = replace(bench.setup, precision=precision)
        training.train(its.load(), splits.train, dev, swap, ["mean"], identity=its.identity())

    ours, _ = bench.both(train)
    baseline, vectors = timed(
        partial(bench.baseline.probes, texts, [e.pair != INTACT for e in examples])
    )
    _agree(vectors[:, :8].cpu(), views(model, texts[:8], ["mean"])["mean"].vectors.cpu(), 1e-3)
    yield bench.row(f"Features and probes, {len(texts)} sentences", ours, baseline)


def _tracing(bench: Bench) -> Iterator[Row]:
    lang, vocabulary = bench.setup.language.code, bench.setup.load().vocabulary
    with store.fresh():
        contrast = trace(SENTENCES[lang], lang=lang).effects.proposed
    ours, (answer, _) = bench.both(partial(trace, SENTENCES[lang], contrast, lang=lang), repeats=3)
    found = answer.effects
    source = Version.of(vocabulary, parse_slot(SENTENCES[lang]))
    target = (
        source.masked(found.cues, vocabulary)
        if found.masked
        else Version.of(vocabulary, parse_slot(contrast))
    )
    clozes = source.terms[0][0].cloze, target.terms[0][0].cloze
    pieces = [terms[0].piece for terms in source.terms]
    baseline, margins = timed(
        partial(bench.baseline.patched_margins, *clozes, source.words[0], pieces)
    )
    _agree((margins - found.margins[1]) / np.subtract(*found.margins), found.effects, 1e-3)
    yield bench.row("Tracing 12 words", ours, baseline)


def _fine_tuning(bench: Bench) -> Iterator[Row]:
    """Dropout is random, so here alone there are no answers to hold against each other."""
    model = bench.setup.load()
    corpus = sentences.read("flores", bench.setup.language)[: round(TUNING_SENTENCES * bench.scale)]
    gold = [[hebrew.Token(word.text) for word in split_words(s.text)] for s in corpus]
    inputs = [heads.encode(model.vocabulary, sentence) for sentence in gold]
    batches = finetuning.batches(inputs, epoch=0)

    def epoch(precision: str) -> None:
        device = model.network.device
        labels, dtype = TASKS[2].labels(gold), models.compute_dtype(precision, device)
        tagger = finetuning.Tagger(model.checkpoint.folder, labels, device, dtype).train()
        optimisers = finetuning.optimisers_for(tagger, TASKS[2].learning_rate)
        for batch in batches:
            finetuning.step(
                tagger, optimisers, [gold[i] for i in batch], [inputs[i] for i in batch]
            )

    ours, _ = bench.both(epoch)
    baseline, _ = timed(
        partial(bench.baseline.fine_tune, [[inputs[i].ids for i in b] for b in batches])
    )
    yield bench.row(f"A fine-tuning epoch, {len(gold)} sentences", ours, baseline)


def _share_of_peak(setup: Setup) -> Row:
    network = setup.load().network
    width, dtype = network.width, models.compute_dtype(setup.precision, network.device)
    x, weight = (
        torch.randn(rows, width).to(network.device, dtype)
        for rows in (network.batch_tokens, 4 * width)
    )
    product = Linear(weight)
    best = min(timed(lambda: product(x)[0, 0].item())[0] for _ in range(60))
    peak = 2 * len(x) * weight.numel() / best
    cloze = masking.blank(setup.load().vocabulary, parse_slot(SENTENCES[setup.language.code]))
    inputs = [cloze.ids] * (network.batch_tokens // len(cloze.ids))
    seconds, _ = timed(lambda: network.states(inputs)[0, 0, 0].item(), repeats=5)
    ours = 24 * width**2 * network.depth * sum(map(len, inputs)) / seconds
    return {
        "Encoder": f"{label(setup.model)}, `{setup.precision}`",
        "Its products": f"{ours / 1e9:.0f} GFLOP/s",
        "The fastest single product": f"{peak / 1e9:.0f} GFLOP/s",
        "Share": f"{ours / peak:.0%}",
    }
