import random

import pytest

from spatialkg.extract.annotation import EntityKind
from spatialkg.extract.coreference.cast import Cast
from spatialkg.extract.coreference.questions import RankerChooser


def people(entities):
    return {entity.name for entity in entities if entity.kind is EntityKind.PERSON}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("John met Amina. ^She flew to Lima.", "Amina"),
        ("Before ^she flew to Lima, Ann wrote a letter.", "Ann"),
        ("On ^his return from Peru, Tom Ridley married.", "Tom Ridley"),
        ("^He grew up in Selby. In 1950 Ridley opened a shop.", "Ridley"),
        ("Ann Lee, ^who lives in Lima, is a nurse.", "Ann Lee"),
        ("Ann Lee, ^whose son is a pilot, lives in Lima.", "Ann Lee"),
        ("Ann Lee is a painter and ^poet.", "Ann Lee"),
        ("A ^nurse, Ann Lee, flew to Lima.", "Ann Lee"),
        ("Tom Ridley served as ^mayor of Selby.", "Tom Ridley"),
        ("His ^father was John Hill.", "John Hill"),
        ("Amina Otieno, 34, a nurse, left Nairobi. The ^nurse went to Lamu.", "Amina Otieno"),
        ("^Smith resigned. Mary Smith flew to Lima.", "Mary Smith"),
        ("Peter Otieno married Amina Otieno. Mrs ^Otieno flew to Lima.", "Amina Otieno"),
        ("Rita Bose (née ^Das) was born in Leeds.", "Rita Bose"),
        ("Petro Lysenko (Ukrainian: Петро ^Лисенко) was born in Kyiv.", "Petro Lysenko"),
        ("Ann King left. ^King flew to Lima.", "Ann King"),
        (
            "Tom Ridley (1820–1890) was a poet. His father, Adam Ridley, was a vicar. ^Ridley died in Ely.",
            "Tom Ridley",
        ),
        ("Ted Orme\n\nEdward John Orme (1901–1970) was a jockey. ^He died in Ely.", "Ted Orme"),
        ("Ilse Brandt\n\nIn 1920 ^she moved to Bern.", "Ilse Brandt"),
    ],
)
def test_a_mention_reaches_its_person(who, text, name):
    assert people(who(text)) == {name}


def test_a_biography_s_he_is_its_subject_after_many_others_are_named(who):
    others = "The school was founded by Paul Adler. The prize was named after Max Brod. The war ended. " * 4
    opening = "Karel Benda\n\nKarel Benda (1880–1950) was a chemist. He studied in Brno."
    text = f"{opening} {others}In 1946 ^he moved to Linz."
    assert people(who(text)) == {"Karel Benda"}


@pytest.mark.parametrize(
    "text", ["Tom Ridley spoke. ^She flew to Lima.", "^She flew to Lima.", "Mrs Lee met ^her in Lima."]
)
def test_a_pronoun_that_fits_nobody_is_an_entity_of_its_own(who, text):
    assert [(entity.name, entity.named) for entity in who(text)] == [("she", False)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Kenyan nurse ^Dr. Amina Otieno, 34, left.", "Amina Otieno"),
        ("In 1888 Vincent van ^Gogh moved to Arles.", "Vincent van Gogh"),
        ("The composer Jean-Paul de la ^Tour died in Nice.", "Jean-Paul de la Tour"),
        ("Yesterday J. R. ^Okafor flew to Lagos.", "J. R. Okafor"),
        ('Wilhelm "Willi" ^Kranz was born in Ulm.', "Wilhelm Kranz"),
        ("Omar ibn ^Said died in 1864.", "Omar ibn Said"),
        ("Louise Aubry - ^Favre (1870 – 1961) was a writer.", "Louise Aubry-Favre"),
        ("Sir Alan ^Whitlock FRS was born in Bath.", "Alan Whitlock"),
        ("^Ivan Sokolov (Russian: Иван Соколов) was born in Tver.", "Ivan Sokolov"),
        ("Thandiwe ^Ngcobo was born in Durban.", "Thandiwe Ngcobo"),
    ],
)
def test_any_word_of_a_name_gives_the_whole_name_without_its_titles(who, text, name):
    assert [(entity.name, entity.kind, entity.named) for entity in who(text)] == [
        (name, EntityKind.PERSON, True)
    ]


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("Tom and Ann packed. ^They flew to Oslo.", {"Tom", "Ann"}),
        (
            "Emil Roth was a doctor. He married Ida Lenz in 1901. The ^couple settled in Bonn.",
            {"Emil Roth", "Ida Lenz"},
        ),
        ("Ida Lenz was born in Riga. In 1905 the ^family moved to Bonn.", {"Ida Lenz"}),
        ("Major Denham left Tripoli. His ^party reached Kuka in February.", {"Denham"}),
        ("Ann Lee visited the miners. ^They were on strike.", set()),
    ],
)
def test_a_group_includes_its_known_members(who, text, members):
    assert people(who(text)) == members


