"""What the workbench's pages can ask of a store. Each public method answers one request."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from starlette.exceptions import HTTPException

from spatialkg.check import check, verify
from spatialkg.check.whereabouts import where
from spatialkg.check.wording import evidence_of
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.formats.spatialml import to_spatialml
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.limits import Limit
from spatialkg.graph import SpatialGraph
from spatialkg.kg.rdf import export
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store, store_version
from spatialkg.queries.library import named_query
from spatialkg.server import catalogue, editing
from spatialkg.server.catalogue import PAGE, Page
from spatialkg.server.sheets import base_map, sheet

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["Workbench"]

_PASTED = Limit(200_000, "characters", "a pasted text")
_WAIT_SECONDS = 5
"""How long a save waits for a running build."""


class Workbench:
    """The answers, as JSON values. Each comes from the store's newest state.

    Pasted texts are tagged with the store's options, but for those in ``options``.
    """

    def __init__(self, store: Path, options: Mapping[str, Any] | None = None) -> None:
        self._store, self._options = store.resolve(), options or {}
        self._writing, self._checking = Lock(), Lock()
        self._reports = lru_cache(2)(self._check)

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

    def vocabulary(self) -> dict[str, list[str]]:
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
            return _page([evidence_of(claim) for claim in snapshot.contents(iri).claims], offset)

    def candidates(self, name: str) -> list[dict[str, Any]]:
        """The gazetteer's entries for a name."""
        return editing.candidates(self._tagger().gazetteer, name)

    def save(self, iri: str, revision: str, annotation: dict[str, Any]) -> dict[str, Any]:
        """Store a correction, and give the document as it then is."""
        with self._changing() as graph:
            stored = _unchanged(graph.snapshot, iri, revision)
            graph.correct(editing.checked(from_json(annotation), stored))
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
            timeline = where(snapshot, name, at=at or None, merge=merge)
            return timeline.to_json() | {"route": timeline.to_geojson()}

    def conflicts(self, words: str = "", offset: int = 0, possible: bool = False) -> Page:
        """A page of the conflicts whose reports hold ``words``."""
        with self._checking:  # Each letter typed in the search asks again, and must not start another check.
            reports = self._reports(store_version(self._store), possible)
        return _page([report for wording, report in reports if words.casefold() in wording], offset)

    def verify(self, claim: str) -> dict[str, Any]:
        """A claim's verdict and evidence."""
        with open_store(self._store) as snapshot:
            return verify(claim, gazetteer=snapshot.gazetteer, records=snapshot).to_json()

    def bind(self, name: str, values: dict[str, Any]) -> dict[str, str]:
        """The text of a named query, with its parameters filled in."""
        return {"text": named_query(name).bind(values)}

    def _check(self, version: str, possible: bool) -> list[tuple[str, Any]]:
        """The reports and their wording. ``version`` is only the key under which they are kept."""
        with open_store(self._store) as snapshot:
            return [(str(report).casefold(), report) for report in check(snapshot, possible=possible)]

    def _tagger(self) -> "Tagger":
        with SpatialGraph(self._store) as graph:
            return graph.tagger_for(self._options)

    @contextmanager
    def _changing(self) -> Iterator[SpatialGraph]:
        with self._writing, SpatialGraph(self._store, wait=_WAIT_SECONDS) as graph:
            yield graph


def _unchanged(snapshot: Snapshot, iri: str, revision: str) -> Annotation:
    stored = snapshot.annotation(iri)
    if editing.revision(stored) != revision:
        raise HTTPException(
            HTTPStatus.CONFLICT,
            "the document has changed in the store since it was opened: discard your edits to see it",
        )
    return stored


def _page(items: list[Any], offset: int) -> Page:
    shown = [asdict(item) for item in items[offset : offset + PAGE]]
    return {"items": shown, "offset": offset, "size": PAGE, "total": len(items)}
