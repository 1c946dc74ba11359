"""What a network is made of, and what it answers with."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spatialkg.files.limits import Limit
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8, Calculus
from spatialkg.reason.lookup_tables import Array, LookupTables, tables

__all__ = [
    "CONSTRAINTS",
    "LISTED_PAIRS",
    "MATRIX_REGIONS",
    "REGIONS",
    "Constraint",
    "ConstraintTable",
    "Pairs",
    "Separation",
]

REGIONS = Limit(20_000_000, "regions", "a network")
CONSTRAINTS = Limit(100_000_000, "constraints", "a network or a .csp file")
MATRIX_REGIONS = Limit(10_000, "regions", "a network that is needed as a full matrix")
LISTED_PAIRS = Limit(100_000_000, "connected pairs", "a closure or scenario")


class Constraint(NamedTuple):
    """That ``source`` has one of the base relations in ``label`` to ``target``."""

    source: int
    target: int
    label: int


@dataclass(frozen=True, eq=False)
class Separation:
    """That its members are pairwise discrete (or, with the label DC, disconnected).

    It says nothing of the ``exempt`` pairs. It is one constraint, and costs no more than its lists.
    """

    members: Sequence[int] | Array
    label: int = rcc.DISCRETE
    exempt: Sequence[tuple[int, int]] | Array = ()

    @cached_property
    def regions(self) -> Array:
        """The members, sorted and distinct."""
        return np.array(sorted(set(np.asarray(self.members).tolist())), dtype=np.int64)

    @cached_property
    def exempt_pairs(self) -> Array:
        """The exempt pairs of members, a row each."""
        return _pairs_within(np.asarray(self.exempt, dtype=np.int64).reshape(-1, 2), self.regions)

    def pairs(self) -> Iterator[tuple[int, int]]:
        """The pairs that it separates."""
        exempt = set(map(tuple, np.sort(self.exempt_pairs).tolist()))
        return (pair for pair in combinations(self.regions.tolist(), 2) if pair not in exempt)

    def among(self, regions: Array) -> "Separation":
        """What it says of some sorted regions, which are renumbered by their positions."""
        exempt = regions.searchsorted(_pairs_within(self.exempt_pairs, regions))
        return Separation(np.flatnonzero(_found(regions, self.regions)), self.label, exempt)


def _found(values: Array, ordered: Array) -> Array:
    found: Array = ordered.searchsorted(values, "right") > ordered.searchsorted(values)
    return found


def _pairs_within(pairs: Array, ordered: Array) -> Array:
    for column in (0, 1):
        pairs = pairs[_found(pairs[:, column], ordered)]
    return pairs


@dataclass(frozen=True, eq=False)
class Pairs:
    """Labelled pairs in order, each with ``source < target``."""

    sources: Array
    targets: Array
    labels: Array

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Constraint]:
        return map(Constraint, self.sources.data, self.targets.data, self.labels.data)

    @classmethod
    def of(cls, matrix: Array, omit: int) -> "Pairs":
        """The entries above a matrix's diagonal, other than ``omit``."""
        sources, targets = np.nonzero(np.triu(matrix != omit, 1))
        return cls(sources, targets, matrix[sources, targets])

    def matrix(self, size: int) -> Array:
        """A scenario as the upper half of a matrix, in which the pairs that it leaves out are DC."""
        MATRIX_REGIONS.check(size)
        matrix = np.full((size, size), rcc.DC, dtype=self.labels.dtype)
        matrix[self.sources, self.targets] = self.labels
        return matrix


