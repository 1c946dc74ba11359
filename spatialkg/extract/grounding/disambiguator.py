"""The disambiguator of SpatialML's section 5.2, extended to ground a document's names together."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from hashlib import sha256
from itertools import chain
from operator import add
from typing import Any

import numpy as np

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Alternative, Document, Link, Place, RLink
from spatialkg.extract.grounding.candidate_table import CandidateTable, blocks
from spatialkg.extract.grounding.candidates import Floats, describer
from spatialkg.extract.grounding.decisions import Posterior, choose, reconcile
from spatialkg.extract.grounding.initials import expand_initials
from spatialkg.extract.grounding.model import SHIPPED, Model
from spatialkg.extract.grounding.record_regions import record_regions, support, support_by_position
from spatialkg.extract.grounding.senses import Sense, find_senses
from spatialkg.extract.grounding.verbs import narrow_by_verbs
from spatialkg.extract.grounding.vicinity import Estimate, estimates
from spatialkg.extract.record_position import RecordPosition, record_position
from spatialkg.gazetteer import Entry, Gazetteer, NameKind
from spatialkg.gazetteer.entry import Trait
from spatialkg.gazetteer.nesting import lies_in

__all__ = ["Disambiguator", "GroundingOptions", "Measure"]

_FAVOUR = 6.0
"""Added to the score of a candidate in a favoured region: it multiplies the odds by 400."""


class Measure(StrEnum):
    """The paper's measures of doubt in the best candidate. Lower is surer."""

    ONE = "one"
    """1 - Pr(top)."""
    PROP = "prop"
    """1 / (Pr(top) x the number of candidates)."""

    def doubt(self, probability: float, candidates: int) -> float:
        """The measure's value."""
        return 1 - probability if self is Measure.ONE else 1 / max(probability * candidates, 1e-9)


@dataclass(frozen=True, slots=True)
class GroundingOptions:
    """How names are grounded."""

    favour: tuple[str, ...] = ()
    """Countries or regions whose places are preferred, each a name, an ISO code or a gazref."""
    measure: Measure | str = Measure.ONE
    threshold: float | None = None
    """A name is grounded only if ``measure`` is at most this."""
    alternatives: int = 3
    """How many ranked candidates to report."""
    estimate: bool = True
    """Whether a name that the gazetteer lacks may get a rough position from its context."""
    model: str | os.PathLike[str] | None = None
    """A model saved by ``spatialkg train``, in place of the shipped one."""


