"""Tests of containment, overlap and borders."""

from collections.abc import Iterator

from spatialkg.check.descriptions import Ruling, judge_capital
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import BORDERING, Atom, Predication
from spatialkg.check.shape_measures import gap_km, shares_across
from spatialkg.check.verdict import Evidence, Outcome
from spatialkg.check.wording import evidence_of, outward, relation_in_words, steps_of
from spatialkg.extract.measures import point_name
from spatialkg.gazetteer import Entry, Kind
from spatialkg.gazetteer.entry import DIVISIONS, SETTLEMENTS
from spatialkg.kg.claims import RelationClaim
from spatialkg.kg.claims.meaning import next_towns
from spatialkg.reason import rcc

__all__ = ["explain_topology", "judge_topology"]

# The relations that make each statement true, and those that make it false. Of the rest people disagree:
# whether Lyon is "partly" in France, or a river that follows a border "crosses" either side.
_MEANINGS = {
    Predication.IN: (rcc.PART, rcc.ANY ^ rcc.PART),
    Predication.WHOLLY_IN: (rcc.PART, rcc.ANY ^ rcc.PART),
    Predication.PARTLY_IN: (rcc.PO, rcc.DISCRETE),
    Predication.AT_LEAST_PARTLY_IN: (rcc.PART | rcc.PO, rcc.DISCRETE),
    Predication.CROSSES: (rcc.SHARES_PART, rcc.DISCRETE),
    Predication.INTERSECTS: (rcc.CONNECTED, rcc.DC),
    Predication.OUTSIDE: (rcc.DISCRETE, rcc.SHARES_PART),
    Predication.BORDERS: (rcc.EC, rcc.ANY ^ rcc.EC),
    Predication.NEIGHBOURS: (rcc.EC, rcc.ANY ^ rcc.EC),
    Predication.DISCONNECTED: (rcc.DC, rcc.ANY ^ rcc.DC),
    Predication.SAME: (rcc.EQ, rcc.ANY ^ rcc.EQ),
}
_KINDS_OF_IN = (Predication.ON, Predication.CAPITAL_OF, Predication.IN_PART_OF)
_ACROSS_THE_WATER_KM, _NEXT_TOWN_KM = 400, 100  # Sri Lanka and India are neighbours.
_ON_THE_BANK_KM = 15
_IN_THAT_PART, _IN_THE_OTHER = 0.55, 0.3  # Shares of the way across a region, toward the side named.


def judge_topology(atom: Atom, a: Candidate, b: Candidate, knowledge: Knowledge) -> Outcome:
    """Whether ``atom`` is true of these two places."""
    relation = atom.relation
    if relation is Predication.IN:
        return _inside(a, b, knowledge)
    if relation in _KINDS_OF_IN:
        return _kind_of_in(atom, a, b, knowledge)
    known = knowledge.relation(a, b)
    true, false = _MEANINGS[relation]
    if rcc.entails(known, true) and (qualm := _qualification(atom, a, b, knowledge)):
        return qualm[0]
    if relation is Predication.AT_LEAST_PARTLY_IN and knowledge.lies_in(a, b):
        return Outcome.SUPPORTED
    if (a.sprawls or b.sprawls) and true & known & rcc.PO:
        true |= rcc.SHARES_PART  # That a river shares a part with a country is all that is ever known.
    elif (a.sprawls or b.sprawls) and true == rcc.EC:
        shore = a.is_a(Kind.SEA, Kind.LAKE) != b.is_a(Kind.SEA, Kind.LAKE)  # Kenya borders Lake Victoria.
        true, false = rcc.ANY ^ rcc.DC if shore and known & rcc.PO else true, rcc.DC
    elif relation is Predication.NEIGHBOURS and known == rcc.DC and _loosely_adjacent(a, b, knowledge):
        return Outcome.UNKNOWN
    elif relation is Predication.BORDERS and a.entry and b.entry and next_towns(a.entry, b.entry):
        false ^= rcc.DC
    if relation in BORDERING and known == rcc.DISCRETE and _inland(a, b, knowledge):
        return Outcome.REFUTED
    return Outcome.of(supported=rcc.entails(known, true), refuted=rcc.entails(known, false))


