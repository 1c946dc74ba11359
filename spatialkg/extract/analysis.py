"""What the language model makes of one sentence. Negligible probabilities are left out."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from spatialkg.extract.labels import EventStance, LinkStance, Role, Tie
from spatialkg.extract.syntax import Word
from spatialkg.values import value

__all__ = ["Analysis", "EventScores", "Range", "Scores", "TieScores", "Traits", "likeliest_tie", "sure_tie"]

Scores = NDArray[np.float32]
TieScores = tuple[int, int, Scores, Scores]
"""The offsets of a figure's word and a ground's, with probabilities by ``Tie`` and by ``LinkStance``."""
Range = tuple[int, int]
"""The indexes of a run's first word and of the word after its last."""
Traits = NDArray[np.float16]
"""For each word, the little of its vector that coreference needs."""


@value
class EventScores:
    """A word that may name an event. Words are given by the offset of their first character."""

    word: int
    chance: float
    """That it does name one."""
    stances: Scores
    """By ``EventStance``, if it does."""
    follows: float
    """That it belongs to the occasion that the text dated last."""
    roles: Mapping[int, Scores]
    """For each word, by ``Role``."""
    locations: Mapping[tuple[int, int], Scores]
    """For an entity's word and a place's, a row for each ``Anchor``, by ``Certainty``."""

    @property
    def reality(self) -> float:
        """The probability that it names an event which is not only imagined."""
        return self.chance * (1 - self.stances.item(EventStance.IMAGINED))

    def filling(self, roles: Sequence[Role]) -> dict[int, float]:
        """For each word, the probability that it has one of ``roles``."""
        return {word: sum(map(chances.item, roles)) for word, chances in self.roles.items()}


@value
class Analysis:
    """A sentence's tree, the words that may be places, and what it may say of them."""

    words: tuple[Word, ...]
    names: Scores
    """For each word, the probabilities that it is outside a place name, begins one, or continues one."""
    sites: Scores
    """For each word, the probability that it heads a phrase that refers to a place."""
    traits: Traits
    events: tuple[EventScores, ...] = ()
    ties: tuple[TieScores, ...] = ()


def likeliest_tie(ties: Scores) -> Tie:
    """The tie that two words have, if they have any."""
    return Tie(1 + int(ties[1:].argmax()))


def sure_tie(
    figure: int, ground: int, tie: Tie, chance: float, stance: LinkStance = LinkStance.ASSERTED
) -> TieScores:
    """The scores of two words that have ``tie`` with the probability ``chance``, or else none."""
    ties, stances = np.zeros(len(Tie), np.float32), np.zeros(len(LinkStance), np.float32)
    ties[Tie.NONE], ties[tie], stances[stance] = 1 - chance, chance, 1
    return figure, ground, ties, stances
