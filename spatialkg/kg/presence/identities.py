"""Entities that users declare to be one. A shared name alone never makes them so."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from spatialkg.kg.ledger import Ledger
from spatialkg.kg.quads import link
from spatialkg.ontology.terms import OWL

__all__ = ["classes", "identity_graph", "parties"]

T = TypeVar("T", bound=Hashable)

_PAIRWISE = 50
"""In a larger class, each member is ``owl:sameAs`` only the first, and ``owl:sameAs*`` reaches the rest."""


def classes(groups: Iterable[Iterable[T]]) -> list[list[T]]:
    """The classes that result when the members of each group are one."""
    class_of: dict[T, list[T]] = {}
    for group in groups:
        largest, *others = sorted(
            {id(each): each for each in (class_of.setdefault(member, [member]) for member in group)}.values(),
            key=len,
            reverse=True,
        ) or [[]]
        for other in others:
            largest += other
            class_of.update(dict.fromkeys(other, largest))
    return list({id(each): each for each in class_of.values()}.values())


def parties(ledger: Ledger) -> list[list[str]]:
    """The sorted classes of IRIs that are declared one and hold an entity. An outside IRI may join them."""
    entities: set[str] = set()
    groups = []
    for pair in ledger.whereabouts.identities():
        group: list[str] = []
        for referent in pair:
            found = ledger.whereabouts.entities_of(referent)
            entities.update(found)
            group += [referent.iri] if referent.iri else found
        groups.append(group)
    return sorted(
        sorted(party) for party in classes(groups) if len(party) > 1 and not entities.isdisjoint(party)
    )


def identity_graph(ledger: Ledger) -> str:
    """The ``owl:sameAs`` triples, as TriG."""
    return "".join(
        link(one, [OWL.sameAs], other) + link(other, [OWL.sameAs], one)
        for party in parties(ledger)
        for index, one in enumerate(party if len(party) <= _PAIRWISE else party[:1])
        for other in party[index + 1 :]
    )
