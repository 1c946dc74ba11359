"""Stores that can be changed: on disk, in memory, and on trial."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Store

from spatialkg.errors import StoreError
from spatialkg.files.drafts import sweep_drafts
from spatialkg.kg.closure.statements import Background
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.folder import Folder, translated
from spatialkg.kg.ledger.pending import discard_pending
from spatialkg.kg.project import Project, is_piped
from spatialkg.kg.rdf.edits import Edits
from spatialkg.kg.records import Records
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store.generations import combined, next_generation, revision_of, settings_for
from spatialkg.kg.store.pinning import pin
from spatialkg.kg.store.revision import Revision

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["MemoryStore", "on_trial", "revising"]


@contextmanager
def revising(
    path: str | Path,
    gazetteer: "Gazetteer | None" = None,
    base: str | None = None,
    *,
    wait: float | None = None,
    dropped: Sequence[str | Path] = (),
) -> Iterator[Revision]:
    """Change the store in a folder, creating it if need be. The change is committed whole, or not at all.

    The store keeps its base unless another is given. It gains the layers of ``gazetteer``, and loses those
    that are ``dropped``. ``wait`` limits the seconds spent waiting for another writer.
    """
    folder = Folder(path)
    with translated(Path(path), "write"), folder.locked(wait):
        if folder.current() is None:
            generation = folder.new_generation()
            with next_generation(folder, generation, None, combined(None, gazetteer), base) as revision:
                revision.changed = True
            folder.publish(generation)
        generation = folder.new_generation()
        with pin(path) as previous:
            layers = combined(previous, gazetteer, dropped)
            with next_generation(folder, generation, previous, layers, base) as revision:
                yield revision
        if revision.changed:
            folder.publish(generation)
        # The change is committed by now, and must not be reported as failed.
        with suppress(StoreError), translated(Path(path), "write"), pin(path) as current:
            _tidy(folder, current.project, revision.settled)


class MemoryStore:
    """A store that lasts as long as the process. Its snapshots share their data, and so are not immutable."""

    def __init__(self, gazetteer: "Gazetteer | None" = None, base: str | None = None) -> None:
        self._gazetteer = combined(None, gazetteer)
        self._ledger, self._rdf = Ledger.create(None, settings_for(None, self._gazetteer, base)), Store()
        Project(self._ledger, None).remember_layers(self._gazetteer.layers)
        self._versions = count()
        self.snapshot = self._snapshot()

    @contextmanager
    def revising(self) -> Iterator[Revision]:
        """Change the store."""
        with closing(Edits(self._rdf, eager=False)) as edits, self._ledger.transaction():
            revision = Revision(self._ledger, self._gazetteer, edits)
            yield revision
            revision.close()
            edits.flush()
        self.snapshot = self._snapshot()

    def _snapshot(self) -> Snapshot:
        version = f"memory-{id(self):x}-{next(self._versions)}"
        return Snapshot(self._ledger, lambda: self._rdf, version, Background(self._ledger, self._gazetteer))


def on_trial(previous: Records | None, gazetteer: "Gazetteer | None") -> AbstractContextManager[Revision]:
    """A revision of a private copy of a ledger, or of an empty one, that makes no triples."""
    return revision_of(previous, combined(previous, gazetteer), None, None)


def _tidy(folder: Folder, project: Project, settled: set[str]) -> None:
    """Clear what killed commands have left, but for annotations from which a build may yet resume."""
    discard_pending(
        folder.pending, lambda source: source in settled or is_piped(source) or project.has_gone(source)
    )
    for directory in {project.root, Path.cwd()}:
        sweep_drafts(directory)
