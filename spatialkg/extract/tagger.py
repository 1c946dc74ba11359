"""The extraction pipeline: a document in, its Annotation out."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from spatialkg import __version__
from spatialkg.extract.annotation import Annotation, Document, Span
from spatialkg.extract.discourse import interpret
from spatialkg.extract.english import EnglishReader
from spatialkg.extract.grounding import Disambiguator, GroundingOptions
from spatialkg.extract.links import containers, estimate_positions, find_links
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.places.coreference import resolve_places
from spatialkg.extract.syntax import Sentence
from spatialkg.extract.zones import find_zones
from spatialkg.gazetteer import Gazetteer

__all__ = ["Tagger"]


class Tagger:
    """Finds a document's places, grounds and links them, and works out who was where.

    The result depends only on the document and the options. Models load on first use, and one tagger
    may serve many threads.
    """

    def __init__(
        self,
        *,
        gazetteer: Sequence[Path | str] = (),
        grounding: GroundingOptions | None = None,
    ) -> None:
        self.gazetteer = Gazetteer(tuple(map(Path, gazetteer)))
        self._disambiguator = Disambiguator(self.gazetteer, grounding or GroundingOptions())
        self._reader = EnglishReader()

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes when the output could."""
        parts = (__version__, (WEIGHTS / "digest.txt").read_text(), self._disambiguator.fingerprint)
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def tag(self, text: str, *, id: str = "text", date: str | None = None) -> Annotation:
        """The annotation of ``text``."""
        return self.annotate(Document(id, text, date=date))

    def parse(self, text: str) -> list[Sentence]:
        """The sentences of ``text``, with their trees and the roles of every predicate."""
        return self._reader.parse(text)

    def annotate(
        self,
        document: Document,
        *,
        given: Annotation | None = None,
        sentences: Sequence[Sentence] | None = None,
    ) -> Annotation:
        """The annotation of ``document``.

        The places and the locations of ``given``, where it has any, come back one for one with the rest
        filled in. ``sentences`` stand in for the model's own words and trees.
        """
        document = replace(document, zones=find_zones(document))
        given = given or Annotation(document)
        reading = self._reader.read(document, given.places, given.locations, sentences)
        annotation = Annotation(
            document,
            tuple(Span.of(document.text, one.start, one.end) for one in reading.sentences),
            reading.places,
            locations=reading.locations,
        )
        annotation = find_links(annotation, reading.sentences, self.gazetteer)
        places = self._disambiguator.ground(document, annotation.places, containers(annotation))
        places = resolve_places(places, annotation.links, reading.sentences)
        annotation = estimate_positions(replace(annotation, places=places))
        return interpret(annotation, reading.sentences, as_given=bool(given.locations))
