"""The extraction pipeline: a document in, its Annotation out."""

import hashlib
import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from spatialkg.errors import InputError
from spatialkg.extract import english
from spatialkg.extract.annotation import Annotation, Document
from spatialkg.extract.classifiers import SHIPPED_SVM
from spatialkg.extract.draft import Draft, Parse, Stage, unlabelled
from spatialkg.extract.grounding import Disambiguator, GroundingOptions
from spatialkg.extract.languages import (
    ENGLISH,
    MANDARIN,
    language_by_script,
    primary_language,
    unread_language,
)
from spatialkg.extract.mandarin import MANDARIN_CRF
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.model.antecedents import ANTECEDENT_WEIGHTS
from spatialkg.extract.model.parsing import parse_together, parse_with_roles
from spatialkg.extract.parsers import universal
from spatialkg.extract.syntax import Sentence
from spatialkg.extract.zones import find_zones
from spatialkg.gazetteer import Gazetteer
from spatialkg.version import __version__

if TYPE_CHECKING:
    import stanza

    from spatialkg.extract.trained import TrainedTaggers

__all__ = ["Tagger"]

_log = logging.getLogger(__name__)

_UNREAD = (
    "%(where)s: not read, since its language seems to be %(code)r: "
    "use --parser stanza --lang %(code)s, or --lang en to read it as English"
)
_OPTIONS = ("grounding", "parser", "language", "model", "locations", "without")


