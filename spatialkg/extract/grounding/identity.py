"""From the model's probabilities to a choice, which the gazetteer's policy on namesakes may overrule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Entry, Gazetteer, Match, NameKind
from spatialkg.gazetteer.agreement import Agreement
from spatialkg.gazetteer.namesakes import coincide

__all__ = ["Reading", "choose", "reconcile"]

_UNLIKELY = 1e-6
_BY_RULE = 0.9
"""The confidence of a reading that the policy puts in place of the model's."""
_SURE = 0.8
_LABELLED = re.compile(r"\w+ (?:\d+|[A-Z])")


@dataclass(slots=True)
class Reading:
    """What the model makes of a sense."""

    ranked: list[tuple[Match, float]]
    """Its likeliest candidates with their probabilities, the likeliest first."""
    match: Match | None
    probability: float


def choose(gazetteer: Gazetteer, sense: Sense, ranked: list[tuple[Match, float]], none: float) -> Reading:
    """The likeliest candidate, unless "none of these" is likelier and no place dominates the name.

    A town and the district around it compete for one name, so candidates at one spot count together.
    """
    if not ranked:
        return Reading(ranked, None, 0.0)
    best, probability = ranked[0]
    if none <= sum(share for match, share in ranked if coincide(best.entry, match.entry)):
        return Reading(ranked, best, probability)
    return Reading(ranked, _match_of(sense, gazetteer.dominant(sense.name)), none)


def reconcile(gazetteer: Gazetteer, senses: Sequence[Sense], readings: dict[Sense, Reading]) -> None:
    """Revise the readings of the places that the text puts one inside another."""
    containments = [(inner, outer) for inner in senses if not _is_people(inner) for outer in inner.containers]
    names = {sense: sense.namesakes(gazetteer) for pair in containments for sense in pair}
    shares = {sense: {match.entry: share for match, share in readings[sense].ranked} for sense in names}

    def odds(sense: Sense, entry: Entry) -> float:
        return shares[sense].get(entry, 0.0) + _UNLIKELY * (1 + entry.prominence)

    agreement = Agreement(gazetteer, names, containments)
    alone = {sense: match.entry if (match := readings[sense].match) else None for sense in names}
    for sense, entry in agreement.choose(alone, odds).items():
        if entry != alone[sense]:
            total = sum(odds(sense, each.entry) for each in agreement.names[sense].ranked)
            share = odds(sense, entry) / total if entry else 1
            readings[sense].match, readings[sense].probability = _match_of(sense, entry), _BY_RULE * share
    for sense in senses:
        reading, settled = readings[sense], sense in names and agreement.names[sense].settled
        if (
            reading.match
            and reading.probability < _SURE
            and not settled
            and _is_coincidence(gazetteer, sense)
        ):
            reading.match, reading.probability = None, 1 - reading.probability


def _match_of(sense: Sense, entry: Entry | None) -> Match | None:
    listed = (match for match in sense.matches if match.entry == entry)
    return next(listed, Match(entry, NameKind.ALTERNATE)) if entry else None


def _is_people(sense: Sense) -> bool:
    return bool(sense.matches) and sense.matches[0].kind is NameKind.DEMONYM


def _is_coincidence(gazetteer: Gazetteer, sense: Sense) -> bool:
    """Whether a name may be listed by chance: "Ward 4", or "Ashford" when it is in the unlisted "Zorbia"."""
    unlisted = (not outer.matches and not outer.embedded for outer in sense.containers)
    doubtful = _LABELLED.fullmatch(sense.name) or any(unlisted)
    return bool(doubtful) and not sense.given and not gazetteer.dominant(sense.name)
