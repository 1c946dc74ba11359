import pickle
import subprocess
import sys
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest

from spatialkg.errors import InputError
from spatialkg.reason import ALLEN, RCC5, RCC8, SPATIALML, rcc
from spatialkg.reason.lookup_tables import tables


def interval_relation(first, second):
    (start, end), (other_start, other_end) = first, second
    if start > other_start or (start == other_start and end > other_end):
        return ALLEN.converse(interval_relation(second, first))
    if start == other_start:
        return ALLEN.mask("=" if end == other_end else "s")
    if end <= other_start:
        return ALLEN.mask("m" if end == other_start else "<")
    return ALLEN.mask("o" if end < other_end else "fi" if end == other_end else "di")


def set_relation(first, second):
    if first <= second or second <= first:
        return RCC5.mask("EQ" if first == second else "PP" if first < second else "PPI")
    return RCC5.mask("PO" if first & second else "DR")


@pytest.mark.parametrize(
    ("calculus", "things", "relate"),
    [
        (ALLEN, list(combinations(range(6), 2)), interval_relation),
        (RCC5, [set(c) for size in range(1, 6) for c in combinations(range(5), size)], set_relation),
    ],
    ids=["intervals", "sets"],
)
def test_composition_is_exactly_what_concrete_things_do(calculus, things, relate):
    seen = defaultdict(int)
    for a, b, c in product(things, repeat=3):
        seen[relate(a, b), relate(b, c)] |= relate(a, c)
    assert seen == {pair: calculus.compose(*pair) for pair in product(calculus.relations.values(), repeat=2)}


@pytest.mark.parametrize("calculus", [RCC8, ALLEN], ids=str)
def test_the_laws_of_a_relation_algebra_hold(calculus):
    compose, converse = calculus.compose, calculus.converse
    for a, b, c in product(calculus.relations.values(), repeat=3):
        assert compose(a, calculus.identity) == converse(converse(a)) == a
        assert converse(compose(a, b)) == compose(converse(b), converse(a))
        assert compose(compose(a, b), c) == compose(a, compose(b, c))
        assert bool(compose(a, b) & c) == bool(compose(converse(a), c) & b)


@pytest.mark.parametrize(("calculus", "distributive", "horn"), [(RCC8, 41, 147), (ALLEN, 82, 867)], ids=str)
def test_the_derived_subclasses_have_their_published_sizes(calculus, distributive, horn):
    derived = tables(calculus.algebra)
    assert (derived.hull == derived.labels)[1:].sum() == distributive
    assert derived.horn[1:].sum() == horn
    assert derived.horn[derived.horn_part].all()
    assert np.array_equal(derived.horn_part == derived.labels, derived.horn)


def test_composition_distributes_over_intersection_in_d41():
    derived = tables(RCC8.algebra)
    labels, compose = np.unique(derived.hull)[1:], derived.compose
    a, b, c = np.meshgrid(labels, labels, labels)
    assert np.all((compose[a, b & c] == compose[a, b] & compose[a, c]) | (b & c == 0))


def test_views_share_masks_and_names_ignore_case():
    assert RCC5.mask("pp") == SPATIALML.mask("IN") == RCC8.mask("tpp", "NTPP") == rcc.PROPER_PART
    assert RCC5.names(rcc.EC | rcc.TPPI) == ("DR", "PPI")
    assert RCC5.mask("DC", "PPC", "=") == RCC5.mask("DR", "PPI", "EQ")


def test_an_unknown_name_is_an_error_that_lists_the_known():
    with pytest.raises(InputError, match="'TPP' is not a relation of rcc5, which has DR PO PP PPI EQ"):
        RCC5.mask("TPP")


@pytest.mark.parametrize("calculus", [RCC8, ALLEN], ids=str)
def test_every_label_has_its_own_wording(calculus):
    labels = range(calculus.universal + 1)
    assert len({calculus.describe(label) for label in labels}) == len(labels)


def test_a_calculus_keeps_its_identity_when_pickled():
    assert pickle.loads(pickle.dumps(RCC5)) is RCC5


def test_the_calculi_need_no_numpy():
    code = "import sys; from spatialkg.reason import RCC8, rcc; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
