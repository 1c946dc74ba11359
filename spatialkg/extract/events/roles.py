"""Who and what fills the roles of one event, from the event head's scores for each word."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from spatialkg.extract.analysis import EventScores, Scores
from spatialkg.extract.labels import Role
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["Filler", "fillers"]

Meant = TypeVar("Meant", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Filler(Generic[Meant]):
    """A mention that has a role. ``word`` is the one of its words that the head believes in most."""

    meant: Meant
    word: Word
    role: Role
    chance: float


def fillers(
    sentence: Sentence,
    event: EventScores,
    roles: Sequence[Role],
    meaning: Callable[[Word], Meant | None],
    needed: float,
) -> list[Filler[Meant]]:
    """In text order, what has one of ``roles`` with the probability ``needed``.

    The head may share its belief among the words of a name, so those with one ``meaning`` count together.
    """
    members: dict[Meant, list[tuple[Word, Scores]]] = {}
    for word in sentence.words:
        chances = event.roles.get(word.start)
        if chances is not None and chances[list(roles)].sum() > 0.05 and (meant := meaning(word)) is not None:
            members.setdefault(meant, []).append((word, chances[list(roles)]))
    found = []
    for meant, scored in members.items():
        total = np.sum([chances for _, chances in scored], axis=0)
        if (chance := min(float(total.sum()), 1.0)) >= needed:
            word = max(scored, key=lambda pair: float(pair[1].sum()))[0]
            found.append(Filler(meant, word, roles[int(total.argmax())], chance))
    return found
