import pytest

from spatialkg import InputError, SpatialGraph


@pytest.fixture
def graph(tagger):
    graph = SpatialGraph(tagger=tagger)
    graph.add_text("The clinic is in Kisumu.", id="note", date="3 May 2021")
    return graph


def test_a_text_can_be_queried_and_verified(graph):
    assert "clinic" in {
        row.l for row in graph.query("SELECT ?l { ?x geo:sfWithin/rdfs:label 'Kenya'; rdfs:label ?l }")
    }
    assert graph.verify("The clinic is in Uganda.").verdict == "refuted"
    assert graph.conflicts() == []
    assert graph.documents()[0].date == "2021-05-03"


def test_a_named_query_takes_parameters(graph):
    assert any("clinic" in row for row in graph.query(name="inside", parameters={"place": "Kenya"}))
    with pytest.raises(InputError):
        graph.query()


def test_a_text_replaces_only_the_one_with_its_id(graph):
    graph.add_text("Peru.")
    graph.add_text("Chile.")
    graph.add_text("Spain.", id="note")
    assert len(graph.documents()) == 3
    assert graph.annotation("note").document.text == "Spain."
    assert not graph.query("ASK { ?x rdfs:label 'Kisumu' }")


def test_check_tries_a_text_without_adding_it(graph):
    assert len(graph.check("Marseille is in Italy.")) == 1
    assert (len(graph.documents()), graph.conflicts()) == (1, [])
