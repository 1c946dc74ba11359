import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.extract.model.segmentation import MAX_WORDS, split_sentences, split_words


def sentences(text, **options):
    return [
        " ".join(text[words[0].start : words[-1].end].split()) for words in split_sentences(text, **options)
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Kenya's ports aren’t shut.", "Kenya 's ports are n’t shut ."),
        ("N'Djamena, Côte d’Ivoire", "N'Djamena , Côte d’Ivoire"),
        ("St. Louis, MO. (AP)", "St. Louis , MO. ( AP )"),
        ("the U.S and the U.K.-based firm", "the U.S and the U.K. - based firm"),
        ("1,200.5 km at 10:30", "1,200.5 km at 10:30"),
        (
            "See https://example.org/a?b=1, or a.b@example.org.",
            "See https://example.org/a?b=1 , or a.b@example.org .",
        ),
        ("We cannot go, Gonna stay,2 days", "We can not go , Gon na stay , 2 days"),
        ("No. 5 said no.", "No. 5 said no ."),
        ("Lima👩‍👩‍👧🇵🇪!", "Lima 👩‍👩‍👧 🇵🇪 !"),
    ],
)
def test_words_are_cut_as_in_the_treebanks(text, words):
    assert [word.text for word in split_words(text)] == words.split(" ")


def test_combining_accents_stay_in_their_word():
    text = unicodedata.normalize("NFD", "São Tomé")
    assert [word.text for word in split_words(text)] == text.split()


@pytest.mark.parametrize("mark", "\u00ad\u200b\u200d\u200e\u2060\ufeff")
def test_invisible_characters_part_no_word_and_end_none(mark):
    words = split_words(f"{mark}Nai{mark}robi{mark} is far")
    assert [word.text for word in words] == [f"Nai{mark}robi", "is", "far"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okafor flew to St. Paul.", "She stayed."],
        ["They moved to the U.S.", "The house was sold."],
        ["The U.S. Army left."],
        ["It is in Zone B.", "Zone B is dry."],
        ["John F. Kennedy left."],
        ["It fell in Reno, Nev.", "Police came."],
        ["It fell in Reno, Nev. Tuesday."],
        ['"Where is Lima?" she asked.', '"Far."', "He left."],
        ["he left lima.", "she stayed."],
        ["It was built in 1805.[6]", "Nobody came."],
        ["3 mi. N., 2 mi. E., Ft. Morgan, Colorado"],
        ["The pond is 4 mi. NE of Ames, Iowa.", "It is dry."],
        ["Story Co., 2 km. SSW. Ames, nr. Skunk Cr., elev. 300 m., under logs"],
        ["The peak rises to 3000 m.", "Kisumu lies below."],
        ["We walked 5 km.", "North Korea was in sight."],
        ["She lives in Omaha, NE.", "Lincoln is near."],
        ["Ann Reed (b. 1790, d. 1851) was a weaver.", "She left."],
        ["Ann Reed, b. Ghent c. 1790, d. Turin 1851, wove."],
        ["Ann Reed (1715?-1795) took a degree (Dr. rer. nat.) in Bonn."],
        ["It rained.", "(We stayed in.", "Nobody came.)", "Then it froze."],
        ['Mary C. "Molly" Reed met I. M. Reed and Wm. Reed.', "She left."],
        ["It was built for Charles I.", "Cromwell razed it."],
        ["He left.", "== Later life ==", "Reed settled in York."],
        ["March 3rd.—", "We sailed at dawn.", "4th Jan.—", "Calm."],
        ["The U.S.-British force left."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(expected):
    assert sentences(" ".join(expected).replace("— ", "—")) == expected


@pytest.mark.parametrize("width", [20, 24, 30, 41, 56, 72])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapping_changes_no_sentence(width, newline):
    text = (
        "Maria Lopez flew from New York City to Buenos Aires last week. Then Maria Lopez drove to San Luis. "
        * 3
    )
    assert sentences(newline.join(textwrap.wrap(text, width))) == sentences(text)


def test_headlines_paragraphs_and_list_items_are_sentences():
    text = (
        "Floods hit Kenya\nRivers burst their banks in the west of the country on Monday\n\n* Kisumu\n* Busia"
    )
    assert len(sentences(text)) == 4


def test_breaks_end_a_sentence_and_unbroken_stretches_do_not():
    assert sentences("Lima news today", breaks=[4]) == ["Lima", "news today"]
    assert sentences("Westward Ho! Devon is wet.", unbroken=[(0, 18)]) == ["Westward Ho! Devon is wet."]


def test_a_long_sentence_is_windowed_without_loss_or_a_split_name():
    text = "and on to Buenos Aires " * 200
    windows = list(split_sentences(text))
    assert max(map(len, windows)) <= MAX_WORDS
    assert [word.text for words in windows for word in words] == text.split()
    assert all(words[0].text != "Aires" for words in windows)


@given(st.text(st.sampled_from("aB1.!'’-\"[] \n\r\u0301\u200b\ufeff\x00é北😀")) | st.text())
def test_words_are_exact_ordered_and_hold_every_letter(text):
    words = [word for sentence in split_sentences(text) for word in sentence]
    assert all(word.text == text[word.start : word.end] != "" for word in words)
    assert all(one.end <= other.start for one, other in pairwise(words))
    assert [c for word in words for c in word.text if c.isalnum()] == [c for c in text if c.isalnum()]
