"""Sites of one proper name that different documents put in discrete places."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import TYPE_CHECKING

from spatialkg.check.reports import Report
from spatialkg.check.wording import evidence_of
from spatialkg.extract.lang.en import word_lists
from spatialkg.kg.claims import Claim, Node, Origin, RelationClaim
from spatialkg.kg.claims.meaning import names_a_wide_area
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["namesake_sites"]

_COMMON_WORDS = frozenset().union(*word_lists("nouns").values(), word_lists("sites")["common"])
_RECURRING = word_lists("nouns")["ROAD"] | word_lists("sites")["recurring"]
_MOST_COMPARED = 20
"""Of the differently placed sites of a name, only so many are compared."""


def namesake_sites(records: "Records") -> Iterator[Report]:
    """One possible conflict for each name whose sites cannot all be one place."""
    for places in records.ledger.places.namesakes():
        first = records.ledger.places.node(places[0])
        if not _is_distinctive(first.label):
            continue
        by_setting = {_setting(place, records): place for place in reversed(places)}
        nodes = [records.ledger.places.node(place) for place in islice(by_setting.values(), _MOST_COMPARED)]
        nodes.sort(key=lambda node: (node.document or "", node.iri))
        reports = (_report(a, b, records) for a, b in combinations(nodes, 2) if _owner(a) != _owner(b))
        yield from islice(filter(None, reports), 1)


def _is_distinctive(label: str) -> bool:
    """Whether a label is a proper name, and none that every town has: "City Hall", "Mill Street"."""
    words = re.findall(r"\w+", label.lower())
    heads = words[:1] if "of" in words[1:2] else words[-1:]
    heads += {"county"}.intersection(words)
    return not label.islower() and not _COMMON_WORDS.issuperset(words) and _RECURRING.isdisjoint(heads)


def _may_straddle(label: str, premises: Iterable[Claim]) -> bool:
    """Whether a park, forest or the like is put in two places that border, and so may lie in both."""
    borders = (isinstance(each, RelationClaim) and each.relations == rcc.EC for each in premises)
    return names_a_wide_area(label) and any(borders)


def _setting(place: int, records: "Records") -> frozenset[int]:
    """The places that hold one, and that other documents can speak of."""
    return frozenset(each for each in records.entailment.above(place) if not records.statements.owner(each))


def _owner(node: Node) -> str:
    return node.iri.partition("#")[0]


def _report(a: Node, b: Node, records: "Records") -> Report | None:
    premises = records.separation(a.iri, b.iri) and records.premises(a.iri, b.iri, rcc.DISCRETE)
    # Each Athens has its Athens Police Department.
    if not premises or any(claim.object.gazref and claim.object.label in a.label for claim in premises):
        return None
    if _may_straddle(a.label, premises):
        return None
    claims = sorted(premises, key=lambda claim: (claim.origin is Origin.GAZETTEER, claim.document))
    why = f'So the "{a.label}" of {a.document} and that of {b.document} are two places, or one is misplaced.'
    return Report("topology", tuple(map(evidence_of, claims)), (why,), possible=True)
