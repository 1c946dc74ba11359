"""The stage that reads each sentence with the language model."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

import numpy as np

from spatialkg.extract.analysis import Analysis
from spatialkg.extract.annotation import Span
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.draft import Draft, extent
from spatialkg.extract.model import SENTENCE_THREADS
from spatialkg.extract.model.encoding import slices
from spatialkg.extract.model.language_model import shipped_model
from spatialkg.extract.model.prose import ProseHeads
from spatialkg.extract.model.segmentation import MAX_WORDS, split_sentences
from spatialkg.extract.syntax import Sentence

__all__ = ["parse", "parse_together", "parse_with_roles"]

_PACK = 400
"""Words to read at once. More are no faster, since their vectors outgrow the processor's cache."""


def parse(draft: Draft) -> Draft:
    """Assign ``sentences`` and ``analyses``. Sentences that another parser made keep their trees."""
    if draft.analyses:
        return draft
    if draft.sentences:
        return _with_analyses(draft, _analyse_parsed(draft.sentences))
    return parse_together([draft])[0]


def parse_together(drafts: Sequence[Draft]) -> list[Draft]:
    """``parse`` for drafts of raw text. Short ones are read faster so."""
    return list(map(_with_analyses, drafts, _analyse_groups(list(map(_segments, drafts)))))


def parse_with_roles(text: str) -> list[Sentence]:
    """The sentences of ``text``, with their trees and the roles of every predicate."""
    model = shipped_model()
    encodings = chain.from_iterable(map(model.encode_all, _packs(split_sentences(text))))
    return [Sentence(one.analysis.words, model.roles(one, one.predicates)) for one in encodings]


def _with_analyses(draft: Draft, analyses: Sequence[Analysis]) -> Draft:
    return replace(draft.with_sentences([Sentence(one.words) for one in analyses]), analyses=tuple(analyses))


def _packs(sentences: Iterable[Sequence[Span]]) -> Iterator[list[Sequence[Span]]]:
    pack, size = [], 0
    for words in sentences:
        pack.append(words)
        if (size := size + len(words)) >= _PACK:
            yield pack
            pack, size = [], 0
    if pack:
        yield pack


def _analyse_groups(groups: Sequence[Sequence[Sequence[Span]]]) -> list[list[Analysis]]:
    """The analyses of each group of sentences. A pack may hold sentences of several groups."""
    analyses = _analyse_all(chain.from_iterable(groups))
    return [analyses[part] for part in slices(map(len, groups))]


def _analyse_all(sentences: Iterable[Sequence[Span]]) -> list[Analysis]:
    if (threads := SENTENCE_THREADS.get()) == 1:
        return list(chain.from_iterable(map(_analyse, _packs(sentences))))
    pool = ThreadPoolExecutor(threads)
    try:
        return list(chain.from_iterable(pool.map(_analyse, _packs(sentences))))
    finally:
        pool.shutdown(cancel_futures=True)


def _analyse(pack: Sequence[Sequence[Span]]) -> list[Analysis]:
    model = shipped_model()
    encodings = model.encode_all(pack)
    return [
        replace(encoding.analysis, events=heads.events(), ties=heads.ties())
        for encoding, heads in zip(encodings, ProseHeads.of_all(model, encodings), strict=True)
    ]


def _segments(draft: Draft) -> list[Sequence[Span]]:
    """The words of each sentence. None crosses a zone's edge, and none ends inside what is known already."""
    document, marked = draft.document, draft.marked.places if draft.marked else ()
    known = draft.given.places or (*find_coordinates(document.text), *marked)
    unbroken = [*((place.span.start, place.span.end) for place in known), *map(extent, draft.given.locations)]
    breaks = [edge for zone in document.zones for edge in (zone.start, zone.end)]
    return list(split_sentences(document.text, breaks, unbroken))


def _analyse_parsed(sentences: Sequence[Sentence]) -> list[Analysis]:
    """The model's reading of another parser's words, under that parser's trees."""
    spans = ([word.span for word in sentence.words] for sentence in sentences)
    cut = [[words[start : start + MAX_WORDS] for start in range(0, len(words), MAX_WORDS)] for words in spans]
    return list(map(_under_tree, sentences, _analyse_groups(cut)))


def _under_tree(sentence: Sentence, parts: Sequence[Analysis]) -> Analysis:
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
