import pytest
import requests

from spatialkg import SpatialGraph
from tests.kg.notation import Note, add
from tests.queries.endpoint.conftest import serving


@pytest.fixture
def call(home):
    return lambda method, headers=None, **values: requests.post(
        f"{home}api/{method}", json=values, headers=headers
    )


def test_the_page_is_sent_under_a_policy_that_allows_only_its_own_files(home):
    response = requests.get(home)
    assert response.headers["content-security-policy"].startswith("default-src 'self';")
    assert "unsafe" not in response.headers["content-security-policy"]
    assert requests.get(f"{home}static/..%2Fapp.py").status_code == 404


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://example.org"}, {"Host": "example.org"}, {"Content-Type": "text/plain"}]
)
def test_another_sites_page_cannot_change_the_store(call, graph, headers):
    assert call("add", headers, text="Lyon is in Spain.", id="foreign").status_code in (403, 415)
    assert "foreign" not in [each.id for each in graph.documents()]


@pytest.mark.parametrize(
    ("method", "values", "status"),
    [
        ("documents", {"offset": -1}, 400),
        ("documents", {"offset": "1"}, 400),
        ("documents", {"colour": "red"}, 400),
        ("documents", {"words": "\ud800"}, 400),
        ("document", {}, 400),
        ("place", {"iri": "nothing"}, 400),
        ("tag", {"text": "x" * 200_001}, 422),
        ("tag", {"text": "Oslo", "date": "never"}, 400),
        ("timeline", {"name": "Amina", "at": "never"}, 400),
        ("events", {"filters": {"start": "never"}}, 400),
        ("visitors", {"iri": "> } #"}, 400),
        ("bind", {"name": "inside", "text": "$other", "values": {"place": "Oslo"}}, 400),
        ("_tagger", {}, 404),
    ],
)
def test_a_faulty_request_is_refused(call, method, values, status):
    assert call(method, **values).status_code == status


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"links": [{"source": 0, "target": 9, "type": "IN"}]}, "there is no places[9]"),
        ({"links": [], "places": [{"start": 0, "end": 5, "lat": 1}]}, "both a latitude and a longitude"),
        ({"links": [], "places": [{"start": 0, "end": 5, "lat": 91, "lon": 0}]}, "within 90°"),
        ({"rlinks": [{"source": 0, "target": 1, "distance_m": -1}]}, "negative"),
        ({"text": "depot is IN Uganda. depot is IN Mombasa. And more."}, "another text"),
    ],
)
def test_a_faulty_correction_is_refused_with_its_cause(call, change, cause):
    stored = call("document", id="depot").json()
    edited = stored["annotation"] | change
    assert cause in call("save", iri=stored["iri"], revision=stored["revision"], annotation=edited).text
    assert call("document", id="depot").json() == stored


def test_a_request_is_given_up_at_the_time_limit(graph):
    with serving(graph.path, "--timeout", "0.001") as (endpoint, _):
        response = requests.post(endpoint.replace("sparql", "api/tag"), json={"text": "She flew to Oslo."})
    assert response.status_code == 503 and "time limit of 0.001 s" in response.text
    assert "the work was stopped" in response.text


def test_a_removal_is_awaited_past_the_time_limit(tmp_path):
    graph = add(SpatialGraph(tmp_path / "store"), Note("note").mention("Oslo"))
    with serving(graph.path, "--timeout", "0.001") as (endpoint, _):
        iri = graph.documents()[0].iri
        assert requests.post(endpoint.replace("sparql", "api/remove"), json={"iri": iri}).status_code == 200
    assert graph.documents() == []


@pytest.mark.parametrize(
    ("words", "matched"),
    [
        ("Kiev", "Kiev"),
        ("Kyiv", "Kiev"),
        ("zürich", "Zurich"),
        ("São Paulo", "Sao Paulo"),
        ("Ada", "Ada King"),
        ("Zur", "Zurich"),
    ],
)
def test_a_document_is_found_by_whole_names_in_any_spelling(call, words, matched):
    (item,) = call("documents", words=words).json()["items"]
    assert (item["id"], item["matched"]) == ("spelling", matched)
    assert item["opening"].startswith("Kiev and Zurich")


@pytest.mark.parametrize(
    "words", ["since 1990", "until 2021-05", "2019 to 2021", "2021-05-03 12:00", "2021-05"]
)
def test_a_period_can_be_typed_as_it_is_shown(call, words):
    assert call("period", words=words).json()["words"] == words


def test_a_search_never_matches_inside_a_word(call):
    assert [call(method, words="nada").json()["total"] for method in ("documents", "places")] == [0, 0]


def test_a_places_count_of_documents_is_that_of_its_list(call):
    for name in ("Kenya", "Oslo", "UK"):
        place = call("places", words=name).json()["items"][0]
        assert call("mentioning", iri=place["iri"]).json()["total"] == place["documents"]


def test_namesakes_in_one_state_are_told_apart_by_their_counties(call):
    described = [each["description"] for each in call("candidates", name="Springfield Township, Ohio").json()]
    assert len(set(described)) == len(described) > 1
    assert call("candidates", name="Paris, TX").json()[0]["fields"]["state"] == "TX"


def test_a_qualifier_or_a_gazref_narrows_the_candidates(call):
    found = call("candidates", name="Springfield, Illinois").json()
    assert {each["fields"]["state"] for each in found} == {"IL"}
    assert [each["name"] for each in call("candidates", name="geonames:2988507").json()] == ["Paris"]
