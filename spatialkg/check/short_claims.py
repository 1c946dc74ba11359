"""Reads a claim by ``claims.grammar``. What it does not wholly cover is left to ``prose_claims``."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import chain

from spatialkg.check.claim_names import KINDS, Name, Names
from spatialkg.check.displacements import Offset
from spatialkg.check.grammar import Branch, Edge, Grammar, Terminal, tokenize
from spatialkg.check.propositions import (
    RELATION_OF_SENSE,
    AllOf,
    AnyOf,
    Atom,
    Description,
    Not,
    Predication,
    Proposition,
    StatedClaim,
    Unchecked,
    atoms_of,
)
from spatialkg.extract.annotation import Span
from spatialkg.extract.lang.en.relations import SENSES
from spatialkg.extract.measures import Distance, Heading, find_distances, find_headings

__all__ = ["MOST_TOKENS", "is_plain", "read_claim"]

MOST_TOKENS = 100
"""A longer claim is not read."""

_LONGEST_NAME = 14
_SENSE_OF = {f"{form}_{name}": sense for name, sense in SENSES.items() for form in ("Is", "Does")}
_RELATIONS = {
    Predication.IN: ("In", "Of", "Has", "Demonym", "Somewhere"),
    Predication.WHOLLY_IN: ("Whole",),
    Predication.PARTLY_IN: ("Split",),
    Predication.AT_LEAST_PARTLY_IN: ("Portion", "Mostly"),
    Predication.ON: ("On",),
    Predication.CAPITAL_OF: ("Capital",),
    Predication.IN_PART_OF: ("Region",),
    Predication.BORDERS: ("Border", "Bordered", "Adjacent", "Meet", "Frontier", "Surrounds", "Surrounded"),
    Predication.NEIGHBOURS: ("Neighbouring",),
    Predication.SAME: ("Identical",),
    Predication.FURTHER: ("Further",),
    Predication.NEAR: ("Far",),
}
_RELATION_OF = {tag: relation for relation, tags in _RELATIONS.items() for tag in tags} | {
    tag: RELATION_OF_SENSE[sense.name] for tag, sense in _SENSE_OF.items()
}
_CONVERSE = {"Has", *(tag for tag, sense in _SENSE_OF.items() if sense.converse)}
_UNCHECKED = {
    "what kind of place {} is": ("Unchecked", "Superlative"),
    "in which part {} lies": ("Somewhere",),
    "how much of {} lies there": ("Mostly",),
    "whether one place surrounds another": ("Surrounds", "Surrounded"),
}
_NEGATIONS = ("Not", "No", "Nor", "Cannot", "Far")


class _AmbiguousError(Exception):
    """The words can be grouped in more than one way, as in "not in Spain and Italy"."""


def read_claim(text: str, within: Span, names: Names) -> list[StatedClaim] | None:
    """The claims that a stretch of ``text`` makes, or None if the grammar does not cover all of it."""
    tokens = list(tokenize(text, within.start, within.end))
    if not 0 < len(tokens) <= MOST_TOKENS:
        return None
    tree = _grammar().parse("Claim", tokens, _Terminals(text, within, tokens, names).by_name())
    if tree is None:
        return None
    try:
        said = AllOf(tuple(_clause(clause) for clause in tree.find("Clause")))
    except _AmbiguousError:
        return [StatedClaim(within, Unchecked('it is unclear how far its "not" or "or" reaches'))]
    conjuncts = list(_conjuncts(Not(said) if tree.child("Denial") else said))
    if len(conjuncts) == 1:
        return [StatedClaim(within, conjuncts[0])]
    return [StatedClaim(_extent(text, conjunct), conjunct) for conjunct in conjuncts]


def is_plain(text: str, sentence: Span, places: Sequence[Span]) -> bool:
    """Whether the grammar knows each common word of a sentence outside ``places``. This is cheap to ask."""
    stretch = text, sentence.start, sentence.end
    words = (each for each in tokenize(*stretch) if each.text.islower() and each.text not in _vocabulary())
    strays = (word for word in words if not any(span.contains(word) for span in places))
    if (first := next(strays, None)) is None:
        return True
    measures = [each.span for find in (find_headings, find_distances) for each in find(*stretch)]
    return all(any(span.contains(stray) for span in measures) for stray in chain([first], strays))


@cache
def _vocabulary() -> frozenset[str]:
    return _grammar().words.union(["n't", "n’t", "’s"], *map(str.split, KINDS))


def _conjuncts(proposition: Proposition) -> Iterator[Proposition]:
    """The claims of a conjunction. What cannot be checked stays with the claim that it qualifies."""
    if isinstance(proposition, AllOf) and not any(isinstance(part, Unchecked) for part in proposition.parts):
        for part in proposition.parts:
            yield from _conjuncts(part)
    else:
        yield proposition


def _extent(text: str, proposition: Proposition) -> Span:
    spans = [name.span for atom, _ in atoms_of(proposition) for name in (atom.subject, atom.object)]
    return Span.of(text, min(span.start for span in spans), max(span.end for span in spans))


@cache
def _grammar() -> Grammar:
    wordings = {f"Is_{name}": sense.phrases for name, sense in SENSES.items()}
    wordings |= {f"Does_{name}": (*sense.verbs, *sense.plural_verbs) for name, sense in SENSES.items()}
    rules = [f"{tag} = {' | '.join(each).replace('-', ' - ')}" for tag, each in wordings.items() if each]
    for rule, form in (("sense_phrase", "Is_"), ("sense_verb", "Does_")):
        rules.append(
            f"{rule} = " + " | ".join(f"<{t}>" for t in wordings if wordings[t] and t.startswith(form))
        )
    written = files(__package__).joinpath("claims.grammar").read_text(encoding="utf-8")
    return Grammar("\n".join([written, *rules]))


class _Terminals:
    """The names, nouns, distances and compass points that start at each token of a claim."""

    def __init__(self, text: str, within: Span, tokens: list[Span], names: Names) -> None:
        self._text, self._within, self._tokens, self._names = text, within, tokens, names

    def by_name(self) -> dict[str, Terminal]:
        stretch = self._text, self._within.start, self._within.end
        headings = find_headings(*stretch)
        return {
            "Name": self._name,
            "Demonym": self._demonym,
            "Kind": self._kind,
            "Distance": self._among(find_distances(*stretch)),
            "Heading": self._among(heading for heading in headings if not heading.adjectival),
            "Side": self._among(heading for heading in headings if heading.adjectival),
        }

    def _phrases(self, start: int, longest: int) -> Iterator[tuple[int, Span]]:
        for end, last in enumerate(self._tokens[start : start + longest], start + 1):
            yield end, Span.of(self._text, self._tokens[start].start, last.end)

    def _name(self, start: int) -> Iterator[Edge]:
        cased = not self._within.text.islower()
        for end, phrase in self._phrases(start, _LONGEST_NAME):
            if name := self._names.read(phrase, cased=cased):
                # One name beats two ("Trinidad and Tobago"), and a list beats a far-fetched "town, state".
                yield Edge(end, name, 10 if not name.candidates else 3 if name.far_fetched else 1)

    def _demonym(self, start: int) -> Iterator[Edge]:
        for end, phrase in self._phrases(start, 3):
            if name := self._names.demonym(phrase):
                yield Edge(end, name, 1)

    def _kind(self, start: int) -> Iterator[Edge]:
        for end, phrase in self._phrases(start, 3):
            if phrase.text.lower() in KINDS:
                # A capitalised noun is rather the end of a name: "Cumberland County".
                yield Edge(end, phrase.text.lower(), 0.5 * phrase.text.istitle())

    def _among(self, found: Iterable[Distance | Heading]) -> Terminal:
        ends = {token.end: end for end, token in enumerate(self._tokens, 1)}
        edges = {m.span.start: [Edge(ends[m.span.end], m)] for m in found if m.span.end in ends}
        return lambda start: edges.get(self._tokens[start].start, [])


def _clause(clause: Branch) -> Proposition:
    subject = next(clause.find("Subject", "Pair", "Journey"))
    names: list[Name] = [node.value for node in subject.find("Name")]
    if subject.tag != "Subject":
        return _predicate(names[0], clause.children[0], [names[1]])
    if inverted := clause.child("Inverted"):
        predicates = [inverted]
    else:
        predicates = list((clause.child("Question") or clause).children)
    negated = subject.child("Nor")
    if negated and any(next(node.find(*_NEGATIONS), None) for node in predicates if node is not subject):
        raise _AmbiguousError
    each = tuple(_predicates(name, predicates) for name in names)
    return Not(AnyOf(each)) if negated else AnyOf(each) if subject.child("Or") else AllOf(each)


def _predicates(subject: Name, nodes: list[Branch]) -> Proposition:
    """All that a clause says of one subject."""
    said: list[Proposition] = []
    previous = Branch("")
    for node in nodes:
        if node.tag in ("Subject", "But"):
            continue
        if node.tag in ("Ellipsis", "Contrast") and not node.child(*_RELATION_OF, "Heading", "Distance"):
            # "in Austria, not Germany" repeats the relation.
            kept = (child for child in previous.children if child.tag not in ("Object", "Or", *_NEGATIONS))
            node = replace(node, children=(*kept, *node.children))
        proposition = _predicate(subject, node)
        after_negation = node.tag == "Ellipsis" and previous.child("Not", "Nor", "Cannot")
        if after_negation and node.child("Or"):
            proposition = Not(proposition)
            node = replace(node, children=(Branch("Nor"), *node.children))
        elif after_negation and not node.child("But", "Nor", "Not"):
            raise _AmbiguousError
        elif node.child("Or"):
            if len(said) > 1 and not previous.child("Or"):
                raise _AmbiguousError
            proposition = AnyOf((said.pop(), proposition))
        said.append(proposition)
        previous = node
    return AllOf(tuple(said))


def _predicate(subject: Name, node: Branch, objects: list[Name] | None = None) -> Proposition:
    """One predicate, with its negation and its list of objects."""
    listing = node.child("Object", "Owner") or Branch("", (node.child("Demonym") or Branch(""),))
    objects = objects or [name.value for name in listing.find("Name", "Demonym")]
    negations = [child for child in node.children if child.tag in _NEGATIONS]
    negations += [*listing.find("Nor"), *(no for part in node.find("Portion") for no in part.find("No"))]
    alternatives = listing.child("Or", "Nor")
    if len(negations) > 1 or (negations and len(objects) > 1 and not alternatives):
        raise _AmbiguousError
    marker = node.child(*_RELATION_OF)
    relation = _RELATION_OF[marker.tag] if marker else Predication.OFFSET
    converse = marker is not None and marker.tag in _CONVERSE
    if relation is Predication.IN and len(objects) > 1 and not (alternatives or converse):
        relation = Predication.AT_LEAST_PARTLY_IN  # "in both Europe and Asia"
    description = None
    if (kind := node.child("Kind")) and converse:
        subject = subject.of_kind(KINDS[kind.value])
    elif kind:
        description = Description(
            kind.value, *(bool(node.child(tag)) for tag in ("Small", "Large", "Insular"))
        )
    elif relation is Predication.CROSSES and not converse:
        subject = subject.as_feature()
    offset = _offset(marker if marker and marker.tag == "Region" else node)
    atoms = tuple(
        Atom(other, relation, subject, offset)
        if converse
        else Atom(subject, relation, other, offset, description)
        for other in objects
    )
    said = AllOf((AnyOf(atoms) if alternatives else AllOf(atoms), *_additions(subject, node, objects)))
    return Not(said) if negations else said


def _offset(node: Branch) -> Offset:
    heading, distance = node.child("Heading", "Side"), node.child("Distance")
    point, due = (heading.value.point, heading.value.due) if heading else (None, False)
    return Offset(point, distance.value if distance else None, due)


def _additions(subject: Name, node: Branch, objects: list[Name]) -> Iterator[Proposition]:
    """What a predicate says besides its main relation."""
    for question, tags in _UNCHECKED.items():
        if node.child(*tags):
            yield Unchecked(f"{question.format(subject.span.text)} cannot be checked")
    if toward := node.child("Toward"):
        # Writers differ on which of the two is then to the west, so the other sense is left open.
        sides = AllOf(tuple(Atom(other, Predication.OFFSET, subject, _offset(toward)) for other in objects))
        yield AnyOf((sides, Unchecked("the side of a border can be meant in two ways")))
