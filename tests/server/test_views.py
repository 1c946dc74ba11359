import csv
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.kg.notation import iri
from tests.server.notes import MARKUP


def test_pasted_text_is_marked_and_mapped_at_the_right_characters(visit, page):
    view, text = visit("text"), "🌍𝒜🌍 <b>News</b>. The clinic is in Kisumu. Amina Otieno flew to Kampala."
    view.get_by_label("Text", exact=True).fill(text)
    page.keyboard.press("Control+Enter")
    expect(view.locator("mark.place")).to_have_text(["clinic", "Kisumu", "Kampala"])
    assert view.locator(".text").text_content() == text
    expect(view.get_by_label("Links")).to_contain_text("clinic is in Kisumu")
    expect(view.get_by_label("Whereabouts")).to_contain_text("Amina Otieno · flew · Kampala")
    view.locator(".marker", has_text="Kampala").locator(".dot").click()
    expect(view.locator("mark.chosen")).to_have_text("Kampala")
    expect(view.locator(".marker.chosen")).to_contain_text("Amina Otieno")


def test_pasted_text_can_be_added_but_replaces_nothing(visit, graph):
    view = visit("text")
    view.get_by_role("button", name="Try an example").click()
    view.get_by_label("Name in the store").fill("clinic")
    view.get_by_role("button", name="Add to store").click()
    expect(view.get_by_role("alert")).to_contain_text("already has a document named 'clinic'")
    view.get_by_label("Name in the store").fill("pasted")
    view.get_by_label("Text", exact=True).fill("The ferry is in Mwanza.")
    view.get_by_role("button", name="Add to store").dblclick()
    expect(view.get_by_role("button", name="Edit")).to_be_visible()
    stored = graph.annotation("pasted").document
    assert (stored.text, stored.date) == ("The ferry is in Mwanza.", "2021-05-07")
    expect(visit("text").get_by_role("alert")).to_have_count(0)


