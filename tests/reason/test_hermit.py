"""The reasoner against HermiT, on an OWL encoding that uses no composition table.

Regions are classes of points. The object property ``near`` is reflexive and symmetric, and two regions
are connected if a point of one is near a point of the other (Galton's adjacency spaces).
"""

import random
import shutil
from itertools import combinations

import owlready2 as owl
import pytest

from spatialkg.reason import RCC8, Constraint, Network, rcc

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def encode(ontology, name, size, constraints):
    """A class that can have a member exactly if the network is consistent.

    Its member ``sees`` the points of the network, and all that is near those, up to the depth that the
    relations speak of. So one run of HermiT answers for many networks.
    """
    near, sees = ontology.near, ontology.sees
    regions = [type(f"{name}_{number}", (owl.Thing,), {}) for number in range(size)]

    def statement(a, b, base):
        exists = sees.some
        connected, overlap = exists(a & near.some(b)), exists(a & b)
        sticks_out, reaches_out = exists(a & owl.Not(b)), exists(a & near.some(owl.Not(b)))
        if base in (rcc.TPPI, rcc.NTPPI):
            return statement(b, a, RCC8.converse(base))
        smaller = exists(b & owl.Not(a))
        return {
            rcc.DC: owl.Not(connected),
            rcc.EC: connected & owl.Not(overlap),
            rcc.PO: overlap & sticks_out & smaller,
            rcc.TPP: owl.Not(sticks_out) & smaller & reaches_out,
            rcc.NTPP: owl.Not(reaches_out) & smaller,
            rcc.EQ: owl.Not(sticks_out) & owl.Not(smaller),
        }[base]

    network = type(name, (owl.Thing,), {})
    network.is_a += [sees.some(region) for region in regions]
    for source, target, label in constraints:
        bases = [base for base in RCC8.relations.values() if base & label]
        options = [statement(regions[source], regions[target], base) for base in bases]
        network.is_a.append(owl.Or(options) if options[1:] else options[0])
    return network


def test_hermit_gives_the_same_verdicts():
    rng, bases = random.Random(0), list(RCC8.relations.values())
    networks = [
        [
            Constraint(*pair, rng.choice(bases) | rng.choice(bases))
            for pair in rng.sample(list(combinations(range(4), 2)), 6)
        ]
        for _ in range(40)
    ]
    world = owl.World()
    ontology = world.get_ontology("https://example.org/regions")
    with ontology:
        near = type("near", (owl.ObjectProperty, owl.SymmetricProperty, owl.ReflexiveProperty), {})
        sees = type("sees", (owl.ObjectProperty,), {})
        sees.property_chain.append(owl.PropertyChain([sees, near]))
        classes = [encode(ontology, f"network{number}", 4, each) for number, each in enumerate(networks)]
    owl.sync_reasoner_hermit(world, debug=0)
    impossible = set(world.inconsistent_classes())
    verdicts = [Network(4, constraints).is_consistent() for constraints in networks]
    assert verdicts == [each not in impossible for each in classes]
    assert 10 <= sum(verdicts) <= 30
