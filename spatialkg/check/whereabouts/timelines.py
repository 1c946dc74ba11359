"""Where someone or something was, in words, as JSON, and on a map."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

from spatialkg.check.knowledge import Knowledge
from spatialkg.check.whereabouts.sightings import Sighting, period_in_words
from spatialkg.check.whereabouts.tracks import Track, tracks_of
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Period
from spatialkg.extract.formats.features import Feature, Position
from spatialkg.extract.time.periods import read_period
from spatialkg.gazetteer import Kind

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["Timeline", "where"]

_NAMESAKES = "Namesakes are kept apart until they are declared the same."


@dataclass(frozen=True)
class Timeline:
    """The tracks of the entities that bear a name. With ``at``, it shows only what bears on that period."""

    name: str
    tracks: tuple[Track, ...]
    at: Period | None = None

    def __bool__(self) -> bool:
        return any(self.shown(track) for track in self.tracks)

    def __str__(self) -> str:
        blocks = ["\n".join(self._lines(track)) for track in self.tracks if self.shown(track)]
        if len(blocks) > 1:
            blocks.append(_NAMESAKES)
        when = f" in {period_in_words(self.at)}" if self.at else ""
        return "\n\n".join(blocks) or f'Nothing is known of where "{self.name}" was{when}.'

    def shown(self, track: Track) -> list[Sighting]:
        """All of a track; or the sighting that ``at`` probably begins with, and those that may fall in it."""
        if self.at is None:
            return list(track.sightings)
        within = [each for each in track.sightings if each.period and each.period.overlaps(self.at)]
        return [*filter(None, [track.last_seen(self.at)]), *within]

    def to_json(self) -> dict[str, Any]:
        """What ``where --format json`` prints."""
        tracks = [
            {
                "name": track.name,
                "kind": track.kind.value,
                "entities": list(track.entities),
                "sightings": [self._record(track, each) for each in shown],
                "last_seen": (last := track.last_seen(self.at)) and self._record(track, last),
            }
            for track in self.tracks
            if (shown := self.shown(track))
        ]
        return {"name": self.name, "at": self.at and period_in_words(self.at), "tracks": tracks}

    def to_geojson(self) -> dict[str, Any]:
        """A FeatureCollection: a point for each presence that has a position, and a line for each leg."""
        from spatialkg.extract.formats.geojson import record

        features = [record(feature) for track in self.tracks for feature in self._features(track)]
        return {"type": "FeatureCollection", "features": features}

    def to_kml(self) -> str:
        """The same as KML, with a folder for each track, and time spans for a viewer's slider."""
        from spatialkg.extract.formats.kml import folder, write_folders

        out = StringIO()
        write_folders((folder(track.name, self._features(track)) for track in self.tracks), out)
        return out.getvalue()

    def _lines(self, track: Track) -> Iterator[str]:
        yield f"{track.name} ({track.kind}; {', '.join(track.documents)})"
        shown = _narrowest(track, self.shown(track))
        times = [period_in_words(each.period) if each.period else "undated" for each in shown]
        width = max(map(len, times))
        for _, group in groupby(zip(times, shown, strict=True), key=lambda row: row[1].claim.quote):
            for time, sighting in (rows := list(group)):
                notes = [sighting.claim.event.label]
                notes += [f"says {sighting.speaker}"] if sighting.speaker else []
                notes += ["disputed"] if sighting.disputed else []
                hedge = "" if sighting.certain else "probably "
                what = f"{hedge}{sighting.movement} {_address(track, sighting)}"
                yield f"  {time:{width}}  {what} ({', '.join(notes)})"
            claim = rows[0][1].claim
            yield f'  {"":{width}}    {claim.document}: "{" ".join(claim.quote.split())}"'
        if last := track.last_seen(self.at):
            when = f"As {period_in_words(self.at)} begins" if self.at else "In the end"
            yield f"  {when}: probably still at {_address(track, last)}"

    def _record(self, track: Track, sighting: Sighting) -> dict[str, Any]:
        knowledge = track.knowledge
        position = next(knowledge.positions(knowledge.bearer(sighting.place)), None)
        lat, lon = position.footprint.point if position else (None, None)
        radius = (position and position.footprint.uncertainty_m) or None
        return sighting.to_json() | {"lat": lat, "lon": lon, "uncertainty_m": radius}

    def _features(self, track: Track) -> Iterator[Feature]:
        stops: list[tuple[Position, dict[str, Any]]] = []
        present = [each for each in self.shown(track) if each.present and not each.disputed]
        for _, event in groupby(present, key=lambda each: (each.claim.event.iri, each.movement)):
            records = {each: self._record(track, each) for each in event}
            for sighting in track.innermost([each for each in records if records[each]["lat"] is not None]):
                record: dict[str, Any] = {"entity": track.name, "order": len(stops) + 1, **records[sighting]}
                stops.append(((record.pop("lon"), record.pop("lat")), record))
        for position, record in stops:
            yield Feature(record["place"], (position,), record)
        for (start, first), (end, second) in pairwise(stops):
            if start != end:
                leg = {"entity": track.name, "from": first["place"], "to": second["place"]}
                leg |= {"begin": first["begin"], "end": second["end"], "quote": second["quote"]}
                yield Feature(f"{first['place']} to {second['place']}", (start, end), leg)


def where(records: "Records", name: str, *, at: str | None = None, merge: bool = False) -> Timeline:
    """The timeline of the entities that ``name``, or an IRI, could mean. It is false if it is empty.

    ``at`` is a year, a month, a day, a time or a range. ``merge`` takes all the namesakes to be one.
    """
    period = None if at is None else read_period(at)
    if at is not None and period is None:
        raise InputError(f"{at!r} is not a date, or could be two: write it as 2021-05-03 or 2021-05-03T12:00")
    tracks = tracks_of(Knowledge(records.gazetteer, records), name, merge=merge)
    return Timeline(name, tuple(tracks), period)


def _narrowest(track: Track, sightings: list[Sighting]) -> list[Sighting]:
    """Without those that only repeat another for a place around it, as in "Baghdad, Iraq"."""
    alike = groupby(sightings, key=lambda each: (each.claim.event.iri, each.movement))
    return [
        each
        for (_, how), group in alike
        for each in (group if how == "not at" else track.innermost(list(group)))
    ]


def _address(track: Track, sighting: Sighting) -> str:
    entry = track.knowledge.bearer(sighting.place).entry
    above = track.knowledge.gazetteer.ancestors(entry) if entry and not entry.contested else ()
    return ", ".join([sighting.place.label, *(each.name for each in above if each.kind is Kind.COUNTRY)])
