import socket
import threading

import pytest
import requests
import uvicorn
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from spatialkg.errors import InputError
from spatialkg.queries.endpoint.server import Limits, create_app


@pytest.fixture(scope="module")
def site(sample_store, tmp_path_factory):
    """An application with a route that changes state, and static files."""
    saved, pages = [], tmp_path_factory.mktemp("pages")
    (pages / "index.html").write_text("home")

    async def save(request):
        if not (body := await request.body()):
            raise InputError("nothing to save")
        saved.append(body)
        return PlainTextResponse("saved")

    routes = [Route("/save", save, methods=["POST"]), Mount("/", StaticFiles(directory=pages, html=True))]
    app = create_app(
        sample_store,
        limits=Limits(request_bytes=100),
        routes=routes,
        origins=["http://LOCALHOST:3000/client/"],
    )
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", saved
        server.should_exit = True
        thread.join()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:8000"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_route_answers_another_site(site, headers):
    url, saved = site
    assert requests.post(f"{url}/save", b"forged", headers=headers, timeout=60).status_code == 403
    for path in ("/", "/sparql?query=ASK{}", "/queries"):
        assert requests.get(url + path, headers=headers, timeout=60).status_code == 403
    assert b"forged" not in saved


def test_the_servers_own_pages_are_answered_and_a_link_may_lead_to_them(site):
    url, saved = site
    own = {"Host": "localhost:9", "Origin": "http://localhost:9", "Sec-Fetch-Site": "same-origin"}
    assert requests.post(f"{url}/save", b"edit", headers=own, timeout=60).ok and b"edit" in saved
    home = requests.get(
        url, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, timeout=60
    )
    assert home.text == "home" and "frame-ancestors 'none'" in home.headers["Content-Security-Policy"]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("path", ["/save", "/sparql"])
def test_a_body_past_the_limit_is_refused_whether_or_not_its_length_is_declared(site, path, chunked):
    body, headers = b"x" * 101, {"Content-Type": "application/sparql-query"}
    response = requests.post(site[0] + path, iter([body]) if chunked else body, headers=headers, timeout=60)
    assert response.status_code == 413 and body not in site[1]


def test_an_added_routes_error_comes_as_text(site):
    response = requests.post(f"{site[0]}/save", timeout=60)
    assert (response.status_code, response.text) == (400, "nothing to save\n")


def test_an_allowed_origin_may_ask_queries_and_nothing_else(site):
    url, saved = site
    page, before = {"Origin": "http://localhost:3000", "Sec-Fetch-Site": "cross-site"}, len(saved)
    preflight = requests.options(f"{url}/sparql", headers=page | {"Access-Control-Request-Method": "POST"})
    for response in (preflight, requests.get(f"{url}/queries", headers=page)):
        assert response.ok and response.headers["Access-Control-Allow-Origin"] == page["Origin"]
    mistake = requests.get(f"{url}/queries/inside", headers=page)
    assert mistake.status_code == 400 and "Access-Control-Allow-Origin" in mistake.headers
    assert requests.post(f"{url}/save", b"x", headers=page).status_code == 403 and len(saved) == before
    assert requests.get(f"{url}/queries", headers={"Origin": "http://localhost:3001"}).status_code == 403


@pytest.mark.parametrize("origin", ["*", "null", "localhost:3000", "https://*.example.org"])
def test_only_one_named_site_can_be_allowed(sample_store, origin):
    with pytest.raises(InputError, match="address of one site"):
        create_app(sample_store, origins=[origin])
