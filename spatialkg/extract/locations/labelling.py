"""Labels a sentence's candidates with the language model's location head."""

from collections.abc import Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Certainty, Location, Place, Span
from spatialkg.extract.locations.candidates import Candidate, noun_phrase, propose
from spatialkg.extract.model.decoding import Scores
from spatialkg.extract.model.network import Analysis, LanguageModel, Range
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["HeadLabeller", "ranges_of"]

_LABELS = list(Certainty)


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
            location = _labelled(Location(entity, place, event), chances)
            if {location.before, location.during, location.after} != {Certainty.UNK}:
                found.append(location)
        return found

    def label(self, sentence: Sentence, analysis: Analysis, given: Sequence[Location]) -> list[Location]:
        """``given``, whose spans all touch words of ``sentence``, with their labels."""
        triples = [[_range(sentence, span) for span in (one.entity, one.place, one.event)] for one in given]
        return [
            _labelled(one, chances)
            for one, chances in zip(given, self._model.locate(analysis, triples), strict=True)
        ]


def _range(sentence: Sentence, span: Span) -> Range:
    words = sentence.covering(span.start, span.end)
    return words[0].index, words[-1].index + 1


def _labelled(location: Location, chances: Scores) -> Location:
    before, during, after = (_LABELS[label] for label in chances.argmax(axis=1).tolist())
    confidence = 1 - float(chances[:, _LABELS.index(Certainty.UNK)].min())
    return replace(location, before=before, during=during, after=after, confidence=round(confidence, 3))
