"""Labels a sentence's candidates with the language model's location head."""

from collections.abc import Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Certainty, Location, Place, Span
from spatialkg.extract.locations.candidates import STAYING, Candidate, noun_phrase, prepositions_of, propose
from spatialkg.extract.locations.verbs import entailed_labels
from spatialkg.extract.model.decoding import Scores
from spatialkg.extract.model.network import Analysis, LanguageModel, Range
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["HeadLabeller", "ranges_of"]

_LABELS = list(Certainty)

# The probabilities needed: that the question makes sense at all, of a yes or a no, and of its certainty.
_PLACED = 0.97
_POLAR = 0.9
_CERTAIN = 0.8
# A yes or a no needs less before and after an event at which the entity certainly was.
_POLAR_AROUND = 0.75
# Where a move is beyond doubt, it is only unclear at which moment it counts as made.
_POLAR_MIDWAY = 0.6

_YES = (Certainty.CERT_YES, Certainty.PROB_YES)
_NO = (Certainty.CERT_NO, Certainty.PROB_NO)


def ranges_of(sentence: Sentence, candidate: Candidate) -> tuple[Range, Range, Range]:
    """The words that the model sees as the entity, the place with its preposition, and the event."""
    event = candidate.event.index
    return (
        noun_phrase(sentence, candidate.entity),
        noun_phrase(sentence, candidate.place, preposition=True),
        (event, event + 1),
    )


class HeadLabeller:
    """The default labeller."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def find(
        self, text: str, sentence: Sentence, analysis: Analysis, places: dict[Word, Place | None]
    ) -> list[Location]:
        """The locations of a sentence that have a label other than UNK."""
        candidates = propose(sentence, places)
        triples = [ranges_of(sentence, candidate) for candidate in candidates]
        found = []
        for candidate, triple, chances in zip(
            candidates, triples, self._model.locate(analysis, triples), strict=True
        ):
            entity, place, event = (
                Span.of(text, sentence.words[first].start, sentence.words[end - 1].end)
                for first, end in (triple[0], noun_phrase(sentence, candidate.place), triple[2])
            )
            labels = entailed_labels(sentence, candidate) or _cautious(sentence, candidate, chances)
            if _confidence(chances) >= _PLACED and set(labels) != {Certainty.UNK}:
                found.append(_labelled(Location(entity, place, event), labels, chances))
        return found

    def label(self, sentence: Sentence, analysis: Analysis, given: Sequence[Location]) -> list[Location]:
        """``given``, whose spans all touch words of ``sentence``, with their likeliest labels."""
        triples = [[sentence.range_of(span) for span in (one.entity, one.place, one.event)] for one in given]
        found = []
        for one, triple, chances in zip(given, triples, self._model.locate(analysis, triples), strict=True):
            candidate = Candidate(
                sentence.head_of(*triple[0]), sentence.head_of(*triple[1]), sentence.head_of(*triple[2])
            )
            likeliest = [_LABELS[label] for label in chances.argmax(axis=1).tolist()]
            entailed = entailed_labels(sentence, candidate) if Certainty.UNK not in likeliest else None
            found.append(_labelled(one, entailed or likeliest, chances))
        return found


def _cautious(sentence: Sentence, candidate: Candidate, chances: Scores) -> list[Certainty]:
    """Labels fit for facts: a doubtful certainty is a probability, and a doubtful polarity is UNK."""
    # A happening need not exist before or after the event, and where an act is done says little of then.
    lasting = candidate.entity.kind != "event" and (not candidate.static or candidate.event.lemma in STAYING)
    sure = candidate.direct and _likely(chances[1], _POLAR, firm=True) is Certainty.CERT_YES
    needed = _POLAR_AROUND if sure else _POLAR
    before, after = (_likely(row, needed, firm=candidate.direct and lasting) for row in chances[::2])
    if not candidate.static and candidate.event.xpos == "VBG" and after is Certainty.CERT_YES:
        after = Certainty.PROB_YES  # Who is on the way may never arrive.
    qualifies = candidate.place.relation in ("nmod", "appos") and not prepositions_of(
        sentence, candidate.place
    )
    if qualifies and not candidate.static and before in _YES and after in _YES:
        # In "from Bangor, Maine" the model sees no preposition on Maine, and may take it for the setting.
        before, after = (label if label is Certainty.CERT_YES else Certainty.UNK for label in (before, after))
        return [before, Certainty.UNK, after]
    moves = (
        not candidate.static and Certainty.UNK not in (before, after) and (before in _YES) != (after in _YES)
    )
    return [before, _likely(chances[1], _POLAR_MIDWAY if moves else _POLAR, firm=candidate.direct), after]


def _likely(chances: Scores, needed: float, *, firm: bool) -> Certainty:
    chance = dict(zip(_LABELS, chances.tolist(), strict=True))
    for certain, probable in (_YES, _NO):
        if chance[certain] + chance[probable] >= needed:
            return certain if chance[certain] >= _CERTAIN and firm else probable
    return Certainty.UNK


def _confidence(chances: Scores) -> float:
    return 1 - float(chances[:, _LABELS.index(Certainty.UNK)].min())


def _labelled(location: Location, labels: Sequence[Certainty], chances: Scores) -> Location:
    before, during, after = labels
    return replace(
        location, before=before, during=during, after=after, confidence=round(_confidence(chances), 3)
    )
