import json
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from spatialkg.errors import InputError
from spatialkg.extract import annotation as a
from spatialkg.extract.formats.jsonl import dumps, from_json, to_json
from spatialkg.extract.formats.spatialml import SCHEMA, from_spatialml, to_spatialml

TEXT = st.text("ab <&\"'\n\r\t\f\0é\u0301😀\u2028\udc80", max_size=12)
WORD = st.text('ab<&"é', min_size=1, max_size=3)
REAL = st.floats(0, 80)
THOROUGH = settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))


def several(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=3).map(tuple)


def maybe(*values):
    return st.sampled_from([None, *values])


@st.composite
def annotations(draw):
    text = draw(TEXT)
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    span = offsets.map(lambda ends: a.Span.of(text, *ends))
    place = st.builds(
        a.Place,
        span,
        form=...,
        adjectival=...,
        type=maybe("PPL"),
        mod=maybe("S"),
        ctv=maybe("CITY"),
        gazref=maybe("geonames:7", "mine:x"),
        geonameid=maybe(7, 8),
        lat=st.none() | REAL,
        lon=st.none() | st.floats(-180, 180),
        state=st.none() | WORD,
        confidence=st.none() | REAL,
        alternatives=several(st.builds(a.Alternative, WORD, REAL)),
        antecedent=maybe(0),
        attributes=st.sampled_from([(), (("comment", "a\n<b>"),)]),
    )
    places = draw(several(place, 1))
    signals = draw(several(st.builds(a.Signal, span, type=...), 1))
    end, cited = st.integers(0, len(places) - 1), several(st.integers(0, len(signals) - 1))
    period = a.Period(datetime(2021, 5, 3), datetime(2021, 5, 4), a.Granularity.DAY)
    zones = draw(several(st.builds(a.Zone, st.just(0), st.just(len(text)))))
    rlink = st.builds(
        a.RLink, end, end, maybe("NNE"), st.none() | REAL, near=..., frame=..., signals=cited, confidence=REAL
    )
    return a.Annotation(
        a.Document(
            draw(WORD), text, "a.txt", draw(maybe("2021-05")), draw(maybe("https://example.org/?a&b")), zones
        ),
        draw(several(span)),
        places,
        signals,
        draw(several(st.builds(a.Link, end, end, signals=cited, confidence=REAL))),
        draw(several(rlink)),
        draw(several(st.builds(a.Entity, WORD, mentions=several(span), named=...), 1)),
        draw(several(st.builds(a.Event, span, WORD, maybe(period), maybe(0)), 1)),
        draw(several(st.builds(a.EventOrder, st.just(0), st.just(0), several(st.sampled_from("<m"))))),
        draw(several(st.builds(a.Location, span, span, span, after=..., place_index=maybe(0)))),
    )


@THOROUGH
@given(annotations())
def test_json_loses_nothing_and_fits_on_one_line(annotation):
    [line] = dumps(to_json(annotation)).encode().decode().splitlines()
    assert from_json(json.loads(line)) == annotation


@THOROUGH
@given(annotations())
def test_spatialml_loses_nothing_and_is_valid(annotation):
    xml = to_spatialml(annotation).encode()
    etree.XMLSchema(file=str(SCHEMA)).assertValid(etree.fromstring(xml))
    assert from_spatialml(xml) == [annotation]


def test_an_entity_name_that_xml_cannot_hold_survives():
    annotation = from_json({"text": "A\fB"})
    annotation = replace(annotation, entities=(a.Entity("A\fB", a.EntityKind.PERSON, ()),))
    assert from_spatialml(to_spatialml(annotation)) == [annotation]


def test_json_has_the_documented_keys_with_null_for_the_unknown():
    record = to_json(from_json({"id": "a", "text": "Paris", "places": [{"start": 0, "end": 5}]}))
    assert (record["id"], record["links"], record["rlinks"], record["locations"]) == ("a", [], [], [])
    known = {"start": 0, "end": 5, "text": "Paris", "form": "NAM", "adjectival": False}
    assert (
        record["places"][0].items()
        >= (known | dict.fromkeys(["type", "geonameid", "lat", "confidence"])).items()
    )


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"places": [{"start": 0, "end": 9}]}, r"places\[0\]: offsets 0 to 9 are not within"),
        ({"places": [{"start": 0}]}, "needs 'start' and 'end'"),
        ({"places": [{"start": 0, "end": 1, "lat": "north"}]}, r"places\[0\]: lat"),
        ({"places": [{"start": 0, "end": 1, "form": "PRO"}]}, "expected one of NAM, NOM"),
        ({"places": "Paris"}, "expected a list"),
        ({"links": [{"source": 0, "target": 1, "type": "IN"}]}, r"there is no places\[0\]"),
    ],
)
def test_bad_json_is_named(layers, message):
    with pytest.raises(InputError, match=message):
        from_json({"text": "Paris", **layers})
