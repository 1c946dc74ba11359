"""From the model's probabilities to a choice, which the gazetteer's policy on namesakes may overrule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from spatialkg.extract.annotation import Link, LinkType, Place, RLink
from spatialkg.extract.generic_words import names_any_part
from spatialkg.extract.grounding.senses import Sense
from spatialkg.gazetteer import Entry, Gazetteer, Kind, Match, NameKind
from spatialkg.gazetteer.agreement import Agreement
from spatialkg.gazetteer.entry import SETTLEMENTS
from spatialkg.gazetteer.namesakes import NOTED, Namesakes, coincide
from spatialkg.gazetteer.spelling import fold
from spatialkg.reason import rcc

__all__ = ["Posterior", "choose", "eponymous_link", "reconcile"]

_LABELS = {LinkType.EC: rcc.EC, LinkType.PO: rcc.PO, LinkType.EQ: rcc.EQ}
_UNLIKELY = 1e-6
_BY_RULE = 0.9
"""The confidence of a reading that the policy puts in place of the model's."""
_SURE = 0.8
_SURELY_NONE = 0.95
_LABELLED = re.compile(r"\w+ (?:\d+|[A-Z])")


@dataclass(slots=True)
class Posterior:
    """What the model makes of a sense."""

    ranked: list[tuple[Match, float]]
    """Its likeliest candidates with their probabilities, the likeliest first."""
    match: Match | None
    probability: float


def choose(gazetteer: Gazetteer, sense: Sense, ranked: list[tuple[Match, float]], none: float) -> Posterior:
    """The likeliest candidate. Against "none of these", only a dominant or an unrivalled place stands.

    A town and the district around it compete for one name, so candidates at one spot count together.
    """
    if not ranked:
        return Posterior(ranked, None, 0.0)
    features = {each.entry for each in sense.namesakes(gazetteer).features}
    best, probability = next((pair for pair in ranked if pair[0].entry not in features), ranked[0])
    if sense.listed:
        return Posterior(ranked, best, _BY_RULE * probability / (sum(share for _, share in ranked) or 1))
    if none <= sum(share for match, share in ranked if coincide(best.entry, match.entry)):
        return Posterior(ranked, best, probability)
    name = gazetteer.namesakes(sense.name)
    sole = _sole_place(name, sense) if sense.marked and none < _SURELY_NONE else None
    return Posterior(ranked, _match_of(sense, sole or name.dominant), none)


def reconcile(
    gazetteer: Gazetteer,
    senses: Sequence[Sense],
    readings: dict[Sense, Posterior],
    relations: Sequence[Link | RLink] = (),
) -> None:
    """Revise the readings of the places that the text puts one inside another or in ``relations``."""
    containments = [(inner, outer) for inner in senses if not _is_people(inner) for outer in inner.containers]
    sense_of = {mention.index: sense for sense in senses for mention in sense.mentions}
    related = [
        (sense_of[e.source], e, sense_of[e.target])
        for e in relations
        if {e.source, e.target} <= sense_of.keys()
    ]
    related = [(a, each, b) for a, each, b in related if fold(a.name) != fold(b.name)]
    links = [(a, _LABELS[e.type], b) for a, e, b in related if isinstance(e, Link) and e.type in _LABELS]
    distances = [(b, e.distance_m / 1000, a) for a, e, b in related if isinstance(e, RLink) and e.distance_m]
    pairs = [*containments, *((a, b) for a, _, b in (*links, *distances))]
    names = {sense: sense.namesakes(gazetteer) for pair in pairs for sense in pair}
    shares = {sense: {match.entry: share for match, share in readings[sense].ranked} for sense in names}

    def odds(sense: Sense, entry: Entry) -> float:
        return shares[sense].get(entry, 0.0) + _UNLIKELY * (1 + entry.prominence)

    agreement = Agreement(gazetteer, names, containments, links, distances)
    alone = {sense: match.entry if (match := readings[sense].match) else None for sense in names}
    for sense, entry in agreement.choose(alone, odds).items():
        if entry != alone[sense]:
            total = sum(odds(sense, each.entry) for each in agreement.names[sense].ranked)
            share = odds(sense, entry) / total if entry else 1
            readings[sense].match, readings[sense].probability = _match_of(sense, entry), _BY_RULE * share
    for sense in agreement.conflicting - agreement.confirmed:
        if names_any_part(gazetteer, sense.name) and not sense.given:
            readings[sense].match = None  # "The Far North of Russia" is not Cameroon's.
    for sense in senses:
        reading, settled = readings[sense], sense in names and agreement.names[sense].settled
        doubtful = reading.match and reading.probability < _SURE and not settled
        if doubtful and _is_coincidence(gazetteer, sense):
            reading.match, reading.probability = None, 1 - reading.probability
    landmarks = (
        sense_of.get(each.source) for each in relations if isinstance(each, RLink) and each.distance_m
    )
    for landmark in filter(None, landmarks):
        _prefer_the_town(gazetteer, landmark, readings[landmark])


def eponymous_link(gazetteer: Gazetteer, link: Link, places: Sequence[Place]) -> Link:
    """``link``, but a containment if it equates a town with the division around it: "Cordoba (Cordoba)"."""
    if link.type is LinkType.EQ:
        for inner, outer in ((link.source, link.target), (link.target, link.source)):
            part, whole = (
                gazetteer.entry(ref) if (ref := places[at].gazref) else None for at in (inner, outer)
            )
            if part and whole and whole.number in part.setting.lineage:
                return replace(link, source=inner, target=outer, type=LinkType.IN)
    return link


def _sole_place(name: Namesakes, sense: Sense) -> Entry | None:
    """The one province or county of a name that says it is one; or else its one noted place."""
    kinds = name.kinds or sense.nouns
    if kinds.isdisjoint(SETTLEMENTS):
        divisions = name.of_kind(kinds & {Kind.STATE, Kind.COUNTY}).ranked
        if len(divisions) == 1 and divisions[0].called:
            return divisions[0].entry
    if not name.likely or (first := name.likely[0]).prominence < NOTED:
        return None
    return first.entry if all(coincide(first.entry, each.entry) for each in name.likely) else None


def _prefer_the_town(gazetteer: Gazetteer, sense: Sense, reading: Posterior) -> None:
    """A distance is measured from a town, and not from the province that shares its name."""
    name = gazetteer.namesakes(sense.name)
    if reading.match and not (sense.given or sense.nouns) and (town := name.town_of(reading.match.entry)):
        reading.match = _match_of(sense, town)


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
