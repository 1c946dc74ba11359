from spatialkg import SpatialGraph
from spatialkg.kg.presence.order import WINDOW
from tests.kg.notation import Note, add, day, rows, values


def story(*verbs, periods=()):
    note = Note()
    for index, verb in enumerate(verbs):
        note.at("Amina", verb, "house", "?Y?", dict(periods).get(index))
    return note


def pairs(graph, term):
    return rows(graph, f"SELECT ?a ?b {{ [ rdfs:label ?a ] {term} [ rdfs:label ?b ] }}")


def test_order_is_closed_and_traceable():
    graph = add(SpatialGraph(), story("eat", "read", "sleep").order(0, "< m", 1).order(2, "> mi", 1))
    assert pairs(graph, "skg:precedes") == [("eat", "read"), ("eat", "sleep"), ("read", "sleep")]
    assert pairs(graph, "time:intervalBefore") == [("eat", "sleep")]
    assert pairs(graph, "time:intervalAfter") == [("sleep", "eat")]
    premises = values(
        graph, "SELECT ?c { ?f a skg:OrderFact; skg:origin skg:inferred; prov:wasDerivedFrom ?c }"
    )
    assert premises == ["order-0", "order-1"]


def test_dates_order_events_but_one_day_does_not():
    periods = {0: day("2021-05-07"), 1: day("2021-05-03"), 2: day("2021-05-03")}
    graph = add(SpatialGraph(), story("eat", "read", "sleep", periods=periods))
    assert pairs(graph, "skg:precedes") == [("read", "eat"), ("sleep", "eat")]
    assert values(graph, "SELECT ?f { ?f a skg:OrderFact }") == []


def test_an_order_against_the_dates_is_disputed():
    note = story("eat", "read", periods={0: day("2021-05-07"), 1: day("2021-05-03")}).order(0, "<", 1)
    graph = add(SpatialGraph(), note)
    assert pairs(graph, "skg:precedes") == [("read", "eat")]
    assert values(graph, "SELECT ?c { ?c skg:disputed true }") == ["order-0"]
    assert len(graph.conflicts()) == 1


def test_a_long_narrative_grows_linearly_and_stays_connected():
    count = 2 * WINDOW + 1
    note = story(*(f"v{index}" for index in range(count)))
    for index in range(1, count):
        note.order(index - 1, "<", index)
    graph = add(SpatialGraph(), note)
    assert len(pairs(graph, "skg:precedes")) == WINDOW * (WINDOW - 1) + 2
    assert ("v0", f"v{count - 1}") in pairs(graph, "skg:precedes+")
