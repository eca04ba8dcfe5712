"""Each word's vector at every layer, for a user's own analysis."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arguments import documented
from ..base.errors import quoted
from ..base.model_names import label
from ..base.progress import Meter
from ..data.userdata.in_memory import as_sentences
from ..engine import memory
from ..engine.setup import ModelSource, Setup
from ..text.words import normalise


@dataclass(frozen=True, eq=False)
class States:
    sentence: str  # as typed
    model: str
    words: list[str]  # with punctuation as words of its own
    vectors: NDArray[np.float32]  # [layer, word, hidden]: the mean of each word's pieces

    def __repr__(self) -> str:
        return f"<States {quoted(self.sentence)} in {label(self.model)}: {self.vectors.shape}>"


@overload
def states(  # type: ignore[overload-overlap]
    sentence: str,
    *,
    model: ModelSource = ...,
    lang: str = ...,
    device: str | None = ...,
    precision: str = ...,
) -> States: ...
@overload
def states(
    sentence: Iterable[str] | pd.DataFrame,
    *,
    model: ModelSource = ...,
    lang: str = ...,
    device: str | None = ...,
    precision: str = ...,
) -> list[States]: ...
@documented
def states(
    sentence: str | Iterable[str] | pd.DataFrame,
    *,
    model: ModelSource = None,
    lang: str = "en",
    device: str | None = None,
    precision: str = "exact",
) -> States | list[States]:
    """A sentence's `words`, and their `vectors` [layer, word, hidden]. Many give a list.

    Layer 0 is the embeddings. A word's vector is the mean of its pieces'.
    """
    texts = [sentence] if isinstance(sentence, str) else as_sentences(sentence)[0]
    setup = Setup.of(model, lang, device, precision)
    loaded = setup.load()
    read = [loaded.vocabulary.encode_words(normalise(text)) for text in texts]
    found, meter = {}, Meter("Reading sentences", len(texts) if len(texts) > 100 else 0)
    for batch in loaded.network.batches([encoded.ids for _, encoded in read]):
        inputs = [read[index][1].ids for index in batch]
        with memory.as_mistake():
            each = loaded.network.states(inputs).cpu().split(list(map(len, inputs)), dim=1)
        for index, pieces in zip(batch, each, strict=True):
            words, encoded = read[index]
            vectors = np.stack(
                [pieces[:, span.start : span.stop].mean(1).numpy() for span in encoded.spans], 1
            )
            found[index] = States(texts[index], setup.model, [x.text for x in words], vectors)
        meter.advance(len(batch))
    return found[0] if isinstance(sentence, str) else [found[index] for index in range(len(texts))]
