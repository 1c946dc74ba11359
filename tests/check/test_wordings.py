"""Each wording of the lexicon gets one answer from a text, a table and ``verify``."""

import pytest

from spatialkg import SpatialGraph
from spatialkg.check import check, verify
from spatialkg.extract.annotation import Annotation, Document, Link, Place, RLink, Span
from spatialkg.extract.lang.en.relations import SENSES
from spatialkg.gazetteer import Gazetteer

GAZETTEER = Gazetteer()
# For each sense, two places of which it is true, and two of which it is false.
PLACES = {
    "in": ("Lyon France", "Lyon Poland"),
    "contains": ("France Lyon", "Poland Lyon"),
    "wholly_in": ("Lyon France", "Russia Asia"),
    "partly_in": ("Russia Asia", "Russia Africa"),
    "crosses": ("Danube Hungary", "Danube Spain"),
    "crossed_by": ("Hungary Danube", "Spain Danube"),
    "intersects": ("Kenya Uganda", "Kenya Peru"),
    "outside": ("Kenya Uganda", "Lyon France"),
    "disconnected": ("Kenya Peru", "Kenya Uganda"),
    "borders": ("Kenya Uganda", "Kenya Rwanda"),
    "neighbours": ("Kenya Uganda", "Kenya Rwanda"),
    "same": ("Myanmar Burma", "Myanmar Thailand"),
    "near": ("Manchester Liverpool", "Kenya Peru"),
    "on_border": ("Strasbourg Germany", "Lisbon Germany"),
}


def wordings(sense):
    return [*(f"is {phrase}" for phrase in sense.phrases), *sense.verbs]


def annotated(number, sense, a, wording, b):
    """The sentence with the link that the labelling guide gives it. Its opening is beyond the grammar."""
    text = f"As we saw, {a} {wording} {b}."
    spans = [
        Span.of(text, start, start + len(name)) for name, start in ((a, text.index(a)), (b, text.rindex(b)))
    ]
    places = tuple(Place(span, gazref=GAZETTEER.lookup(span.text)[0].entry.gazref) for span in spans)
    links = (Link(*((1, 0) if sense.converse else (0, 1)), sense.link),) if sense.link else ()
    rlinks = () if sense.link else (RLink(1, 0, near=True),)
    sentence = Span.of(text, 0, len(text))
    return Annotation(Document(str(number), text), (sentence,), places, links=links, rlinks=rlinks)


def accused(graph):
    return {
        claim.quote
        for report in check(graph.snapshot)
        for claim in report.claims
        if claim.source != "gazetteer"
    }


@pytest.mark.parametrize("true", [True, False])
@pytest.mark.parametrize("sense", SENSES.values(), ids=SENSES)
def test_a_wording_has_one_answer(sense, true, tmp_path):
    a, b = PLACES[sense.name][not true].split()
    expected = "supported" if true else "refuted"
    typed = {each: verify(f"{a} {each} {b}", gazetteer=GAZETTEER).verdict for each in wordings(sense)}
    assert typed == dict.fromkeys(typed, expected)

    texts = [annotated(number, sense, a, wording, b) for number, wording in enumerate(typed)]
    assert {verify(text, gazetteer=GAZETTEER).verdict for text in texts} == {expected}
    graph = SpatialGraph()
    graph.add(*texts)
    assert accused(graph) == (set() if true else {text.document.text for text in texts})

    table = tmp_path / "claims.csv"
    table.write_text("subject,relation,object\n" + "".join(f"{a},{each},{b}\n" for each in typed))
    graph = SpatialGraph()
    assert not graph.build(table).errors
    assert accused(graph) == (set() if true else {f"{a} {each} {b}" for each in typed})


@pytest.mark.parametrize("true", [True, False])
@pytest.mark.parametrize("sense", SENSES.values(), ids=SENSES)
def test_the_tagger_and_verify_agree_on_a_plain_sentence(sense, true):
    a, b = PLACES[sense.name][not true].split()
    assert bool(SpatialGraph().check(f"{a} {wordings(sense)[0]} {b}.")) is not true


@pytest.mark.parametrize(
    "sense", [each for each in SENSES.values() if each.verbs], ids=lambda each: each.name
)
def test_each_verb_can_be_denied(sense):
    a, b = PLACES[sense.name][0].split()
    denials = (verify(f"{a} does not {verb} {b}", gazetteer=GAZETTEER) for verb in sense.plural_verbs)
    assert {each.verdict for each in denials} == {"refuted"}


def test_no_wording_has_two_senses():
    listed = [wording for sense in SENSES.values() for wording in set(sense.wordings)]
    assert len(listed) == len(set(listed))
