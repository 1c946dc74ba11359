"""Where someone or something was, in words, as JSON or CSV, and on a map."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from io import StringIO
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

from spatialkg.check.knowledge import Knowledge
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Period
from spatialkg.extract.formats.map_features import MapFeature, Position, record_columns
from spatialkg.extract.time.periods import read_period
from spatialkg.files.spreadsheets import csv_lines
from spatialkg.gazetteer import Kind
from spatialkg.kg.presence.durations import period_in_words
from spatialkg.kg.presence.rules import NEAR_UNCERTAINTY_M
from spatialkg.kg.presence.sightings import Sighting
from spatialkg.kg.presence.tracks import Track, tracks_of

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Timeline", "where"]

_NAMESAKES = "Namesakes are kept apart until they are declared the same."
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PLACED_M = 100_000
"""A common noun is placed only if it is known to lie within this distance of a point."""
_MAP_PROPERTIES = ("name", "geometry", "from", "to")
_COLUMNS = (
    *(
        "entity",
        "kind",
        "order",
        "movement",
        "place",
        "near",
        "lat",
        "lon",
        "uncertainty_m",
        "time",
        "begin",
        "end",
    ),
    *(
        "event",
        "stance",
        "before",
        "during",
        "after",
        "speaker",
        "disputed",
        "confidence",
        "document",
        "quote",
    ),
    *("entity_iri", "place_iri"),
)


@dataclass(frozen=True)
class Timeline:
    """The tracks of the entities that bear a name, or of all entities. It is false if it shows nothing.

    With ``at``, it shows only what bears on that period.
    """

    name: str | None
    tracks: tuple[Track, ...]
    at: Period | None
    knowledge: Knowledge = field(repr=False, compare=False)
    _shown: dict[tuple[str, ...], list[Sighting]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __bool__(self) -> bool:
        return any(self.shown(track) for track in self.tracks)

    def __str__(self) -> str:
        shown = [track for track in self.tracks if self.shown(track)]
        blocks = ["\n".join(_CONTROLS.sub(" ", line) for line in self._lines(track)) for track in shown]
        if len(shown) > (1 if self.name else len({track.name for track in shown})):
            blocks.append(_NAMESAKES)
        who = "anyone" if self.name is None else f'"{self.name}"'
        when = f" in {period_in_words(self.at)}" if self.at else ""
        return "\n\n".join(blocks) or f"Nothing is known of where {who} was{when}."

    def shown(self, track: Track) -> list[Sighting]:
        """All of a track; or the sighting that ``at`` probably begins with, and those that may fall in it.

        Of the nested places of one event, as in "Vienna, Austria", only the innermost is shown.
        """
        if track.entities not in self._shown:
            self._shown[track.entities] = _narrowest(track, self._relevant(track))
        return list(self._shown[track.entities])

    def to_json(self) -> dict[str, Any]:
        """What ``where --format json`` prints."""
        tracks = [
            {
                "name": track.name,
                "kind": track.kind.value,
                "entities": list(track.entities),
                "sightings": list(map(self._record, shown)),
                "last_seen": (last := track.last_seen(self.at)) and self._record(last),
                "died": track.death is not None,
            }
            for track in self.tracks
            if (shown := self.shown(track))
        ]
        return {"name": self.name, "at": self.at and period_in_words(self.at), "tracks": tracks}

    def to_csv(self) -> str:
        """A row for each sighting, except those at a common noun that cannot be placed."""
        rows = list(self._rows())
        header = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)]))
        return "".join(csv_lines(header, (map(row.get, header) for row in rows)))

    def to_geojson(self) -> dict[str, Any]:
        """A FeatureCollection: a point for each presence that has a position, and a line for each leg."""
        from spatialkg.extract.formats.geojson import record

        features = [record(feature) for track in self.tracks for feature in self._features(track)]
        return {"type": "FeatureCollection", "features": features}

    def to_kml(self) -> str:
        """The same as KML, with a folder for each track, and time spans for a viewer's slider."""
        from spatialkg.extract.formats.kml import folder, write_folders

        out = StringIO()
        drawn = ((track.name, list(self._features(track))) for track in self.tracks)
        write_folders((folder(name, features) for name, features in drawn if features), out)
        return out.getvalue()

    def _relevant(self, track: Track) -> list[Sighting]:
        if self.at is None:
            return list(track.sightings)
        within = [each for each in track.sightings if each.period and each.period.overlaps(self.at)]
        last = track.last_seen(self.at)
        return [last, *within] if last and last not in within else within

    def _lines(self, track: Track) -> Iterator[str]:
        yield f"{track.name} ({track.kind}; {', '.join(track.documents)})"
        shown = self.shown(track)
        times = [period_in_words(each.period) if each.period else "undated" for each in shown]
        width = max(map(len, times))
        for _, group in groupby(zip(times, shown, strict=True), key=lambda row: row[1].claim.quote):
            for time, sighting in (rows := list(group)):
                notes = [sighting.claim.event.label]
                notes += [f"says {sighting.speaker}"] if sighting.speaker else []
                notes += ["disputed"] if sighting.disputed else []
                hedge = "planned: " if sighting.planned else f"{sighting.hedge} ".lstrip()
                what = self._phrase(sighting.movement, sighting)
                yield f"  {time:{width}}  {hedge}{what} ({', '.join(notes)})"
            claim = rows[0][1].claim
            yield f'  {"":{width}}    {claim.document}: "{" ".join(claim.quote.split())}"'
        if last := track.last_seen(self.at):
            when = f"As {period_in_words(self.at)} begins" if self.at else "In the end"
            yield f"  {when}: probably still {self._phrase('at', last)}"
        elif track.death and self.at is None:
            date = f" ({period_in_words(track.death.period)})" if track.death.period else ""
            yield f"  In the end: {'probably ' if track.death.hedged else ''}died{date}"

    def _phrase(self, preposition: str, sighting: Sighting) -> str:
        """As in "to Kisumu, Kenya"."""
        entry = self.knowledge.candidate(sighting.place).entry
        above = self.knowledge.gazetteer.ancestors(entry) if entry and not entry.contested else ()
        address = ", ".join(
            [sighting.place.label, *(each.name for each in above if each.kind is Kind.COUNTRY)]
        )
        if sighting.claim.near:
            preposition = f"{preposition.removesuffix('at').strip()} near".strip()
        return f"{preposition} {address}"

    def _record(self, sighting: Sighting) -> dict[str, Any]:
        lat, lon, radius = self._position(sighting) or (None, None, None)
        position = {"lat": lat, "lon": lon, "uncertainty_m": radius or None}
        return sighting.to_json() | position | {"columns": self._columns_of(sighting.claim.document_iri)}

    @cached_property
    def _columns_of(self) -> Callable[[str], dict[str, str]]:
        """The other columns of the record that a document came from."""
        records = self.knowledge.records
        return cache(lambda iri: dict(records.annotation(iri).document.columns) if records else {})

    def _flat_record(self, sighting: Sighting) -> dict[str, Any]:
        """With the record's columns among the others, as tables and maps need them."""
        record = self._record(sighting)
        columns = record.pop("columns")
        return record | record_columns(columns.items(), (*_COLUMNS, *record, *_MAP_PROPERTIES))

    def _position(self, sighting: Sighting) -> tuple[float, float, float] | None:
        """Its latitude, longitude and uncertainty. "The shores" of Brazil are not at Brazil's centre."""
        place = sighting.place
        if place.iri not in self._footprints:
            position = next(self.knowledge.positions(self.knowledge.candidate(place)), None)
            self._footprints[place.iri] = (
                (*position.footprint.point, position.footprint.uncertainty_m) if position else None
            )
        if (found := self._footprints[place.iri]) is None or (found[2] > _PLACED_M and not sighting.named):
            return None
        return *found[:2], max(found[2], NEAR_UNCERTAINTY_M) if sighting.claim.near else found[2]

    @cached_property
    def _footprints(self) -> dict[str, tuple[float, float, float] | None]:
        return {}

    def _rows(self) -> Iterator[dict[str, Any]]:
        for track in self.tracks:
            kept = [each for each in self._relevant(track) if each.named or self._position(each)]
            about = {"entity": track.name, "kind": track.kind.value, "entity_iri": track.entities[0]}
            for order, sighting in enumerate(_narrowest(track, kept), 1):
                row = about | {"order": order} | self._flat_record(sighting)
                del row["granularity"]
                yield row

    def _features(self, track: Track) -> Iterator[MapFeature]:
        actual = (
            each for each in self._relevant(track) if each.present and not (each.disputed or each.planned)
        )
        stops: list[tuple[Position, dict[str, Any]]] = []
        for order, sighting in enumerate(_narrowest(track, list(filter(self._position, actual))), 1):
            record = {"entity": track.name, "order": order, **self._flat_record(sighting)}
            stops.append(((record.pop("lon"), record.pop("lat")), record))
        for position, record in stops:
            yield MapFeature(record["place"], (position,), record, (record["begin"], record["end"]))
        for (start, first), (end, second) in pairwise(stops):
            if start != end:
                leg = {"entity": track.name, "from": first["place"], "to": second["place"]}
                leg |= {"begin": first["begin"], "end": second["end"], "quote": second["quote"]}
                yield MapFeature(
                    f"{first['place']} to {second['place']}", (start, end), leg, (leg["begin"], leg["end"])
                )


