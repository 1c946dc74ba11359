import pytest

from spatialkg import Annotation, Document, Tagger
from spatialkg.extract.annotation import Certainty, Location, Span


@pytest.fixture(scope="module")
def paper():
    return Tagger(locations="paper")


def test_the_shipped_svm_locates_the_arguments_of_a_located_event(paper):
    annotation = paper.tag("We had dinner at a restaurant in Boston.")
    (location,) = (one for one in annotation.locations if (one.entity.text, one.event.text) == ("We", "had"))
    assert location.place.text.startswith("at a restaurant") and location.during is Certainty.CERT_YES
    assert location.place_index is not None


def test_a_goal_is_no_pair_of_algorithm_1(paper, tagger):
    assert paper.tag("Amina went to Kisumu.").locations == ()
    assert tagger.tag("Amina went to Kisumu.").locations


def test_given_locations_come_back_one_for_one(paper):
    text = "I worked in Lima.  "
    asked = [
        Location(*(Span.of(text, *extent) for extent in extents))
        for extents in ([(0, 1), (12, 16), (2, 8)], [(0, 1), (17, 18), (2, 8)], [(0, 1), (9, 16), (2, 8)])
    ]
    document = Document("a", text)
    bare, blank, whole = paper.annotate(
        document, given=Annotation(document, locations=tuple(asked))
    ).locations
    assert [one.place for one in (bare, blank, whole)] == [one.place for one in asked]
    assert (bare.during, blank.during, whole.during) == (
        Certainty.CERT_YES,
        Certainty.UNK,
        Certainty.CERT_YES,
    )
