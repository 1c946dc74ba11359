"""Reading a ledger: documents, places, claims and conflicts, and the relations that they entail."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, overload

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation
from spatialkg.kg.claims import Claim, Conflict, Node, Origin, RelationClaim, RelativeClaim
from spatialkg.kg.claims.statement import Basis, Finding, Statement, is_part
from spatialkg.kg.closure.entailment import Entailment
from spatialkg.kg.closure.identities import same_places
from spatialkg.kg.closure.placing import entered_placings
from spatialkg.kg.closure.statements import Background, Statements
from spatialkg.kg.identifiers import Graphs, number, relation_iri
from spatialkg.kg.ledger import Ledger, StoredDocument
from spatialkg.kg.project import Project
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer
    from spatialkg.kg.claims.contents import Contents

__all__ = ["Records"]

C = TypeVar("C", bound=Claim)

_CACHED_DOCUMENTS = 32
_REPEATS = 10
"""How many of the claims that make one accepted statement are listed in a conflict."""


class Records:
    """What a store knows, other than its triples. Places are given by IRI, relations as RCC8 masks."""

    def __init__(
        self, ledger: Ledger, background: Background | None = None, folder: Path | None = None
    ) -> None:
        self.ledger, self._background = ledger, background
        self.project = Project(ledger, folder)
        self.settings = ledger.settings()
        self.format = int(self.settings.get("format", 1))
        self.base = self.settings["base"]
        self.graphs = Graphs.under(self.base)
        # These caches do not refer back to the records, which are thus freed with their last user.
        self.iri = lru_cache(1 << 16)(ledger.places.iri)
        self._claims: dict[str, dict[str, Claim]] = {}

    @property
    def layers(self) -> list[str]:
        """The paths of the user's gazetteers with which the store was built."""
        return list(map(str, self.project.layers))

    @cached_property
    def gazetteer(self) -> "Gazetteer":
        """The gazetteer with which the store was built."""
        from spatialkg.gazetteer import Gazetteer

        return self._background.gazetteer if self._background else Gazetteer(self.layers)

    @cached_property
    def statements(self) -> Statements:
        """The relation claims and gazetteer facts, by the ledger's numbers."""
        return Statements(self.ledger, self._background or Background(self.ledger, self.gazetteer))

    @cached_property
    def disputed(self) -> set[Statement]:
        """The statements that are left out of the closure."""
        return self.ledger.units.disputed()

    @cached_property
    def entailment(self) -> Entailment:
        """What the other statements entail."""
        return Entailment(self.ledger, self.statements, self.disputed)

    def documents(self) -> list[StoredDocument]:
        """The documents, by source and id."""
        return self.ledger.documents.all()

    def annotation(self, document_iri: str) -> Annotation:
        """A text's annotation, as corrected by users. Raises ``InputError`` if the store has no such text."""

        item = self.ledger.effective(number(document_iri))
        if item is None or not isinstance(item[0], Annotation):
            raise InputError(f"the store has no text document {document_iri}")
        return item[0]

    def places(self) -> list[str]:
        """The IRIs of all places."""
        return self.ledger.places.iris()

    def place(self, iri: str) -> Node | None:
        """A place of the store."""
        return self._node(number(iri)) if self.iri(number(iri)) else None

    def places_named(self, label: str) -> list[Node]:
        """The places with a label, in any letter case."""
        return list(map(self._node, self.ledger.places.named(label)))

    def geometry(self, iri: str) -> str | None:
        """The WKT that structured input gave a place."""
        return self.ledger.places.geometry(number(iri))

    @overload
    def claims(
        self, document_iri: str | None = None, kind: None = None, *, about: str | None = None
    ) -> Iterator[Claim]: ...
    @overload
    def claims(
        self, document_iri: str | None = None, *, kind: type[C], about: str | None = None
    ) -> Iterator[C]: ...
    def claims(
        self, document_iri: str | None = None, kind: type[Claim] | None = None, *, about: str | None = None
    ) -> Iterator[Claim]:
        """The claims, disputed or not: all, or those of a document, of a kind, or about a place."""
        only, place = (number(each) if each else None for each in (document_iri, about))
        for iri in self.ledger.documents.iris(only=only, about=place, relative=kind is RelativeClaim):
            for claim in self._claims_in(iri).values():
                if isinstance(claim, kind or Claim) and about in (None, claim.subject.iri, claim.object.iri):
                    yield claim

    def conflicts(self, findings: Iterable[Finding] | None = None) -> list[Conflict]:
        """A conflict for each disputed claim, or for each of some ``findings``, in the order of the texts."""
        found = map(self._conflict, self.ledger.findings() if findings is None else findings)
        return sorted(found, key=lambda conflict: [_position(each) for each in conflict.claims])

    def relation(self, a: str, b: str) -> int:
        """The base relations that ``a`` can have to ``b``. Either may be any gazetteer place."""
        return self.entailment.relation(self._number(a), self._number(b))

    def premises(self, a: str, b: str, relations: int) -> tuple[Claim, ...] | None:
        """A minimal set of claims and facts from which ``a`` has one of ``relations`` to ``b``, if any."""
        found = self.entailment.premises(self._number(a), self._number(b), relations)
        return None if found is None else tuple(self.claims_of(statement, 1)[0] for statement in found)

    def separation(self, a: str, b: str) -> int | None:
        """DC, EC or both, if the places are entailed to be discrete."""
        return self.entailment.separation(self._number(a), self._number(b)) or None

    def separated(self, a: str) -> Iterator[tuple[str, int]]:
        """Every place of the store that is entailed to be discrete from ``a``, with its separation."""
        place, unseen = self._number(a), dict(self._relatable)
        for part, _ in self._relatable:
            # Its wholes have been looked up on the way, so they come next, and the first rows come sooner.
            for other in self.entailment.above(part) if part in unseen else ():
                if (iri := unseen.pop(other, None)) and (label := self.entailment.separation(place, other)):
                    yield iri, label

    def is_probable(self, part: int, whole: int) -> bool:
        """Whether the gazetteer counts one place in another without being sure."""
        probable = self.statements.background.upward(part).get(whole, False)
        return probable and self.statements.given(part, whole) not in self.disputed

    def cited_iris(self, statement: Statement, finding: Finding) -> list[str]:
        """The claims that stand for a statement in a conflict: all if it is set aside, else a few."""
        return self.ledger.relations.claim_iris(statement, -1 if statement in finding.lost else _REPEATS)

    def claims_of(self, statement: Statement, limit: int = -1) -> list[Claim]:
        """A statement as claims. A gazetteer fact is one claim, which quotes its own wording."""
        if statement.basis == Basis.CLAIMS:
            return [self._claim(iri) for iri in self.ledger.relations.claim_iris(statement, limit)]
        a, b, label, _ = statement
        first, second = self._node(a), self._node(b)
        if (not is_part(RCC8.converse(label)), second.label) < (not is_part(label), first.label):
            first, second, label = second, first, RCC8.converse(label)
        claim = RelationClaim(
            iri=relation_iri(self.base, a, b, "gazetteer"),
            origin=Origin.GAZETTEER,
            document="gazetteer",
            quote=f"{first.label} {RCC8.describe(label)} {second.label}",
            subject=first,
            object=second,
            relations=label,
        )
        if statement.basis == Basis.MAP:
            source = self.ledger.documents.get(self.statements.parting_maps(a, b)[0])
            assert source
            quote = f"the polygons of {first.label} and {second.label} do not meet"
            apart = f"{source.iri}#apart-{a:016x}-{b:016x}"
            claim = replace(
                claim, iri=apart, origin=Origin.STRUCTURED, document=source.id, quote=quote, measured=True
            )
        return [claim]

    def _conflict(self, finding: Finding) -> Conflict:
        claims = [self._claim(iri) for iri in finding.claims]
        disputed = set(finding.disputed)
        for statement in self._grounds(finding.statements):
            if statement.basis == Basis.CLAIMS:
                cited = [self._claim(iri) for iri in self.cited_iris(statement, finding)]
            else:
                cited = self.claims_of(statement)
            claims += cited
            disputed.update(claim.iri for claim in cited if statement in finding.lost)
        return Conflict(tuple(sorted(claims, key=_position)), frozenset(disputed))

    def _grounds(self, statements: tuple[Statement, ...]) -> Iterator[Statement]:
        for each in statements:
            yield from self.entailment.premises(*each[:3]) or () if each.basis == Basis.INFERENCE else [each]

    def _claim(self, iri: str) -> Claim:
        return self._claims_in(iri.partition("#")[0])[iri]

    def _claims_in(self, document_iri: str) -> dict[str, Claim]:
        claims = self._claims.get(document_iri)
        if claims is None:
            claims = {claim.iri: claim for claim in self.contents(document_iri).claims}
            recent = list(self._claims.items())[-_CACHED_DOCUMENTS:]
            self._claims = dict([*recent, (document_iri, claims)])
        return claims

    def contents(self, document_iri: str) -> "Contents":
        """All that a document states."""
        from spatialkg.kg.claims.interpretation import interpret

        item = self.ledger.effective(number(document_iri))
        if item is None:
            raise InputError(f"the store has no document {document_iri}")
        contents = interpret(item[0], document_iri, self.base, self.gazetteer, basis=item[1])
        contents.claims += same_places(self.ledger, self.gazetteer, contents)
        contents.claims += entered_placings(self.ledger, contents)
        return contents

    def _number(self, iri: str) -> int:
        if not self.iri(number(iri)) and (entry := self.gazetteer.entry_of_iri(iri)):
            return self.statements.background.know(entry)
        return number(iri)

    def _node(self, place: int) -> Node:
        if entry := self.statements.background.entry(place):
            return Node.of(entry)
        return self.ledger.places.node(place)

    @cached_property
    def _relatable(self) -> list[tuple[int, str]]:
        """The places of which anything at all is stated."""
        return self.ledger.places.relatable()


def _position(claim: Claim) -> tuple[bool, str, int, str]:
    return claim.origin is Origin.GAZETTEER, claim.document, claim.start or claim.line or 0, claim.iri
