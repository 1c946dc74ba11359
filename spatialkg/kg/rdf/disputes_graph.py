"""The graph of the conflicts that the ledger records."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spatialkg.kg.claims.statement import Basis, Finding, pack
from spatialkg.kg.identifiers import number
from spatialkg.kg.quads import describe, iri, literal
from spatialkg.ontology.terms import RDF, SKG

if TYPE_CHECKING:
    from spatialkg.kg.rdf.pair_graph import PairGraph
    from spatialkg.kg.records import Records

__all__ = ["disputes_graph"]


def disputes_graph(records: "Records", pairs: "PairGraph") -> str:
    """The whole graph of disputes, as TriG."""
    return "".join(
        line for finding in records.ledger.findings() for line in _conflict(records, pairs, finding)
    )


def _conflict(records: "Records", pairs: "PairGraph", finding: Finding) -> Iterator[str]:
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
            yield pairs.unstored(members[0], statement)
        involved += members
        lost += members if statement in finding.lost else ()
    yield describe(node, [(RDF.type, SKG.Conflict), *((SKG.involves, iri(each)) for each in involved)])
    for member in lost:
        yield describe(node, [(SKG.setsAside, iri(member))])
        yield describe(member, [(SKG.disputed, literal(True))])
