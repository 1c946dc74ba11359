"""From relations between phrases to relations between mentions that the gazetteer allows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import LinkType
from spatialkg.extract.links.atlas import Atlas, Fit
from spatialkg.extract.links.naming import could_name
from spatialkg.extract.links.phrases import Phrase, Sort
from spatialkg.extract.links.relation import Relation

__all__ = ["between_mentions"]

_CONFIRMED = 0.97
_EXAMPLE = 0.9
_UNLISTED_NOUN = 0.8


def between_mentions(relations: Sequence[Relation], atlas: Atlas) -> Iterator[Relation]:
    """What is said of a noun is said of its name; what is in an unmarked noun is in all that holds it."""
    inside = defaultdict(list)
    for relation in relations:
        if relation.kind is LinkType.IN:
            inside[relation.figure].append(relation)
    for relation in relations:
        if relation.kind is LinkType.EQ and relation.ground in relation.figure.stands_for:
            readings = [relation]
        else:
            readings = [each for one in _grounds(relation, inside) for each in _figures(one)]
        yield from (_weighed(one, atlas) for one in readings if _holds(one, atlas))


def _grounds(relation: Relation, inside: dict[Phrase, list[Relation]]) -> Iterator[Relation]:
    pending, seen = [relation], {relation.ground}
    for one in pending:
        ground = one.ground
        if ground.stands_for and (len(ground.stands_for) == 1 or one.kind is not LinkType.IN):
            yield from (replace(one, ground=name) for name in ground.stands_for)
        elif ground.mention is not None:
            yield one
        if ground.mention is None and ground.name is ground and one.kind is LinkType.IN:
            for step in inside.get(ground, ()):
                if step.ground not in seen:
                    seen.add(step.ground)
                    confidence, needs = one.confidence * step.confidence, max(one.needs, step.needs)
                    pending.append(replace(one, ground=step.ground, confidence=confidence, needs=needs))


def _figures(relation: Relation) -> Iterator[Relation]:
    figure = relation.figure
    # "Marseille is a city in Italy" is as plain as "Marseille is in Italy".
    if relation.needs is Fit.ELSEWHERE and any(name.head.relation == "nsubj" for name in figure.stands_for):
        relation = replace(relation, needs=Fit.TOO_BIG)
    yield from (replace(relation, figure=one) for one in (figure, *figure.stands_for))
    for name in figure.examples if relation.kind is LinkType.IN else ():
        yield replace(relation, figure=name, confidence=relation.confidence * _EXAMPLE, needs=Fit.UNKNOWN)


def _weighed(relation: Relation, atlas: Atlas) -> Relation:
    """A reading that the gazetteer bears out is likelier, and one of a noun that no list holds is less so."""
    ends = relation.figure, relation.ground
    if relation.kind is LinkType.IN and atlas.fit(*ends) is Fit.CONFIRMED:
        return replace(relation, confidence=max(relation.confidence, _CONFIRMED))
    odd = any(not end.named and end.sort is Sort.UNKNOWN for end in ends)
    return replace(relation, confidence=relation.confidence * _UNLISTED_NOUN) if odd else relation


def _holds(relation: Relation, atlas: Atlas) -> bool:
    figure, ground = relation.figure, relation.ground
    if figure.mention is None or ground.mention is None or figure.span.overlaps(ground.span):
        return False
    if not figure.named and figure.sort is Sort.UNKNOWN and figure.examples:
        return False  # In "China is an investor in Kenya" the investor is no place.
    if figure.sort is Sort.ROAD and figure.span.text == ground.span.text:
        return False
    if Sort.VEHICLE in (figure.sort, ground.sort):  # Where a vehicle is, is a matter of time.
        return False
    if relation.kind is LinkType.IN and relation.needs:
        team = figure.named and figure.head.kind == "organization"
        return atlas.fit(figure.name, ground) >= max(relation.needs, Fit.UNKNOWN if team else Fit.TOO_BIG)
    if relation.kind is LinkType.EQ and not figure.named and ground.named and ground not in figure.stands_for:
        # A street that is "called Lafayette" is not that town.
        return ground.sort is Sort.COORDINATES or could_name(atlas, ground, figure)
    if relation.kind is LinkType.EQ and relation.needs and ground.sort is not Sort.COORDINATES:
        return atlas.sameness(figure, ground) >= relation.needs
    return True
