"""Disputes and inferences, worked out in small networks so that a change costs only what it touches.

Outside the disjunctive labels that text never gives, a set of RCC8 statements is inconsistent only if some
statement puts a point into places that other statements keep apart, and a point is carried only upwards,
from parts to wholes. So every conflict, and every containment, contact or overlap, lies within one
statement's ends and the places above them. A *unit* is such a network: some seeds, and all that is above
them. There is a unit for

- each grounded place;
- each pair of grounded places that the gazetteer links or that a claim relates;
- each cluster of ungrounded places, with the grounded ones that it reaches. A cluster is closed whole, so
  it is exact for any labels, unless it reaches so many grounded places that it is split into its pairs.

A unit's result depends only on the statements among its members, never on what came before, and the
ledger records its members. So a change redoes a few units, and gives the graph of a build from nothing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from spatialkg import reason
from spatialkg.kg.claims import Origin
from spatialkg.kg.claims.statement import Basis, Pair, Statement, pack
from spatialkg.kg.closure import networks
from spatialkg.kg.closure.statements import Statements
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.units import Derivation, Unit
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.reason import Rank

__all__ = ["MOST_REACHED", "Changes", "UnitUpdater"]

MOST_REACHED = 24
"""The most grounded places in one unit's seeds: the gazetteer is asked about each pair of its members."""


@dataclass(slots=True)
class Changes:
    """What has changed in the ledger since it was last closed."""

    statements: set[Statement] = field(default_factory=set)
    """Statements that came or went, and that units other than their own pair's can see."""
    pairs: set[Pair] = field(default_factory=set)
    """Pairs whose claims or gazetteer facts changed at all."""
    places: set[int] = field(default_factory=set)
    """Grounded places that came or went, and places whose polygons did."""


