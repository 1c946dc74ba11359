"""From the location head's probabilities to labels, and the labels of pairs that others propose."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from spatialkg.extract.analysis import EventScores, Scores
from spatialkg.extract.annotation import Certainty, Location
from spatialkg.extract.draft import Draft, is_within, unlabelled
from spatialkg.extract.model.language_model import Encoding, shipped_model
from spatialkg.extract.model.prose import ProseHeads
from spatialkg.extract.model.segmentation import MAX_WORDS
from spatialkg.extract.places.index import MentionIndex
from spatialkg.extract.syntax import Sentence, by_sentence

if TYPE_CHECKING:
    from spatialkg.extract.classifiers.paper import PaperLabeller

__all__ = ["label_pairs", "labels_of", "with_labels"]

_LABELS = list(Certainty)
_POLAR, _CERTAIN = 0.48, 0.75
"""The probability that a yes or a no needs, and that which its certain form needs."""


def labels_of(chances: Scores) -> list[Certainty]:
    """Labels fit for facts: a doubtful certainty is a probability, and a doubtful polarity is UNK."""
    return [_label(*row) for row in chances.tolist()]


def _label(
    certain_yes: float, probable_yes: float, _: float, probable_no: float, certain_no: float
) -> Certainty:
    yes, no = certain_yes + probable_yes, certain_no + probable_no
    if max(yes, no) < _POLAR:
        return Certainty.UNK
    if yes >= no:
        return Certainty.CERT_YES if certain_yes >= _CERTAIN else Certainty.PROB_YES
    return Certainty.CERT_NO if certain_no >= _CERTAIN else Certainty.PROB_NO


def with_labels(location: Location, labels: Sequence[Certainty]) -> Location:
    """``location`` with a label for each ``Anchor``."""
    before, during, after = labels
    if (before, during, after) == (location.before, location.during, location.after):
        return location
    return replace(location, before=before, during=during, after=after)


def label_pairs(draft: Draft, paper: "PaperLabeller | None") -> Draft:
    """Assign ``locations`` that the event head does not propose: those given, or else the ``paper``'s.

    The events that they name join ``analyses``.
    """
    given = draft.given.locations
    if not (given or paper):
        return draft
    model, mentions = shipped_model(), MentionIndex(draft.annotation.places, draft.sentences)
    asked_in = by_sentence(draft.sentences, (one.event.start for one in given))
    labelled, analyses = unlabelled(given), list(draft.analyses)
    for number, whole in enumerate(draft.sentences):
        if not (asked_in[number] if given else mentions.of_sentence(number)):
            continue
        encoding = model.encode([word.span for word in whole.words[:MAX_WORDS]])
        sentence, reading = Sentence(encoding.analysis.words), ProseHeads.of_all(model, [encoding])[0]
        if paper and not given:
            labelled += (found := paper.find(draft.document.text, encoding))
        else:
            asked = [index for index in asked_in[number] if is_within(sentence, given[index])]
            found = _label_given(encoding, reading, [given[index] for index in asked], paper)
            for index, answer in zip(asked, found, strict=True):
                labelled[index] = answer
        analyses[number] = replace(analyses[number], events=_events_of(sentence, reading, found))
    return replace(draft.annotated(locations=tuple(labelled)), analyses=tuple(analyses))


def _label_given(
    encoding: Encoding, reading: ProseHeads, given: Sequence[Location], paper: "PaperLabeller | None"
) -> list[Location]:
    """``given`` with their likeliest labels."""
    if paper and given:
        return paper.label(encoding, given)
    sentence = Sentence(encoding.analysis.words)
    triples = [[sentence.range_of(span) for span in (one.entity, one.place, one.event)] for one in given]
    return [
        replace(
            with_labels(one, [_LABELS[label] for label in chances.argmax(axis=1).tolist()]),
            confidence=round(float(chances.max(axis=1).mean()), 3),
        )
        for one, chances in zip(given, reading.locate(triples), strict=True)
    ]


def _events_of(
    sentence: Sentence, reading: ProseHeads, locations: Sequence[Location]
) -> tuple[EventScores, ...]:
    return reading.events(sorted({sentence.head_of_span(one.event).index for one in locations}))
