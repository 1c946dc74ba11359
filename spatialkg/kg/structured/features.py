"""The claims of a file that names its places: a table, or a layer of features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from spatialkg.errors import InputError
from spatialkg.extract.lang.en.relations import RelationSense
from spatialkg.extract.readers.sources import Source
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import Assertion, ClaimSet, Region
from spatialkg.kg.claims.meaning import loosely
from spatialkg.kg.structured.naming import file_iri, name_key, named_regions, own_region
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.geometry.shapes import Shape

__all__ = ["Feature", "Said", "claims_of"]


@dataclass(frozen=True, slots=True)
class Feature:
    """A place that a file draws. Each of its ``names`` refers to it, unless another feature has it too."""

    names: tuple[str, ...]
    shape: "Shape | None"
    code: str | None = None
    """What identifies it in all of the user's files, if its name does not."""


@dataclass(frozen=True, slots=True)
class Said:
    """An assertion about two names. The subject may be the number of a feature instead."""

    subject: str | int
    relations: int
    object: str
    quote: str
    line: int | None = None
    confidence: float = 1.0
    sense: RelationSense | None = None
    """The sense of the relation, if it is given in English words."""


def claims_of(
    source: Source, said: Sequence[Said], features: Sequence[Feature], gazetteer: Gazetteer
) -> ClaimSet:
    """Turn names into regions, and measure the features."""
    name_counts = Counter(key for feature in features for key in set(map(name_key, feature.names)))
    drawn = [
        _drawn(feature, number, name_counts, source, gazetteer) for number, feature in enumerate(features, 1)
    ]
    known = {name_key(name): region for f, region in zip(features, drawn, strict=True) for name in f.names}
    rows = [(each.subject, each.relations, each.object) for each in said if isinstance(each.subject, str)]
    names = (name for each in said for name in (each.subject, each.object) if isinstance(name, str))
    known |= named_regions((name for name in names if name_key(name) not in known), rows, gazetteer)

    def region_of(name: str | int, line: int | None) -> Region:
        if isinstance(name, int):
            return drawn[name]
        if name_counts[key := name_key(name)] > 1:
            raise InputError(
                f"{name_counts[key]} features are called {name!r}: give each an id", source.label, line
            )
        return known[key]

    assertions = []
    for each in said:
        subject, target = region_of(each.subject, each.line), region_of(each.object, each.line)
        relations = _as_meant(each, subject, target, gazetteer)
        near = each.sense is not None and each.sense.link is None
        assertions.append(
            Assertion(subject, target, relations, each.quote, each.line, each.confidence, near=near)
        )
    claims = ClaimSet(source.id, source.key, tuple(assertions), regions=tuple(drawn))
    shapes = {
        region: f.shape for f, region in zip(features, drawn, strict=True) if f.shape and not region.gazref
    }
    if not shapes:
        return claims
    from spatialkg.kg.structured.mapping import with_measurements

    return with_measurements(claims, shapes)


def _as_meant(said: Said, subject: Region, target: Region, gazetteer: Gazetteer) -> int:
    """Words, and a proper part, mean of the gazetteer's places what they do in a text."""
    if said.sense.strict if said.sense else said.relations != rcc.PROPER_PART:
        return said.relations
    if said.sense and said.sense.converse:
        return RCC8.converse(loosely(RCC8.converse(said.relations), gazetteer, target.gazref, subject.gazref))
    return loosely(said.relations, gazetteer, subject.gazref, target.gazref)


def _drawn(
    feature: Feature, number: int, name_counts: Counter[str], source: Source, gazetteer: Gazetteer
) -> Region:
    """A drawn place is the user's own whatever it is called: their Kenya need not be the gazetteer's."""
    label = feature.names[0] if feature.names else f"feature {number}"
    if feature.code:
        region = replace(own_region(feature.code, gazetteer), label=label)
    elif not feature.names or name_counts[name_key(label)] > 1:
        region = Region(label, f"{file_iri(source.key)}#feature-{number}")
    elif iri := next((name for name in feature.names[1:] if "://" in name), None):
        region = own_region(iri, gazetteer)
        region = region if region.gazref else replace(region, label=label)
    else:
        region = own_region(label, gazetteer)
    if feature.shape is None:
        return region
    from spatialkg.kg.structured.mapping import drawn_region

    return drawn_region(region, feature.shape)
