"""A constraint network, and the questions that can be put to it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import index as integer
from threading import Lock

from numpy.typing import ArrayLike

from spatialkg.errors import SpatialKGError
from spatialkg.reason.calculus import RCC8, Calculus
from spatialkg.reason.constraints import Constraint, ConstraintTable, Pairs, Separation
from spatialkg.reason.deadline import TIME_LIMIT, Deadline
from spatialkg.reason.dense import DenseNetwork
from spatialkg.reason.explanation import Derivation, derive, minimal_conflict
from spatialkg.reason.lookup_tables import Array
from spatialkg.reason.solvers import RegionSolver, RelationQuery, Solver, solver_for

__all__ = ["InconsistentError", "Network"]


class InconsistentError(SpatialKGError):
    """A question that has no answer, because the network contradicts itself."""


class Network:
    """Constraints on the regions ``0`` to ``size - 1``, each known by its position in the list.

    A network never changes, and threads may share it. Its answers are complete: a question that takes
    over ``time_limit`` seconds raises ``UndecidedError`` and is never guessed at. Those about relations
    raise ``InconsistentError`` if the network is inconsistent.

    >>> from spatialkg.reason import rcc
    >>> network = Network(3, [Constraint(0, 1, rcc.NTPP), Constraint(1, 2, rcc.EC)])
    >>> RCC8.names(network.relation(0, 2))
    ('DC',)
    """

    def __init__(
        self,
        size: int,
        constraints: Iterable[Constraint | Separation] = (),
        calculus: Calculus = RCC8,
        *,
        time_limit: float = TIME_LIMIT,
    ) -> None:
        self.table = ConstraintTable.of(size, constraints, calculus)
        self.time_limit = time_limit
        self._solver: Solver | None = None
        self._lock = Lock()

    @classmethod
    def from_arrays(
        cls,
        size: int,
        sources: ArrayLike,
        targets: ArrayLike,
        labels: ArrayLike,
        calculus: Calculus = RCC8,
        *,
        time_limit: float = TIME_LIMIT,
    ) -> "Network":
        """The network of constraints given as three columns."""
        return cls.from_table(
            ConstraintTable.of_columns(size, sources, targets, labels, calculus), time_limit
        )

    @classmethod
    def from_table(cls, table: ConstraintTable, time_limit: float = TIME_LIMIT) -> "Network":
        """The network of a table."""
        network = cls(0, time_limit=time_limit)
        network.table = table
        return network

    @property
    def size(self) -> int:
        """The number of regions."""
        return self.table.size

    @property
    def calculus(self) -> Calculus:
        """The calculus of its labels."""
        return self.table.calculus

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, index: int) -> Constraint | Separation:
        return self.table[index]

    def is_consistent(self) -> bool:
        """Whether regions exist that satisfy every constraint."""
        with self._decided() as (solver, _):
            return solver.core is None

    def conflict(self) -> tuple[int, ...] | None:
        """Constraints that are inconsistent, and are not if any one is left out. None if there are none.

        >>> from spatialkg.reason import rcc
        >>> claims = [Constraint(0, 1, rcc.NTPP), Constraint(1, 2, rcc.EC), Constraint(0, 1, rcc.DC)]
        >>> Network(3, claims).conflict()
        (0, 2)
        """
        with self._decided() as (solver, deadline):
            return None if solver.core is None else minimal_conflict(self.table, solver.core, deadline)

    def relation(self, source: int, target: int) -> int:
        """Exactly the base relations that ``source`` has to ``target`` in some solution.

        The relation of ``target`` to ``source`` is its converse. Raises ``ValueError`` for an unknown region.
        """
        with self._solved() as (solver, deadline):
            return int(
                solver.relations(RelationQuery(self._region(source), self._region(target), deadline))[0]
            )

    def row(self, source: int) -> Array:
        """The exact relation of ``source`` to each region."""
        with self._solved() as (solver, deadline):
            return solver.relations(RelationQuery(self._region(source), None, deadline))

    def informative(self) -> Pairs:
        """The pairs of regions that cannot be disconnected, with their relations. Needs no full matrix.

        It is exact if all labels are in D41. With others it is sound, and may lack what follows only
        by cases.
        """
        with self._solved() as (solver, deadline):
            if not isinstance(solver, RegionSolver):
                raise ValueError(f"{self.calculus.name} has no disconnected pairs to leave out")
            return solver.informative(deadline)

    def scenario(self) -> Pairs:
        """One solution, as a base relation for each pair. Disconnected regions are not listed."""
        with self._solved() as (solver, deadline):
            return solver.scenario(deadline)

    def closure(self) -> Array | None:
        """The algebraic closure as a full matrix, or None if a label becomes empty.

        A network may have a closure and still be inconsistent.
        """
        deadline, dense = Deadline(self.time_limit), DenseNetwork(self.table)
        return dense.labels if dense.close(deadline) else None

    def explain(self, source: int, target: int, label: int) -> Derivation | None:
        """Why the relation of ``source`` to ``target`` lies in ``label``; None if it need not.

        >>> from spatialkg.reason import rcc
        >>> network = Network(3, [Constraint(0, 1, rcc.NTPP), Constraint(1, 2, rcc.EC)])
        >>> network.explain(0, 2, rcc.DC).premises, network.explain(0, 2, rcc.EC)
        ((0, 1), None)
        """
        claim = Constraint(self._region(source), self._region(target), integer(label))
        with self._solved() as (solver, deadline):
            core = solver.premises(claim._replace(label=self.calculus.complement(label)), deadline)
        return None if core is None else derive(self.table, claim, sorted(core), deadline)

    def _region(self, region: int) -> int:
        if not 0 <= region < self.size:
            raise ValueError(f"region {region} is outside 0..{self.size - 1}")
        return integer(region)

    @contextmanager
    def _decided(self) -> Iterator[tuple[Solver, Deadline]]:
        with self._lock:
            deadline = Deadline(self.time_limit)
            self._solver = self._solver or solver_for(self.table, deadline)
            yield self._solver, deadline

    @contextmanager
    def _solved(self) -> Iterator[tuple[Solver, Deadline]]:
        with self._decided() as (solver, deadline):
            if solver.core is not None:
                raise InconsistentError("the network is inconsistent")
            yield solver, deadline
