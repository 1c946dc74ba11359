"""One pass of the language model over a document: its sentences, place mentions and locations."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spatialkg.extract.annotation import Document, Location, Place, Span
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.findings import Findings, Mentions, extent, is_within, merged, unlabelled
from spatialkg.extract.locations.candidates import place_words
from spatialkg.extract.locations.labelling import HeadLabeller
from spatialkg.extract.model.network import Analysis, LanguageModel
from spatialkg.extract.model.segmentation import MAX_WORDS, split_sentences
from spatialkg.extract.places.attributes import describe
from spatialkg.extract.places.mentions import find_mentions
from spatialkg.extract.places.names import revise_names
from spatialkg.extract.syntax import Sentence
from spatialkg.gazetteer import Gazetteer

if TYPE_CHECKING:
    from spatialkg.extract.classifiers.paper import PaperLabeller

__all__ = ["EnglishReader"]


@cache
def _load() -> LanguageModel:
    return LanguageModel()


class EnglishReader:
    """Reads with the shipped language model. With ``svm``, a saved one, locations are the paper's."""

    def __init__(self, gazetteer: Gazetteer, svm: Path | None = None) -> None:
        self._gazetteer, self._svm = gazetteer, svm

    @cached_property
    def _labeller(self) -> "HeadLabeller | PaperLabeller":
        if self._svm is None:
            return HeadLabeller(_load())
        from spatialkg.extract.classifiers.paper import PaperLabeller
        from spatialkg.extract.classifiers.svm import SVM

        return PaperLabeller(_load(), SVM.load(self._svm))

    def parse(self, text: str) -> list[Sentence]:
        """The sentences of ``text``, with their trees and the roles of every predicate."""
        model = _load()
        analyses = map(model.analyse, split_sentences(text))
        return [Sentence(analysis.words, model.roles(analysis, analysis.predicates)) for analysis in analyses]

    def read(
        self,
        document: Document,
        places: Sequence[Place] = (),
        locations: Sequence[Location] = (),
        parsed: Sequence[Sentence] | None = None,
        marked: Mentions | None = None,
    ) -> Findings:
        """Find the places and locations of ``document``, or complete those that are given.

        ``parsed`` stands in for the model's own trees, and ``marked`` for its mentions of those forms.
        """
        model, labeller, text = _load(), self._labeller, document.text
        marked = marked or Mentions((), frozenset())
        known = list(places) or merged(find_coordinates(text), marked.places)
        found_places: list[Place] = []
        labelled = unlabelled(locations)
        unbroken = [*((place.span.start, place.span.end) for place in known), *map(extent, locations)]
        if parsed is None:
            breaks = [edge for zone in document.zones for edge in (zone.start, zone.end)]
            segments = list(split_sentences(text, breaks, unbroken))
        else:
            segments = [[Span(word.start, word.end, word.text) for word in one.words] for one in parsed]
        starts = [words[0].start for words in segments]
        known_in = _by_sentence(starts, [place.span.start for place in known])
        asked_in = _by_sentence(starts, [one.event.start for one in locations])
        analyses = (
            map(model.analyse, segments) if parsed is None else map(partial(_analyse_parsed, model), parsed)
        )
        sentences = []
        for number, analysis in enumerate(analyses if places else revise_names(analyses, self._gazetteer)):
            sentence = Sentence(analysis.words)
            for index in known_in[number]:
                if places or known[index].lat is None:
                    known[index] = describe(known[index], sentence)
            mentions = [known[index] for index in known_in[number]]
            if not places:
                found = find_mentions(text, sentence, analysis, mentions)
                mentions = [one for one in found if one.form not in marked.forms or one in mentions]
                found_places += mentions
            if locations:
                asked = [index for index in asked_in[number] if is_within(sentence, locations[index])]
                answers = labeller.label(sentence, analysis, [locations[index] for index in asked])
                for index, answer in zip(asked, answers, strict=True):
                    labelled[index] = answer
            elif heads := place_words(sentence, mentions):
                sentence = Sentence(analysis.words, model.roles(analysis, analysis.predicates))
                labelled += labeller.find(text, sentence, analysis, heads)
            sentences.append(sentence)
        return Findings(tuple(sentences), tuple(known if places else found_places), tuple(labelled))


def _analyse_parsed(model: LanguageModel, sentence: Sentence) -> Analysis:
    """The model's reading of another parser's words, under that parser's tree."""
    words = [Span(word.start, word.end, word.text) for word in sentence.words]
    parts = [model.analyse(words[start : start + MAX_WORDS]) for start in range(0, len(words), MAX_WORDS)]
    own = [word for part in parts for word in part.words]
    return Analysis(
        tuple(
            replace(word, kind=word.kind or ours.kind) for word, ours in zip(sentence.words, own, strict=True)
        ),
        tuple(number * MAX_WORDS + word for number, part in enumerate(parts) for word in part.predicates),
        np.concatenate([part.names for part in parts]),
        np.concatenate([part.sites for part in parts]),
        np.concatenate([part.vectors for part in parts], axis=1),
    )


def _by_sentence(starts: Sequence[int], offsets: Sequence[int]) -> dict[int, list[int]]:
    """The indexes of the ``offsets`` that fall in each sentence."""
    members = defaultdict(list)
    for index, offset in enumerate(offsets):
        members[max(bisect_right(starts, offset) - 1, 0)].append(index)
    return members
