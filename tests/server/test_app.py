import pytest
import requests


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
        ("_check", {}, 404),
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


def test_a_qualifier_or_a_gazref_narrows_the_candidates(call):
    found = call("candidates", name="Springfield, Illinois").json()
    assert {each["fields"]["state"] for each in found} == {"IL"}
    assert [each["name"] for each in call("candidates", name="geonames:2988507").json()] == ["Paris"]
