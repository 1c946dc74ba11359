"""A pair of roles (x, y), and its features in Table 5 of Blanco and Vempala (2015)."""

from collections.abc import Iterator
from dataclasses import dataclass

from spatialkg.extract.classifiers.constituents import Constituent, common_subsumer, path
from spatialkg.extract.syntax import Argument, Predicate, Sentence

__all__ = ["LEXICAL", "SEMANTIC", "SYNTACTIC", "Pair", "Values", "features"]

Values = dict[int, str]
"""Features by their number in Table 5. One that has no value is left out. Feature 0 is the anchor."""

LEXICAL, SYNTACTIC, SEMANTIC = range(1, 14), range(14, 30), range(30, 102)

# The paper has room for ten roles, and does not say which.
_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-LOC", "ARGM-TMP", "ARGM-DIR", "ARGM-NEG", "ARGM-MOD")
_LONG = 10


@dataclass(frozen=True, slots=True)
class Pair:
    """The question "is x at y?", which is anchored to ``y_predicate``."""

    sentence: Sentence
    x_predicate: Predicate
    x: Argument
    y_predicate: Predicate
    y: Argument


def features(pair: Pair) -> Values:
    """Features 1 to 101. Each is categorical."""
    x, y = (Constituent.over(pair.sentence, one.start, one.end) for one in (pair.x, pair.y))
    values = (*_lexical(x, y), *_syntactic(x, y), *_semantic(pair))
    numbered = zip((*LEXICAL, *SYNTACTIC, *SEMANTIC), values, strict=True)
    return {number: str(value) for number, value in numbered if value is not None}


def _lexical(x: Constituent, y: Constituent) -> Iterator[object]:
    words = x.sentence.words
    for index in (x.first, y.first, x.end - 1, y.end - 1):
        yield from (words[index].text.lower(), words[index].xpos)
    yield from (min(node.end - node.first, _LONG) for node in (x, y))
    yield from ("-".join(label for _, label in node.children) for node in (x, y))
    yield x.first < y.first


def _syntactic(x: Constituent, y: Constituent) -> Iterator[object]:
    yield from (x.category, y.category)
    for node in (x, y):
        yield from (node.head.text.lower(), node.head.xpos)
    settings = [_setting(node) for node in (x, y)]
    for setting in settings:
        yield from setting[:2]
    for setting in settings:
        yield from setting[2:]
    yield from (common_subsumer(x, y).category, path(x, y))


def _setting(node: Constituent) -> tuple[object, ...]:
    """The left and right siblings, the parent, and the node's position among that parent's children."""
    if (parent := node.parent) is None:
        return None, None, None, None
    heads, labels = zip(*parent.children, strict=True)
    index = heads.index(node.head)
    return (None, *labels)[index], (*labels, None)[index + 1], parent.category, index


def _semantic(pair: Pair) -> Iterator[object]:
    sentence, predicates = pair.sentence, (pair.x_predicate, pair.y_predicate)
    for predicate in predicates:
        yield from (sentence.words[predicate.word].text.lower(), sentence.words[predicate.word].xpos)
    yield from (pair.x.role, pair.x_predicate.word == pair.y_predicate.word)
    ordered = [sorted(predicate.arguments, key=lambda one: one.start) for predicate in predicates]
    for arguments in ordered:
        yield from (arguments[0].role, arguments[-1].role) if arguments else (None, None)
    filled = [
        next(((index, one) for index, one in enumerate(arguments) if one.role == role), None)
        for arguments in ordered
        for role in _ROLES
    ]
    yield from (True if found else None for found in filled)
    for found in filled:
        yield found[0] if found else None
        yield Constituent.over(sentence, found[1].start, found[1].end).category if found else None
    for inner, arguments in zip((pair.x, pair.y), reversed(ordered), strict=True):
        yield next((one.role for one in arguments if one.start <= inner.start and inner.end <= one.end), None)
