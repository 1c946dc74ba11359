"""An algebra's operations and subclasses as arrays indexed by label, derived from its data file."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spatialkg.reason.calculus import Algebra

__all__ = ["Array", "LookupTables", "tables"]

Array = NDArray[Any]


class LookupTables:
    """Look-up tables for one algebra, each made on first use."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.universal = (1 << len(algebra.bases)) - 1
        self.dtype = np.min_scalar_type(self.universal)
        self.labels = np.arange(self.universal + 1, dtype=self.dtype)

    @cached_property
    def converse(self) -> Array:
        """The converse of each label."""
        return self._unions(self.algebra.converses)

    @cached_property
    def images(self) -> Array:
        """``images[label, base]`` is their composition. Rows are padded to the bits of a label."""
        spare = 8 * self.dtype.itemsize - len(self.algebra.bases)
        return self._unions([row + (0,) * spare for row in self.algebra.composition])

    @cached_property
    def compose(self) -> Array:
        """``compose[first, second]``. Its size is the square of the number of labels."""
        return np.ascontiguousarray(self._unions(self.images.T).T)

    @cached_property
    def hull(self) -> Array:
        """The smallest distributive label around each label: a conjunction of atoms and negated atoms."""
        atoms = self.algebra.atoms.values()
        return self._implied([*atoms, *(self.universal ^ atom for atom in atoms)])

    @cached_property
    def horn(self) -> Array:
        """Whether a label is a conjunction of Horn clauses. Path consistency decides networks of those."""
        bodies = {self.universal}
        for premise in self.algebra.premises:
            bodies |= {body & premise for body in bodies}
        heads = (0, *self.algebra.atoms.values())
        clauses = {self.universal ^ body | head for body in bodies for head in heads}
        horn: Array = self._implied(clauses) == self.labels
        return horn

    @cached_property
    def horn_part(self) -> Array:
        """The Horn label within each label that constrains its neighbours least."""
        horn = self.labels[self.horn]
        return self._best_part(horn[np.argsort(self.breadth[horn], kind="stable")])

    @cached_property
    def base_part(self) -> Array:
        """The base relation within each label that constrains its neighbours least."""
        bases = 1 << np.arange(len(self.algebra.bases))
        return self._best_part(bases[np.argsort(self.breadth[bases], kind="stable")])

    @cached_property
    def breadth(self) -> Array:
        """How little each label constrains: the sizes of its base relations' compositions, summed."""
        sizes = np.bitwise_count(self.algebra.composition).sum(axis=1, dtype=np.float32)
        breadth: Array = self._unions(np.eye(len(sizes))) @ sizes
        return breadth

    def _unions(self, by_base: Sequence[Any] | Array) -> Array:
        """Extend a function of base relations to labels: f(A | B) = f(A) | f(B)."""
        values = np.asarray(by_base, dtype=self.dtype)
        table = np.zeros_like(values[:1])
        for value in values:
            table = np.concatenate([table, table | value])
        return table

    def _implied(self, clauses: Iterable[int]) -> Array:
        """For each label, the conjunction of the clauses that it implies."""
        result = np.full_like(self.labels, self.universal)
        for clause in clauses:
            result[self.labels & clause == self.labels] &= clause
        return result

    def _best_part(self, worst_first: Array) -> Array:
        result = np.zeros_like(self.labels)
        for part in worst_first.tolist():
            result[self.labels & part == part] = part
        return result


@cache
def tables(algebra: Algebra) -> LookupTables:
    """The tables of an algebra."""
    return LookupTables(algebra)
