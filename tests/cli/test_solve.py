from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.reasoner_networks import random_network, write
from spatialkg.cli import group

EXAMPLES = Path(__file__).parents[2] / "examples" / "reasoner"
DEPOT, CLASH, JOURNEY = (EXAMPLES / f"{name}.csp" for name in ("depot", "clash", "journey"))


def solve(*arguments, stdin=None):
    result = CliRunner().invoke(group, ["solve", *map(str, arguments)], input=stdin, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_the_verdict_is_printed_and_is_the_status():
    assert solve(DEPOT) == (0, "consistent\n", "")
    assert solve(CLASH) == (1, "inconsistent\n", "")
    assert solve(DEPOT, CLASH)[:2] == (1, f"{DEPOT} #depot: consistent\n{CLASH} #clash: inconsistent\n")


def test_the_closure_alone_goes_to_standard_output():
    closure = "2 #journey\n0 1 ( < m )\n0 2 ( < )\n1 2 ( di )\n.\n"
    assert solve(JOURNEY, "--calculus", "allen", "--closure") == (0, closure, "consistent\n")
    assert solve(CLASH, "--closure") == (1, "", "inconsistent\n")


def test_a_closure_does_not_make_a_network_consistent(tmp_path):
    networks = (random_network(20, 11, seed, hard=True) for seed in range(60))
    trap = next(each for each in networks if each.closure() is not None and not each.is_consistent())
    status, output, message = solve(write(trap, tmp_path / "trap.csp"), "--closure")
    assert (status, message) == (1, "inconsistent\n")
    assert output.startswith("19 #trap\n")


def test_a_scenario_lists_every_pair_and_is_consistent():
    status, output, _ = solve(DEPOT, "--scenario")
    assert status == 0
    assert [len(line.split()) for line in output.splitlines()[1:-1]] == [5] * 6
    assert solve("-", stdin=output.removesuffix(".\n") + DEPOT.read_text().split("\n", 1)[1])[0] == 0


def test_a_conflict_is_explained_by_its_lines():
    assert solve(CLASH, "--explain")[1].splitlines() == [
        "inconsistent",
        "  line 3: 0 is inside 1",
        "  line 4: 1 is in the interior of 2",
        "  line 5: 2 borders 3",
        "  line 7: 0 is inside 3",
    ]


def test_a_relation_is_explained_by_its_chain():
    assert solve(DEPOT, "--relation", 0, 3, "--explain")[1].splitlines() == [
        "0 3 ( DC )",
        "  line 3: 0 is inside 1",
        "  line 4: 1 is in the interior of 2, so 0 is in the interior of 2",
        "  line 5: 2 borders 3, so 0 is apart from 3",
    ]


def test_a_search_past_the_time_limit_is_undecided(tmp_path):
    hard = write(random_network(60, 14, 0, hard=True), tmp_path / "hard.csp")
    status, output, message = solve(hard, "--time-limit", 1e-9)
    assert (status, output) == (3, "undecided\n")
    assert "--time-limit" in message


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csp").open("wb") as file:
        file.truncate(4_000_000_001)
    status, _, message = solve(tmp_path / "huge.csp")
    assert status == 2 and "at most 4,000,000,000 bytes" in message


def test_a_file_from_windows_is_read():
    assert solve("-", stdin=b"\xef\xbb\xbf" + CLASH.read_bytes().replace(b"\n", b"\r\n"))[0] == 1
    assert solve("-", "--encoding", "utf-16", stdin=DEPOT.read_text().encode("utf-16"))[0] == 0


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([JOURNEY], None, "journey.csp:3: '<' is not a relation of rcc8"),
        ([EXAMPLES / "absent.csp"], None, "No such file"),
        ([DEPOT, "--relation", 0, 4], None, "no such region"),
        ([DEPOT, "--closure", "--scenario"], None, "only one of"),
        ([DEPOT, "--encoding", "utf-99"], None, "utf-99"),
        (["-"], b"\x89PNG\0\0", "binary file"),
        (["-", "--closure"], "10000\n.\n", "at most 10,000 regions"),
    ],
)
def test_bad_input_has_status_2_and_no_verdict(arguments, stdin, message):
    status, output, error = solve(*arguments, stdin=stdin)
    assert (status, output) == (2, "")
    assert message in error
