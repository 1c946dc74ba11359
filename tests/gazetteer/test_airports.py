import pytest

from spatialkg.gazetteer import Gazetteer

GAZETTEER = Gazetteer()


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Reagan National Airport", "DCA"),
        ("Amsterdam Schiphol Airport", "AMS"),
        ("Hartsfield-Jackson Airport", "ATL"),
    ],
)
def test_an_airport_is_found_by_its_distinctive_words(name, code):
    (match,) = GAZETTEER.lookup(name)
    assert match.entry in [each.entry for each in GAZETTEER.lookup(code)]


@pytest.mark.parametrize("name", ["Regional Airport", "Reagan Zorble Airport", "Reagan National"])
def test_words_that_single_out_no_airport_find_none(name):
    assert GAZETTEER.lookup(name) == ()
