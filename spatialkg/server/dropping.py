"""Files that are dropped on the page: their copies beside the store, and their build."""

import re
import time
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from spatialkg.errors import InputError, SpatialKGError
from spatialkg.graph import SpatialGraph
from spatialkg.kg.build.progress import account
from spatialkg.kg.ledger.folder import translated
from spatialkg.server.background import BackgroundTask, OutOfTimeError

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
    """A build of copies, in the background. If it is ended after ``seconds``, the next one resumes it."""

    def __init__(
        self,
        changing: Callable[[], AbstractContextManager[SpatialGraph]],
        copies: Copies,
        names: Sequence[str],
        options: Mapping[str, Any],
        *,
        wait: float,
        seconds: float,
    ) -> None:
        self._progress = _Progress()
        self._failures: list[str] = []
        paths = [copies.path(name) for name in dict.fromkeys(names)]
        companions = {each for path in paths for each in _companions(path)}
        paths = [path for path in paths if path not in companions]

        def run() -> None:
            try:
                with changing() as graph:
                    work = partial(_build, graph.path, paths, options, wait)
                    for progress in BackgroundTask[_Progress]("the build", work, seconds).results():
                        self._progress = progress
                    copies.tidy(paths, graph)
            except OutOfTimeError as error:
                self._failures.append(
                    f"{error}. The files and the tagging so far are kept: drop them again to go on, "
                    f"or give {paths[0].parent} to 'spatialkg build', which has no limit"
                )
            except SpatialKGError as error:
                self._failures.append(str(error))

        self._thread = Thread(target=run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """Whether it has yet to end."""
        return self._thread.is_alive()

    def progress(self) -> dict[str, Any]:
        """How far it is; at the end, its ``account``."""
        running, progress = self.running, self._progress
        return asdict(progress) | {"running": running, "errors": [*self._failures, *progress.errors]}


@dataclass
class _Progress:
    stage: str = "Reading"
    share: float = 0.0
    documents: int = 0
    account: str = "Nothing was built."
    errors: list[str] = field(default_factory=list)


class _Reporter:
    """The observer of a build, which sends its progress on."""

    def __init__(self, send: Callable[[_Progress], None]) -> None:
        self._send, self._size, self.progress = send, 1, _Progress()

    def start(self, size: int) -> None:
        self._size = size or 1

    def advance(self, size: int, report: "BuildReport") -> None:
        self.progress.share += size / self._size
        self.progress.documents = report.added + report.unchanged
        self._send(self.progress)

    def refuse(self, error: InputError) -> None:
        if len(self.progress.errors) < _ERRORS_SHOWN:
            self.progress.errors.append(str(error))

    def finish(self) -> None:
        self.progress.stage = "Closing the graph"
        self._send(self.progress)


def _build(
    store: Path | None,
    paths: Sequence[Path],
    options: Mapping[str, Any],
    wait: float,
    send: Callable[[_Progress], None],
) -> None:
    began, reporter = time.perf_counter(), _Reporter(send)
    with SpatialGraph(store, wait=wait) as graph:
        report = graph.build(paths, options=options, observer=reporter)
    send(replace(reporter.progress, account=account(report, time.perf_counter() - began)))


def _companions(path: Path) -> list[Path]:
    """The files that are read with a Shapefile, and not by themselves."""
    return [path.with_suffix(each) for each in _SHAPEFILE_PARTS] if path.suffix == ".shp" else []
