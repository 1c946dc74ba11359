import pytest

from spatialkg.extract.annotation import Anchor, Annotation, Certainty, Document, EntityKind, Location, Span
from spatialkg.kg.presence.durations import period_in_words

YES = {Certainty.CERT_YES, Certainty.PROB_YES}


def labels(location):
    return set(map(location.label, Anchor))


def presences(annotation):
    return {
        (annotation.entities[each.entity_index].name, annotation.places[each.place_index].span.text)
        for each in annotation.locations
        if labels(each) & YES
    }


def precedences(annotation):
    verbs = [event.span.text for event in annotation.events]
    pairs = [(each, (verbs[each.first], verbs[each.second])) for each in annotation.order]
    return {
        pair if "<" in each.relations else pair[::-1] for each, pair in pairs if "=" not in each.relations
    }


def test_a_name_its_short_form_a_pronoun_and_a_description_are_one_person(tagger):
    annotation = tagger.tag(
        "Dr. Amina Otieno, 34, a nurse, left Nairobi. She arrived in Kisumu. Otieno flew to Mombasa. "
        "The nurse went to Lamu."
    )
    (entity,) = annotation.entities
    assert (entity.name, entity.kind, entity.named) == ("Amina Otieno", EntityKind.PERSON, True)
    assert {place for _, place in presences(annotation)} == {"Nairobi", "Kisumu", "Mombasa", "Lamu"}


@pytest.mark.parametrize(
    ("text", "traveller"),
    [
        ("John met Amina. She flew to Lima.", "Amina"),
        ("Amina met Grace. She flew to Lima.", "Amina"),
        ("Tom Ridley spoke. She flew to Lima.", "she"),
        ("Before she flew to Lima, Ann wrote a letter.", "Ann"),
        ("Smith resigned. Mary Smith flew to Lima.", "Mary Smith"),
        ("Peter Otieno married Amina Otieno. Mrs Otieno flew to Lima.", "Amina Otieno"),
        ("Peter Otieno married Amina Otieno. Otieno flew to Lima.", "Peter Otieno"),
        ('"I flew to Lima," Peter Otieno said.', "Peter Otieno"),
        ("The two young FBI agents flew to Lima.", "FBI agents"),
    ],
)
def test_a_mention_joins_an_entity_only_if_that_is_probable(tagger, text, traveller):
    assert presences(tagger.tag(text)) == {(traveller, "Lima")}


def test_they_are_each_of_a_pair(tagger):
    found = presences(tagger.tag("Tom and Ann packed. They flew to Oslo."))
    assert found == {("Tom", "Oslo"), ("Ann", "Oslo")}


@pytest.mark.parametrize("subject", ["The family", "Soldiers", "The delegation"])
def test_plurals_and_collectives_are_groups(tagger, subject):
    assert [each.kind for each in tagger.tag(f"{subject} arrived in Lima.").entities] == [EntityKind.GROUP]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann flew from Lima to Quito. Tom met her there.", "Quito"),
        ("Ann moved to Bangor, Maine. Tom met her there.", "Bangor"),
        ("NAIROBI, Kenya (AP) — Ann left Lima. Tom arrived here on Monday.", "NAIROBI"),
    ],
)
def test_there_and_here_reach_their_place(tagger, text, expected):
    assert {place for name, place in presences(tagger.tag(text)) if name == "Tom"} == {expected}


