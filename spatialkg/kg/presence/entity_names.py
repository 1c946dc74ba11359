"""The entities of a store that a name could mean."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from spatialkg.kg.claims.claimset import Referent
from spatialkg.kg.presence.identities import parties
from spatialkg.kg.presence.short_names import search_keys, short_forms

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["by_fullest_name", "entities_named"]


def entities_named(records: "Records", name: str | None) -> list[list[str]]:
    """For each entity of this name or IRI, its IRI and those of all that are declared the same.

    A title or an article may come first, and "Otieno" or "Amina" finds "Amina Otieno". None finds all.
    """
    tables = records.ledger.whereabouts
    party_of = {member: party for party in parties(records.ledger) for member in party}
    if name is None:
        found = tables.entity_iris()
    elif "://" in name:
        found = [name] if name in party_of else tables.entities_of(Referent(iri=name))
    elif keys := search_keys(name):
        # Apostrophes come in two shapes, so the rough search is for a part without one.
        rows = tables.entities_containing(max(keys[-1].replace("'", " ").split() or [""], key=len))
        found = [iri for iri, label in rows if not set(keys).isdisjoint(short_forms(label))]
    else:
        found = []
    distinct = {party[0]: party for iri in found for party in [party_of.get(iri, [iri])]}
    return [
        party if len(party) == 1 else [each for each in party if tables.entities_of(Referent(iri=each))]
        for party in distinct.values()
    ]


def by_fullest_name(names: Iterable[str]) -> dict[str, str]:
    """For each name, the fullest among them that it can only be short for, folded.

    >>> by_fullest_name(["J. Smith", "John Smith", "Mary Smith", "Smith"])
    {'J. Smith': 'john smith', 'John Smith': 'john smith', 'Mary Smith': 'mary smith', 'Smith': 'smith'}
    """
    forms = {name: short_forms(name) or [name] for name in names}
    longer = defaultdict(set)
    for whole, *shorter in forms.values():
        for form in shorter:
            longer[form].add(whole)
    fullest = {
        name: [each for each in longer.get(whole, ()) if each not in longer]
        for name, (whole, *_) in forms.items()
    }
    return {name: found[0] if len(found) == 1 else forms[name][0] for name, found in fullest.items()}
