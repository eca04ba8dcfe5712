"""Finding a model's files, by hub id or folder, and knowing them again without loading them."""

import io
import os
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from .. import access, store
from ..errors import ModelError, first_line, quoted
from ..progress import Meter

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

BERT = "google-bert/bert-base-cased"
BERT_UNCASED = "google-bert/bert-base-uncased"
MBERT = "google-bert/bert-base-multilingual-cased"
XLM_R = "FacebookAI/xlm-roberta-base"
RUBERT = "DeepPavlov/rubert-base-cased"
KOREAN_BERT = "kykim/bert-kor-base"
HEBERT = "avichr/heBERT"
ALEPHBERT = "onlplab/alephbert-base"
ALEPHBERT_GIMMEL = "dicta-il/alephbertgimmel-base"

LABELS = {
    BERT: "BERT cased",
    BERT_UNCASED: "BERT uncased",
    XLM_R: "XLM-R",
    MBERT: "mBERT",
    RUBERT: "RuBERT",
    KOREAN_BERT: "BERT-Kor",
    HEBERT: "heBERT",
    ALEPHBERT: "AlephBERT",
    ALEPHBERT_GIMMEL: "AlephBERTGimmel",
}
# Settings that these checkpoints were trained with and that their own files leave out.
TOKENIZER_SETTINGS: dict[str, dict[str, bool]] = {
    RUBERT: {"do_lower_case": False},
    KOREAN_BERT: {"do_lower_case": True, "strip_accents": False},
}

_SETTINGS_FILES = ("*.json", "*.txt", "*.model")
_TOKENIZER_FILES = ("tokenizer.json", "vocab.*", "*.model")
_WEIGHTS_FILES = ("model*.safetensors", "pytorch_model*.bin")  # in order of preference
_HUB_TIMEOUT = 10


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str  # the hub's commit, or a stamp that changes with any of a folder's files


def label(name: str) -> str:
    return LABELS.get(name, name)


def canonical(name: str) -> str:
    """A folder's full path, or a hub id, with its owner added for the models in the picker."""
    name = name.strip()
    # A visitor's name for a model must not be looked for on the server's disk.
    listed = access.listed_models()
    if listed is None and name and os.path.isdir(folder := os.path.expanduser(name)):
        return os.path.realpath(folder)
    for known in LABELS if listed is None else listed:
        if name.casefold() in (part.casefold() for part in (known, Path(known).name, label(known))):
            return known
    if listed is not None and name:
        raise ModelError(
            f"Model {quoted(name)} is not offered on this server. "
            f"Use {' or '.join(map(label, listed))}."
        )
    return name


def offered() -> list[str]:
    """The models for a picker."""
    return access.listed_models() or list(LABELS)


def on_disk(name: str, *, weights: bool = True) -> Checkpoint | None:
    """The checkpoint, if it is here already. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    if os.path.isdir(place := access.location(name)):
        stats = {file.name: file.stat() for file in Path(place).iterdir() if file.is_file()}
        stamps = {file: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in stats.items()}
        return Checkpoint(name, Path(place), store.stamp(stamps)[:40])
    try:
        found = [try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json")]
    except ValueError:
        raise ModelError(
            f"Model {quoted(name)} is neither a folder nor a hub id. "
            f"Check the path, or use a model such as {BERT}."
        ) from None
    if not (folder := next((Path(file).parent for file in found if isinstance(file, str)), None)):
        return None
    has_tokenizer = any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES)
    return (
        Checkpoint(name, folder, folder.name)
        if has_tokenizer and (not weights or _has_weights(folder))
        else None
    )


def fetch(name: str, *, weights: bool = True) -> Checkpoint:
    """The checkpoint, downloaded if need be. Disk comes first: a stalled hub blocks for minutes."""
    if found := on_disk(name, weights=weights):
        return found
    try:
        _download(name, weights)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise ModelError(
            f"Model {quoted(name)} is not a folder here and could not be downloaded "
            f"({first_line(error)}). Check the name and the connection, or use the default model."
        ) from error
    if found := on_disk(name, weights=weights):
        return found
    raise ModelError(
        f"Model {quoted(name)} lacks a config.json, a tokenizer or PyTorch weights. "
        f"Use a masked language model such as {BERT}."
    )


def _has_weights(folder: Path) -> bool:
    files = [file.name for pattern in _WEIGHTS_FILES for file in folder.glob(pattern)]
    # Shards are named "...-00001-of-00003", and an interrupted download leaves some out.
    shards = [Path(file).stem.rpartition("-of-")[2] for file in files if "-of-" in file]
    return len(shards) >= int(shards[0]) if shards else bool(files)


def _download(name: str, weights: bool) -> None:
    from huggingface_hub import HfApi, hf_hub_download
    from tqdm import tqdm

    info = HfApi().model_info(name, timeout=_HUB_TIMEOUT)
    files = [file.rfilename for file in info.siblings or [] if "/" not in file.rfilename]
    settings = [file for file in files if any(fnmatch(file, kind) for kind in _SETTINGS_FILES)]
    kinds = ([file for file in files if fnmatch(file, kind)] for kind in _WEIGHTS_FILES)

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO())
            self.meter = Meter(f"Downloading {label(name)}", self.total or 0)
            self.meter.advance(options.get("initial", 0), resumed=True)

        def update(self, n: float | None = 1) -> None:
            self.meter.advance(n or 0)

    # The vocabulary and then the weights come last, so that they mark a download as whole.
    settings.sort(key=lambda file: any(fnmatch(file, kind) for kind in _TOKENIZER_FILES))
    for file in settings + (next(filter(None, kinds), []) if weights else []):
        hf_hub_download(name, file, tqdm_class=Bar)
