"""A model that is given in memory. It is copied, so the user's own stays as it is."""

import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from ..base.errors import ModelError, first_line
from . import checkpoints

_KEPT = 3  # copies, each as large as its model


def adopt(pair: tuple[Any, Any]) -> str:
    """The name of a copy of (model, tokenizer). It changes whenever a weight does."""
    try:
        model, tokenizer = pair
        digest = _digest(model, tokenizer)
        name = f"{Path(model.name_or_path).name or model.config.model_type} in memory {digest[:8]}"
        if name not in checkpoints.held:
            folder = Path(_scratch().name, digest)
            model.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
            checkpoints.held[name] = checkpoints.Checkpoint(name, folder, digest)
    except (AttributeError, TypeError, ValueError, OSError) as error:
        raise ModelError(
            f"The model in memory cannot be used ({first_line(error)}). Give a transformers model "
            "and its tokenizer as model=(model, tokenizer), or a hub id or a folder."
        ) from error
    checkpoints.held[name] = checkpoints.held.pop(name)  # now the latest used
    for old in list(checkpoints.held)[:-_KEPT]:
        shutil.rmtree(checkpoints.held.pop(old).folder, ignore_errors=True)
    return name


def _digest(model: Any, tokenizer: Any) -> str:
    import torch
    import xxhash

    digest = xxhash.xxh3_128(model.config.to_json_string().encode())
    digest.update(tokenizer.backend_tokenizer.to_str().encode())
    for tensor in model.state_dict().values():
        digest.update(tensor.cpu().contiguous().flatten().view(torch.uint8).numpy())
    return digest.hexdigest()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It is removed when the process ends."""
    return tempfile.TemporaryDirectory(prefix="layerwise-", ignore_cleanup_errors=True)