def explain_topology(atom: Atom, a: Candidate, b: Candidate, knowledge: Knowledge) -> Iterator[Evidence]:
    """What is known of the two places' relation, and why."""
    known, background = knowledge.relation(a, b), knowledge.background(a, b)
    inside = _inside(a, b, knowledge)
    qualm = _qualification(atom, a, b, knowledge) if inside is Outcome.SUPPORTED else None
    if qualm and atom.relation is Predication.WHOLLY_IN and rcc.entails(known, rcc.PART):
        yield from filter(None, [qualm[1]])  # That it is counted as inside would read as the contrary.
        return
    if atom.relation is Predication.ON and _on_the_bank(a, b, knowledge):
        yield Evidence(f"{a.label} lies within {_ON_THE_BANK_KM} km of {b.label}", "measurement")
    elif known == background and a.entry and b.entry:
        yield from _from_gazetteer(a.entry, b.entry, known, knowledge)
    elif known != rcc.ANY and knowledge.records:
        true, false = _MEANINGS.get(atom.relation, _MEANINGS[Predication.IN])
        needed = next((relation for relation in (true, false) if rcc.entails(known, relation)), known)
        premises = knowledge.records.premises(a.iri, b.iri, needed)
        if premises is None:
            yield Evidence(f"by their polygons, {relation_in_words(a.label, known, b.label)}", "measurement")
        else:
            yield from map(evidence_of, outward(premises, a.iri))
            claims = [claim for claim in premises if isinstance(claim, RelationClaim)]
            yield from (Evidence(step, "inference") for step in steps_of(claims, a.iri, b.iri, needed))
    else:
        yield Evidence(f"no accepted claim or fact relates {a.label} to {b.label}", "inference")
    if atom.relation in BORDERING and known == rcc.DISCRETE and (far := _inland(a, b, knowledge)):
        yield Evidence(far, "measurement")
    if inside is not Outcome.SUPPORTED:
        if inside is Outcome.UNKNOWN and known == rcc.PO and atom.relation is Predication.IN:
            yield Evidence(f"people differ on whether that puts {a.label} in {b.label}", "reading")
    elif qualm:
        yield from filter(None, [qualm[1]])
    elif atom.relation is Predication.IN_PART_OF:
        shares = _shares(atom, a, b, knowledge)
        for letter, share in shares.items():
            text = f"{a.label} is {share:.0%} of the way across {b.label} to the {point_name(letter)}"
            yield Evidence(text, "measurement")
        if not shares:
            yield Evidence(f"it is not known in which part of {b.label} {a.label} lies", "inference")


def _qualification(atom: Atom, a: Candidate, b: Candidate, knowledge: Knowledge) -> Ruling | None:
    """The test of what an atom says besides that ``a`` is in ``b``."""
    if atom.relation is Predication.CAPITAL_OF:
        return judge_capital(a, b, knowledge.gazetteer)
    if atom.relation is not Predication.WHOLLY_IN or not (a.entry and b.entry and b.is_a(Kind.CONTINENT)):
        return None
    if knowledge.gazetteer.wholly_in(a.entry, b.entry):
        return None
    if outlying := sorted(
        each.name for each in knowledge.gazetteer.states(a.entry) if len(each.setting.reach) > 1
    ):
        return Outcome.REFUTED, Evidence.fact(f"{a.label} has land outside {b.label}, in {outlying[0]}")
    return Outcome.UNKNOWN, Evidence.fact(f"{a.label} has, or may have, territory outside {b.label}")


def _inside(a: Candidate, b: Candidate, knowledge: Knowledge) -> Outcome:
    if knowledge.lies_in(a, b) or (a.entry and b.entry and knowledge.gazetteer.mostly_in(a.entry, b.entry)):
        return Outcome.SUPPORTED
    known = knowledge.relation(a, b)
    # People do say that Turkey is in Asia, and that a river is in a country that it only flows through.
    loosely = a.entry is not None and known & rcc.PO and (a.sprawls or b.is_a(Kind.CONTINENT, Kind.REGION))
    return Outcome.of(supported=False, refuted=not (known & rcc.PART or loosely))


