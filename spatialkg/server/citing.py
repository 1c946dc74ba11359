"""What the texts say of a place, of someone or in conflict, cited by document IRI and offset."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import starmap
from typing import Any

from pyoxigraph import NamedNode

from spatialkg.check import Report
from spatialkg.check.conflicts import reports
from spatialkg.check.whereabouts import Timeline
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Certainty, Span
from spatialkg.kg.claims import LocationClaim
from spatialkg.kg.identifiers import number
from spatialkg.kg.presence.durations import period_in_words
from spatialkg.kg.presence.sightings import movement_of
from spatialkg.kg.snapshot import Snapshot
from spatialkg.queries.evaluate import evaluate
from spatialkg.server.catalogue import Page, page

__all__ = ["mentioning", "timeline", "visitors", "worded_reports"]

_ROWS = 20
"""Each row of a page needs its whole document read."""
_VISITS = """SELECT DISTINCT ?entity ?event WHERE {{
  ?fact skg:place {place} ; skg:certainty ?certainty ; skg:entity ?entity ; skg:event ?event .
  FILTER (?certainty IN (skg:certYES, skg:probYES))
  ?event skg:stance ?stance FILTER (?stance != skg:planned)
  ?entity rdfs:label ?name .
  OPTIONAL {{ ?event time:hasTime/time:hasBeginning/time:inXSDDateTime ?time }}
}} ORDER BY ?name ?time ?event"""


def mentioning(snapshot: Snapshot, place: str, offset: int, *, parts: bool) -> Page:
    """The documents that mention a place, or else its ``parts``, each with the first sentence that does."""

    def item(document: str, named: str) -> dict[str, Any]:
        contents = snapshot.contents(document)
        spans = [mention.span for mention in contents.mentions if mention.place == named]
        sentence = snapshot.annotation(document).quote(spans[0]) if spans else None
        return {"date": contents.date, "url": contents.url, **_citation(contents.id, document, sentence)}

    total, rows = snapshot.ledger.catalogue.mentioning(number(place), offset, _ROWS, parts=parts)
    return page(starmap(item, rows), offset, total, _ROWS)


def visitors(snapshot: Snapshot, place: str, offset: int) -> Page:
    """Who was in a place or in a part of it, once for each event."""
    if snapshot.place(place) is None:
        raise InputError(f"the store has no place {place!r}")
    visits = list(evaluate(snapshot, _VISITS.format(place=NamedNode(place))))  # type: ignore[arg-type]
    contents = cache(snapshot.contents)

    def items() -> Iterator[dict[str, Any]]:
        for entity, event in visits[offset : offset + _ROWS]:
            document = contents(event.partition("#")[0])
            occurrence = document.events[event]
            claims = [
                claim
                for claim in document.claims
                if isinstance(claim, LocationClaim)
                and (claim.subject.iri, claim.event.iri) == (entity, event)
            ]
            yield {
                "name": document.entities[entity].node.label,
                "entity": entity,
                "event": occurrence.node.label,
                "time": occurrence.period and period_in_words(occurrence.period),
                "moves": [_move(claim) for claim in claims if claim.affirms],
                **_citation(document.id, document.iri, occurrence.quote),
            }

    return page(items(), offset, len(visits), _ROWS)


def timeline(found: Timeline) -> dict[str, Any]:
    """A timeline with its ``route``. Its tracks are in the order of their first dates, the undated last."""
    record, tracks = found.to_json(), list(filter(None, map(found.shown, found.tracks)))
    for shown, track in zip(tracks, record["tracks"], strict=True):
        for sighting, seen in zip(shown, track["sightings"], strict=True):
            claim = sighting.claim
            seen |= {"document_iri": claim.document_iri, "start": claim.start, "certain": sighting.certain}
    firsts = [
        min((each.period.earliest for each in shown if each.period), default=datetime.max) for shown in tracks
    ]
    ordered = sorted(zip(firsts, record["tracks"], strict=True), key=lambda pair: pair[0])
    return record | {"tracks": [track for _, track in ordered], "route": found.to_geojson()}


def worded_reports(snapshot: Snapshot) -> Iterator[tuple[str, Report]]:
    """Each conflict as soon as it is found, after its wording in lower case."""
    conflicts = (each for finding in snapshot.ledger.findings() for each in snapshot.conflicts([finding]))
    return ((str(report).casefold(), report) for report in reports(snapshot, conflicts))


def _move(claim: LocationClaim) -> dict[str, Any]:
    return {
        "movement": movement_of(claim.before, claim.during, claim.after),
        "certain": Certainty.CERT_YES in claim.labels.values(),
        "near": claim.near,
        "place": claim.object.label,
        "place_iri": claim.object.iri,
    }


def _citation(id: str, iri: str, sentence: Span | None) -> dict[str, Any]:
    quoted = {"quote": sentence.text, "start": sentence.start} if sentence else {}
    return {"document": id, "document_iri": iri, **quoted}
