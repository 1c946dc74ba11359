"""The system of Blanco and Vempala (2015): Algorithm 1 proposes pairs, and an SVM labels them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Anchor, Annotation, Certainty, Location
from spatialkg.extract.classifiers.pairs import Pair, Values, features
from spatialkg.extract.classifiers.svm import SVM, Labels
from spatialkg.extract.draft import extent, is_within
from spatialkg.extract.model.language_model import Encoding, LanguageModel
from spatialkg.extract.model.segmentation import split_sentences
from spatialkg.extract.syntax import Argument, Predicate, Sentence, span_of

__all__ = ["PaperLabeller", "labelled_pairs", "role_pairs"]


def role_pairs(sentence: Sentence) -> Iterator[tuple[Predicate, Argument, Predicate, Argument]]:
    """Algorithm 1 of Blanco and Vempala (2015): each numbered argument x with each ARGM-LOC y.

    Yields x's predicate, x, y's predicate and y, where neither argument contains the other.
    """
    arguments = [
        (predicate, argument) for predicate in sentence.predicates for argument in predicate.arguments
    ]
    for y_predicate, y in arguments:
        if y.role != "ARGM-LOC":
            continue
        for x_predicate, x in arguments:
            nested = (x.start <= y.start and y.end <= x.end) or (y.start <= x.start and x.end <= y.end)
            if _is_numbered(x) and not nested:
                yield x_predicate, x, y_predicate, y


def _is_numbered(argument: Argument) -> bool:
    return argument.role[3:].isdigit()


class PaperLabeller:
    """Labels pairs of the language model's roles."""

    def __init__(self, model: LanguageModel, svm: SVM) -> None:
        self._model, self._svm = model, svm

    def find(self, text: str, encoding: Encoding) -> list[Location]:
        """The pairs of Algorithm 1 that have a label other than UNK."""
        sentence = Sentence(encoding.analysis.words, self._model.roles(encoding, encoding.predicates))
        words, pairs = sentence.words, dict[Location, Pair]()
        for roles in role_pairs(sentence):
            pair = Pair(sentence, *roles)
            event = pair.y_predicate.word
            ranges = (pair.x.start, pair.x.end), (pair.y.start, pair.y.end), (event, event + 1)
            x, y, at = (span_of(text, words[first:end]) for first, end in ranges)
            if Location(x, y, at) not in pairs or pair.x_predicate is pair.y_predicate:
                pairs[Location(x, y, at)] = pair
        found = self._labelled(list(pairs), list(pairs.values()))
        return [one for one in found if any(one.label(anchor) is not Certainty.UNK for anchor in Anchor)]

    def label(self, encoding: Encoding, given: Sequence[Location]) -> list[Location]:
        """``given``, whose spans all touch words of the sentence, with their labels."""
        return self._labelled(given, _given_pairs(self._model, encoding, given))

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
        encoding = model.encode(words)
        if given := [one for one in here if is_within(Sentence(encoding.analysis.words), one)]:
            pairs = zip(_given_pairs(model, encoding, given), given, strict=True)
            yield [(features(pair), tuple(map(one.label, Anchor))) for pair, one in pairs]


def _given_pairs(model: LanguageModel, encoding: Encoding, given: Sequence[Location]) -> list[Pair]:
    """The pair that each location asks about, among the roles that the model finds."""
    bare = Sentence(encoding.analysis.words)
    events = [bare.head_of(*bare.range_of(one.event)).index for one in given]
    sentence = Sentence(bare.words, model.roles(encoding, sorted({*encoding.predicates, *events})))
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