def where(
    records: "Records", name: str | None = None, *, at: str | None = None, merge: bool = False
) -> Timeline:
    """The timeline of the entities that ``name``, or an IRI, could mean; without a name, of all entities.

    Args:
        records: The store.
        name: A full name, its first or last part, a noun such as "convoy", or an IRI.
        at: A year, a month, a day, a time or a range.
        merge: Whether namesakes are one. "Smith" joins "John Smith", unless there is a "Mary Smith" too.

    Raises:
        InputError: ``at`` is not one date.
    """
    period = None if at is None else read_period(at)
    if at is not None and period is None:
        raise InputError(f"{at!r} is not a date, or could be two: write it as 2021-05-03 or 2021-05-03T12:00")
    tracks = tuple(tracks_of(records, name, merge=merge))
    return Timeline(name, tracks, period, Knowledge(records.gazetteer, records))


def _narrowest(track: Track, sightings: list[Sighting]) -> list[Sighting]:
    """Without those that only repeat another for a place around it, as in "Baghdad, Iraq"."""
    kept: list[Sighting] = []
    for _, group in groupby(sightings, key=lambda each: each.claim.event.iri):
        event = list({(each.place.iri, each.movement): each for each in group}.values())
        inner = [
            each
            for there in (True, False)
            for each in track.innermost([s for s in event if s.present is there])
        ]
        kept += (each for each in event if each in inner)
    return kept
