"""The ledger's units, the small networks that are closed one by one, with their disputes and inferences."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from spatialkg.kg.claims.statement import Finding, Statement, pack, unpack
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.topic import Tables, pack_numbers, unpack_numbers

__all__ = ["Derivation", "Unit", "UnitTables"]

Derivation = tuple[int, int, int, bytes]
"""Two places, a label that they are inferred to have, and its packed premises."""


class Unit(NamedTuple):
    """Some seeds, which stand for themselves and all the places above them."""

    seeds: tuple[int, ...]
    home: int | None = None
    """An ungrounded seed, by which the units of a cluster are found."""

    @property
    def id(self) -> int:
        """Its number in the ledger."""
        return number(repr(self.seeds))


class UnitTables(Tables):
    """What ``closure.units`` has worked out."""

    def add(
        self, unit: Unit, members: Collection[int], lost: Mapping[Statement, Iterable[Statement]]
    ) -> None:
        """Add a unit, with the conflict of each statement that it sets aside."""
        id = unit.id
        self._insert("units", [(id, unit.home, pack_numbers(unit.seeds), pack_numbers(members))])
        self._insert("members", ((place, id) for place in members))
        self._insert("disputes", ((id, pack([each]), pack(conflict)) for each, conflict in lost.items()))

    def remove(self, unit: Unit) -> bool:
        """Delete a unit, but not its derivations. Returns whether it had a conflict."""
        id = unit.id
        for members in self._column("DELETE FROM units WHERE id = ? RETURNING members", id):
            rows = ((place, id) for place in unpack_numbers(members))
            self._db.executemany("DELETE FROM members WHERE place = ? AND unit = ?", rows)
            return self._change("DELETE FROM disputes WHERE unit = ?", id) > 0
        return False

    def is_empty(self) -> bool:
        """Whether there is no unit yet."""
        return not self._exists("SELECT 1 FROM units LIMIT 1")

    def seeded_by(self, seeds: tuple[int, ...]) -> list[Unit]:
        """The unit with these seeds, if there is one."""
        return self._units("WHERE id = ?", Unit(seeds).id)

    def at_home(self, home: int) -> list[Unit]:
        """The units that are found by an ungrounded place."""
        return self._units("WHERE home = ?", home)

    def holding(self, place: int) -> list[Unit]:
        """The units of which a place is a member."""
        return self._units("JOIN members ON unit = id WHERE place = ?", place)

    def holding_both(self, a: int, b: int) -> list[Unit]:
        """The units of which two places are members."""
        condition = """WHERE id IN (SELECT unit FROM members first JOIN members second USING (unit)
                       WHERE first.place = ? AND second.place = ?)"""
        return self._units(condition, a, b)

    def contested(self) -> Iterator[tuple[Unit, set[int]]]:
        """The units with a conflict, each with its members."""
        query = "SELECT seeds, home, members FROM units WHERE id IN (SELECT unit FROM disputes)"
        for seeds, home, members in self._db.execute(query):
            yield Unit(unpack_numbers(seeds), home), set(unpack_numbers(members))

    def disputed(self) -> set[Statement]:
        """The statements that any unit sets aside."""
        return {unpack(packed)[0] for packed in self._column("SELECT DISTINCT statement FROM disputes")}

    def findings(self) -> list[Finding]:
        """The conflicts. A statement that several units dispute is reported once, in its smallest."""
        smallest: dict[bytes, bytes] = {}
        query = "SELECT statement, conflict FROM disputes ORDER BY length(conflict), 2"
        for statement, conflict in self._db.execute(query):
            smallest.setdefault(statement, conflict)
        losers: dict[bytes, list[Statement]] = {}
        for statement, conflict in smallest.items():
            losers.setdefault(conflict, []).extend(unpack(statement))
        return [Finding(tuple(unpack(conflict)), frozenset(lost)) for conflict, lost in losers.items()]

    def derivations(self, a: int, b: int) -> list[tuple[int, bytes]]:
        """The labels that units infer of a pair, with their packed premises, the fewest premises first."""
        query = """SELECT DISTINCT label, premises FROM derivations WHERE a = ? AND b = ?
                   ORDER BY length(premises), premises, label"""
        return self._rows(query, min(a, b), max(a, b))

    def set_derivations(self, unit: Unit, derivations: set[Derivation]) -> set[Derivation]:
        """Replace what a unit infers. Returns the derivations that came or went."""
        id = unit.id
        before: set[Derivation] = set(
            self._rows("SELECT a, b, label, premises FROM derivations WHERE unit = ?", id)
        )
        if before != derivations:
            self._change("DELETE FROM derivations WHERE unit = ?", id)
            self._insert("derivations", ((id, *row) for row in derivations))
        return before ^ derivations

    def _units(self, condition: str, *values: int) -> list[Unit]:
        rows = self._rows(f"SELECT seeds, home FROM units {condition}", *values)
        return [Unit(unpack_numbers(seeds), home) for seeds, home in rows]
