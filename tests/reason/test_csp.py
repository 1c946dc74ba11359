from itertools import chain, repeat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.errors import InputError, LimitError
from spatialkg.files.limits import Limit
from spatialkg.reason import ALLEN, RCC5, RCC8, Constraint, csp, rcc
from spatialkg.reason.csp import parse_csp

pytestmark = pytest.mark.usefixtures("either_mode")
examples = settings(max_examples=200, derandomize=True, deadline=None)

CLEAN = "11 #two\n0 1 ( TPP NTPP )\n11 1 ( EC )\n.\n"


def read(text, calculus=RCC8):
    """The networks of a text, or the line and cause of its error."""
    try:
        return [(p.network.size, list(p.network), p.lines.tolist()) for p in parse_csp(text, calculus)]
    except InputError as error:
        return error.line, error.cause


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.lower(),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "  "),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace("\n", " \r\n"),
        CLEAN.replace("\n", "\n\n# a note (no constraint)\n"),
        CLEAN.removesuffix("\n.\n"),
        "\n# title\n 11\n 0  1(TPP,NTPP) # inside\n011 1 (EC EC)\n. # end\n\n",
    ],
)
def test_layout_makes_no_difference(text):
    ((size, constraints, _),) = read(text)
    assert (size, constraints) == (12, [Constraint(0, 1, rcc.PROPER_PART), Constraint(11, 1, rcc.EC)])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("2\n0 1 ( DC )\n1 2 ( NTTP )\n", 3, "'NTTP' is not a relation of rcc8"),
        ("2\n0 1 ( NTPPINTPPI )\n", 2, "'NTPPINTPPI' is not a relation"),
        ("2\n\n0 3 ( DC )\n", 3, "there is no region 3: the header allows 0 to 2"),
        ("2\n-1 1 ( DC )\n", 2, "there is no region -1"),
        (f"2\n0 {2**64 + 1} ( DC )\n", 2, "there is no region 1844"),
        (f"2\n0 {'9' * 5000} ( DC )\n", 2, "there is no region 9999"),
        ("2\n0 1.0 ( DC )\n", 2, "expected a constraint"),
        ("2\n0 1 ( DC\n", 2, "expected a constraint"),
        ("2\n0 1 ( DC ", 2, "expected a constraint"),
        ("2\n0 1 DC\n", 2, "expected a constraint"),
        ("2\n0 1 ( DC ) 1 2 ( EC )\n", 2, "expected a constraint"),
        ("2\n0 1 ( DC )\n3 #next\n", 3, "or a closing '.'"),
        ("0 1 ( DC )\n", 1, "expected the highest region's number"),
        ("2\n.\n0 1 ( DC )\n", 3, "expected the highest region's number"),
        ("# nothing\n", None, "it holds no network"),
    ],
)
def test_an_error_names_its_line_and_cause(text, line, cause):
    found_line, found_cause = read(text)
    assert found_line == line
    assert cause in found_cause


def test_too_many_regions_are_refused():
    with pytest.raises(LimitError, match=r"big\.csp:1: a network may have at most 20,000,000 regions"):
        parse_csp("99999999999999999999 #big\n.\n", source="big.csp")


def test_too_many_constraints_are_refused_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(csp, "CONSTRAINTS", Limit(3, "constraints", "a file"))
    with pytest.raises(LimitError, match=r"big\.csp: a file may have at most 3 constraints"):
        parse_csp(chain(["1\n"], repeat("0 1 ( EC )\n")), source="big.csp")


def test_repeated_pairs_intersect_in_either_direction():
    (problem,) = parse_csp("1\n0 1 ( DC TPP NTPP )\n1 0 ( EC TPPI )\n.\n")
    assert problem.network.relation(0, 1) == rcc.TPP


def test_an_empty_label_is_a_contradiction():
    assert parse_csp("1\n0 1 ( )\n.\n")[0].network.conflict() == (0,)


def test_a_file_may_hold_several_networks():
    assert read("1 #a\n0 1 ( < )\n.\n0\n.\n2 #c\n2 1 ( = mi )\n.\n", ALLEN) == [
        (2, [Constraint(0, 1, ALLEN.mask("<"))], [2]),
        (1, [], []),
        (3, [Constraint(2, 1, ALLEN.mask("=", "mi"))], [7]),
    ]


@pytest.mark.parametrize(
    ("label", "written"), [("DC", "( DC PPC = )"), ("DR", "( DR PPI EQ )"), ("ppi", "( DR PPI EQ )")]
)
def test_rcc5_is_written_in_the_spelling_that_was_read(label, written):
    (problem,) = parse_csp(f"1\n0 1 ( {label} )\n.\n", RCC5)
    assert problem.format_label(rcc.DISCRETE | rcc.HAS_PART) == written


@pytest.mark.parametrize("calculus", [RCC8, RCC5, ALLEN], ids=str)
def test_a_written_closure_reads_back_as_itself(calculus):
    names = list(calculus.relations)
    lines = "".join(f"{i} {i + 1} ( {name} )\n" for i, name in enumerate(names))
    (problem,) = parse_csp(f"{len(names)} #chain\n{lines}.\n", calculus)
    (again,) = parse_csp("".join(problem.format_matrix(problem.network.closure())), calculus)
    assert again.name == "chain"
    assert np.array_equal(again.network.closure(), problem.network.closure())


@examples
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(CLEAN)),
            st.integers(0, 2),
            st.text("019 ()\n\t#.-,ECPTIec\0é\ud800", max_size=3),
        )
    )
)
def test_a_damaged_file_is_read_or_refused_and_the_scanner_changes_nothing(edits):
    text = CLEAN
    for position, cut, insert in edits[:3]:
        text = text[:position] + insert + text[position + cut :]
    # A form feed at the start of each line keeps it from the scanner.
    assert read(text) == read("\f" + text.replace("\n", "\n\f")) == read(text.split("\n"))
