"""The entities of a store that a name could mean."""

from typing import TYPE_CHECKING

from spatialkg.extract.coreference.personal_names import PEOPLE
from spatialkg.kg.claims.claimset import Referent
from spatialkg.kg.naming import folded
from spatialkg.kg.presence.identities import parties

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["bearers", "is_short_for"]

_LEADING = PEOPLE["titles"] | {"the", "a", "an"}


def bearers(records: "Records", name: str) -> list[list[str]]:
    """For each entity of this name or IRI, its IRI and those of all that are declared the same.

    A title or an article may come first, and "Otieno" or "Amina" finds "Amina Otieno".
    """
    party_of = {member: party for party in parties(records.ledger) for member in party}
    if "://" in name:
        found = [name] if name in party_of else records.ledger.whereabouts.entities_of(Referent(iri=name))
    else:
        found = _named(records, folded(name).split())
    distinct = {party[0]: party for iri in found for party in [party_of.get(iri, [iri])]}
    return [
        [member for member in party if records.ledger.whereabouts.entities_of(Referent(iri=member))]
        for party in distinct.values()
    ]


def is_short_for(short: str, full: str) -> bool:
    """Whether one name is another, or its first or last word, or is it without some middle words."""
    words, others = ([word.rstrip(".") for word in folded(name).split()] for name in (short, full))
    remaining = iter(others)
    ends = words[-1:] == others[-1:] or words == others[: len(words)]
    return bool(words) and ends and all(word in remaining for word in words)


def _named(records: "Records", words: list[str]) -> list[str]:
    if not words:
        return []
    rows = records.ledger.whereabouts.entities_containing(words[-1].rstrip("."))
    found = [iri for iri, label in rows if is_short_for(" ".join(words), label)]
    return found or (_named(records, words[1:]) if words[0].rstrip(".") in _LEADING else [])
