"""Tests of containment, overlap and borders."""

from collections.abc import Iterator
from typing import Any

from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.check.statement import Atom, Relation
from spatialkg.check.verdict import Evidence, Outcome
from spatialkg.check.wording import evidence_of, outward, relation_in_words, steps_of
from spatialkg.gazetteer import Entry, Kind, rcc8
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.geodesy import rough_km
from spatialkg.kg.claims import RelationClaim

__all__ = ["explain_topology", "judge_topology"]

# The relations that make each statement true, and those that make it false. Of the rest people disagree:
# whether Lyon is "partly" in France, or a river that follows a border "crosses" either side.
_MEANINGS = {
    Relation.IN: (rcc8.WITHIN, rcc8.ANY - rcc8.WITHIN),
    Relation.WHOLLY_IN: (rcc8.WITHIN, rcc8.ANY - rcc8.WITHIN),
    Relation.PARTLY_IN: (rcc8.OVERLAPPING, rcc8.DISCRETE),
    Relation.AT_LEAST_PARTLY_IN: (rcc8.WITHIN | rcc8.OVERLAPPING, rcc8.DISCRETE),
    Relation.CROSSES: (rcc8.SHARING, rcc8.DISCRETE),
    Relation.OUTSIDE: (rcc8.DISCRETE, rcc8.SHARING),
    Relation.BORDERS: (rcc8.TOUCHING, rcc8.ANY - rcc8.TOUCHING),
    Relation.NEIGHBOURS: (rcc8.TOUCHING, rcc8.ANY - rcc8.TOUCHING),
    Relation.DISCONNECTED: (rcc8.APART, rcc8.ANY - rcc8.APART),
    Relation.SAME: (rcc8.EQUAL, rcc8.ANY - rcc8.EQUAL),
}
_KINDS_OF_IN = (Relation.ON, Relation.CAPITAL_OF, Relation.IN_PART_OF)
_WATERS = (Kind.SEA, Kind.LAKE, Kind.RIVER)
_ACROSS_THE_WATER_KM = 400  # Sri Lanka and India are neighbours.
_IN_THAT_PART, _IN_THE_OTHER = 0.6, 0.25  # Shares of the way across a region, toward the side named.


def judge_topology(atom: Atom, a: Bearer, b: Bearer, knowledge: Knowledge) -> Outcome:
    """Whether ``atom`` is true of these two places."""
    if atom.relation in _KINDS_OF_IN:
        return _kind_of_in(atom, a, b, knowledge)
    if atom.relation is Relation.IN:
        return _inside(a, b, knowledge)
    known = knowledge.relation(a, b)
    true, false = _MEANINGS[atom.relation]
    sprawls = a.sprawls or b.sprawls
    if sprawls and atom.relation in (Relation.PARTLY_IN, Relation.AT_LEAST_PARTLY_IN):
        true = rcc8.SHARING if "PO" in known else true
    elif atom.relation in (Relation.BORDERS, Relation.NEIGHBOURS):
        if sprawls:  # A country "borders" a lake that it shares, and a sea that washes it.
            shore = (
                a.is_a(*_WATERS[:2]) != b.is_a(*_WATERS[:2])
                and not known & rcc8.APART
                and known - rcc8.WITHIN
            )
            return Outcome.of(supported=bool(shore) or known == true, refuted=known == rcc8.APART)
        if (
            atom.relation is Relation.NEIGHBOURS
            and known == rcc8.APART
            and _loosely_adjacent(a, b, knowledge)
        ):
            return Outcome.UNKNOWN
    elif atom.relation is Relation.AT_LEAST_PARTLY_IN and knowledge.lies_in(a, b):
        return Outcome.SUPPORTED
    return Outcome.of(supported=known <= true, refuted=known <= false)


def explain_topology(atom: Atom, a: Bearer, b: Bearer, knowledge: Knowledge) -> Iterator[Evidence]:
    """What is known of the two places' relation, and why."""
    known, background = knowledge.relation(a, b), knowledge.background(a, b)
    if known == background and a.entry and b.entry:
        yield from _from_gazetteer(a.entry, b.entry, known, knowledge)
    elif known != rcc8.ANY and knowledge.records:
        true, false = _MEANINGS.get(atom.relation, _MEANINGS[Relation.IN])
        needed = next((relation for relation in (true, false) if known <= relation), known)
        premises = knowledge.records.premises(a.iri, b.iri, needed)
        if premises is None:
            yield Evidence(f"by their polygons, {relation_in_words(a.label, known, b.label)}", "measurement")
        else:
            yield from map(evidence_of, outward(premises, a.iri))
            claims = [claim for claim in premises if isinstance(claim, RelationClaim)]
            yield from (Evidence(step, "inference") for step in steps_of(claims, a.iri, b.iri, needed))
    else:
        yield Evidence(f"nothing that is known relates {a.label} to {b.label}", "inference")
    if atom.relation is Relation.IN_PART_OF and (share := _share_across(atom, a, b, knowledge)):
        for letter, fraction in share.items():
            far, near = {"N": "south north", "S": "north south", "E": "west east", "W": "east west"}[
                letter
            ].split()
            yield Evidence(
                f"{a.label} is {fraction:.0%} of the way from the {far} of {b.label} to its {near}",
                "measurement",
            )


def _inside(a: Bearer, b: Bearer, knowledge: Knowledge) -> Outcome:
    if knowledge.lies_in(a, b):
        return Outcome.SUPPORTED
    known = knowledge.relation(a, b)
    # People do say that Turkey is in Asia, and that a river is in a country that it only flows through.
    loosely = a.entry is not None and "PO" in known and (a.sprawls or b.is_a(Kind.CONTINENT, Kind.REGION))
    return Outcome.of(supported=False, refuted=not (known & rcc8.WITHIN or loosely))


