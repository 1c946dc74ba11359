"""Tests of what a place is said to be: an island, a village, a capital."""

from spatialkg.check.claim_names import KINDS
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import Description
from spatialkg.check.verdict import Evidence, Outcome
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.gazetteer.entry import SETTLEMENTS

__all__ = ["Ruling", "judge_capital", "judge_description"]

Ruling = tuple[Outcome, Evidence | None]
"""An outcome, and its reason if one is needed."""

_VILLAGE, _CITY = 20_000, 200_000
"""A village may have up to the first population, and none has the second."""
_SMALL_TOWN = 5
"""How many times larger than a village a small town or city may be."""
_SEATS = ((Kind.CAPITAL, Kind.COUNTRY), (Kind.SEAT, Kind.STATE))


def judge_description(description: Description, place: Candidate, knowledge: Knowledge) -> Ruling:
    """Whether a place fits its description. A store's own places always do."""
    entry, noun = place.entry, description.noun.removesuffix("s")
    if entry is None:
        return Outcome.SUPPORTED, None
    if noun == "island" or description.insular:
        return _island(entry, knowledge.gazetteer)
    if entry.kind not in KINDS[description.noun]:
        return Outcome.UNKNOWN, Evidence.fact(
            f"the only such place that is known is {knowledge.describe(place)}"
        )
    if entry.kind not in SETTLEMENTS:
        return Outcome.SUPPORTED, None
    if noun == "village" or description.small:
        size = entry.population / (1 if noun == "village" else _SMALL_TOWN)
        outcome = Outcome.of(supported=size <= _VILLAGE, refuted=size >= _CITY)
    else:
        modest = description.large and noun != "town" and 0 < entry.population < _VILLAGE
        outcome = Outcome.of(supported=not modest, refuted=False)
    inhabitants = Evidence.fact(f"{entry.name} has {entry.population:,} inhabitants")
    return outcome, None if outcome is Outcome.SUPPORTED else inhabitants


def judge_capital(town: Candidate, division: Candidate, gazetteer: Gazetteer) -> Ruling:
    """Whether a town is the capital of a place that holds it."""
    if town.entry and division.entry:
        capitals = gazetteer.capitals(division.entry)
        same_country = town.entry.country == division.entry.country
        seated = same_country and (town.entry.kind, division.entry.kind) in _SEATS
        if town.label in (each.name for each in capitals) or (seated and not capitals):
            return Outcome.SUPPORTED, Evidence.fact(f"{town.label} is the capital of {division.label}")
        if capitals:
            names = " or ".join(each.name for each in capitals)
            return Outcome.REFUTED, Evidence.fact(f"the capital of {division.label} is {names}")
    return Outcome.UNKNOWN, Evidence(f"it is not known which is the capital of {division.label}", "inference")


def _island(entry: Entry, gazetteer: Gazetteer) -> Ruling:
    island = gazetteer.is_island(entry)
    if island is None:
        return Outcome.UNKNOWN, Evidence(f"it is not known whether {entry.name} is an island", "inference")
    if island:
        return Outcome.SUPPORTED, None
    return Outcome.REFUTED, Evidence.fact(f"{entry.name} is no island")
