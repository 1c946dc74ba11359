"""What SpatialML's links and modifiers mean in RCC8. Language is looser than the calculus."""

from typing import TYPE_CHECKING

from spatialkg.extract.annotation import LinkType
from spatialkg.files.data import read_toml
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["link_relations", "may_nest", "modified_name", "names_a_part", "straddles"]

_MEANING = read_toml(__package__, "meaning.toml")


def link_relations(link: LinkType, source_type: str | None = None, *, straddling: bool = False) -> int:
    """The relations that a link leaves open, given the SpatialML type of its source, or that it straddles.

    >>> RCC8.names(link_relations(LinkType.DC))
    ('DC', 'EC')
    """
    sprawling = _MEANING["sprawling"]
    if link is LinkType.IN and (straddling or source_type in sprawling["types"]):
        return RCC8.mask(*sprawling["IN"])
    return RCC8.mask(*_MEANING["links"][link.value])


def straddles(gazetteer: "Gazetteer", inner: str | None, outer: str | None) -> bool:
    """Whether one gazref is said to be "in" another while it reaches beyond it.

    So the Sahara and Everest, which no one state holds, are in Mali and in Nepal, and Egypt is in Africa.
    """
    if not inner or not (part := gazetteer.entry(inner)):
        return False
    if part.kind.sprawls:
        return part.state is None
    whole = gazetteer.entry(outer) if outer else None
    return whole is not None and whole.type == "CONTINENT" and gazetteer.label(part, whole) == rcc.PO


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


def may_nest(first_type: str | None, second_type: str | None) -> bool:
    """Whether, of two unrelated places of these SpatialML types, one could well hold the other."""
    return first_type != second_type and not {first_type, second_type}.isdisjoint(_MEANING["areas"]["types"])