class UnitUpdater:
    """Brings the ledger's units up to date. ``pairs`` gathers the pairs whose triples may have changed."""

    def __init__(self, ledger: Ledger, statements: Statements, *, infer: bool) -> None:
        self._units = ledger.units
        self._ledger, self._statements, self._infer = ledger, statements, infer
        self._entry = statements.background.entry
        self._rank = cache(self._find_rank)
        self.disputed = self._units.disputed()
        self.pairs: set[Pair] = set()
        self.contested = False
        """Whether a unit with a conflict was among those redone."""

    def update(self, changes: Changes) -> None:
        """Redo the units that ``changes`` touch."""
        stale = self._stale(changes)
        current = set(self._current(stale, changes))
        for home in {seed for unit in current if unit.home is not None for seed in unit.seeds}:
            stale.update(self._units.at_home(home))
        for unit in stale - current:
            self._forget(unit)
            self._record(unit, set())
        contested = {unit for unit in current if not self._settle(unit)}
        before, self.disputed = self.disputed, self._units.disputed()
        flipped = before ^ self.disputed
        self.pairs |= changes.pairs | {(each.a, each.b) for each in flipped}
        if self._infer:
            for unit in contested.union(*map(self._seeing, flipped)):
                self._derive(unit, *self._network(unit))

    def _stale(self, changes: Changes) -> set[Unit]:
        """The stored units whose members, statements or ranks may have changed."""
        stale: set[Unit] = set()
        if self._units.is_empty():
            return stale
        widened = set(changes.places)
        for statement in changes.statements:
            given = self._statements.background.statement(statement.a, statement.b)
            widened.update(statement.parts())
            widened.update(statement._replace(label=statement.label & given.label).parts() if given else ())
            ungrounded = [end for end in (statement.a, statement.b) if not self._entry(end)]
            widened.update(ungrounded)
            if not ungrounded:
                stale.update(self._units.holding_both(statement.a, statement.b))
        for place in widened:
            stale.update(self._units.holding(place))
        for pair in changes.pairs:
            stale.update(self._units.seeded_by(pair))
        return stale.union(self._contested_over(changes.pairs))

    def _contested_over(self, pairs: set[Pair]) -> Iterator[Unit]:
        """The units with a conflict that see one of the pairs: only there does support matter."""
        seen: dict[int, set[int]] = {}
        for a, b in filter(self._ledger.relations.is_visible, pairs):
            seen.setdefault(a, set()).add(b)
        for unit, held in self._units.contested():
            if any(not held.isdisjoint(seen[place]) for place in held & seen.keys()):
                yield unit

    def _current(self, stale: set[Unit], changes: Changes) -> Iterator[Unit]:
        """The units that should now stand where the stale ones and the changes are."""
        pairs = changes.pairs | {unit.seeds for unit in stale if len(unit.seeds) == 2 and unit.home is None}
        places = changes.places | {end for pair in changes.pairs for end in pair if not self._entry(end)}
        for unit in stale:
            places.update(seed for seed in unit.seeds if len(unit.seeds) == 1 or not self._entry(seed))
        yield from (Unit(pair) for pair in pairs if self._needs_unit(*pair))
        seen: set[int] = set()
        for place in places:
            if self._entry(place):
                if self._present(place):
                    yield Unit((place,))
            elif place not in seen and self._statements.at(place):
                own, reached = self._statements.cluster(place)
                seen.update(own)
                if len(reached) <= MOST_REACHED:
                    yield Unit((*own, *reached), own[0])
                else:
                    yield from self._split(own)

    def _split(self, own: list[int]) -> Iterator[Unit]:
        for place in own:
            for other in self._statements.at(place):
                if place <= other or self._entry(other):
                    yield Unit((place, other), place)

    def _needs_unit(self, a: int, b: int) -> bool:
        if not (self._entry(a) and self._entry(b) and self._present(a) and self._present(b)):
            return False
        if self._statements.claimed(a, b):
            return True
        # Containment is covered by the unit of the part.
        given = self._statements.background.statement(a, b)
        return bool(
            given and not given.label & rcc.DC and not given.parts() and self._statements.listed(a, b)
        )

    def _present(self, place: int) -> bool:
        return self._ledger.places.iri(place) is not None

    def _seeing(self, statement: Statement) -> list[Unit]:
        a, b, _, basis = statement
        if basis != Basis.CLAIMS or self._ledger.relations.is_visible((a, b)):
            return self._units.holding_both(a, b)
        return self._units.seeded_by((a, b))

    def _network(self, unit: Unit) -> tuple[dict[int, int], list[Statement]]:
        places = self._statements.above(unit.seeds)
        statements = self._statements.among(places)
        if unit.home is None and len(unit.seeds) == 2:
            statements += [each for each in self._statements.claimed(*unit.seeds) if each not in statements]
        return places, statements

    def _forget(self, unit: Unit) -> None:
        self.contested |= self._units.remove(unit)

    def _settle(self, unit: Unit) -> bool:
        """Record a unit. Returns whether it is consistent; if not, what it infers waits for all disputes."""
        self._forget(unit)
        places, statements = self._network(unit)
        if not networks.is_consistent(places, statements):
            self.contested = True
            self._units.add(unit, places, networks.disputes(places, statements, self._rank))
            return False
        self._units.add(unit, places, {})
        if self._infer:
            self._derive(unit, places, statements)
        return True

    def _derive(self, unit: Unit, places: dict[int, int], statements: Iterable[Statement]) -> None:
        accepted = [each for each in statements if each not in self.disputed]
        rows = {
            (each.a, each.b): (each.a, each.b, each.label, b"")
            for each in accepted
            if each.basis == Basis.GAZETTEER
            and not each.label & rcc.DC
            and not self._statements.listed(each.a, each.b)
        }
        seeds = sum(not self._entry(seed) for seed in unit.seeds) or len(unit.seeds)
        owners = [self._statements.owner(place) for place in places]
        for (a, b, label, _), premises in networks.conclusions(places, accepted, seeds, owners):
            rows[a, b] = a, b, label, pack(premises)
        self._record(unit, set(rows.values()))

    def _record(self, unit: Unit, derivations: set[Derivation]) -> None:
        self.pairs.update((a, b) for a, b, _, _ in self._units.set_derivations(unit, derivations))

    def _find_rank(self, statement: Statement) -> "Rank":
        """By origin, then supporting documents, then confidence."""
        a, b, _, basis = statement
        if basis == Basis.GAZETTEER:
            # Against a user's correction, what is said of a town yields before what is said of its country.
            depth = sum(len(self._statements.background.upward(end)) for end in (a, b))
            return reason.Rank((Origin.GAZETTEER, 0, 0), -float(depth))
        if basis == Basis.MAP:
            return reason.Rank((Origin.STRUCTURED, 1, len(self._statements.parting_maps(a, b))), 1.0)
        origin, measured, documents, confidence = self._ledger.relations.support(statement)
        return reason.Rank((origin, measured, documents), confidence)
