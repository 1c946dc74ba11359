"""The triples about a pair of places: what the gazetteer gives, what is accepted, and what is inferred."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, reduce
from operator import and_
from typing import TYPE_CHECKING

from spatialkg.kg.claims.statement import Basis, Pair, Statement, is_part, unpack
from spatialkg.kg.compact import PLACE_RELATIONS, repeated
from spatialkg.kg.identifiers import relation_iri
from spatialkg.kg.quads import describe, holding, link, literal, relation_literal, shared_lines
from spatialkg.ontology.terms import PROV, RDF, SKG
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.kg.rdf.edits import Edits
    from spatialkg.kg.records import Records

__all__ = ["PairGraph"]

_ORIGINS = ("gazetteer", "accepted", "inferred")
_SUBJECT, _OBJECT, _PREMISE = map(str, (SKG.subject, SKG.object, PROV.wasDerivedFrom))
_CLAIMS_PER_LOOKUP = 5
"""So many rows are listed in the time that it takes to look for one pair's."""
_Layer = tuple[str, int, list[str]]
"""An origin that says something of a pair, with its label and its premises."""


class PairGraph:
    """Writes and erases the triples of pairs."""

    def __init__(self, records: "Records", edits: "Edits") -> None:
        self._records, self._edits = records, edits
        self._ledger, self._statements = records.ledger, records.statements
        self._graphs = {origin: getattr(records.graphs, origin) for origin in _ORIGINS}

    def node(self, a: int, b: int, origin: str) -> str:
        """The IRI of the fact that an origin gives of a pair."""
        return relation_iri(self._records.base, a, b, origin)

    def erase(self, pair: Pair, first: str, second: str) -> None:
        """Delete the triples of a pair, given the IRIs of its ends."""
        for origin in _ORIGINS:
            node = self.node(*pair, origin)
            for premise in self._edits.objects(node, PROV.wasDerivedFrom):
                if premise.startswith(node):
                    self._edits.delete(premise)
            self._edits.delete(node)
        self._edits.delete(first, PLACE_RELATIONS, second)
        self._edits.delete(second, PLACE_RELATIONS, first)

    def write(self, pairs: Collection[Pair], *, fresh: bool) -> set[int]:
        """Add the triples of some pairs, and note their containment in the ledger, which may be ``fresh``.

        Returns the places whose containers changed.
        """
        relations = self._ledger.relations
        containment: list[tuple[int, int, str]] = []
        claimed = relations.claimed_pairs(_CLAIMS_PER_LOOKUP * len(pairs))

        def lines() -> Iterator[str]:
            for a, b in sorted(pairs):
                first, second, layers = self._records.iri(a), self._records.iri(b), []
                if first and second:
                    is_claimed = claimed is None or (a, b) in claimed
                    layers = self._layers(a, b, is_claimed)
                    yield from self._lines({a: first, b: second}, layers, is_claimed)
                for part, whole, turn in ((a, b, int), (b, a, RCC8.converse)):
                    origins = [name for name, label, _ in layers if is_part(turn(label))]
                    if origins or not fresh:
                        containment.append((part, whole, origins[0] if origins else ""))

        self._edits.extend(lines())
        if fresh:
            relations.add_containment(containment)
            return {part for part, _, _ in containment}
        return {row[0] for row in containment if relations.set_containment(*row)}

    def _lines(self, iris: dict[int, str], layers: list[_Layer], is_claimed: bool) -> Iterator[str]:
        (a, first), (b, second) = iris.items()
        entry = self._statements.background.entry
        implied = "gazetteer" if entry(a) and entry(b) else "inferred"

        def placed(lines: str, origin: str) -> str:
            return lines if origin == implied else repeated(lines, self._graphs[origin])

        known: tuple[int, ...] = ()
        for origin, label, premises in layers:
            yield self.fact(self.node(a, b, origin), Statement(a, b, label, 0), origin, premises)
            forth = holding(RCC8, label, known)
            back = holding(RCC8, RCC8.converse(label), tuple(map(RCC8.converse, known)))
            yield placed(link(first, forth, second) + link(second, back, first), origin)
            known += (label,)
        for part, whole in ((a, b), (b, a)) if implied == "gazetteer" else ():
            if self._records.is_probable(part, whole):
                yield link(iris[part], [SKG.probablyWithin], iris[whole])
        for subject, name in self._ledger.relations.bearings(a, b) if is_claimed else ():
            yield placed(link(iris[subject], [SKG[name]], second if subject == a else first), "accepted")

    def fact(self, node: str, statement: Statement, origin: str, premises: Iterable[str] = ()) -> str:
        """The lines of a relation fact. Its subject is the part, or else the place with the smaller IRI."""
        a, b, label, _ = statement
        first, second = self._records.iri(a) or "", self._records.iri(b) or ""
        turned = RCC8.converse(label)
        if (not is_part(turned), second) < (not is_part(label), first):
            first, second, label = second, first, turned
        cited = "".join([f" ;\n{_PREMISE} <{each}>" for each in premises])
        return (
            f"<{node}> {_shared_lines(origin, label)}{_SUBJECT} <{first}> ;\n{_OBJECT} <{second}>{cited} .\n"
        )

    def unstored(self, node: str, statement: Statement) -> str:
        """The lines of a fact that is stored only where it is cited, such as that two towns are apart."""
        if statement.basis == Basis.GAZETTEER:
            return self.fact(node, statement, "gazetteer")
        claims = self._records.claims_of(statement)
        lines = self.fact(node, statement, "accepted", [claim.document_iri for claim in claims])
        return lines + describe(node, [(SKG.quote, literal(claims[0].quote))])

    def _layers(self, a: int, b: int, is_claimed: bool) -> list[_Layer]:
        disputed = self._records.disputed
        claimed = (
            [each for each in self._statements.claimed(a, b) if each not in disputed] if is_claimed else []
        )
        derivations = self._ledger.units.derivations(a, b)
        layers: list[_Layer] = []
        given = self._statements.background.statement(a, b) or Statement(a, b, rcc.ANY, Basis.GAZETTEER)
        if self.is_stored(given) or (derivations and not given.label & rcc.DC and given not in disputed):
            layers.append(("gazetteer", given.label, []))
        if claimed:
            supports = [claim for each in claimed for claim in self._ledger.relations.claim_iris(each)]
            layers.append(("accepted", reduce(and_, (each.label for each in claimed)), supports))
        label = reduce(and_, (layer[1] for layer in layers), rcc.ANY)
        premises: dict[Statement, None] = {}
        derived = rcc.ANY
        for narrower, packed in derivations:
            if packed and label & derived & narrower not in (label & derived, 0):
                derived &= narrower
                premises.update(dict.fromkeys(unpack(packed)))
        if label & derived not in (0, rcc.ANY, *(layer[1] for layer in layers)):
            cited = [self._cite(a, b, index, each) for index, each in enumerate(premises)]
            cited += [self.node(a, b, layer[0]) for layer in layers if derived & ~label]
            layers.append(("inferred", label & derived, list(dict.fromkeys(cited))))
        return layers

    def is_stored(self, given: Statement) -> bool:
        """Whether a statement is a gazetteer fact that the graph holds whatever cites it."""
        a, b, label, basis = given
        if basis != Basis.GAZETTEER or given in self._records.disputed or not self._statements.listed(a, b):
            return False
        return not label & rcc.DC or self._records.is_probable(a, b) or self._records.is_probable(b, a)

    def _cite(self, a: int, b: int, index: int, premise: Statement) -> str:
        if premise.basis in (Basis.CLAIMS, Basis.INFERENCE):
            return self.node(
                premise.a, premise.b, "accepted" if premise.basis == Basis.CLAIMS else "inferred"
            )
        if self.is_stored(premise):
            return self.node(premise.a, premise.b, "gazetteer")
        node = f"{self.node(a, b, 'inferred')}-premise-{index}"
        self._edits.insert(repeated(self.unstored(node, premise), self._graphs["inferred"]))
        return node


@cache
def _shared_lines(origin: str, label: int) -> str:
    """The lines that many relation facts have in common."""
    return shared_lines(
        (RDF.type, SKG.Fact),
        (RDF.type, SKG.RelationFact),
        (SKG.origin, SKG[origin]),
        (SKG.rcc8, relation_literal(RCC8, label)),
    )
