import re

import pytest

from spatialkg import SpatialGraph
from spatialkg.check import verify
from spatialkg.extract.annotation import Annotation, Document, Form, Link, LinkType, Place, Span
from spatialkg.gazetteer import Gazetteer

GAZETTEER = Gazetteer()


def annotated(marked, *links):
    """Places are in brackets, and a link is its source, type, target and, optionally, confidence."""
    text, places = "", []
    for index, part in enumerate(re.split(r"[][]", marked)):
        text += part
        if index % 2:
            span = Span.of(text, len(text) - len(part), len(text))
            found = () if part.islower() else GAZETTEER.lookup(part)
            entry = found[0].entry if found else None
            known = {name: getattr(entry, name) for name in ("gazref", "type", "country", "state") if entry}
            places.append(Place(span, Form.NOM if part.islower() else Form.NAM, **known))
    made = tuple(Link(a, b, LinkType(type), (), *rest) for a, type, b, *rest in links)
    return Annotation(Document("a", text), (Span.of(text, 0, len(text)),), tuple(places), links=made)


def accusations(annotation):
    refuted = verify(annotation, gazetteer=GAZETTEER).verdict == "refuted"
    return refuted, bool(SpatialGraph().check(annotation))


@pytest.mark.parametrize(
    ("marked", "links"),
    [
        ("The [park] stretches for miles in [Kenya] and [Tanzania].", [(0, "IN", 1), (0, "IN", 2)]),
        ("The [park], we think, lies in [Kenya] or [Tanzania].", [(0, "IN", 1), (0, "IN", 2)]),
        ("It hit [farms] in [Kenya], [Chad], [Mali].", [(0, "IN", 1), (0, "IN", 2), (0, "PO", 3)]),
        ("We saw the [cities] of [Lyon] and [Turin].", [(0, "EQ", 1), (0, "EQ", 2)]),
        ("Born in [Zorbleton], [Hungary] (now [Slovakia]).", [(0, "IN", 1), (0, "IN", 2), (1, "EQ", 2)]),
        ("Born in [Gdansk], then [Germany].", [(0, "IN", 1)]),
        ("She taught at a [school] in [Zorbleton].", [(0, "IN", 1, 0.9), (1, "IN", 0, 0.8)]),
        ("We toured [Lyon], [Spain].", [(0, "IN", 1, 0.5)]),
        ("He studied in [Riga], [Spain], and [Paris].", [(0, "IN", 1, 0.9)]),
        ("We know that the [Thames] flows through [England].", [(0, "PO", 1)]),
    ],
)
def test_loose_listed_former_and_doubtful_links_accuse_nobody(marked, links):
    assert accusations(annotated(marked, *links)) == (False, False)


@pytest.mark.parametrize(
    ("marked", "links"),
    [
        ("We toured [Lyon], [Spain].", [(0, "IN", 1, 0.9)]),
        ("He studied in [Riga], [Spain], and [Paris], [France].", [(0, "IN", 1, 0.9), (2, "IN", 3)]),
        ("We know that [Lyon] is in [Spain].", [(0, "IN", 1, 0.5)]),
        ("We know that [Lyon] lies in [France] and [Poland].", [(0, "IN", 1), (0, "IN", 2)]),
        ("We saw a [farm] in [Kisumu] in [Peru].", [(0, "IN", 1), (0, "IN", 2)]),
    ],
)
def test_their_plain_and_sure_counterparts_do(marked, links):
    assert accusations(annotated(marked, *links)) == (True, True)


def test_a_noun_that_describes_a_name_is_that_place():
    graph = SpatialGraph()
    graph.add(annotated("A [mill] is in the [town] of [Zorbleton].", (0, "IN", 1), (1, "EQ", 2)))
    assert graph.query("ASK { ?x rdfs:label 'mill'; geo:sfWithin/rdfs:label 'Zorbleton' }")
    assert not graph.query("ASK { ?x a skg:Place; rdfs:label 'town' }")
