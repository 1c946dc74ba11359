"""The reasoner against real polygons, which shapely relates."""

import random
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
import shapely

from spatialkg.reason import RCC8, Constraint, Network, Pairs, Rank, Separation, admit, rcc
from spatialkg.reason.lookup_tables import tables


def relate(a, b):
    touching = a.boundary.intersects(b.boundary)
    if a.equals(b):
        return rcc.EQ
    if a.within(b):
        return rcc.TPP if touching else rcc.NTPP
    if b.within(a):
        return rcc.TPPI if touching else rcc.NTPPI
    return rcc.DC if a.disjoint(b) else rcc.EC if a.touches(b) else rcc.PO


def world(seed, size):
    """The true relations among random rectangles, triangles and unions, with corners on a small grid."""
    rng = random.Random(seed)

    def box():
        (left, right), (bottom, top) = (sorted(rng.sample(range(8), 2)) for _ in range(2))
        return shapely.box(left, bottom, right, top)

    def triangle():
        left, bottom, side = rng.randrange(6), rng.randrange(6), rng.randint(1, 5)
        return shapely.Polygon([(left, bottom), (left + side, bottom), (left, bottom + side)])

    shapes = [rng.choice([box, box, triangle, lambda: box() | box()])() for _ in range(size - 1)]
    shapes.append(rng.choice(shapes))
    return np.array([[relate(a, b) for b in shapes] for a in shapes])


def true_claims(truth, seed, *, nondistributive):
    rng, hull = random.Random(seed), tables(RCC8.algebra).hull
    claims = []
    for a, b in rng.sample(list(combinations(range(len(truth)), 2)), 3 * len(truth)):
        label = int(truth[a, b]) | rng.getrandbits(8) & rng.getrandbits(8) & rng.getrandbits(8)
        claims.append(Constraint(a, b, label if nondistributive and rng.random() < 0.3 else int(hull[label])))
    members = rng.sample(range(len(truth)), 8)
    exempt = [pair for pair in combinations(members, 2) if truth[pair] & rcc.SHARES_PART]
    return [Separation(members, rcc.DISCRETE, exempt), *claims]


def test_the_composition_table_is_exactly_what_polygons_do():
    truth, seen = world(0, 160), defaultdict(int)
    for first, second in product(RCC8.relations.values(), repeat=2):
        linked = (truth == first).astype(np.float32) @ (truth == second) > 0
        seen[first, second] = np.bitwise_or.reduce(truth[linked])
    assert seen == {pair: RCC8.compose(*pair) for pair in seen}


@pytest.mark.parametrize("nondistributive", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_nothing_false_follows_from_true_claims(seed, nondistributive):
    truth = world(seed, 24)
    claims = true_claims(truth, seed, nondistributive=nondistributive)
    network = Network(24, claims)
    assert network.is_consistent()
    assert np.all(network.closure() & truth)
    assert np.all(network.row(seed) & truth[seed])
    assert all(label & truth[a, b] for a, b, label in network.informative())
    scenario = [Constraint(*pair) for pair in Pairs.of(network.scenario().matrix(24), omit=0)]
    assert Network(24, claims + scenario).closure() is not None


@pytest.mark.parametrize("seed", range(6))
def test_paths_and_the_matrix_give_one_closure(seed):
    network = Network(40, true_claims(world(seed, 40), seed, nondistributive=False))
    closure = network.closure()
    assert np.array_equal([network.row(region) for region in range(40)], closure)
    assert [network.relation(seed, region) for region in range(40)] == closure[seed].tolist()
    assert list(network.informative()) == [
        pair for pair in Pairs.of(closure, omit=0) if not pair.label & rcc.DC
    ]


@pytest.mark.parametrize("seed", range(6))
def test_only_false_claims_are_disputed_and_each_conflict_is_minimal(seed):
    truth, rng = world(seed, 24), random.Random(seed)
    true = true_claims(truth, seed, nondistributive=True)
    pairs = rng.sample(list(combinations(range(24), 2)), 30)
    claims = true + [Constraint(*pair, rng.getrandbits(8) & ~int(truth[pair])) for pair in pairs]
    admission = admit(Network(24, claims), [Rank((-index,)) for index in range(len(claims))])
    assert admission.network.is_consistent()
    assert min(admission.disputes) >= len(true)
    for conflict in (*admission.disputes.values(), Network(24, claims).conflict()):
        members = [claims[index] for index in conflict]
        assert not Network(24, members).is_consistent()
        assert all(Network(24, rest).is_consistent() for rest in combinations(members, len(members) - 1))
