"""Labels outside D41, and shapes of network that a matrix or a careless search could not afford."""

import random
from itertools import combinations

import numpy as np
import pytest

from benchmarks.reasoner_networks import map_like, random_network, with_conflict, with_nondistributive_claims
from spatialkg.reason import RCC8, Constraint, Network, Separation, UndecidedError, rcc, settling
from spatialkg.reason.deadline import Deadline
from spatialkg.reason.dense import DenseNetwork

NESTED = rcc.PROPER_PART | rcc.HAS_PROPER_PART


def is_minimal(network, conflict):
    def consistent(indexes):
        return Network.from_table(network.table.excerpt(indexes)[0]).is_consistent()

    return not consistent(conflict) and all(map(consistent, combinations(conflict, len(conflict) - 1)))


@pytest.fixture(scope="module")
def large_map():
    return map_like(20_000)


def test_a_large_map_is_decided_with_nondistributive_claims_or_a_conflict(large_map):
    assert large_map.is_consistent()
    assert with_nondistributive_claims(large_map, 100).is_consistent()
    spoilt = with_conflict(large_map)
    assert len(large_map) in spoilt.conflict()
    assert is_minimal(spoilt, spoilt.conflict())


@pytest.mark.parametrize("seed", range(8))
def test_a_hard_network_is_decided_inside_a_large_map(large_map, seed):
    hard, table = random_network(30, 12, seed, hard=True), large_map.table
    inside = [Constraint(table.size + a, table.size + b, label) for a, b, label in hard]
    inside += [Constraint(table.size + region, 0, rcc.PROPER_PART) for region in range(30)]
    columns = zip((table.sources, table.targets, table.labels), zip(*inside, strict=True), strict=True)
    network = Network.from_arrays(table.size + 30, *(np.append(*pair) for pair in columns))
    assert network.is_consistent() == hard.is_consistent()


@pytest.mark.parametrize("seed", range(40))
def test_settling_agrees_with_the_search_on_a_matrix(seed, monkeypatch):
    monkeypatch.setattr(settling, "_ATTEMPTS", 10**6)
    monkeypatch.setattr(settling, "_PENDING_PER_REGION", 100)
    network = random_network(14, 9, seed, hard=seed % 4 > 0)
    dense, deadline = DenseNetwork(network.table), Deadline(60)
    assert network.is_consistent() == (dense.close(deadline) and dense.solve(deadline))
    if network.is_consistent():
        scenario = network.scenario().matrix(14)
        assert all(scenario[a, b] & label for a, b, label in network)
    elif seed % 5 == 0:
        assert is_minimal(network, network.conflict())


def test_a_network_with_a_closure_is_not_taken_to_be_consistent():
    networks = (random_network(20, 11, seed, hard=True) for seed in range(60))
    assert any(network.closure() is not None and not network.is_consistent() for network in networks)


def test_what_a_horn_label_forces_is_among_the_informative_pairs():
    claims = [(0, 1, rcc.CONNECTED), (0, 1, RCC8.complement(rcc.EC)), (1, 2, rcc.PART)]
    assert Constraint(0, 2, rcc.SHARES_PART) in list(Network(3, map(Constraint._make, claims)).informative())


def test_a_chain_is_decided_and_its_cycle_explained_in_linear_time():
    size = 50_000
    regions, labels = np.arange(size), np.full(size, rcc.TPP)
    assert Network.from_arrays(size, regions[:-1], regions[1:], labels[1:]).is_consistent()
    assert Network.from_arrays(size, regions, (regions + 1) % size, labels).conflict() == tuple(range(size))


def test_a_long_run_of_equal_regions_is_decided_in_linear_time():
    regions = np.arange(200_000)
    assert Network.from_arrays(
        len(regions), regions[:-1], regions[1:], np.full(199_999, rcc.EQ)
    ).is_consistent()


def test_a_row_is_exact_among_many_independent_choices(large_map):
    network = with_nondistributive_claims(large_map, 40)
    row = network.row(large_map.size)
    targets = [0, 1, *range(large_map.size, network.size)]
    assert row[targets].tolist() == [network.relation(large_map.size, target) for target in targets]
    assert NESTED in row


def test_a_separation_costs_no_more_than_its_members():
    towns = range(1, 50_001)
    near = [(town, town + 1) for town in towns[::2]]
    network = Network(
        50_001, [Separation(towns, rcc.DC, near), *(Constraint(town, 0, rcc.NTPP) for town in towns)]
    )
    assert len(network.informative()) == len(towns)
    assert network.row(1)[:4].tolist() == [rcc.NTPP, rcc.EQ, rcc.ANY, rcc.DC]
    assert network.explain(1, 49_999, rcc.DC).premises == (0,)


def test_labels_that_leave_a_choice_are_settled_one_by_one():
    rng = random.Random(0)
    tree = [Constraint(region, rng.randrange(region), NESTED) for region in range(1, 300)]
    assert Network(6000, tree).is_consistent()


def test_a_search_past_its_time_limit_is_undecided_and_can_be_asked_again():
    network = Network.from_table(random_network(40, 13, 0, hard=True).table, time_limit=0)
    with pytest.raises(UndecidedError, match="time limit of 0 s"):
        network.is_consistent()
    network.time_limit = 60
    assert network.is_consistent() == random_network(40, 13, 0, hard=True).is_consistent()
