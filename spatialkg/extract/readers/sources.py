"""The files that paths name: what each holds, and how it is known in output and in a store."""

import hashlib
import io
import logging
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, cast

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.readers.file_kinds import EXTENSIONS, STRUCTURED, FileKind
from spatialkg.extract.readers.reading import ReadOptions
from spatialkg.extract.readers.recognition import HEAD, by_signature, kind_of
from spatialkg.files.text import read_bytes

__all__ = ["Source", "content_key", "document_key", "source_key", "walk"]

_log = logging.getLogger(__name__)

_SHAPEFILE_PART = re.compile(r"\.(dbf|shx|prj|cpg|qix|qpj|qmd|sbn|sbx|shp\.xml)$", re.I)
_NOT_READ = {
    ".doc": "save it as .docx",
    ".odt": "save it as .docx",
    ".rtf": "save it as .docx or as text",
    ".msg": "save it as .eml",
    ".zip": "unpack it",
    ".gz": "unpack it",
}


@dataclass(frozen=True, slots=True)
class Source:
    """A file to read, or standard input, which has no ``path``."""

    path: Path | None
    id: str
    """Its relative path: from the working directory if it is inside that, else from the folder given."""
    key: str
    """What ``source_key`` gives."""
    kind: FileKind
    _content: bytes | None = field(default=None, repr=False)
    _stream: BinaryIO | None = field(default=None, repr=False)

    @property
    def label(self) -> str:
        """Its name in messages."""
        return str(self.path or "standard input")

    @property
    def structured(self) -> bool:
        """Whether it holds claims, and no text."""
        return self.kind in STRUCTURED

    def open(self) -> AbstractContextManager[BinaryIO]:
        """Its bytes."""
        if self._stream:
            return nullcontext(self._stream)
        return (
            self.path.open("rb") if self.path and self._content is None else io.BytesIO(self._content or b"")
        )

    def document(self, text: str) -> Document:
        """The document of a file that holds just one."""
        return Document(self.id, text, self.key)


def walk(
    paths: Iterable[str | Path],
    options: ReadOptions | Callable[[Path], ReadOptions] | None = None,
    *,
    exclude: Collection[Path] = (),
) -> Iterator[Source | InputError]:
    """Each file that ``paths`` name, once, or the reason why it cannot be read. ``-`` is standard input.

    Folders are walked in name order, without hidden files, stores, the folders in ``exclude``, and files of
    unknown extensions, which are logged. ``options`` may be a function that gives those of each file.
    """
    options_of = options if callable(options) else lambda _: options or ReadOptions()
    seen = {path.resolve() for path in exclude}
    for given in paths:
        root = Path(given)
        if str(given) == "-":
            if root not in seen:
                seen.add(root)
                yield _source(None, "-", options_of(root))
            continue
        for path in _files(root, seen, options_of, named=True):
            if isinstance(path, InputError):
                yield path
            else:
                outside = path.name if path == root else path.relative_to(root).as_posix()
                yield _source(path, _relative(path, Path.cwd()) or _portable(outside), options_of(path))


def source_key(path: str | Path, root: Path | None = None) -> str:
    """A file's path from ``root``, by default the working directory, however it is spelled.

    For a file elsewhere, a digest stands for its folder: the key is unique, and holds no absolute path.
    """
    path = Path(path)
    inside = _relative(path, root or Path.cwd())
    return inside or f"~{_digest(os.fsencode(path.parent.resolve()))}/{_portable(path.name)}"


def content_key(content: bytes, id: str) -> str:
    """The source of what comes through a pipe, which has no lasting name: its content is its identity."""
    return f"~{_digest(content)}/{id.split('/')[-1]}"


def document_key(document: Document) -> tuple[str, str]:
    """What makes two documents the same: source and id, or the source alone where the id is its path."""
    named_for_file = document.source and document.id.split("/")[-1] == document.source.split("/")[-1]
    return document.source, "" if named_for_file else document.id


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _portable(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def _relative(path: Path, root: Path) -> str | None:
    for located in (path.parent.resolve() / path.name, Path(os.path.normpath(path.absolute()))):
        if located.is_relative_to(root):
            return _portable(located.relative_to(root).as_posix())
    return None


def _files(
    path: Path, seen: set[Path], options_of: Callable[[Path], ReadOptions], *, named: bool
) -> Iterator[Path | InputError]:
    try:
        if (resolved := Path(os.path.realpath(path))) in seen:
            return
        seen.add(resolved)
        known = path.suffix.lower() in {"", *EXTENSIONS, *_NOT_READ}
        if _is_store(path) or _is_part_of_shapefile(path):
            return
        if path.is_dir():
            # "~$" starts the lock files of Office.
            members = sorted(member for member in path.iterdir() if not member.name.startswith((".", "~$")))
            for member in members:
                yield from _files(member, seen, options_of, named=False)
        elif named or ((known or options_of(path).kind) and (path.is_file() or not path.exists())):
            yield path
        else:
            _log.warning("%s: skipped, as its extension is not that of a document", path)
    except OSError as error:
        yield InputError(error.strerror or str(error), path)


def _is_store(path: Path) -> bool:
    return (path / "store.json").is_file() and any(path.glob("generation-*/ledger.sqlite"))


def _is_part_of_shapefile(path: Path) -> bool:
    stem = _SHAPEFILE_PART.sub("", path.name)
    return stem != path.name and any(path.with_name(stem + main).is_file() for main in (".shp", ".SHP"))


def _source(path: Path | None, id: str, options: ReadOptions) -> Source | InputError:
    source = Source(path, id, source_key(path, options.root) if path else id, FileKind.TEXT)
    suffix = path.suffix.lower() if path else ""
    try:
        if suffix in _NOT_READ and not options.kind and path and path.stat():
            raise InputError(f"{suffix} files are not read: {_NOT_READ[suffix]}", path)
        if path is None:
            # Python aborts if it exits while another thread waits on sys.stdin's own buffer.
            stdin = io.BufferedReader(
                cast(io.RawIOBase, getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)), HEAD
            )
            source = replace(source, _stream=stdin)
            if (options.kind or by_signature(stdin.peek())) is FileKind.JSONL:
                return replace(source, kind=FileKind.JSONL)
        if path is None or not path.is_file():
            # A pipe can be read only once.
            with source.open() as stream:
                content = read_bytes(stream, source.label)
            source = Source(path, id, content_key(content, id), FileKind.TEXT, content)
        if options.kind:
            return replace(source, kind=options.kind)
        with source.open() as stream:
            return replace(source, kind=kind_of(stream, EXTENSIONS.get(suffix), options, source.label))
    except OSError as error:
        return InputError(error.strerror or str(error), source.label)
    except InputError as error:
        return error
