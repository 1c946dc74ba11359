"""Annotations and structured input, read as claims."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spatialkg.extract.annotation import (
    Anchor,
    Annotation,
    Certainty,
    Document,
    Event,
    EventOrder,
    Form,
    LinkType,
    Location,
    Span,
    Stance,
)
from spatialkg.extract.certainty import at_most_probable, is_yes
from spatialkg.extract.time.periods import day_of_writing
from spatialkg.kg.claims.assertions import structured_contents
from spatialkg.kg.claims.claim import (
    Claim,
    EventClaim,
    LocationClaim,
    Node,
    OrderClaim,
    Origin,
    RelationClaim,
    RelativeClaim,
)
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.contents import (
    Contents,
    Mention,
    Occurrence,
    Participant,
    Site,
)
from spatialkg.kg.claims.links import Links, WordedLink
from spatialkg.kg.claims.meaning import (
    denied_relations,
    is_ashore,
    link_relations,
    loosely,
    names_a_part,
    names_a_wide_area,
)
from spatialkg.kg.claims.mentions import Referents
from spatialkg.kg.identifiers import document_iri
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["interpret", "iri_of"]

_LONGEST_QUOTE = 2000
"""A claim whose parts lie further apart than this many characters quotes only its last sentence."""


def iri_of(item: Document | Annotation | ClaimSet, base: str) -> str:
    """The IRI under which a store with this base holds a document."""
    from spatialkg.extract.readers import document_key

    if isinstance(item, ClaimSet):
        item = Document(item.id, "", item.source)
    return document_iri(base, *document_key(item.document if isinstance(item, Annotation) else item))


def interpret(
    item: Annotation | ClaimSet, iri: str, base: str, gazetteer: "Gazetteer", basis: Annotation | None = None
) -> Contents:
    """What a document states.

    If ``item`` is a user's correction of the annotation ``basis``, the claims that it adds are the user's.
    """
    if isinstance(item, ClaimSet):
        return structured_contents(item, iri, base, gazetteer)
    text = _Text(item, iri, base, gazetteer, basis)
    if basis:
        automatic = set(_Text(basis, iri, base, gazetteer).signatures)
        text.contents.claims = [
            claim
            if signature in automatic
            else replace(claim, origin=Origin.CORRECTION, confidence=1.0, doubtful=False)
            for claim, signature in zip(text.contents.claims, text.signatures, strict=True)
        ]
    return text.contents


class _Text:
    """The reading of one annotation. ``signatures`` identify its claims in another annotation of the text."""

    def __init__(
        self,
        annotation: Annotation,
        iri: str,
        base: str,
        gazetteer: "Gazetteer",
        basis: Annotation | None = None,
    ) -> None:
        document = annotation.document
        self._annotation, self._gazetteer = annotation, gazetteer
        self._tagged = {
            (each.entity, each.place, each.event): each for each in (basis or annotation).locations
        }
        self._worded = Links(annotation, gazetteer)
        self._referents = Referents(annotation, self._worded.described, iri, base, gazetteer)
        self.contents = Contents(
            iri, document.id, document.source, document.date, document.url, document.columns
        )
        self._written = day_of_writing(document.date)
        self.signatures: list[Hashable] = []
        for claims in (self._places, self._links, self._rlinks, self._locations, self._venues, self._order):
            self.contents.claims.extend(claims())

    def _claim(self, name: str, values: Hashable, *spans: Span) -> dict[str, Any]:
        self.signatures.append((name.partition("-")[0], values, spans))
        quote = self._annotation.quote(*spans)
        if len(quote.text) > _LONGEST_QUOTE:
            quote = self._annotation.quote(max(spans))
        return {
            "iri": f"{self.contents.iri}#{name}",
            "origin": Origin.TEXT,
            "document": self.contents.id,
            "quote": quote.text,
            "start": quote.start,
            "end": quote.end,
        }

    def _confidence(self, confidence: float, *mentions: int) -> float:
        """A claim is no surer than the reading of its places."""
        readings = (self._annotation.places[index].confidence for index in mentions)
        return round(min([confidence, *(each for each in readings if each is not None)]), 4)

    def _site(self, mention: int, said: str | None) -> Site:
        """What a mention means: the whole place, if its ``mod`` is what the claim has ``said`` already."""
        is_repeated = said is not None and self._annotation.places[mention].mod == said
        return (self._referents.whole if is_repeated else self._referents.meant)[mention]

    def _places(self) -> Iterator[Claim]:
        sites = self.contents.sites
        for index, place in enumerate(self._annotation.places):
            whole, meant = self._referents.whole[index], self._referents.meant[index]
            new_region = meant is not whole and meant.node.iri not in sites
            sites.setdefault(whole.node.iri, whole)
            sites.setdefault(meant.node.iri, meant)
            name = place.form is Form.NAM and not place.adjectival
            iri = f"{self.contents.iri}#mention-{index}"
            self.contents.mentions.append(Mention(iri, whole.node.iri, place.span, place.confidence, name))
            if not new_region or not meant.mod:
                continue
            # That "northern Kenya" lies in Kenya is true by definition, whichever Kenya is meant.
            ends = {"subject": meant.node, "object": whole.node}
            claim: dict[str, Any] = self._claim(f"mod-{index}", meant.mod, place.span) | ends
            if names_a_part(meant.mod):
                yield RelationClaim(**claim, relations=link_relations(LinkType.IN))
            else:
                yield RelativeClaim(**claim, near=True)

    def _links(self) -> Iterator[Claim]:
        places = self._annotation.places
        for worded in self._worded:
            link = worded.link
            # In "the border between Lebanon and Israel" it is the countries that touch.
            ends = (link.source, link.target)
            touching = link.type is LinkType.EC
            source, target = (self._site(end, "BORDER" if touching else None) for end in ends)
            relations = self._relations(worded, source, target)
            if source.node.iri == target.node.iri or worded.former or relations == rcc.ANY:
                continue
            yield RelationClaim(
                **self._claim(worded.name, link.type, places[link.source].span, places[link.target].span),
                subject=source.node,
                object=target.node,
                confidence=self._confidence(link.confidence, link.source, link.target),
                doubtful=self._worded.is_doubtful(link),
                relations=relations,
                link_type=link.type,
                denied=worded.denied,
            )

    def _relations(self, worded: WordedLink, source: Site, target: Site) -> int:
        link, sense = worded.link, worded.sense
        source_type = source.type or self._annotation.places[link.source].type
        if worded.denied:
            return denied_relations(link.type, sense, source_type)
        if worded.spread or (link.type is LinkType.IN and self._lies_across_a_border(source, target)):
            return rcc.SHARES_PART
        strict = link_relations(link.type, sense)
        if sense and sense.strict:
            return strict
        if link.type is LinkType.IN and is_ashore(self._gazetteer, source.node.gazref, target.node.gazref):
            return rcc.ANY
        return loosely(strict, self._gazetteer, source.node.gazref, target.node.gazref, source_type)

    def _lies_across_a_border(self, area: Site, container: Site) -> bool:
        """Whether the document also puts an unlisted park or the like in a neighbour of ``container``."""
        if area.node.gazref or not (container.node.gazref and names_a_wide_area(area.node.label)):
            return False
        whole = self._gazetteer.entry(container.node.gazref)
        others = filter(None, map(self._gazetteer.entry, self._containers[area.node.iri]))
        return whole is not None and any(self._gazetteer.label(whole, other) == rcc.EC for other in others)

    @cached_property
    def _containers(self) -> defaultdict[str, set[str]]:
        """The gazrefs of the places that each place is said to be in, by its IRI."""
        containers, meant = defaultdict(set), self._referents.meant
        for link in self._annotation.links:
            if link.type is LinkType.IN and (gazref := meant[link.target].node.gazref):
                containers[meant[link.source].node.iri].add(gazref)
        return containers

    def _rlinks(self) -> Iterator[Claim]:
        places, referents = self._annotation.places, self._referents
        for index, link in enumerate(self._annotation.rlinks):
            located = referents.meant[link.target]
            # "Near" is said once, by the link, even if the reference place is marked NEAR too.
            reference = self._site(link.source, "NEAR")
            if located.node.iri == reference.node.iri:
                continue
            values = (link.direction, link.distance_m, link.near)
            yield RelativeClaim(
                **self._claim(f"rlink-{index}", values, places[link.source].span, places[link.target].span),
                subject=located.node,
                object=reference.node,
                confidence=self._confidence(link.confidence, link.source, link.target),
                doubtful=self._worded.is_doubtful(link),
                direction=link.direction,
                distance_m=link.distance_m,
                near=link.near,
                frame=link.frame,
            )

    def _locations(self) -> Iterator[Claim]:
        for index, location in enumerate(self._annotation.locations):
            entity, place, event = location.entity_index, location.place_index, location.event_index
            labels = [location.label(anchor) for anchor in Anchor]
            if entity is None or place is None or event is None or set(labels) == {Certainty.UNK}:
                continue
            claim = self._claim(
                f"location-{index}", tuple(labels), location.entity, location.place, location.event
            )
            occurrence = self._event(event)
            if occurrence.hedged:
                labels = [self._hedged(location, anchor) for anchor in Anchor]
            presence = self._presence(occurrence, place)
            if location.during is location.after is Certainty.UNK:  # "Is from Leeds" is not about today.
                presence["period"] = occurrence.event.period
            yield LocationClaim(
                **claim,
                subject=self._entity(entity),
                **presence,
                confidence=self._confidence(location.confidence, place),
                event=occurrence.node,
                before=labels[0],
                during=labels[1],
                after=labels[2],
            )

    def _hedged(self, location: Location, anchor: Anchor) -> Certainty:
        """A label of hearsay or of a plan, which is at most probable unless a user gave it."""
        label = location.label(anchor)
        tagged = self._tagged.get((location.entity, location.place, location.event))
        return at_most_probable(label) if tagged and tagged.label(anchor) is label else label

    def _venues(self) -> Iterator[Claim]:
        """The places of events. One that lists none is where its participants are, or end up."""
        visited: dict[int | None, list[int]] = {}
        for location in self._annotation.locations:
            if location.place_index is not None and (is_yes(location.during) or is_yes(location.after)):
                visited.setdefault(location.event_index, []).append(location.place_index)
        for index, event in enumerate(self._annotation.events):
            occurrence = self._event(index)
            denied = event.stance is Stance.DENIED
            certainty = Certainty.CERT_NO if denied else Certainty.CERT_YES
            mentions = event.places or (() if denied else visited.get(index, ()))
            for place in {self._referents.meant[each].node.iri: each for each in reversed(mentions)}.values():
                spans = event.span, self._annotation.places[place].span
                yield EventClaim(
                    **self._claim(f"venue-{index}-{place}", (event.stance, place in event.near), *spans),
                    subject=occurrence.node,
                    **self._presence(occurrence, place),
                    confidence=self._confidence(event.confidence, place),
                    certainty=at_most_probable(certainty) if occurrence.hedged else certainty,
                )

    def _presence(self, occurrence: Occurrence, place: int) -> dict[str, Any]:
        near = place in occurrence.event.near
        site = self._site(place, "NEAR" if near else None)
        return {"object": site.node, "near": near, "stance": occurrence.stance, "period": occurrence.period}

    def _order(self) -> Iterator[Claim]:
        events = self._annotation.events
        for index, order in enumerate(self._annotation.order):
            if order.first != order.second and not _is_contrast(order, events):
                spans = events[order.first].span, events[order.second].span
                yield OrderClaim(
                    **self._claim(f"order-{index}", order.relations, *spans),
                    subject=self._event(order.first).node,
                    object=self._event(order.second).node,
                    relations=frozenset(order.relations),
                )

    def _entity(self, index: int) -> Node:
        iri = f"{self.contents.iri}#entity-{index}"
        if iri not in self.contents.entities:
            entity = self._annotation.entities[index]
            node = Node(iri, " ".join(entity.name.split()), document=self.contents.id)
            self.contents.entities[iri] = Participant(node, entity.kind, entity.named)
        return self.contents.entities[iri].node

    def _event(self, index: int) -> Occurrence:
        iri = f"{self.contents.iri}#event-{index}"
        if iri not in self.contents.events:
            event = self._annotation.events[index]
            self.contents.events[iri] = Occurrence(
                Node(iri, _event_label(event), document=self.contents.id),
                event,
                self._annotation.quote(event.span),
                None if event.speaker is None else self._entity(event.speaker).iri,
                self._entities(event.participants),
                self._entities(event.born),
                self._entities(event.died),
                self._written,
            )
        return self.contents.events[iri]

    def _entities(self, indexes: tuple[int, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._entity(index).iri for index in indexes))


def _event_label(event: Event) -> str:
    """Its word; or what the bracket or the dash of a lifespan stands for."""
    if any(map(str.isalnum, event.span.text)) or not (event.born or event.died):
        return event.span.text
    return "born" if event.born else "died"


def _is_contrast(order: EventOrder, events: tuple[Event, ...]) -> bool:
    """Whether it is a "while" between events of different dates, which only sets one against the other."""
    first, second = events[order.first].period, events[order.second].period
    simultaneous = {"<", "m", ">", "mi"}.isdisjoint(order.relations)
    return simultaneous and bool(first and second and not first.overlaps(second))
