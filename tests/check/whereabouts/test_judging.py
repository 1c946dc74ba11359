from dataclasses import replace

import pytest

from spatialkg import SpatialGraph
from spatialkg.check.knowledge import Knowledge
from spatialkg.check.whereabouts.judging import judge_events
from spatialkg.extract.annotation import EntityKind, Span, Stance
from spatialkg.extract.time.periods import read_period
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
        .at("Tom", "be", "kitchen", "yYy", present=True)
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


def lasting(words, **bounds):
    return replace(read_period(words), throughout=True, **bounds)


@pytest.fixture(scope="module")
def archive():
    life = (
        Note("life", date="1900")
        .at("Karl Weber", "bear", "Bremen", "NYy", read_period("1790"), born=True)
        .at("Karl Weber", "die", "Turin", "yYy", read_period("1851"), died=True)
        .at("Karl Weber", "live", "Linz", "nYn", lasting("from 1831 to 1839"))
        .at("Karl Weber", "move", "Vienna", "NNY", read_period("1840"))
        .at("Karl Weber", "bury", "Rome", "nYY", read_period("1852"))
        .at("Karl Weber", "sail", "Madrid", "NNy")
        .at("Karl Weber", "hide", "Graz", "yYy", near=True)
        .at("Karl Weber", "go", "Peru", "NNN", stance=Stance.DENIED)
        .at("Karl Weber", "marry", "Portugal", "NNN", stance=Stance.DENIED)
        .at("Eva Lind", "live", "Oslo", "YYY", lasting("1890", end=None), present=True)
        .at("Eva Lind", "be", "Tokyo", "yYy", minute("1895-05-05T12:00"))
    )
    report = (
        Note("report", date="2021-05-04")
        .event("report", "Kigali", "62 cases", period=day("2021-05-03"), stance=Stance.REPORTED)
        .event("confirm", "Kigali", "62 cases and 3 deaths")
        .event("explode", "Kisumu", "A bomb", near=True)
        .event("flood", "Uganda", stance=Stance.DENIED)
        .event("open", "Lima", "A fair", stance=Stance.PLANNED)
    )
    snapshot = add(SpatialGraph(), life, report).snapshot
    return Knowledge(snapshot.gazetteer, snapshot)


def karl(*event, **fields):
    return Note().at("Weber", *event, **fields)


def cases(subject, place, **fields):
    return Note().event("report", place, subject, stance=Stance.REPORTED, **fields)


