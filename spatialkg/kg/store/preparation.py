"""The part of adding a document that needs no store, and so can be done by any process."""

from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims import RelativeClaim
from spatialkg.kg.claims.claimset import ClaimSet, Identity
from spatialkg.kg.claims.interpretation import interpret, iri_of
from spatialkg.kg.claims.passages import passages_of
from spatialkg.kg.claims.statement import Finding
from spatialkg.kg.closure.geography import Geography
from spatialkg.kg.identifiers import Graphs, number
from spatialkg.kg.ledger import StoredDocument, bodies
from spatialkg.kg.ledger.corrections import Correction
from spatialkg.kg.ledger.whereabouts import EntityRows, Fix
from spatialkg.kg.presence.clashes import fixes_of
from spatialkg.kg.presence.facts import Presences
from spatialkg.kg.presence.order import EventOrdering
from spatialkg.kg.quads import in_pieces
from spatialkg.kg.rdf.document_graph import document_graph

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Prepared", "citation", "prepare"]


class Prepared(NamedTuple):
    """A document as the rows and triples that come straight from it. Plain values pickle fast."""

    document: StoredDocument
    body: bytes
    words: int
    relative: bool
    """Whether it states directions or distances."""
    citation: int
    passages: frozenset[int]
    geography: Geography
    entities: EntityRows
    identities: tuple[Identity, ...]
    fixes: list[Fix]
    order_conflicts: list[Finding]
    presences: Presences
    lines: list[bytes]
    """The TriG of its own graph and of the order of its events, in pieces."""


def prepare(
    item: Annotation | ClaimSet,
    base: str,
    gazetteer: "Gazetteer",
    *,
    body: bytes | None = None,
    correction: Correction | None = None,
    triples: bool = True,
) -> Prepared:
    """What ``Revision.put`` takes in place of a document, for a store with this base and gazetteer.

    Args:
        body: The stored form of ``item``, if it is at hand.
        correction: What stands in for ``item``. A revision finds a document's corrections by itself.
        triples: False for a revision that makes none.
    """
    iri, is_text = iri_of(item, base), isinstance(item, Annotation)
    if correction and isinstance(item, Annotation):
        contents = interpret(correction.of(item), iri, base, gazetteer, correction.basis)
    else:
        contents = interpret(item, iri, base, gazetteer)
    order = EventOrdering(contents)
    lines = chain(document_graph(contents), order.lines(Graphs.under(base))) if triples else ()
    about = iri, contents.id, contents.source, contents.date, contents.url
    return Prepared(
        StoredDocument(*about, corrected=bool(correction), structured=not is_text),
        body or bodies.encode(item),
        len(item.document.text.split()) if isinstance(item, Annotation) else 0,
        any(isinstance(claim, RelativeClaim) for claim in contents.claims),
        citation(item),
        passages_of(item),
        Geography.of(contents),
        EntityRows.of(contents),
        contents.identities,
        fixes_of(contents),
        order.conflicts,
        Presences.of(contents),
        list(in_pieces(lines)),
    )


def citation(item: Document | Annotation | ClaimSet) -> int:
    """A digest of a document's source and id, whatever the store's base."""
    return number(iri_of(item, ""))