@pytest.mark.parametrize(
    "text",
    [
        "Did John go to Paris?",
        "Go to Paris.",
        "If Mary goes to Rome, she will visit Milan.",
        "Tom wants to go to Oslo.",
        "Tom wishes he were in Oslo.",
        "Tom might be in Oslo.",
        "Tom would have flown to Oslo.",
        "Tom denied that he was in Oslo.",
        "Tom refused to go to Oslo.",
        "Tom is either in Oslo or in Bergen.",
        "Nobody went to Oslo.",
        "Tom met Ann there.",
    ],
)
def test_what_is_not_asserted_puts_nobody_anywhere(tagger, text):
    assert presences(tagger.tag(text)) == set()


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("Police said that Tom arrived in Oslo.", "police"),
        ("Tom arrived in Oslo, Ann Lee said.", "Ann Lee"),
        ("According to Ann Lee, Tom arrived in Oslo.", "Ann Lee"),
        ('"It was late. Tom arrived in Oslo. We slept," Ann Lee said.', "Ann Lee"),
        ("Tom reportedly arrived in Oslo.", None),
        ("Tom will arrive in Oslo.", None),
    ],
)
def test_hearsay_and_the_future_are_only_probable_and_keep_their_speaker(tagger, text, speaker):
    annotation = tagger.tag(text)
    (location,) = (each for each in annotation.locations if each.entity.text == "Tom")
    said_by = annotation.events[location.event_index].speaker
    assert location.after is Certainty.PROB_YES
    assert (None if said_by is None else annotation.entities[said_by].name) == speaker


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann arrived in Kisumu on Monday.", ["2021-05-03"]),
        ("Ann was in Kisumu at noon on 3 May 2020.", ["2020-05-03 12:00"]),
        ("On 1 May 2020 Ann left Lima and flew to Quito.", ["2020-05-01", "2020-05-01"]),
        ("Ann left Lima on 1 May 2020. The next day she reached Quito.", ["2020-05-01", "2020-05-02"]),
        ("Ann lived in Lima from 2010 to 2014.", ["2010 to 2014"]),
        ("Tom said on Monday that Ann had flown to Lima.", [None]),
        ("Ann has lived in Lima since 2010.", ["since 2010"]),
        ("Ann drove a 1998 Ford to Lima.", [None]),
    ],
)
def test_an_event_has_only_the_time_that_is_said_of_it(tagger, text, expected):
    events = tagger.tag(text, date="2021-05-04").events
    assert [each.period and period_in_words(each.period) for each in events] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann left Lima. She flew to Quito.", {("left", "flew")}),
        ("Ann flew to Quito after she left Lima.", {("left", "flew")}),
        ("Before she flew to Quito, Ann worked in Lima.", {("worked", "flew")}),
        ("Ann flew to Quito. She had left Lima.", {("left", "flew")}),
        ("This evening Ann flew to Quito. Yesterday she left Lima.", {("left", "flew")}),
        ("Ann flew to Quito in 2020. She left Lima in 2010.", set()),
        ("Ann flew to Quito. Earlier, she left Lima.", set()),
    ],
)
def test_order_comes_from_connectives_and_from_a_narrative_that_does_not_go_back(tagger, text, expected):
    assert precedences(tagger.tag(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee went to Lima. She was born in Quito. She moved to Oslo.", {("born", "moved")}),
        ("Ann Lee went to Lima. Tom Fox flew to Oslo. Lee was born in Quito.", {("went", "flew")}),
        ("Ann Lee died in Lima. She went to Quito. She moved to Oslo.", {("went", "moved")}),
        ("Ann Lee died in Lima. Tom Fox flew to Oslo. Lee went to Quito.", {("died", "flew")}),
        ("Ann Lee died in Lima. She was buried in Quito.", {("died", "buried")}),
        ("Ann Lee moved to Lima. Tom Fox was born in Quito.", {("moved", "born")}),
    ],
)
def test_nobody_acts_before_their_birth_or_after_their_death(tagger, text, expected):
    assert precedences(tagger.tag(text)) == expected


def test_given_locations_come_back_one_for_one(tagger):
    text = "Did John go to Paris? It rained."
    spans = [Span.of(text, *offsets) for offsets in ((4, 8), (12, 20), (9, 11), (22, 24))]
    asked = (Location(*spans[:3]), Location(*spans[:3]), Location(spans[3], *spans[1:3]))
    document = Document("a", text)
    found = tagger.annotate(document, given=Annotation(document, locations=asked)).locations
    assert [(each.entity, each.place, each.event) for each in found] == [
        (each.entity, each.place, each.event) for each in asked
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The general ordered the troops to assemble in Lima.",
        "The band had planned to play in Hamburg.",
        "The council promised to meet in Leeds.",
        "The climbers reported the accident to the embassy.",
        "The population declined in Ohio.",
        "There is anger in the community.",
    ],
)
def test_orders_lapsed_plans_and_amounts_put_nobody_anywhere(tagger, text):
    assert not tagger.tag(text).locations


def test_a_sender_is_not_said_to_be_absent_from_the_goal(tagger):
    assert [each.entity.text for each in tagger.tag("Ann shipped the books to Lima.").locations] == [
        "the books"
    ]


def test_a_traveller_on_the_way_only_probably_arrives(tagger):
    (location,) = tagger.tag("Ann was driving to Lima.").locations
    assert location.after is Certainty.PROB_YES


def test_a_pronoun_may_await_its_name(tagger):
    text = "He grew up in Ohio, but it's Gilroy that Andy Trapani calls home."
    assert ("Andy Trapani", "Ohio") in presences(tagger.tag(text))


def test_a_clause_tells_two_men_apart(tagger):
    annotation = tagger.tag("A man was stabbed in Leeds. The man accused of knifing him went to jail.")
    assert len({each.entity_index for each in annotation.locations}) == 2


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The 32-year-old was arrested in Lima.", "32-year-old"),
        ("Native Americans lived in Ohio.", "Native Americans"),
        ("Limbe was founded in 1858 in Cameroon by the British missionary Alfred Saker.", "Alfred Saker"),
    ],
)
def test_an_entity_has_its_whole_label(tagger, text, name):
    assert [each.name for each in tagger.tag(text).entities] == [name]
