import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.reason import ALLEN, RCC8, Constraint, Network, Rank, Separation, Waiver, admit, rcc
from tests.reason.oracles import SIZES, constraint_lists, is_minimal_conflict, solutions

pytestmark = pytest.mark.usefixtures("either_mode")
examples = settings(max_examples=80, derandomize=True, deadline=None)

DEPOT, KENYA, UGANDA, NAIROBI, KAMPALA = range(5)
GAZETTEER = [
    Separation([KENYA, UGANDA]),
    Constraint(NAIROBI, KENYA, rcc.PART),
    Constraint(KAMPALA, UGANDA, rcc.PART),
]


def disputed(*claims):
    """Which of some claims, each a region, its container and a confidence, are set aside."""
    constraints = GAZETTEER + [Constraint(part, whole, rcc.PROPER_PART) for part, whole, _ in claims]
    ranks = [Rank((1,))] * len(GAZETTEER) + [Rank((0,), score) for _, _, score in claims]
    return [index - len(GAZETTEER) for index in admit(Network(5, constraints), ranks).disputes]


@pytest.mark.parametrize("calculus", [RCC8, ALLEN], ids=str)
@examples
@given(data=st.data())
def test_without_ties_each_constraint_is_kept_if_it_fits_the_stronger_ones(calculus, data):
    constraints = data.draw(constraint_lists(calculus))
    order = data.draw(st.permutations(range(len(constraints))))
    order.sort(key=lambda index: not isinstance(constraints[index], Separation))
    kept = []
    for index in order:
        if solutions([constraints[i] for i in (*kept, index)], calculus):
            kept.append(index)
    ranks = [Rank((-order.index(index),)) for index in range(len(constraints))]
    admission = admit(Network(SIZES[calculus], constraints, calculus), ranks)
    assert set(admission.disputes) == set(order) - set(kept)
    for index, conflict in admission.disputes.items():
        assert max(conflict, key=order.index) == index
        assert set(conflict) - {index} <= set(kept)


@pytest.mark.parametrize("calculus", [RCC8, ALLEN], ids=str)
@examples
@given(data=st.data())
def test_what_is_kept_is_consistent_and_each_dispute_has_a_minimal_conflict(calculus, data):
    constraints = data.draw(constraint_lists(calculus))
    rank = st.builds(Rank, st.sampled_from([(0,), (1,)]), st.sampled_from([0.5, 0.86, 0.9, 0.94]))
    ranks = [data.draw(rank) for _ in constraints]
    admission = admit(Network(SIZES[calculus], constraints, calculus), ranks)
    assert solutions(list(admission.network), calculus)
    for index, conflict in admission.disputes.items():
        members = [constraints[member] for member in conflict]
        assert index in conflict
        assert not solutions(members, calculus)
        assert admission.waived or is_minimal_conflict(members, calculus)
    for index, constraint in enumerate(constraints):
        assert (
            index in admission.disputes
            or isinstance(constraint, Separation)
            or admission.network[index] == constraint
        )


def test_the_clearly_weaker_claim_alone_is_disputed():
    assert disputed((DEPOT, KENYA, 0.6), (DEPOT, UGANDA, 0.9)) == [0]


def test_both_sides_of_a_near_tie_are_disputed_with_their_repeats():
    sides = [(DEPOT, KENYA, 0.9), (DEPOT, NAIROBI, 0.9), (DEPOT, UGANDA, 0.87), (DEPOT, KAMPALA, 0.87)]
    assert disputed(*sides) == disputed(*sides[::-1]) == [0, 1, 2, 3]


@pytest.mark.parametrize("town", [NAIROBI, KAMPALA])
def test_a_weaker_claim_cannot_settle_a_tie(town):
    assert disputed((DEPOT, KENYA, 0.9), (DEPOT, UGANDA, 0.9), (DEPOT, town, 0.5)) == [0, 1, 2]


def test_a_refuted_claim_takes_down_neither_its_equals_nor_weaker_claims():
    assert disputed((DEPOT, NAIROBI, 0.9), (DEPOT, KENYA, 0.9), (NAIROBI, UGANDA, 0.9)) == [2]
    assert disputed((NAIROBI, UGANDA, 0.9), (DEPOT, NAIROBI, 0.5)) == [0]


def test_a_separation_gives_up_only_the_pair_that_a_stronger_claim_connects():
    network = Network(3, [Separation([0, 1, 2]), Constraint(1, 0, rcc.PART)])
    admission = admit(network, [Rank((1,)), Rank((2,))])
    assert admission.disputes == {}
    assert admission.waived == (Waiver(0, (0, 1), (0, 1)),)
    assert admission.network.row(0).tolist() == [rcc.EQ, rcc.HAS_PART, rcc.DISCRETE]


def test_each_constraint_needs_a_rank():
    with pytest.raises(ValueError, match="one rank"):
        admit(Network(5, GAZETTEER), [])
