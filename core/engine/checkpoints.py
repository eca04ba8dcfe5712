"""Finding a model's files, by hub id or folder, and knowing them again without loading them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base import host, store
from ..base.errors import ModelError, first_line, quoted
from ..base.model_names import BERT, LABELS, label
from . import downloads

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
# Known as causal even when saved without a head, whose class would tell. XLM's and FlauBERT's
# masked heads are called "WithLMHead".
_CAUSAL_TYPES = ("gpt2", "gpt_neox", "llama", "qwen2", "qwen3")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str  # the hub's commit, or a stamp that changes with any of a folder's files
    untrained: bool = False  # whether random weights stand in for its own, as a control

    def settings(self, file: str) -> dict[str, Any]:
        """One of its JSON files, or nothing if it has none."""
        path = self.folder / file
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    @property
    def is_causal(self) -> bool:
        """Whether the model predicts each piece from those before it."""
        settings = self.settings("config.json")
        classes = settings.get("architectures") or ()
        return bool(
            settings.get("is_decoder")
            or settings.get("model_type") in _CAUSAL_TYPES
            or any(x.endswith(("CausalLM", "LMHeadModel")) and "With" not in x for x in classes)
        )

    def cause(self, error: BaseException) -> str:
        """A library's error. A visitor must not see the server's paths in it."""
        return first_line(error).replace(str(self.folder), self.name)


held: dict[str, Checkpoint] = {}  # the copies of models that were given in memory, by name


def canonical(name: str) -> str:
    """A folder's full path, or a hub id, with its owner added for the models in the picker."""
    name = name.strip()
    # A visitor's name for a model must not be looked for on the server's disk.
    listed = host.current.models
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
    model, at, revision = name.partition("@")
    return canonical(model) + at + revision if model and revision else name


def offered() -> list[str]:
    """The models for a picker."""
    return list(host.current.models or LABELS)


def on_disk(name: str, *, weights: bool = True) -> Checkpoint | None:
    """The checkpoint, if it is here already. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    if name in held:
        return held[name]
    if os.path.isdir(place := (host.current.models or {}).get(name, name)):
        stats = {file.name: file.stat() for file in Path(place).iterdir() if file.is_file()}
        stamps = {file: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in stats.items()}
        return Checkpoint(name, Path(place), store.stamp(stamps)[:40])
    repository, _, revision = name.partition("@")
    try:
        found = [
            try_to_load_from_cache(repository, file, revision=revision or None)
            for file in ("config.json", "tokenizer.json")
        ]
    except ValueError:
        raise ModelError(
            f"Model {quoted(name)} is neither a folder nor a hub id. "
            f"Check the path, or use a model such as {BERT}."
        ) from None
    if not (folder := next((Path(file).parent for file in found if isinstance(file, str)), None)):
        return None
    has_tokenizer = any(any(folder.glob(pattern)) for pattern in downloads.VOCABULARY)
    return (
        Checkpoint(name, folder, folder.name)
        if has_tokenizer and (not weights or _has_weights(folder))
        else None
    )


def fetch(name: str, *, weights: bool = True) -> Checkpoint:
    """The checkpoint, downloaded if need be. Disk comes first: a stalled hub blocks for minutes."""
    if found := on_disk(name, weights=weights):
        return found
    downloads.download(name, weights)
    if found := on_disk(name, weights=weights):
        return found
    raise ModelError(
        f"Model {quoted(name)} lacks a config.json, a tokenizer or PyTorch weights. "
        f"Use a language model such as {BERT}."
    )


def _has_weights(folder: Path) -> bool:
    files = [file.name for pattern in downloads.WEIGHTS for file in folder.glob(pattern)]
    # Shards are named "...-00001-of-00003", and an interrupted download leaves some out.
    shards = [Path(file).stem.rpartition("-of-")[2] for file in files if "-of-" in file]
    return len(shards) >= int(shards[0]) if shards else bool(files)
