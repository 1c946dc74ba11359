"""Several places after one preposition or verb: "borders Uganda to the west, Somalia and Ethiopia"."""

import re

from spatialkg.extract.links.atlas import Atlas
from spatialkg.extract.links.phrases import Phrase, Phrases
from spatialkg.extract.measures import Heading, find_headings

__all__ = ["listed_with", "side_of"]

_SIDE = r"(?:to|on|in) (?:the|its) (?:(?:north|south|east|west)\w* |- |and (?=north|south|east|west))+"
_SEPARATOR = re.compile(
    rf"(?:, )?(?:{_SIDE})?(?:, )?(?P<conjunction>(?:and|or|&|as well as) )?(?:(?:{_SIDE})?by )?"
)
_SIDE_BEFORE = re.compile(rf"{_SIDE}by $")
_SIDE_AFTER = re.compile(rf"(?:, )?(?>{_SIDE})(?!by |of |from )")
_REACH = 14


def listed_with(phrases: Phrases, atlas: Atlas, first: Phrase) -> list[Phrase]:
    """``first`` and the places listed after it; none if they are alternatives."""
    members, closed, end = [first], 1, first.end
    for other in phrases:
        if other.start < end or other.modifies or other.adjectival:
            continue
        if other.qualifies or any(other in member.stands_for for member in members):
            end = other.end
            continue
        separator = 0 < other.first - end <= _REACH and _SEPARATOR.fullmatch(
            _words(phrases, end, other.first)
        )
        if not separator or not _is_parallel(phrases, atlas, first, other):
            break
        if separator["conjunction"] == "or ":
            return []
        members.append(other)
        end, closed = other.end, len(members) if separator["conjunction"] else closed
    return members[:closed]


def side_of(text: str, phrases: Phrases, neighbour: Phrase) -> Heading | None:
    """The direction in "borders Chad to the west" or "is bordered to the west by Chad"."""
    if side := _SIDE_BEFORE.search(_words(phrases, neighbour.first - _REACH, neighbour.first)):
        first = neighbour.first - side[0].count(" ")
    elif side := _SIDE_AFTER.match(_words(phrases, neighbour.end, neighbour.end + _REACH)):
        first = neighbour.end
    else:
        return None
    words = phrases.sentence.words[first : first + side[0].count(" ")]
    headings = find_headings(text, words[0].start, words[-1].end) if words else []
    return headings[0] if len(headings) == 1 else None


def _words(phrases: Phrases, first: int, end: int) -> str:
    return "".join(word + " " for word in phrases.texts[max(first, 0) : end])


def _is_parallel(phrases: Phrases, atlas: Atlas, first: Phrase, other: Phrase) -> bool:
    """Whether ``other`` continues the list, unlike "a school" in "a clinic in Yei and a school in Wau"."""
    if other.head.relation == "nsubj" or phrases.sentence.children(other.head, "cop"):
        return False
    if other.head.relation == "conj" and other.head.head < first.first:
        return other.name.named and atlas.level(other.name) == atlas.level(first.name)
    located = phrases.text(other.end) in ("in", "near") and phrases.at(first.first - 2)
    return other.name.named == first.name.named and not located
