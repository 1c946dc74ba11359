"""Each kind of input in known_faults.txt, through the whole tagger."""

import re
from pathlib import Path

import pytest

from spatialkg.extract.annotation import Certainty, Form, LinkType
from spatialkg.geometry.geodesy import rough_km

LINES = Path(__file__).with_name("known_faults.txt").read_text(encoding="utf-8").splitlines()
CASES = [[*line.split(" | "), None][:3] for line in LINES if line and not line.startswith("#")]


def named(note, name):
    return [place for place in note.places if name in ("something", place.span.text)]


def during(note, first, last):
    periods = [event.period for event in note.events if event.period]
    return (first, last) in [
        (each.earliest.date().isoformat(), each.latest.date().isoformat()) for each in periods
    ]


def at(note, name, lat, lon):
    points = [(place.lat, place.lon) for place in named(note, name) if place.lat is not None]
    reach_km = 3 if name == "something" else 15
    return any(rough_km(point, (float(lat), float(lon))) < reach_km for point in points)


def inside(note, part, whole):
    ends = [(link.source, link.target) for link in note.links if link.type is LinkType.IN]
    return (part, whole) in [tuple(note.places[end].span.text for end in pair) for pair in ends]


def has_no_offset(note, name):
    return (
        named(note, name)
        and note.rlinks
        and all(note.places[each.target].span.text != name for each in note.rlinks)
    )


def goes_to(note, name):
    return any(
        each.place.text == name and each.after in (Certainty.CERT_YES, Certainty.PROB_YES)
        for each in note.locations
    )


NOTATION = {
    r"during (\S+) (\S+)": during,
    r"undated": lambda note: note.events and not any(event.period for event in note.events),
    r"(.+) at (\S+) (\S+)": at,
    r"(.+) in (.+)": inside,
    r"(.+) is grounded": lambda note, name: any(place.gazref for place in named(note, name)),
    r"(.+) has no position": lambda note, name: [place.lat for place in named(note, name)] == [None],
    r"(.+) has no offset": has_no_offset,
    r"no name (.+)": lambda note, name: all(place.form is Form.NOM for place in named(note, name)),
    r"someone goes to (.+)": goes_to,
    r"unread (\w+)": lambda note, code: note.document.unread_language == code,
}


@pytest.mark.parametrize(("text", "expected", "date"), CASES, ids=[case[0] for case in CASES])
def test_raw_text_is_read_rightly(tagger, text, expected, date):
    note = tagger.tag(text, date=date)
    for statement in expected.split("; "):
        match, holds = next(
            (match, test) for form, test in NOTATION.items() if (match := re.fullmatch(form, statement))
        )
        assert holds(note, *match.groups()), statement
