"""Training a WordPiece vocabulary, as BERT's is."""

from collections.abc import Iterable

from tokenizers import Tokenizer, trainers

from ..engine.tokenizer_files import SPECIAL_TOKENS, wordpiece


def train(texts: Iterable[str], size: int) -> Tokenizer:
    """A cased tokenizer of `size` entries, or of fewer if the text has no more to give."""
    trainer = trainers.WordPieceTrainer(
        vocab_size=size,
        special_tokens=SPECIAL_TOKENS,
        # Each letter takes two entries, to begin a word and to go on with one.
        limit_alphabet=(size - len(SPECIAL_TOKENS)) // 2,
        show_progress=False,
    )
    tokenizer = wordpiece({token: index for index, token in enumerate(SPECIAL_TOKENS)})
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer
