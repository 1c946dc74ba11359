"""The closure in units agrees with the closure of the whole network, and does not depend on history."""

import random
from itertools import combinations

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.claims import RelationClaim
from spatialkg.kg.closure import units
from spatialkg.ontology.properties import PROPERTIES
from spatialkg.reason import RCC8, Constraint, Network, rcc
from tests.kg.notation import GAZETTEER, Note, add, iri, minute, quads, region, rows, table, values

GROUNDED = [
    "Kisumu",
    "Nairobi",
    "Kenya",
    "Uganda",
    "Kampala",
    "East Africa",
    "Lake Victoria",
    "Texas",
    "Houston",
]
OWN = ["clinic", "farm", "river", "zone", "N:Kenya"]
NAMES = ["TPP,NTPP"] * 4 + ["NTPP", "TPP,NTPP,EQ", "EC", "PO", "DC", "DC,EC", "EQ", "DC,EC,PO,TPPI,NTPPI"]


def random_note(rng, id):
    note, places = Note(id), rng.sample(GROUNDED, 3) + rng.sample(OWN, 2)
    for _ in range(rng.randint(0, 3)):
        first, second = rng.sample(places, 2)
        note.link(
            first, rng.choice(["IN"] * 5 + ["EC", "PO", "DC", "EQ"]), second, rng.choice([0.5, 0.88, 0.9])
        )
    for _ in range(rng.randint(0, 2)):
        period = rng.choice([None, minute("2021-05-03T12:00"), minute("2021-05-04T12:00")])
        note.at("Amina", "be", rng.choice(places), "".join(rng.choices("YYyN?", k=3)), period)
    if rng.random() < 0.3:
        note.rlink(*rng.sample(places, 2), near=True)
    return note


def random_table(rng, id, places, size, names=NAMES, **more):
    pairs = (rng.sample(places, 2) for _ in range(size))
    return table(id, *(f"{first} {rng.choice(names)} {second}" for first, second in pairs), **more)


def random_item(rng, id):
    if id.startswith("note"):
        return random_note(rng, id)
    mapped = tuple(map(region, rng.sample("abcd", 2))) if rng.random() < 0.2 else ()
    return random_table(rng, id, [*"abcd", "Kenya", "Kisumu", "Uganda"], rng.randint(1, 3), mapped=mapped)


