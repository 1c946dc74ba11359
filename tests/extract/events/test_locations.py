import re

import pytest

from spatialkg.extract.annotation import Anchor

POLARITY = {"certYES": "+", "probYES": "+", "UNK": "?", "probNO": "-", "certNO": "-"}
DISNEY = (
    "Without any of the Disney symbols in sight, the car was stopped by a security guard at the "
    "intersection of the roads towards Disney."
)
CRUISE = (
    "Twenty-six year old George Smith vanished from a Royal Caribbean ship cruising in the Mediterranean."
)
LAKE = "FBI agents and divers were collecting evidence at Lake Logan."


def polarities(annotation, entity, place):
    return [
        "".join(POLARITY[each.label(anchor)] for anchor in Anchor)
        for each in annotation.locations
        if entity in each.entity.text and place in each.place.text
    ]


@pytest.mark.parametrize(
    ("text", "entity", "place", "expected"),
    [
        # Figures 1, 2 and 4 of Blanco and Vempala (2015).
        ("John was incarcerated at Shawshank prison.", "John", "Shawshank", "-+-"),
        (CRUISE, "Smith", "Mediterranean", ".+."),
        (CRUISE, "ship", "Mediterranean", ".+."),
        (LAKE, "agents", "Lake Logan", "+++"),
        (LAKE, "evidence", "Lake Logan", "++-"),
        (DISNEY, "car", "intersection", "-+-"),
        (DISNEY, "guard", "intersection", "+++"),
        # Other verbs of their classes.
        ("Mandela was imprisoned on Robben Island.", "Mandela", "Robben", "-+-"),
        ("Ann was held in a prison camp.", "Ann", "camp", "-+-"),
        ("Ann was detained at the airport.", "Ann", "airport", "++."),
        ("Workers were gathering samples at Lake Erie.", "samples", "Erie", "++-"),
        ("Soldiers halted the truck at the checkpoint.", "truck", "checkpoint", "-+-"),
        ("Ann moved to Prague, where Tom studied music.", "Tom", "Prague", ".+."),
        # Goals, sources, and places inside a role.
        ("Priya travelled to Madrid.", "Priya", "Madrid", "--+"),
        ("The villagers fled Goma in 2012.", "villagers", "Goma", "+.-"),
        ("The prisoner was moved from Folsom to San Quentin.", "prisoner", "Folsom", "+.-"),
        ("The prisoner was moved from Folsom to San Quentin.", "prisoner", "San Quentin", "-.+"),
        ("Ann flew to Rome via Paris.", "Ann", "Paris", "-+-"),
        ("Ann visited Lisbon.", "Ann", "Lisbon", "-+."),
        ("Ann works at a clinic in Juba.", "Ann", "Juba", ".+."),
        (
            "Residents of Biddeford apartments can enjoy the recreational center.",
            "Residents",
            "apartments",
            "+++",
        ),
        ("Omar never went to Lima.", "Omar", "Lima", "---"),
        ("Omar is no longer in the kitchen.", "Omar", "kitchen", ".--"),
    ],
)
def test_a_location_has_the_right_polarity_at_each_anchor(tagger, text, entity, place, expected):
    found = polarities(tagger.tag(text), entity, place)
    assert found and all(re.fullmatch(expected.replace("+", r"\+"), signs) for signs in found)


@pytest.mark.parametrize(
    "text",
    [
        "He found two mistakes in the article.",
        "Ann is in trouble.",
        "Ann lives north of Juba.",
        "Ann lives downhill from the mine.",
        "Ann was out of the house.",
    ],
)
def test_abstract_and_merely_nearby_places_locate_nobody(tagger, text):
    assert "+" not in "".join(polarities(tagger.tag(text), "", ""))
