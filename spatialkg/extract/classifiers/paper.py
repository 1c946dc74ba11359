"""The system of Blanco and Vempala (2015): Algorithm 1 proposes pairs, and an SVM labels them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Anchor, Annotation, Certainty, Location, Place, Span
from spatialkg.extract.classifiers.pairs import Pair, Values, features
from spatialkg.extract.classifiers.svm import SVM, Labels
from spatialkg.extract.draft import extent, is_within
from spatialkg.extract.locations.candidates import role_pairs
from spatialkg.extract.model.network import Analysis, LanguageModel
from spatialkg.extract.model.segmentation import split_sentences
from spatialkg.extract.syntax import Argument, Predicate, Sentence, Word

__all__ = ["PaperLabeller", "labelled_pairs"]


class PaperLabeller:
    """Labels pairs of the language model's roles."""

    def __init__(self, model: LanguageModel, svm: SVM) -> None:
        self._model, self._svm = model, svm

    def find(
        self, text: str, sentence: Sentence, analysis: Analysis, places: dict[Word, Place | None]
    ) -> list[Location]:
        """The pairs of Algorithm 1 that have a label other than UNK."""
        words, pairs = sentence.words, dict[Location, Pair]()
        for roles in role_pairs(sentence):
            pair = Pair(sentence, *roles)
            event = pair.y_predicate.word
            ranges = (pair.x.start, pair.x.end), (pair.y.start, pair.y.end), (event, event + 1)
            x, y, at = (Span.of(text, words[first].start, words[end - 1].end) for first, end in ranges)
            if Location(x, y, at) not in pairs or pair.x_predicate is pair.y_predicate:
                pairs[Location(x, y, at)] = pair
        found = self._labelled(list(pairs), list(pairs.values()))
        return [one for one in found if any(one.label(anchor) is not Certainty.UNK for anchor in Anchor)]

    def label(self, sentence: Sentence, analysis: Analysis, given: Sequence[Location]) -> list[Location]:
        """``given``, whose spans all touch words of ``sentence``, with their labels."""
        return self._labelled(given, _given_pairs(self._model, analysis, given)) if given else []

    def _labelled(self, locations: Sequence[Location], pairs: Sequence[Pair]) -> list[Location]:
        labels = self._svm.predict([features(pair) for pair in pairs])
        return [
            replace(one, before=before, during=during, after=after, confidence=round(self._svm.accuracy, 3))
            for one, (before, during, after) in zip(locations, labels, strict=True)
        ]


def labelled_pairs(model: LanguageModel, annotation: Annotation) -> Iterator[list[tuple[Values, Labels]]]:
    """For each sentence that has locations, their features and labels."""
    pending = sorted(annotation.locations, key=extent, reverse=True)
    for words in split_sentences(annotation.document.text, unbroken=map(extent, pending)):
        here = []
        while pending and extent(pending[-1])[0] < words[-1].end:
            here.append(pending.pop())
        if not here:
            continue
        analysis = model.analyse(words)
        if given := [one for one in here if is_within(Sentence(analysis.words), one)]:
            pairs = zip(_given_pairs(model, analysis, given), given, strict=True)
            yield [(features(pair), tuple(map(one.label, Anchor))) for pair, one in pairs]


def _given_pairs(model: LanguageModel, analysis: Analysis, given: Sequence[Location]) -> list[Pair]:
    """The pair that each location asks about, among the roles that the model finds."""
    bare = Sentence(analysis.words)
    events = [bare.head_of(*bare.range_of(one.event)).index for one in given]
    sentence = Sentence(analysis.words, model.roles(analysis, sorted({*analysis.predicates, *events})))
    by_word = {predicate.word: predicate for predicate in sentence.predicates}
    pairs = []
    for location, event in zip(given, events, strict=True):
        first, end = sentence.range_of(location.place)
        prepositions = sentence.children(sentence.head_of(first, end), "case")
        y = Argument("ARGM-LOC", min([first, *(word.index for word in prepositions)]), end)
        x = _filler(sentence, *sentence.range_of(location.entity), by_word[event])
        pairs.append(Pair(sentence, *x, by_word[event], y))
    return pairs


def _filler(sentence: Sentence, first: int, end: int, event: Predicate) -> tuple[Predicate, Argument]:
    """The predicate of which a run of words is an argument, with its role; the event's own is preferred."""
    head = sentence.head_of(first, end)
    for predicate in (event, *sentence.predicates):
        for argument in predicate.arguments:
            if sentence.head_of(argument.start, argument.end) is head:
                return predicate, Argument(argument.role, first, end)
    return event, Argument("none", first, end)
