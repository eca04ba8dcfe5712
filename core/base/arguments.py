"""The arguments that the API's functions share, described once for `help()`."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_SHARED = {
    "sentence": "one sentence, or many: a list, a Series, or a DataFrame with a column `sentence`, "
    "whose other columns are kept in the table.",
    "model": 'a masked or causal model: a hub id with any "@revision", a folder, a short name such '
    'as "gpt2", or (model, tokenizer) from transformers. '
    "The default is cased BERT for English, and otherwise XLM-R.",
    "lang": 'an ISO 639-1 code, such as "en", "ru" or "he".',
    "protocol": '"default", or "paper" to repeat what the paper did, quirks included.',
    "lens": '"raw" for the model\'s own head, or "fitted" to map each layer into the last one\'s '
    "space first.",
    "scoring": '"auto" compares forms that have equally many pieces in a masked model, and '
    'otherwise whole sentences. "form" and "sentence" force one way.',
    "data": "your own: a file's path, a DataFrame, or a list of sentences, of (good, bad) pairs or "
    "of dicts. Other columns become groups.",
    "sheet": 'the sheet of a workbook. The default is the first with a header. "all" reads every '
    "sheet that has the same text columns.",
    "columns": 'which column has which role, such as {"good": "sen", "bad": "wrong_sen"}. The '
    "others are guessed. The roles are sentence, good, bad, prefix, suffix, unit, region, word "
    "and label.",
    "good": 'the labels of the grammatical rows, or "first" or "second" of every two rows.',
    "count_from": "0 or 1: the position of a sentence's first word, in your column of positions.",
    "keep_lang": "True runs data that seems to be in another language.",
    "limit": "use a fixed sample of this many items.",
    "fresh": "True reads no cache and no checkpoint.",
    "device": '"cuda", "mps" or "cpu". The default is the first of those that works.',
    "precision": '"exact" (float32), or "fast", which rounds more where the hardware gains by it.',
}


def documented(function: Function) -> Function:
    """Add the shared arguments to a docstring, after any that it describes itself."""
    text = inspect.getdoc(function) or ""
    shared = {x: _SHARED[x] for x in inspect.signature(function).parameters if x in _SHARED}
    function.__doc__ = text + ("" if "\nArgs:" in text else "\n\nArgs:") + arguments(shared)
    return function


def arguments(described: Mapping[str, str]) -> str:
    lines = (
        textwrap.fill(f"{name}: {text}", 90, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for name, text in described.items()
    )
    return "".join(f"\n{line}" for line in lines)
