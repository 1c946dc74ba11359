"""Files that are dropped on the page: their copies beside the store, and their build."""

import re
import time
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from spatialkg.errors import InputError, SpatialKGError
from spatialkg.graph import SpatialGraph
from spatialkg.kg.build.progress import account
from spatialkg.kg.ledger.folder import translated

if TYPE_CHECKING:
    from spatialkg.kg.build.pipeline import BuildReport

__all__ = ["Copies", "DroppedBuild"]

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')
_ERRORS_SHOWN = 100
_SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")


class Copies:
    """The folder ``STORE.files``. A later ``build`` can read its files again, as it can any other source."""

    def __init__(self, store: Path) -> None:
        self._folder = store.with_name(f"{store.name}.files")

    def keep(self, name: str, content: bytes) -> str:
        """Copy a file, and give the copy's name. Another file of the same name is never replaced."""
        first = self.path(name)
        with translated(self._folder, "copy a file for"):
            self._folder.mkdir(exist_ok=True)
            for number in count(1):
                path = first.with_stem(f"{first.stem} ({number})") if number > 1 else first
                try:
                    with path.open("xb") as out:
                        out.write(content)
                except FileExistsError:
                    if path.read_bytes() != content:
                        continue
                break
        return path.name

    def path(self, name: str) -> Path:
        """Where the copy of a name is. Whatever the name holds, that is in the folder."""
        return self._folder / (_UNSAFE.sub("_", unicodedata.normalize("NFC", name)) or "_")

    def tidy(self, paths: Sequence[Path], graph: SpatialGraph) -> None:
        """Delete those of ``paths`` that are copies, and from which the store has no document."""
        sources = {each.source for each in graph.documents()}
        used = {path.resolve() for path in map(graph.snapshot.project.path_of, sources) if path}
        for path in map(Path.resolve, paths):
            if path.parent == self._folder and path not in used:
                for each in (path, *_companions(path)):
                    each.unlink(missing_ok=True)


class DroppedBuild:
    """A build of copies, which runs in a thread and follows its own progress."""

    def __init__(
        self,
        changing: Callable[[], AbstractContextManager[SpatialGraph]],
        copies: Copies,
        names: Sequence[str],
        options: Mapping[str, Any],
    ) -> None:
        self._size = self._done = self._documents = 0
        self._stage, self._account = "Reading", ""
        self._errors: list[str] = []
        paths = [copies.path(name) for name in dict.fromkeys(names)]
        companions = {each for path in paths for each in _companions(path)}
        paths = [path for path in paths if path not in companions]

        def run() -> None:
            began = time.perf_counter()
            try:
                with changing() as graph:
                    report = graph.build(paths, options=options, observer=self)
                    copies.tidy(paths, graph)
                self._account = account(report, time.perf_counter() - began)
            except SpatialKGError as error:
                self._errors.append(str(error))

        self._thread = Thread(target=run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """Whether it has yet to end."""
        return self._thread.is_alive()

    def progress(self) -> dict[str, Any]:
        """How far it is; at the end, its ``account``."""
        return {
            "running": self.running,
            "stage": self._stage,
            "share": self._done / (self._size or 1),
            "documents": self._documents,
            "account": self._account or "Nothing was built.",
            "errors": self._errors[:_ERRORS_SHOWN],
        }

    def start(self, size: int) -> None:
        """Note the size of the input."""
        self._size = size

    def advance(self, size: int, report: "BuildReport") -> None:
        """Note how much more of it is done."""
        self._done += size
        self._documents = report.added + report.unchanged

    def refuse(self, error: InputError) -> None:
        """Note an unreadable document."""
        self._errors.append(str(error))

    def finish(self) -> None:
        """Note that all is read."""
        self._stage = "Closing the graph"


def _companions(path: Path) -> list[Path]:
    """The files that are read with a Shapefile, and not by themselves."""
    return [path.with_suffix(each) for each in _SHAPEFILE_PARTS] if path.suffix == ".shp" else []
