"""The oracle is the plain engine, over a store in which the full closure is written out."""

import random
from collections import Counter

import pytest
from pyoxigraph import NamedNode, QueryBoolean, Store

from spatialkg import SpatialGraph
from spatialkg.errors import InputError, LimitError
from spatialkg.kg.rdf.export import unstored_quads
from spatialkg.ontology.properties import PROPERTIES
from spatialkg.queries.entailment import unstored
from spatialkg.queries.evaluate import Dataset, evaluate, execute
from spatialkg.reason import rcc
from tests.kg.notation import Note, add, table


@pytest.fixture(scope="module")
def world():
    """Two discrete lands and a distant isle, whose parts are disjoint only by entailment."""
    regions = table(
        "map",
        "west EC east",
        "town NTPP west",
        "port TPP east",
        "quay NTPP port",
        "isle DC west",
        "cove TPP,NTPP isle",
        "moor PO west",
    )
    note = (
        Note()
        .link("hall", "DC", "barn")
        .link("attic", "IN", "hall")
        .link("loft", "IN", "barn")
        .at("Ann", "entered", "attic", "N?Y")
        .at("Bob", "left", "barn", "y?N")
    )
    return add(SpatialGraph(), regions, note).snapshot


@pytest.fixture(scope="module")
def closure(world):
    store = Store()
    store.extend([*world.rdf, *unstored_quads(world)])
    return store


def bag(outcome):
    if isinstance(outcome, QueryBoolean):
        return bool(outcome)
    names = sorted(variable.value for variable in getattr(outcome, "variables", ()))
    return names, Counter(tuple(str(row[key]) for key in names or range(len(row))) for row in outcome)


def answer(world, query, **options):
    with execute(world, "PREFIX : <https://example.org/> " + query, **options) as run:
        return bag(run.outcome)


def expected(world, closure, query):
    prefixes = world.prefixes | {"": "https://example.org/"}
    return bag(closure.query(query, prefixes=prefixes, use_default_graph_as_union="FROM" not in query))


def test_the_written_out_closure_is_what_the_reasoner_entails(world, closure):
    for a in world.places():
        for b in set(world.places()) - {a}:
            for name, relations in PROPERTIES.items():
                held = any(True for _ in closure.quads_for_pattern(NamedNode(a), name, NamedNode(b)))
                assert held == rcc.entails(world.relation(a, b), relations), (a, name, b)


ENTAILED = [
    "SELECT * { ?a geo:sfDisjoint ?b }",
    "SELECT * { ?a geo:rcc8dc :cove }",
    "SELECT * { :town skg:discreteFrom ?b }",
    "ASK { :town geo:sfDisjoint :quay }",
    "ASK { :town <http://www.opengis.net/ont/geosparql#sf\\u0044isjoint> :quay }",
    "BASE <http://www.opengis.net/ont/geosparql> ASK { :town <#sfDisjoint> :quay }",
    "PREFIX geo: <http://www.opengis.net/ont/geosparql#sf> select*{:town geo:Disjoint$b}",
    "SELECT * { :town ?p :quay }",
    "SELECT * { :town ?p ?o }",
    "SELECT * { ?s ?p :quay }",
    "SELECT * { ?s ?p ?o FILTER (?s = :town) }",
    "SELECT * { ?s ?p ?o FILTER (STRENDS(STR(?p), 'Disjoint')) }",
    "SELECT * { ?s ?p ?o } VALUES ?p { geo:sfDisjoint }",
    "SELECT * { ?a rdfs:label 'attic' ; ?p [ rdfs:label 'loft' ] }",
    "SELECT * { BIND (:town AS ?a) ?a geo:sfDisjoint ?b }",
    "SELECT * { ?a geo:sfDisjoint ?b FILTER (?a IN (:town, :cove) && ?b != :quay) }",
    "SELECT * { ?a geo:sfDisjoint ?b FILTER (?a = :town || ?b = :town) }",
    "SELECT * { ?a geo:sfDisjoint ?b FILTER(1<2&&?a!=?b&&3>2) }",
    "SELECT * { :town geo:sfDisjoint/rdfs:label ?name }",
    "SELECT * { 'town' ^rdfs:label/^geo:sfDisjoint ?b }",
    "SELECT DISTINCT * { :town geo:sfDisjoint|geo:sfWithin ?b }",
    "SELECT DISTINCT * { :town !(rdf:type|^geo:sfWithin) ?b }",
    "SELECT * { :quay geo:sfDisjoint+ ?b }",
    "SELECT * { ?a geo:sfDisjoint* :quay }",
    "SELECT * { ?a a skg:Place ; (geo:sfWithin/geo:sfDisjoint)? ?b }",
    "SELECT * { ?a (geo:sfDisjoint/geo:sfContains*)+ ?a }",
    "SELECT * { ?a a skg:Place OPTIONAL { ?a geo:sfDisjoint :town BIND (1 AS ?apart) } }",
    "SELECT * { ?a a skg:Place OPTIONAL { ?a geo:sfDisjoint ?b } ?b rdfs:label 'cove' }",
    "SELECT * { ?a a skg:Place FILTER NOT EXISTS { ?a geo:sfDisjoint :town } }",
    "SELECT * { ?a a skg:Place FILTER EXISTS { { ?a geo:sfWithin ?c FILTER (?c != ?a) } ?a geo:rcc8dc [] } }",
    "SELECT * { ?a a skg:Place MINUS { ?a skg:discreteFrom :town } }",
    "SELECT * { ?a rdfs:label ?l { ?a geo:sfDisjoint ?b FILTER (!BOUND(?l)) } }",
    "SELECT ?a (EXISTS { ?a geo:sfDisjoint :town } AS ?apart) { ?a a skg:Place }",
    "SELECT * { ?a rdfs:label ?l { SELECT ?a (COUNT(*) AS ?n) { ?a geo:sfDisjoint [] } GROUP BY ?a } }",
    "SELECT * { ?a geo:sfDisjoint ?b { SELECT ?a { ?a a skg:Place } ORDER BY ?a LIMIT 2 } }",
    "SELECT (COUNT(*) AS ?n) { ?a geo:sfDisjoint ?b } VALUES ?a { :town }",
    "SELECT * { ?a geo:sfWithin ?c . ?b geo:sfTouches ?c . ?a geo:sfDisjoint ?b }",
    "SELECT * { GRAPH ?g { :town geo:sfDisjoint ?b } }",
    "SELECT * { GRAPH graph:inferred { ?a geo:sfDisjoint ?b } GRAPH ?g { ?b rdfs:label ?l } }",
    "SELECT * FROM graph:inferred { ?a geo:sfDisjoint ?b }",
    "CONSTRUCT WHERE { :town geo:sfDisjoint ?b }",
    "CONSTRUCT { ?b rdfs:label 'far'@en } { :town geo:sfDisjoint ?b }",
    "SELECT * { ?f a skg:Absence }",
    "SELECT * { ?f skg:absenceCertainty skg:certNO ; skg:absentFrom/rdfs:label ?place }",
    "SELECT * { [] skg:absentee/rdfs:label 'Ann' ; skg:absentFrom ?p ; skg:absenceAnchor ?when }",
    "SELECT * { ?f skg:absenceEvent/rdfs:label 'entered' OPTIONAL { ?f skg:absentFrom ?p } }",
    "SELECT * { ?f skg:absenceClaim/skg:quote ?q ; skg:absenceCertainty ?c FILTER (?c != skg:probNO) }",
    "SELECT * { ?f skg:absenceCertainty skg:certNO ; skg:absenceClaim* ?why }",
    "SELECT * { ?f skg:absenceCertainty skg:probNO ; ?p ?o }",
    "SELECT * { 'loft' ^rdfs:label/^skg:absentFrom/skg:absentee ?who }",
]


@pytest.mark.parametrize("query", ENTAILED)
def test_a_query_has_the_answers_that_it_has_over_the_full_closure(world, closure, query):
    assert answer(world, query) == expected(world, closure, query)
    assert answer(world, query) != answer(world, query, entailment="none")


@pytest.mark.parametrize(
    "query",
    [
        "ASK { :town geo:sfDisjoint :moor }",
        "SELECT * { ?a geo:sfDisjoint ?a }",
        "SELECT * { GRAPH graph:accepted { ?a geo:sfDisjoint ?b } }",
        "SELECT * FROM graph:accepted { ?a geo:sfDisjoint ?b }",
        "SELECT * FROM NAMED graph:accepted { GRAPH ?g { ?a geo:sfDisjoint ?b } }",
    ],
)
def test_nothing_is_added_where_nothing_is_entailed(world, closure, query):
    assert answer(world, query) == expected(world, closure, query) == answer(world, query, entailment="none")


def test_an_unstored_fact_can_be_looked_up_by_its_iri(world, closure):
    query = "SELECT ?f { ?f skg:absentFrom/rdfs:label 'loft' ; skg:absenceAnchor skg:after }"
    facts = [
        row.f
        for row in evaluate(world, query)
        if not evaluate(world, f"DESCRIBE <{row.f}>", entailment="none")
    ]
    lookup = f"SELECT * {{ <{facts[0]}> ?p ?o }}"
    assert answer(world, lookup) == expected(world, closure, lookup)
    assert len(evaluate(world, lookup)) == 7


def test_the_protocols_dataset_decides_whether_inferences_are_seen(world):
    query = "ASK { :town geo:sfDisjoint :quay }"
    assert answer(world, query, dataset=Dataset((world.graphs.inferred.value,)))
    assert not answer(world, query, dataset=Dataset((world.graphs.accepted.value,)))


@pytest.mark.parametrize(
    "query", ["SELECT * { ?s ?p ?o }", "SELECT ?c (COUNT(*) AS ?n) { ?s a ?c } GROUP BY ?c"]
)
def test_taking_stock_reads_what_is_stored_and_says_so(world, closure, query):
    assert answer(world, query) == answer(world, query, entailment="none")
    assert "lists what is stored" in evaluate(world, query).notices[0]
    assert answer(world, query, entailment="all") == expected(world, closure, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?a skg:discreteFrom ?b }",
        "SELECT * { ?f skg:absentFrom ?p }",
        "SELECT * { ?a geo:rcc8dc+ ?a }",
    ],
)
def test_an_answer_past_the_limit_is_an_error(world, monkeypatch, query):
    monkeypatch.setattr(unstored, "MAX_ENTAILED", 3)
    with pytest.raises(LimitError, match="more than 3 entailed triples"):
        evaluate(world, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?f a skg:LocationFact ; skg:place ?p ; skg:certainty ?c OPTIONAL { ?f skg:event ?v } }",
        "SELECT * { ?f skg:absentFrom ?p ; skg:absenceCertainty ?c FILTER (STRENDS(STR(?c), 'YES')) }",
        "SELECT * { ?f a ?t { ?f skg:certainty skg:certYES } UNION { ?f skg:certainty skg:probYES } }",
        "SELECT * { ?f prov:wasDerivedFrom+ ?claim }",
        "SELECT * { ?a rdfs:label 'town' . ?b rdfs:label 'quay' . ?a geo:sfDisjoint ?b }",
        "SELECT * { ?a geo:sfWithin ?b . ?a skg:discreteFrom ?b }",
        "SELECT * { ?a ?p ?b FILTER (?p IN (geo:sfWithin, geo:sfTouches)) }",
        "SELECT * { ?x a/rdfs:subClassOf* skg:Place }",
        "ASK { ?a skg:discreteFrom ?b . ?b rdfs:label ?name }",
    ],
)
def test_a_narrow_query_derives_next_to_nothing(world, monkeypatch, query):
    whole = answer(world, query)
    monkeypatch.setattr(unstored, "MAX_ENTAILED", 1)
    assert answer(world, query) == whole


