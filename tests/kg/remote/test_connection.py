from base64 import b64encode

import pytest

from spatialkg.errors import InputError
from spatialkg.kg.remote import connection
from spatialkg.kg.remote.connection import Connection, RemoteError
from tests.kg.remote.servers import free_port
from tests.queries.stores import web_server

USER = {"SPATIALKG_USER": "amina", "SPATIALKG_PASSWORD": "pässword"}
TOKEN = {"SPATIALKG_TOKEN": "abc.def"}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(connection, "_RETRY", connection._RETRY.new(backoff_factor=0))
    for name in (*USER, *TOKEN, "SPATIALKG_PLAIN_HTTP"):
        monkeypatch.delenv(name, raising=False)
    return lambda values: [monkeypatch.setenv(name, value) for name, value in values.items()]


def wanting(authorization):
    def respond(request):
        if request.headers["Authorization"] == authorization:
            return 200, {}, b"in"
        return 401, {"WWW-Authenticate": authorization.split()[0] + ' realm="r"'}, b""

    return web_server(respond)


def test_a_password_goes_out_once_it_is_asked_for(environment):
    header = "Basic " + b64encode("amina:pässword".encode()).decode()
    with wanting(header) as (url, log):
        with pytest.raises(RemoteError, match="wants credentials: set SPATIALKG_USER"):
            Connection(url).send("GET")
        environment(USER)
        client = Connection(url)
        assert client.send("GET") == client.send("GET") == b"in"
    assert [request.headers["Authorization"] for request in log] == [None, None, header, header]


def test_a_token_reaches_a_server_that_never_asks_for_it(environment, monkeypatch):
    def respond(request):
        return (200, {}, b"in") if request.headers["Authorization"] == "Bearer abc.def" else (500, {}, b"no")

    environment(TOKEN | {"no_proxy": "127.0.0.1"})
    with web_server(respond) as (url, log):
        assert Connection(url).send("GET") == b"in" and len(log) == 1
        monkeypatch.setattr(connection, "_LOOPBACK", ())
        with pytest.raises(RemoteError, match=r"HTTP 500: no \(it was not given SPATIALKG_TOKEN"):
            Connection(url).send("GET")


def test_a_refused_token_is_named(environment):
    environment(TOKEN)
    with wanting("Bearer other") as (url, log), pytest.raises(RemoteError, match="refuses the credentials"):
        Connection(url).send("GET")
    assert len(log) == 1


def test_credentials_cross_a_network_unencrypted_only_on_request(environment, monkeypatch):
    environment(TOKEN | {"no_proxy": "127.0.0.1"})
    monkeypatch.setattr(connection, "_LOOPBACK", ())  # The test's own server stands for another machine.
    with wanting("Bearer abc.def") as (url, log):
        with pytest.raises(RemoteError, match="unencrypted"):
            Connection(url).send("GET")
        assert len(log) == 1
        environment({"SPATIALKG_PLAIN_HTTP": "1"})
        assert Connection(url).send("GET") == b"in"


def test_a_redirect_is_reported_and_not_followed():
    with web_server(lambda request: (307, {"Location": "/moved"}, b"")) as (url, log):
        with pytest.raises(RemoteError, match="redirects to '/moved'"):
            Connection(url).send("POST", b"data")
        assert len(log) == 1


def test_a_passing_failure_is_retried_with_the_same_body():
    statuses = iter([503, 429, 200])
    with web_server(lambda request: (next(statuses), {}, b"done")) as (url, log):
        assert Connection(url).send("PUT", b"data") == b"done"
    assert [request.body for request in log] == [b"data"] * 3


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((503, {}, b"down\x1b[2J for now"), r"HTTP 503: down \[2J for now"),
        ((200, {"X-SQL-State": "S1TAT"}, b""), "only part of the answer"),
    ],
)
def test_a_failure_is_reported_without_the_urls_parameters(reply, message):
    with web_server(lambda request: reply) as (url, _), pytest.raises(RemoteError, match=message) as error:
        Connection(f"{url}?key=secret").send("GET")
    assert "secret" not in str(error.value)


def test_a_server_that_is_not_running_is_named():
    with pytest.raises(RemoteError, match=r"cannot be reached: .*refused"):
        Connection(f"http://127.0.0.1:{free_port()}/").send("GET")


@pytest.mark.parametrize("url", ["127.0.0.1/sparql", "file:store", "http://a:secret@127.0.0.1/", "http://["])
def test_only_plain_http_urls_are_taken(url):
    with pytest.raises(InputError) as error:
        Connection(url)
    assert "secret" not in str(error.value)
