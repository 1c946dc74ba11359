"""The stored documents that a user's names mean."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from spatialkg.errors import InputError
from spatialkg.extract.readers import source_key
from spatialkg.kg.ledger import StoredDocument
from spatialkg.kg.records import Records

__all__ = ["emptied", "select"]


def select(
    documents: Sequence[StoredDocument], names: Iterable[str | Path], root: Path
) -> list[StoredDocument]:
    """The documents that ``names`` mean, each once, in a store that keys its files from ``root``.

    A name is a document's IRI, its id, ``FILE#ID``, or the file or folder that documents came from. One
    that means nothing, or an id that several files hold, is an ``InputError``.
    """
    return list(dict.fromkeys(document for name in names for document in _named(documents, str(name), root)))


def emptied(records: Records, names: Iterable[str | Path]) -> dict[str | Path, str]:
    """Those of ``names`` that are files of which only waiting corrections are left, each with its key."""
    waiting = {each.source for each in records.ledger.corrections.unplaced()}
    vacant = waiting.difference(records.ledger.sources.in_use()) if waiting else ()
    return {name: key for name in names if name and (key := source_key(name, records.project.root)) in vacant}


def _named(documents: Sequence[StoredDocument], name: str, root: Path) -> list[StoredDocument]:
    file, _, id = name.rpartition("#")
    source = source_key(name, root) if name else None
    by_id = [each for each in documents if name in (each.iri, each.id)]
    by_file = [each for each in documents if each.source == source]
    if len(by_id) > 1 and not by_file:
        choices = ", ".join(f"{each.source}#{each.id}" if each.source else each.iri for each in by_id[:5])
        raise InputError(f"{len(by_id)} documents have the id {name!r}: name one, as in {choices}")
    found = by_file or by_id
    if not found and file:
        sources = file, source_key(file, root)
        found = [each for each in documents if each.id == id and each.source in sources]
    if not found and name:
        found = _under(documents, Path(name), root)
    if not found:
        raise InputError(f"the store has no document {name!r}")
    return found


def _under(documents: Sequence[StoredDocument], folder: Path, root: Path) -> list[StoredDocument]:
    """Outside the root a key has a digest for its folder, so each subfolder is tried."""
    folders = [folder, *(each for each in folder.rglob("*") if each.is_dir())]
    prefixes = tuple({source_key(each / "_", root).removesuffix("_") for each in folders})
    return [
        each
        for each in documents
        if any(
            each.source.startswith(prefix) if prefix else each.source[:1] not in ("", "~", "-")
            for prefix in prefixes
        )
    ]
