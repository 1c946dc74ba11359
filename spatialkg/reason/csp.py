"""GQR's ``.csp`` format: a header ``N #name``, lines ``i j ( REL ... )``, and a full stop."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit
from spatialkg.reason.calculus import RCC8, Calculus
from spatialkg.reason.constraints import CONSTRAINTS, REGIONS, ConstraintTable
from spatialkg.reason.deadline import TIME_LIMIT
from spatialkg.reason.kernels import Kernel, expect, subroutine
from spatialkg.reason.lookup_tables import Array, tables
from spatialkg.reason.network import Network

__all__ = ["CSP_BYTES", "Problem", "parse_csp"]

CSP_BYTES = Limit(4_000_000_000, "bytes", "a .csp file")

# By calculus: GQR's spellings, which are written unless the input used one of the names that they replace.
_GQR_SPELLINGS = {"rcc5": {"DR": "DC", "PPI": "PPC", "EQ": "="}}

_INDEX = r"(-?[0-9]+)"
_HEADER = re.compile(r"([0-9]+)\s*(?:#(.*))?")
_CONSTRAINT = re.compile(rf"{_INDEX}[\s,]+{_INDEX}[\s,]*\(([^()#]*)\)\s*(?:#.*)?")
_NAME = re.compile(r"[^\s,]+")
_DIGITS = 9
_NEWLINE, _HASH, _OPEN, _CLOSE, _ZERO, _NINE = b"\n#()09"

_BLANK, _COMMA, _END = range(3)
_CLASSES = np.maximum(np.frombuffer(bytes(range(256)).lower(), np.uint8), _END)
"""By byte: one of those three, or, for what can be part of a name, the byte in lower case."""
_CLASSES[list(b" \t\r")], _CLASSES[list(b",")], _CLASSES[list(b"\n)")] = _BLANK, _COMMA, _END


@dataclass(frozen=True, eq=False)
class Problem:
    """One network of a ``.csp`` file."""

    name: str
    network: Network
    lines: Array
    """The line of each constraint."""
    spellings: Mapping[str, str]
    """How to write the relations that are not written by their own names."""

    def format_label(self, label: int) -> str:
        """A label as the file would write it."""
        names = (self.spellings.get(name, name) for name in self.network.calculus.names(label))
        return " ".join(("(", *names, ")"))

    def format_matrix(self, matrix: Array) -> Iterator[str]:
        """The ``.csp`` text of a matrix, a row at a time: the pairs ``i < j`` that are not universal."""
        size, universal = len(matrix), self.network.calculus.universal
        numbers = np.array([f"{region} " for region in range(size)], dtype=object)
        labels = np.array([f"{self.format_label(label)}\n" for label in range(universal)], dtype=object)
        yield f"{size - 1} #{self.name}\n"
        for region, row in enumerate(matrix):
            others = region + 1 + np.flatnonzero(row[region + 1 :] != universal)
            pieces = [numbers[region]] * (3 * len(others))
            pieces[1::3], pieces[2::3] = numbers[others].tolist(), labels[row[others]].tolist()
            yield "".join(pieces)
        yield ".\n"


class _Names(NamedTuple):
    """A calculus's spellings, each as the number that its lower-case bytes make, and whether it was read."""

    codes: Array
    masks: Array
    used: Array


class _Rows(NamedTuple):
    sources: Array
    targets: Array
    labels: Array
    lines: Array


def parse_csp(
    text: str | Iterable[str],
    calculus: Calculus = RCC8,
    source: object = None,
    *,
    time_limit: float = TIME_LIMIT,
) -> list[Problem]:
    """The networks in a text, which may come in blocks of whole lines.

    Anything but comments and blank lines around them is an InputError.

    >>> (problem,) = parse_csp("2 #nested\\n0 1 ( TPP )\\n1 2 ( NTPP )\\n.\\n")
    >>> problem.format_label(problem.network.relation(0, 2))
    '( NTPP )'
    """
    reader = _Reader(calculus, source)
    for block in [text] if isinstance(text, str) else text:
        reader.read(block.removesuffix("\n").encode(errors="replace") + b"\n")
    if not reader.headers:
        raise InputError("it holds no network, which starts with a line such as '9 #name'", source)
    rows, spellings, problems = reader.rows(), reader.spellings(), []
    ends = [*(first for _, _, first in reader.headers[1:]), len(rows.lines)]
    for (name, size, first), end in zip(reader.headers, ends, strict=True):
        sources, targets, labels, lines = (column[first:end] for column in rows)
        table = ConstraintTable(size, calculus, sources, targets, labels)
        problems.append(Problem(name, Network.from_table(table, time_limit), lines, spellings))
    return problems


