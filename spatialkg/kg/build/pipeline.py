"""From files to a store: read, skip what is unchanged, tag the rest here or on a cluster, and close."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.readers import Reading, Source, document_key
from spatialkg.extract.readers.parallel import LocalWorkers, Workers
from spatialkg.extract.readers.sources import content_key
from spatialkg.extract.readers.tagging import tag_readings
from spatialkg.kg.build.cluster import Cluster
from spatialkg.kg.build.likeness import Likeness
from spatialkg.kg.build.options import Options, merged, tagger_of, tagging_part
from spatialkg.kg.build.source_contents import contents_of, with_key
from spatialkg.kg.build.succession import Sighted, Succession
from spatialkg.kg.build.survey import Input, Survey
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.interpretation import iri_of
from spatialkg.kg.claims.passages import passages_of
from spatialkg.kg.ledger import bodies
from spatialkg.kg.ledger.pending import Pending
from spatialkg.kg.project import is_piped
from spatialkg.kg.records import Records
from spatialkg.kg.store.preparation import Prepared, prepare
from spatialkg.kg.store.revision import Revision
from spatialkg.kg.store.writing import on_trial

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Build", "BuildReport", "Observer", "trial"]

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class BuildReport:
    """What a build did."""

    added: int = 0
    """Documents that were added or replaced."""
    resumed: int = 0
    """Of those, the ones that an interrupted build had already tagged."""
    moved: int = 0
    """Of those, the ones that the store had from a file of another name."""
    unchanged: int = 0
    dropped: int = 0
    """Documents without ids that their files no longer hold."""
    gone: int = 0
    """Documents whose file or record has gone, and that stay unless they are pruned."""
    pruned: int = 0
    words: int = 0
    """In the documents that were added or replaced."""
    exports: list[str] = field(default_factory=list)
    """The files that were left out, wholly or in part, because they are exports."""
    unplaced: list[str] = field(default_factory=list)
    """The sentences that were corrected and now stand nowhere. Their corrections apply if they come back."""
    errors: list[InputError] = field(default_factory=list)
    """One for each document that could not be read."""


class Observer(Protocol):
    """Follows a build, as a progress bar does."""

    def start(self, size: int) -> None:
        """The input has about this many bytes."""

    def advance(self, size: int, report: BuildReport) -> None:
        """About this many more are done."""

    def refuse(self, error: InputError) -> None:
        """A document cannot be read."""

    def finish(self) -> None:
        """All is read, and the graph is about to be closed."""


@dataclass(frozen=True, kw_only=True)
class Build:
    """How files are added to a revision."""

    options: Options = field(default_factory=dict)
    """Those that are given anew. For the rest, each file keeps what it had, unless ``afresh``."""
    afresh: bool = False
    tagger: "Tagger | None" = None
    """The tagger that ``options`` describe, if it is at hand."""
    prune: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers do the tagging."""
    observer: Observer | None = None
    pending: Pending | None = None
    refused: Mapping[str, InputError] = field(default_factory=dict)
    """The documents, by IRI, that kept an earlier attempt from closing the graph."""

    def run(self, revision: Revision, paths: Iterable[str | Path]) -> BuildReport:
        """Add the documents under ``paths``. One that cannot be read is reported, and the others go on."""
        revision.changed |= revision.project.remember_root()
        survey, report = Survey(revision, self.options, afresh=self.afresh), BuildReport()
        files = [Sighted(each) if isinstance(each, Input) else each for each in survey.inputs(paths)]
        sighted = [each for each in files if isinstance(each, Sighted)]
        succession, jobs = Succession(revision, survey), _Jobs(self, revision, survey)
        with self._workers() as workers:
            if self.observer:
                self.observer.start(sum(_size(each.input.source) for each in sighted))
            for job, result in workers.map(partial(_prepared, revision.base), jobs.of(files), _Job.task):
                self._enter(job.done(result) if result else job, revision, report)
                if self.observer:
                    self.observer.advance(job.size, report)
        if self.observer:
            self.observer.finish()
        succession.settle(sighted)
        revision.settled.update(each.input.source.key for each in sighted)
        report.moved, report.dropped = succession.moved, succession.dropped
        report.gone, report.pruned = (0, len(succession.gone)) if self.prune else (len(succession.gone), 0)
        if self.prune:
            revision.prune(succession.gone)
        report.exports = [each.input.source.label for each in sighted if each.input.is_export or each.copies]
        report.unplaced = list(
            dict.fromkeys(each.patch.quote for each in revision.ledger.corrections.unplaced())
        )
        for label in report.exports:
            _log.warning("%s: skipped, as it is an export", label)
        for source, quote in dict.fromkeys(
            (each.source, each.patch.quote) for each in succession.newly_waiting()
        ):
            _log.warning("%s: a correction is kept aside, as its sentence has gone: %.200s", source, quote)
        return report

    def _workers(self) -> Workers:
        return LocalWorkers(self.jobs) if self.scheduler is None else Cluster(self.scheduler, self.jobs)

    def _enter(self, job: "_Job", revision: Revision, report: BuildReport) -> None:
        item = job.item
        report.unchanged += job.unchanged
        if isinstance(item, Annotation | ClaimSet | Prepared) and job.file:
            try:
                if self.refused and (fault := self.refused.get(revision.iri_of(item))):
                    raise fault
                iri = revision.offer(item, job.digest, job.body, anonymous=job.anonymous)
            except InputError as error:
                item = InputError(error.cause, job.file.input.source.label, job.line)
            else:
                job.file.entered.append(iri)
                report.added += 1
                report.resumed += job.resumed
        if isinstance(item, InputError):
            report.errors.append(item)
            if job.file:
                job.file.faulty = True
            if self.observer:
                self.observer.refuse(item)
        elif isinstance(item, Annotation):
            report.words += len(item.document.text.split())
        elif isinstance(item, Prepared):
            report.words += item.words
            if self.pending and job.digest:
                self.pending.keep(job.digest, item.document.source, item.body)


