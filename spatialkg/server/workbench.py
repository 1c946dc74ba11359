"""What the workbench's pages can ask of a store. Each public method answers one request."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, cast

from starlette.exceptions import HTTPException

from spatialkg.check import verify
from spatialkg.check.whereabouts import where
from spatialkg.check.wording import evidence_of
from spatialkg.errors import InputError, StoreError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.formats.spatialml import to_spatialml
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.limits import Limit
from spatialkg.files.spreadsheets import FILE_ENCODING
from spatialkg.graph import SpatialGraph
from spatialkg.kg.identifiers import number
from spatialkg.kg.rdf import export
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store
from spatialkg.queries.events import EventTable
from spatialkg.queries.events.rows import EventRow
from spatialkg.queries.events.selection import Filters, Selection, Selector
from spatialkg.queries.events.tabulation import rows_of
from spatialkg.queries.library import named_query
from spatialkg.server import catalogue, citing, editing
from spatialkg.server.background import TIME_LIMIT_SECONDS
from spatialkg.server.catalogue import PAGE, Page, page
from spatialkg.server.dropping import Copies, DroppedBuild
from spatialkg.server.events import Explorer
from spatialkg.server.scans import BackgroundScan, ScanState
from spatialkg.server.sheets import base_map, sheet

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["Workbench"]

_PASTED = Limit(200_000, "characters", "a pasted text")
_WAIT_SECONDS = 5
"""How long a save waits for a running build."""


class Workbench:
    """The answers, as JSON values. Each comes from the store's newest state.

    Pasted texts are tagged with the store's options, but for those in ``options``. A build of dropped
    files, or a reading of the whole store, is ended after ``seconds``.
    """

    def __init__(
        self, store: Path, options: Mapping[str, Any] | None = None, seconds: float = TIME_LIMIT_SECONDS
    ) -> None:
        self._store, self._options, self._seconds = store.resolve(), options or {}, seconds
        self._writing = Lock()
        self._copies = Copies(self._store)
        self._build: DroppedBuild | None = None
        self._conflicts, self._events = (
            BackgroundScan(self._store, citing.worded_reports, "check", seconds),
            BackgroundScan(self._store, rows_of, "events", seconds),
        )

    def overview(self) -> dict[str, Any]:
        """The store's name and size, and the prefixes of queries."""
        with open_store(self._store) as snapshot:
            counts = {
                "documents": snapshot.ledger.documents.count(),
                "places": snapshot.ledger.places.count(),
            }
            return {"name": self._store.name, "prefixes": snapshot.prefixes, **counts}

    def base_map(self) -> dict[str, Any]:
        """The outlines under every map."""
        return base_map()

    def vocabulary(self) -> dict[str, Any]:
        """The values that the editor offers."""
        return editing.vocabulary()

    def tag(self, text: str, date: str = "") -> dict[str, Any]:
        """The sheet of a pasted text. Nothing is stored."""
        _PASTED.check(len(text))
        tagger = self._tagger()
        return sheet(tagger.tag(text, date=parse_date(date) if date else None), tagger.gazetteer)

    def add(self, text: str, id: str, date: str = "") -> dict[str, str]:
        """Add a pasted text to the store, under an id that no document has."""
        _PASTED.check(len(text))
        if not (id := id.strip()):
            raise InputError("give the document a name")
        with self._changing() as graph:
            if graph.snapshot.ledger.documents.with_id(id):
                raise HTTPException(HTTPStatus.CONFLICT, f"the store already has a document named {id!r}")
            tagged = self._tagger().tag(text, id=id, date=parse_date(date) if date else None)
            return {"iri": graph.add(tagged)[0]}

    def upload(self, name: str, content: bytes) -> str:
        """Keep a copy of a dropped file, and give the name by which it can be built."""
        return self._copies.keep(name, content)

    def build(self, names: list[str], text_column: str = "") -> dict[str, Any] | None:
        """Start to build uploaded files."""
        if self._build and self._build.running:
            raise HTTPException(HTTPStatus.CONFLICT, "other files are being built; add these when that ends")
        options = {**self._options, **({"text_column": text_column} if text_column else {})}
        self._build = DroppedBuild(
            self._changing,
            self._copies,
            list(map(str, names)),
            options,
            wait=_WAIT_SECONDS,
            seconds=self._seconds,
        )
        return self.progress()

    def progress(self) -> dict[str, Any] | None:
        """How far the last build of uploaded files is."""
        return self._build.progress() if self._build else None

    def remove(self, iri: str) -> None:
        """Remove a document; and the copy of a dropped file, if that has no other."""
        with self._changing() as graph:
            source = catalogue.document(graph.snapshot, iri=iri).source
            path = graph.snapshot.project.path_of(source)
            graph.remove(iri)
            self._copies.tidy([path] if path else [], graph)

    def documents(self, words: str = "", offset: int = 0) -> Page:
        """A page of documents."""
        with open_store(self._store) as snapshot:
            return catalogue.documents(snapshot, words, offset)

    def document(self, iri: str = "", id: str = "", quote: str = "") -> dict[str, Any]:
        """A document's record and, if it is a text, its sheet."""
        with open_store(self._store) as snapshot:
            stored = catalogue.document(snapshot, iri=iri, id=id, quote=quote)
            if stored.structured:
                return asdict(stored)
            annotation = snapshot.annotation(stored.iri)
            revision = {"revision": editing.revision(annotation)}
            return asdict(stored) | sheet(annotation, snapshot.gazetteer) | revision

    def claims(self, iri: str, offset: int = 0) -> Page:
        """A page of what a document states."""
        with open_store(self._store) as snapshot:
            claims = snapshot.contents(iri).claims
        return page(
            (asdict(evidence_of(each)) for each in claims[offset : offset + PAGE]), offset, len(claims)
        )

    def candidates(self, name: str) -> list[dict[str, Any]]:
        """The gazetteer's entries for a name."""
        return editing.candidates(self._tagger().gazetteer, name)

    def period(self, words: str) -> dict[str, Any]:
        """The period that a typed date gives."""
        return editing.period(words)

    def save(self, iri: str, revision: str, annotation: dict[str, Any]) -> dict[str, Any]:
        """Store a correction, and give the document as it then is."""
        with self._changing() as graph:
            stored = _unchanged(graph.snapshot, iri, revision)
            graph.correct(editing.checked(from_json(annotation), stored, graph.snapshot.gazetteer))
        return self.document(iri)

    def merge(self, iri: str, before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
        """Store the edits of a document that has changed since it was opened. One that has gone returns."""
        with self._changing() as graph:
            opened, gazetteer = from_json(before), graph.snapshot.gazetteer
            edited = editing.checked(from_json(after), opened, gazetteer)
            if graph.snapshot.ledger.documents.get(number(iri)):
                stored = graph.snapshot.annotation(iri)
                edited = editing.checked(editing.merged(stored, opened, edited), stored, gazetteer)
            else:
                (iri,) = graph.add(opened)
            graph.correct(edited)
        return self.document(iri)

    def revert(self, iri: str, revision: str) -> dict[str, Any]:
        """Discard a document's corrections, and give it as it then is."""
        with self._changing() as graph:
            _unchanged(graph.snapshot, iri, revision)
            graph.revert(iri)
        return self.document(iri)

    def spatialml(self, iri: str = "") -> str:
        """A document as SpatialML; without one, all the corrected documents."""
        with open_store(self._store) as snapshot:
            if iri:
                return to_spatialml(snapshot.annotation(iri))
            export.write(snapshot, out := io.BytesIO(), "spatialml", corrected_only=True)
        return out.getvalue().decode()

    def places(self, words: str = "", offset: int = 0) -> Page:
        """A page of places."""
        with open_store(self._store) as snapshot:
            return catalogue.places(snapshot, words, offset)

    def place(self, iri: str) -> dict[str, Any]:
        """A place, with its position and outline."""
        with open_store(self._store) as snapshot:
            if found := catalogue.located(snapshot, [iri], outlined=True):
                return found[0]
        raise InputError(f"the store has no place {iri!r}")

    def mentioning(self, iri: str, offset: int = 0, parts: bool = False) -> Page:
        """A page of the documents that mention a place, or else a part of it."""
        with open_store(self._store) as snapshot:
            return citing.mentioning(snapshot, iri, offset, parts=parts)

    def visitors(self, iri: str, offset: int = 0) -> Page:
        """A page of those who were in a place."""
        with open_store(self._store) as snapshot:
            return citing.visitors(snapshot, iri, offset)

    def most_mentioned(self) -> list[dict[str, Any]]:
        """The places for the map of the whole store."""
        with open_store(self._store) as snapshot:
            return catalogue.most_mentioned(snapshot)

    def locate(self, iris: list[str]) -> list[dict[str, Any]]:
        """The places among a query's results."""
        with open_store(self._store) as snapshot:
            return catalogue.located(snapshot, map(str, iris))

    def entities(self, words: str = "", offset: int = 0) -> Page:
        """A page of the names that have timelines."""
        with open_store(self._store) as snapshot:
            return catalogue.entities(snapshot, words, offset)

    def timeline(self, name: str, at: str = "", merge: bool = False) -> dict[str, Any]:
        """A timeline, with its stops and legs under ``route``."""
        with open_store(self._store) as snapshot:
            return citing.timeline(where(snapshot, name, at=at or None, merge=merge))

    def conflicts(self, words: str = "", offset: int = 0, possible: bool = True) -> Page:
        """A page of the conflicts found so far whose reports hold ``words``."""
        scan, words = self._conflicts.state(), words.casefold()
        found = [each for wording, each in scan.found if words in wording and (possible or not each.possible)]
        return page(map(asdict, found[offset : offset + PAGE]), offset, len(found)) | _extent(scan)

    def events(self, filters: dict[str, Any], spot: str = "", bar: str = "", offset: int = 0) -> Page:
        """A page of the events found so far that pass some filters, with a map and a histogram."""
        selection, scan = self._selection(filters)
        explored = Explorer(selection.rows, spot, bar).to_json(offset)
        return explored | _extent(scan) | {"notes": selection.notes}

    def events_file(self, filters: dict[str, Any], format: str, spot: str = "", bar: str = "") -> str:
        """All those events as CSV, GeoJSON or JSON Lines."""
        selection, scan = self._selection(filters)
        if scan.stopped:
            raise StoreError(scan.stopped)
        if scan.partial:
            raise StoreError("the store is still being read; try again when the view is complete")
        text = EventTable(
            Explorer(selection.rows, spot, bar).rows, selection.headers, selection.layers, ()
        ).text(format)
        return text.encode(FILE_ENCODING).decode() if format == "csv" else text

    def verify(self, claim: str) -> dict[str, Any]:
        """The verdict on a text, and on each of its claims, with the evidence."""
        _PASTED.check(len(claim))
        with open_store(self._store) as snapshot:
            return verify(claim, gazetteer=snapshot.gazetteer, records=snapshot).to_json()

    def bind(self, name: str, text: str, values: dict[str, Any]) -> dict[str, str]:
        """The text of a named query, as it may have been edited, with its parameters filled in."""
        with open_store(self._store) as snapshot:
            try:
                return {"text": replace(named_query(name), text=text).bind(values, snapshot.gazetteer)}
            except KeyError as error:
                raise InputError(f"the query '{name}' has no parameter {error}") from None

    def _selection(
        self, filters: Mapping[str, Any]
    ) -> tuple[Selection, ScanState[tuple[str, list[EventRow]]]]:
        scan = self._events.state()
        given = {name: str(filters[name]) for name in Filters.__annotations__ if filters.get(name)}
        with open_store(self._store) as snapshot:
            return Selector(snapshot, cast("Filters", given)).select(scan.found), scan

    def _tagger(self) -> "Tagger":
        with SpatialGraph(self._store) as graph:
            return graph.tagger_for(self._options)

    @contextmanager
    def _changing(self) -> Iterator[SpatialGraph]:
        if not self._writing.acquire(timeout=_WAIT_SECONDS):
            raise StoreError("the store is being changed; try again when that ends")
        try:
            with SpatialGraph(self._store, wait=_WAIT_SECONDS) as graph:
                yield graph
        finally:
            self._writing.release()


def _extent(scan: ScanState[Any]) -> dict[str, Any]:
    return {"partial": scan.partial, "stopped": scan.stopped}


def _unchanged(snapshot: Snapshot, iri: str, revision: str) -> Annotation:
    if snapshot.ledger.documents.get(number(iri)) is None:
        raise HTTPException(HTTPStatus.GONE, "the document has been removed from the store")
    stored = snapshot.annotation(iri)
    if editing.revision(stored) != revision:
        raise HTTPException(HTTPStatus.CONFLICT, "the document has changed in the store since it was opened")
    return stored