@pytest.mark.parametrize("subject", ["The ^family", "^Soldiers", "The ^delegation"])
def test_plurals_and_collectives_are_groups(who, subject):
    assert [entity.kind for entity in who(f"{subject} arrived in Lima.")] == [EntityKind.GROUP]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("^I sailed to Lima.", "Joshua Gray"),
        ("On Monday ^we sailed to Lima.", "Joshua Gray"),
        ("I sailed to Lima. The papers said that Captain ^Gray was lost.", "Joshua Gray"),
        ('I met a pilot. "^I flew to Lima," Peter Otieno said.', "Peter Otieno"),
        ('Peter Otieno rose. "It was late. ^We flew to Lima. It rained," he said.', "Peter Otieno"),
    ],
)
def test_i_and_we_are_the_narrator_or_the_speaker_of_a_quotation(who, text, name):
    assert [(entity.name, entity.kind) for entity in who(text, "Joshua Gray")] == [(name, EntityKind.PERSON)]


def test_a_date_or_a_place_after_born_is_no_alias(who):
    (entity,) = who("^Rita Bose (born May 3, 1950, Leeds) sang.")
    assert [span.text for span in entity.mentions] == ["Rita Bose"]


def test_a_ship_is_a_thing_though_it_has_a_person_s_name_and_is_she(who):
    (entity,) = who("The schooner Mary Ann lay in Monterey. In December ^she sailed for Callao.")
    assert (entity.name, entity.kind) == ("Mary Ann", EntityKind.OBJECT)


def test_a_fact_is_less_sure_the_less_clear_its_pronoun_is(tagger):
    clear, unclear = (tagger.tag(f"Grace {did}. She flew to Lima.") for did in ("packed", "met Amina"))
    assert unclear.locations[-1].confidence < clear.locations[-1].confidence


def test_without_a_narrator_a_document_has_one_i(who):
    (entity,) = who("^I left Lima. We slept. Then my ship took me to Quito.")
    assert (entity.name, [span.text for span in entity.mentions]) == ("I", ["I", "my", "me"])


def test_an_entity_lists_all_its_mentions(who):
    (entity,) = who("^Mildred Muis is a swimmer, who left her club. She lives in Delft. Muis coaches.")
    assert [span.text for span in entity.mentions] == ["Mildred Muis", "swimmer", "who", "her", "She", "Muis"]


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("Police said that Tom ^arrived in Oslo.", "police"),
        ("According to Ann Lee, Tom ^arrived in Oslo.", "Ann Lee"),
        ('"It was late. Tom ^arrived in Oslo. We slept," Ann Lee said.', "Ann Lee"),
        ("Tom ^arrived in Oslo.", None),
    ],
)
def test_an_event_has_the_speaker_who_is_cited_or_quoted(read, text, speaker):
    draft, sentence, word = read(text)
    found = Cast(draft).speaker(sentence, word)
    assert (found and found.name) == speaker


def shuffled_prose(seed, sentences):
    chance = random.Random(seed)
    names = [
        "Ann Lee",
        "Tom Hill",
        "Lee",
        "Mr Hill",
        "he",
        "she",
        "they",
        "the couple",
        "his family",
        "I",
        "it",
    ]
    frames = [
        "{} met {}.",
        "{}, who saw {}, left.",
        '"We saw {}," {} said.',
        "{} and {} married.",
        "{} is {}.",
    ]
    return " ".join(chance.choice(frames).format(*chance.sample(names, 2)) for _ in range(sentences))


@pytest.mark.parametrize("seed", range(4))
def test_every_word_has_an_answer_and_every_mention_is_in_the_text(read, seed):
    draft, *_ = read(shuffled_prose(seed, 25))
    cast, text = Cast(draft), draft.document.text
    referents = {
        one for sentence in draft.sentences for word in sentence.words for one in cast.of(sentence, word)
    }
    assert referents
    for entity in (one.entity() for one in referents):
        assert entity.name and entity.mentions
        assert all(text[span.start : span.end] == span.text for span in entity.mentions)


def test_the_options_of_a_mention_are_few_however_many_people_came_before(read):
    draft, *_ = read(" ".join(f"Ann Lee{a}{b} met him, and they left." for a in "bcdfghjk" for b in "aeiouy"))
    ranker, sizes = RankerChooser.of(draft), []
    Cast(draft, lambda question: sizes.append(len(question.options)) or ranker(question))
    assert 0 < max(sizes) <= 30
