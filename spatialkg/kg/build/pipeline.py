"""From files to a store: read, skip what is unchanged, tag the rest here or on a cluster, and close."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.readers import Reading, ReadOptions, Source, read_source, walk
from spatialkg.extract.readers.parallel import annotate_all, in_order
from spatialkg.kg.build.cluster import Cluster, tag_reading
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.interpretation import iri_of
from spatialkg.kg.ledger import bodies
from spatialkg.kg.ledger.pending import Pending
from spatialkg.kg.records import Records
from spatialkg.kg.store.revision import Revision
from spatialkg.kg.store.writing import on_trial

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Build", "BuildReport", "Observer", "read_items", "trial"]

Tag = Callable[[Reading], Annotation | InputError]


@dataclass(slots=True)
class BuildReport:
    """What a build did."""

    added: int = 0
    """Documents that were added or replaced."""
    resumed: int = 0
    """Of those, the ones that an interrupted build had already tagged."""
    unchanged: int = 0
    words: int = 0
    """In the documents that were added or replaced."""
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


class _Job(NamedTuple):
    item: Reading | Annotation | ClaimSet | InputError | None
    size: int
    digest: str | None = None
    body: bytes | None = None
    unchanged: bool = False


@dataclass(frozen=True, kw_only=True)
class Build:
    """How files are added to a revision."""

    tagger: "Tagger"
    options: ReadOptions = field(default_factory=ReadOptions)
    jobs: int | None = None
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers do the tagging."""
    observer: Observer | None = None
    pending: Pending | None = None

    def run(self, revision: Revision, sources: list[Source | InputError]) -> BuildReport:
        """Add the documents of ``sources``. One that cannot be read is reported, and the others go on."""
        report = BuildReport()
        with ExitStack() as stack:
            tag, jobs = self._tagging(stack)
            if self.observer:
                self.observer.start(sum(map(_size, sources)))

            def work(job: _Job) -> _Job:
                return job._replace(item=tag(job.item)) if isinstance(job.item, Reading) else job

            for job in in_order(work, self._jobs(sources, revision.base, revision.digests()), jobs=jobs):
                self._enter(job, revision, report)
                if self.observer:
                    self.observer.advance(job.size, report)
        if self.observer:
            self.observer.finish()
        return report

    def _tagging(self, stack: ExitStack) -> tuple[Tag, int | None]:
        if self.scheduler is None:
            return lambda reading: tag_reading(self.tagger, reading), self.jobs

        cluster = stack.enter_context(Cluster(self.scheduler, self.tagger))
        return cluster.tag, self.jobs or cluster.capacity

    def _jobs(
        self, sources: list[Source | InputError], base: str, stored: Mapping[str, str | None]
    ) -> Iterator[_Job]:
        for source in sources:
            left = _size(source)
            for item in _contents(source, self.tagger, self.options):
                size = min(left, len(item.document.text)) if isinstance(item, Reading) else 0
                left -= size
                yield (
                    _Job(item, size) if isinstance(item, InputError) else self._job(item, size, base, stored)
                )
            if left:
                yield _Job(None, left)

    def _job(self, item: Reading | ClaimSet, size: int, base: str, stored: Mapping[str, str | None]) -> _Job:
        if isinstance(item, ClaimSet):
            body: bytes | None = bodies.encode(item)
            iri, digest = iri_of(item, base), hashlib.sha256(body or b"").hexdigest()
        else:
            inputs = replace(item, line=None), self.tagger.fingerprint
            iri, digest = iri_of(item.document, base), hashlib.sha256(repr(inputs).encode()).hexdigest()
            body = self.pending.get(digest) if self.pending else None
        if stored.get(iri) == digest:
            return _Job(None, size, unchanged=True)
        return _Job(bodies.decode(body) if body and isinstance(item, Reading) else item, size, digest, body)

    def _enter(self, job: _Job, revision: Revision, report: BuildReport) -> None:
        item, body = job.item, job.body
        report.unchanged += job.unchanged
        if isinstance(item, InputError):
            report.errors.append(item)
            if self.observer:
                self.observer.refuse(item)
        elif isinstance(item, Annotation | ClaimSet):
            if isinstance(item, Annotation):
                report.words += len(item.document.text.split())
                report.resumed += body is not None
            if body is None:
                body = bodies.encode(item)
                if self.pending and job.digest:
                    self.pending.keep(job.digest, body)
            revision.put(item, job.digest, body)
            report.added += 1


def read_items(
    paths: Iterable[str | Path], tagger: "Tagger", options: ReadOptions | None = None, jobs: int | None = None
) -> Iterator[Annotation | ClaimSet | InputError]:
    """Each document's annotation, each structured file's claims, or the reason why it cannot be read."""
    options = options or ReadOptions()
    items = (item for source in walk(paths, options) for item in _contents(source, tagger, options))
    return annotate_all(tagger, items, jobs=jobs)


def trial(
    items: Iterable[Annotation | ClaimSet], *, on: Records | None = None, gazetteer: "Gazetteer | None" = None
) -> Records:
    """The claims and conflicts that there would be with ``items`` added to a store, or to nothing.

    Nothing is written, and nothing is inferred until it is asked for.
    """
    revision = on_trial(on, gazetteer)
    for item in items:
        revision.put(item)
    return revision.close()


def _contents(
    source: Source | InputError, tagger: "Tagger", options: ReadOptions
) -> Iterator[Reading | ClaimSet | InputError]:
    if isinstance(source, InputError):
        yield source
    elif not source.structured:
        yield from read_source(source, options)
    else:
        from spatialkg.kg.structured import read_claims

        try:
            yield read_claims(source, tagger.gazetteer, options)
        except InputError as error:
            yield error
        except OSError as error:
            yield InputError(error.strerror or str(error), source.label)


def _size(source: Source | InputError) -> int:
    try:
        return source.path.stat().st_size if isinstance(source, Source) and source.path else 0
    except OSError:
        return 0
