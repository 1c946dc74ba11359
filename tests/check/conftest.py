import re

import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Annotation, Document, Form, Link, LinkType, Place, RLink, Span
from spatialkg.extract.measures import POINTS, find_distances
from spatialkg.gazetteer import Gazetteer


@pytest.fixture(scope="session")
def note():
    """Annotates sentences such as "The [clinic] is in [Kisumu].", each with a link type or compass point."""
    gazetteer = Gazetteer()

    def note(id, *sentences):
        text, spans, places, links, rlinks, denied = "", [], [], [], [], []
        for marked, relation in sentences:
            start, first = len(text), len(places)
            for index, part in enumerate(re.split(r"[][]", marked)):
                text += part
                if index % 2:
                    entry = gazetteer.lookup(part)[0].entry if part[0].isupper() else None
                    earlier = next((i for i, place in enumerate(places) if place.span.text == part), None)
                    span = Span.of(text, len(text) - len(part), len(text))
                    form = Form.NAM if entry else Form.NOM
                    places.append(Place(span, form, gazref=entry and entry.gazref, antecedent=earlier))
            spans.append(Span.of(text, start, len(text)))
            if relation in POINTS or relation is None:
                metres = next((distance.metres for distance in find_distances(text, start)), None)
                rlinks.append(RLink(first + 1, first, relation, metres))
            elif relation.startswith("not "):
                denied.append(Link(first, first + 1, LinkType(relation.removeprefix("not "))))
            else:
                links.append(Link(first, first + 1, LinkType(relation)))
            text += " "
        return Annotation(
            Document(id, text),
            tuple(spans),
            tuple(places),
            links=tuple(links),
            rlinks=tuple(rlinks),
            denied_links=tuple(denied),
        )

    return note


@pytest.fixture
def graph():
    return SpatialGraph()
