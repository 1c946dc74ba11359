"""The conflicts that the ledger records, and their graph."""

import json
import sqlite3
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from spatialkg.kg.closure.statements import Basis, Statement, pack, unpack
from spatialkg.kg.naming import number
from spatialkg.kg.quads import describe, iri, literal
from spatialkg.ontology.terms import RDF, SKG

if TYPE_CHECKING:
    from spatialkg.kg.closure.pair_graph import PairGraph
    from spatialkg.kg.store.records import Records

__all__ = ["Finding", "disputes_graph", "findings", "record_clash"]


class Finding(NamedTuple):
    """A conflict among relation statements and other claims, with those of each that it sets aside.

    A clash of whereabouts has one statement, the entailed relation of its places, explained on demand.
    """

    statements: tuple[Statement, ...] = ()
    lost: frozenset[Statement] = frozenset()
    claims: tuple[str, ...] = ()
    disputed: frozenset[str] = frozenset()


def findings(db: sqlite3.Connection) -> list[Finding]:
    """Every conflict. A statement that several units dispute is reported once, in its smallest conflict."""
    smallest: dict[bytes, bytes] = {}
    for statement, conflict in db.execute(
        "SELECT statement, conflict FROM disputes ORDER BY length(conflict), 2"
    ):
        smallest.setdefault(statement, conflict)
    losers: dict[bytes, list[Statement]] = {}
    for statement, conflict in smallest.items():
        losers.setdefault(conflict, []).extend(unpack(statement))
    found = [Finding(tuple(unpack(conflict)), frozenset(lost)) for conflict, lost in losers.items()]
    for claims, disputed, premises in db.execute("SELECT claims, disputed, premises FROM clashes ORDER BY 1"):
        found.append(
            Finding(
                tuple(unpack(premises)),
                frozenset(),
                tuple(json.loads(claims)),
                frozenset(json.loads(disputed)),
            )
        )
    return found


def record_clash(db: sqlite3.Connection, document: int | None, finding: Finding) -> None:
    """Keep a conflict between claims of whereabouts, or between one document's claims of order."""
    row = document, json.dumps(finding.claims), json.dumps(sorted(finding.disputed)), pack(finding.statements)
    db.execute("INSERT INTO clashes VALUES (?, ?, ?, ?)", row)


def disputes_graph(records: "Records", pairs: "PairGraph") -> str:
    """The whole graph of disputes, as N-Quads."""
    return "".join(line for finding in findings(records.db) for line in _conflict(records, pairs, finding))


def _conflict(records: "Records", pairs: "PairGraph", finding: Finding) -> Iterator[str]:
    graph = records.graphs.disputes
    node = f"{records.base}conflict/{number(repr((pack(finding.statements), finding.claims))):016x}"
    involved, lost = list(finding.claims), list(finding.disputed)
    for index, statement in enumerate(finding.statements):
        if statement.basis == Basis.INFERENCE:
            continue
        if statement.basis == Basis.CLAIMS:
            members = records.cited_iris(statement, finding)
        elif pairs.is_stored(statement):
            members = [pairs.node(statement.a, statement.b, "gazetteer")]
        else:
            members = [f"{node}-fact-{index}"]
            yield pairs.unstored(members[0], statement, graph)
        involved += members
        lost += members if statement in finding.lost else ()
    yield describe(node, graph, [(RDF.type, SKG.Conflict), *((SKG.involves, iri(each)) for each in involved)])
    for member in lost:
        yield describe(node, graph, [(SKG.setsAside, iri(member))])
        yield describe(member, graph, [(SKG.disputed, literal(True))])
