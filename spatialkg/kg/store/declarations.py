"""Keeps declarations of identity pointing at their entities while documents are edited, moved or retagged."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from spatialkg.extract.annotation import Annotation, Entity
from spatialkg.kg.claims.claimset import ClaimSet, Referent
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.naming import folded, number

__all__ = ["Declarations", "rebased"]

_ENTITY = "#entity-"


class Declarations:
    """The declarations that were made without a file. ``revised`` gathers those to be stored again."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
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
            referent.document == id or (referent.iri or "").startswith(iri + _ENTITY)
            for declaration in self._all.values()
            for identity in declaration.identities
            for referent in (identity.first, identity.second)
        )

    def follow(self, old_iri: str, old: Annotation, new_iri: str, new: Annotation) -> None:
        """Point the declarations about a document's entities at those of its successor."""

        def followed(referent: Referent) -> Referent:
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