class _Job(NamedTuple):
    item: Reading | Annotation | ClaimSet | Prepared | InputError | None
    size: int = 0
    file: Sighted | None = None
    line: int | None = None
    digest: str | None = None
    body: bytes | None = None
    tagger: "Tagger | None" = None
    anonymous: bool = True
    unchanged: bool = False
    resumed: bool = False

    def task(self) -> tuple["Tagger", Reading] | None:
        return (self.tagger, self.item) if self.tagger and isinstance(self.item, Reading) else None

    def done(self, result: Prepared | Annotation | InputError) -> "_Job":
        assert isinstance(self.item, Reading) and self.file
        if isinstance(result, InputError) and result.source == self.item.document.id:
            result = InputError(result.cause, self.file.input.source.label, self.line)
        return self._replace(item=result)


def _prepared(
    base: str, tagger: "Tagger", readings: Sequence[Reading]
) -> list[Prepared | Annotation | InputError]:
    """All that a worker can do for some documents. One that it cannot prepare is the store's to refuse."""
    results: list[Prepared | Annotation | InputError] = [*tag_readings(tagger, readings)]
    for number, result in enumerate(results):
        if isinstance(result, Annotation):
            with suppress(Exception):
                results[number] = prepare(result, base, tagger.gazetteer)
    return results