class Disambiguator:
    """Grounds named places in a gazetteer. Threads may share one, and it pickles as its arguments.

    >>> from spatialkg.extract.annotation import Span
    >>> text = "She grew up in Bangor, Maine."
    >>> places = [Place(Span.of(text, 15, 21)), Place(Span.of(text, 23, 28))]
    >>> bangor, _ = Disambiguator(Gazetteer()).ground(Document("a", text), places)
    >>> bangor.country, bangor.state
    ('US', 'ME')
    """

    def __init__(self, gazetteer: Gazetteer, options: GroundingOptions | None = None) -> None:
        self.gazetteer = gazetteer
        self.options = options or GroundingOptions()
        self._measure = Measure(self.options.measure)
        self._model = Model.load(self.options.model or SHIPPED)
        self._favoured = [self._region(name) for name in self.options.favour]
        self._describe = describer(gazetteer)

    def __reduce__(self) -> tuple[type["Disambiguator"], tuple[object, ...]]:
        return Disambiguator, (self.gazetteer, self.options)

    @property
    def fingerprint(self) -> str:
        """A digest of the gazetteer, the weights and the options."""
        options = replace(self.options, model=None, measure=self._measure)
        return sha256(
            f"{self.gazetteer.fingerprint} {self._model.fingerprint} {options}".encode()
        ).hexdigest()[:16]

    def ground(
        self,
        document: Document,
        places: Sequence[Place],
        containers: Iterable[tuple[int, int]] = (),
        relations: Iterable[Link | RLink] = (),
    ) -> tuple[Place, ...]:
        """``places``, one for one, with the grounding fields of the named ones filled in.

        ``containers`` holds the (inner, outer) pairs of indexes that the text asserts, and ``relations`` its
        other links. A place that already has a ``gazref`` keeps it and serves as context.
        """
        senses = find_senses(self.gazetteer, document, places, containers)
        if not senses:
            return tuple(places)
        narrow_by_verbs(self.gazetteer, document.text, senses)
        expand_initials(self.gazetteer, senses)
        regions = record_regions(self.gazetteer, dict(document.columns))
        position = record_position(document.columns)
        readings = dict(
            pair for block, count in blocks(senses) for pair in self._read(block, count, regions, position)
        )
        reconcile(self.gazetteer, senses, readings, list(relations))
        doubtful = [sense for sense in senses if self._too_doubtful(sense, readings[sense])]
        for sense in doubtful:
            readings[sense].match = None
        estimated = dict(estimates(senses, readings, *regions[-1:])) if self.options.estimate else {}
        for sense in doubtful:
            estimated.pop(sense, None)
        grounded = list(places)
        for sense in senses:
            if indexes := [mention.index for mention in sense.mentions if mention.index is not None]:
                fields = self._fields(sense, readings[sense], estimated.get(sense))
                for index in indexes:
                    grounded[index] = _filled(places[index], sense, fields)
        return tuple(grounded)

    def _region(self, name: str) -> Entry:
        matches = self.gazetteer.lookup(name.upper() if len(name) == 2 else name)
        countries = (each.entry for each in matches if each.entry.type == "COUNTRY" and len(name) == 2)
        areas = (
            each.entry for each in matches if each.entry.type in ("CONTINENT", "COUNTRY", "CIVIL", "RGN")
        )
        if region := self.gazetteer.entry(name) or next(countries, None) or next(areas, None):
            return region
        raise InputError(f"cannot favour {name!r}: the gazetteer has no country or region of that name")

    def _read(
        self, senses: list[Sense], count: int, regions: list[Entry], position: RecordPosition | None
    ) -> Iterable[tuple[Sense, Posterior]]:
        bonus = self._bonus(senses, regions, position)
        field, probabilities = self._model.infer(CandidateTable.of(senses, self._describe), bonus)
        rows = list(zip(field.ranks.tolist(), probabilities.tolist(), strict=True))
        starts = [*field.starts.tolist(), len(rows)]
        for sense, start, end in zip(senses[:count], starts, starts[1:], strict=False):
            ranked = [(sense.matches[rank], probability) for rank, probability in rows[start : end - 1]]
            ranked.sort(key=lambda candidate: -candidate[1])
            yield sense, choose(self.gazetteer, sense, ranked, none=rows[end - 1][1])

    def _bonus(
        self, senses: list[Sense], regions: list[Entry], position: RecordPosition | None
    ) -> Floats | None:
        """What the favoured regions, and the record's own columns, add to the score of each row."""
        if not (self._favoured or regions or position):
            return None
        flags = ([*(self._is_favoured(match.entry) for match in sense.matches), False] for sense in senses)
        shares = (support(self.gazetteer, sense, regions) for sense in senses)
        bonus = np.array([*map(add, chain(*flags), chain(*shares))], np.float32)
        if position:
            nearness = (support_by_position(self.gazetteer, sense, position) for sense in senses)
            bonus += np.array([*chain(*nearness)], np.float32)
        return bonus * np.float32(_FAVOUR)

    def _is_favoured(self, entry: Entry) -> bool:
        return any(entry == region or lies_in(self.gazetteer, entry, region) for region in self._favoured)

    def _too_doubtful(self, sense: Sense, reading: Posterior) -> bool:
        if self.options.threshold is None or sense.given or not reading.match:
            return False
        # "None of these" is a candidate too, or Prop could never be below 1 for an unambiguous name.
        return self._measure.doubt(reading.probability, len(sense.matches) + 1) > self.options.threshold

    def _fields(self, sense: Sense, reading: Posterior, estimate: Estimate | None) -> dict[str, Any]:
        """What the mentions of a sense take from its reading."""
        if sense.given:
            return _fields_of(sense.given)
        match = reading.match
        others = [(each, probability) for each, probability in reading.ranked if each != match]
        left = min(1, (1 - reading.probability) / (sum(probability for _, probability in others) or 1))
        ranked = (
            [(match, reading.probability), *((each, p * left) for each, p in others)] if match else others
        )
        fields: dict[str, Any] = {
            "alternatives": tuple(
                Alternative(each.entry.gazref, round(probability, 4))
                for each, probability in ranked[: self.options.alternatives]
            )
        }
        if match:
            fields |= _fields_of(match.entry) | {"confidence": round(reading.probability, 4)}
            if _is_adjectival(match.kind, match.entry, sense.name):
                fields["adjectival"] = True
        elif estimate:
            lat, lon = estimate.point
            fields |= {"lat": lat, "lon": lon, "uncertainty_m": round(estimate.radius_km) * 1000.0}
        return fields


_DESCRIPTION = ("geonameid", "lat", "lon", "type", "ctv", "continent", "country", "state", "county")
"""The fields that a place takes from its entry."""


def _fields_of(entry: Entry) -> dict[str, Any]:
    fields = {name: getattr(entry, name) for name in ("gazref", *_DESCRIPTION)}
    if Trait.APPROXIMATE in entry.traits:
        fields["uncertainty_m"] = entry.radius_km * 1000
    return fields


def _filled(place: Place, sense: Sense, fields: dict[str, Any]) -> Place:
    """``place`` with its sense's ``fields``. One that the input has grounded keeps what it has."""
    if sense.given:
        kept = {name: getattr(place, name) for name in _DESCRIPTION if getattr(place, name) is not None}
        return replace(place, **fields | kept)
    return place if place.gazref else replace(place, **fields)


def _is_adjectival(kind: NameKind, entry: Entry, name: str) -> bool:
    return kind is NameKind.DEMONYM and name.casefold() not in entry.name.casefold().split()
