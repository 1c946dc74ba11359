"""Names that qualify each other, as in "Paris, Texas", told from lists such as "France, Spain and Italy"."""

from collections.abc import Iterator
from itertools import pairwise

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.links.atlas import COUNTY, Atlas, Fit
from spatialkg.extract.links.phrases import Phrase, Phrases, Sort
from spatialkg.extract.links.relation import Relation

__all__ = ["find_chains", "find_shared_qualifiers"]

_CONFIDENCE = {Fit.CONFIRMED: 0.98, Fit.UNKNOWN: 0.85, Fit.ELSEWHERE: 0.8}
_COORDINATES = 0.95
_CONJUNCTIONS = ("and", "or", "&", "nor")


def find_chains(phrases: Phrases, atlas: Atlas) -> Iterator[Relation]:
    """The relations that only punctuation states. Sets each qualifier's ``qualifies``."""
    for run in _runs(phrases):
        listed = _is_list(phrases, atlas, run)
        for inner, outer in pairwise(run):
            fit = atlas.fit(inner.name, outer.name, any_bearer=True)
            if _qualifies(phrases, atlas, inner, outer, fit, listed):
                outer.qualifies = outer.name.qualifies = inner.name
                yield Relation(inner.name, outer, LinkType.IN, _CONFIDENCE[fit])
    for phrase in phrases:
        if phrase.sort is Sort.COORDINATES:
            yield from _coordinates(phrases, phrase)
        elif phrase.name.named and not phrase.adjectival:
            yield from _without_comma(phrases, atlas, phrase)


def find_shared_qualifiers(phrases: Phrases) -> Iterator[Relation]:
    """A qualifier may reach further back: "Plano and Dallas, Texas", "Plano, near Dallas, Texas"."""
    for qualifier in phrases:
        head = qualifier.chain()[0]
        if head is not qualifier:
            for other in filter(None, (*phrases.earlier_conjuncts(head), head.locates)):
                yield Relation(other.name, qualifier, LinkType.IN, _CONFIDENCE[Fit.UNKNOWN], Fit.CONFIRMED)


def _is_name(phrase: Phrase) -> bool:
    return phrase.name.proper and not phrase.adjectival and phrase.sort is not Sort.COORDINATES


def _name_at(phrases: Phrases, index: int) -> Phrase | None:
    """The name that starts at a word, with its noun if it has one ("Kisumu county"), but no other."""
    for phrase in phrases:
        if index in (phrase.first, phrase.start) and _is_name(phrase) and phrase.name.named:
            noun = phrases.at(phrase.end)
            return noun if noun and noun.name is phrase else phrase
    return None


def _runs(phrases: Phrases) -> Iterator[list[Phrase]]:
    """Each row of names with commas between them."""
    seen: set[Phrase] = set()
    for phrase in filter(_is_name, phrases):
        run = [phrase]
        while phrase not in seen and phrases.text(comma := phrases.after_bracket(run[-1].end)) == ",":
            following = _name_at(phrases, comma + 1)
            if following is None or following.name is run[-1].name:
                break
            run.append(following)
        seen.update(run)
        if len(run) > 1:
            yield run


def _is_list(phrases: Phrases, atlas: Atlas, run: list[Phrase]) -> bool:
    """Whether the row is, or runs into, a list of places side by side."""
    end = phrases.after_bracket(run[-1].end)
    end += phrases.text(end) == ","
    if phrases.text(end) in _CONJUNCTIONS:
        last = _name_at(phrases, end + 1)
        if last is None:
            return phrases.text(end + 1) in ("elsewhere", "other", "others", "beyond") or len(run) > 4
        # In "Smithville, Ohio, and Bangor, Maine" the items of the list are chains.
        chained = phrases.text(last.end) == "," and atlas.is_territory(
            _name_at(phrases, last.end + 1) or last
        )
        return not chained or atlas.is_territory(last)
    levels = [atlas.level(phrase.name) for phrase in run if atlas.is_well_known(phrase.name)]
    endless = len(run) > 3 and not atlas.is_territory(run[-1])
    return endless or (len(levels) > 2 and len(set(levels)) == 1)


