"""Entity files: a word and its label on each line, and an empty line after each sentence."""

from itertools import groupby

import regex

from ...base.errors import DataError, quoted
from ...text.words import normalise
from .data import Tagged
from .rows import Row

ROW = regex.compile(r"(.*\S)\s+(O|[BIMELSU]-\S+)\s*")
_NEW_DOCUMENT = "-DOCSTART-"


def read(lines: list[str], name: str) -> tuple[list[Row], list[Tagged]]:
    """Of several columns, the first is the word and the last its label, as in CoNLL-2003."""
    lines = ["" if line.startswith(_NEW_DOCUMENT) else line.strip() for line in lines]
    # Where only some lines have a third field, that is a word with a space in it.
    in_columns = len({len(line.split()) for line in lines if line}) == 1
    rows, sentences = [], []
    for filled, group in groupby(enumerate(lines, 1), lambda line: bool(line[1])):
        if filled:
            numbered = list(group)
            tagged = [_labelled(line, number, name, in_columns) for number, line in numbered]
            sentences.append(tagged)
            rows.append(Row(numbered[0][0], {"sentence": " ".join(word for word, _ in tagged)}))
    if sentences and all(word.isdigit() for tagged in sentences for word, _ in tagged):
        raise DataError(
            f"The first column of {quoted(name)} holds numbers, from line {rows[0].line} on. "
            "Keep two columns: the word, and then its label."
        )
    return rows, sentences


def _labelled(line: str, number: int, name: str, in_columns: bool) -> tuple[str, str]:
    if not (match := ROW.fullmatch(line)):
        raise DataError(
            f"Line {number} of {quoted(name)} is {quoted(line, 40)}, which is not a word "
            "and a label such as O or B-PER. Mend that line."
        )
    word = match[1].split()[0] if in_columns else match[1].partition("\t")[0]
    return normalise(word), match[2]