TAGGED = {
    "born in the town": (karl("bear", "Bremen", "NYy", born=True), "supported"),
    "born in its country": (karl("bear", "Germany", "NYy", read_period("1790"), born=True), "supported"),
    "born where he later lived": (karl("bear", "Linz", "NYy", born=True), "refuted"),
    "born in another year": (karl("bear", "Bremen", "NYy", read_period("1791"), born=True), "refuted"),
    "born on a day of that year": (karl("bear", "Bremen", "NYy", day("1790-05-03"), born=True), "unknown"),
    "not born there": (karl("bear", "Linz", "NNN", born=True, stance=Stance.DENIED), "supported"),
    "died in the country": (karl("die", "Italy", "yYy", died=True), "supported"),
    "died where he was born": (karl("die", "Bremen", "yYy", died=True), "refuted"),
    "came there": (karl("fly", "Austria", "NNY", read_period("1840")), "supported"),
    "a birth is no arrival": (karl("fly", "Bremen", "NNY"), "unknown"),
    "within a stay": (karl("be", "Linz", "yYy", read_period("1835")), "supported"),
    "part of a stay": (karl("live", "Linz", "nYn", lasting("from 1832 to 1835")), "supported"),
    "longer than a stay": (karl("live", "Linz", "nYn", lasting("from 1820 to 1839")), "unknown"),
    "after his death": (karl("be", "Turin", "yYy", read_period("1860")), "refuted"),
    "before his birth": (karl("be", "Bremen", "yYy", read_period("1700")), "refuted"),
    "buried after his death": (karl("bury", "Rome", "nYY", read_period("1852")), "supported"),
    "is buried there": (karl("bury", "Rome", "YYY", present=True), "supported"),
    "is dead": (karl("be", "Rome", "YYY", present=True), "refuted"),
    "a stay is no arrival": (karl("arrive", "Linz", "NNY", read_period("1835")), "unknown"),
    "set out for it": (karl("sail", "Spain", "NNy"), "supported"),
    "so reached it": (karl("reach", "Madrid", "NNY"), "unknown"),
    "near is not in": (karl("be", "Graz", "yYy"), "unknown"),
    "near": (karl("be", "Graz", "yYy", near=True), "supported"),
    "never went": (karl("be", "Lima", "yYy"), "refuted"),
    "did not marry there": (karl("be", "Portugal", "yYy"), "unknown"),
    "a plan": (karl("move", "Vienna", "nny", stance=Stance.PLANNED), "unknown"),
    "since": (Note().at("Lind", "be", "Norway", "yYy", read_period("1899")), "supported"),
    "beyond the day of writing": (Note().at("Lind", "be", "Oslo", "yYy", read_period("1950")), "unknown"),
    "another noon": (Note().at("Lind", "be", "Honolulu", "yYy", minute("1895-05-05T12:00")), "unknown"),
    "the same noon": (Note().at("Lind", "be", "Osaka", "yYy", minute("1895-05-05T12:00")), "refuted"),
    "an event": (cases("62 cases", "Kigali"), "supported"),
    "less exactly": (cases("Cases", "Rwanda", period=read_period("2021-05")), "supported"),
    "another count": (cases("70 cases", "Kigali"), "unknown"),
    "one of two counts": (Note().event("confirm", "Kigali", "3 deaths"), "supported"),
    "the other's count": (Note().event("confirm", "Kigali", "3 cases"), "unknown"),
    "another place": (cases("62 cases", "Nairobi"), "unknown"),
    "another day": (cases("62 cases", "Kigali", period=day("2021-05-09")), "unknown"),
    "an event near": (Note().event("explode", "Kisumu", "A bomb", near=True), "supported"),
    "an event only near": (Note().event("explode", "Kisumu", "A bomb"), "unknown"),
    "a denied event": (Note().event("flood", "Kampala"), "refuted"),
    "a planned event": (Note().event("open", "Lima", "A fair"), "unknown"),
}


@pytest.mark.parametrize(("claim", "expected"), TAGGED.values(), ids=TAGGED)
def test_a_tagged_claim_is_judged_by_what_it_alleges(archive, claim, expected):
    ((span, verdict),) = judge_events(claim.annotation, archive)
    assert verdict.verdict == expected
    assert verdict.evidence
    assert span.text == claim.annotation.document.text[span.start : span.end]


def test_each_claim_of_a_text_has_its_own_words_and_evidence(archive):
    claim = karl("bear", "Bremen", "NYy", born=True).event("report", "Nairobi", "62 cases")
    (born, first), (reported, second) = judge_events(claim.annotation, archive)
    assert (born.text, reported.text) == ("Weber bear Bremen", "report Nairobi")
    assert first.evidence[0].quote == "Karl Weber bear Bremen."
    assert second.evidence[0].quote == "62 cases report Kigali."


def test_a_count_in_a_sentence_about_two_places_decides_for_neither():
    told = Note().event("confirm", "Kigali", "62 cases and 3 more").mention("Huye").annotation
    whole = Span.of(told.document.text, 0, len(told.document.text))
    told = replace(told, sentences=(whole,), events=(replace(told.events[0], places=(0, 1)),))
    snapshot = add(SpatialGraph(), told).snapshot
    claim = Note().event("confirm", "Huye", "62 cases").annotation
    ((_, verdict),) = judge_events(claim, Knowledge(snapshot.gazetteer, snapshot))
    assert (verdict.verdict, verdict.evidence[-1].text) == ("unknown", "it is probable, but not certain")
