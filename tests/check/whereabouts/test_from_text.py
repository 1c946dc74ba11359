import pytest

from spatialkg import SpatialGraph

NOON = "at noon on 3 May 2021"


def built(tagger, *texts):
    graph = SpatialGraph(tagger=tagger)
    for text in texts:
        graph.add_text(text)
    return graph


@pytest.mark.parametrize(
    "text",
    [
        f"Amina Otieno was in Kisumu {NOON}. Otieno was in Oslo {NOON}.",
        "At 3 pm on Monday, Tom Lee was in Lima. He was in Oslo at 3 pm on Monday.",
        "Tom Lee was in Lima. At that very moment he was in Oslo.",
        "Tom Lee was in Lima on 3 May 2021. Lee was not in Peru on 3 May 2021.",
    ],
)
def test_an_individual_cannot_be_in_two_places_at_once_or_both_there_and_not(tagger, text):
    assert [report.kind for report in built(tagger, text).conflicts()] == ["whereabouts"]


@pytest.mark.parametrize(
    "text",
    [
        "Tom Lee was in Kisumu on 3 May 2021. Lee was in Nairobi on 3 May 2021.",
        f"Soldiers were in Kisumu {NOON}. Soldiers were in Nairobi {NOON}.",
        f"Tom Lee was in Kisumu {NOON}. Lee was in Kenya {NOON}.",
        f"Tom Lee was in Kisumu {NOON}. Police said that Lee was in Oslo {NOON}.",
        f"Tom Lee flew from Kisumu to Nairobi {NOON}.",
        "Tom Lee moved to Lima in 2000. He went to Quito. He moved to Oslo in 1990.",
    ],
)
def test_what_can_all_be_true_is_no_conflict(tagger, text):
    assert built(tagger, text).conflicts(possible=True) == []


def test_namesakes_clash_only_possibly_until_they_are_declared_the_same(tagger):
    graph = built(tagger, f"Tom Lee was in Lima {NOON}.", f"Tom Lee was in Oslo {NOON}.")
    assert [report.possible for report in graph.conflicts(possible=True)] == [True]
    graph.declare_same("Tom Lee", "Tom Lee")
    assert [report.possible for report in graph.conflicts(possible=True)] == [False]


@pytest.mark.parametrize(
    ("text", "place", "certainty"),
    [
        ("Tom Lee arrived in Kisumu.", "Kenya", "certYES"),
        ("Tom Lee will arrive in Kisumu.", "Kenya", "probYES"),
        ("Tom Lee arrived in Kisumu. Oslo is cold.", "Oslo", "certNO"),
        ("Tom Lee left Kenya. It rains in Kisumu.", "Kisumu", "certNO"),
        ("Tom Lee went to the kitchen. Ann went to the garden.", "garden", "probNO"),
    ],
)
def test_yes_goes_up_no_goes_down_and_here_excludes_elsewhere(tagger, text, place, certainty):
    rows = built(tagger, text).query(
        f"""SELECT ?certainty {{ ?fact (skg:entity|skg:absentee)/rdfs:label "Tom Lee";
            (skg:place|skg:absentFrom)/rdfs:label "{place}"; skg:anchor|skg:absenceAnchor skg:after;
            skg:certainty|skg:absenceCertainty ?certainty }}"""
    )
    assert {row.certainty.rpartition("#")[2] for row in rows} == {certainty}


def test_order_is_closed_over_dates_and_narrative(tagger):
    graph = built(
        tagger, "Tom reached Oslo in 2020. In 1990 Ann left Lima. She flew to Quito. Then she entered Cali."
    )
    assert graph.query("ASK { ?a rdfs:label 'left'; skg:precedes/rdfs:label 'flew', 'entered' }")
    assert graph.query("ASK { ?a rdfs:label 'left'; skg:precedes/rdfs:label 'reached' }")


def test_a_stay_from_one_day_to_another_covers_the_days_between(tagger):
    graph = built(tagger, "Tom Lee stayed in Kisumu from 3 to 7 May 2021. Ann Ray was in Kisumu in May 2021.")
    assert graph.verify("Lee was in Kenya on 5 May 2021").verdict == "supported"
    assert graph.verify("Ray was in Kenya on 5 May 2021").verdict == "unknown"


def test_who_never_went_somewhere_was_not_there(tagger):
    assert built(tagger, "Tom Lee never went to Peru.").verify("Lee was in Lima").verdict == "refuted"


@pytest.fixture(scope="module")
def archive(tagger):
    return built(
        tagger,
        "Karl Weber (1790, Bremen \u2013 1851, Turin) was a painter. He flew to Vienna, Austria in 1840.",
        "62 cases were reported in Kigali on 3 May 2021.",
    )


def test_a_lifespan_begins_and_ends_a_timeline(archive):
    sightings = archive.where("Weber").to_json()["tracks"][0]["sightings"]
    assert [(each["event"], each["place"]) for each in sightings] == [
        ("born", "Bremen"),
        ("flew", "Vienna"),
        ("died", "Turin"),
    ]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Karl Weber was born in Germany.", "supported"),
        ("Weber, a painter, died in Turin in 1851.", "supported"),
        ("Weber, a painter, died in Rome.", "refuted"),
        ("In 1840 Weber flew to Vienna.", "supported"),
        ("Did Weber go to Austria?", "supported"),
        ("62 cases were reported in Rwanda.", "supported"),
        ("70 cases were reported in Kigali.", "unknown"),
    ],
)
def test_claims_about_people_and_events_are_judged_in_any_wording(archive, claim, expected):
    assert archive.verify(claim).verdict == expected
