import io
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from spatialkg.cli import group
from spatialkg.errors import InputError
from spatialkg.gazetteer import Gazetteer
from spatialkg.gazetteer.importers.download import download_layer, dump_names
from tests.gazetteer.dumps import dump_row

CUT = 1 << 17


def archive(country, name, geonameid=900000001):
    """A dump of one place, padded so that it comes in several chunks."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("readme.txt", random.Random(name).randbytes(3 * CUT))
        zipped.writestr(f"{country}.txt", dump_row(geonameid, name, 0.5, 35, codes=f"{country}.."))
    return file.getvalue()


class Mirror(BaseHTTPRequestHandler):
    """Serves ``files`` with ranges. Each of ``cuts`` in turn is how many bytes a response gets out."""

    def do_GET(self):
        server, body = self.server, self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        version = f'"{hash(body)}"'
        ranged = server.ranges and self.headers["If-Range"] == version
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if ranged else 0
        server.starts.append(start)
        self.send_response(206 if ranged else 200)
        self.send_header("ETag", version)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start:][: server.cuts.pop(0) if server.cuts else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Mirror)
    server.files = {"/KE.zip": archive("KE", "Zorbleton"), "/UG.zip": archive("UG", "Zorbleville", 900000002)}
    server.cuts, server.starts, server.ranges = [], [], True
    server.url = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_command_imports_each_country_and_leaves_only_the_layer(mirror, tmp_path):
    result = CliRunner().invoke(group, ["gazetteer", "download", "Kenya", "ug", "--from", mirror.url])
    assert "2 places written; use them with --gazetteer geonames-KE-UG.gaz" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["geonames-KE-UG.gaz"]
    assert Gazetteer(["geonames-KE-UG.gaz"]).lookup("Zorbleville")[0].entry.country == "UG"


def test_a_broken_transfer_goes_on_where_it_stopped(mirror):
    mirror.cuts, told = [CUT, CUT], []
    assert download_layer(["KE"], "own.gaz", mirror.url, transfer=lambda *each: told.append(each)) == 1
    size = len(mirror.files["/KE.zip"])
    assert (mirror.starts, told[-1]) == ([0, CUT, 2 * CUT], ("KE.zip", size, size))
    assert told == sorted(told)


@pytest.mark.parametrize(("name", "start"), [("Zorbleton", CUT), ("Newer Zorbleton", 0)])
def test_a_second_run_resumes_unless_the_dump_has_changed(mirror, name, start):
    mirror.cuts = [CUT, 0, 0, 0]
    with pytest.raises(InputError, match="again to resume"):
        download_layer(["KE"], "own.gaz", mirror.url)
    mirror.files["/KE.zip"] = archive("KE", name)
    download_layer(["KE"], "own.gaz", mirror.url)
    assert (mirror.starts[-1], Gazetteer(["own.gaz"]).has_name(name)) == (start, True)


def test_a_server_without_ranges_sends_the_file_anew(mirror):
    mirror.cuts, mirror.ranges = [CUT], False
    assert (download_layer(["KE"], "own.gaz", mirror.url), mirror.starts) == (1, [0, 0])


def test_a_missing_dump_is_named_and_those_before_it_are_not_fetched_again(mirror):
    with pytest.raises(InputError, match=r"TZ\.zip: cannot be downloaded: 404"):
        download_layer(["KE", "TZ"], "own.gaz", mirror.url)
    assert (download_layer(["KE"], "own.gaz", mirror.url), mirror.starts) == (1, [0])


def test_a_damaged_dump_is_not_kept(mirror):
    sound, mirror.files["/KE.zip"] = mirror.files["/KE.zip"], b"<html>Sign in to this network</html>"
    with pytest.raises(InputError, match="not a readable zip"):
        download_layer(["KE"], "own.gaz", mirror.url)
    mirror.files["/KE.zip"] = sound
    assert download_layer(["KE"], "own.gaz", mirror.url) == 1


def test_an_output_that_is_no_layer_is_refused_before_anything_is_fetched(mirror, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine")
    with pytest.raises(InputError, match="not replaced"):
        download_layer(["KE"], "notes.txt", mirror.url)
    assert mirror.starts == []


def test_countries_are_named_as_people_name_them():
    assert dump_names(["UK", "georgia", "CA", "Côte d'Ivoire"]) == ["GB", "GE", "CA", "CI"]
    assert dump_names(["KE", "ALL"]) == ["allCountries"]
    with pytest.raises(InputError, match="no country is called 'Keyna'"):
        dump_names(["Keyna"])