def test_documents_are_paged_searched_and_read_by_keyboard(visit, page):
    view = visit("documents")
    expect(view.locator("a.item")).to_have_count(50)
    view.get_by_role("button", name="Next").click()
    expect(view.locator("a.item b").last).to_have_text("other 59")
    page.keyboard.press("/")
    page.keyboard.type("LISBON")
    expect(view.locator("a.item b")).to_have_text(["long"])
    view.get_by_role("searchbox").fill("Atlantis")
    expect(view).to_contain_text("No document matches")
    view.get_by_role("searchbox").fill("2021-05-04")
    expect(view.locator("a.item b")).to_have_text(["clinic"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    view.locator(".text").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(view.locator(".inspector h3")).to_have_text("clinic is in Kisumu")


def test_a_long_document_opens_at_the_cited_part_and_loses_no_text(visit, graph):
    view = visit("documents?id=long&quote=lighthouse is IN Lisbon.")
    expect(view.locator(".quoted").first).to_have_text("lighthouse")
    expect(view.locator(".quoted").first).to_be_in_viewport()
    last = view.locator(".text").text_content()
    view.locator(".parts").get_by_role("button", name="Previous").click()
    assert view.locator(".text").text_content() + last == graph.annotation("long").document.text


def test_a_table_shows_its_claims_and_a_missing_document_an_error(visit):
    expect(visit("documents?id=zones.csv").locator("blockquote")).to_have_text("a TPP b")
    expect(visit("documents?id=gone").get_by_role("alert")).to_contain_text("no document 'gone'")


def test_a_place_shows_its_documents_and_what_lies_in_it(visit):
    view = visit("places")
    view.get_by_role("searchbox").fill("kenya")
    expect(view.locator("a.item b")).to_have_text(["Kenya"])
    view.locator("a.item").click()
    view.get_by_role("button", name="Documents on its parts").click()
    expect(view.locator(".cited", has_text="https://example.org/clinic")).to_contain_text(
        "clinic is IN Kisumu."
    )
    view.get_by_role("button", name="Contains").click()
    expect(view.get_by_role("cell", name="clinic", exact=True)).to_be_visible()
    expect(view.locator(".marker.rough", has_text="in the document clinic")).to_be_attached()


def test_a_timeline_lists_moves_in_order_and_narrows_to_a_time(visit):
    view = visit("timelines")
    view.get_by_role("link", name="Amina Otieno").click()
    own = view.locator(".sighting", has=view.page.get_by_role("link", name="clinic", exact=True))
    expect(own).to_contain_text(["came to Kisumu", "was at Kampala"])
    expect(view.locator(".arrow.leg").first).to_be_attached()
    view.get_by_label("When").fill("1990")
    view.get_by_label("When").press("Enter")
    expect(view).to_contain_text("Nothing is known")
    view.get_by_label("When").fill("never")
    view.get_by_label("When").press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("is not a date")
    expect(view.get_by_role("button", name="GeoJSON")).to_be_disabled()


def test_namesakes_timelines_come_by_date(visit):
    expect(visit("timelines?name=Ola Nordmann").locator("time")).to_have_text(["2018-03-01", "2020-02-01"])


def test_a_citation_opens_its_own_file_at_its_own_occurrence(visit, page):
    view = visit(f"places?iri={quote(iri('Tromsø'))}&tab=visitors")
    expect(view.locator(".cited p")).to_have_text(
        [re.compile("Per was at Tromsø.*2019-02-01"), re.compile("2019-07-01")]
    )
    view.get_by_role("link", name="1", exact=True).last.click()
    view.locator("mark.event.quoted").click()
    expect(view.locator(".inspector")).to_contain_text("2019-07-01")
    assert page.title() == "1 · Documents · spatialkg"
    visit("sparql").get_by_label("Query").fill(
        """SELECT * { ?event skg:quote ?quote ; skg:document/dcterms:identifier ?document ;
           time:hasTime/time:hasBeginning/time:inXSDDateTime "2019-07-01T00:00:00"^^xsd:dateTime }"""
    )
    page.keyboard.press("Control+Enter")
    view.get_by_role("link", name="1", exact=True).first.click()
    view.locator("mark.event.quoted").click()
    expect(view.locator(".inspector")).to_contain_text("2019-07-01")


def test_events_are_filtered_and_the_map_the_histogram_and_the_rows_narrow_each_other(visit, page):
    view = visit("events")
    view.get_by_label("In", exact=True).fill("Norway")
    page.keyboard.press("Enter")
    expect(view.locator(".total")).to_have_text("4 events")
    view.locator(".marker", has_text="Tromsø").locator(".dot").click()
    expect(view.locator(".histogram button:enabled")).to_have_count(2)
    view.get_by_role("button", name="2019-07: 1 event").click()
    expect(view.locator(".cited")).to_have_text([re.compile("Per · visited in Tromsø.*2019-07-01")])
    with page.expect_download() as saved:
        view.get_by_role("button", name="CSV").click()
    (row,) = csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())
    assert (row["who"], row["start"], row["country"]) == ("Per", "2019-07-01", "Norway")
    view.get_by_role("link", name="1", exact=True).click()
    expect(view.locator("mark.place.quoted")).to_have_text("Tromsø")
    view = visit("events?who=Ola Nordmann&start=2019&what=visit")
    expect(view.locator(".cited blockquote")).to_have_text(["Ola Nordmann visited Bergen."])


def test_each_claim_of_a_paragraph_is_marked_by_its_verdict(visit, page):
    view, text = visit("verify"), "🌍 Lyon is in France.\nWe ate well. Oslo is in Sweden."
    view.get_by_label("Claim", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(view.locator("mark.refuted")).to_contain_text("Oslo is in Sweden")
    expect(view.locator("mark.supported")).to_contain_text("Lyon is in France")
    assert view.locator(".judged").text_content() == text


def test_a_typed_query_outlasts_a_named_one_which_can_be_edited(visit):
    view = visit("sparql")
    text = view.get_by_label("Query")
    text.fill("SELECT (7 AS ?mine) {}")
    text.press("Control+Enter")
    expect(view.get_by_role("cell")).to_have_text("7")
    view.locator("button[name=containing]").click()
    expect(view.get_by_role("cell")).to_have_count(0)
    text.fill(f"{text.input_value()} LIMIT 1")
    view.locator("input[name=place]").fill("Kisumu")
    text.press("Control+Enter")
    expect(view.locator("tbody tr")).to_have_count(1)
    view.get_by_role("button", name="Your own query").click()
    expect(text).to_have_value("SELECT (7 AS ?mine) {}")


def test_a_running_query_can_be_stopped(visit, page):
    view = visit("sparql")
    page.route("**/sparql", lambda route: None)
    view.get_by_role("button", name="Run").click()
    view.get_by_role("button", name="Stop", exact=True).click()
    expect(view.get_by_role("alert")).to_have_text("Stopped.")


def test_a_reload_keeps_what_was_typed_and_the_part_that_was_shown(visit, page):
    visit("sparql").get_by_label("Query").fill("ASK {}")
    visit("text").get_by_label("Text", exact=True).fill("A draft")
    view = visit("documents?id=long")
    view.get_by_role("searchbox").fill("Lisbon")
    view.locator(".parts").get_by_role("button", name="Next").click()
    page.reload()
    expect(view.locator(".parts")).to_contain_text("2 of 2")
    expect(view.locator("a.item b")).to_have_text(["long"])
    expect(visit("sparql").get_by_label("Query")).to_have_value("ASK {}")
    expect(visit("text").get_by_label("Text", exact=True)).to_have_value("A draft")


def test_each_paragraph_has_its_own_direction(visit, page):
    view = visit("text")
    view.get_by_label("Text", exact=True).fill(
        "שלום עולם\nThe clinic is in Kisumu, and the people there are well."
    )
    page.keyboard.press("Control+Enter")
    word, text = (view.locator(each).first.bounding_box() for each in ("mark.place", ".text"))
    assert word["x"] - text["x"] < 60


def test_a_conflict_shows_its_sentences_side_by_side_and_leads_to_them(visit):
    view = visit("conflicts")
    view.get_by_role("searchbox").fill("depot")
    expect(view.locator("blockquote")).to_have_text(["depot is IN Uganda.", "depot is IN Mombasa."])
    first, second = (each.bounding_box() for each in view.locator("blockquote").all())
    assert first["y"] == second["y"] and first["x"] + first["width"] < second["x"]
    view.get_by_role("link", name="depot").nth(1).click()
    expect(view.locator("mark.quoted")).to_have_text(["depot", "Mombasa"])


def test_a_claim_gets_its_verdict_and_evidence(visit):
    view = visit("verify")
    view.get_by_label("Claim", exact=True).fill("The clinic is in Uganda.")
    view.get_by_role("button", name="Verify").click()
    expect(view.locator(".verdict strong")).to_have_text("refuted")
    expect(view.locator("blockquote")).to_have_text("clinic is IN Kisumu.")


def test_a_named_query_answers_as_a_table_a_map_and_a_file(visit, page):
    view = visit("sparql")
    view.locator("button[name=containing]").click()
    page.keyboard.type("clinic\n")
    expect(view.get_by_role("cell", name="Kenya", exact=True)).to_be_visible()
    with page.expect_download() as saved:
        view.get_by_role("button", name="CSV").click()
    assert "Kenya" in saved.value.path().read_text()
    view.get_by_role("button", name="Map", exact=True).click()
    expect(view.locator(".marker", has_text="Kenya, a country")).to_be_attached()


def test_every_form_of_query_and_a_faulty_one_are_shown(visit):
    view = visit("sparql")

    def run(query):
        view.get_by_label("Query").fill(query)
        view.get_by_label("Query").press("Control+Enter")

    run("ASK { ?x rdfs:label 'clinic' }")
    expect(view.locator(".verdict")).to_have_text("true")
    run("CONSTRUCT WHERE { ?x rdfs:label 'clinic' }")
    expect(view.locator("pre")).to_contain_text('"clinic"')
    run("SELECT * { ?s ?p ?o } LIMIT 150")
    view.get_by_role("button", name="Next").click()
    expect(view.locator("tbody tr")).to_have_count(50)
    run("SELECT {")
    expect(view.get_by_role("alert")).to_be_visible()
    run("SELECT * { VALUES (?name ?shape) { ('plot' 'POLYGON((1 1, 2 1, 2 2, 1 1))'^^geo:wktLiteral) } }")
    view.get_by_role("button", name="Map", exact=True).click()
    expect(view.locator(".marker text").first).to_have_text("plot")
    run("SELECT ?lat ?lon { ?s ?p ?o BIND (1 AS ?lat) BIND (2 AS ?lon) } LIMIT 1001")
    expect(view.locator(".map-note")).to_have_text("Only the first 1,000 of 1,001 rows are mapped")


def test_markup_in_documents_stays_text_in_every_view(visit, page):
    words = quote(MARKUP)
    query = "SELECT ?name { ?x rdfs:label ?name FILTER CONTAINS(?name, 'script') }"
    for address in (f"documents?id={words}", f"timelines?name={words}", "conflicts", f"verify?claim={words}"):
        expect(
            visit(address).locator("h2, blockquote, .verdict").filter(has_text=MARKUP).first
        ).to_be_visible()
    visit("places").get_by_role("searchbox").fill("onerror")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator(".cited").get_by_text("javascript:document.title=1")).to_be_visible()
    visit("sparql").get_by_label("Query").fill(query)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("cell", name=MARKUP).first).to_be_visible()
    assert page.locator("img, body script, a:not([href^='#/'])").count() == 0
    assert page.title() == "SPARQL · spatialkg"


@pytest.mark.parametrize("view", ["events", "conflicts"])
def test_a_reading_that_ran_out_of_time_says_so(visit, page, view):
    def cut_short(route):
        route.fulfill(json=route.fetch().json() | {"partial": False, "stopped": "out of time"})

    page.route(f"**/api/{view}", cut_short)
    expect(visit(view).get_by_role("alert")).to_contain_text("out of time")
