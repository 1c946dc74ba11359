"""The rows of a store's texts: one for each event and each of its scenes."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from spatialkg.kg.claims import EventClaim
from spatialkg.kg.claims.contents import Contents, Occurrence
from spatialkg.kg.presence.durations import is_description, is_situating
from spatialkg.kg.presence.facts import Whereabouts
from spatialkg.kg.presence.rules import Rules
from spatialkg.kg.records import Records
from spatialkg.queries.events.incidents import Incident, main_row
from spatialkg.queries.events.maps import Maps
from spatialkg.queries.events.placing import Placement, Scenes
from spatialkg.queries.events.rows import EventRow
from spatialkg.queries.sharing import shared_out, texts_of

__all__ = ["Tabulator", "rows_of"]


def rows_of(
    records: Records, texts: Sequence[str] | None = None, *, incidents: bool = False
) -> Iterator[tuple[str, list[EventRow]]]:
    """What a ``Tabulator`` gives for the IRIs of some texts, by default all."""
    texts = texts_of(records) if texts is None else texts
    return shared_out(records, _incident_tabulator if incidents else Tabulator, texts)


class Tabulator:
    """Gives the id of a text with its rows: that of its main event, then the others in the text's order.

    Plans, denials and descriptions give none. A text with no other has one as a whole if it is plainly a
    report, or if ``incidents`` says that all are.
    """

    def __init__(self, records: Records, *, incidents: bool = False) -> None:
        self._records, self._incidents = records, incidents
        self._rules, self._maps = Rules(records), Maps(records)
        self._disputed = records.ledger.whereabouts.disputed_locations()

    def __call__(self, text: str) -> tuple[str, list[EventRow]]:
        """The id and the rows of the text with an IRI."""
        records, maps = self._records, self._maps
        contents = records.contents(text)
        scenes, incident = Scenes(contents, records, self._rules, maps), Incident(contents, records)
        rows = _told(contents, scenes, self._disputed)
        if not rows and incident.may_be_untold:
            placement = scenes.overall()
            if self._incidents or scenes.is_recorded or (placement.basis and incident.stated_time):
                rows = [_row(contents, *incident.as_event(), placement)]
        return contents.id, _finished(rows, incident, scenes, maps) if rows else []


def _incident_tabulator(records: Records) -> Tabulator:
    return Tabulator(records, incidents=True)


def _told(contents: Contents, scenes: Scenes, disputed: Container[str]) -> list[EventRow]:
    venues: defaultdict[str, list[EventClaim]] = defaultdict(list)
    for claim in Whereabouts.of(contents).accepted(disputed):
        if isinstance(claim, EventClaim) and claim.happened:
            venues[claim.subject.iri].append(claim)
    events = [contents.events[iri] for iri in venues]
    happenings = [each for each in events if not is_description(each.event)]
    # In "Police in Lagos seized ten guns", only the description says where.
    kept = happenings or [each for each in events if is_situating(each.event)]
    return [_row(contents, each, *scene) for each in kept for scene in scenes.of(venues[each.node.iri])]


def _row(contents: Contents, occurrence: Occurrence, claim: EventClaim, placement: Placement) -> EventRow:
    present = (*occurrence.participants, *occurrence.born, *occurrence.died)
    participants = {iri: contents.entities[iri].node.label for iri in present}
    return EventRow(
        claim, occurrence, participants, placement, occurrence.event.period, dict(contents.columns)
    )


def _finished(rows: list[EventRow], incident: Incident, scenes: Scenes, maps: Maps) -> list[EventRow]:
    """With the main event first, at the report's stated time and its record's point; and with polygons."""
    main = main_row(rows)
    recorded = scenes.at_recorded_point(main.placement)
    finished = []
    for row in (main, *(row for row in rows if row is not main)):
        is_there = (row.placement.name, row.placement.position) == (recorded.name, main.placement.position)
        placement = replace(recorded, noun=row.placement.noun) if is_there else row.placement
        stated = row.stated or (incident.stated_time if is_there else None)
        polygons = maps.polygons_among(placement.holders)
        finished.append(replace(row, placement=placement, stated=stated, polygons=polygons, main=row is main))
    return finished
