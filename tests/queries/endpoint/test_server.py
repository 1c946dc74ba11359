import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from spatialkg import SpatialGraph
from tests.kg.notation import Note, add

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def ask(url, query):
    return requests.post(url, {"query": query}, timeout=120)


def test_a_runaway_query_is_stopped_while_others_go_on(url):
    with ThreadPoolExecutor() as pool:
        runaway, answered = pool.submit(ask, url, RUNAWAY), 0
        while not runaway.done():
            answered += ask(url, "ASK {}").json()["boolean"]
    assert runaway.result().status_code == 503 and "time limit of 2 s" in runaway.result().text
    assert answered > 1 and ask(url, "ASK {}").ok


def test_a_query_that_eats_memory_is_stopped_and_a_killed_worker_is_replaced(serve, sample_store):
    with serve(sample_store, "--max-memory", "150", "--workers", "1") as (url, process):
        response = ask(url, "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?a")
        assert response.status_code == 503 and "memory limit" in response.text
        assert ask(url, "ASK {}").ok
        (worker,) = (
            c for c in psutil.Process(process.pid).children() if "spawn_main" in " ".join(c.cmdline())
        )
        worker.kill()
        assert ask(url, "ASK {}").status_code in (200, 500) and ask(url, "ASK {}").ok


def test_the_server_answers_during_a_build_and_then_shows_the_new_graph(serve, tmp_path):
    def labels(url):
        return sorted(row["l"]["value"] for row in ask(url, query).json()["results"]["bindings"])

    query = "SELECT ?l { ?x a skg:Place ; rdfs:label ?l }"
    with (
        add(SpatialGraph(tmp_path / "store"), Note("a").mention("barn")) as graph,
        serve(graph.path) as (url, _),
    ):
        assert labels(url) == ["barn"]
        with ThreadPoolExecutor() as pool:
            build = pool.submit(add, graph, *(Note(f"b{n}").mention("shed") for n in range(30)))
            while not build.done():
                assert labels(url) in (["barn"], ["barn"] + ["shed"] * 30)
        assert build.result() and len(labels(url)) == 31


def test_it_listens_on_loopback_alone_and_says_when_its_port_is_taken(serve, sample_store):
    with serve(sample_store) as (url, process):
        listeners = [
            c.laddr.ip for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
        command = [sys.executable, "-m", "spatialkg", "serve", "--store", sample_store, "--port"]
        second = subprocess.run(
            [*command, str(urlsplit(url).port)], capture_output=True, text=True, timeout=120
        )
    assert listeners == ["127.0.0.1"] and second.returncode == 2 and "--port" in second.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_no_busy_worker_outlives_the_server(serve, sample_store, how):
    with serve(sample_store) as (url, process):
        assert ask(url, "ASK {}").ok
        with pytest.raises(requests.Timeout):
            requests.post(url, {"query": RUNAWAY}, timeout=0.3)
        workers = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, how))
        messages = process.stderr.read()  # It ends when the last process that shares it does.
        assert "Traceback" not in messages
        assert all(w.status() == psutil.STATUS_ZOMBIE for w in psutil.wait_procs(workers, timeout=0.5)[1])


def test_a_query_whose_client_has_gone_frees_its_worker(serve, sample_store):
    with serve(sample_store, "--workers", "1", "--timeout", "1000") as (url, _):
        assert ask(url, "ASK {}").ok
        with pytest.raises(requests.Timeout):
            requests.post(url, {"query": RUNAWAY}, timeout=0.3)
        assert ask(url, "ASK {}").ok


def test_a_notice_that_quotes_the_query_stays_one_header(url):
    notice = ask(url, 'ASK { ?x rdfs:label "北\\nX: y" }').headers["X-SpatialKG-Notice"]
    assert notice.startswith('nothing has the label "\\u5317')


def test_a_page_of_an_allowed_origin_can_read_answers_and_notices(url):
    response = requests.post(
        url, {"query": "ASK {}"}, headers={"Origin": "http://localhost:3000"}, timeout=120
    )
    assert (
        response.json()["boolean"]
        and response.headers["Access-Control-Allow-Origin"] == "http://localhost:3000"
    )
    assert response.headers["Access-Control-Expose-Headers"] == "X-SpatialKG-Notice"
