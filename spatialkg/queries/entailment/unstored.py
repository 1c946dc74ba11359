"""The triples that a store entails but does not hold: disjointness, and absences.

Terms are written as in N-Triples. ``None`` in place of a set of terms stands for any term.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from pyoxigraph import NamedNode

from spatialkg.errors import LimitError
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.properties import PROPERTIES
from spatialkg.ontology.terms import RDF, SKG
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.kg.presence.absences import Absence, Absences

__all__ = [
    "ENTITY",
    "FACT_PROPERTIES",
    "MAX_ENTAILED",
    "PLACE",
    "RELATIONS",
    "Terms",
    "Triple",
    "Unstored",
    "sample_sizes",
]

MAX_ENTAILED = 500_000
"""The most unstored triples that one query may need."""

T = TypeVar("T")
Terms = set[str] | None
Triple = tuple[str, str, str]

RELATIONS = {str(name): relations for name, relations in PROPERTIES.items() if relations & rcc.DC}
"""The properties that can hold of places that are apart, which is when they are not stored."""

FACT_PROPERTIES: dict[str, Terms] = {
    str(name): None if values is None else set(map(str, values))
    for name, values in {
        RDF.type: [SKG.Absence],
        SKG.absenceCertainty: [SKG.certNO, SKG.probNO],
        SKG.absenceAnchor: [SKG.before, SKG.during, SKG.after],
        SKG.absentee: None,
        SKG.absentFrom: None,
        SKG.absenceEvent: None,
        SKG.absenceClaim: None,
    }.items()
}
"""The properties of an absence, with their values where those are few. No triple points at one."""

ENTITY, PLACE = str(SKG.absentee), str(SKG.absentFrom)
_RANGES = {ENTITY: SKG.Entity, str(SKG.absenceEvent): SKG.Event, str(SKG.absenceClaim): SKG.LocationClaim}
_PLACES: WeakKeyDictionary[Snapshot, frozenset[str]] = WeakKeyDictionary()


def _iris(terms: Iterable[str]) -> list[str]:
    return sorted(term[1:-1] for term in terms if term.startswith("<"))


def sample_sizes(rows: int) -> list[int]:
    """How many triples to try, before all of them, for a query that any so many rows answer."""
    most = max(1, MAX_ENTAILED // 100)
    return sorted({min(size, most) for size in (rows + rows // 8 + 2, 4 * rows + 20, most)})


class Unstored:
    """Derives triples for one query, and stops it at ``MAX_ENTAILED``. A ``sample`` is of so many."""

    def __init__(self, snapshot: Snapshot, *, sample: int | None = None) -> None:
        self._snapshot = snapshot
        self._most = sample
        self.cut_short = False
        self._left = MAX_ENTAILED
        self._absence = cache(lambda iri: self._derived.named(iri))

    def counted(self, answers: Iterable[T], triples: int = 1) -> Iterator[T]:
        """The answers to some patterns, each counted against the limit as so many triples."""
        for number, answer in enumerate(answers):
            if number == self._most:
                self.cut_short = True
                return
            self._spend(triples)
            yield answer

    def _spend(self, triples: int) -> None:
        self._left -= triples
        if self._left < 0 and self._most is None:
            raise LimitError(
                f"the answer needs more than {MAX_ENTAILED:,} entailed triples about disjoint places or "
                "absences. Name a place or an entity; entailment 'none' reads only what is stored"
            )

    @cached_property
    def _derived(self) -> "Absences":
        from spatialkg.kg.presence.absences import Absences

        return Absences(self._snapshot)

    @property
    def _places(self) -> frozenset[str]:
        if self._snapshot not in _PLACES:
            _PLACES[self._snapshot] = frozenset(self._snapshot.places())
        return _PLACES[self._snapshot]

    def is_affordable(self, starts: Terms) -> bool:
        """Whether relating these places to all others stays well inside the limit."""
        return starts is not None and len(starts) * len(self._places) * 5 <= MAX_ENTAILED

    def places(self) -> list[str]:
        """All the places of the store."""
        return [f"<{iri}>" for iri in self._places]

    def values(self, name: str) -> Collection[str]:
        """All that a property of an unstored fact could point at."""
        if name == PLACE:
            return self.places()
        if few := FACT_PROPERTIES[name]:
            return few
        return {str(quad.subject) for quad in self._snapshot.dataset.triples(None, RDF.type, _RANGES[name])}

    def is_fact(self, term: str) -> bool:
        """Whether a term names an unstored fact."""
        return any(map(self._absence, _iris([term])))

    def relations(self, names: Collection[str], subjects: Terms, objects: Terms) -> Iterator[Triple]:
        """The triples with one of the ``RELATIONS`` in ``names``, from ``subjects`` to ``objects``."""
        first, second = (
            self._places if terms is None else self._places.intersection(_iris(terms))
            for terms in (subjects, objects)
        )
        turned = len(second) < len(first)  # The relations are symmetric, so start from the fewer.
        if turned:
            first, second = second, first
        for start in sorted(first):
            stored = {name: self._stored_ends(start, name, turned) for name in names}
            for end, label in self._separated(start, second):
                for name in names:
                    if label and rcc.entails(label, RELATIONS[name]) and f"<{end}>" not in stored[name]:
                        yield (f"<{end}>", name, f"<{start}>") if turned else (f"<{start}>", name, f"<{end}>")

    def _separated(self, start: str, ends: frozenset[str]) -> Iterator[tuple[str, int | None]]:
        if len(ends) * 20 < len(self._places):
            return ((end, self._snapshot.separation(start, end)) for end in sorted(ends))
        return ((end, label) for end, label in self._snapshot.separated(start) if end in ends)

    def _stored_ends(self, start: str, name: str, turned: bool) -> set[str]:
        node = NamedNode(name[1:-1])
        pattern = (None, node, NamedNode(start)) if turned else (NamedNode(start), node, None)
        quads = self._snapshot.dataset.triples(*pattern)
        return {str(quad.subject if turned else quad.object) for quad in quads}

    def facts(self, subjects: Terms, wanted: Mapping[str, set[str]]) -> Iterator[list[Triple]]:
        """The triples of each fact among ``subjects`` that has a wanted value for every property given."""
        for absence in self._absences(subjects, wanted):
            subject = f"<{absence.iri}>"
            triples = [(subject, str(name), str(value)) for name, value in absence.properties()]
            if all(any(p == name and o in values for _, p, o in triples) for name, values in wanted.items()):
                yield triples

    def _absences(self, subjects: Terms, wanted: Mapping[str, set[str]]) -> Iterable["Absence"]:
        if subjects is not None:
            return filter(None, map(self._absence, _iris(subjects)))
        entities, places = wanted.get(ENTITY), wanted.get(PLACE)
        for name, values in wanted.items():
            if (possible := FACT_PROPERTIES[name]) and possible.isdisjoint(values):
                return ()
            if entities is None and not possible and name != PLACE:
                entities = self._entities_with(name, values)
        return self._derived.find(
            None if entities is None else _iris(entities),
            None if places is None else sorted(self._places.intersection(_iris(places))),
        )

    def _entities_with(self, name: str, values: set[str]) -> set[str]:
        """The subjects of these location claims, or of those at these events."""
        match = self._snapshot.dataset.triples
        claims = [NamedNode(value) for value in _iris(values)]
        if name == str(SKG.absenceEvent):
            claims = [
                NamedNode(str(quad.subject)[1:-1]) for at in claims for quad in match(None, SKG.atEvent, at)
            ]
        return {str(quad.object) for claim in claims for quad in match(claim, SKG.subject, None)}