def test_a_few_entailed_triples_answer_a_query_that_any_few_rows_satisfy(world, monkeypatch):
    query = "SELECT * { ?a skg:discreteFrom ?b ; rdfs:label ?name }"
    every, stored = set(evaluate(world, query)), len(evaluate(world, query, entailment="none"))
    monkeypatch.setattr(unstored, "MAX_ENTAILED", 1)
    some = evaluate(world, f"{query} LIMIT {stored + 1}")
    assert len(some) == stored + 1 and set(some) < every
    for modifiers in (f"LIMIT {stored + 2}", "ORDER BY ?name LIMIT 1", "LIMIT 1 OFFSET 1"):
        with pytest.raises(LimitError):
            evaluate(world, f"{query} {modifiers}")


def test_lateral_refuses_what_it_cannot_answer_in_full(world):
    assert evaluate(world, "ASK { ?a a skg:Place LATERAL { ?a geo:sfWithin ?b } }")
    with pytest.raises(InputError, match="inside LATERAL"):
        evaluate(world, "ASK { ?a a skg:Place LATERAL { ?a geo:sfDisjoint ?b } }")


PREDICATES = [
    "geo:sfDisjoint",
    "geo:sfDisjoint",
    "skg:discreteFrom",
    "geo:sfWithin",
    "geo:sfTouches",
    "^skg:absentFrom",
    "?p",
    "geo:sfDisjoint+",
    "geo:sfWithin/geo:rcc8dc",
    "^skg:absentFrom/skg:absentee/^skg:absentee/skg:absentFrom",
]
FACTS = [
    "skg:absentFrom ?a",
    "skg:absentFrom ?b",
    "skg:absenceCertainty ?k",
    "skg:absenceCertainty skg:certNO",
    "skg:absenceCertainty skg:probNO",
    "\n    skg:absenceAnchor skg:after",
    "skg:absentee/rdfs:label 'Ann'",
    "a ?t",
]
TESTS = [
    "?a != ?b",
    "!BOUND(?c)",
    "?b = :town",
    "?k = skg:certNO && ?a != :west",
    "?p = geo:rcc8dc",
    "BOUND(?f)",
]


def random_group(rng, depth):
    def end():
        return rng.choice(["?a", "?a", "?b", "?b", "?c", ":town", ":quay", ":isle"])

    def element():
        inner = depth and random_group(rng, depth - 1)
        plain = [
            f"{end()} {rng.choice(PREDICATES)} {end()} .",
            f"{end()} {rng.choice(PREDICATES)} {end()} .",
            f"?f {rng.choice(FACTS)} ; {rng.choice(FACTS)} .",
            rng.choice(
                [f"FILTER ({rng.choice(TESTS)})", "VALUES ?b { :town :cove UNDEF }", "VALUES ?a { :port }"]
            ),
        ]
        forms = ["OPTIONAL {}", "MINUS {}", "FILTER NOT EXISTS {}", "FILTER EXISTS {}", "{}", "GRAPH ?g {}"]
        forms += ["{{ SELECT DISTINCT ?a {} }}", "{} UNION {{ ?a geo:sfTouches ?c }}"]
        return rng.choice(forms).format(inner) if inner and rng.random() < 0.45 else rng.choice(plain)

    first = f"?a {rng.choice(PREDICATES[:7])} {end()} ." if rng.random() < 0.6 else ""
    return "{ " + " ".join([first, *(element() for _ in range(rng.randint(1, 2)))]) + " }"


@pytest.mark.parametrize("seed", range(4))
def test_random_queries_have_the_answers_that_they_have_over_the_full_closure(world, closure, seed):
    rng, changed = random.Random(seed), 0
    for _ in range(50):
        query = f"SELECT ?a ?b ?c ?f ?g ?k ?p ?t {random_group(rng, 2)}"
        if "GRAPH" in query and "MINUS" in query:  # The engine takes ?g for a variable that both sides share.
            continue
        found = answer(world, query, entailment="all")
        assert found == expected(world, closure, query), query
        changed += found != answer(world, query, entailment="none")
    assert changed >= 5