def _qualifies(phrases: Phrases, atlas: Atlas, inner: Phrase, outer: Phrase, fit: Fit, listed: bool) -> bool:
    name = outer.name
    if fit is Fit.TOO_BIG or (fit is Fit.ELSEWHERE and atlas.is_territory(inner)):
        return False
    if outer.modifies and phrases.text(outer.first) == "the":
        return False
    if atlas.is_abbreviation(name) and not atlas.is_territory(inner):
        return True
    closed = outer.end == len(phrases.texts) or phrases.sentence.words[outer.end].upos == "PUNCT"
    if not closed and _opens_clause(phrases, inner, outer):
        return False
    if fit is Fit.CONFIRMED:
        # There is a Washington in Oregon, but in a list the states are meant.
        level = atlas.highest_level(name) or 0
        peers = atlas.is_well_known(inner.name) and (atlas.highest_level(inner.name) or 0) >= level
        return not (peers or level < COUNTY) if listed else not (peers and inner.qualifies)
    if listed or (outer.modifies and not inner.modifies) or name.span.text[0].isdigit():
        return False
    if atlas.is_territory(outer) or atlas.sort(outer) is Sort.DIVISION:
        counties = inner.sort is outer.sort is Sort.DIVISION and not atlas.is_territory(outer)
        return not counties and not (fit is Fit.ELSEWHERE and inner.qualifies)
    small = inner.sort in (Sort.FACILITY, Sort.ROAD) or not atlas.is_well_known(inner.name)
    coordinated = outer.head.relation == "conj" or outer.sort in (Sort.FACILITY, Sort.ROAD, Sort.WATER)
    return small and not coordinated and not inner.qualifies


def _opens_clause(phrases: Phrases, inner: Phrase, outer: Phrase) -> bool:
    """Whether the comma ends an opening phrase: "After the talks in Yei, Kenya withdrew"."""
    top = outer.modifies or outer.head
    above = phrases.sentence.ancestors(inner.head)
    return (
        top.relation == "nsubj"
        and top.index not in (word.index for word in above)
        and (inner.head.relation != "nsubj")
    )


def _without_comma(phrases: Phrases, atlas: Atlas, phrase: Phrase) -> Iterator[Relation]:
    """Reads "Tuttlingen (Germany)", "Bombay (Mumbai)" and "Bangor Maine"."""
    bracket = phrases.text(phrase.end) == "("
    other = _name_at(phrases, phrase.end + bracket)
    if other is None or other.name is phrase.name:
        return
    fit = atlas.fit(phrase.name, other.name, any_bearer=True)
    needs = Fit.UNKNOWN if bracket else Fit.CONFIRMED
    if bracket and phrases.text(other.end) not in (")", ","):
        return
    if bracket and atlas.sameness(phrase.name, other.name) is Fit.CONFIRMED:
        yield Relation(phrase.name, other, LinkType.EQ, _CONFIDENCE[Fit.CONFIRMED])
    elif bracket and fit is not Fit.CONFIRMED and atlas.fit(other.name, phrase.name) is Fit.CONFIRMED:
        yield Relation(other.name, phrase, LinkType.IN, _CONFIDENCE[Fit.UNKNOWN])
    elif (bracket and fit is Fit.CONFIRMED) or (
        atlas.is_territory(other) and not atlas.is_territory(phrase) and fit >= needs
    ):
        other.qualifies = phrase.name
        yield Relation(phrase.name, other, LinkType.IN, _CONFIDENCE[fit])


def _coordinates(phrases: Phrases, coordinates: Phrase) -> Iterator[Relation]:
    """Reads "Rochester (38°N 87°W)". Those after "Rochester, New York" are Rochester's."""
    index = coordinates.start - 1
    while phrases.text(index) in ("(", "[", ",", ":", ";", "coordinates", "gps"):
        index -= 1
    if (place := phrases.at(index)) and place.sort not in (Sort.COORDINATES, Sort.VEHICLE):
        yield Relation(place.name.chain()[0], coordinates, LinkType.EQ, _COORDINATES)