def _kind_of_in(atom: Atom, a: Bearer, b: Bearer, knowledge: Knowledge) -> Outcome:
    inside = _inside(a, b, knowledge)
    if atom.relation is Relation.ON:  # A town is "on" a river or a border without being in it.
        return (
            inside
            if b.is_a(Kind.ISLAND, Kind.CONTINENT) or (inside is Outcome.SUPPORTED and b.is_division)
            else Outcome.UNKNOWN
        )
    if inside is not Outcome.SUPPORTED:
        return inside
    if atom.relation is Relation.CAPITAL_OF:
        # The gazetteer names one capital where there may be several, so it cannot rule out another.
        national = (
            a.is_a(Kind.CAPITAL)
            and b.is_a(Kind.COUNTRY)
            and a.entry
            and b.entry
            and a.entry.country == b.entry.country
        )
        return Outcome.of(
            supported=bool(national) or (a.is_a(Kind.SEAT) and b.is_a(Kind.STATE)), refuted=False
        )
    shares = _share_across(atom, a, b, knowledge).values()
    outcomes = [
        Outcome.of(supported=share >= _IN_THAT_PART, refuted=share <= _IN_THE_OTHER) for share in shares
    ]
    return Outcome.conjunction(outcomes) if outcomes else Outcome.UNKNOWN


def _share_across(atom: Atom, a: Bearer, b: Bearer, knowledge: Knowledge) -> dict[str, float]:
    """How far across the main body of ``b`` the place ``a`` lies, toward each cardinal point of the atom."""
    rings = _outlines(b.entry, knowledge) if b.entry and not b.is_a(Kind.CONTINENT) else []
    if (
        not (rings and a.point and a.entry and b.entry and atom.offset.point)
        or a.entry.radius_km > b.entry.radius_km / 2
    ):
        return {}
    boxes = [(*map(min, zip(*ring, strict=True)), *map(max, zip(*ring, strict=True))) for ring in rings]
    areas = [(east - west) * (north - south) for west, south, east, north in boxes]
    main = boxes[areas.index(max(areas))]
    # Large islands belong to the body of Japan; Alaska and French Guiana are too far from theirs.
    body = [
        box
        for box, area in zip(boxes, areas, strict=True)
        if area >= max(areas) / 20
        and max(box[0] - main[2], main[0] - box[2], box[1] - main[3], main[1] - box[3]) < 3
    ]
    wests, souths, easts, norths = zip(*body, strict=True)
    north = (a.point[0] - min(souths)) / (max(norths) - min(souths))
    east = (a.point[1] - min(wests)) / (max(easts) - min(wests))
    if not (-0.05 < north < 1.05 and -0.05 < east < 1.05):
        return {}
    shares = {"N": north, "S": 1 - north, "E": east, "W": 1 - east}
    return {letter: min(max(shares[letter], 0.0), 1.0) for letter in atom.offset.point}


def _outlines(entry: Entry, knowledge: Knowledge) -> list[list[Any]]:
    """The outer rings of an entry's shape."""
    shape = knowledge.gazetteer.shape(entry) or {"type": None}
    if shape["type"] == "Polygon":
        return [shape["coordinates"][0]]
    return [polygon[0] for polygon in shape["coordinates"]] if shape["type"] == "MultiPolygon" else []


def _loosely_adjacent(a: Bearer, b: Bearer, knowledge: Knowledge) -> bool:
    """Whether two places that do not touch might be called neighbours: towns, or an island and a coast."""
    if not (a.entry and b.entry and a.point and b.point):
        return True
    if not (a.is_division and b.is_division):
        return rough_km(a.point, b.point) - a.entry.radius_km - b.entry.radius_km < _ACROSS_THE_WATER_KM / 4
    if all(len(knowledge.gazetteer.neighbours(entry).entries) > 1 for entry in (a.entry, b.entry)):
        return False
    coasts = [
        [(y, x) for ring in _outlines(entry, knowledge) for x, y in ring] for entry in (a.entry, b.entry)
    ]
    first, second = (
        coast[:: len(coast) // 150 + 1] or [point]
        for coast, point in zip(coasts, (a.point, b.point), strict=True)
    )
    return any(rough_km(p, q) < _ACROSS_THE_WATER_KM for p in first for q in second)


def _from_gazetteer(a: Entry, b: Entry, known: rcc8.Relation, knowledge: Knowledge) -> Iterator[Evidence]:
    gazetteer = knowledge.gazetteer

    def fact(first: Entry, second: Entry) -> Evidence:
        text = relation_in_words(first.name, gazetteer.relation(first, second), second.name)
        return Evidence(text, "gazetteer", "gazetteer", text)

    peers = [entry for entry in gazetteer.ancestors(a) if entry != b and entry.kind is b.kind]
    if known <= rcc8.DISCRETE and peers and gazetteer.relation(a, peers[0]) <= rcc8.WITHIN:
        yield fact(a, peers[0])
        if b.kind in DIVISIONS:
            yield fact(peers[0], b)
    if known & rcc8.DISCRETE and known & rcc8.WITHIN:
        contested = next((entry for entry in (a, b) if entry.contested), None)
        why = f", as it is contested which country holds {contested.name}" if contested else ""
        yield Evidence(f"the gazetteer does not settle how {a.name} lies to {b.name}{why}", "inference")
    else:
        yield fact(a, b)
