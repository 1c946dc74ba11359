import pytest

from spatialkg.check import check


def reports(graph, *annotations):
    graph.add(*annotations)
    return check(graph.snapshot)


def quotes(report):
    return {claim.quote for claim in report.claims if claim.source == "text"}


def test_a_conflict_with_the_gazetteer_is_worded_with_its_document_and_quote(graph, note):
    (report,) = reports(
        graph, note("news", ("[Lyon] is in [France].", "IN"), ("[Marseille] is in [Italy].", "IN"))
    )
    first = report.claims[0]
    assert (first.document, first.quote, first.disputed) == ("news", "Marseille is in Italy.", True)
    assert {claim.source for claim in report.claims[1:]} == {"gazetteer"}
    assert 'Marseille is inside Italy (disputed) [news: "Marseille is in Italy."]' in str(report)
    assert report.explanation[-1] == "So it cannot also be that Marseille is inside Italy."


def test_every_conflict_is_reported_with_only_its_own_claims(graph, note):
    first = note(
        "a",
        ("The [mill] is in [Kenya].", "IN"),
        ("The [mill] is in [Peru].", "IN"),
        ("A [farm] is in [Peru].", "IN"),
    )
    found = reports(graph, first, note("b", ("[Spain] borders [Germany].", "EC")))
    assert sorted(sorted(quotes(report)) for report in found) == [
        ["Spain borders Germany."],
        ["The mill is in Kenya.", "The mill is in Peru."],
    ]


@pytest.mark.parametrize(
    ("sentence", "point", "wrong"),
    [
        ("[Rome] is north of [Oslo].", "N", True),
        ("[Oslo] is north of [Rome].", "N", False),
        ("[Mombasa] is 40 km southeast of [Nairobi].", "SE", True),
        ("[Mombasa] is more than 40 km southeast of [Nairobi].", "SE", False),
        ("[Mombasa] is 490 km by road from [Nairobi].", None, False),
        (
            "[Birmingham] is 140 miles west of [Atlanta].",
            "W",
            False,
        ),  # Grounded in England, but true of Alabama's.
    ],
)
def test_directions_and_distances_are_tested_against_the_map(graph, note, sentence, point, wrong):
    found = reports(graph, note("a", (sentence, point)))
    assert [report.kind for report in found] == ["offset"] * wrong


def test_a_place_is_positioned_by_what_holds_it(graph, note):
    (report,) = reports(
        graph, note("a", ("The [clinic] is in [Kisumu].", "IN"), ("The [clinic] is east of [Nairobi].", "E"))
    )
    assert len(quotes(report)) == 2


def test_directions_that_go_round_in_a_circle_conflict(graph, note):
    sentences = [
        ("The [mill] is north of the [ford].", "N"),
        ("The [ford] is northeast of the [farm].", "NE"),
    ]
    assert reports(graph, note("a", *sentences)) == []
    (report,) = reports(graph, note("a", *sentences, ("The [mill] is south of the [farm].", "S")))
    assert len(quotes(report)) == 3


def test_two_distances_conflict_unless_one_rounds_the_other(graph, note):
    first = ("The [mill] is 5 km from the [ford].", None)
    assert reports(graph, note("a", first, ("The [ford] is 3 miles from the [mill].", None))) == []
    assert len(reports(graph, note("a", first, ("The [ford] is 30 miles from the [mill].", None)))) == 1


@pytest.mark.parametrize(
    ("sentences", "conflicts"),
    [
        ([("[Lyon] is not in [France].", "not IN")], 1),
        ([("[Lyon] is not in [Spain].", "not IN")], 0),
        ([("[Kenya] does not border [Uganda].", "not EC")], 1),
        ([("The [clinic] is in [Kisumu].", "IN"), ("The [clinic] is not in [Kenya].", "not IN")], 1),
        ([("The [clinic] is in [Kenya].", "IN"), ("The [clinic] is not in [Kisumu].", "not IN")], 0),
    ],
)
def test_a_denial_conflicts_with_what_it_denies(graph, note, sentences, conflicts):
    found = reports(graph, note("a", *sentences))
    assert [quotes(report) for report in found] == [
        {text.replace("[", "").replace("]", "") for text, _ in sentences}
    ] * conflicts


def test_both_documents_are_shown_when_they_disagree_about_a_listed_town(graph, note):
    right, wrong = (
        note("a", ("[Eldoret] is in [Kenya].", "IN")),
        note("b", ("[Eldoret] is in [Uganda].", "IN")),
    )
    (report,) = reports(graph, right, wrong)
    texts = [(claim.document, claim.disputed) for claim in report.claims if claim.source == "text"]
    assert texts == [("b", True), ("a", False)]
