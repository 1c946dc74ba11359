"""Annotations and claims, written briefly enough to check by eye."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from spatialkg.extract.annotation import (
    Annotation,
    Certainty,
    Document,
    Entity,
    EntityKind,
    Event,
    EventOrder,
    Form,
    Frame,
    Granularity,
    Link,
    LinkType,
    Location,
    Period,
    Place,
    RLink,
    Span,
)
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import Assertion, ClaimSet, Region
from spatialkg.reason.calculus import RCC8

GAZETTEER = Gazetteer()
LABELS = {
    "Y": Certainty.CERT_YES,
    "y": Certainty.PROB_YES,
    "?": Certainty.UNK,
    "n": Certainty.PROB_NO,
    "N": Certainty.CERT_NO,
}
TYPES = {"river": "WATER", "city": "PPL"}


@cache
def entry(name):
    return GAZETTEER.lookup(name)[0].entry


def iri(name):
    return entry(name).iri


def day(date):
    start = datetime.fromisoformat(date)
    return Period(start, start + timedelta(days=1), Granularity.DAY)


def minute(time):
    start = datetime.fromisoformat(time)
    return Period(start, start + timedelta(minutes=1), Granularity.MINUTE)


class Note:
    """A text and its annotation, built a sentence at a time.

    A capitalised place is the gazetteer's, and any other is one place of the document. "N:Kenya" has a mod.
    """

    def __init__(self, id="note", **about):
        self.annotation = Annotation(Document(id, "", **about))

    def link(self, source, type, target, confidence=0.9):
        first, second = self._sentence(f"[{source}] is {type} [{target}].")
        return self._add(links=Link(first, second, LinkType(type), confidence=confidence))

    def rlink(self, located, reference, **values):
        first, second = self._sentence(f"[{located}] is off [{reference}].")
        return self._add(rlinks=RLink(second, first, **values))

    def mention(self, *places):
        self._sentence(" and ".join(f"[{place}]" for place in places) + ".")
        return self

    def at(
        self,
        who,
        verb,
        place,
        labels,
        period=None,
        kind=EntityKind.PERSON,
        speaker=None,
        confidence=0.9,
        **event,
    ):
        """``labels`` are for before, during and after: Y and N are certain, y and n probable, ? unknown.

        ``event`` gives other fields of the event, of which ``near``, ``born`` and ``died`` are flags here.
        """
        start = len(self.annotation.document.text)
        (index,) = self._sentence(f"{who} {verb} [{place}].")
        text = self.annotation.document.text
        entity = Span.of(text, start, start + len(who))
        word = Span.of(text, entity.end + 1, entity.end + 1 + len(verb))
        said_by = speaker and self._entity(speaker, EntityKind.PERSON, entity)
        there = self._entity(who, kind, entity)
        flagged = {"near": index, "born": there, "died": there}
        event |= {name: (value,) for name, value in flagged.items() if event.get(name)}
        self._add(events=Event(word, verb, period, said_by, (index,), participants=(there,), **event))
        spans = entity, self.annotation.places[index].span, word
        indexes = there, index, len(self.annotation.events) - 1
        return self._add(locations=Location(*spans, *map(LABELS.get, labels), confidence, *indexes))

    def event(self, verb, place, subject="It", near=False, **fields):
        """An event without a participant."""
        start = len(self.annotation.document.text) + len(subject) + 1
        (index,) = self._sentence(f"{subject} {verb} [{place}].")
        word = Span.of(self.annotation.document.text, start, start + len(verb))
        return self._add(events=Event(word, verb, places=(index,), near=(index,) * near, **fields))

    def order(self, first, relations, second):
        return self._add(order=EventOrder(first, second, tuple(relations.split())))

    def _entity(self, name, kind, span):
        if name not in (each.name for each in self.annotation.entities):
            self._add(entities=Entity(name, kind, (span,), name[0].isupper()))
        return [each.name for each in self.annotation.entities].index(name)

    def _sentence(self, marked):
        text = self.annotation.document.text
        start, indexes = len(text), []
        for position, part in enumerate(re.split(r"[][]", marked)):
            mod, _, words = part.rpartition(":")
            text += words
            if position % 2:
                indexes.append(len(self.annotation.places))
                self._add(places=self._place(Span.of(text, len(text) - len(words), len(text)), mod or None))
        self.annotation = replace(
            self.annotation, document=replace(self.annotation.document, text=text + " ")
        )
        self._add(sentences=Span.of(text, start, len(text)))
        return indexes

    def _place(self, span, mod):
        if span.text[0].isupper():
            return Place(span, mod=mod, gazref=entry(span.text).gazref, confidence=0.99)
        same = (index for index, each in enumerate(self.annotation.places) if each.span.text == span.text)
        return Place(span, Form.NOM, type=TYPES.get(span.text, "FAC"), mod=mod, antecedent=next(same, None))

    def _add(self, **records):
        more = {name: (*getattr(self.annotation, name), record) for name, record in records.items()}
        self.annotation = replace(self.annotation, **more)
        return self


def region(name):
    return (
        Region(name, gazref=entry(name).gazref)
        if name[0].isupper()
        else Region(name, f"https://example.org/{name}")
    )


def table(id, *rows, **more):
    """Rows such as "a TPP,NTPP b". Files share their ungrounded places."""
    assertions = (
        Assertion(region(first), region(second), RCC8.mask(*names.split(",")), row, line)
        for line, row in enumerate(rows, 1)
        for first, names, second in [row.split()]
    )
    return ClaimSet(id, id, tuple(assertions), **more)


def add(graph, *items):
    graph.add(*(item.annotation if isinstance(item, Note) else item for item in items))
    return graph


def rows(graph, query):
    """The solutions of a query over the stored triples, with duplicates, as sorted tuples of local names."""
    snapshot = graph.snapshot
    solutions = snapshot.rdf.query(query, prefixes=snapshot.prefixes, use_default_graph_as_union=True)
    return sorted(tuple(term and term.value.rpartition("#")[2] for term in row) for row in solutions)


def values(graph, query):
    return [value for (value,) in rows(graph, query)]


def within(graph, label):
    return values(graph, f"SELECT ?y {{ ?x rdfs:label '{label}'; geo:sfWithin/rdfs:label ?y }}")


def quads(graph):
    return set(map(str, graph.snapshot.rdf))


def rich_graph(graph):
    """Fill a graph with every kind of node."""
    note = (
        Note("note", source="news/notes.jsonl", date="2021-05-04", url="https://example.org/?a=1&b=<2>")
        .link("clinic", "IN", "Reykjavík")
        .link("Reykjavík", "IN", "Malta")
        .link("camp\r\n\x0c", "IN", "N:Iceland")
        .rlink("farm", "Reykjavík", direction="E", distance_m=8046.72, near=True, frame=Frame.EXTRINSIC)
        .at("Amina", "arrive", "clinic", "NnY", day("2021-05-03"), speaker="police")
        .at("Amina", "be", "Iceland", "?Y?", minute("2021-05-05T12:00"))
        .at("troops", "be", "Malta", "?Y?", kind=EntityKind.GROUP)
        .at("van", "be", "Malta", "?Y?", kind=EntityKind.OBJECT)
        .order(1, "<", 2)
        .event("burn", "Reykjavík", near=True, period=Period(None, datetime(2021, 1, 1), Granularity.YEAR))
        .at("Omar", "die", "Malta", "yYy", died=True)
    )
    square = Region("c", "https://example.org/c", wkt="POLYGON((0 0, 1 0, 1 1, 0 0))", lat=0.2, lon=0.7)
    claims = table("claims.csv", "a TPP b", "b EC d", "a DC e", regions=(square,))
    add(graph, note, Note("other", date="2021").at("Amina", "be", "Malta", "?Y?"), claims)
    graph.declare_same("Amina", "Amina")
    places = (
        *note.annotation.places[:-3],
        replace(note.annotation.places[-3], gazref=None, lat=1.0, lon=2.0, uncertainty_m=50.0),
        *note.annotation.places[-2:],
    )
    graph.correct(
        replace(note.annotation, places=places, links=(*note.annotation.links, Link(0, 6, LinkType.EC)))
    )
    return graph
