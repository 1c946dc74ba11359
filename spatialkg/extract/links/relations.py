"""From the link head's scores for pairs of words, to relations between a sentence's mentions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.analysis import Analysis, Scores, likeliest_tie
from spatialkg.extract.annotation import Form, Place
from spatialkg.extract.labels import LinkStance, Tie
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.values import value

__all__ = ["End", "Relation", "find_relations"]

_ACCEPTED = 0.5
_SYMMETRIC = (Tie.EC, Tie.PO, Tie.DC, Tie.EQ)

End = int | Word
"""The index of a mention, or a word that is in none."""


@value
class Relation:
    """How the figure lies to the ground, with the words at which the sentence says so."""

    figure: End
    ground: End
    tie: Tie
    stance: LinkStance
    confidence: float
    figure_word: Word
    ground_word: Word


def find_relations(
    sentence: Sentence, analysis: Analysis, places: Sequence[Place], end_at: Callable[[Word], End]
) -> list[Relation]:
    """The relations that a sentence asserts or denies. What is said of a noun is also said of its name."""
    if not analysis.ties:
        return []
    stated = [one for one in _likeliest(sentence, analysis, end_at) if one.stance <= LinkStance.DENIED]
    asserted = [one for one in stated if one.stance is LinkStance.ASSERTED]

    def rank(end: End) -> int:
        """A name says most about which place is meant, and a word that is no mention least."""
        return 0 if isinstance(end, Word) else 1 + (places[end].form is Form.NAM)

    names: dict[End, list[End]] = {}
    for one in (one for one in asserted if one.tie is Tie.EQ):
        for noun, name in ((one.figure, one.ground), (one.ground, one.figure)):
            if rank(name) > rank(noun):
                names.setdefault(noun, []).append(name)
    found = []
    for one in stated:
        if one.tie is Tie.EQ:  # "The states of Ohio and Iowa" are neither of them.
            found += [one] * all(len(names.get(end, ())) < 2 for end in (one.figure, one.ground))
            continue
        figures = [one.figure, *names.get(one.figure, ())]
        grounds = names[one.ground] if len(names.get(one.ground, ())) == 1 else [one.ground]
        found += [replace(one, figure=figure, ground=ground) for figure in figures for ground in grounds]
    return [*found, *_through_unmarked(found)]


def _likeliest(sentence: Sentence, analysis: Analysis, end_at: Callable[[Word], End]) -> Iterator[Relation]:
    """At most one relation, and one offset, for each two ends.

    The head may share its belief among the words of a name, so those count together.
    """
    summed: dict[tuple[Word, End], tuple[Scores, Scores, Word]] = {}
    for figure, ground, ties, stances in sorted(analysis.ties, key=lambda row: float(row[2][Tie.NONE])):
        key = sentence.at(figure), end_at(sentence.at(ground))
        earlier = summed.get(key)
        summed[key] = (earlier[0] + ties, *earlier[1:]) if earlier else (ties, stances, sentence.at(ground))
    best: dict[tuple[frozenset[End], bool], Relation] = {}
    for (word, ground_end), (ties, stances, ground_word) in summed.items():
        tie, stance = likeliest_tie(ties), LinkStance(int(stances.argmax()))
        confidence = min(float(ties[tie]), 1.0) * float(stances[stance])
        ends = frozenset((figure_end := end_at(word), ground_end))
        slot = ends, tie is Tie.OFF
        if len(ends) == 2 and confidence > (best[slot].confidence if slot in best else _ACCEPTED):
            best[slot] = Relation(figure_end, ground_end, tie, stance, confidence, word, ground_word)
    for one in best.values():
        backwards = one.tie in _SYMMETRIC and one.figure_word.index > one.ground_word.index
        yield _turned(one) if backwards else one


def _turned(one: Relation) -> Relation:
    return Relation(
        one.ground, one.figure, one.tie, one.stance, one.confidence, one.ground_word, one.figure_word
    )


def _through_unmarked(relations: Sequence[Relation]) -> Iterator[Relation]:
    """What is in a noun that is no mention is in all that holds the noun."""
    inside = [one for one in relations if one.tie is Tie.IN and one.stance is LinkStance.ASSERTED]
    for first in inside:
        pending, seen = [first], {first.ground}
        for one in pending:
            for step in inside if isinstance(one.ground, Word) else ():
                if step.figure == one.ground and step.ground not in seen:
                    seen.add(step.ground)
                    confidence = one.confidence * step.confidence
                    pending.append(replace(step, figure=first.figure, confidence=confidence))
        yield from pending[1:]
