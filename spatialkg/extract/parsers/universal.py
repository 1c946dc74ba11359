"""Places and containment in any language, from what Universal Dependencies trees have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Link, LinkType, Place, Signal, Span
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.draft import Draft, Mentions, Stage, merged
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.model.segmentation import split_sentences
from spatialkg.extract.stages import corefer, ground, position
from spatialkg.extract.syntax import Sentence, Word, span_of, word_at
from spatialkg.files.data import read_toml
from spatialkg.gazetteer import Gazetteer
from spatialkg.gazetteer.nesting import nest

__all__ = ["has_in", "stages"]

_WORDS = read_toml(__package__, "words.toml")
_STATED, _CONFIRMED = 0.8, 0.95


def stages(disambiguator: Disambiguator) -> dict[str, Stage]:
    """The stages in order, by name."""
    gazetteer = disambiguator.gazetteer
    return {
        "places": partial(_find_places, gazetteer=gazetteer),
        "links": lambda draft: replace(
            draft, annotation=_with_links(draft.annotation, draft.sentences, gazetteer, draft.language)
        ),
        "grounding": partial(ground, disambiguator=disambiguator),
        "coreference": lambda draft: corefer(replace(draft, sentences=())),  # Its trees are not English.
        "positions": position,
    }


def _find_places(draft: Draft, gazetteer: Gazetteer) -> Draft:
    """Assign ``sentences``, and ``places``: those that are given, or else marked, or else known proper nouns.

    Raises ``InputError`` if there is no source of places.
    """
    text, sentences = draft.document.text, draft.sentences
    if not (draft.given.places or draft.marked or sentences or not text.strip()):
        raise InputError(
            f"no model for the language {draft.language!r} is shipped: use --parser stanza, or --model"
        )
    places = draft.given.places or merged(
        find_coordinates(text), (draft.marked or _listed_names(text, sentences, gazetteer)).places
    )
    extents = [(one.start, one.end) for one in sentences] or [
        (one[0].start, one[-1].end) for one in split_sentences(text)
    ]
    return draft.annotated(
        sentences=tuple(Span.of(text, *extent) for extent in extents), places=tuple(places)
    )


def has_in(gazetteer: Gazetteer, inner: str, outer: str) -> bool:
    """Whether the gazetteer has a place that the name ``inner`` could mean in one that ``outer`` could."""
    return nest(gazetteer, gazetteer.namesakes(inner), gazetteer.namesakes(outer)).inside


def _listed_names(text: str, sentences: Sequence[Sentence], gazetteer: Gazetteer) -> Mentions:
    """The runs of proper nouns that name a well-known place: a stand-in where no entities are marked."""
    places = []
    for sentence in sentences:
        for proper, group in groupby(sentence.words, key=lambda word: word.upos == "PROPN"):
            run = list(group)
            span = span_of(text, run)
            if proper and gazetteer.namesakes(span.text).well_known:
                places.append(Place(span))
    return Mentions(tuple(places))


def _with_links(
    annotation: Annotation, sentences: Sequence[Sentence], gazetteer: Gazetteer, language: str
) -> Annotation:
    """``annotation`` with IN links: "X in Y", "X is in Y", and "X, Y" where the gazetteer has an X in Y."""
    places, text = annotation.places, annotation.document.text
    lists = {name: set(words.split()) for name, words in _WORDS.get(language, {"in": "", "not": ""}).items()}
    heads: dict[Word, tuple[Sentence, int]] = {}
    for index, place in enumerate(places):
        if found := word_at(sentences, place.span.start):
            sentence = sentences[found[0]]
            heads[sentence.head_of_span(place.span)] = sentence, index
    links, signals = {}, list[Signal]()
    for (inner, first), (outer, second) in pairwise(enumerate(places)):
        is_address = text[first.span.end : second.span.start].strip() in (",", "(")
        if is_address and has_in(gazetteer, first.span.text, second.span.text):
            links[inner, outer] = Link(inner, outer, LinkType.IN, confidence=_CONFIRMED)
    for word, (sentence, outer) in heads.items():
        case = next(
            (one for one in sentence.children(word, "case") if {one.lemma, one.text.lower()} & lists["in"]),
            None,
        )
        doubtful = sentence.words[-1].text == "?" or any(
            one.text.lower() in lists["not"] for one in sentence.words
        )
        if case is None or doubtful:
            continue
        for figure, plain in _figures(sentence, word):
            inner = heads[figure][1] if figure in heads else outer
            confirmed = inner != outer and has_in(gazetteer, places[inner].span.text, places[outer].span.text)
            if confirmed or (plain and inner != outer):
                confidence = _CONFIRMED if confirmed else _STATED
                links[inner, outer] = Link(inner, outer, LinkType.IN, (len(signals),), confidence)
                signals.append(Signal(Span.of(text, case.start, case.end)))
    return replace(annotation, links=tuple(links[key] for key in sorted(links)), signals=tuple(signals))


def _figures(sentence: Sentence, ground: Word) -> Iterator[tuple[Word, bool]]:
    """What could be in ``ground``, each with whether the syntax leaves no doubt.

    "Brazil won in France" has the syntax of "Lyon lies in France", so a verb needs the gazetteer's support.
    """
    if sentence.children(ground, "cop"):
        yield from ((subject, ground.head < 0) for subject in sentence.children(ground, "nsubj"))
    elif (parent := sentence.parent(ground)) and ground.relation in ("nmod", "obl"):
        yield parent, False
        yield from ((subject, False) for subject in sentence.children(parent, "nsubj"))
        if parent.relation == "appos" and (name := sentence.parent(parent)):
            yield name, False
