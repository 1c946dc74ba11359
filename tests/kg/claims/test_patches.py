import random
from dataclasses import replace

import pytest

from spatialkg.extract.annotation import Annotation, Certainty, Document, Link, LinkType, Place, Span
from spatialkg.extract.formats.jsonl import from_json, to_json
from spatialkg.kg.claims.patches import merge, patches_between
from tests.kg.notation import Note, day, entry

LINKS = [("clinic", "Kisumu"), ("farm", "Lyon"), ("clinic", "Kenya"), ("mill", "Porto"), ("hut", "Oslo")]


def note(*links):
    built = Note()
    for source, target in links:
        built.link(source, "IN", target)
    return built.annotation


def links_of(annotation):
    words = [each.span.text for each in annotation.places]
    return sorted((words[each.source], each.type.value, words[each.target]) for each in annotation.links)


def carried(before, after, fresh):
    merged = merge(fresh, patches_between(before, after))
    assert from_json(to_json(merged.annotation)) == merged.annotation
    return merged


def with_place(annotation, index, **values):
    places = [replace(each, **values) if n == index else each for n, each in enumerate(annotation.places)]
    return replace(annotation, places=tuple(places))


@pytest.mark.parametrize("seed", range(30))
def test_each_edit_holds_wherever_its_sentence_stands(seed):
    chance = random.Random(seed)
    old, new = chance.sample(LINKS, 4), chance.sample(LINKS, 4)
    edits = {pair: chance.choice(["IN", "EC", "DC", None]) for pair in old}
    before = note(*old)
    links = (
        replace(link, type=LinkType(edits[pair]))
        for link, pair in zip(before.links, old, strict=True)
        if edits[pair]
    )
    merged = carried(before, replace(before, links=tuple(links)), note(*new))
    expected = [(a, edits.get((a, b), "IN"), b) for a, b in new]
    assert links_of(merged.annotation) == sorted(each for each in expected if each[1])
    assert merged.placed.count(False) == sum(edits[pair] != "IN" for pair in old if pair not in new)
    assert not {each[::2] for each in links_of(merged.basis)} & {
        each[::2] for each in expected if each[1] in ("EC", "DC")
    }


def test_an_unchanged_annotation_gives_no_patch():
    assert patches_between(note(*LINKS), note(*LINKS)) == []


def test_a_patch_holds_only_its_own_sentences():
    before = note(*LINKS)
    (patch,) = patches_between(before, replace(before, links=before.links[1:]))
    assert (patch.quote, "farm" in repr(patch)) == ("clinic is IN Kisumu.", False)


def test_a_grounding_is_carried_whole():
    before = note(("hut", "London"))
    after = with_place(before, 1, gazref=entry("Toronto").gazref)
    fresh = with_place(note(LINKS[0], ("hut", "London")), 3, country="US")
    place = carried(before, after, fresh).annotation.places[3]
    assert (place.gazref, place.country) == (entry("Toronto").gazref, None)


def test_a_deleted_place_takes_its_links_and_hands_on_its_later_mentions():
    before = note(LINKS[0])
    after = replace(before, places=before.places[1:], links=())
    result = carried(before, after, note(LINKS[0], LINKS[2])).annotation
    assert links_of(result) == [("clinic", "IN", "Kenya")]
    assert [each.antecedent for each in result.places] == [None] * 3


def test_a_link_across_sentences_needs_both_and_brings_the_places_that_the_tagger_missed():
    before = note(*LINKS[:2])
    after = replace(before, links=(*before.links, Link(0, 2, LinkType.DC)))
    bare = replace(note(LINKS[1], LINKS[3], LINKS[0]), places=(), links=())
    assert links_of(carried(before, after, bare).annotation) == [("clinic", "DC", "farm")]
    assert carried(before, after, note(LINKS[0])).placed == [False]


def test_a_label_is_carried_and_the_time_follows_the_new_reading():
    before = Note().at("Amina", "left", "Kisumu", "Y?N", day("2021-05-03")).annotation
    after = replace(before, locations=(replace(before.locations[0], after=Certainty.PROB_NO),))
    fresh = Note().at("Peter", "left", "Lyon", "Y?N").at("Amina", "left", "Kisumu", "Y?N", day("2022-05-03"))
    result = carried(before, after, fresh.annotation).annotation
    assert [(each.entity_index, each.after) for each in result.locations] == [(0, "certNO"), (1, "probNO")]
    assert result.events[1].period == day("2022-05-03")


def test_a_renamed_entity_stays_one_across_its_sentences():
    before = Note().at("she", "left", "Kisumu", "Y?N").at("she", "reached", "Lyon", "N?Y").annotation
    entity = replace(before.entities[0], mentions=tuple(each.entity for each in before.locations))
    before, after = (replace(before, entities=(replace(entity, name=name),)) for name in ("she", "the nurse"))
    result = carried(before, after, before).annotation
    assert [result.entities[each.entity_index] for each in result.locations] == [*after.entities] * 2


def test_an_added_location_brings_its_entity_and_event():
    after = Note().at("Amina", "left", "Kisumu", "Y?N").annotation
    expected = Note().link("farm", "IN", "Lyon").at("Amina", "left", "Kisumu", "Y?N").annotation
    before, fresh = (replace(each, entities=(), events=(), locations=()) for each in (after, expected))
    assert carried(before, after, fresh).annotation == expected


@pytest.mark.parametrize(
    ("text", "start"),
    [("It rained.\r\nThe hut is\r\n  in Oslo.\n", 29), ("Some deny that The hut is in Oslo.", None)],
)
def test_a_sentence_stands_however_it_is_wrapped_but_not_inside_another(text, start):
    def bare(text):
        return Annotation(Document("a", text), (Span.of(text, 0, len(text)),))

    before = bare("The hut is in Oslo.")
    after = replace(before, places=(Place(Span(14, 18, "Oslo")),))
    places = carried(before, after, bare(text)).annotation.places
    assert [each.span for each in places] == ([Span(start, start + 4, "Oslo")] if start else [])


def test_of_two_equal_sentences_the_corrected_one_is_found():
    before = note(LINKS[1], LINKS[1])
    result = carried(
        before, replace(before, links=before.links[:1]), note(LINKS[0], LINKS[1], LINKS[1])
    ).annotation
    assert [each.source for each in result.links] == [0, 2]
