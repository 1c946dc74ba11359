"""Keeps declarations on their entities and places while documents are edited, moved or retagged."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from spatialkg.extract.annotation import Annotation, Entity
from spatialkg.kg.claims import Node
from spatialkg.kg.claims.claimset import ClaimSet, Referent
from spatialkg.kg.claims.interpretation import interpret
from spatialkg.kg.identifiers import folded, number
from spatialkg.kg.ledger import Ledger

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Declarations", "rebased"]

_ENTITY = "#entity-"


class Declarations:
    """The declarations that were made without a file. ``revised`` gathers those to be stored again."""

    def __init__(self, ledger: Ledger, gazetteer: "Gazetteer") -> None:
        self._ledger, self._gazetteer = ledger, gazetteer
        self.revised: dict[str, ClaimSet] = {}

    def note(self, iri: str, declaration: ClaimSet | None) -> None:
        """A declaration has been added, or has gone."""
        self.revised.pop(iri, None)
        if "_all" in self.__dict__:
            self._all.pop(iri, None)
            self._all.update({iri: declaration} if declaration else {})

    def cite(self, iri: str, id: str) -> bool:
        """Whether any declaration names a document."""
        return any(
            referent.document == id or (referent.iri or "").startswith(f"{iri}#")
            for declaration in self._all.values()
            for identity in declaration.identities
            for referent in (identity.first, identity.second)
        )

    def follow(self, old_iri: str, old: Annotation, new_iri: str, new: Annotation) -> None:
        """Point the declarations about a document's entities and places at those of its successor."""

        places = self._places_followed(old_iri, old, new_iri, new)

        def followed(referent: Referent) -> Referent:
            if referent.iri in places:
                return places[referent.iri]
            document, _, index = (referent.iri or "").partition(_ENTITY)
            if document == old_iri and index.isdecimal() and int(index) < len(old.entities):
                entity = old.entities[int(index)]
                if (successor := _successor(entity, old, new)) is None:
                    return Referent(name=entity.name, document=new.document.id)
                return Referent(iri=f"{new_iri}{_ENTITY}{successor}")
            if (
                referent.document == old.document.id
                and len(self._ledger.documents.with_id(old.document.id)) < 2
            ):
                return replace(referent, document=new.document.id)
            return referent

        for iri, declaration in self._all.items():
            if (revised := _mapped(declaration, followed)) != declaration:
                self._all[iri] = self.revised[iri] = revised

    def _places_followed(
        self, old_iri: str, old: Annotation, new_iri: str, new: Annotation
    ) -> dict[str, Referent]:
        """Each of a document's own places, as the successor's of the same label and rank among namesakes."""
        before, after = self._own_places(old_iri, old), self._own_places(new_iri, new)
        followed = {}
        for label, nodes in before.items():
            heirs = after.get(label, [])
            for rank, node in enumerate(nodes):
                by_name = Referent(name=node.label, document=new.document.id)
                followed[node.iri] = Referent(iri=heirs[rank].iri) if len(heirs) == len(nodes) else by_name
        return followed

    def _own_places(self, iri: str, annotation: Annotation) -> dict[str, list[Node]]:
        places: dict[str, list[Node]] = {}
        for site in interpret(
            annotation, iri, self._ledger.settings()["base"], self._gazetteer
        ).sites.values():
            if site.node.iri.startswith(f"{iri}#"):
                places.setdefault(folded(site.node.label), []).append(site.node)
        return places

    @cached_property
    def _all(self) -> dict[str, ClaimSet]:
        held = {
            iri: self._ledger.documents.original(number(iri)) for iri in self._ledger.sources.declarations()
        }
        return {iri: each.item for iri, each in held.items() if each and isinstance(each.item, ClaimSet)}


def rebased(declaration: ClaimSet, old: str, new: str) -> ClaimSet:
    """A declaration in a store whose base has changed."""

    def moved(referent: Referent) -> Referent:
        if referent.iri and referent.iri.startswith(f"{old}document/"):
            return Referent(iri=new + referent.iri.removeprefix(old))
        return referent

    return _mapped(declaration, moved)


def _mapped(declaration: ClaimSet, change: Callable[[Referent], Referent]) -> ClaimSet:
    identities = (
        replace(each, first=change(each.first), second=change(each.second)) for each in declaration.identities
    )
    return replace(declaration, identities=tuple(identities))


def _successor(entity: Entity, old: Annotation, new: Annotation) -> int | None:
    """The entity of the same name, and of the same rank among namesakes; else one with the same words."""
    before = [each for each in old.entities if folded(each.name) == folded(entity.name)]
    after = [n for n, each in enumerate(new.entities) if folded(each.name) == folded(entity.name)]
    if len(before) == len(after):
        return after[before.index(entity)]
    sharing = (
        n
        for n in after or range(len(new.entities))
        if any(mine == theirs for mine in entity.mentions for theirs in new.entities[n].mentions)
    )
    return next(sharing, after[0] if len(after) == 1 and entity.named else None)