@pytest.mark.parametrize("seed", range(8))
def test_any_history_gives_the_graph_of_a_build_from_nothing(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(units, "MOST_REACHED", 1 if seed % 2 else units.MOST_REACHED)
    graph, held = SpatialGraph(), {}
    for _ in range(14):
        id = f"{rng.choice(['note', 'note', 'table'])}{rng.randrange(3)}"
        if id in held and rng.random() < 0.5:
            graph.remove(id)
            del held[id]
        elif id in held and id.startswith("note") and rng.random() < 0.4:
            graph.declare_same("Amina", "Amina")
            held["Amina = Amina"] = None
        else:
            held[id] = random_item(rng, id)
            add(graph, held[id])
        items = list(filter(None, held.values()))
        fresh = add(SpatialGraph(), *rng.sample(items, len(items)))
        if "Amina = Amina" in held:
            fresh.declare_same("Amina", "Amina")
        assert quads(graph) == quads(fresh)
    assert graph.snapshot.conflicts() == fresh.snapshot.conflicts()
    triples = [quad.triple for quad in graph.snapshot.rdf]
    assert len(triples) == len(set(triples))


def whole_network(snapshot):
    """One network of every accepted claim and every gazetteer relation, which is the oracle."""
    places = {place: index for index, place in enumerate(snapshot.places())}
    disputed = {claim for conflict in snapshot.conflicts() for claim in conflict.disputed}
    stated = [
        (claim.subject.iri, claim.object.iri, claim.relations)
        for claim in snapshot.claims(kind=RelationClaim)
        if claim.iri not in disputed
    ]
    entries = filter(None, map(GAZETTEER.entry_of_iri, places))
    stated += [(a.iri, b.iri, GAZETTEER.label(a, b)) for a, b in combinations(entries, 2)]
    return places, Network(len(places), [Constraint(places[a], places[b], label) for a, b, label in stated])


def inferences(graph):
    """For each inferred relation, what its premises state, and what it does."""
    found = {}
    for fact, *terms in rows(
        graph,
        """SELECT ?f ?a ?b ?r ?x ?y ?s { ?f skg:origin skg:inferred; skg:subject ?a; skg:object ?b;
           skg:rcc8 ?r; prov:wasDerivedFrom [ skg:subject ?x; skg:object ?y; skg:rcc8 ?s ] }""",
    ):
        conclusion, premise = ((*terms[n : n + 2], terms[n + 2].split()) for n in (0, 3))
        found.setdefault(fact, ([], conclusion))[0].append(premise)
    return found


def stored_properties(snapshot):
    found = {}
    for quad in snapshot.rdf:
        if quad.predicate in PROPERTIES:
            found.setdefault((quad.subject.value, quad.object.value), set()).add(quad.predicate)
    return found


@pytest.mark.parametrize("seed", range(25))
def test_structured_claims_get_exactly_the_full_closure(seed):
    rng = random.Random(seed)
    names = [*NAMES, "DC,EQ", "DC,PO,TPP", "TPP,TPPI"] if seed % 3 == 0 else NAMES
    tables = (random_table(rng, f"table{index}", "abcdefg", 4, names) for index in range(3))
    graph = add(SpatialGraph(), *tables)
    snapshot = graph.snapshot
    places, network = whole_network(snapshot)
    assert network.is_consistent()
    stored = stored_properties(snapshot)
    for a in places:
        for b in places.keys() - {a}:
            exact = network.relation(places[a], places[b])
            entailed = {term for term, allowed in PROPERTIES.items() if rcc.entails(exact, allowed)}
            assert snapshot.relation(a, b) == exact
            assert snapshot.separation(a, b) == (exact if rcc.entails(exact, rcc.DISCRETE) else None)
            assert stored.get((a, b), set()) <= entailed
            assert exact & rcc.DC or stored.get((a, b), set()) == entailed
    for premises, (a, b, names) in inferences(graph).values():
        alone = Network(
            len(places), [Constraint(places[x], places[y], RCC8.mask(*r)) for x, y, r in premises]
        )
        assert set(RCC8.names(alone.relation(places[a], places[b]))) <= set(names)


@pytest.mark.parametrize("seed", [0, 1, 2, 14])
def test_texts_get_all_containment_and_disjointness_and_nothing_false(seed):
    rng = random.Random(seed)
    snapshot = add(SpatialGraph(), *(random_note(rng, f"note{index}") for index in range(8))).snapshot
    places, network = whole_network(snapshot)
    assert network.is_consistent()
    stored = stored_properties(snapshot)
    within = next(term for term, allowed in PROPERTIES.items() if allowed == rcc.PART)
    for a in [
        *(each for each in places if "#" in each),
        *(iri(name) for name in GROUNDED if iri(name) in places),
    ]:
        row, apart = network.row(places[a]), dict(snapshot.separated(a))
        for b in places.keys() - {a}:
            exact = int(row[places[b]])
            assert all(rcc.entails(exact, PROPERTIES[term]) for term in stored.get((a, b), ()))
            assert (within in stored.get((a, b), ())) == rcc.entails(exact, rcc.PART)
            if len({each.partition("#")[0] for each in (a, b) if "#" in each}) < 2 and "#" in a:
                assert (b, a) in stored or exact & rcc.DC
            assert (b in apart) == rcc.entails(exact, rcc.DISCRETE)
            assert (apart.get(b) == rcc.DC) == (exact == rcc.DC)


def test_a_long_chain_has_few_premises_for_each_pair_and_leads_to_all_its_claims():
    graph = add(SpatialGraph(), table("chain", *(f"r{n} TPP,NTPP r{n + 1}" for n in range(20))))
    counts = values(graph, "SELECT (COUNT(*) AS ?n) { ?f prov:wasDerivedFrom ?p } GROUP BY ?f")
    assert (len(counts), max(map(int, counts))) == (20 * 21 // 2, 8)
    fact = "?f skg:subject/rdfs:label 'r2'; skg:object/rdfs:label 'r19'"
    quotes = values(graph, f"SELECT ?q {{ {fact}; prov:wasDerivedFrom+/skg:quote ?q }}")
    assert quotes == sorted(f"r{n} TPP,NTPP r{n + 1}" for n in range(2, 19))


def test_regions_that_many_documents_put_around_one_town_are_not_stored_pairwise():
    def size(count):
        notes = (Note(str(n)).link("Kisumu", "IN", "W:Kenya") for n in range(count))
        return add(SpatialGraph(), *notes).snapshot

    small, medium, large = size(4), size(8), size(12)
    assert len(large.rdf) - len(medium.rdf) == len(medium.rdf) - len(small.rdf)
    first, second, *_ = large.places_named("western Kenya")
    assert not large.relation(first.iri, second.iri) & rcc.DISCRETE