@dataclass(frozen=True, eq=False)
class ConstraintTable:
    """Constraints as columns. The row of a separation holds the universal label."""

    size: int
    calculus: Calculus
    sources: Array
    targets: Array
    labels: Array
    separations: Mapping[int, Separation] = field(default_factory=dict)

    @classmethod
    def of(
        cls, size: int, constraints: Iterable[Constraint | Separation], calculus: Calculus
    ) -> "ConstraintTable":
        """The table of some constraints; a ValueError if one does not fit the size or the calculus."""
        cells: list[int] = []
        separations = {}
        for index, constraint in enumerate(constraints):
            if isinstance(constraint, Separation):
                if calculus.algebra is not RCC8.algebra or constraint.label not in (rcc.DC, rcc.DISCRETE):
                    raise ValueError("a separation's label is RCC8's DC, or DC and EC")
                _check_range(constraint.regions, size, "region")
                separations[index] = constraint
                cells += (0, 0, calculus.universal)
            else:
                cells += constraint
        sources, targets, labels = np.array(cells, dtype=np.int64).reshape(-1, 3).T
        table = cls.of_columns(size or bool(separations), sources, targets, labels, calculus)
        return replace(table, size=size, separations=separations)

    @classmethod
    def of_columns(
        cls, size: int, sources: ArrayLike, targets: ArrayLike, labels: ArrayLike, calculus: Calculus
    ) -> "ConstraintTable":
        """The table of three columns, which are checked and copied."""
        REGIONS.check(size)
        sources, targets, labels = np.asarray(sources), np.asarray(targets), np.asarray(labels)
        if not len(sources) == len(targets) == len(labels):
            raise ValueError("sources, targets and labels differ in length")
        CONSTRAINTS.check(len(labels))
        _check_range(sources, size, "region")
        _check_range(targets, size, "region")
        _check_range(labels, calculus.universal + 1, "label")
        dtype = tables(calculus.algebra).dtype
        return cls(size, calculus, sources.astype(np.int32), targets.astype(np.int32), labels.astype(dtype))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int) -> Constraint | Separation:
        index = range(len(self))[index]
        return self.separations.get(index) or self.edge(index)

    def edge(self, index: int) -> Constraint:
        """The row at an index."""
        return Constraint(self.sources.item(index), self.targets.item(index), self.labels.item(index))

    def edges(self) -> Iterator[tuple[int, Constraint]]:
        """Every constraint with its index, separations pair by pair."""
        for index in range(len(self)):
            if separation := self.separations.get(index):
                yield from ((index, Constraint(*pair, separation.label)) for pair in separation.pairs())
            else:
                yield index, self.edge(index)

    @property
    def tables(self) -> LookupTables:
        """The look-up tables of its calculus."""
        return tables(self.calculus.algebra)

    @cached_property
    def binary_labels(self) -> Array:
        """The labels, with that of a region to itself made universal if it holds and empty if not."""
        labels, loops = self.labels.copy(), self.sources == self.targets
        labels[loops] = np.where(labels[loops] & self.calculus.identity, self.calculus.universal, 0)
        return labels

    def nondistributive(self) -> list[int]:
        """The constraints whose labels are outside the distributive subalgebra."""
        outside = self.tables.hull != self.tables.labels
        indexes: list[int] = np.flatnonzero(outside[self.binary_labels]).tolist()
        return indexes

    def unfolded(self) -> "ConstraintTable":
        """The table with each separation written out pair by pair. Indexes are not kept."""
        if not self.separations:
            return self
        return self.of(self.size, (edge for _, edge in self.edges()), self.calculus)

    def plus(self, constraint: Constraint) -> "ConstraintTable":
        """The table with one more row."""
        columns = zip((self.sources, self.targets, self.labels), constraint, strict=True)
        sources, targets, labels = (np.append(column, column.dtype.type(cell)) for column, cell in columns)
        return replace(self, sources=sources, targets=targets, labels=labels)

    def without(self, indexes: Iterable[int]) -> "ConstraintTable":
        """The table in which some constraints say nothing. The others keep their indexes."""
        dropped = set(indexes)
        labels = self.labels.copy()
        labels[list(dropped)] = self.calculus.universal
        kept = {index: separation for index, separation in self.separations.items() if index not in dropped}
        return replace(self, labels=labels, separations=kept)

    def exempting(self, index: int, pair: tuple[int, int]) -> "ConstraintTable":
        """The table in which a separation says nothing of one more pair."""
        separation = self.separations[index]
        separation = replace(separation, exempt=np.vstack([separation.exempt_pairs, pair]))
        return replace(self, separations={**self.separations, index: separation})

    def excerpt(self, indexes: Sequence[int], also: Iterable[int] = ()) -> tuple["ConstraintTable", Array]:
        """Some constraints as a table of their own, and the regions that its numbers stand for.

        Members of a separation that no other constraint mentions are left out, unless they are in
        ``also``: they can lie far from everything.
        """
        rows = np.array(indexes, dtype=np.intp)
        sources, targets = self.sources[rows], self.targets[rows]
        plain = np.array([index not in self.separations for index in indexes], dtype=bool)
        regions = np.array(
            sorted({*sources[plain].tolist(), *targets[plain].tolist(), *also}), dtype=np.int64
        )
        sources, targets = (
            regions.searchsorted(ends * plain).astype(np.int32) for ends in (sources, targets)
        )
        separations = {
            row: self.separations[indexes[row]].among(regions) for row in np.flatnonzero(~plain).tolist()
        }
        table = ConstraintTable(len(regions), self.calculus, sources, targets, self.labels[rows], separations)
        return table, regions


def _check_range(values: Array, stop: int, what: str) -> None:
    if len(values) and not 0 <= values.min() <= values.max() < stop:
        raise ValueError(f"a {what} is outside 0..{stop - 1}")
