"""The proper names of a document, and which of them are people's."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from spatialkg.extract.coreference.mention_syntax import described, governor
from spatialkg.extract.coreference.personal_names import PEOPLE, ProperName, is_given_name, proper_name
from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.values import value

__all__ = ["NamedMention", "find_names", "is_description", "is_heading"]

_MONTHS = en.word_lists("zones")["months"]
_INSIDE_NAME = ("compound", "flat", "nmod:desc", "amod")


@value
class NamedMention:
    """A name, and the word that stands for it in the tree."""

    head: Word
    name: ProperName
    personal: bool
    vessel: bool = False


def find_names(text: str, sentences: Sequence[Sentence], places: Container[int]) -> list[list[NamedMention]]:
    """The names of each sentence. ``places`` holds the offsets of the words of place names.

    Whether a name is a person's is decided once, by all its mentions.
    """
    vessels = {
        word.text
        for sentence in sentences
        for word in sentence.words[1:]
        if word.upos in ("PROPN", "NOUN") and word.text.istitle() and word.deprel not in _INSIDE_NAME
        if _is_called_vessel(sentence, word)
    }
    heads = [
        [(word, proper_name(text, sentence, word, person=True)) for word in _heads(sentence, vessels)]
        for sentence in sentences
    ]
    votes = Counter[tuple[str, ...]]()
    for sentence, names in zip(sentences, heads, strict=True):
        for word, name in names:
            if not is_description(sentence, word):
                votes[name.parts] += _vote(sentence, word, name, is_place=word.start in places)
    known = {part for parts, count in votes.items() if count > 0 for part in parts}
    found: list[list[NamedMention]] = []
    for number, (sentence, names) in enumerate(zip(sentences, heads, strict=True)):
        found.append([])
        end = 0
        for word, name in names:
            is_short = len(name.parts) == 1 and name.parts[0] in known and not sentence.children(word, "det")
            vessel = word.text in vessels and (len(name.parts) == 1 or _is_called_vessel(sentence, word))
            personal = word.xpos != "NNPS" and not vessel and (votes[name.parts] > 0 or is_short)
            is_place = word.start in places and not _is_used_for_person(sentence, word, personal)
            is_office = is_description(sentence, word) and not (is_short or vessel)
            is_title = number == 0 and is_heading(text, sentence)
            if word.index < end or is_office or (is_place and not is_title):
                continue
            if not personal:
                name = proper_name(text, sentence, word, person=False)
            end = name.words.stop
            head = sentence.head_of(name.words.start, end) if personal else word
            found[-1].append(NamedMention(head, name, personal, vessel))
    return found


def is_heading(text: str, sentence: Sentence) -> bool:
    """Whether a sentence has no verb and ends its line, as the title of a biography does."""
    ends_line = text[sentence.end : sentence.end + 80].lstrip(" \t\r").startswith("\n")
    return ends_line and all(word.upos not in ("VERB", "AUX") for word in sentence.words)


def _heads(sentence: Sentence, vessels: set[str]) -> Iterator[Word]:
    for word in sentence.words:
        if word.upos == "PROPN" or (word.text in vessels and word.index > 0):
            is_cut_off = word.relation == "flat" and sentence.words[word.index - 1].text in (
                "and",
                ",",
                "née",
            )
            is_date = word.kind == "time" or (word.kind != "person" and word.text.lower() in _MONTHS)
            if (word.deprel not in _INSIDE_NAME or is_cut_off) and not is_date:
                yield word


def is_description(sentence: Sentence, word: Word) -> bool:
    """Whether a capitalised word describes a person, and is no name: "the President", "he was a Democrat"."""
    is_title = word.text.lower() in PEOPLE["titles"]
    if not (is_title or word.kind == "person") or word.xpos == "NNPS" or sentence.children(word, "flat"):
        return False
    if sentence.children(word, "det"):
        return True
    parts = (word, *sentence.children(word, "compound"))
    if any(is_given_name(one) and one.text.lower() not in PEOPLE["titles"] for one in parts):
        return False
    is_predicate = word.relation == "xcomp" or sentence.children(word, "cop")
    is_held = sentence.children(word, "nmod") or word.relation == "appos"
    return bool(is_predicate or (is_title and is_held))


def _vote(sentence: Sentence, word: Word, name: ProperName, *, is_place: bool) -> int:
    """How strongly one mention speaks for a name's being a person's, or against it."""
    lives = word.relation == "nsubj" and governor(sentence, word) in PEOPLE["living"]
    if not sentence.children(word, "det") and (lives or _is_called_person(sentence, word)):
        return 1 if is_place and word.kind == "place" and not lives else 2
    if word.kind == "person":
        return 1
    if is_place or sentence.children(word, "det"):
        return -1
    if name.gender or (name.usual_gender and word.kind != "organization"):
        return 1
    return -1 if word.kind else 0


def _is_called_person(sentence: Sentence, word: Word) -> bool:
    """Whether a noun for one person describes the name: "Ann, a nurse", "Ann is a nurse"."""
    for noun in (*sentence.children(word, "appos", "nmod:desc"), sentence.parent(word)):
        is_for_one = (
            noun and noun.kind == "person" and noun.xpos == "NN" and noun.lemma not in PEOPLE["collectives"]
        )
        if noun and is_for_one and described(sentence, noun) is word:
            return True
    return False


def _is_called_vessel(sentence: Sentence, word: Word) -> bool:
    """Whether a name is called a vessel's, or acts as one: "the brig Pilgrim", "the Ino sailed"."""
    verb = sentence.parent(word) if word.relation == "nsubj" and sentence.children(word, "det") else None
    if verb and word.xpos in ("NNP", "NN"):
        is_thing = word.kind in ("object", "animal")
        if verb.lemma in PEOPLE["navigating"] or (is_thing and verb.lemma in PEOPLE["voyaging"]):
            return True
    compounds = sentence.children(word, "compound")
    first = min(compounds[0].index, word.index) if compounds else word.index
    return not PEOPLE["vessels"].isdisjoint(
        [one.text for one in sentence.words[max(first - 1, 0) : word.index]]
    )


def _is_used_for_person(sentence: Sentence, word: Word, personal: bool) -> bool:
    """Whether what was taken for a place name is a person's here: "Ann Bedford left. Bedford died"."""
    return word.kind == "person" or (
        personal and word.relation == "nsubj" and not sentence.children(word, "appos")
    )
