import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.extract.annotation import Annotation, Document, Frame, LinkType, Place, SignalType, Span
from spatialkg.extract.links import containers
from spatialkg.extract.syntax import Sentence, Word


def cases():
    heading = None
    for line in Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            text, expected = line.split(" => ")
            yield pytest.param(text, expected.split("; "), id=f"{heading}: {text}")


def stated(annotation):
    """The links in the notation of cases.txt, symmetric ones both ways round."""
    names = [place.span.text for place in annotation.places]
    found = set()
    for link in annotation.links:
        found.add(f"{names[link.source]} {link.type} {names[link.target]}")
        if link.type is not LinkType.IN:
            found.add(f"{names[link.target]} {link.type} {names[link.source]}")
    for rlink in annotation.rlinks:
        parts = rlink.direction, rlink.distance_m and round(rlink.distance_m), rlink.near and "near"
        found.add(f"{names[rlink.target]} <{' '.join(map(str, filter(None, parts)))}> {names[rlink.source]}")
    return found


def with_places(tagger, text, *names):
    spans = [Span(*re.search(re.escape(name), text).span(), name) for name in names]
    document = Document("given", text)
    return tagger.annotate(document, given=Annotation(document, places=tuple(map(Place, spans))))


@pytest.mark.parametrize(("text", "expected"), list(cases()))
def test_links_are_what_the_text_asserts(tagger, text, expected):
    found = stated(tagger.tag(text))
    if expected == ["nothing"]:
        assert not found
    else:
        assert {one for one in expected if not one.startswith("!")} <= found
        assert not {one[1:] for one in expected if one.startswith("!")} & found


def test_a_plain_falsehood_is_as_confident_as_a_plain_truth(tagger):
    (false,), (true,) = (tagger.tag(f"Marseille is in {land}.").links for land in ("Italy", "France"))
    assert min(false.confidence, true.confidence) > 0.9


def test_an_rlink_has_a_signal_for_its_distance_and_one_for_its_direction(tagger):
    tagged = tagger.tag("They found a building 5 miles east of Fengshan.")
    (rlink,) = tagged.rlinks
    signals = [(tagged.signals[index].span.text, tagged.signals[index].type) for index in rlink.signals]
    assert signals == [("5 miles", SignalType.DISTANCE), ("east", SignalType.DIRECTION)]
    assert rlink.frame is Frame.EXTRINSIC


def test_links_that_one_word_licenses_share_its_signal(tagger):
    tagged = tagger.tag("Russia straddles Europe and Asia.")
    assert [signal.span.text for signal in tagged.signals] == ["straddles"]
    assert [link.signals for link in tagged.links] == [(0,), (0,)]


def test_behind_is_in_the_reference_place_s_own_frame(tagger):
    assert [rlink.frame for rlink in tagger.tag("The shed is behind the church.").rlinks] == [Frame.INTRINSIC]


def test_given_places_may_be_unsorted_and_include_the_article(tagger):
    tagged = with_places(tagger, "He lives in Ohio in the United States.", "the United States", "Ohio")
    assert [(link.source, link.target, link.type) for link in tagged.links] == [(1, 0, LinkType.IN)]


def test_overlapping_given_places_are_not_linked_to_each_other(tagger):
    text = "The University of Nairobi is in Kenya."
    tagged = with_places(tagger, text, "University of Nairobi", "Nairobi", "Kenya", "Kenya")
    assert stated(tagged) == {"University of Nairobi IN Kenya"}


def test_a_name_is_linked_through_nouns_that_were_not_given(tagger):
    text = "Zorbleton is a hamlet in a valley in the state of Ohio."
    assert stated(with_places(tagger, text, "Zorbleton", "Ohio")) == {"Zorbleton IN Ohio"}


def test_it_reaches_back_to_the_subject_of_a_longer_sentence(tagger):
    text = "After many long years of hard and costly work by many hands, the clinic opened. It is near Yei."
    assert stated(tagger.tag(text)) == {"clinic <near> Yei"}


def test_containers_pair_names_even_across_a_nominal(tagger):
    tagged = tagger.tag("Paris is in a valley in Texas.")
    names = [place.span.text for place in tagged.places]
    assert [(names[inner], names[outer]) for inner, outer in containers(tagged)] == [("Paris", "Texas")]


def test_being_near_a_place_does_not_choose_a_namesake(tagger):
    assert containers(tagger.tag("Paris is near Texas.")) == []


VOCABULARY = """Kenya Paris Texas Kenyan city capital clinic towns border of in , and or the a ( ) 's - is
not near north 5 km borders by to west called now it its whose which one between part 4.8517,31.5825"""
RELATIONS = (
    "nsubj obj obl nmod nmod:poss appos conj cc case cop det amod compound acl:relcl advcl advmod mark"
)


@st.composite
def arbitrary_parses(draw):
    """Any words under any tree, with any stretches as places: another parser may give anything."""
    texts = draw(st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=16))
    order, text = draw(st.permutations(range(len(texts)))), " ".join(texts)
    heads = {index: draw(st.sampled_from(order[:rank] or [-1])) for rank, index in enumerate(order)}
    words = []
    for index, match in enumerate(re.finditer(r"\S+", text)):
        upos, xpos = draw(
            st.sampled_from([("NOUN", "NN"), ("NOUN", "NNS"), ("PROPN", "NNP"), ("VERB", "VBN")])
        )
        deprel = draw(st.sampled_from(RELATIONS.split())) if heads[index] >= 0 else "root"
        words.append(Word(index, *match.span(), match[0], match[0].lower(), upos, xpos, heads[index], deprel))
    offsets = st.integers(0, len(text))
    extents = [(word.start, word.end) for word in words if word.text[0] in "KPTc4"]
    extents += map(sorted, draw(st.lists(st.tuples(offsets, offsets), max_size=2)))
    places = tuple(Place(Span.of(text, *extent)) for extent in extents)
    return Annotation(Document("any", text), places=places), [Sentence(tuple(words))]


@settings(max_examples=150)
@given(arbitrary_parses())
def test_any_parse_gives_well_formed_links(tagger, parse):
    annotation, sentences = parse
    linked = tagger.annotate(annotation.document, given=annotation, sentences=sentences)
    if annotation.places:
        assert [place.span for place in linked.places] == [place.span for place in annotation.places]
    for link in (*linked.links, *linked.rlinks, *linked.denied_links):
        assert not linked.places[link.source].span.overlaps(linked.places[link.target].span)
        assert 0 < link.confidence < 1
        assert all(0 <= index < len(linked.signals) for index in link.signals)
    assert all(
        annotation.document.text[one.span.start : one.span.end] == one.span.text for one in linked.signals
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Lyon is not in France.", LinkType.IN),
        ("Spain does not border Germany.", LinkType.EC),
        ("It is not true that Geneva lies in France.", LinkType.IN),
    ],
)
def test_a_denial_is_listed_apart(tagger, text, kind):
    tagged = tagger.tag(text)
    assert not tagged.links
    assert [(link.source, link.target, link.type) for link in tagged.denied_links] == [(0, 1, kind)]
