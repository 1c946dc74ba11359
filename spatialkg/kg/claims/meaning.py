"""What SpatialML's links and modifiers mean in RCC8. Language is looser than the calculus."""

from typing import TYPE_CHECKING

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.lang.en import word_lists
from spatialkg.extract.lang.en.relations import RelationSense
from spatialkg.files.data import read_toml
from spatialkg.gazetteer.entry import SETTLEMENTS
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.gazetteer import Entry, Gazetteer

__all__ = [
    "denied_relations",
    "is_ashore",
    "link_relations",
    "loosely",
    "may_nest",
    "modified_name",
    "names_a_part",
    "names_a_wide_area",
    "next_towns",
    "sprawls",
]

_MEANING = read_toml(__package__, "meaning.toml")
_NEXT_TOWN_KM = 40


def link_relations(link: LinkType, sense: RelationSense | None = None) -> int:
    """The relations that a link leaves open when it is meant strictly, given the sense of its words if known.

    >>> RCC8.names(link_relations(LinkType.DC))
    ('DC', 'EC')
    """
    return sense.relations if sense and link is not LinkType.IN else RCC8.mask(*_MEANING["links"][link.value])


def loosely(
    relations: int,
    gazetteer: "Gazetteer",
    source: str | None,
    target: str | None,
    source_type: str | None = None,
) -> int:
    """What people mean who say in words that one place has ``relations`` to another. Places are gazrefs.

    The Sahara, which no one country holds, is "in" Mali, and Egypt in Africa; Kenya "borders" Lake Victoria,
    of which it has a part; and a river that "flows through" a country may lie wholly in it.
    """
    a, b = (gazetteer.entry(each) if each else None for each in (source, target))
    known = gazetteer.label(a, b) if a and b else rcc.ANY
    long = sprawls(source_type or (a.type if a else None))
    if rcc.entails(relations, rcc.PART) and relations != rcc.EQ:
        if long or (a and _straddles(a, b, known)):
            return rcc.SHARES_PART
        return relations if known & relations or not known & rcc.EQ else rcc.PART
    if relations == rcc.PO and (long or (rcc.entails(known, rcc.SHARES_PART) and not known & rcc.PO)):
        return rcc.SHARES_PART
    if relations == rcc.EC and not known & rcc.EC and any(each and each.kind.sprawls for each in (a, b)):
        return rcc.CONNECTED
    if relations == rcc.EC and known == rcc.DC and a and b and next_towns(a, b):
        return rcc.DISCRETE
    return relations


def is_ashore(gazetteer: "Gazetteer", inner: str | None, outer: str | None) -> bool:
    """Whether land that is said to be "in" a sea, lake or river is no part of it, and so only lies by it."""
    land, water = (gazetteer.entry(each) if each else None for each in (inner, outer))
    if not (land and water) or water.type != "WATER" or land.type == "WATER":
        return False
    return not gazetteer.label(land, water) & rcc.PART


def next_towns(a: "Entry", b: "Entry") -> bool:
    """Whether the land of two towns could border, although the towns themselves are apart."""
    gap = a.gap_km(b) if a.kind in SETTLEMENTS and b.kind in SETTLEMENTS else None
    return gap is not None and gap < _NEXT_TOWN_KM


def denied_relations(link: LinkType, sense: RelationSense | None, source_type: str | None) -> int:
    """The relations that the denial of a link leaves open. A river "not in" a place has no part there.

    >>> RCC8.names(denied_relations(LinkType.IN, None, "PPL"))
    ('DC', 'EC', 'PO', 'TPPI', 'NTPPI')
    """
    if link in (LinkType.IN, LinkType.PO) and sprawls(source_type) and not (sense and sense.strict):
        return rcc.DISCRETE
    return rcc.ANY ^ (rcc.PART if link is LinkType.IN else link_relations(link, sense))


def sprawls(place_type: str | None) -> bool:
    """Whether a place of this SpatialML type, said to be "in" another, need only share a part with it."""
    return place_type in _MEANING["sprawling"]["types"]


def _straddles(part: "Entry", whole: "Entry | None", known: int) -> bool:
    overlapping = bool(known & rcc.PO) and not known & rcc.PART
    if part.kind.sprawls:
        return part.state is None or overlapping
    return whole is not None and whole.type in ("CONTINENT", "RGN") and overlapping


def modified_name(name: str, mod: str) -> str:
    """What to call the region that a ``mod`` picks out.

    >>> modified_name("Kenya", "N")
    'northern Kenya'
    """
    pattern: str = _MEANING["parts"].get(mod) or _MEANING["surroundings"].get(mod, "{} area")
    return pattern.format(name)


def names_a_part(mod: str) -> bool:
    """Whether the region that a ``mod`` picks out lies inside the place."""
    return mod in _MEANING["parts"]


def names_a_wide_area(name: str) -> bool:
    """Whether a name is that of a park, a forest or the like, which may lie across a border."""
    return not word_lists("sites")["wide"].isdisjoint(name.lower().split())


def may_nest(first_type: str | None, second_type: str | None) -> bool:
    """Whether, of two unrelated places of these SpatialML types, one could well hold the other."""
    return first_type != second_type and not {first_type, second_type}.isdisjoint(_MEANING["areas"]["types"])
