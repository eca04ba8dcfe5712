"""Russian words that can be a verb or a noun. The sentences are model-written."""

import pytest

from layerwise.core.data.treebanks import trees
from layerwise.core.languages import russian
from layerwise.core.text.words import lexical_words


@pytest.mark.parametrize(
    ("sentence", "word", "role"),
    [
        ("Мама мыла раму.", "мыла", "verb"),
        ("Вчера мыла окна соседка.", "мыла", "verb"),
        ("Мама купила кусок мыла.", "мыла", "noun"),
        ("Мама пришла и пила чай.", "пила", "verb"),
        ("Мама пила чай, а папа спал.", "пила", "verb"),
        ("Мама купила хлеба и мыла.", "мыла", "noun"),
        ("Острая пила режет дерево.", "пила", "noun"),
        ("Они стали друзьями.", "стали", "verb"),
        ("Нож сделан из стали.", "стали", "noun"),
        ("Мы будем печь блины.", "печь", "verb"),
        ("Дед сложил печь.", "печь", "noun"),
        ("Я мою посуду.", "мою", "verb"),
        ("Я взял мою книгу.", "мою", ""),
    ],
)
def test_the_clause_decides(sentence, word, role):
    assert {m.form: m.role for m in russian.analyse(sentence)}[word] == role


def test_the_clause_beats_the_first_parse_on_a_treebanks_tags(corpora):
    def mistakes(analyser):
        count = 0
        for tree in trees.read("*/ru_pud-*"):
            words = (word.span for word in lexical_words(tree.text))
            roles = dict(zip(words, (m.role for m in analyser(tree.text)), strict=True))
            count += sum(
                (node.pos, roles.get(tree.tokens[node.token]))
                in {("VERB", "noun"), ("NOUN", "verb")}
                for node in tree.nodes
            )
        return count

    assert mistakes(russian.analyse) < 0.7 * mistakes(russian.first_parses)