class _Reader:
    def __init__(self, calculus: Calculus, source: object) -> None:
        self._calculus, self._source = calculus, source
        spellings = [*calculus.relations, *calculus.aliases]
        self._names = _Names(
            np.array([_code(name) for name in spellings], dtype=np.int64),
            np.array([calculus.mask(name) for name in spellings], dtype=np.int64),
            np.zeros(len(spellings), dtype=bool),
        )
        self._types: tuple[Any, ...] = (np.int32, np.int32, tables(calculus.algebra).dtype, np.uint32)
        self._columns = [bytearray() for _ in self._types]  # They grow in place, unlike arrays.
        self._line, self._count, self._bytes = 1, 0, 0
        self._size = 0
        """That of the network being read; 0 between networks."""
        self.headers: list[tuple[str, int, int]] = []
        """Each network's name, size and first row."""

    def read(self, data: bytes) -> None:
        """Take in some lines."""
        self._bytes += len(data)
        CSP_BYTES.check(self._bytes, self._source)
        expect(2 * self._bytes)
        rows = _Rows(*(np.empty(data.count(b"("), dtype) for dtype in self._types))
        octets, position, count = np.frombuffer(data, np.uint8), 0, 0
        while True:
            position, self._line, count = _scan(
                octets, _CLASSES, position, self._line, self._size, self._names, rows, count
            )
            if position == len(data):
                break
            end = data.index(b"\n", position)
            try:
                count += self._read_line(data[position:end].decode().strip(), rows, count)
            except InputError as error:
                raise type(error)(error.cause, self._source, self._line) from None
            position, self._line = end + 1, self._line + 1
        self._count += count
        CONSTRAINTS.check(self._count, self._source)
        for column, cells in zip(self._columns, rows, strict=True):
            column.extend(cells[:count].data)

    def rows(self) -> _Rows:
        """The constraints of all the networks."""
        return _Rows(*map(np.frombuffer, self._columns, self._types))

    def spellings(self) -> Mapping[str, str]:
        """GQR's names for relations, unless the text used one of those that they replace."""
        gqr = _GQR_SPELLINGS.get(self._calculus.name, {})
        used = self._names.codes[self._names.used].tolist()
        return {} if any(_code(name) in used for name in gqr) else gqr

    def _read_line(self, content: str, rows: _Rows, row: int) -> bool:
        """Take in a line that the scanner has left, and say whether it filled a row."""
        if not content or content[0] == "#":
            return False
        if not self._size:
            name, self._size = _header(content)
            self.headers.append((name, self._size, self._count + row))
            return False
        if content.partition("#")[0].rstrip() == ".":
            self._size = 0
            return False
        cells = (*_constraint(content, self._size, self._calculus, self._names), self._line)
        for column, cell in zip(rows, cells, strict=True):
            column[row] = cell
        return True


def _code(name: str) -> int:
    return int.from_bytes(name.casefold().encode())


def _header(content: str) -> tuple[str, int]:
    match = _HEADER.fullmatch(content)
    if not match:
        raise InputError(f"expected the highest region's number, as in '9 #name', not {content[:60]!r}")
    size = _number(match[1]) + 1
    REGIONS.check(size)
    return (match[2] or "").strip(), size


def _constraint(content: str, size: int, calculus: Calculus, names: _Names) -> tuple[int, int, int]:
    match = _CONSTRAINT.fullmatch(content)
    if not match:
        example = f"0 1 ( {' '.join(list(calculus.relations)[:2])} )"
        raise InputError(f"expected a constraint such as '{example}', or a closing '.', not {content[:60]!r}")
    for index in match.group(1, 2):
        if index[0] == "-" or _number(index) >= size:
            raise InputError(f"there is no region {index[:20]}: the header allows 0 to {size - 1}")
    words = set(_NAME.findall(match[3]))
    label = calculus.mask(*sorted(words))
    for word in words:
        names.used[names.codes == _code(word)] = True
    return _number(match[1]), _number(match[2]), label


def _number(digits: str) -> int:
    """The number, or a smaller one that is still past every limit."""
    return int(digits.lstrip("0")[: _DIGITS + 1] or 0)


@subroutine
def _skip(data: Array, classes: Array, at: int, last: int) -> int:
    """The first position from ``at`` on whose byte has a class after ``last``."""
    while classes[data[at]] <= last:
        at += 1
    return at


@Kernel
def _scan(
    data: Array, classes: Array, position: int, line: int, size: int, names: _Names, rows: _Rows, count: int
) -> tuple[int, int, int]:
    """Read constraints that are written in ASCII into ``rows``, up to the first line that is not one.

    Returns that line's position and number, and the rows filled.
    """
    while position < len(data):
        at = _skip(data, classes, position, _BLANK)
        source = target = label = 0
        for _ in range(2):
            first, source, target = at, target, 0
            while _ZERO <= data[at] <= _NINE and target < size:
                target = 10 * target + data[at] - _ZERO
                at += 1
            if at == first or target >= size:
                return position, line, count
            at = _skip(data, classes, at, _COMMA)
        if data[at] != _OPEN:
            break
        at = _skip(data, classes, at + 1, _COMMA)
        while data[at] != _CLOSE:
            code = name = 0
            while classes[data[at]] > _END and code < 1 << 48:
                code = code << 8 | classes[data[at]]
                at += 1
            while names.codes[name] != code:
                name += 1
                if name == len(names.codes):
                    return position, line, count
            names.used[name] = True
            label |= names.masks[name]
            at = _skip(data, classes, at, _COMMA)
        at = _skip(data, classes, at + 1, _BLANK)
        if data[at] != _NEWLINE and data[at] != _HASH:
            break
        while data[at] != _NEWLINE:
            at += 1
        rows.sources[count], rows.targets[count] = source, target
        rows.labels[count], rows.lines[count] = label, line
        position, line, count = at + 1, line + 1, count + 1
    return position, line, count
