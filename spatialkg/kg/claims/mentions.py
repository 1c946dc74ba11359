"""Which mentions in a document are one place."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import Annotation, Form, LinkType, Place
from spatialkg.kg.claims.claim import Node
from spatialkg.kg.claims.contents import Scope, Site, referenced_site
from spatialkg.kg.claims.meaning import modified_name
from spatialkg.kg.identifiers import folded

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Referents"]

_QUALIFIER_GAP = 4
"""The most characters between a name and the container that qualifies it: "Smithville in Ohio"."""


class Referents:
    """The place that each mention names (``whole``), and the region of it that is meant (``meant``).

    The two differ only for a modified mention, such as "northern Kenya". ``described`` maps the nouns that
    describe a name to that name.
    """

    def __init__(
        self,
        annotation: Annotation,
        described: Mapping[int, int],
        document: str,
        base: str,
        gazetteer: "Gazetteer",
    ) -> None:
        self._annotation, self._document, self._base, self._gazetteer = annotation, document, base, gazetteer
        self._own: dict[Hashable, Site] = {}
        self._latest_qualifier: dict[str, str | None] = {}
        places = annotation.places
        self._qualifiers = {
            link.source: folded(places[link.target].gazref or places[link.target].span.text)
            for link in annotation.links
            if link.type is LinkType.IN
            and 0 <= places[link.target].span.start - places[link.source].span.end <= _QUALIFIER_GAP
        }
        self._described = described
        self._sites: dict[int, tuple[Site, Site]] = {}
        for index in sorted(range(len(places)), key=described.__contains__):
            self._resolve(index)
        self.whole = [self._sites[index][0] for index in range(len(places))]
        self.meant = [self._sites[index][1] for index in range(len(places))]

    def _resolve(self, index: int) -> None:
        place = self._annotation.places[index]
        earlier = self._described[index] if index in self._described else self._antecedent(index)
        if earlier is None:
            whole = meant = self._site(index)
        else:
            whole, part = self._sites[earlier]
            # "The region" takes up "northern Kenya", while a second "Kenya" is the country.
            meant = part if place.form is Form.NOM else whole
        self._sites[index] = whole, self._region(index, whole, place.mod) if place.mod else meant

    def _antecedent(self, index: int) -> int | None:
        place = self._annotation.places[index]
        earlier = (
            None if place.antecedent is None else self._described.get(place.antecedent, place.antecedent)
        )
        if earlier is None or earlier not in self._sites:
            return None
        other = self._annotation.places[earlier]
        apart = _given_point(other) and _given_point(place) not in (None, _given_point(other))
        return earlier if _gazref(place) in (None, _gazref(other)) and not apart else None

    def _site(self, index: int) -> Site:
        place = self._annotation.places[index]
        label = place.name or " ".join(place.span.text.split())
        if gazref := _gazref(place):
            site = referenced_site(self._gazetteer, self._base, gazref, label, place.lat, place.lon)
            return site if site.type else replace(site, type=place.type)
        node = Node(
            f"{self._document}#place-{index}",
            label,
            None,
            place.lat,
            place.lon,
            place.uncertainty_m,
            self._annotation.document.id,
        )
        named = place.form is Form.NAM or bool(place.name)
        site = Site(node, Scope.DOCUMENT, place.type, named=named)
        if not named:
            return site
        key, point = self._name_key(index, site), _given_point(place)
        first = self._own.setdefault(key, site)
        elsewhere = point and (first.node.lat, first.node.lon) != point
        return self._own.setdefault((key, point), site) if elsewhere else first

    def _name_key(self, index: int, site: Site) -> Hashable:
        """A repeated name is one place, unless its qualifiers differ: "Avon, Ohio" and "Avon, Iowa"."""
        name = folded(site.node.label)
        latest = self._latest_qualifier.get(name)
        qualifier = self._latest_qualifier[name] = self._qualifiers.get(index, latest)
        if latest is None and (name, None) in self._own:
            self._own[name, qualifier] = self._own[name, None]
        return name, qualifier

    def _region(self, index: int, whole: Site, mod: str) -> Site:
        label = modified_name(whole.node.label, mod)
        node = Node(f"{self._document}#region-{index}", label, document=self._annotation.document.id)
        region = Site(node, Scope.DOCUMENT, "RGN", mod=mod, modifies=whole.node.iri, named=whole.named)
        return self._own.setdefault((whole.node.iri, "mod", mod), region)


def _given_point(place: Place) -> tuple[float, float] | None:
    """The position of a place that the gazetteer lacks, unless that is only an estimate."""
    if _gazref(place) or place.uncertainty_m is not None or place.lat is None or place.lon is None:
        return None
    return place.lat, place.lon


def _gazref(place: Place) -> str | None:
    return place.gazref or (f"geonames:{place.geonameid}" if place.geonameid else None)
