import pytest

from spatialkg.extract.annotation import Anchor, Certainty, Document, Stance
from spatialkg.extract.certainty import is_yes
from spatialkg.geometry.geodesy import distance_m


def venues(annotation, verb):
    """The places of the event that a word names, and those of them that it is only near."""
    (event,) = (one for one in annotation.events if one.span.text == verb)
    return [[annotation.places[index].span.text for index in each] for each in (event.places, event.near)]


def whereabouts(annotation):
    """Each presence, as its entity, its place and the year in which its event starts."""
    found = set()
    for one in annotation.locations:
        period = annotation.events[one.event_index].period
        if any(is_yes(one.label(anchor)) for anchor in Anchor):
            names = annotation.entities[one.entity_index].name, annotation.places[one.place_index].span.text
            found.add((*names, period and period.start and period.start.year))
    return found


@pytest.mark.parametrize(
    ("text", "verb", "places", "near"),
    [
        ("62 cases were reported in Kigali.", "reported", ["Kigali"], []),
        ("Measles broke out in Maiduguri last week.", "broke", ["Maiduguri"], []),
        ("An air raid hit Marib.", "hit", ["Marib"], []),
        ("Two aid workers were kidnapped near Materi.", "kidnapped", ["Materi"], ["Materi"]),
        ("A bomb exploded in Yala, injuring five people.", "injuring", ["Yala"], []),
        ("The fair was held in the village of Ahero.", "held", ["Ahero"], []),
        ("Ines Prado flew from Lima to Quito.", "flew", ["Quito"], []),
        ("Ines Prado left Lima for Quito.", "left", ["Lima"], []),
    ],
)
def test_an_event_has_places_of_its_own(tagger, text, verb, places, near):
    assert venues(tagger.tag(text), verb) == [places, near]


def test_an_event_at_an_offset_gets_a_spot_with_a_position(tagger):
    tagged = tagger.tag("The quake struck 30 km north of Lima.")
    assert venues(tagged, "struck") == [["30 km north", "Lima"], ["Lima"]]
    spot, lima = tagged.places
    assert spot.name == "30 km north of Lima" and spot.lat > lima.lat
    assert distance_m((spot.lat, spot.lon), (lima.lat, lima.lon)) == pytest.approx(30_000, rel=0.01)


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Ines Prado arrived in Quito.", Stance.ASSERTED),
        ("Ines Prado arrived in Quito, officials said.", Stance.REPORTED),
        ("Ines Prado will arrive in Quito.", Stance.PLANNED),
        ("Ines Prado did not arrive in Quito.", Stance.DENIED),
    ],
)
def test_an_event_has_the_stance_of_its_text(tagger, text, stance):
    assert [event.stance for event in tagger.tag(text).events] == [stance]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Ines Prado left for Madrid.", {"Madrid"}),
        ("Ines Prado departed Lisbon for Madrid on Monday.", {"Lisbon", "Madrid"}),
        ("Ines Prado sailed to Cadiz, calling at Funchal.", {"Cadiz", "Funchal"}),
        ("Speaking from Kharkiv, Ines Prado thanked the volunteers.", {"Kharkiv"}),
        ("After a stay in London, Ines Prado took up painting.", {"London"}),
        ("Ines Prado was curator in Bogotá.", {"Bogotá"}),
        ("Ines Prado, 48, of Leeds, was charged with fraud.", {"Leeds"}),
        ("Ines Prado was not in Columbus, Ohio.", set()),
        ("Ines Prado had been forgotten in Finland.", set()),
        ("Ines Prado outpolled her rival in Oregon.", set()),
    ],
)
def test_whereabouts_come_in_many_wordings(tagger, text, places):
    assert {place for name, place, _ in whereabouts(tagger.tag(text)) if name == "Ines Prado"} == places


def test_absence_from_a_town_says_nothing_of_its_state(tagger):
    tagged = tagger.tag("Ines Prado was not in Columbus, Ohio.")
    assert [(one.place.text, one.during) for one in tagged.locations] == [("Columbus", Certainty.CERT_NO)]


def test_a_lifespan_places_and_dates_a_birth_and_a_death(tagger):
    tagged = tagger.tag("Pieter Maes (1790, Ghent – 1851, Turin) was a painter.")
    assert whereabouts(tagged) == {("Pieter Maes", "Ghent", 1790), ("Pieter Maes", "Turin", 1851)}
    assert [(one.lemma, one.born, one.died) for one in tagged.events] == [
        ("birth", (0,), ()),
        ("death", (), (0,)),
    ]


def test_a_lifespan_dates_the_birth_that_another_sentence_places_and_nothing_else(tagger):
    tagged = tagger.tag("Pieter Maes (1790–1851) was a painter who worked in Rome. He was born in Ghent.")
    assert whereabouts(tagged) == {("Pieter Maes", "Ghent", 1790), ("Pieter Maes", "Rome", None)}


def test_each_of_several_places_keeps_its_own_date(tagger):
    tagged = tagger.tag("Ines Prado performed in Graz (2007), Turku (2011) and Porto (2015).")
    assert {one[1:] for one in whereabouts(tagged)} == {("Graz", 2007), ("Turku", 2011), ("Porto", 2015)}


def test_a_long_list_of_places_keeps_all_its_dates(tagger):
    stays = {
        "Graz": 2001,
        "Turku": 2003,
        "Porto": 2004,
        "Leeds": 2008,
        "Lyon": 2011,
        "Bergen": 2013,
        "Pisa": 2016,
    }
    listed = ", ".join(f"{place} ({year})" for place, year in stays.items())
    assert {one[1:] for one in whereabouts(tagger.tag(f"Ines Prado taught in {listed}."))} == set(
        stays.items()
    )


def test_locking_a_door_does_not_bring_it_there(tagger):
    tagged = tagger.tag("Ann locked the door at the school.")
    assert all(one.before not in (Certainty.PROB_NO, Certainty.CERT_NO) for one in tagged.locations)
    assert ("Ann", "school", None) in whereabouts(tagged)


def test_only_the_present_tense_is_marked_as_present(tagger):
    tagged = tagger.tag("Karl Weber is in Milan. He was born in Bremen. He has visited Graz.")
    assert [event.present for event in tagged.events] == [True, False, False]


VOYAGE = (
    "The brig Petrel left Cork. The Petrel anchored at Funchal. I sketched all day. "
    "The Petrel reached Recife. The schooner Ino had sailed to Lima."
)


def test_the_narrator_is_probably_aboard_the_ship_that_the_text_follows(tagger):
    tagged = tagger.annotate(Document("log", VOYAGE, narrator="Ines Prado"))
    own = [one for one in tagged.locations if tagged.entities[one.entity_index].name == "Ines Prado"]
    assert [one.place.text for one in own] == ["Cork", "Funchal", "Recife"]
    assert Certainty.CERT_YES not in {one.label(anchor) for one in own for anchor in Anchor}


def test_a_ship_that_is_only_mentioned_carries_no_narrator(tagger):
    tagged = tagger.annotate(
        Document("log", "The brig Petrel left Cork. I stayed in Leeds.", narrator="Ines Prado")
    )
    assert {place for name, place, _ in whereabouts(tagged) if name == "Ines Prado"} == {"Leeds"}
