"""Fetching GeoNames' dumps, so that a broken transfer goes on where it stopped."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus
from pathlib import Path

import requests

from spatialkg.errors import InputError, StoreError
from spatialkg.gazetteer.entry import Kind
from spatialkg.gazetteer.importers import check_output, import_layer
from spatialkg.gazetteer.lookup import Gazetteer
from spatialkg.gazetteer.writer import Record

__all__ = ["Transfer", "download_layer", "dump_names"]

Transfer = Callable[[str, int, int | None], None]
"""Is told a file's name, how many of its bytes have come, and how many there are if the server says."""

_ALL = "allCountries"
_ATTEMPTS = 3
"""How many transfers in a row may fail without bringing a byte."""
_TIMEOUT_S = 30
_CHUNK_BYTES = 1 << 16
_BROKEN = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def dump_names(countries: Iterable[str]) -> list[str]:
    """The dumps that hold some countries, given by name or ISO code, or as "all".

    >>> dump_names(["Kenya", "ug", "KEN"])
    ['KE', 'UG']
    """
    gazetteer, names = Gazetteer(), []
    for country in countries:
        if country.casefold() == "all":
            return [_ALL]
        namesakes = (match.entry for match in gazetteer.lookup(country.upper()))
        if not (code := next((each.country for each in namesakes if each.kind is Kind.COUNTRY), None)):
            raise InputError(f"no country is called {country[:60]!r}: give a name, an ISO code or 'all'")
        names.append(code)
    return list(dict.fromkeys(names))


def download_layer(
    dumps: Iterable[str],
    output: str | os.PathLike[str],
    server: str,
    *,
    transfer: Transfer = lambda *_: None,
    progress: Callable[[Iterator[Record]], Iterable[Record]] = iter,
) -> int:
    """Fetch ``dumps`` from the address ``server``, import them as ``output``, and count the places.

    What has come waits in a folder beside ``output`` until it is imported, so calling again after an
    ``InputError`` or an interruption resumes.
    """
    target = Path(output)
    check_output(target)
    folder = target.with_name(f".{target.name}.download")
    files = [folder / f"{name}.zip" for name in dumps]
    try:
        folder.mkdir(exist_ok=True)
        for file in files:
            if not file.exists():
                _fetch(f"{server.rstrip('/')}/{file.name}", file, transfer)
    except OSError as error:
        raise StoreError(f"{folder}: cannot be written: {error.strerror}") from error
    finally:
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
    try:
        count = import_layer(files, target, progress=progress)
    except InputError as error:
        for file in files:
            if error.source == str(file):
                file.unlink()  # Or every later attempt would read the same damaged copy.
        raise
    shutil.rmtree(folder)
    return count


def _fetch(url: str, file: Path, transfer: Transfer) -> None:
    part = _Part(file)
    failures = longest = 0
    while True:
        try:
            part.extend(url, transfer)
        except _BROKEN as error:
            failures, longest = (0 if part.size > longest else failures + 1), max(longest, part.size)
            if failures == _ATTEMPTS:
                advice = "; run the command again to resume" if part.size else ""
                raise InputError(f"the download failed ({type(error).__name__}){advice}", url) from error
        except requests.RequestException as error:
            raise InputError(f"cannot be downloaded: {error}", url) from error
        else:
            part.path.replace(file)
            return


class _Part:
    """The bytes of a file that have come, and the version of it that they belong to."""

    def __init__(self, file: Path) -> None:
        self.name = file.name
        self.path = file.with_suffix(".part")
        self._version = file.with_suffix(".version")

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def extend(self, url: str, transfer: Transfer) -> None:
        """Ask for the rest. A server whose file has changed since, as GeoNames' do daily, sends it whole."""
        headers = {"Accept-Encoding": "identity"}
        if self.size and self._version.exists() and (version := self._version.read_text(encoding="latin-1")):
            headers |= {"Range": f"bytes={self.size}-", "If-Range": version}
        with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_S) as response:
            if "Range" in headers and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                self.path.unlink()
                return self.extend(url, transfer)
            response.raise_for_status()
            resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
            with self.path.open("ab" if resumed else "wb") as file:
                if not resumed:
                    version = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
                    self._version.write_text(version, encoding="latin-1")
                length = response.headers.get("Content-Length", "")
                total = file.tell() + int(length) if length.isdecimal() else None
                for chunk in response.iter_content(_CHUNK_BYTES):
                    file.write(chunk)
                    transfer(self.name, file.tell(), total)
        return None
