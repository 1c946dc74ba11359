"""Claims, and the steps of reasoning between them, in plain words."""

from collections.abc import Sequence
from itertools import pairwise

from spatialkg.check.displacements import kilometres
from spatialkg.check.propositions import AllOf, AnyOf, Atom, Not, Predication, Proposition, Unchecked
from spatialkg.check.verdict import Evidence
from spatialkg.extract.annotation import Certainty
from spatialkg.extract.certainty import is_certain
from spatialkg.extract.measures import POINTS, point_name
from spatialkg.kg.claims import (
    Claim,
    EventClaim,
    LocationClaim,
    Node,
    OrderClaim,
    Origin,
    RelationClaim,
    RelativeClaim,
)
from spatialkg.reason.calculus import ALLEN, RCC8

__all__ = ["evidence_of", "outward", "proposition_in_words", "relation_in_words", "sentence_of", "steps_of"]

_CERTAINTIES = {
    Certainty.CERT_YES: "is",
    Certainty.PROB_YES: "is probably",
    Certainty.PROB_NO: "is probably not",
    Certainty.CERT_NO: "is not",
}
_SIDES = {"ABOVE": "above", "BELOW": "below", "FRONT": "in front of", "BEHIND": "behind"}
_PREDICATES = {
    Predication.IN: "is in",
    Predication.WHOLLY_IN: "is entirely in",
    Predication.PARTLY_IN: "is partly in",
    Predication.AT_LEAST_PARTLY_IN: "is at least partly in",
    Predication.ON: "is on",
    Predication.CAPITAL_OF: "is the capital of",
    Predication.IN_PART_OF: "is in the {offset} of",
    Predication.CROSSES: "shares a part with",
    Predication.INTERSECTS: "intersects",
    Predication.OUTSIDE: "is outside",
    Predication.BORDERS: "borders",
    Predication.NEIGHBOURS: "borders",
    Predication.DISCONNECTED: "is apart from",
    Predication.SAME: "is the same as",
    Predication.OFFSET: "is {offset} of",
    Predication.FURTHER: "is further {offset} than",
    Predication.NEAR: "is near",
    Predication.ON_BORDER: "is on the border with",
}


def relation_in_words(subject: str, relation: int, target: str) -> str:
    """An RCC8 label as a sentence.

    >>> relation_in_words("Kenya", RCC8.mask("EC"), "Uganda")
    'Kenya borders Uganda'
    """
    return f"{subject} {RCC8.describe(relation)} {target}"


def sentence_of(claim: Claim) -> str:
    """What a claim was understood to say."""
    subject, target = claim.subject.label, claim.object.label
    if isinstance(claim, RelationClaim):
        return relation_in_words(subject, claim.relations, target)
    if isinstance(claim, OrderClaim):
        return f'"{subject}" {ALLEN.describe(ALLEN.mask(*claim.relations))} "{target}"'
    if isinstance(claim, EventClaim):
        return f'"{subject}" {_CERTAINTIES[claim.certainty]} {"near" if claim.near else "at"} {target}'
    if isinstance(claim, LocationClaim):
        where = f"{'near' if claim.near else 'at'} {target}"
        labels = {
            anchor: label for anchor, label in claim.labels.items() if is_certain(label)
        } or claim.labels
        times = (f"{_CERTAINTIES[label]} {where} {anchor}" for anchor, label in labels.items())
        return f'{subject} {" and ".join(times)} "{claim.event.label}"'
    assert isinstance(claim, RelativeClaim)
    distance = "" if claim.distance_m is None else f"{kilometres(claim.distance_m)} "
    if claim.direction in POINTS:
        return f"{subject} is {distance}{point_name(claim.direction)} of {target}"
    return (
        f"{subject} is {distance}{_SIDES.get(claim.direction or '', 'from' if distance else 'near')} {target}"
    )


def proposition_in_words(proposition: Proposition) -> str:
    """What a sentence was understood to say."""
    match proposition:
        case Unchecked():
            return ""
        case Not(part):
            return f"it is not so that {proposition_in_words(part)}"
        case AllOf(parts) | AnyOf(parts):
            joint = " and " if isinstance(proposition, AllOf) else " or "
            return joint.join(filter(None, map(proposition_in_words, parts)))
        case Atom(subject, relation, target, offset, description):
            words = [offset.distance.span.text] if offset.distance else []
            predicate = _PREDICATES[relation] if offset.point or not words else "is {offset} from"
            words += [point_name(offset.point)] if offset.point else []
            kind = (
                f", said to be {'an' if description.noun[0] in 'aeiou' else 'a'} {description.noun},"
                if description
                else ""
            )
            return f"{subject.span.text}{kind} {predicate.format(offset=' '.join(words))} {target.span.text}"


def evidence_of(claim: Claim, *, disputed: bool = False) -> Evidence:
    """A claim in words, with its document and quote."""
    source = (
        "measurement" if isinstance(claim, RelationClaim) and claim.measured else claim.origin.name.lower()
    )
    return Evidence(
        sentence_of(claim),
        source,
        claim.document,
        claim.quote,
        claim.start,
        claim.end,
        claim.line,
        claim.confidence,
        disputed,
        None if claim.origin is Origin.GAZETTEER else claim.document_iri,
    )


def outward(claims: Sequence[Claim], start: str) -> list[Claim]:
    """``claims`` in the order in which they lead away from the place ``start``."""
    reached, rest, ordered = {start}, list(claims), []
    while linked := [claim for claim in rest if {claim.subject.iri, claim.object.iri} & reached]:
        ordered += linked
        rest = [claim for claim in rest if claim not in linked]
        reached.update(node.iri for claim in linked for node in (claim.subject, claim.object))
    return ordered + rest


def steps_of(premises: Sequence[RelationClaim], a: str, b: str, relation: int) -> list[str]:
    """The compositions by which ``premises`` show that the places ``a`` and ``b``, IRIs, have ``relation``.

    Each step reads: "clinic is inside Kisumu, and Kisumu is in Kenya, so clinic is inside Kenya".
    """
    nodes: dict[str, Node] = {node.iri: node for claim in premises for node in (claim.subject, claim.object)}
    if len(premises) < 2 or a not in nodes or b not in nodes:
        return []
    from spatialkg.reason import Constraint, Network

    number = {iri: index for index, iri in enumerate(nodes)}
    labels = [node.label for node in nodes.values()]
    constraints = [Constraint(number[c.subject.iri], number[c.object.iri], c.relations) for c in premises]
    network = Network(len(nodes), constraints)
    derivation = network.is_consistent() and network.explain(number[a], number[b], relation)
    if not derivation:
        return []

    def said(source: int, label: int, target: int) -> str:
        return f"{labels[source]} {RCC8.describe(label)} {labels[target]}"

    start = number[a]
    steps = [
        f"{said(start, before.entailed, before.target)}, and {said(step.source, step.label, step.target)}, "
        f"so {said(start, step.entailed, step.target)}"
        for chain in derivation.chains
        for before, step in pairwise(chain)
    ]
    if derivation.by_cases or len(derivation.chains) > 1:
        how = "in every case that these leave open" if derivation.by_cases else "taken together"
        steps.append(f"{how}, {said(start, network.relation(start, number[b]), number[b])}")
    return steps
