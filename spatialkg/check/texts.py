"""The sentences of a store's texts that the gazetteer refutes, as ``verify`` would.

The closure misses those whose fault is no RCC8 relation between grounded places: a direction, a distance,
a capital, or a name that has no place in its container.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spatialkg.check.judging import judge_claims
from spatialkg.check.knowledge import Knowledge
from spatialkg.check.propositions import METRIC, Predication, StatedClaim, atoms_of
from spatialkg.check.prose_claims import Passage, read_prose
from spatialkg.check.reports import Report
from spatialkg.check.verdict import Evidence, Outcome, Part
from spatialkg.check.wording import proposition_in_words
from spatialkg.extract.annotation import Annotation, Link, RLink, Span
from spatialkg.kg.claims import Claim
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import StoredDocument

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["refuted_sentences"]


def refuted_sentences(records: "Records", reported: Iterable[Claim]) -> Iterator[Report]:
    """A report on each refuted claim, unless one of its places is ``reported`` in the same sentence."""
    places: defaultdict[tuple[str, int | None], set[str]] = defaultdict(set)
    for claim in reported:
        places[claim.document_iri, claim.end].update((claim.subject.iri, claim.object.iri))
    knowledge = Knowledge(records.gazetteer)
    for document in records.documents():
        stored = None if document.structured else records.ledger.effective(number(document.iri))
        annotation, basis = stored or (None, None)
        if not isinstance(annotation, Annotation):
            continue
        corrected = _corrected_sentences(annotation, basis) if basis else set()
        for passage in read_prose(annotation, knowledge):
            known = places[document.iri, passage.span.end]
            testable = [claim for claim in passage.claims if _names_are_known(claim)]
            for stated, part in judge_claims(testable, knowledge, passage.groundings):
                named = {reading.iri for reading in part.readings}
                is_new = passage.span not in corrected and known.isdisjoint(named)
                if part.verdict is Outcome.REFUTED and is_new:
                    yield _report(document, passage, stated, part)


def _names_are_known(claim: StatedClaim) -> bool:
    return all(atom.subject.candidates and atom.object.candidates for atom, _ in atoms_of(claim.proposition))


def _corrected_sentences(corrected: Annotation, automatic: Annotation) -> set[Span]:
    """The sentences in which a user changed a place or a link. Their word is not second-guessed."""

    def marks(annotation: Annotation) -> set[tuple[Span, object]]:
        places = annotation.places
        links: tuple[Link | RLink, ...] = (*annotation.links, *annotation.denied_links, *annotation.rlinks)
        found: set[tuple[Span, object]] = {(place.span, place.gazref) for place in places}
        return found | {(places[link.source].span, places[link.target].span) for link in links}

    return {corrected.quote(span) for span, _ in marks(corrected) ^ marks(automatic)}


def _report(document: StoredDocument, passage: Passage, stated: StatedClaim, part: Part) -> Report:
    sentence = passage.span
    quoted = sentence.text, sentence.start, sentence.end
    claim = Evidence(
        proposition_in_words(stated.proposition), "text", document.id, *quoted, document_iri=document.iri
    )
    facts = [each for each in part.evidence if each.source == "gazetteer"]
    lines = [f"But {each.text}." for each in part.evidence if each.source == "measurement"]
    lines += [f"{reading.name} is read as {reading.place}." for reading in part.readings]
    metric = any(
        atom.relation in (*METRIC, Predication.IN_PART_OF) for atom, _ in atoms_of(stated.proposition)
    )
    return Report("offset" if metric else "topology", (claim, *facts), tuple(lines))