def _kind_of_in(atom: Atom, a: Candidate, b: Candidate, knowledge: Knowledge) -> Outcome:
    inside = _inside(a, b, knowledge)
    if atom.relation is Predication.ON:  # A town is "on" a river or a border without being in it.
        meant = b.is_a(Kind.ISLAND, Kind.CONTINENT) or (inside is Outcome.SUPPORTED and b.is_division)
        return inside if meant else Outcome.of(supported=_on_the_bank(a, b, knowledge), refuted=False)
    if inside is not Outcome.SUPPORTED:
        return inside
    if qualm := _qualification(atom, a, b, knowledge):
        return qualm[0]
    if not (shares := _shares(atom, a, b, knowledge).values()):
        return Outcome.UNKNOWN
    # A corner is named loosely: what is far enough south may be called southeastern from the middle.
    least, mean = min(shares), sum(shares) / len(shares)
    elsewhere = least <= _IN_THE_OTHER / 2 or (least <= _IN_THE_OTHER and mean < 0.5)
    return Outcome.of(supported=least >= _IN_THAT_PART, refuted=elsewhere)


def _on_the_bank(a: Candidate, b: Candidate, knowledge: Knowledge) -> bool:
    if not (a.entry and b.entry and b.is_a(Kind.RIVER, Kind.LAKE) and knowledge.gazetteer.shape(b.entry)):
        return False
    gap = gap_km(a.entry, b.entry, knowledge.gazetteer)
    return gap is not None and gap <= _ON_THE_BANK_KM


def _shares(atom: Atom, a: Candidate, b: Candidate, knowledge: Knowledge) -> dict[str, float]:
    """How far across ``b`` the much smaller ``a`` lies, toward the cardinal points that the atom names."""
    if not (a.entry and a.point and b.entry) or b.is_a(Kind.CONTINENT):
        return {}
    small = a.entry.radius_km < b.entry.radius_km / 2
    shares = shares_across(a.point, b.entry, knowledge.gazetteer) if small else {}
    return {letter: share for letter, share in shares.items() if letter in (atom.offset.point or "")}


def _inland(a: Candidate, b: Candidate, knowledge: Knowledge) -> str | None:
    """In words, how a town or county lies too far from a drawn state or country to border it."""
    for small, wide in ((a, b), (b, a)):
        local = small.is_a(Kind.COUNTY, *SETTLEMENTS) and wide.is_a(Kind.STATE, Kind.COUNTRY)
        if local and small.entry and wide.entry and knowledge.gazetteer.shape(wide.entry):
            gap = gap_km(small.entry, wide.entry, knowledge.gazetteer)
            if gap and gap > _NEXT_TOWN_KM + small.entry.radius_km:
                return f"{small.label} is about {gap:,.0f} km from the edge of {wide.label}"
    return None


def _loosely_adjacent(a: Candidate, b: Candidate, knowledge: Knowledge) -> bool:
    """Whether two places that do not touch might be called neighbours: towns, or an island and a coast."""
    if not (a.entry and b.entry):
        return True
    gazetteer = knowledge.gazetteer
    if all(len(gazetteer.neighbours(entry).entries) > 1 for entry in (a.entry, b.entry)):
        return False
    gap = gap_km(a.entry, b.entry, gazetteer)
    return gap is None or gap < (_ACROSS_THE_WATER_KM if a.is_division and b.is_division else _NEXT_TOWN_KM)


def _from_gazetteer(a: Entry, b: Entry, known: int, knowledge: Knowledge) -> Iterator[Evidence]:
    gazetteer = knowledge.gazetteer

    def fact(first: Entry, second: Entry) -> Evidence:
        return Evidence.fact(relation_in_words(first.name, gazetteer.label(first, second), second.name))

    peers = [entry for entry in gazetteer.ancestors(a) if entry != b and entry.kind is b.kind]
    if rcc.entails(known, rcc.DISCRETE) and peers and rcc.entails(gazetteer.label(a, peers[0]), rcc.PART):
        yield fact(a, peers[0])
        if b.kind in DIVISIONS:
            yield fact(peers[0], b)
    if known & rcc.DISCRETE and known & rcc.PART:
        contested = next((entry for entry in (a, b) if entry.contested), None)
        why = f", as it is contested which country holds {contested.name}" if contested else ""
        yield Evidence(f"the gazetteer does not settle how {a.name} lies to {b.name}{why}", "inference")
    else:
        yield fact(a, b)
