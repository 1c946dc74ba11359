"""What SpatialML's links and modifiers mean in RCC8. Language is looser than the calculus."""

from spatialkg.datafiles import read_toml
from spatialkg.extract.annotation import LinkType

__all__ = ["link_relations", "may_nest", "modified_name", "names_a_part"]

_MEANING = read_toml(__package__, "meaning.toml")


def link_relations(link: LinkType, source_type: str | None = None) -> frozenset[str]:
    """The relations that a link leaves open, given the SpatialML type of its source.

    >>> sorted(link_relations(LinkType.DC))
    ['DC', 'EC']
    """
    sprawling = _MEANING["sprawling"]
    if link is LinkType.IN and source_type in sprawling["types"]:
        return frozenset(sprawling["IN"])
    return frozenset(_MEANING["links"][link.value])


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
