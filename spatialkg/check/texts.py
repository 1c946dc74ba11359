"""The sentences of a store's texts that the gazetteer refutes, as ``verify`` would.

The closure misses those whose fault is no RCC8 relation between grounded places: a direction, a distance,
a capital, or a name that has no place in its container.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING

from spatialkg.check.judging import judge_claims
from spatialkg.check.knowledge import Knowledge
from spatialkg.check.propositions import METRIC, Predication, StatedClaim, atoms_of
from spatialkg.check.prose_claims import Passage, read_doubted
from spatialkg.check.reports import Report
from spatialkg.check.verdict import Evidence, Outcome, Part
from spatialkg.check.wording import proposition_in_words
from spatialkg.extract.annotation import Annotation, Link, RLink, Span
from spatialkg.kg.claims import Claim, Origin, RelationClaim
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import StoredDocument
from spatialkg.queries.sharing import shared_out

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Sentences"]

_Refutation = tuple[Passage, StatedClaim, Part]


class Sentences:
    """Judges the sentences of a store's texts, a document at a time."""

    def __init__(self, records: "Records") -> None:
        self._records, self._knowledge = records, Knowledge(records.gazetteer)
        self._judged = cache(self.judge)

    def refuted(self, reported: Iterable[Claim]) -> Iterator[Report]:
        """A report on each refuted claim, unless one of its places is ``reported`` in the same sentence."""
        places: defaultdict[tuple[str, int | None], set[str]] = defaultdict(set)
        for claim in reported:
            places[claim.document_iri, claim.end].update((claim.subject.iri, claim.object.iri))
        texts = [each for each in self._records.documents() if not each.structured]
        faulty = shared_out(self._records, _fault_finder, [each.iri for each in texts])
        for document in compress(texts, faulty):
            for passage, stated, part in self._judged(document.iri)[0]:
                if places[document.iri, passage.span.end].isdisjoint(each.iri for each in part.readings):
                    yield _report(document, passage, stated, part)

    def acquits(self, claims: Sequence[Claim]) -> bool:
        """Whether a conflict sets one sentence against the gazetteer, and ``verify`` finds no fault in it.

        The closure has one reading of each name, where ``verify`` weighs all that the writer could mean.
        """
        stated = [claim for claim in claims if claim.origin is not Origin.GAZETTEER]
        sentences = {(claim.document_iri, claim.end) for claim in stated}
        if len(stated) == len(claims) or len(sentences) > 1 or not all(map(_is_affirmed_by_text, stated)):
            return False
        ((document, end),) = sentences
        refutations, corrected = self._judged(document)
        return all(span.end != end for span in (*corrected, *(passage.span for passage, *_ in refutations)))

    def judge(self, document: str) -> tuple[list[_Refutation], set[Span]]:
        """A document's refuted claims, and the sentences that a user corrected, which are not judged."""
        annotation, basis = self._records.ledger.effective(number(document)) or (None, None)
        if not isinstance(annotation, Annotation):
            return [], set()
        corrected = _corrected_sentences(annotation, basis) if basis else set()
        refutations = []
        for passage in (
            each for each in read_doubted(annotation, self._knowledge) if each.span not in corrected
        ):
            testable = [claim for claim in passage.claims if _names_are_known(claim)]
            judged = judge_claims(testable, self._knowledge, passage.groundings, suggest=False)
            refutations += [
                (passage, claim, part) for claim, part in judged if part.verdict is Outcome.REFUTED
            ]
        return refutations, corrected


def _fault_finder(records: "Records") -> Callable[[str], bool]:
    sentences = Sentences(records)
    return lambda document: bool(sentences.judge(document)[0])


def _is_affirmed_by_text(claim: Claim) -> bool:
    return isinstance(claim, RelationClaim) and claim.origin is Origin.TEXT and not claim.denied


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
