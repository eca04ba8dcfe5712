"""A word's other forms, as far as a treebank attests them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...text.words import cased_like
from .trees import Node, Tree

Features = Mapping[str, str]
_CLERICAL = ("Typo", "Abbr", "Foreign", "Style", "Echo")
# Many languages mark these in only a part of a paradigm: the Russian plural has no gender.
_PARTLY_MARKED = ("Gender", "Animacy")


class Paradigms:
    def __init__(self, trees: Iterable[Tree]) -> None:
        self._cells: dict[tuple[str, str], Counter[tuple[str, tuple[tuple[str, str], ...]]]]
        self._cells = defaultdict(Counter)
        for tree, node in ((one, node) for one in trees for node in one.nodes):
            odd = any(name in node.features for name in _CLERICAL)
            if node.lemma != "_" and not odd and in_token(tree, node, node.form):
                cell = node.form.lower(), tuple(sorted(node.features.items()))
                self._cells[_lexeme(node)][cell] += 1
        self._found: dict[object, str | None] = {}

    def changed(self, node: Node, feature: str, value: str) -> str | None:
        """The word with one feature changed.

        None unless the new form is unambiguous: it must never occur with the old value.
        """
        wanted = {**node.features, feature: value}
        key = _lexeme(node), node.features.get(feature), feature, tuple(wanted.items())
        if key not in self._found:
            cells = [
                (form, dict(features), n) for (form, features), n in self._cells[key[0]].items()
            ]
            same = {
                form
                for form, features, _ in cells
                if _fits(features, {**wanted, feature: node.features[feature]}, feature)
            }
            fitting = [
                (n, form)
                for form, features, n in cells
                if _fits(features, wanted, feature)
                and _may_have(wanted.get("Gender"), [x for f, x, _ in cells if f == form])
            ]
            best = max(fitting, default=(0, None))[1]
            self._found[key] = None if best in same else best
        found = self._found[key]
        return cased_like(node.form, found) if found and found != node.form.lower() else None

    def forms(self, node: Node, feature: str, value: str, context: Features) -> Counter[str]:
        """How often each form of the word occurs with this value, and its other features.

        `context` settles what the word leaves open, as the gender of a Russian plural.
        """
        wanted = {**node.features, **context, feature: value}
        found: Counter[str] = Counter()
        for (form, features), count in self._cells[_lexeme(node)].items():
            if _fits(dict(features), wanted, feature):
                found[form] += count
        return found

    def usual_features(self, node: Node, form: str) -> dict[str, set[str]]:
        """The values that a form of the word has at least half as often as its commonest."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for (spelling, features), count in self._cells[_lexeme(node)].items():
            for name, values in features if spelling == form else ():
                counts[name].update(dict.fromkeys(values.split(","), count))
        return {
            name: {value for value, count in values.items() if 2 * count >= max(values.values())}
            for name, values in counts.items()
        }


def in_token(tree: Tree, node: Node, form: str) -> str | None:
    """The node's surface token with `form` in the node's place, as after a Hebrew prefix."""
    token = tree.surface(node)
    # A pronoun inside a token is a suffix or a clitic, which is not spelt as the word is.
    if not token.endswith(node.form) or (node.pos == "PRON" and token != node.form):
        return None
    return token.removesuffix(node.form) + form


def _lexeme(node: Node) -> tuple[str, str]:
    # Treebanks differ over whether "he" and "she" share a lemma. Their features pair them anyway.
    personal = node.pos == "PRON" and "Person" in node.features
    return "" if personal else node.lemma.lower(), node.pos


def _fits(features: Features, wanted: Features, changed: str) -> bool:
    for name in features.keys() | wanted.keys():
        if name in features and name in wanted:
            if not set(features[name].split(",")) & set(wanted[name].split(",")):
                return False
        elif name == changed or name not in _PARTLY_MARKED:
            return False
    return True


def _may_have(gender: str | None, cells: Sequence[Features]) -> bool:
    """A form that is only ever marked as one gender has it too where the mark was left out."""
    marked = {
        value
        for features in cells
        if "Gender" in features
        for value in features["Gender"].split(",")
    }
    return not (gender and marked) or bool(marked & set(gender.split(",")))
