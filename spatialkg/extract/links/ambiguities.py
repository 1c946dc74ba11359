"""Where the same words have two readings, the gazetteer chooses. It has no say over a plain statement."""

from collections.abc import Iterator
from dataclasses import replace

from spatialkg.extract.analysis import Scores, TieScores, likeliest_tie, sure_tie
from spatialkg.extract.annotation import Form, Place
from spatialkg.extract.draft import Draft
from spatialkg.extract.labels import Tie
from spatialkg.extract.lang import en
from spatialkg.extract.places.index import MentionIndex
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.entry import SETTLEMENTS
from spatialkg.gazetteer.namesakes import WELL_KNOWN
from spatialkg.gazetteer.nesting import nest

__all__ = ["choose_readings"]

_ALIAS = 0.9
_BORDERS = en.word_lists("mods")["BORDER"]


def choose_readings(draft: Draft, gazetteer: Gazetteer) -> Draft:
    """Revise the ``ties`` of ``analyses`` between names that mere punctuation, or an "and", relates."""
    index, readings = MentionIndex(draft.annotation.places, draft.sentences), _Readings(draft, gazetteer)
    analyses = [
        replace(analysis, ties=tuple(readings.revised(number, index))) if analysis.ties else analysis
        for number, analysis in enumerate(draft.analyses)
    ]
    return replace(draft, analyses=tuple(analyses))


class _Readings:
    def __init__(self, draft: Draft, gazetteer: Gazetteer) -> None:
        self._draft, self._gazetteer, self._text = draft, gazetteer, draft.document.text

    def revised(self, number: int, index: MentionIndex) -> Iterator[TieScores]:
        places, rows = self._draft.annotation.places, self._draft.analyses[number].ties
        rows = tuple(self._from_the_land(number, index, row) for row in rows)
        sentence = self._draft.sentences[number]
        mentions = {start: index.at(number, sentence.at(start)) for row in rows for start in row[:2]}
        names = {
            at: places[one]
            for at, one in mentions.items()
            if one is not None and places[one].form is Form.NAM
        }
        for figure, ground, ties, stances in rows:
            said = meant = likeliest_tie(ties)
            if figure in names and ground in names:
                if self._between(names[figure], names[ground]) == "(" and self._are_one(
                    names[figure], names[ground]
                ):
                    yield sure_tie(figure, ground, Tie.EQ, _ALIAS)  # "Peking (Beijing)"
                    continue
                meant = self._of_pair(said, names[figure], names[ground])
            if meant in (Tie.IN, Tie.PO) and ground in names:
                others = [names[row[1]] for row in rows if row[0] == figure and row[1] in names]
                meant = self._of_conjuncts(meant, names[ground], others)
            yield figure, ground, ties if meant is said else _moved(ties, said, meant), stances

    def _from_the_land(self, number: int, index: MentionIndex, row: TieScores) -> TieScores:
        """What is near "the Hungarian border" is near Hungary, whichever word the head points at."""
        figure, ground, ties, stances = row
        sentence = self._draft.sentences[number]
        word = sentence.at(ground)
        if word.index and word.lemma in _BORDERS and likeliest_tie(ties) is Tie.NEAR:
            land = sentence.words[word.index - 1]
            if index.at(number, land) is not None:
                return figure, land.start, ties, stances
        return row

    def _of_pair(self, said: Tie, figure: Place, ground: Place) -> Tie:
        between = self._between(figure, ground)
        if said is Tie.IN and between == "," and self._are_peers(figure, ground):
            return Tie.IN if self._is_inside(figure, ground) else Tie.NONE  # "Paris, Berlin"
        is_heading = said is Tie.OFF and between.startswith((",", ":")) and self._is_inside(ground, figure)
        return Tie.NONE if is_heading else said  # "Cusco, 8 km N of Pisac"

    def _of_conjuncts(self, said: Tie, ground: Place, others: list[Place]) -> Tie:
        """What is "in Kenya and Tanzania" is partly in each, unless one of the two holds the other."""
        for other in others:
            if other is not ground and self._between(ground, other) in ("and", "and the"):
                nested = self._is_inside(ground, other) or self._is_inside(other, ground)
                return Tie.IN if nested else Tie.PO
        return said

    def _between(self, one: Place, other: Place) -> str:
        first, second = sorted((one.span, other.span))
        return " ".join(self._text[first.end : second.start].split())

    def _is_inside(self, inner: Place, outer: Place) -> bool:
        return nest(
            self._gazetteer, *(self._gazetteer.namesakes(one.span.text) for one in (inner, outer))
        ).inside

    def _are_one(self, *places: Place) -> bool:
        first, second = (self._gazetteer.namesakes(place.span.text).likely[:1] for place in places)
        spellings = {place.span.text for place in places}  # "Cordoba (Cordoba)" is a town and its province.
        return bool(first and second) and first[0].entry == second[0].entry and len(spellings) > 1

    def _are_peers(self, *places: Place) -> bool:
        """Whether both are towns, or both countries, and so may be items of a list."""
        first, second = (self._gazetteer.namesakes(place.span.text).likely for place in places)
        if not (first and second):
            return False
        # A small town before "Washington" or "New York" is more likely said to be in the state.
        others = second[:1] if first[0].prominence >= WELL_KNOWN else second
        peers = (SETTLEMENTS, (Kind.COUNTRY,))
        return any(all(one.entry.kind in kinds for one in (first[0], *others)) for kinds in peers)


def _moved(ties: Scores, said: Tie, meant: Tie) -> Scores:
    moved = ties.copy()
    moved[meant], moved[said] = moved[meant] + moved[said], 0
    return moved
