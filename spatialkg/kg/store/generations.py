"""Making a store's next generation from its current one."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, Store

from spatialkg.errors import InputError
from spatialkg.kg.identifiers import DEFAULT_BASE
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.folder import FORMAT, LEDGER, RDF, Folder
from spatialkg.kg.rdf.edits import BATCH, Edits
from spatialkg.kg.records import Records
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store.adoption import adopt
from spatialkg.kg.store.revision import Revision
from spatialkg.version import __version__

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["combined", "next_generation", "revision_of", "settings_for"]

_log = logging.getLogger(__name__)

_MOST_BATCHES = 3
"""After more loads, each adding a file that look-ups must try, the dataset is compacted, and doubles."""


def combined(
    previous: Records | None, given: "Gazetteer | None", dropped: Sequence[str | Path] = ()
) -> "Gazetteer":
    """A store's gazetteers and those given, but for the ones to drop, each named by its path or file name."""
    from spatialkg.gazetteer import Gazetteer

    layers = previous.project.layers if previous else []
    for name in dropped:
        meant = [each for each in layers if each.resolve() == Path(name).resolve()]
        if not (meant := meant or [each for each in layers if each.name == str(name)]):
            held = ", ".join(map(str, layers)) or "none"
            raise InputError(f"the store has no such gazetteer to drop; it has {held}", name)
        layers = [each for each in layers if each not in meant]
    for layer in given.layers if given else ():
        same = (n for n, each in enumerate(layers) if _is_same_layer(each, layer))
        position = next(same, len(layers))
        layers[position : position + 1] = [layer]
    for layer in layers:
        if not layer.exists():
            advice = f"give --gazetteer with its new path, or --drop-gazetteer {layer.name}, to 'build'"
            raise InputError(f"this gazetteer of the store has gone: {advice}", layer)
    return given if given and list(given.layers) == layers else Gazetteer(layers)


def settings_for(previous: Records | None, gazetteer: "Gazetteer", base: str | None) -> dict[str, str]:
    """What a graph depends on besides its documents. If any of it changes, the graph is derived anew."""
    base = base or (previous.base if previous else DEFAULT_BASE)
    return {"format": str(FORMAT), "spatialkg": __version__, "base": base, "gazetteer": gazetteer.fingerprint}


@contextmanager
def revision_of(
    previous: Records | None,
    gazetteer: "Gazetteer",
    base: str | None,
    edits: Edits | None,
    file: Path | None = None,
) -> Iterator[Revision]:
    """A revision of a copy of a ledger, which is made in ``file`` or in memory. The caller closes it."""
    settings = settings_for(previous, gazetteer, base)
    continued = previous and _is_continued(previous, settings)
    ledger = previous.ledger.copy(file) if previous and continued else Ledger.create(file, settings)
    folder = file.parents[1] if file else previous.project.folder if previous else None
    with closing(ledger) if file else ExitStack(), ledger.transaction():
        if previous and not continued:
            for name in previous.settings.keys() - settings.keys():
                ledger.set(name, previous.settings[name])
        if previous is None:
            ledger.set("identity", secrets.token_hex(16))  # Tells it from an earlier store at its path.
        elif previous.base != settings["base"]:
            ledger.set("former bases", f"{previous.settings.get('former bases', '')} {previous.base}")
        revision = Revision(ledger, gazetteer, edits, folder)
        revision.changed |= revision.project.remember_layers(gazetteer.layers)
        if previous and not continued:
            adopt(revision, previous)
        yield revision


@contextmanager
def next_generation(
    folder: Folder, generation: Path, previous: Snapshot | None, gazetteer: "Gazetteer", base: str | None
) -> Iterator[Revision]:
    """Fill an empty generation with a revision of the previous one, if the revision changes anything."""
    scratch = folder.new_generation()
    if previous and _is_continued(previous, settings_for(previous, gazetteer, base)):
        previous.triples.backup(scratch / RDF)
    elif previous and previous.format < FORMAT:
        _log.warning(
            "upgrading %s from format %d: deriving the graph again, once", folder.path, previous.format
        )
    elif previous:
        _log.warning("the base, the gazetteer or spatialkg has changed: deriving the graph again")
    with closing(Edits(Store(scratch / RDF), eager=True)) as edits:
        with revision_of(previous, gazetteer, base, edits, generation / LEDGER) as revision:
            yield revision
            if not revision.changed:
                return
            revision.close()
        edits.flush()
        if revision.erased:
            Ledger.scrub(generation / LEDGER)
            _rewrite(edits.rdf, scratch, generation / RDF)
        else:
            _checkpoint(edits.rdf, generation / RDF, compact=edits.batches > _MOST_BATCHES)


def _is_continued(previous: Records, settings: dict[str, str]) -> bool:
    return settings.items() <= previous.settings.items()


def _is_same_layer(held: Path, given: Path) -> bool:
    """Whether a gazetteer is one that the store has, a copy of it, or it under a new path."""
    from spatialkg.gazetteer import Gazetteer

    if not held.exists():
        return held.name == given.name
    return held.samefile(given) or Gazetteer([held]).fingerprint == Gazetteer([given]).fingerprint


def _rewrite(rdf: Store, scratch: Path, path: Path) -> None:
    """Oxigraph keeps every string that it was ever given, so only a new store is free of deleted words."""
    quads, fresh = scratch / "quads.trig", Store(scratch / "rewritten")
    rdf.dump(quads, RdfFormat.TRIG)
    fresh.bulk_load(path=quads, format=RdfFormat.TRIG, lenient=True)
    quads.unlink()
    _checkpoint(fresh, path, compact=len(fresh) > _MOST_BATCHES * BATCH)


def _checkpoint(rdf: Store, path: Path, *, compact: bool) -> None:
    """A checkpoint, unlike the database that made it, is never touched again by background work."""
    rdf.flush()
    if compact:
        rdf.optimize()
    rdf.backup(path)
