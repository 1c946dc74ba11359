"""Who and what fills the roles of one event, from the event head's scores for each word."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from spatialkg.extract.analysis import EventScores
from spatialkg.extract.labels import Role
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.values import value

__all__ = ["Filler", "fillers"]

Meant = TypeVar("Meant", bound=Hashable)

_NEGLIGIBLE = 0.05


@value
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
    chances = event.filling(roles)
    members: dict[Meant, list[Word]] = {}
    for start in sorted(chances):
        if chances[start] > _NEGLIGIBLE and (meant := meaning(word := sentence.at(start))) is not None:
            members.setdefault(meant, []).append(word)
    found = []
    for meant, words in members.items():
        if (chance := min(sum([chances[word.start] for word in words]), 1.0)) >= needed:
            first, *others = [event.roles[word.start] for word in words]
            role = max(roles, key=sum(others, first).item)
            found.append(Filler(meant, max(words, key=lambda word: chances[word.start]), role, chance))
    return found
