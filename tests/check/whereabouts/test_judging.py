import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import EntityKind
from tests.kg.notation import Note, add, day, minute


@pytest.fixture(scope="module")
def graph():
    note = (
        Note()
        .at("Amina Otieno", "leave", "Nairobi", "YyN", day("2021-05-02"))
        .at("Amina Otieno", "reach", "Kisumu", "NNY", day("2021-05-03"))
        .at("Amina Otieno", "be", "Kisumu", "yYy", minute("2021-05-05T12:00"))
        .at("Amina Otieno", "be", "Uganda", "nNn", day("2021-05-06"))
        .at("Amina Otieno", "reach", "Eldoret", "NNY", day("2021-05-09"), speaker="driver")
        .at("troops", "be", "Kisumu", "yYy", minute("2021-05-05T12:00"), kind=EntityKind.GROUP)
        .at("Peter Otieno", "reach", "Oslo", "NNY")
        .at("Mary", "reach", "Lima", "NNY")
        .at("Tom", "is", "kitchen", "yYy")
        .mention("garden")
    )
    return add(SpatialGraph(), note)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Amina was in Kenya on 3 May 2021.", "supported"),
        ("On May 3, 2021, Amina Otieno was in Kisumu", "supported"),
        ("Was Amina in Africa in 2021?", "supported"),
        ("Amina has been to Nairobi", "supported"),
        ("Amina went to Kisumu in May 2021", "supported"),
        ("Amina left Nairobi on 2021-05-02", "supported"),
        ("Amina was not in Kenya on 3 May 2021", "refuted"),
        ("Amina never visited Kisumu", "refuted"),
        # An instant excludes other places; a day does not; nor is a group in one place.
        ("Amina was in Oslo at noon on 5 May 2021", "refuted"),
        ("Amina wasn't in Oslo on 5 May 2021 at 12:00", "supported"),
        ("Amina was in Oslo on 5 May 2021", "unknown"),
        ("The troops were in Oslo at noon on 5 May 2021", "unknown"),
        # NO goes down and not up, and YES goes up and not down.
        ("Amina was in Kampala on 6 May 2021", "refuted"),
        ("Amina was in Africa on 6 May 2021", "unknown"),
        ("Amina was in Kampala in May 2021", "unknown"),
        ("Amina was in Kisumu at 9 am on 3 May 2021", "unknown"),
        ("Amina left Kenya on 2 May 2021", "unknown"),
        # Staying put and hearsay are only probable.
        ("Amina was in Kisumu on 4 May 2021", "unknown"),
        ("Amina was in Eldoret on 9 May 2021", "unknown"),
        ("Tom is in the kitchen", "supported"),
        ("Tom is in the garden", "unknown"),
        # Names and dates that do not say enough.
        ("Otieno was in Oslo", "unknown"),
        ("Amina was in Kenya on Monday", "unknown"),
        ("Amina was in Kenya with her sister", "unknown"),
        ("Zed was in Kenya", "unknown"),
        ("Mary is in Kenya", "unknown"),
        ("Kisumu is in Kenya", "supported"),
    ],
)
def test_only_certain_facts_decide(graph, claim, expected):
    assert graph.verify(claim).verdict == expected


def test_the_evidence_is_the_sentence_and_the_containment(graph):
    sentence, containment, *_ = graph.verify("Amina was in Kenya on 3 May 2021").evidence
    assert (sentence.document, sentence.quote) == ("note", "Amina Otieno reach Kisumu.")
    assert containment.source == "gazetteer"


def test_a_probable_answer_is_given_as_evidence(graph):
    assert graph.verify("Amina was in Kisumu on 4 May 2021").evidence[-1].text.startswith("it is probable")


def test_a_disputed_sighting_supports_nothing():
    noon = minute("2021-05-05T12:00")
    graph = add(
        SpatialGraph(), Note().at("Ann", "be", "Lima", "?Y?", noon).at("Ann", "be", "Oslo", "?Y?", noon)
    )
    assert graph.verify("Ann was in Lima on 5 May 2021").verdict == "unknown"
