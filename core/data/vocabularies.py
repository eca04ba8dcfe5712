"""A model's vocabulary, fetched without its weights."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ..base.model_names import ALEPHBERT, ALEPHBERT_GIMMEL
from ..engine import checkpoints
from ..engine.checkpoints import Checkpoint
from .corpora import files

if TYPE_CHECKING:
    from ..engine.vocabulary import Vocabulary

# These two are pinned among the corpora, from their authors' own repositories.
_PINNED = {ALEPHBERT: "OnlpLab/AlephBERT/*/vocab.txt", ALEPHBERT_GIMMEL: "Dicta-*/vocab.txt"}


def canonical(name: str) -> str:
    """The pinned vocabularies are corpora, so even a visitor may use them."""
    return name if name in _PINNED else checkpoints.canonical(name)


def offered() -> list[str]:
    return list(dict.fromkeys([*checkpoints.offered(), *_PINNED]))


def locate(name: str) -> Checkpoint:
    if name not in _PINNED:
        return checkpoints.fetch(name, weights=False)
    (file,) = files.find(_PINNED[name])
    return Checkpoint(name, files.locate(file).parent, files.manifest()[file].sha256)


@lru_cache(maxsize=8)
def load(checkpoint: Checkpoint) -> "Vocabulary":
    from ..engine.tokenizer_files import read_vocabulary

    return read_vocabulary(checkpoint)
