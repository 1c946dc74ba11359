"""Runs the heads that say what a sentence states: its events, who was where at them, and its links."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from spatialkg.extract.analysis import EventScores, Range, Scores, TieScores
from spatialkg.extract.labels import PERSONAL_ROLES, PLACE_ROLES, Cue, EventStance, Role, Tie
from spatialkg.extract.model.decoding import softmax
from spatialkg.extract.model.encoding import location_foci, packed, slices
from spatialkg.extract.model.language_model import Encoding, LanguageModel
from spatialkg.extract.syntax import Sentence

__all__ = ["ProseHeads"]

# Below these probabilities nothing can become a fact, so no further work is spent.
_EVENT, _FIGURE, _DEPENDENT = 0.15, 0.1, 0.08
_LOCATED = 0.2
_MOST_TRIPLES = 96
_ANY_PAIR = 0.6
"""For given triples, the weight of the head that learnt from pairs of roles, participants or not."""


class ProseHeads:
    """The prose heads, set to one sentence."""

    def __init__(self, model: LanguageModel, encoding: Encoding, tower: Sequence[Scores]) -> None:
        self._model, self._words, self._frozen = model, encoding.analysis.words, encoding.vectors
        self._vectors, stances, cues = tower
        self._happens: Scores = 1 - softmax(stances)[:, EventStance.NONE]
        self._cues: Scores = 1 / (1 + np.exp(-cues))
        self._starts = [word.start for word in self._words]

    @classmethod
    def of_all(cls, model: LanguageModel, encodings: Sequence[Encoding]) -> list["ProseHeads"]:
        """The heads for each of a few sentences."""
        tower = model.run("prose", packed([one.branch for one in encodings], "states"))
        return [
            cls(model, one, [output[rows] for output in tower])
            for one, rows in zip(encodings, slices(len(one.vectors) for one in encodings), strict=True)
        ]

    @cached_property
    def _sentence(self) -> Sentence:
        return Sentence(self._words)

    def events(self, words: Sequence[int] | None = None) -> tuple[EventScores, ...]:
        """The scores of each word that may name an event, or else of each of ``words``."""
        chosen: Sequence[int] = np.flatnonzero(self._happens > _EVENT).tolist() if words is None else words
        if not chosen:
            return ()
        scores = self._dependents("events", chosen)
        roles = [softmax(rows[:, : len(Role)]) for rows in scores]
        triples = [
            (entity, place, event)
            for event, rows in zip(chosen, roles, strict=True)
            for place in _likely(rows, PLACE_ROLES)
            for entity in _likely(rows, PERSONAL_ROLES)
        ][:_MOST_TRIPLES]
        located: dict[int, dict[tuple[int, int], Scores]] = {event: {} for event in chosen}
        foci = [location_foci(self._sentence, *triple) for triple in triples]
        for (entity, place, event), chances in zip(triples, self._locate(foci), strict=True):
            located[event][self._starts[entity], self._starts[place]] = chances
        return tuple(
            EventScores(
                self._starts[event],
                float(self._happens[event]),
                softmax(rows[event, len(Role) :]),
                float(self._cues[event, Cue.FOLLOWS]),
                {self._starts[word]: chances[word].copy() for word in _not_none(chances)},
                located[event],
            )
            for event, rows, chances in zip(chosen, scores, roles, strict=True)
        )

    def ties(self) -> tuple[TieScores, ...]:
        """The pairs of words that may be linked, as ``Analysis.ties`` holds them."""
        figures = np.flatnonzero(self._cues[:, Cue.FIGURE] > _FIGURE).tolist()
        return tuple(
            (self._starts[figure], self._starts[word], ties[word].copy(), softmax(rows[word, len(Tie) :]))
            for figure, rows in zip(figures, self._dependents("links", figures), strict=True)
            for ties in [softmax(rows[:, : len(Tie)])]
            for word in _not_none(ties)
        )

    def locate(self, triples: Sequence[Sequence[Range]]) -> list[Scores]:
        """For each (entity, place, event), a row of probabilities for each ``Anchor``, by ``Certainty``."""
        any_pair = self._model.focus("locations", self._frozen, triples)
        return [
            _ANY_PAIR * softmax(scores) + (1 - _ANY_PAIR) * chances
            for scores, chances in zip(any_pair, self._locate(triples), strict=True)
        ]

    def _locate(self, triples: Sequence[Sequence[Range]]) -> list[Scores]:
        return [softmax(scores) for scores in self._model.focus("presence", self._vectors, triples)]

    def _dependents(self, head: str, words: Sequence[int]) -> list[Scores]:
        return self._model.focus(head, self._vectors, [[(word, word + 1)] for word in words])


def _not_none(chances: Scores) -> list[int]:
    return list(np.flatnonzero(chances[:, 0] < 1 - _DEPENDENT).tolist())


def _likely(chances: Scores, roles: Sequence[Role]) -> list[int]:
    return list(np.flatnonzero(chances[:, roles].sum(axis=1) > _LOCATED).tolist())