class _Jobs:
    """Reads files into the work that they need. It runs on a thread of its own, ahead of the tagging."""

    def __init__(self, build: Build, revision: Revision, survey: Survey) -> None:
        self._build, self._revision, self._survey = build, revision, survey
        self._digests = revision.ledger.documents.digests()
        self._stored_digests = set(self._digests.values())
        self._ids = {each.iri: each.id for residents in survey.residents.values() for each in residents}
        self._piped: dict[str, dict[str, frozenset[int]]] = {}
        for source in filter(is_piped, survey.residents):
            for each in survey.residents[source]:
                self._piped.setdefault(each.id, {})[source] = survey.passages(each)
        self._tagger = cache(self._make_tagger)

    def of(self, files: list[Sighted | InputError]) -> Iterator[_Job]:
        for file in files:
            if isinstance(file, InputError):
                yield _Job(file)
                continue
            left = _size(file.input.source)
            for job in () if file.input.is_export else self._of_file(file):
                yield job._replace(size=(size := min(left, job.size)), file=file)
                left -= size
            yield _Job(None, left)

    def _of_file(self, file: Sighted) -> Iterator[_Job]:
        source, options = file.input.source, file.input.options
        for item in contents_of(source, self._revision.gazetteer, self._survey.reading(options)):
            # A bad record among good ones does not end the reading, and any other fault may have.
            file.whole = not isinstance(item, InputError) or bool(file.documents and _is_of_record(item))
            if isinstance(item, InputError):
                yield _Job(item)
            elif isinstance(item, ClaimSet):
                yield self._of_claims(item, file)
            elif self._survey.is_copy(item):
                file.copies.add(iri_of(item.document, self._revision.base))
            else:
                try:
                    tagger = self._tagger(tuple(tagging_part(options).items()))
                except InputError as error:
                    file.whole = False
                    yield _Job(
                        InputError(f"{error}; give the option anew, or use --reset-options", source.label)
                    )
                    return
                yield self._of_reading(self._beside_piped(item), tagger, file)

    def _of_claims(self, claims: ClaimSet, file: Sighted) -> _Job:
        body = bodies.encode(claims)
        iri, digest = iri_of(claims, self._revision.base), hashlib.sha256(body).hexdigest()
        file.documents.add(iri)
        return (
            _Job(None, unchanged=True)
            if self._digests.get(iri) == digest
            else _Job(claims, digest=digest, body=body)
        )

    def _of_reading(self, reading: Reading, tagger: "Tagger", file: Sighted) -> _Job:
        document, pending = reading.document, self._build.pending
        inputs = replace(with_key(reading, "", ""), line=None), tagger.fingerprint
        iri, digest = iri_of(document, self._revision.base), hashlib.sha256(repr(inputs).encode()).hexdigest()
        file.documents.add(iri)
        file.numbered |= reading.numbered
        anonymous = reading.numbered or not document_key(document)[1]
        job = _Job(reading, len(document.text), line=reading.line, digest=digest, anonymous=anonymous)
        if self._digests.get(iri) == digest and self._ids.get(iri) == document.id:
            return job._replace(item=None, unchanged=True)
        stored = self._revision.ledger.documents.body_with(digest) if digest in self._stored_digests else None
        if not (body := stored or (pending and pending.get(digest))):
            return job._replace(tagger=tagger)
        known = bodies.decode_annotation(body)
        known = replace(known, document=replace(known.document, id=document.id, source=document.source))
        return job._replace(item=known, resumed=not stored)

    def _beside_piped(self, reading: Reading) -> Reading:
        """A piped record replaces the one with its id only if it is much the same text."""
        document = reading.document
        if document.source != "-" or not (namesakes := self._piped.get(document.id)):
            return reading
        passages = passages_of(document)
        source = next(iter(Likeness(namesakes).alike(passages)), None)
        if source is None:
            source = content_key(document.text.encode(errors="replace"), "-")
            _log.warning(
                "another piped text has the id %r: both are kept, this one as %s#%s",
                document.id,
                source,
                document.id,
            )
        elif namesakes[source] != passages:
            _log.warning("the piped text with the id %r replaces an earlier version", document.id)
        return with_key(reading, source, document.id)

    def _make_tagger(self, options: tuple[tuple[str, object], ...]) -> "Tagger":
        given, layers = self._build.tagger, self._revision.gazetteer.layers
        is_as_given = dict(options) == tagging_part(merged(self._build.options))
        if given and given.gazetteer.layers == layers and is_as_given:
            return given
        return tagger_of(dict(options), layers)


def trial(
    items: Iterable[Annotation | ClaimSet], *, on: Records | None = None, gazetteer: "Gazetteer | None" = None
) -> Records:
    """The claims and conflicts that there would be with ``items`` added to a store, or to nothing.

    Nothing is written, and nothing is inferred until it is asked for.
    """
    with on_trial(on, gazetteer) as revision:
        for item in items:
            revision.put(item)
        return revision.close()


def _is_of_record(error: InputError) -> bool:
    return error.line is not None or error.cause.startswith("record ")


def _size(source: Source) -> int:
    try:
        return source.path.stat().st_size if source.path else 0
    except OSError:
        return 0
