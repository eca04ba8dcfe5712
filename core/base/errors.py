"""Mistakes that a user can mend. Each message gives the value, the cause and the remedy."""


class LayerwiseError(Exception):
    """A problem with the input or the setup, told in one line."""


class SentenceError(LayerwiseError):
    """A sentence that cannot be read or scored."""

    def __init__(self, message: str, reason: str = "malformed sentence") -> None:
        super().__init__(message)
        self.reason = reason  # what a corpus run counts the skipped item under


class ModelError(LayerwiseError):
    """A model that cannot be reached, loaded or used in this way."""


class CorpusError(LayerwiseError):
    """A corpus that cannot be fetched or is not the pinned file."""


class DataError(LayerwiseError):
    """A user's file that cannot be read, or does not suit the experiment."""


class NoDataError(LayerwiseError):
    """An experiment that has nothing built in for a language. A sweep passes over it."""


def quoted(value: object, limit: int = 70) -> str:
    """A user's value on one line, short enough to leave room for the remedy."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 1]}…"'


def first_line(error: BaseException) -> str:
    """The gist of a library's error."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
