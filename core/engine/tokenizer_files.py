"""A checkpoint's tokenizer. The usual files are read without transformers, which imports torch."""

import sys
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from ..base.errors import ModelError, quoted
from ..base.model_names import KOREAN_BERT, RUBERT
from .checkpoints import Checkpoint
from .imports import import_transformers
from .vocabulary import Vocabulary

SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
# Settings that these checkpoints were trained with and that their own files leave out.
_OMITTED: dict[str, dict[str, bool]] = {
    RUBERT: {"do_lower_case": False},
    KOREAN_BERT: {"do_lower_case": True, "strip_accents": False},
}
# transformers' name for each of BERT's settings, and the normalizer's.
_BERT_SETTINGS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
_USUAL_TOKENS = {"mask_token": ("[MASK]", "<mask>"), "unk_token": ("[UNK]", "<unk>")}
_WORDPIECE_CLASSES = ("BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer")
_REMEDY = "Put its tokenizer.json or vocab.txt in the model's folder."


def read_vocabulary(checkpoint: Checkpoint, max_length: int | None = None) -> Vocabulary:
    """Without `max_length`, text of any length is taken."""
    try:
        settings = checkpoint.settings("special_tokens_map.json")
        settings |= checkpoint.settings("tokenizer_config.json") | _OMITTED.get(checkpoint.name, {})
        tokenizer, is_causal = _directly(checkpoint, settings), checkpoint.is_causal
        if not tokenizer or not (is_causal or tokenizer.num_special_tokens_to_add(False)):
            tokenizer = _through_transformers(checkpoint)
    except ModelError:
        raise
    except Exception as error:  # each tokenizer class fails in its own way
        raise ModelError(
            f"Model {quoted(checkpoint.name)} has no tokenizer that gives character offsets "
            f"({checkpoint.cause(error)}). {_REMEDY}"
        ) from error
    if tokenizer.get_vocab_size() <= len(tokenizer.get_added_tokens_decoder()):
        raise ModelError(f"Model {quoted(checkpoint.name)} has no vocabulary. {_REMEDY}")
    mask, unknown = (_special(tokenizer, settings, role) for role in _USUAL_TOKENS)
    own_limit = settings.get("model_max_length") or sys.maxsize
    limit = min(max_length, own_limit) if max_length else sys.maxsize
    if not is_causal:
        return Vocabulary(tokenizer, mask, unknown, limit)
    start, end = _start_and_end(checkpoint, tokenizer, settings)
    # Where any text can be spelt in bytes, the unknown token is only a name for the start token.
    return Vocabulary(tokenizer, None, None if unknown == start else unknown, limit, start, end)


def wordpiece(entries: Mapping[str, int], **normalising: Any) -> Tokenizer:
    """BERT's tokenizer. It keeps capitals and accents, unless told otherwise."""
    tokenizer = Tokenizer(models.WordPiece(dict(entries), unk_token="[UNK]"))
    options = {"lowercase": False, "strip_accents": False, **normalising}
    tokenizer.normalizer = normalizers.BertNormalizer(**options)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.add_special_tokens(SPECIAL_TOKENS)
    ends = ((token, tokenizer.token_to_id(token) or 0) for token in ("[SEP]", "[CLS]"))
    tokenizer.post_processor = processors.BertProcessing(*ends)
    return tokenizer


def _directly(checkpoint: Checkpoint, settings: Mapping[str, Any]) -> Tokenizer | None:
    """None where the settings ask for more than the file itself says."""
    whole, entries = checkpoint.folder / "tokenizer.json", checkpoint.folder / "vocab.txt"
    kind = str(settings.get("tokenizer_class") or "BertTokenizer").removesuffix("Fast")
    if whole.exists():
        tokenizer = Tokenizer.from_file(str(whole))
    elif (
        entries.exists()
        and kind in _WORDPIECE_CLASSES
        and not checkpoint.settings("added_tokens.json")
    ):
        tokenizer = _from_entries(checkpoint.name, entries)
    else:
        return None
    if isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
        if "do_lower_case" in settings and not whole.exists():
            tokenizer.normalizer.strip_accents = None  # they then go with the capitals
        for name in _BERT_SETTINGS.keys() & settings.keys():
            setattr(tokenizer.normalizer, _BERT_SETTINGS[name], settings[name])
    elif settings.get("do_lower_case"):
        return None
    adds_space = getattr(tokenizer.pre_tokenizer, "add_prefix_space", None)
    agrees = adds_space is None or settings.get("add_prefix_space") in (None, adds_space)
    return tokenizer if agrees else None


def _through_transformers(checkpoint: Checkpoint) -> Tokenizer:
    import_transformers()
    from transformers import AutoTokenizer

    settings = _OMITTED.get(checkpoint.name, {})
    if (
        not checkpoint.settings("tokenizer_config.json")
        and (checkpoint.folder / "tokenizer.json").exists()
    ):
        # Its default is to lower-case, whatever the file does.
        own = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json")).normalizer
        settings = {"do_lower_case": bool(own) and "a" in own.normalize_str("A"), **settings}
    loaded: Any = AutoTokenizer.from_pretrained(
        checkpoint.folder, trust_remote_code=False, **settings
    )
    return loaded.backend_tokenizer  # type: ignore[no-any-return]


def _from_entries(name: str, file: Path) -> Tokenizer:
    """With no settings to go by, a vocabulary keeps what it has entries for: capitals, accents."""
    # Not splitlines() or a bare strip(): some entries hold characters that they take for spaces.
    lines = file.read_text(encoding="utf-8-sig").rstrip(" \t\n").split("\n")
    entries = [line.strip(" \t") for line in lines]  # an empty one stays, since lines are ids
    if "[UNK]" not in entries:
        raise ModelError(
            f"The vocab.txt of {quoted(name)} has no line that is just [UNK], so it is not a "
            "WordPiece vocabulary. Put one entry on each line, or put the tokenizer.json beside it."
        )
    letters = "".join(entry for entry in entries if not entry.startswith("["))
    return wordpiece(
        {entry: index for index, entry in enumerate(entries)},
        lowercase=letters == letters.lower(),
        strip_accents=unicodedata.is_normalized("NFD", letters),
    )


def _special(tokenizer: Tokenizer, settings: Mapping[str, Any], role: str) -> str | None:
    named = settings.get(role)
    tokens = (
        named.get("content") if isinstance(named, dict) else named,
        *_USUAL_TOKENS.get(role, ()),
    )
    return next((x for x in tokens if x and tokenizer.token_to_id(x) is not None), None)


def _start_and_end(
    checkpoint: Checkpoint, tokenizer: Tokenizer, settings: Mapping[str, Any]
) -> tuple[str, str | None]:
    """A text starts with BOS, or else with EOS. GPT-2 names them only in its config.json."""
    roles, config = ("bos_token", "eos_token"), checkpoint.settings("config.json")
    bos, eos = (_special(tokenizer, settings, role) for role in roles)
    own_bos, own_eos = (
        tokenizer.id_to_token(x) if isinstance(x := config.get(f"{role}_id"), int) else None
        for role in roles
    )
    if not (
        start := bos or eos or own_bos or own_eos or _special(tokenizer, settings, "cls_token")
    ):
        raise ModelError(
            f"Model {quoted(checkpoint.name)} names no token that starts or ends a text, so its "
            "first word cannot be scored. Give its bos_token in tokenizer_config.json."
        )
    return start, eos or own_eos
