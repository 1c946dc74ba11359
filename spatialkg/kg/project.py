"""The files around a store: its sources, gazetteers and models, wherever they or the store have moved."""

import hashlib
import json
import os
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from spatialkg.errors import InputError
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.sources import SourceRow

__all__ = ["Project", "digest_of_file", "is_piped", "relative_path"]


class Project:
    """The surroundings of the store in ``folder``, or of one in memory."""

    def __init__(self, ledger: Ledger, folder: Path | None) -> None:
        self._ledger, self.folder = ledger, folder.resolve() if folder else None
        root = ledger.settings().get("root")
        self._root_path: str = json.loads(root)[0] if root else "."
        self._root_digest: int | None = json.loads(root)[1] if root else None

    @property
    def root(self) -> Path:
        """The directory from which files are keyed: where the first build ran, or what that has become."""
        return self._found_root or self._guessed_root

    def confirm_root(self) -> None:
        """Trust a root that was in doubt, as the store's files have turned up in it under other names."""
        self._found_root = self.root

    def remember_root(self) -> bool:
        """Note where the root now is, unless that is in doubt. Returns whether it is news."""
        if self._found_root is None:
            return False
        path = relative_path(self.root, self.folder)
        return self._ledger.set("root", json.dumps([path, number(str(self.root))]))

    @property
    def layers(self) -> list[Path]:
        """The user's gazetteers."""
        return [self.locate(each) for each in json.loads(self._ledger.settings().get("layers", "[]"))]

    def remember_layers(self, layers: Iterable[Path]) -> bool:
        """Note the user's gazetteers. Returns whether they are news."""
        return self._ledger.set("layers", json.dumps([self.address(layer) for layer in layers]))

    @property
    def options(self) -> dict[str, Any]:
        """The tagger's options that builds were last given, as JSON values."""
        return dict(json.loads(self._ledger.settings().get("options", "{}")))

    def remember_options(self, options: Mapping[str, Any]) -> bool:
        """Note those options. Returns whether they are news."""
        return options != self.options and self._ledger.set("options", json.dumps(options))

    def address(self, path: Path) -> list[str]:
        """What ``locate`` needs to find a gazetteer or a model again."""
        return [relative_path(path, None), relative_path(path, self.folder)]

    def locate(self, address: str | list[str]) -> Path:
        """A file that may have moved with the store, with the root, or not at all."""
        absolute, *from_store = map(Path, [address] if isinstance(address, str) else address)
        candidates = [Path(os.path.normpath(self.folder / each)) for each in from_store if self.folder]
        former_roots = (each for each in absolute.parents if number(str(each)) == self._root_digest)
        candidates += (self.root / absolute.relative_to(each) for each in former_roots)
        return next((each for each in candidates if each.exists()), absolute)

    @cached_property
    def files(self) -> dict[str, SourceRow]:
        """The files and folders that were built, by key."""
        return self._ledger.sources.all()

    def path_of(self, source: str) -> Path | None:
        """Where a source was last seen; None for a pipe, or if that is not known."""
        if row := self.files.get(source):
            return None if row.path is None else self.root / row.path
        return None if source[:1] in ("", "~") or source == "-" else _as_saved(self.root, source)

    def has_gone(self, source: str) -> bool | None:
        """Whether a source's file is no more; None if there is no telling where it should be."""
        from spatialkg.extract.readers import source_key

        if not source or is_piped(source):
            return False
        if (path := self.path_of(source)) is None:
            return False if source in self.files else None
        if source.startswith("~") and source_key(path, self.root) != source:
            return None
        return False if os.path.lexists(path) else True if self._found_root else None

    def guard(self, path: str | Path) -> None:
        """Raise ``InputError`` if writing a file would destroy a source, a gazetteer or the store itself."""
        target = Path(path)
        if self.folder and target.resolve().is_relative_to(self.folder):
            raise InputError("it is inside the store: write it elsewhere", path)
        if not target.is_file():
            return
        if any(each.exists() and each.samefile(target) for each in self.layers):
            raise InputError("it is a gazetteer of the store, and is not overwritten", path)
        if self._is_source(target) and not self._is_swallowed_export(target):
            raise InputError("the store was built from it, so it is not overwritten", path)

    def _is_swallowed_export(self, file: Path) -> bool:
        """A store of format 1 may hold its own export, until the next build."""
        from spatialkg.extract.readers import source_key
        from spatialkg.kg.exports import recognise

        with file.open("rb") as stream:
            return source_key(file, self.root) not in self.files and recognise(stream) is not None

    def _is_source(self, file: Path) -> bool:
        """Whether a file is a source by any path, or is one that was renamed since the last build."""
        from spatialkg.extract.readers import source_key

        sources = self._ledger.sources.in_use()
        if source_key(file, self.root) in sources:
            return True
        if any(each.exists() and each.samefile(file) for each in filter(None, map(self.path_of, sources))):
            return True
        missing = {
            row.digest for key in sources if (row := self.files.get(key)) and self.has_gone(key) is not False
        }
        return bool(missing) and digest_of_file(file) in missing

    @cached_property
    def _found_root(self) -> Path | None:
        """It is known by its digest if the store alone has moved, and otherwise by its files."""
        here = Path.cwd()
        if self._root_digest is None:
            return here
        candidates = [self._guessed_root, here, *here.parents]
        if unmoved := next((each for each in candidates if number(str(each)) == self._root_digest), None):
            return unmoved
        inside = [each for each in self._ledger.sources.in_use() if not each.startswith("~") and each != "-"]
        holding = (each for each in candidates if any(_as_saved(each, key).exists() for key in inside))
        return next(holding, None) if inside else self._guessed_root

    @cached_property
    def _guessed_root(self) -> Path:
        beside = ((self.folder or Path.cwd()) / self._root_path).resolve()
        return beside if beside.is_dir() else Path.cwd()


def is_piped(source: str) -> bool:
    """Whether a source is standard input."""
    return source == "-" or (source.startswith("~") and source.endswith("/-"))


def digest_of_file(path: Path) -> str | None:
    """The digest of a regular file that can be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def relative_path(path: Path, start: Path | None) -> str:
    """The way from a folder to a path; the path itself if there is none, as from another drive."""
    path = path.absolute().parent.resolve() / path.name
    return Path(os.path.relpath(path, start) if start and start.anchor == path.anchor else path).as_posix()


def _as_saved(root: Path, key: str) -> Path:
    """A key has its accents composed, and a file's name need not."""
    decomposed = root / unicodedata.normalize("NFD", key)
    return decomposed if not key.isascii() and decomposed.exists() else root / key
