"""A model's lens: the shipped one, or one fitted on first use."""

import threading
from collections.abc import Sequence
from functools import lru_cache

import msgspec
import safetensors.numpy
import torch
from cachetools import LRUCache

from .. import languages, store, turns
from ..corpora import files, sentences
from ..corpora.sentences import Sentence
from ..engine import scoring
from ..languages import Language
from ..options import Setup
from ..results.record import versions
from ..sampling import SEED, sample
from . import fitting, shipped
from .fitting import Lens

POSITIONS = 12_000
_MULTILINGUAL_POSITIONS = 30_000
# None of these is a treebank, which is where agreement tests come from.
_CORPORA = ("ntrex", "flores", "tatoeba", "wmt")
_MOST = 2000  # sentences of any one
_held: LRUCache[object, Lens] = LRUCache(4)
_fitting = threading.Lock()  # a class that asks at once fits one lens, not thirty


def readout(setup: Setup, name: str) -> scoring.Readout:
    return scoring.raw if name == "raw" else lens(setup)


def lens(setup: Setup) -> Lens:
    record = shipped.records().get(setup.model)
    if record and record.revision == setup.identity()[1]:
        return _shipped(setup.model, setup.load().network.device)
    # A language with no text of its own takes all the others'.
    own = [setup.language] if setup.language.code3 else languages.atlas()
    key = store.key("lens", setup.identity(), [language.code for language in own], POSITIONS)
    # Held in memory too: a run asks for each chunk, also where the store is unread or unwritable.
    held = key, setup.load().network.device
    if held not in _held:
        with _fitting, turns.background():
            if held not in _held:
                if (arrays := store.read_arrays(key)) is None:
                    arrays = _to_arrays(fitting.fit(setup.load(), _text(own), POSITIONS).lens)
                    store.write_arrays(key, arrays)
                _held[held] = _from_arrays(arrays, held[1])
    return _held[held]


def ship(model: str, device: str | None = None) -> None:
    """Fit one lens on all the languages whose default model this is."""
    its = [language for language in languages.atlas() if language.model == model]
    setup = Setup.of(model, its[0].code, device, "fast")
    positions = POSITIONS if len(its) == 1 else _MULTILINGUAL_POSITIONS
    with files.recording() as checksums:
        fitted = fitting.fit(setup.load(), _text(its), positions)
    codes, revision = [language.code for language in its], setup.identity()[1]
    record = shipped.LensRecord(
        model, revision, codes, positions, checksums, SEED, versions(), fitted.divergence
    )
    shipped.FOLDER.mkdir(exist_ok=True)
    weights = safetensors.numpy.save(dict(_to_arrays(fitted.lens)))
    shipped.file(model, "safetensors").write_bytes(weights)
    described = msgspec.json.format(msgspec.json.encode(record))
    shipped.file(model, "json").write_bytes(described + b"\n")


def _text(chosen: Sequence[Language]) -> list[Sentence]:
    return [
        sentence
        for language in chosen
        for corpus in _CORPORA
        for sentence in sample(sentences.read(corpus, language), _MOST)
    ]


@lru_cache(maxsize=2)
def _shipped(model: str, device: torch.device) -> Lens:
    return _from_arrays(safetensors.numpy.load_file(shipped.file(model, "safetensors")), device)


def _to_arrays(lens: Lens) -> store.Arrays:
    return {"weight": lens.weight.half().cpu().numpy(), "bias": lens.bias.cpu().numpy()}


def _from_arrays(arrays: store.Arrays, device: torch.device) -> Lens:
    return Lens(*(torch.tensor(arrays[x], device=device).float() for x in ("weight", "bias")))
