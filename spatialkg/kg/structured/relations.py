"""The names that users give to topological relations."""

import re
from difflib import get_close_matches
from functools import lru_cache

from pyoxigraph import NamedNode

from spatialkg.errors import InputError
from spatialkg.extract.lang.en.relations import SENSES, RelationSense
from spatialkg.files.data import read_toml
from spatialkg.ontology.properties import PROPERTIES
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["TOPOLOGICAL", "is_identity", "parse_relation", "relation_named", "sense_named"]

_NAMES = read_toml(__package__, "relations.toml")

TOPOLOGICAL = PROPERTIES | {
    NamedNode(namespace + name): RCC8.mask(*relations.split())
    for namespace, properties in _NAMES["properties"].items()
    for name, relations in properties.items()
}
"""What each RDF property says of two regions."""


def _key(name: str) -> str:
    local = re.sub(r"^.*[#:]", "", name.strip().strip("<>"))
    return re.sub(r"^is[\s_]|[\s_-]", "", local.casefold())


_SENSES = {_key(wording): sense for sense in SENSES.values() for wording in sense.wordings}
_SPELLINGS = (
    {wording: sense.relations for sense in SENSES.values() for wording in sense.wordings}
    | {term.value.rpartition("#")[2]: relations for term, relations in TOPOLOGICAL.items()}
    | {word: RCC8.mask(*relations.split()) for relations, words in _NAMES["words"].items() for word in words}
)
_BY_KEY = {_key(spelling): relations for spelling, relations in _SPELLINGS.items()}


@lru_cache(256)
def parse_relation(text: str) -> int:
    """The meaning of a relation's name, of several that are alternatives, or of "not" before either.

    >>> RCC8.names(parse_relation("geo:sfTouches | DC"))
    ('DC', 'EC')
    """
    if text.replace(" ", "").isalpha() and (known := relation_named(text)):
        return known  # "Not far from" is no denial.
    if negated := re.fullmatch(r"(?:is |does )?not[ _](.+)", text, re.IGNORECASE):
        # "Not in" denies the plain sense of the word, which admits equality.
        if left := rcc.ANY ^ (rcc.PART if _key(negated[1]) == "in" else parse_relation(negated[1])):
            return left
        raise InputError(f"{text[:60]!r} is not a relation: only a topological one can be denied")
    allowed = 0
    for part in re.split(r"[|,;]| or ", text.strip("(){}[] ")):
        for name in [part] if _key(part) in _BY_KEY else part.split() or [part]:
            if _key(name) not in _BY_KEY:
                raise InputError(f"{text[:60]!r} is not a relation: {_advice(part)}")
            allowed |= _BY_KEY[_key(name)]
    return allowed


def relation_named(name: str) -> int | None:
    """The meaning of a single name, if it is that of a relation."""
    return _BY_KEY.get(_key(name))


def sense_named(name: str) -> RelationSense | None:
    """The sense of a name, if it is English words and no term of a calculus."""
    return _SENSES.get(_key(name))


@lru_cache(256)
def is_identity(text: str) -> bool:
    """Whether a relation's name is a spelling of owl:sameAs."""
    return _key(text) in ("same", "sameas", "thesameas")


def _advice(name: str) -> str:
    spellings = {_key(spelling): spelling for spelling in _SPELLINGS}
    close = get_close_matches(_key(name[:60]), spellings, n=1, cutoff=0.75)
    if close:
        return f"did you mean {spellings[close[0]]}?"
    return "use a name from RCC8 (TPP), RCC5 (PP), SpatialML (IN) or GeoSPARQL (sfWithin)"
