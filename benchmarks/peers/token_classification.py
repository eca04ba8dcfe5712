"""Entities on words as the second paper names its method: transformers' own token classification.

A control for our fine-tuning, with which it shares only the data and the metric. It takes the
Trainer's defaults, and about 40 minutes on one core.
"""

import tempfile
from typing import Any

from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    Trainer,
    TrainingArguments,
    set_seed,
)

from layerwise.core.base.model_names import MBERT
from layerwise.core.data.corpora import hebrew
from layerwise.core.data.corpora.hebrew import Token
from layerwise.core.training.tagging import metrics
from layerwise.core.training.tagging.labels import IGNORED
from layerwise.core.training.tagging.mentions import LABELS


def main() -> None:
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MBERT)
    gold = {
        split: [[Token(word, label=label) for word, label in its] for its in hebrew.entities(split)]
        for split in hebrew.SPLITS
    }
    examples: Any = {split: [_example(tokenizer, its) for its in gold[split]] for split in gold}
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(
            AutoModelForTokenClassification.from_pretrained(MBERT, num_labels=len(LABELS)),
            TrainingArguments(folder, bf16=True, use_cpu=True, save_strategy="no", report_to=[]),
            DataCollatorForTokenClassification(tokenizer),
            examples["train"],
        )
        trainer.train()
        for split in ("dev", "test"):
            scores, labels, _ = trainer.predict(examples[split])
            tallies: list[metrics.Tally] = []
            for sentence, row, asked in zip(gold[split], scores, labels, strict=True):  # type: ignore[arg-type]
                chosen = zip(sentence, row[asked != IGNORED].argmax(1), strict=True)
                guess = [token._replace(label=LABELS[label]) for token, label in chosen]
                tallies += metrics.nemo(sentence, guess)
            print(f"{split}: {metrics.score(tallies):.3f}")


def _example(tokenizer: Any, sentence: list[Token]) -> dict[str, list[int]]:
    encoded = tokenizer([token.text for token in sentence], is_split_into_words=True)
    words = encoded.word_ids()
    labels = [
        IGNORED if word in (None, before) else LABELS.index(sentence[word].label)
        for before, word in zip([None, *words], words, strict=False)
    ]
    return {**encoded, "labels": labels}


if __name__ == "__main__":
    main()
