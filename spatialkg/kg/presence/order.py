"""The order of a document's events, closed in Allen's algebra."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from spatialkg import reason
from spatialkg.extract.annotation import Period
from spatialkg.kg.claims import NEAR_TIE, LocationClaim, OrderClaim, Origin
from spatialkg.kg.claims.contents import Contents
from spatialkg.kg.claims.statement import Finding
from spatialkg.kg.compact import repeated
from spatialkg.kg.identifiers import Graphs
from spatialkg.kg.quads import describe, holding, iri, link, relation_literal
from spatialkg.ontology.terms import PROV, RDF, SKG
from spatialkg.reason.calculus import ALLEN

__all__ = ["WINDOW", "EventOrdering"]

WINDOW = 24
"""Events are closed in runs of this many, in text order: the closure of a narrative is quadratic."""

_DATED = Origin.GAZETTEER
"""Dates outrank the order that a text suggests, but not a user's correction."""
_BEFORE, _BEFORE_OR_MEETS = ALLEN.mask("<"), ALLEN.mask("<", "m")
_Constraint = tuple[int, int, int, Origin]
_Conclusion = tuple[int, int, int, tuple[int, ...]]


class _Premise(NamedTuple):
    first: int
    second: int
    label: int
    origin: Origin
    sources: tuple[str, ...]
    """A claim, or two dated events."""


class EventOrdering:
    """The accepted and inferred order of a document's events, and the ``conflicts`` among its claims."""

    def __init__(self, contents: Contents) -> None:
        claims = [claim for claim in contents.claims if isinstance(claim, OrderClaim)]
        ordered = {end.iri for claim in claims for end in (claim.subject, claim.object)}
        attended = {claim.event.iri for claim in contents.claims if isinstance(claim, LocationClaim)}
        dated = {name for name in attended if contents.events[name].event.period}
        events = sorted(
            (each for name, each in contents.events.items() if name in ordered or name in dated),
            key=lambda each: each.event.span,
        )
        self._events = [each.node.iri for each in events]
        self._accepted: dict[tuple[int, int], list[_Premise]] = {}
        self._inferred: dict[tuple[int, int], tuple[int, list[str]]] = {}
        self.conflicts: list[Finding] = []
        windows: dict[tuple[int, int], list[_Premise]] = {}
        for start in range(0, len(events), WINDOW):
            for (first, one), (second, other) in combinations(
                enumerate(events[start : start + WINDOW], start), 2
            ):
                if label := _by_dates(one.event.period, other.event.period):
                    premise = _Premise(first, second, label, _DATED, (one.node.iri, other.node.iri))
                    windows.setdefault((first // WINDOW, second // WINDOW), []).append(premise)
        position = {name: index for index, name in enumerate(self._events)}
        for claim in claims:
            first, second = position[claim.subject.iri], position[claim.object.iri]
            label = ALLEN.mask(*claim.relations)
            if first > second:
                first, second, label = second, first, ALLEN.converse(label)
            premise = _Premise(first, second, label, claim.origin, (claim.iri,))
            windows.setdefault((first // WINDOW, second // WINDOW), []).append(premise)
        for (first, second), premises in windows.items():
            self._close(premises, infer=first == second)

    def lines(self, graphs: Graphs) -> Iterator[str]:
        """The order as TriG."""
        for pair in {**self._accepted, **self._inferred}:
            known: tuple[int, ...] = ()
            if premises := self._accepted.get(pair):
                label = ALLEN.universal
                for premise in premises:
                    label &= premise.label
                yield self._fact(
                    pair, label, known, [each.sources[0] for each in premises], graphs, "accepted"
                )
                known = (label,)
            if pair in self._inferred and self._inferred[pair][0] not in known:
                label, sources = self._inferred[pair]
                yield self._fact(pair, label, known, sources, graphs, "inferred")

    def _close(self, premises: list[_Premise], *, infer: bool) -> None:
        events = sorted({end for premise in premises for end in premise[:2]})
        local = {event: index for index, event in enumerate(events)}
        shape = tuple((local[each.first], local[each.second], each.label, each.origin) for each in premises)
        disputes, conclusions = _solve(len(events), shape)
        for conflict in dict.fromkeys(disputes.values()):
            claims = {
                index: premises[index].sources[0] for index in conflict if premises[index].origin != _DATED
            }
            lost = frozenset(claim for index, claim in claims.items() if disputes.get(index) == conflict)
            self.conflicts += [Finding(claims=tuple(claims.values()), disputed=lost)] if lost else []
        for index, premise in enumerate(premises):
            if index not in disputes and premise.origin != _DATED:
                self._accepted.setdefault((premise.first, premise.second), []).append(premise)
        for first, second, label, indexes in conclusions if infer else ():
            sources = dict.fromkeys(source for index in indexes for source in premises[index].sources)
            by_dates = all(premises[index].origin == _DATED for index in indexes)
            self._inferred[events[first], events[second]] = label, [] if by_dates else list(sources)

    def _fact(
        self,
        pair: tuple[int, int],
        label: int,
        known: tuple[int, ...],
        sources: list[str],
        graphs: Graphs,
        origin: str,
    ) -> str:
        """The plain triples of a pair, and a fact that explains them, unless their dates show the reason."""
        first, second = (self._events[index] for index in pair)
        back = holding(ALLEN, ALLEN.converse(label), tuple(map(ALLEN.converse, known)))
        plain = link(first, holding(ALLEN, label, known), second) + link(second, back, first)
        if not sources:
            return plain
        properties = [
            (RDF.type, SKG.Fact),
            (RDF.type, SKG.OrderFact),
            (SKG.origin, getattr(SKG, origin)),
            (SKG.subject, iri(first)),
            (SKG.object, iri(second)),
            (SKG.allen, relation_literal(ALLEN, label)),
            *((PROV.wasDerivedFrom, iri(source)) for source in sources),
        ]
        fact = describe(f"{first}-{second.partition('#')[2]}-{origin}", properties)
        return fact + (repeated(plain, graphs.accepted) if origin == "accepted" else plain)


def _by_dates(one: Period | None, other: Period | None) -> int | None:
    """The order of two events, each somewhere within its period."""
    if one is None or other is None:
        return None
    for earlier, later, turn in ((one, other, int), (other, one, ALLEN.converse)):
        if earlier.latest <= later.earliest:
            return turn(_BEFORE if earlier.latest < later.earliest else _BEFORE_OR_MEETS)
    return None


@lru_cache(1 << 12)
def _solve(size: int, shape: tuple[_Constraint, ...]) -> tuple[dict[int, tuple[int, ...]], list[_Conclusion]]:
    """The disputed constraints with their conflicts, and each pair of which some property is entailed."""
    network = reason.Network(size, [reason.Constraint(*each[:3]) for each in shape], ALLEN)
    admission = reason.admit(network, [reason.Rank((each[3],)) for each in shape], margin=NEAR_TIE)
    stated = {each[:3]: index for index, each in enumerate(shape) if index not in admission.disputes}
    conclusions: list[_Conclusion] = []
    for first in range(size - 1):
        row = admission.network.row(first).tolist()
        for second, label in enumerate(row[first + 1 :], first + 1):
            if (first, second, label) in stated:
                conclusions.append((first, second, label, (stated[first, second, label],)))
            elif holding(ALLEN, label) or holding(ALLEN, ALLEN.converse(label)):
                derivation = admission.network.explain(first, second, label)
                conclusions += [(first, second, label, tuple(derivation.premises))] if derivation else []
    return dict(admission.disputes), conclusions
