from dataclasses import replace

import pytest

from spatialkg.extract.annotation import Annotation, Document, Place, Span
from spatialkg.extract.positions import estimate_positions
from spatialkg.geometry.geodesy import bearing, destination, distance_m


def place(annotation, name):
    return next(one for one in annotation.places if one.span.text == name)


def point(one):
    return one.lat, one.lon


def test_a_relative_place_lies_at_its_distance_and_bearing(tagger):
    tagged = tagger.tag("They found a building 5 miles east of Kisumu.")
    town, building = point(place(tagged, "Kisumu")), point(place(tagged, "building"))
    assert distance_m(town, building) == pytest.approx(8047, abs=5)
    assert bearing(town, building) == pytest.approx(90, abs=0.1)


def test_the_uncertainty_covers_a_loose_bearing_and_a_rounded_distance(tagger):
    tagged = tagger.tag("The camp is 100 km north of Kisumu.")
    camp, meant = place(tagged, "camp"), destination(point(place(tagged, "Kisumu")), 20, 115_000)
    assert distance_m(point(camp), meant) < camp.uncertainty_m < 60_000


def test_a_finer_compass_point_gives_a_finer_position(tagger):
    texts = (f"The camp is 100 km {way} of Kisumu." for way in ("north-northeast", "north"))
    fine, coarse = (place(tagger.tag(text), "camp").uncertainty_m for text in texts)
    assert fine < coarse


def test_a_distance_alone_gives_a_circle_around_the_reference(tagger):
    tagged = tagger.tag("The farm is 12 km from Nakuru.")
    farm = place(tagged, "farm")
    assert point(farm) == pytest.approx(point(place(tagged, "Nakuru")), abs=1e-4)
    assert farm.uncertainty_m > 12_000


@pytest.mark.parametrize(
    "where", ["north of Kisumu", "more than 50 km north of Kisumu", "50 km north of Kenya"]
)
def test_an_unbounded_offset_or_a_large_reference_gives_no_position(tagger, where):
    tagged = tagger.tag(f"The camp is {where}.")
    assert tagged.rlinks
    assert place(tagged, "camp").lat is None


def test_a_grounded_place_keeps_its_own_position(tagger):
    lyon = place(tagger.tag("Lyon lies 400 km north of Paris."), "Lyon")
    assert lyon.lat == pytest.approx(45.75, abs=0.1)
    assert lyon.uncertainty_m is None


def test_an_estimate_locates_further_places_and_later_mentions(tagger):
    tagged = tagger.tag("A farm lies 10 km north of Kisumu. A village lies 10 km north of the farm.")
    farms, village = [one for one in tagged.places if one.span.text == "farm"], place(tagged, "village")
    assert point(farms[0]) == point(farms[1])
    assert distance_m(point(place(tagged, "Kisumu")), point(village)) == pytest.approx(20_000, abs=10)
    assert village.uncertainty_m > farms[0].uncertainty_m


def test_a_place_takes_the_coordinates_that_it_equals(tagger):
    assert point(place(tagger.tag("The camp is at 4.8517, 31.5825."), "camp")) == (4.8517, 31.5825)


@pytest.mark.parametrize(("guess_m", "replaced"), [(500_000.0, True), (100.0, False)])
def test_the_more_precise_of_a_guess_and_an_estimate_is_kept(tagger, guess_m, replaced):
    tagged = tagger.tag("The camp is 10 km north of Kisumu.")
    guess = replace(tagged.places[0], lat=1.0, lon=35.0, uncertainty_m=guess_m)
    camp = estimate_positions(replace(tagged, places=(guess, *tagged.places[1:]))).places[0]
    assert camp == (tagged.places[0] if replaced else guess)


def test_coordinates_given_by_their_offsets_are_read():
    text = "22°30'N 120°15'E"
    (read,) = estimate_positions(Annotation(Document("a", text), places=(Place(Span(0, 16, text)),))).places
    assert (read.type, read.lat, read.lon) == ("LATLONG", 22.5, 120.25)
