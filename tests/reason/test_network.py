from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import combinations, product
from operator import and_

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.errors import LimitError
from spatialkg.reason import ALLEN, RCC8, Constraint, InconsistentError, Network, Separation, rcc, settling
from tests.reason.oracles import (
    SIZES,
    constraint_lists,
    edges,
    is_minimal_conflict,
    labels,
    relation,
    solutions,
)

pytestmark = pytest.mark.usefixtures("either_mode")
examples = settings(max_examples=60, derandomize=True, deadline=None)
kinds = pytest.mark.parametrize(
    ("calculus", "nondistributive"), [(RCC8, False), (RCC8, True), (ALLEN, False), (ALLEN, True)], ids=str
)


def consistent_part(constraints, calculus):
    kept = []
    for constraint in constraints:
        if solutions([*kept, constraint], calculus):
            kept.append(constraint)
    return kept


@kinds
@examples
@given(data=st.data())
def test_verdicts_and_conflicts_agree_with_brute_force(calculus, nondistributive, data):
    constraints = data.draw(constraint_lists(calculus, nondistributive))
    network = Network(SIZES[calculus], constraints, calculus)
    assert network.is_consistent() == bool(solutions(constraints, calculus))
    conflict = network.conflict()
    assert (conflict is None) == network.is_consistent()
    assert conflict is None or is_minimal_conflict([constraints[index] for index in conflict], calculus)


@kinds
@examples
@given(data=st.data())
def test_relations_rows_and_scenarios_agree_with_brute_force(calculus, nondistributive, data):
    constraints = consistent_part(data.draw(constraint_lists(calculus, nondistributive)), calculus)
    network, found = Network(SIZES[calculus], constraints, calculus), solutions(constraints, calculus)
    regions = range(network.size)
    source = data.draw(st.sampled_from(regions))
    exact = [relation(found, source, target, calculus) for target in regions]
    assert [network.relation(source, target) for target in regions] == exact
    scenario = dict.fromkeys(combinations(regions, 2), rcc.DC)
    scenario |= {(a, b): base for a, b, base in network.scenario()}
    assert all(base.bit_count() == 1 for base in scenario.values())
    assert found & solutions([Constraint(*pair, base) for pair, base in scenario.items()], calculus)
    assert network.row(source).tolist() == exact


@examples
@given(constraint_lists(nondistributive=False))
def test_informative_pairs_are_the_exact_closure_without_dc(constraints):
    constraints = consistent_part(constraints, RCC8)
    network, found = Network(5, constraints), solutions(constraints)
    exact = [Constraint(a, b, relation(found, a, b)) for a, b in combinations(range(5), 2)]
    assert list(network.informative()) == [pair for pair in exact if not pair.label & rcc.DC]
    assert [network.closure()[a, b] for a, b, _ in exact] == [pair.label for pair in exact]


@examples
@given(constraint_lists())
def test_informative_pairs_are_sound_with_nondistributive_labels(constraints):
    constraints = consistent_part(constraints, RCC8)
    found, listed = (
        solutions(constraints),
        {(a, b): label for a, b, label in Network(5, constraints).informative()},
    )
    assert all(not relation(found, *pair) & ~label for pair, label in listed.items())
    for a, b, label in (edge for constraint in constraints for edge in edges(constraint)):
        assert not a < b or label & rcc.DC or not listed[a, b] & ~label


@kinds
@examples
@given(data=st.data())
def test_a_derivation_is_minimal_and_its_chains_compose(calculus, nondistributive, data):
    constraints = consistent_part(data.draw(constraint_lists(calculus, nondistributive)), calculus)
    network, found = Network(SIZES[calculus], constraints, calculus), solutions(constraints, calculus)
    source, target = data.draw(st.sampled_from(list(product(range(network.size), repeat=2))))
    exact = relation(found, source, target, calculus)
    for label in (exact, data.draw(labels(calculus, nondistributive))):
        derivation = network.explain(source, target, label)
        assert (derivation is None) == bool(exact & ~label)
        if derivation is None:
            continue
        denial = Constraint(source, target, calculus.complement(label))
        assert is_minimal_conflict([denial, *(constraints[i] for i in derivation.premises)], calculus)
        for chain in derivation.chains:
            at, entailed = source, calculus.identity
            for step in chain:
                stated = edges(constraints[step.constraint])
                turned = (step.target, step.source, calculus.converse(step.label))
                assert step.constraint in derivation.premises
                assert (at, step.target, step.label) in stated or turned in stated
                at, entailed = step.target, calculus.compose(entailed, step.label)
                assert step.entailed == entailed
            assert at == target
        start = calculus.identity if source == target else calculus.universal
        shown = reduce(and_, (chain[-1].entailed for chain in derivation.chains), start)
        assert derivation.by_cases == bool(shown & ~label)
        assert nondistributive or not derivation.by_cases


