"""Damaged input is read or refused with an ``InputError``, and never crashes a parser.

The run is seeded and quick. Set FUZZ_EXAMPLES for a longer one.
"""

import io
import json
import math
import os
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.check import verify
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.formats import write
from spatialkg.extract.measures import find_distances
from spatialkg.extract.measures.stated_offsets import find_offsets
from spatialkg.extract.readers import ReadOptions, read_source, walk
from spatialkg.extract.readers.fields import choose_fields
from spatialkg.extract.record_position import record_position
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.structured import read_claims
from spatialkg.ontology.terms import PREFIXES
from spatialkg.queries.sparql.parser import parse_query
from spatialkg.reason.csp import parse_csp
from tests.extract.readers.test_markup import LETTER, SPACE

ROOT = Path(__file__).parents[1]
GAZETTEER = Gazetteer()
NOISE = [
    *"\"'<>&,;|\t\n(){}[]/\\.-:#=0°²٣½\u2028İ ",
    "",
    "-1",
    "1e999",
    "nan",
    "9" * 30,
    "9" * 5000,
    "null",
    "true",
]
SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}
FILES = {
    "rows.csv": 'Title\nid,event_date,text,lat,lon\n1,03/05/2021,"A, b",1.5,2\n2,25/05/2021,c,0°5′S,3°E\n',
    "rows.txt": "id\twhen\tnotes\n1\t3 May 2021\tA bus fell over\n",
    "rows.jsonl": '{"id": 1, "text": "a", "seen": "2021-05-03", "tags": ["x"], "columns": {"a": "b"}}\n',
    "claims.csv": "subject,relation,object,confidence\nA,TPP|NTPP,B,0.5\nB,not in,C,\nA,sameAs,D,1\n",
    "shapes.csv": 'name,wkt\nA,"POLYGON((0 0, 1 0, 1 1, 0 0))"\nB,"SRID=3857;POINT(1 2)"\n',
    "map.geojson": json.dumps(
        {"features": [{"type": "Feature", "properties": {"NAME_1": "A", "within": "B"}, "geometry": SQUARE}]}
    ),
    "mill.xml": (ROOT / "examples/formats/mill.xml").read_text(encoding="utf-8"),
    "letter.xml": LETTER,
    "space.xml": SPACE,
}
MEASURES = [
    "about 2.5-3 km NNE of it, then 1,200 ft due west and two and a half miles south",
    "3 1/2 mi. N and 4 mi. E, at least 10 m; a quarter of a mile, 1.5 million km",
]
COORDINATES = [
    "0°5′12.5″S 34°45′E; 382044 N 0874941 W; lat -1.29, lon 36.82",
    "36M XE 95 88, TQ 301 800, UTM 31N 500000 4649776",
]
CLAIMS = [
    "Kisumu is about 265 km north-west of Nairobi, Kenya and does not border Peru",
    "Was Ann Lee in Oslo on 3 May 2021 at 10:30?",
]
QUERIES = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("spatialkg/queries/named/*.rq"))]

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)))


@st.composite
def damaged(draw, samples):
    """A sample in which a few tokens are dropped, repeated, or replaced by noise or by others of its own."""
    tokens = re.findall(r"\w+|\W", draw(st.sampled_from(samples)))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(tokens))
        tokens[at] = random.choice(["", tokens[at]]) + random.choice(random.choice([NOISE, tokens]))
    return "".join(tokens)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.mark.parametrize("name", FILES)
@fuzz
@given(data=st.data())
def test_files(folder, name, data):
    (folder / name).write_text(data.draw(damaged([FILES[name]])), encoding="utf-8")
    [source] = walk([folder / name])
    if isinstance(source, InputError):
        assert source.source
    elif source.structured:
        with suppress(InputError):
            assert json.dumps(read_claims(source, GAZETTEER).to_json(), allow_nan=False)
    else:
        for item in read_source(source):
            if isinstance(item, InputError):
                assert item.source
                continue
            text, given = item.document.text, item.given or Annotation(item.document)
            assert all(text[each.span.start : each.span.end] == each.span.text for each in given.places)
            for format in ("jsonl", "tei", "gml", "kml"):
                write(format, [given], io.StringIO())


@fuzz
@given(damaged(COORDINATES))
def test_coordinates(text):
    points = [*find_coordinates(text), record_position([("lat", text[:12]), ("lon", text[12:20])])]
    assert all(
        abs(each.lat) <= 90 and abs(each.lon) <= 180 for each in points if each and each.lat is not None
    )


@fuzz
@given(damaged(MEASURES))
def test_measures(text):
    assert all(0 <= each.low_m <= each.high_m and math.isfinite(each.low_m) for each in find_distances(text))
    assert all(math.isfinite(each.direction_and_metres[1] or 0) for each in find_offsets(text, 0, len(text)))


@fuzz
@given(damaged(["2021-05-03T09:30+03:00", "Mon, 3 May 2021 09:30:00 EST", "03/05/21", "2021年5月3日"]))
def test_the_dates_of_records(cell):
    assert choose_fields({"seen": [cell], "event date": ["none of it"]}, ReadOptions()).date in ("seen", None)


@fuzz
@given(damaged(["3 #three\n0 1 ( TPP NTPP )\n1 2 ( EC )\n.\n1\n0 1 ( )\n.\n"]))
def test_constraint_networks(text):
    with suppress(InputError):
        assert len(parse_csp(text)) <= text.count(".") + 1


@fuzz
@given(damaged(QUERIES))
def test_sparql(text):
    with suppress(InputError):
        assert str(parse_query(text, PREFIXES).body)


@fuzz
@given(damaged(CLAIMS))
def test_claims(text):
    with suppress(InputError):
        verdict = verify(text, gazetteer=GAZETTEER)
        assert verdict.evidence or verdict.verdict == "unknown"
