"""The stage that reads each sentence with the language model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from spatialkg.extract.analysis import Analysis
from spatialkg.extract.annotation import Span
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.draft import Draft, extent
from spatialkg.extract.model import SENTENCE_THREADS
from spatialkg.extract.model.network import LanguageModel, shipped_model
from spatialkg.extract.model.prose import ProseHeads
from spatialkg.extract.model.segmentation import MAX_WORDS, split_sentences
from spatialkg.extract.syntax import Sentence

__all__ = ["parse", "parse_with_roles"]

_ALONE = 32
"""The sentences that one thread reads first, so that the graphs load once and short texts start no others."""


def parse(draft: Draft) -> Draft:
    """Assign ``sentences`` and ``analyses``. Sentences that another parser made keep their trees."""
    model = shipped_model()
    if draft.sentences:
        analyses = [_analyse_parsed(model, sentence) for sentence in draft.sentences]
    else:
        analyses = _analyse_all(model, _segments(draft))
    return replace(draft.with_sentences([Sentence(one.words) for one in analyses]), analyses=tuple(analyses))


def parse_with_roles(text: str) -> list[Sentence]:
    """The sentences of ``text``, with their trees and the roles of every predicate."""
    model = shipped_model()
    encodings = map(model.encode, split_sentences(text))
    return [Sentence(one.analysis.words, model.roles(one, one.predicates)) for one in encodings]


def _analyse_all(model: LanguageModel, segments: Sequence[Sequence[Span]]) -> list[Analysis]:
    analyse, threads = partial(_analyse, model), SENTENCE_THREADS.get()
    if threads == 1:
        return list(map(analyse, segments))
    pool = ThreadPoolExecutor(threads)
    try:
        return [*map(analyse, segments[:_ALONE]), *pool.map(analyse, segments[_ALONE:])]
    finally:
        pool.shutdown(cancel_futures=True)


def _analyse(model: LanguageModel, words: Sequence[Span]) -> Analysis:
    encoding = model.encode(words)
    reading = ProseHeads(model, encoding)
    return replace(encoding.analysis, events=reading.events(), ties=reading.ties())


def _segments(draft: Draft) -> list[Sequence[Span]]:
    """The words of each sentence. None crosses a zone's edge, and none ends inside what is known already."""
    document, marked = draft.document, draft.marked.places if draft.marked else ()
    known = draft.given.places or (*find_coordinates(document.text), *marked)
    unbroken = [*((place.span.start, place.span.end) for place in known), *map(extent, draft.given.locations)]
    breaks = [edge for zone in document.zones for edge in (zone.start, zone.end)]
    return list(split_sentences(document.text, breaks, unbroken))


def _analyse_parsed(model: LanguageModel, sentence: Sentence) -> Analysis:
    """The model's reading of another parser's words, under that parser's tree."""
    words = [word.span for word in sentence.words]
    parts = [_analyse(model, words[start : start + MAX_WORDS]) for start in range(0, len(words), MAX_WORDS)]
    own = [word for part in parts for word in part.words]
    return Analysis(
        tuple(
            replace(word, kind=word.kind or ours.kind) for word, ours in zip(sentence.words, own, strict=True)
        ),
        np.concatenate([part.names for part in parts]),
        np.concatenate([part.sites for part in parts]),
        np.concatenate([part.traits for part in parts]),
        tuple(event for part in parts for event in part.events),
        tuple(tie for part in parts for tie in part.ties),
    )