@examples
@given(st.lists(st.integers(1, 255), min_size=10, max_size=10))
def test_sparse_and_dense_search_agree_with_brute_force(masks):
    constraints = [
        Constraint(*pair, m & ~rcc.PO) for pair, m in zip(combinations(range(5), 2), masks, strict=True)
    ]
    found = solutions(constraints)
    for pending_per_region in (0, 100):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(settling, "_PENDING_PER_REGION", pending_per_region)
            network = Network(5, constraints)
            assert network.is_consistent() == bool(found)
            assert not found or network.row(0).tolist() == [relation(found, 0, b) for b in range(5)]
            assert found or is_minimal_conflict([constraints[index] for index in network.conflict()])


def test_the_exact_relation_can_be_tighter_than_the_closure():
    diamond = [Constraint(a, b, rcc.PART) for a, b in [(0, 1), (0, 2), (1, 3), (2, 3)]]
    network = Network(4, [*diamond, Constraint(1, 2, RCC8.complement(rcc.EQ))])
    assert network.closure()[0, 3] == rcc.PART
    assert network.relation(0, 3) == rcc.PROPER_PART
    assert network.explain(0, 3, rcc.PROPER_PART).by_cases


def test_an_order_of_events_is_explained_by_its_shortest_chain():
    before = ALLEN.mask("<")
    pairs = [(0, 4), (0, 1), (1, 2), (2, 3), (3, 4), (4, 5)]
    network = Network(6, [Constraint(*pair, before) for pair in pairs], ALLEN)
    assert network.explain(0, 5, before).premises == (0, 5)


def test_a_chain_of_steps_may_pass_through_a_separation():
    network = Network(3, [Constraint(0, 1, rcc.PART), Separation([1, 2])])
    (chain,) = network.explain(0, 2, RCC8.complement(rcc.PART)).chains
    assert [(step.constraint, step.source, step.target) for step in chain] == [(0, 0, 1), (1, 1, 2)]


def test_an_inconsistent_network_answers_no_questions():
    network = Network(1, [Constraint(0, 0, rcc.DC)])
    for question in (network.informative, network.scenario, lambda: network.row(0)):
        with pytest.raises(InconsistentError):
            question()


@pytest.mark.parametrize("constraints", [[], [Separation([])]])
@pytest.mark.parametrize("size", [0, 1, 3])
def test_an_empty_network_is_consistent(size, constraints):
    network = Network(size, constraints)
    assert network.is_consistent()
    assert list(network.informative()) == list(network.scenario()) == []
    assert network.closure().shape == (size, size)


@pytest.mark.parametrize(
    "constraint",
    [
        Constraint(0, 2, 1),
        Constraint(-1, 1, 1),
        Constraint(0, 1, 256),
        Separation([0, 2]),
        Separation([0, 1], rcc.EC),
    ],
)
def test_a_constraint_that_does_not_fit_is_refused(constraint):
    with pytest.raises(ValueError, match=r"outside|label"):
        Network(2, [constraint])


def test_a_question_about_no_region_is_refused():
    with pytest.raises(ValueError, match="outside"):
        Network(2).relation(0, 2)


def test_a_matrix_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="10,000 regions"):
        Network(10_001).closure()


def test_threads_may_share_a_network():
    regions = np.arange(1, 40)
    network = Network.from_arrays(40, regions, (regions - 1) // 2, np.full(39, rcc.NTPP))
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(network.row, range(40))), network.closure())
