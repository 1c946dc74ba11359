"""More training sentences: the corpus's own with other names, and plain statements about known places."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Form, Place, Span
from spatialkg.extract.mandarin.han_names import HanNames, type_of_ending
from spatialkg.extract.mandarin.script import simplified
from spatialkg.gazetteer import Gazetteer

__all__ = ["renamed", "statements"]

TEMPLATES = Path(__file__).with_name("templates.txt")
"""Model-written sentences, in which {} stands for the name of a place."""


def renamed(corpus: Sequence[Annotation], names: HanNames) -> Iterator[Annotation]:
    """Each sentence that has places, with each swapped for another of the corpus's that is of its sort."""

    def sort(place: Place) -> tuple[object, ...]:
        name = place.span.text
        return place.form, type_of_ending(name), names.fame(name) >= "6", len(name) == 1, name.isascii()

    rng, alike = random.Random(0), defaultdict(list)
    for place in {(place.span.text, place.form): place for one in corpus for place in one.places}.values():
        alike[sort(place)].append((place.span.text, place.form))
    for one in corpus:
        edges = [0, *(edge for place in one.places for edge in (place.span.start, place.span.end)), None]
        between = [one.document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        if one.places:
            yield _filled(between, [rng.choice(alike[sort(place)]) for place in one.places])


def statements(gazetteer: Gazetteer, names: HanNames, copies: int) -> Iterator[Annotation]:
    """The templates, filled with names of well-known places."""
    rng = random.Random(0)
    plain = sorted(name for name, _ in gazetteer.han_names() if len(name) > 1 and simplified(name) == name)
    by_fame = defaultdict(list)
    for name in rng.sample(plain, 6000):
        by_fame[names.fame(name)].append(name)
    for template in TEMPLATES.read_text(encoding="utf-8").splitlines() * copies:
        between = template.split("{}")
        yield _filled(between, [(rng.choice(by_fame[rng.choice("5667")]), Form.NAM) for _ in between[1:]])


def _filled(between: Sequence[str], names: Sequence[tuple[str, Form]]) -> Annotation:
    text, places = between[0], []
    for (name, form), after in zip(names, between[1:], strict=True):
        places.append(Place(Span(len(text), len(text) + len(name), name), form))
        text += name + after
    return Annotation(Document("", text), places=tuple(places))
