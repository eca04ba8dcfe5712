"""A model's lens: the shipped one, or one fitted on first use."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec
import torch

from ...base import store
from ...base.model_names import MONOLINGUAL
from ...base.sampling import SEED, sample
from ...base.versions import versions
from ...data.corpora import files, sentences
from ...data.corpora.sentences import Sentence, atlas_languages
from ...engine.readouts import Readout, raw
from ...engine.setup import Setup
from ...languages import Language
from .. import first_use
from . import fitting, packing, shipped
from .fitting import Lens

POSITIONS = 12_000
_MULTILINGUAL_POSITIONS = 30_000
# None of these is a treebank, which is where agreement tests come from.
_CORPORA = ("ntrex", "flores", "tatoeba", "wmt")
_MOST = 2000  # sentences of any one


def readout(setup: Setup, name: str) -> Readout:
    return raw if name == "raw" else lens(setup)


def beside_raw(setup: Setup) -> Readout:
    """Both from one pass: every layer through the lens, and then every layer as it is."""
    fitted = lens(setup)
    return lambda states: torch.cat([fitted(states), states])


def settings(setup: Setup, name: str) -> dict[str, str]:
    """What a run has to record of its readout."""
    return {} if name == "raw" else {"lens's sha256": lens(setup).checksum}


def lens(setup: Setup) -> Lens:
    record = shipped.records().get(setup.model)
    if record and record.revision == setup.identity()[1]:
        return _shipped(setup.model, setup.load().network.device)
    # A language with no text of its own takes all the others'.
    own = [setup.language] if setup.language.code3 else atlas_languages()
    key = store.key("lens", setup.identity(), [language.code for language in own], POSITIONS)

    def fit() -> store.Arrays:
        train, dev, _ = fitting.read_states(setup.load(), _text(own), POSITIONS)
        fitted = fitting.fit(train, dev)
        return {"weight": fitted.weight.half().numpy(), "bias": fitted.bias.numpy()}

    return Lens(**first_use.fitted(key, fit, setup.load().network.device))


def ship(model: str, device: str | None = None) -> None:
    """Fit one lens on all the languages whose default model this is, or else on its own."""
    served = [x for x in atlas_languages() if x.model == model or x.code == MONOLINGUAL.get(model)]
    setup = Setup.of(model, served[0].code, device, "fast")
    positions = POSITIONS if len(served) == 1 else _MULTILINGUAL_POSITIONS
    with files.recording() as checksums:
        train, dev, test = fitting.read_states(setup.load(), _text(served), positions)
    packed = packing.pack(fitting.fit(train, dev), dev)
    network = Setup.of(model, served[0].code, device).load().network
    held_out = test.to(network.device, torch.float32)
    readings = {"raw": held_out, "fitted": packing.unpack(packed, network.device)(held_out)}
    divergence = {name: fitting.divergence(network, x) for name, x in readings.items()}
    codes, revision = [language.code for language in served], setup.identity()[1]
    record = shipped.LensRecord(
        model, revision, codes, positions, checksums, SEED, versions(), divergence
    )
    shipped.FOLDER.mkdir(exist_ok=True)
    shipped.file(model, shipped.WEIGHTS).write_bytes(packed)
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
    return packing.unpack(shipped.file(model, shipped.WEIGHTS).read_bytes(), device)
