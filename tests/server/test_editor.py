import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from spatialkg.extract.annotation import Certainty, LinkType
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.formats.spatialml import from_spatialml
from tests.kg.notation import add
from tests.server.notes import ADDING, RICH

SELECT = """(text, words) => {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const node = walker.currentNode, at = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""


@pytest.fixture
def edit(visit):
    def edit(document):
        view = visit(f"documents?id={document}")
        view.get_by_role("button", name="Edit").click()
        expect(view.locator(".inspector")).to_contain_text("Choose a mark")
        return view

    return edit


def press(view, name):
    view.get_by_role("button", name=name, exact=True).click()


def save(view):
    press(view, "Save")
    expect(view).to_contain_text("Saved.")


def choose(view, words):
    view.locator("mark.place", has_text=words).first.click()


def links(annotation):
    places = [place.span.text for place in annotation.places]
    return [f"{places[link.source]} {link.type} {places[link.target]}" for link in annotation.links]


def test_added_marks_reach_the_graph_survive_a_rebuild_and_export(edit, page, graph):
    view = edit("adding")
    view.locator(".text").evaluate(SELECT, " mill ")
    expect(view.get_by_label("Words to mark")).to_have_value("mill")
    press(view, "Add place")
    view.get_by_label("Words to mark").fill("Gulu")
    press(view, "Add place")
    view.locator(".candidates button", has_text="Uganda").first.click()
    view.get_by_label("Words to mark").fill("by")
    press(view, "Add signal")
    choose(view, "mill")
    page.keyboard.press("l")
    view.get_by_role("checkbox", name="by").check()
    save(view)
    add(graph, ADDING)
    stored = graph.annotation("adding")
    assert graph.query("ASK { ?x rdfs:label 'mill'; geo:sfWithin/rdfs:label 'Uganda' }")
    assert links(stored) == ["farm IN Jinja", "mill IN Gulu"]
    assert stored.places[0].span.start == stored.document.text.index("mill")
    assert stored.signals[stored.links[1].signals[0]].span.text == "by"
    assert stored.places[stored.locations[0].place_index].span.text == "Jinja"
    with page.expect_download() as saved:
        press(view, "Export all corrections")
    exported = {each.document.id: each for each in from_spatialml(saved.value.path().read_bytes())}
    assert links(exported["adding"]) == links(stored) and "clinic" not in exported


def test_deleting_a_mention_keeps_the_others_one_place_and_can_be_undone(edit, page, graph):
    view = edit("deleting")
    choose(view, "shed")
    page.keyboard.press("Delete")
    page.keyboard.press("Control+z")
    choose(view, "barn")
    view.get_by_label("All 3 mentions").uncheck()
    press(view, "Delete")
    view.get_by_role("button", name="cart is in barn").click()
    view.get_by_label("Relation").select_option(label="borders (EC)")
    save(view)
    assert links(graph.annotation("deleting")) == ["shed IN barn", "cart EC barn"]
    assert len(graph.snapshot.places_named("barn")) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    press(view, "Revert")
    expect(view.get_by_label("Links")).to_contain_text("barn is in Lyon")
    assert len(graph.annotation("deleting").links) == 3


def test_another_candidate_regrounds_every_mention(edit, graph):
    view = edit("grounding")
    choose(view, "Paris")
    view.locator(".candidates button", has_text="Texas").first.click()
    save(view)
    assert [place.state for place in graph.annotation("grounding").places] == [None, "TX", "TX"]
    assert graph.query("ASK { ?x rdfs:label 'studio'; geo:sfWithin/rdfs:label 'Texas' }")


def test_a_new_direction_and_distance_give_a_position(edit, graph):
    view = edit("bearing")
    choose(view, "Lodwar")
    view.locator(".candidates button").first.click()
    choose(view, "well")
    press(view, "Add direction or distance")
    view.locator("select[name=direction]").select_option("N")
    view.get_by_label("Distance (km)").press_sequentially("111")
    view.get_by_label("Distance (km)").press("Tab")
    expect(view.get_by_label("Frame")).to_be_focused()
    save(view)
    well, lodwar = graph.annotation("bearing").places
    assert (well.lat, well.lon) == pytest.approx((lodwar.lat + 1, lodwar.lon), abs=0.02)


def test_a_corrected_label_changes_the_facts(edit, page, graph):
    view = edit("labelling")
    view.locator("mark.event").click()
    view.get_by_label("There after").select_option(label="no (certNO)")
    page.keyboard.press("Control+s")
    expect(view).to_contain_text("Saved.")
    assert graph.annotation("labelling").locations[0].after is Certainty.CERT_NO
    assert graph.query(
        "ASK { [] skg:entity/rdfs:label 'Wanjiru'; skg:anchor skg:after; skg:certainty skg:certNO }"
    )


def test_unsaved_edits_are_neither_lost_nor_written_over_newer_ones(edit, page, graph):
    view = edit("stale")
    choose(view, "kiosk")
    press(view, "Delete")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        view.locator("a.item", has_text="depot").click()
    assert "unsaved" in asked.value.message
    graph.correct(replace(graph.annotation("stale"), links=()))
    press(view, "Save")
    expect(view.get_by_role("alert")).to_contain_text("has changed in the store")
    expect(view.locator("mark.place")).to_have_text(["Thika"])
    assert len(graph.annotation("stale").places) == 2
    with page.expect_download() as saved:
        press(view, "Download my edits")
    assert len(from_json(json.loads(saved.value.path().read_bytes())).places) == 1


def test_a_place_takes_other_words_and_typed_coordinates(edit, page, graph):
    view = edit("placing")
    choose(view, "hut")
    view.get_by_label("Words to mark").fill("hut is")
    press(view, "Move to selected words")
    view.get_by_label("Latitude").press_sequentially("-1.25")
    view.get_by_label("Longitude").press_sequentially("36")
    press(view, "Undo")
    expect(view.get_by_label("Longitude")).to_have_value("")
    press(view, "Redo")
    save(view)
    (place,) = graph.snapshot.places_named("hut is")
    assert (place.lat, place.lon) == (-1.25, 36)


def test_deleting_all_the_mentions_of_a_place_takes_what_rests_on_it(edit, graph):
    view = edit("razing")
    choose(view, "Eldoret")
    expect(view.get_by_label("All 2 mentions")).to_be_checked()
    press(view, "Delete")
    save(view)
    stored = graph.annotation("razing")
    assert [place.span.text for place in stored.places] == ["Kitale", "silo"]
    assert [(event.lemma, event.places) for event in stored.events] == [("left", (0,))]
    assert (stored.order, stored.links, len(stored.locations)) == ((), (), 1)


def test_edits_join_those_of_another_tab(edit, graph):
    view = edit("merging")
    choose(view, "pier")
    press(view, "Delete")
    other = graph.annotation("merging")
    graph.correct(replace(other, links=(other.links[0], replace(other.links[1], type=LinkType.EC))))
    press(view, "Save")
    press(view, "Add my edits to it")
    expect(view).to_contain_text("Saved.")
    assert links(graph.annotation("merging")) == ["dock EC Malindi"]


def test_edits_outlive_the_removal_of_their_document(edit, graph):
    view = edit("removing")
    choose(view, "stall")
    press(view, "Delete")
    graph.remove("removing")
    press(view, "Save")
    press(view, "Store it again")
    expect(view).to_contain_text("Saved.")
    assert [place.span.text for place in graph.annotation("removing").places] == ["Voi"]


def test_edits_made_during_a_save_are_kept(edit, page, graph):
    view, held = edit("hurrying"), []
    page.route("**/api/save", lambda route: held.append(route), times=1)
    choose(view, "gate")
    press(view, "Delete")
    press(view, "Save")
    choose(view, "fence")
    press(view, "Delete")
    held[0].continue_()
    expect(view).to_contain_text("the edits that you made meanwhile")
    save(view)
    assert [place.span.text for place in graph.annotation("hurrying").places] == ["Embu", "Meru"]


def test_an_event_its_date_and_whereabouts_can_be_added(edit, graph):
    view = edit("narrating")
    for words, tool in (("mill", "place"), ("Achieng", "person or thing"), ("open", "event")):
        view.get_by_label("Words to mark").fill(words)
        press(view, f"Add {tool}")
    press(view, "Add whereabouts")
    press(view, "Its event and date")
    view.get_by_label("When").fill("someday")
    view.get_by_label("When").press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("is not a date")
    view.get_by_label("When").fill("3 May 2021")
    save(view)
    stored = graph.annotation("narrating")
    assert stored.places[0].span.start == stored.document.text.index("mill,")
    assert [(each.lemma, each.participants) for each in stored.events] == [("open", (0,)), ("shook", ())]
    assert [str(each) for each in graph.where("Achieng").tracks[0].sightings] == [
        "Achieng was at mill (2021-05-03)"
    ]


def test_every_field_is_shown_and_outlasts_the_joining_of_two_places(visit, graph):
    view = visit("documents?id=rich")
    for words in ("severity: high", "Lyon is not in Spain", "born · near Nyeri", "since 1990"):
        expect(view).to_contain_text(words)
    view.locator("mark.nested").click()
    expect(view.locator(".inspector h3")).to_have_text("Mombasa")
    press(view, "Edit")
    choose(view, "court")
    view.get_by_label("Same place as").select_option(index=5)
    save(view)
    stored = graph.annotation("rich")
    assert [place.antecedent for place in stored.places[4:]] == [None, 4, 4, None]
    assert replace(stored, places=RICH.places) == RICH and stored.places[:5] == RICH.places[:5]


def test_two_entities_can_be_joined(edit, graph):
    view = edit("joining")
    view.get_by_label("People and things").get_by_role("button", name="He").click()
    view.get_by_label("Same as").select_option(label="Musa")
    save(view)
    assert [each.place.label for each in graph.where("Musa").tracks[0].sightings] == ["Garissa", "Wajir"]


def test_a_drag_from_the_first_letter_of_a_mark_selects(edit, page):
    view = edit("depot")
    first, last = (view.locator("mark.place").nth(index).bounding_box() for index in (1, 2))
    page.mouse.move(first["x"] + 2, first["y"] + 10)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 1, last["y"] + 10, steps=4)
    page.mouse.up()
    expect(view.get_by_label("Words to mark")).to_have_value("Uganda. depot")


def test_marks_cannot_overlap(edit):
    view = edit("depot")
    view.locator(".text").evaluate(SELECT, "gand")
    expect(view.get_by_label("Words to mark")).to_have_value("gand")
    press(view, "Add place")
    expect(view.get_by_role("alert")).to_contain_text("already marked")
    expect(view.get_by_role("button", name="Save")).to_be_disabled()
