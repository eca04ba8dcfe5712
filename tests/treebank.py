"""A small treebank of a made-up language, spelt with letters that the tiny models have."""

from itertools import product

NOUNS = {"kat": "Masc", "dun": "Masc", "mira": "Fem", "sola": "Fem"}
VERBS = ("run", "sit", "hop")
ENDINGS = {("Masc", "Sing"): "o", ("Fem", "Sing"): "a", ("Masc", "Plur"): "i", ("Fem", "Plur"): "e"}


def conllu():
    """Subject, "to", another noun, the verb and its object. The verb agrees with the subject."""
    sentences = []
    for (noun, gender), number, other, verb in product(
        NOUNS.items(), ("Sing", "Plur"), NOUNS, VERBS
    ):
        features = f"Gender={gender}|Number={number}"
        rows = [
            (noun.title() + "s" * (number == "Plur"), noun, "NOUN", features, 4, "nsubj"),
            ("to", "to", "ADP", "_", 3, "case"),
            (other, other, "NOUN", f"Gender={NOUNS[other]}|Number=Sing", 1, "nmod"),
            (verb + ENDINGS[gender, number], verb, "VERB", features, 0, "root"),
            ("table", "table", "NOUN", "_", 4, "obj"),
        ]
        lines = [
            f"{n}\t{form}\t{lemma}\t{pos}\t_\t{its}\t{head}\t{relation}\t_\t_"
            for n, (form, lemma, pos, its, head, relation) in enumerate(rows, 1)
        ]
        sentences.append("\n".join(lines) + "\n\n")
    return "".join(sentences)
