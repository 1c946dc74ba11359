"""What the accepted statements entail of any two places, worked out on demand."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from spatialkg.kg.claims.statement import Statement, is_part, unpack
from spatialkg.kg.closure import networks
from spatialkg.kg.closure.statements import Statements
from spatialkg.kg.closure.units import MOST_REACHED
from spatialkg.kg.ledger import Ledger
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.reason import Network

__all__ = ["Entailment"]

_SMALL_STORE = 40
"""A store of at most this many places is reasoned over whole."""
_Context = tuple[dict[int, int], list[Statement], "Network"]


class Entailment:
    """Relations between the ledger's places."""

    def __init__(self, ledger: Ledger, statements: Statements, disputed: set[Statement]) -> None:
        self._ledger, self._statements, self._disputed = ledger, statements, disputed
        self.above = lru_cache(1 << 17)(self._above)
        self._network = lru_cache(8)(self._build)
        self._clusters: dict[int, frozenset[int]] = {}

    def relation(self, a: int, b: int) -> int:
        """The base relations that ``a`` can have to ``b``."""
        if a == b:
            return rcc.EQ
        places, _, network = self._context(a, b)
        label = network.relation(places[a], places[b])
        return self._stated(a, b, label) or label

    def premises(self, a: int, b: int, label: int) -> list[Statement] | None:
        """A minimal set of statements from which the relation of ``a`` to ``b`` lies within ``label``."""
        if a == b:
            return [] if label & rcc.EQ else None
        places, statements, network = self._context(a, b)
        if derivation := network.explain(places[a], places[b], label):
            return [statements[index] for index in derivation.premises]
        return next(([each] for each in self._accepted(a, b) if not each.seen_from(a) & ~label), None)

    def separation(self, a: int, b: int) -> int | None:
        """DC, EC or both if the places are entailed to be discrete.

        Places are discrete only if two of their containers are stated to be, so no network is needed,
        unless the store has labels that call for reasoning by cases.
        """
        label = self.relation(a, b) if self._by_cases(a, b) else self._through_containers(a, b)
        if label == rcc.DISCRETE and self._is_derived_connected(a, b):
            return rcc.EC
        return None if label & ~rcc.DISCRETE else label

    def _is_derived_connected(self, a: int, b: int) -> bool:
        return any(not label & rcc.DC for label, _ in self._ledger.units.derivations(a, b))

    def _through_containers(self, a: int, b: int) -> int:
        first, second = self.above(a), self.above(b)
        if a in second or b in first:
            return rcc.ANY
        label = rcc.ANY
        # Outermost first: those pairs recur, so they are cached, and they most often settle the matter.
        for outer, up in reversed(first.items()):
            for other, down in reversed(second.items()):
                if outer in second or other in first:
                    continue
                between = self._stated(outer, other, rcc.ANY)
                if not between & ~rcc.DISCRETE:
                    label &= RCC8.compose(RCC8.compose(up, between), RCC8.converse(down))
                    if label == rcc.DC:
                        return label
        return self._stated(a, b, label) or label

    def _above(self, place: int) -> dict[int, int]:
        """A place's relation to itself and to each place that holds it, innermost first."""
        found, pending = {place: rcc.EQ}, [place]
        for part in pending:
            for whole in self._statements.containers(part):
                step = self._stated(part, whole, rcc.ANY)
                known = found.get(whole, rcc.ANY)
                if is_part(step) and (label := known & RCC8.compose(found[part], step)) not in (known, 0):
                    found[whole] = label
                    pending.append(whole)
        return found

    def _accepted(self, a: int, b: int) -> Iterator[Statement]:
        at = self._statements.at
        for statement in (self._statements.given(a, b), *at(a).get(b, ()), *at(b).get(a, ())):
            if statement and statement not in self._disputed:
                yield statement

    def _stated(self, a: int, b: int, label: int) -> int:
        for statement in self._accepted(a, b):
            label &= statement.seen_from(a)
        return label

    def _context(self, a: int, b: int) -> _Context:
        """A network that holds all that bears on a pair: their clusters, and whatever connects them."""
        seeds = self._everything or self._cluster(a)
        for place in (
            a,
            b,
            *(
                end
                for _, packed in self._ledger.units.derivations(a, b)
                for each in unpack(packed)
                for end in each[:2]
            ),
        ):
            if place not in seeds:
                seeds |= self._cluster(place) if place in (a, b) else {place}
        return self._network(seeds)

    def _build(self, seeds: frozenset[int]) -> _Context:
        places = self._statements.above(sorted(seeds))
        statements = [each for each in self._statements.among(places) if each not in self._disputed]
        return places, statements, networks.network(places, statements)

    def _cluster(self, place: int) -> frozenset[int]:
        if place not in self._clusters and not self._statements.background.entry(place):
            own, reached = self._statements.cluster(place)
            if len(reached) > MOST_REACHED:
                self._clusters.update({member: frozenset([member]) for member in own})
            else:
                self._clusters.update(dict.fromkeys(own, frozenset([*own, *reached])))
        return self._clusters.get(place) or frozenset([place])

    @cached_property
    def _everything(self) -> frozenset[int]:
        places = self._ledger.places.some(_SMALL_STORE + 1)
        return frozenset(places if len(places) <= _SMALL_STORE else ())

    def _by_cases(self, a: int, b: int) -> bool:
        return bool(self._disjunctive) and any(
            not self._disjunctive.isdisjoint(self._cluster(end)) for end in (a, b)
        )

    @cached_property
    def _disjunctive(self) -> frozenset[int]:
        """The ends of claims whose labels are no conjunction of the algebra's atoms or their negations."""
        atoms = [*RCC8.algebra.atoms.values()]
        literals = [*atoms, *map(RCC8.complement, atoms)]
        disjunctive = []
        for label in range(1, rcc.ANY):
            hull = rcc.ANY
            for literal in literals:
                hull &= rcc.ANY if label & ~literal else literal
            disjunctive += [label] if hull != label else []
        return self._ledger.relations.ends_of(disjunctive)
