"""The links that follow from a sentence's other readings, where the link head has none."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from spatialkg.extract.analysis import Analysis, EventScores, TieScores, sure_tie
from spatialkg.extract.annotation import Form, Place
from spatialkg.extract.draft import Draft
from spatialkg.extract.labels import Role, Tie
from spatialkg.extract.lang import en
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.places.index import MentionIndex
from spatialkg.extract.syntax import Sentence
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS

__all__ = ["add_corollaries"]

_LIKELY = 0.5
_INFERRED = 0.54
"""At most this probable: below what a conflict needs in order to be reported."""
_TITLE = 0.85
_TERRITORIES = {Kind.STATE, Kind.COUNTY, Kind.DISTRICT, Kind.REGION}
_TITLES = en.word_lists("mentions")["titles"]


def add_corollaries(draft: Draft, gazetteer: Gazetteer) -> Draft:
    """Add to the ``ties`` of ``analyses``."""
    places, index = draft.annotation.places, MentionIndex(draft.annotation.places, draft.sentences)
    analyses = list(draft.analyses)
    for number, sentence in enumerate(draft.sentences):
        if len(mentions := index.of_sentence(number)) > 1:
            at = {
                word.start: places[one]
                for span in (places[mention].span for mention in mentions)
                for word in sentence.covering(span.start, span.end)
                if (one := index.at(number, word)) is not None
            }
            analyses[number] = _extended(sentence, analyses[number], at, gazetteer)
    return replace(draft, analyses=tuple(analyses))


def _extended(sentence: Sentence, analysis: Analysis, at: dict[int, Place], gazetteer: Gazetteer) -> Analysis:
    def ends(row: TieScores) -> frozenset[Place | int]:
        return frozenset(at.get(word, word) for word in row[:2])

    found = [*_titles(sentence, at, gazetteer)]
    inferred = [row for event in analysis.events for row in _of_event(event, at, gazetteer)]
    if not (found or inferred):
        return analysis
    stated = [row for row in analysis.ties if row[2][1:].max() > _LIKELY]
    related, held = set(map(ends, stated)), {at.get(row[0]) for row in stated if row[2][Tie.IN] > _LIKELY}
    found += [row for row in inferred if row[2][Tie.OFF] or at[row[0]] not in held]
    new = [row for row in found if len(ends(row)) > 1 and ends(row) not in related]
    return replace(analysis, ties=(*analysis.ties, *new))


def _titles(sentence: Sentence, at: dict[int, Place], gazetteer: Gazetteer) -> Iterator[TieScores]:
    """The Idlib governorate is Idlib, and the Lazio region Lazio. The Boston area is more than Boston."""
    for before, word in pairwise(sentence.words):
        if before.start not in at or word.text.lower() not in _TITLES:
            continue
        name, noun = at[before.start], at.get(word.start)
        is_indefinite = any(one.lemma in ("a", "an") for one in sentence.children(word, "det"))
        if (noun and noun.form is Form.NAM) or name.form is Form.NOM or name.adjectival or is_indefinite:
            continue
        kinds = {one.entry.kind for one in gazetteer.namesakes(name.span.text).likely}
        if kinds <= SETTLEMENTS if noun_type(word.lemma) == "PPL" else not kinds or kinds & _TERRITORIES:
            yield sure_tie(word.start, before.start, Tie.EQ, _TITLE)


def _of_event(event: EventScores, at: dict[int, Place], gazetteer: Gazetteer) -> Iterator[TieScores]:
    """An event's one place is in what holds the event and, if it is no whole land, at its offset."""
    if (real := event.reality) <= _LIKELY:
        return

    def filling(*roles: Role) -> list[tuple[int, float]]:
        chances = [(word, real * chance) for word, chance in event.filling(roles).items()]
        return [(word, min(chance, _INFERRED)) for word, chance in chances if chance > _LIKELY and word in at]

    settings = filling(Role.AT, Role.TO, Role.FROM, Role.VIA, Role.NEAR)
    if len(settings) != 1:
        return
    place = settings[0][0]
    for holder, chance in [one for one in sorted(filling(Role.WITHIN)) if one[0] > place][:1]:
        yield sure_tie(place, holder, Tie.IN, chance)
    if (references := filling(Role.OFF)) and filling(Role.AT):
        likeliest = gazetteer.namesakes(at[place].span.text).likely[:1] if at[place].form is Form.NAM else ()
        if not any(one.entry.kind in DIVISIONS for one in likeliest):
            yield from (sure_tie(place, reference, Tie.OFF, chance) for reference, chance in references)
