"""The files of a build, set against those that the store knows: options, moves and exports."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.readers import FileKind, Reading, ReadOptions, Source, source_key, walk
from spatialkg.kg.build.likeness import Likeness
from spatialkg.kg.build.options import Options, decoded, encoded, merged, read_options, tagging_part
from spatialkg.kg.build.source_contents import contents_of
from spatialkg.kg.claims.passages import passages_of
from spatialkg.kg.exports import holds_only_events, recognise
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.folder import Folder
from spatialkg.kg.ledger.sources import Resident, SourceRow
from spatialkg.kg.project import digest_of_file, relative_path
from spatialkg.kg.store.preparation import citation
from spatialkg.kg.store.revision import Revision

__all__ = ["Input", "Survey"]


_PROBES = 3
"""With how many vanished files' options a new file is read, to see whether it is one of them."""


@dataclass(slots=True)
class Input:
    """A file to build."""

    source: Source
    options: dict[str, Any]
    is_export: bool = False
    former: str | None = None
    """The key of a vanished file that is much like it, and whose options and corrections it inherits."""
    replaces: bool = False
    """Whether it is surely that file, so that its documents take the place of the other's."""


class Survey:
    """``given`` options override those that a file has had or, if ``afresh``, replace them all."""

    def __init__(self, revision: Revision, given: Options, *, afresh: bool = False) -> None:
        self._revision, self._project, self._given, self._afresh = revision, revision.project, given, afresh
        self._root: Path = given.get("root") or self._project.root
        self._rows, self._citations = self._project.files, revision.ledger.sources.citations()
        self._digest = cache(digest_of_file)
        self._keys: set[str] = set()
        self.residents: dict[str, list[Resident]] = defaultdict(list)
        """The documents that the store had before the build, by source."""
        for resident in revision.ledger.sources.residents():
            self.residents[resident.source].append(resident)
        self._stored = {(source, each.id) for source, held in self.residents.items() for each in held}
        self.has_gone = cache(lambda key: key not in self._keys and self._project.has_gone(key))

    def inputs(self, paths: Iterable[str | Path]) -> list[Input | InputError]:
        """The files that ``paths`` name, or why they cannot be read. The store notes their options."""
        paths, store = list(paths), self._project.folder
        options_of = cache(self._options_of)
        found = list(
            walk(paths, lambda path: self.reading(options_of(path)), exclude=[store] if store else [])
        )
        self._keys = {each.key for each in found if isinstance(each, Source)}
        named = {Path(each) for each in paths}
        results = [
            Input(each, options_of(each.path or Path("-")), self._is_export(each, named))
            if isinstance(each, Source)
            else each
            for each in found
        ]
        inputs = [each for each in results if isinstance(each, Input) and not each.is_export]
        self._find_moves([each for each in inputs if self._is_new(each.source)])
        for each in inputs:
            if each.source.path is None and each.source.key != "-":
                each.options = self._with_given(self._rows.get(each.source.key))
            self._recover_date(each)
        self._remember(inputs, [path for path in named if path.is_dir()])
        return results

    def reading(self, options: Options) -> ReadOptions:
        """How to read a file with these options."""
        return read_options({**options, "root": self._root})

    def is_copy(self, reading: Reading) -> bool:
        """Whether a record is the exported annotation of a document that the store has, had, or is given."""
        origin, document = reading.copy_of, reading.document
        is_established = document.source in self._rows and (document.source, document.id) in self._stored
        if origin is None or origin == document.source or is_established:
            return False
        return origin in self._keys or citation(Document(document.id, "", origin)) in self._citations

    def passages(self, resident: Resident) -> frozenset[int]:
        """What a stored document says."""
        return self._revision.ledger.sources.passages(number(resident.iri))

    def _options_of(self, path: Path) -> dict[str, Any]:
        """A file keeps its options under any name, and a new one has those that were given for its folder."""
        if str(path) == "-" or self._afresh or not self._rows:
            return merged(self._given)
        row = self._rows.get(source_key(path, self._root))
        if row is None:
            twins = sorted(
                self._by_digest.get(self._digest(path), ()), key=lambda each: _name(each.key) != path.name
            )
            row = next(filter(self._has_left, twins), None)
        return self._with_given(row or self._folder_row(path.parent))

    def _has_left(self, row: SourceRow) -> bool:
        """Whether a file's content has left its old name, so that another with it is no mere copy."""
        path = self._project.path_of(row.key)
        return path is None or self._digest(path) != row.digest

    def _with_given(self, row: SourceRow | None) -> dict[str, Any]:
        return merged(decoded(row.options, self._project) if row and not self._afresh else {}, self._given)

    def _folder_key(self, folder: Path) -> str:
        return source_key(folder / "_", self._root).removesuffix("_")

    def _folder_row(self, folder: Path) -> SourceRow | None:
        folders = (folder.resolve(), *folder.resolve().parents) if self._folders else ()
        return next(filter(None, (self._folders.get(self._folder_key(each)) for each in folders)), None)

    @cached_property
    def _folders(self) -> dict[str, SourceRow]:
        return {key: row for key, row in self._rows.items() if key[-1:] in ("", "/")}

    @cached_property
    def _by_digest(self) -> dict[str | None, list[SourceRow]]:
        rows: dict[str | None, list[SourceRow]] = defaultdict(list)
        for row in self._rows.values():
            if row.digest:
                rows[row.digest].append(row)
        return dict(rows)

    def _is_export(self, source: Source, named: set[Path]) -> bool:
        """Only another store's graph is built, and only if it is or once was named."""
        if source.path is None and source.key == "-":
            return False  # A stream of records, which cannot be read twice.
        if self._is_answer(source):
            return True
        try:
            with source.open() as stream:
                export = recognise(stream)
        except OSError:
            return False
        if export is None:
            return False
        under_base = any(iri.startswith(f"{self._revision.base}document/") for iri in export.documents)
        is_own = not self._citations.isdisjoint(map(number, export.documents))
        is_own |= under_base and not export.sources.isdisjoint(self._keys)
        is_wanted = (source.path or Path("-")) in named or source.key in self._rows
        return is_own or not export.documents or not is_wanted

    def _is_answer(self, source: Source) -> bool:
        """Whether a file that was never a source is the answer to a question, or a layer of events."""
        if source.path is None or source.key in self._rows:
            return False
        store, digest = self._project.folder, self._digest(source.path)
        if store and digest and Folder(store).is_answer(digest):
            return True
        return source.kind is FileKind.LAYERS and holds_only_events(source.path)

    def _is_new(self, source: Source) -> bool:
        return source.key not in self.residents and bool(source.path and self._digest(source.path))

    def _find_moves(self, new: list[Input]) -> None:
        vanished = {key for key in self.residents if self.has_gone(key) is not False} if new else set()
        for by_name in (True, False):
            for each in new:
                rows = (
                    self._by_digest.get(self._digest(each.source.path or Path()), ())
                    if not each.former
                    else ()
                )
                keys = (row.key for row in rows if not by_name or _name(row.key) == _name(each.source.key))
                if key := next(filter(vanished.__contains__, keys), None):
                    self._succeed(each, key, replaces=True)
                    vanished.remove(key)
        if vanished and (unmatched := [each for each in new if not each.former]):
            self._find_edited(unmatched, vanished)

    def _find_edited(self, new: list[Input], vanished: set[str]) -> None:
        """Pair files that were edited as well as moved, or that a store of format 1 knew."""
        said = {key: frozenset().union(*map(self.passages, self.residents[key])) for key in sorted(vanished)}
        likeness = Likeness(said)
        matches = []
        for each in new:
            for options in self._probes(each, vanished):
                passages, dates = self._read(each.source, options)
                for key in likeness.alike(passages):
                    score = len(said[key] & passages) / len(said[key] | passages)
                    same = self._is_same_file(
                        key, each.source, said[key] <= passages, dates - {options.get("date")}
                    )
                    if same or self.has_gone(key):
                        matches.append(((same, score, _name(key) == _name(each.source.key)), key, each))
        for (same, _, _), key, each in sorted(matches, key=lambda match: match[0], reverse=True):
            if key in vanished and not each.former:
                self._succeed(each, key, replaces=same)
                vanished.remove(key)

    def _is_same_file(self, key: str, source: Source, holds_all: bool, dates: set[str | None]) -> bool:
        """Yesterday's report is much like today's, so likeness alone must not cost the store a text."""
        old = self.residents[key]
        old_dates, dates = {each.date for each in old} - {None}, dates - {None}
        if old_dates and dates and old_dates.isdisjoint(dates):
            return False
        is_table = len(old) > 1 or (old[0].structured and source.structured)
        return holds_all or (bool(self.has_gone(key)) and (is_table or _name(key) == _name(source.key)))

    def _probes(self, new: Input, vanished: set[str]) -> Iterator[dict[str, Any]]:
        suffix = PurePosixPath(new.source.key).suffix
        theirs = (self._with_given(row) for row in self._distinct_rows.get(suffix, ()) if row.key in vanished)
        yield new.options
        yield from islice(
            (each for each in theirs if self.reading(each) != self.reading(new.options)), _PROBES
        )

    @cached_property
    def _distinct_rows(self) -> dict[str, list[SourceRow]]:
        """For each extension, a vanished file for each set of options."""
        rows: dict[str, dict[str, SourceRow]] = defaultdict(dict)
        for key, row in self._rows.items():
            if key in self.residents and self.has_gone(key) is not False:
                rows[PurePosixPath(key).suffix].setdefault(json.dumps(row.options), row)
        return {suffix: list(each.values()) for suffix, each in rows.items()}

    def _read(self, source: Source, options: Options) -> tuple[frozenset[int], set[str | None]]:
        passages: set[int] = set()
        dates: set[str | None] = set()
        for item in contents_of(
            self._under(source, options), self._revision.gazetteer, self.reading(options)
        ):
            if not isinstance(item, InputError):
                passages |= passages_of(item.document if isinstance(item, Reading) else item)
                dates.add(item.document.date if isinstance(item, Reading) else None)
        return frozenset(passages), dates

    def _under(self, source: Source, options: Options) -> Source:
        """What a file holds can depend on its options."""
        again = next(walk([source.path or "-"], self.reading(options)))
        return replace(again, id=source.id) if isinstance(again, Source) else source

    def _succeed(self, new: Input, key: str, *, replaces: bool) -> None:
        new.former, new.replaces = key, replaces
        is_inside = not key.startswith("~") and not new.source.key.startswith("~")
        if replaces and is_inside and self.has_gone(key) is None:
            self._project.confirm_root()
            self._project.remember_root()
            self.has_gone.cache_clear()
        if row := self._rows.get(key):
            options = self._with_given(row)
            if self.reading(options) != self.reading(new.options):
                new.source = self._under(new.source, options)
            new.options = options

    def _recover_date(self, each: Input) -> None:
        """Format 1 kept no options, but a date that a document has and its file lacks was given."""
        key = each.former or each.source.key
        dates = {resident.date for resident in self.residents.get(key, ())} - {None}
        is_file = each.source.path and self._digest(each.source.path)
        if key in self._rows or not dates or not is_file or "date" in each.options or self._afresh:
            return
        _, own = self._read(each.source, each.options)
        if None in own and len(given := dates - own) == 1:
            each.options = merged(each.options, {"date": given.pop()})

    def _remember(self, inputs: list[Input], folders: list[Path]) -> None:
        rows: dict[str, SourceRow] = {}
        for each in inputs:
            rows |= {row.key: row for row in self._moved_folders(each)}
            digest = self._digest(each.source.path) if each.source.path else None
            path = relative_path(each.source.path, self._root) if each.source.path and digest else None
            rows[each.source.key] = SourceRow(
                each.source.key, path, digest, encoded(each.options, self._project)
            )
        known = self._folders | rows
        for folder in folders if self._given or self._afresh else ():
            key, path = self._folder_key(folder), relative_path(folder / "_", self._root).removesuffix("_")
            inner = [
                row for row in known.values() if row.key[-1:] == "/" and (row.path or "").startswith(path)
            ]
            own = known.get(key) or self._folder_row(folder)
            for row in (*inner, SourceRow(key, path, None, own.options if own else {})):
                # A date is a fact about the documents at hand, and not about those that come later.
                options = merged(self._with_given(row), {"date": None})
                rows[row.key] = row._replace(options=encoded(options, self._project))
        for row in rows.values():
            if row != self._rows.get(row.key):
                self._revision.ledger.sources.set(row)
                self._revision.changed |= row.key in self.residents or row.key[-1:] in ("", "/")
        held = {} if self._afresh else decoded(self._project.options, self._project)
        latest = encoded(merged(held, tagging_part(self._given)), self._project)
        self._revision.changed |= self._project.remember_options(latest)

    def _moved_folders(self, each: Input) -> Iterator[SourceRow]:
        """The options of the vanished folders around a moved file, under the folders' new names."""
        old = self._project.path_of(each.former) if each.former and each.replaces and self._folders else None
        if old and each.source.path:
            for was, now in zip(old.parents, each.source.path.absolute().parents, strict=False):
                if was.exists():
                    break
                key = self._folder_key(now)
                if (row := self._folders.get(self._folder_key(was))) and key not in self._folders:
                    yield SourceRow(
                        key, relative_path(now / "_", self._root).removesuffix("_"), None, row.options
                    )


def _name(key: str) -> str:
    return key.rpartition("/")[2]