class Tagger:
    """Finds a document's places, grounds and links them, and works out who was where.

    Without ``language``, each document is read as Mandarin or English, by its script; one that is clearly in
    another comes back bare, with a logged warning and its ``unread_language``. ``parser="stanza"`` takes
    words, trees and named places from Stanza. ``model`` is a folder that ``spatialkg train`` wrote.
    ``locations="paper"`` labels whereabouts with the SVM of Blanco and Vempala. ``without`` names `stages`
    to leave out, which shows what each contributes.

    The result depends only on the document and the options. Models load on first use, and one tagger
    may serve many threads.

    Raises:
        InputError: An option has an unknown value, or a gazetteer or model cannot be read.

    >>> annotation = Tagger().tag("The clinic is in Kisumu.")
    >>> [(place.span.text, place.country) for place in annotation.places]
    [('clinic', None), ('Kisumu', 'KE')]
    """

    def __init__(
        self,
        *,
        gazetteer: Sequence[Path | str] = (),
        grounding: GroundingOptions | None = None,
        parser: Literal["default", "stanza"] = "default",
        language: str | None = None,
        model: Path | str | None = None,
        locations: Literal["default", "paper"] = "default",
        without: Collection[str] = (),
    ) -> None:
        if parser not in ("default", "stanza"):
            raise InputError(f"the parser must be 'default' or 'stanza', not {parser!r}")
        if locations not in ("default", "paper"):
            raise InputError(f"locations must be 'default' or 'paper', not {locations!r}")
        self.gazetteer = Gazetteer(tuple(map(Path, gazetteer)))
        self._parser, self._language, self._locations = parser, language, locations
        self._grounding, self._model = grounding, None if model is None else Path(model).absolute()
        if language is not None:
            primary_language(language)
        grounding, svm = grounding or GroundingOptions(), SHIPPED_SVM
        if self._model:
            folder = self._trained.folder
            svm = folder.locations if folder.locations.exists() else svm
            if folder.grounding.exists() and grounding.model is None:
                grounding = replace(grounding, model=folder.grounding)
        self._disambiguator = Disambiguator(self.gazetteer, grounding)
        self._svm, self._without = svm if locations == "paper" else None, tuple(sorted(without))
        self._stages: dict[str, dict[str, Stage]] = {}
        if without and (unknown := set(without) - set(self.stages())):
            raise InputError(f"there is no stage {min(unknown)!r}; there are {', '.join(self.stages())}")

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that make a tagger like this one."""
        return {"gazetteer": self.gazetteer.layers} | {name: getattr(self, f"_{name}") for name in _OPTIONS}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Tagger, **self.options), ()

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes when the output could."""
        parts = [__version__, (WEIGHTS / "digest.txt").read_text(), self._disambiguator.fingerprint]
        parts += [self._parser, (self._language or "").lower(), self._locations, *self._without]
        parts += [
            hashlib.sha256(path.read_bytes()).hexdigest()
            for path in (SHIPPED_SVM, MANDARIN_CRF, ANTECEDENT_WEIGHTS)
        ]
        if self._model:
            parts.append(self._trained.digest)
        if self._parser == "stanza":
            from spatialkg.extract.parsers.stanza import digest

            parts.append(digest())
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def tag(self, text: "str | stanza.Document", *, id: str = "text", date: str | None = None) -> Annotation:
        """The annotation of ``text``. A ``stanza.Document`` brings its own words, trees and named places.

        ``date`` is the ISO 8601 date of writing, from which "yesterday" and "on Monday" are reckoned.

        >>> [event] = Tagger().tag("Ann flew to Lima yesterday.", date="2021-05-04").events
        >>> event.lemma, event.period.start.isoformat()
        ('fly', '2021-05-03T00:00:00')
        """
        if isinstance(text, str):
            return self.annotate(Document(id, text, date=date))
        from spatialkg.extract.parsers.stanza import from_stanza

        parse = from_stanza(text, self.gazetteer)
        document = Document(id, text.text or "", date=date)
        return self._annotate(Annotation(document), parse, text.lang or self._language)

    def parse(self, text: str) -> list[Sentence]:
        """The sentences of English ``text``, with their trees and the roles of every predicate.

        >>> [sentence] = Tagger().parse("Ann left Lima.")
        >>> [word.deprel for word in sentence.words]
        ['nsubj', 'root', 'obj', 'punct']
        """
        return parse_with_roles(text)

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

        Raises:
            MissingExtraError: The parser is Stanza, which is not installed.

        >>> Tagger().annotate(Document("diary", "I sailed to Lisbon.", narrator="Ann Lee")).entities[0].name
        'Ann Lee'
        """
        given = replace(given, document=document) if given else Annotation(document)
        return self._annotate(given, None if sentences is None else Parse(tuple(sentences)), self._language)

    def annotate_many(self, documents: Sequence[Document]) -> list[Annotation]:
        """``annotate`` for each of ``documents``. For short ones it is faster than a call for each.

        >>> notes = [Document("a", "Ann is in Lima."), Document("b", "Bo is in Oslo.")]
        >>> [one.places[0].country for one in Tagger().annotate_many(notes)]
        ['PE', 'NO']
        """
        drafts = [self._draft(Annotation(document), None, self._language) for document in documents]
        is_raw = [isinstance(one, Draft) and self._parses(one) for one in drafts]
        parsed = iter(parse_together(cast("list[Draft]", list(compress(drafts, is_raw)))))
        return [self._finish(next(parsed) if raw else one) for one, raw in zip(drafts, is_raw, strict=True)]

    def _parses(self, draft: Draft) -> bool:
        return draft.language == ENGLISH and not draft.sentences and "parse" not in self._without

    def _annotate(self, given: Annotation, parse: Parse | None, code: str | None) -> Annotation:
        return self._finish(self._draft(given, parse, code))

    def _draft(self, given: Annotation, parse: Parse | None, code: str | None) -> Draft | Annotation:
        """What the stages start from, or the bare annotation of a text that none of them can read."""
        document = replace(given.document, zones=find_zones(given.document), unread_language=None)
        unknown = code is None and not (given.places or given.locations or self._model)
        if unknown and (code := unread_language(document.text)) and parse is None:
            where = ": ".join(filter(None, dict.fromkeys((document.source, document.id))))
            _log.warning(_UNREAD, {"where": where, "code": code})
            return Annotation(replace(document, unread_language=code))
        given, code = replace(given, document=document), code or language_by_script(document.text)
        if parse is None and self._parser == "stanza":
            from spatialkg.extract.parsers import stanza

            parse = stanza.parse(document, code, self.gazetteer)
        language = primary_language(code)
        marked = self._trained.find(document, language) if self._model and not given.places else None
        return Draft(
            Annotation(document, locations=tuple(unlabelled(given.locations))),
            given,
            language,
            parse.sentences if parse else (),
            marked=marked or (parse.mentions if parse else None),
        )

    def _finish(self, draft: Draft | Annotation) -> Annotation:
        if isinstance(draft, Annotation):
            return draft
        for name, stage in self.stages(draft.language).items():
            if name not in self._without:
                draft = stage(draft)
        return draft.annotation

    def stages(self, language: str = ENGLISH) -> dict[str, Stage]:
        """The stages that read ``language``, in order, by the names that ``without`` takes."""
        if language not in self._stages:
            if language == ENGLISH:
                self._stages[language] = english.stages(self._disambiguator, self._svm)
            elif language == MANDARIN:
                from spatialkg.extract.mandarin.stages import stages

                self._stages[language] = stages(self._disambiguator)
            else:
                self._stages[language] = universal.stages(self._disambiguator)
        return self._stages[language]

    @cached_property
    def _trained(self) -> "TrainedTaggers":
        from spatialkg.extract.trained import TrainedTaggers

        assert self._model
        return TrainedTaggers(self._model, self.gazetteer)
