"""GQR's ``.csp`` format: a header ``N #name``, lines ``i j ( REL ... )``, and a full stop."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spatialkg.errors import InputError
from spatialkg.reason.calculus import RCC8, Calculus
from spatialkg.reason.constraints import REGIONS
from spatialkg.reason.deadline import TIME_LIMIT
from spatialkg.reason.kernels import Kernel, expect
from spatialkg.reason.lookup_tables import Array
from spatialkg.reason.network import Network

__all__ = ["Problem", "parse_csp"]

# By calculus: GQR's spellings, which are written unless the input used one of the names that they replace.
_GQR_SPELLINGS = {"rcc5": {"DR": "DC", "PPI": "PPC", "EQ": "="}}

_INDEX = r"(-?[0-9]+)"
_HEADER = re.compile(r"([0-9]+)\s*(?:#(.*))?")
_CONSTRAINT = re.compile(rf"{_INDEX}[\s,]+{_INDEX}[\s,]*\(([^()#]*)\)\s*(?:#.*)?")
_NAME = re.compile(r"[^\s,]+")
_DIGITS = 9
_NEWLINE, _SPACE, _OPEN, _CLOSE, _ZERO, _NINE = b"\n ()09"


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
    """A calculus's spellings, each with its ASCII bytes packed into a number, and whether it was read."""

    codes: Array
    masks: Array
    used: Array


def parse_csp(
    text: str, calculus: Calculus = RCC8, source: object = None, *, time_limit: float = TIME_LIMIT
) -> list[Problem]:
    """The networks in a text. Anything but comments and blank lines around them is an InputError.

    >>> (problem,) = parse_csp("2 #nested\\n0 1 ( TPP )\\n1 2 ( NTPP )\\n.\\n")
    >>> problem.format_label(problem.network.relation(0, 2))
    '( NTPP )'
    """
    data = text.encode(errors="replace") + b"\n"
    expect(2 * len(data))
    spellings = [*calculus.relations, *calculus.aliases]
    names = _Names(
        np.array([int.from_bytes(name.encode()) for name in spellings], dtype=np.int64),
        np.array([calculus.mask(name) for name in spellings], dtype=np.int64),
        np.zeros(len(spellings), dtype=bool),
    )
    rows = np.empty((data.count(b"("), 4), dtype=np.int32)
    headers: list[tuple[str, int, int]] = []
    size = position = count = 0
    line = 1
    while True:
        position, line, count = _scan(np.frombuffer(data, np.uint8), position, line, size, names, rows, count)
        if position == len(data):
            break
        end = data.index(b"\n", position)
        content = data[position:end].decode().strip()
        try:
            if not content or content[0] == "#":
                pass
            elif not size:
                name, size = _header(content)
                headers.append((name, size, count))
            elif content.partition("#")[0].rstrip() == ".":
                size = 0
            else:
                rows[count] = (*_constraint(content, size, calculus, names), line)
                count += 1
        except InputError as error:
            raise type(error)(error.cause, source, line) from None
        position, line = end + 1, line + 1
    if not headers:
        raise InputError("it holds no network, which starts with a line such as '9 #name'", source)
    gqr = _GQR_SPELLINGS.get(calculus.name, {})
    written = {} if any(names.used[spellings.index(name)] for name in gqr) else gqr
    problems = []
    for (name, size, first), last in zip(
        headers, [*(header[2] for header in headers[1:]), count], strict=True
    ):
        sources, targets, labels, lines = rows[first:last].T
        network = Network.from_arrays(size, sources, targets, labels, calculus, time_limit=time_limit)
        problems.append(Problem(name, network, lines.copy(), written))
    return problems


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
        names.used[names.codes == int.from_bytes(word.upper().encode())] = True
    return _number(match[1]), _number(match[2]), label


def _number(digits: str) -> int:
    """The number, or a smaller one that is still past every limit."""
    return int(digits.lstrip("0")[: _DIGITS + 1] or 0)


@Kernel
def _scan(
    data: Array, position: int, line: int, size: int, names: _Names, rows: Array, count: int
) -> tuple[int, int, int]:
    """Read constraints that are plainly written into ``rows``, up to the first line that is not one.

    Returns that line's position and number, and the rows filled.
    """
    while position < len(data):
        at, label = position, 0
        source = target = 0
        for _ in range(2):
            while data[at] == _SPACE:
                at += 1
            first, source, target = at, target, 0
            while _ZERO <= data[at] <= _NINE and target < size:
                target = 10 * target + data[at] - _ZERO
                at += 1
            if at == first or target >= size or data[at] != _SPACE:
                return position, line, count
        if data[at + 1] != _OPEN:
            break
        at += 2
        while data[at] == _SPACE and data[at + 1] != _CLOSE:
            code, at = 0, at + 1
            while data[at] > _SPACE and code < 1 << 48:
                code = code << 8 | data[at]
                at += 1
            name = 0
            while names.codes[name] != code:
                name += 1
                if name == len(names.codes):
                    return position, line, count
            names.used[name] = True
            label |= names.masks[name]
        if data[at] != _SPACE or data[at + 2] != _NEWLINE:
            break
        rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = source, target, label, line
        position, line, count = at + 3, line + 1, count + 1
    return position, line, count
