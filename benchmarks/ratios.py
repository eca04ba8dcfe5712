"""layerwise and its peers on the same inputs, with models loaded and no cache.

Every row fails unless the answers agree. A ratio is the other's time over ours in `exact`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from layerwise.core import agreement, trace
from layerwise.core.base import store
from layerwise.core.base.choices import PRECISIONS
from layerwise.core.base.model_names import BERT, GPT2, MODERNBERT, SMOLLM2, XLM_R, label
from layerwise.core.base.stats import Floats
from layerwise.core.data.corpora import hebrew, sentences
from layerwise.core.data.corpora.minimal_pairs import Pair
from layerwise.core.engine import scoring
from layerwise.core.engine.onednn import Linear
from layerwise.core.engine.precision import arithmetic
from layerwise.core.engine.readouts import last_layer
from layerwise.core.engine.setup import Setup
from layerwise.core.engine.tracing import Version
from layerwise.core.experiments.agreement.measuring import compared
from layerwise.core.experiments.word_order.corpus import atlas_splits
from layerwise.core.readouts.probes.swaps import training
from layerwise.core.readouts.probes.swaps.examples import INTACT, traceless, versions
from layerwise.core.readouts.probes.swaps.features import views
from layerwise.core.text.slots import parse_slot
from layerwise.core.text.words import split_words
from layerwise.core.training.tagging import finetuning, heads
from layerwise.core.training.tagging.catalogue import TASKS

from .bench import Bench, agree
from .measuring import SENTENCES, Row, timed
from .peers.baseline import Baseline
from .peers.last_layer import FillMask, minicons
from .peers.runtimes import runtimes

WHOLE_FORMS, SPLIT_FORMS, MASKED_PAIRS, CAUSAL_PAIRS = 150, 40, 12, 96
PROBE_SENTENCES, TUNING_SENTENCES = 32, 16
_FILL_MASK_ITEMS = 32  # it is slow, so its time is scaled up from these
_OF_XLM_R = 0.5  # of each workload. The peers take minutes over its 250,000 entries


def measure(scale: float) -> Iterator[Row]:
    scores = _typed, _forms, _whole_sentences
    plan = {
        BERT: (*scores, _last_layer, _probes, _tracing, _fine_tuning),
        XLM_R: (*scores, _last_layer),
        MODERNBERT: scores,
        GPT2: (_whole_sentences, _last_layer),
        SMOLLM2: (_last_layer,),
    }
    peaks = []
    for model, workloads in plan.items():
        setup, baseline = Setup.of(model, "ru" if model == XLM_R else "en"), Baseline(model)
        others = runtimes(baseline) if model in (BERT, XLM_R, GPT2) else {}
        share = scale * _OF_XLM_R if model == XLM_R else scale
        bench, lang = Bench(setup, baseline, others, share), setup.language.code
        bench.both(partial(agreement, SENTENCES[lang], model=model, lang=lang), 1)  # loads ours
        for workload in workloads:
            yield from workload(bench)
        if model == BERT:
            peaks = [_share_of_peak(replace(setup, precision=x)) for x in PRECISIONS]
    yield from peaks


def _pieces(bench: Bench, pairs: Sequence[Pair]) -> list[tuple[int, int]]:
    terms = (compared(bench.setup.load().scorer, pair, how="form").terms for pair in pairs)
    return [(good[0].piece, bad[0].piece) for good, bad in terms]


def _typed(bench: Bench) -> Iterator[Row]:
    model, lang = bench.setup.model, bench.setup.language.code
    pair = Pair.of_forms("", "", "", slot := parse_slot(SENTENCES[lang]), {})
    ours, (answer, _) = bench.both(partial(agreement, str(slot), model=model, lang=lang), 15)
    margins = np.subtract(*(form.logprobs for form in answer.scores.forms))[None]
    baseline, peers = bench.peers([pair], margins, "form")
    fill_mask = partial(FillMask(bench.baseline).margins, [slot], _pieces(bench, [pair]))
    peers["fill-mask"], last = timed(fill_mask, 15)
    agree(last, margins[:, -1], 1e-3)
    yield bench.row("One typed sentence", ours, baseline, peers)


def _forms(bench: Bench) -> Iterator[Row]:
    for kind, count in (("whole", WHOLE_FORMS), ("split", SPLIT_FORMS)):
        pairs = bench.pairs(count, split=kind == "split")
        ours, margins = bench.corpus_run(pairs, "form")
        baseline, peers = bench.peers(pairs, margins, "form")
        if kind == "whole":
            # Before punctuation the pipeline gives XLM-R a stray piece, and so another answer.
            rows = [i for i, p in enumerate(pairs) if p.slot and p.slot.after[:1] == " "]
            few = [pairs[row] for row in rows[:_FILL_MASK_ITEMS]]
            slots = [pair.slot for pair in few if pair.slot]
            fill_mask = FillMask(bench.baseline)
            seconds, last = timed(partial(fill_mask.margins, slots, _pieces(bench, few)))
            agree(last, margins[rows[: len(few)], -1], 1e-3)
            peers["fill-mask"] = seconds * len(pairs) / len(few)
        yield bench.row(f"{len(pairs):,} items, {kind} forms", ours, baseline, peers)


def _whole_sentences(bench: Bench) -> Iterator[Row]:
    pairs = bench.pairs(CAUSAL_PAIRS if bench.baseline.is_causal else MASKED_PAIRS)
    ours, margins = bench.corpus_run(pairs, "sentence")
    peers = bench.peers(pairs, margins, "sentence")
    yield bench.row(f"{2 * len(pairs)} whole sentences", ours, *peers)


def _last_layer(bench: Bench) -> Iterator[Row]:
    pairs = bench.pairs(2 * CAUSAL_PAIRS if bench.baseline.is_causal else MASKED_PAIRS)
    ours, margins = bench.corpus_run(pairs, "sentence", last_layer=True)
    baseline = bench.peer(bench.baseline.last_layer(), pairs, margins, "sentence")
    texts = [text for pair in pairs for text in (pair.good, pair.bad)]
    seconds, scores = minicons(bench.baseline, texts)
    agree(scores, _as_minicons_scores(bench, texts), 1e-2)
    what = f"{len(texts)} whole sentences, last layer"
    yield bench.row(what, ours, baseline, {"minicons": seconds})


def _as_minicons_scores(bench: Bench, texts: Sequence[str]) -> Floats:
    """Its words are the tokenizer's, and XLM-R's take in the punctuation after them."""
    scorer = bench.setup.load().scorer
    wholes = (scorer.vocabulary.encode(text, [(0, len(text))]) for text in texts)
    terms = [scorer.terms.by_word(whole)[0] for whole in wholes]
    return scoring.read(scorer.network, terms, readout=last_layer).scores[:, 0]


def _probes(bench: Bench) -> Iterator[Row]:
    language, model = bench.setup.language, bench.setup.load()
    splits = atlas_splits(
        language, model.vocabulary, "default", max(round(PROBE_SENTENCES * bench.scale), 8)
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
    agree(vectors[:, :8].cpu(), views(model, texts[:8], ["mean"])["mean"].vectors.cpu(), 1e-3)
    yield bench.row(f"Features and probes, {len(texts)} sentences", ours, baseline)


def _tracing(bench: Bench) -> Iterator[Row]:
    lang, terms = bench.setup.language.code, bench.setup.load().scorer.terms
    with store.fresh():
        contrast = trace(SENTENCES[lang], lang=lang).effects.proposed
    ours, (answer, _) = bench.both(partial(trace, SENTENCES[lang], contrast, lang=lang))
    found = answer.effects
    source = Version.of(terms, parse_slot(SENTENCES[lang]))
    target = (
        source.masked(found.cues, terms.vocabulary)
        if found.masked
        else Version.of(terms, parse_slot(contrast))
    )
    clozes = source.terms[0][0].cloze, target.terms[0][0].cloze
    pieces = [own[0].piece for own in source.terms]
    baseline, margins = timed(
        partial(bench.baseline.patched_margins, *clozes, source.words[0], pieces)
    )
    agree((margins - found.margins[1]) / np.subtract(*found.margins), found.effects, 1e-3)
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
        labels, dtype = TASKS[2].labels(gold), arithmetic(precision, device).dtype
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
    width, dtype = network.width, arithmetic(setup.precision, network.device).dtype
    x, weight = (
        torch.randn(rows, width).to(network.device, dtype)
        for rows in (network.batch_tokens, 4 * width)
    )
    product = Linear(weight)
    best = min(timed(lambda: product(x)[0, 0].item(), 1)[0] for _ in range(60))
    peak = 2 * len(x) * weight.numel() / best
    cloze = setup.load().scorer.terms.blank(parse_slot(SENTENCES[setup.language.code]))
    inputs = [cloze.ids] * (network.batch_tokens // len(cloze.ids))
    seconds, _ = timed(lambda: network.states(inputs)[0, 0, 0].item(), repeats=5)
    ours = 24 * width**2 * network.depth * sum(map(len, inputs)) / seconds
    return {
        "Encoder": f"{label(setup.model)}, `{setup.precision}`",
        "Its products": f"{ours / 1e9:.0f} GFLOP/s",
        "The fastest single product": f"{peak / 1e9:.0f} GFLOP/s",
        "Share": f"{ours / peak:.0%}",
    }
