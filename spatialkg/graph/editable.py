"""The half of the Python interface that opens a store and changes its documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims.claimset import ClaimSet, Identity, Referent
from spatialkg.kg.identifiers import checked_base
from spatialkg.kg.ledger import StoredDocument
from spatialkg.kg.ledger.folder import Folder, translated
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store

if TYPE_CHECKING:
    from spatialkg.extract.readers import ReadOptions
    from spatialkg.extract.tagger import Tagger
    from spatialkg.gazetteer import Gazetteer
    from spatialkg.kg.build.pipeline import BuildReport, Observer
    from spatialkg.kg.store.revision import Revision
    from spatialkg.kg.store.writing import MemoryStore

__all__ = ["EditableGraph"]


class EditableGraph:
    """A store and the changes that can be made to it. ``SpatialGraph`` states the guarantees."""

    def __init__(
        self,
        path: str | Path | None = None,
        *,
        base: str | None = None,
        tagger: "Tagger | None" = None,
        gazetteers: Iterable[str | Path] = (),
        wait: float | None = None,
    ) -> None:
        self.path = None if path is None else Path(path).absolute()
        self._base = None if base is None else checked_base(base)
        self._tagger, self._wait = tagger, wait
        self._layers = [
            *(tagger.gazetteer.layers if tagger else ()),
            *(Path(each).absolute() for each in gazetteers),
        ]
        self._snapshot: Snapshot | None = None
        self._version()

    @property
    def tagger(self) -> "Tagger":
        """The tagger that was given, or else one with the options that the store's builds were last given."""
        return self._tagger or self.tagger_for({})

    def tagger_for(self, options: Mapping[str, Any]) -> "Tagger":
        """A tagger with the store's gazetteers and options, but for some, named as in ``build``."""
        from spatialkg.kg.build.options import decoded, merged, shared_tagger
        from spatialkg.kg.store.generations import combined

        stored = self.snapshot if self._version() else None
        remembered = decoded(stored.project.options, stored.project) if stored else {}
        gazetteer = combined(stored, self._gazetteer)
        return shared_tagger(
            tuple(merged(remembered, options).items()), gazetteer.layers, gazetteer.fingerprint
        )

    @property
    def layers(self) -> list[str]:
        """The paths of the user's gazetteers that a store on disk remembers."""
        return self.snapshot.layers if self._version() else []

    @property
    def snapshot(self) -> Snapshot:
        """The newest state. Where there is no store yet, it is empty."""
        version = self._version()
        if self.path is None or version is None:
            return self._memory.snapshot
        if self._snapshot is None or self._snapshot.version != version:
            self._snapshot = open_store(self.path)
        return self._snapshot

    def add_text(
        self,
        text: str,
        *,
        id: str | None = None,
        date: str | None = None,
        url: str | None = None,
        narrator: str | None = None,
    ) -> str:
        """Add a text, or replace the one with this ``id``, which by default is a digest. Returns its IRI.

        ``date`` is the day of writing, in any common spelling, and ``narrator`` whoever says "I".

        Raises:
            InputError: ``date`` is no date, or could be either of two.
            StoreError: The store cannot be written.
        """
        from spatialkg.extract.time.datestamps import parse_date
        from spatialkg.kg.identifiers import number

        id = f"text-{number(text):016x}" if id is None else id
        return self.add(
            Document(id, text, date=parse_date(date) if date else None, url=url, narrator=narrator)
        )[0]

    def add(self, *items: Document | Annotation | ClaimSet) -> list[str]:
        """Add or replace documents in one change, tagging those that are bare. Returns their IRIs."""
        with self._revising() as revision:
            return [revision.put(item) for item in self._tagged(items)]

    def _tagged(self, items: Sequence[Document | Annotation | ClaimSet]) -> Iterator[Annotation | ClaimSet]:
        if not any(isinstance(item, Document) for item in items):
            yield from cast("Sequence[Annotation | ClaimSet]", items)
            return
        from spatialkg.extract.readers import Reading
        from spatialkg.extract.readers.parallel import annotate_all

        readings = [Reading(item) if isinstance(item, Document) else item for item in items]
        for item in annotate_all(self.tagger, readings):
            if isinstance(item, InputError):
                raise item
            yield item

    def build(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        options: "ReadOptions | Mapping[str, Any] | None" = None,
        reset_options: bool = False,
        drop_gazetteers: Sequence[str | Path] = (),
        prune: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        observer: "Observer | None" = None,
    ) -> "BuildReport":
        """Add or replace the documents and structured claims in files and folders, skipping unchanged ones.

        A file keeps its options, corrections and declarations when it is edited, moved or renamed.
        ``options`` and those of the graph's ``tagger`` override them, or with ``reset_options`` replace
        them. As a mapping, ``options`` may also name arguments of ``Tagger`` and ``GroundingOptions``:
        ``{"favour": ("Canada",)}``. ``prune`` removes the documents whose files or records have gone.
        The store's own exports are skipped.

        What cannot be read is listed in the report's ``errors``, and the rest is built. On disk, a build
        that was interrupted resumes. ``scheduler`` is the address of a Dask cluster to tag on.
        """
        from spatialkg.kg.build.options import options_of, tagger_of, tagging_part
        from spatialkg.kg.build.pipeline import Build
        from spatialkg.kg.ledger.pending import Pending
        from spatialkg.kg.store.revision import ClosingError

        given = options_of(options, self._tagger)
        own = self._tagger if given.items() >= options_of(None, self._tagger).items() else None
        paths = [paths] if isinstance(paths, str | Path) else list(paths)
        build = Build(
            options=given,
            afresh=reset_options,
            prune=prune,
            jobs=jobs,
            scheduler=scheduler,
            observer=observer,
        )

        def attempt(refused: Mapping[str, InputError]) -> "BuildReport":
            with self._revising(drop_gazetteers) as revision, ExitStack() as stack:
                # Made now, so that a bad option stops the build before the store remembers it.
                tagger = own or (tagger_of(given, revision.gazetteer.layers) if tagging_part(given) else None)
                pending = stack.enter_context(Pending(Folder(self.path).pending)) if self.path else None
                return replace(build, tagger=tagger, pending=pending, refused=refused).run(revision, paths)

        try:
            return attempt({})
        except ClosingError as error:
            if not all(Path(each).is_file() or Path(each).is_dir() for each in paths):
                raise  # A pipe cannot be read again.
            return attempt(error.faults)

    def remove(self, *names: str | Path) -> list[StoredDocument]:
        """Remove documents, each named by its IRI, its id, or the file or folder that it came from.

        Their words are erased from the store's files, which takes time in proportion to the store.
        Raises ``InputError``, and removes nothing, if a name matches nothing or an id is in several files.
        """
        from spatialkg.kg.build.document_names import emptied

        vacant = emptied(self.snapshot, names)
        names = tuple(name for name in names if name not in vacant)
        self._select(names)  # So that a mistake neither waits for a writer nor creates a store.
        with self._revising() as revision:
            documents = self._select(names)
            for document in documents:
                revision.remove(document.iri)
            for source in vacant.values():
                revision.forget_strays(source)
        return documents

    def correct(self, annotation: Annotation) -> None:
        """Let a user's annotation of a stored text stand in for the tagger's.

        If the text is edited later, each change is carried over wherever its sentences still stand.
        The claims that the user added or changed outrank all others, the gazetteer's included.
        """
        with self._revising() as revision:
            revision.correct(annotation)

    def revert(self, document: str) -> None:
        """Discard the corrections of a text, named as for ``remove``.

        Raises ``InputError`` unless the name is that of just one document.
        """
        iri = self._one(document)
        with self._revising() as revision:
            revision.revert(iri)

    def declare_same(self, first: str | Referent, second: str | Referent) -> str:
        """Declare entities or places to be one: each an IRI, or a name, which means all those so labelled.

        The declaration is a document of its own, whose IRI is returned.
        """

        def referent(given: str | Referent) -> Referent:
            if isinstance(given, Referent):
                return given
            if "://" not in given:
                return Referent(name=given)
            # The IRI of a text's own place may pass to another place when the text is edited.
            place = self.snapshot.place(given)
            if place and place.document is not None:
                return Referent(name=place.label, document=place.document)
            return Referent(iri=given)

        one, other = referent(first), referent(second)
        words = [" in ".join(filter(None, (each.iri or each.name, each.document))) for each in (one, other)]
        statement = " = ".join(sorted(words))
        return self.add(ClaimSet(statement, "", identities=(Identity(one, other, statement),)))[0]

    def documents(self) -> list[StoredDocument]:
        """The documents, by source and id."""
        return self.snapshot.documents()

    def annotation(self, document: str) -> Annotation:
        """The annotation of a text, named as for ``remove``, with any corrections.

        Raises ``InputError`` unless the name is that of just one document.
        """
        return self.snapshot.annotation(self._one(document))

    def close(self) -> None:
        """Let go of the store's files. The graph opens them again if it is used."""
        if self._snapshot:
            self._snapshot.close()
            self._snapshot = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _version(self) -> str | None:
        with translated(self.path, "read"):
            return Folder(self.path).current() if self.path else None

    def _select(self, names: Iterable[str | Path]) -> list[StoredDocument]:
        from spatialkg.kg.build.document_names import select

        return select(self.documents(), names, self.snapshot.project.root)

    def _one(self, name: str) -> str:
        first, *others = self._select([name])
        if others:
            raise InputError(f"{name!r} names {len(others) + 1} documents: give the id or the IRI of one")
        return first.iri

    @property
    def _gazetteer(self) -> "Gazetteer | None":
        from spatialkg.gazetteer import Gazetteer

        if self._tagger and list(self._tagger.gazetteer.layers) == self._layers:
            return self._tagger.gazetteer
        return Gazetteer(self._layers) if self._layers else None

    @cached_property
    def _memory(self) -> "MemoryStore":
        from spatialkg.kg.store.writing import MemoryStore

        return MemoryStore(self._gazetteer, self._base)

    @contextmanager
    def _revising(self, dropped: Sequence[str | Path] = ()) -> Iterator["Revision"]:
        from spatialkg.kg.store.writing import revising

        if self.path is None and dropped:
            raise InputError("a graph in memory keeps the gazetteers that it was made with")
        if self.path is None:
            change = self._memory.revising()
        else:
            change = revising(self.path, self._gazetteer, self._base, wait=self._wait, dropped=dropped)
        with change as revision:
            yield revision
            # An open snapshot would keep the superseded generation on disk. Other holders keep it open.
            self._snapshot = None
