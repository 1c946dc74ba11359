"""Brute force over every scenario of a few regions, and random networks to compare with it."""

from functools import cache
from itertools import combinations, product

import numpy as np
from hypothesis import strategies as st

from spatialkg.reason import ALLEN, RCC8, Constraint, Separation, rcc
from spatialkg.reason.lookup_tables import tables

SIZES = {RCC8: 5, ALLEN: 4}


@cache
def scenarios(calculus):
    """Every matrix of base relations whose triangles all agree with the composition table."""
    bases = list(calculus.relations.values())
    converse = tables(calculus.algebra).converse
    fits = np.zeros((bases[-1] + 1,) * 2, dtype=np.uint16)
    for first, second in product(bases, repeat=2):
        fits[first, second] = calculus.compose(first, second)
    size = SIZES[calculus]
    found = np.full((1, size, size), calculus.identity, dtype=converse.dtype)
    for k in range(size):
        for i in range(k):
            allowed = np.full(len(found), calculus.universal)
            for j in range(i):
                allowed &= fits[found[:, i, j], found[:, j, k]]
            rows, choices = np.nonzero(allowed[:, None] & bases)
            found = found[rows]
            found[:, i, k] = np.array(bases)[choices]
            found[:, k, i] = converse[found[:, i, k]]
    return np.ascontiguousarray(found.transpose(1, 2, 0))


@cache
def _having(calculus, source, target, base):
    """The scenarios in which a pair has a base relation, as the bits of one integer."""
    return int.from_bytes(np.packbits(scenarios(calculus)[source, target] == base).tobytes())


def edges(constraint):
    if isinstance(constraint, Constraint):
        return [constraint]
    exempt = {frozenset(pair) for pair in constraint.exempt}
    pairs = combinations(set(constraint.members), 2)
    return [Constraint(*pair, constraint.label) for pair in pairs if frozenset(pair) not in exempt]


def solutions(constraints, calculus=RCC8):
    """The scenarios that satisfy some constraints, as bits: 0 if they are inconsistent."""
    found = _having(calculus, 0, 0, calculus.identity)
    for source, target, label in (edge for constraint in constraints for edge in edges(constraint)):
        found &= sum(_having(calculus, source, target, b) for b in calculus.relations.values() if b & label)
    return found


def relation(found, source, target, calculus=RCC8):
    return sum(b for b in calculus.relations.values() if found & _having(calculus, source, target, b))


def is_minimal_conflict(constraints, calculus=RCC8):
    subsets = combinations(constraints, len(constraints) - 1)
    return not solutions(constraints, calculus) and all(solutions(rest, calculus) for rest in subsets)


def labels(calculus, nondistributive=True):
    hull = tables(calculus.algebra).hull
    distributive = st.sampled_from(sorted(set(hull[1:].tolist())))
    if calculus is RCC8:
        distributive |= st.sampled_from(
            [rcc.PART, rcc.PROPER_PART, rcc.NTPP, rcc.TPP, rcc.EC, rcc.SHARES_PART]
        )
    negated = st.sampled_from([calculus.complement(base) for base in calculus.relations.values()])
    return distributive | negated | st.integers(0, calculus.universal) if nondistributive else distributive


@st.composite
def constraint_lists(draw, calculus=RCC8, nondistributive=True):
    size = SIZES[calculus]
    pairs = st.sampled_from([(a, b) for a in range(size) for b in range(size) if a != b] * 4 + [(0, 0)])
    edge = st.builds(lambda pair, label: Constraint(*pair, label), pairs, labels(calculus, nondistributive))
    constraints = draw(st.lists(edge, min_size=2, max_size=9))
    if calculus is RCC8:
        members = st.lists(st.integers(0, size - 1), min_size=2, max_size=size)
        separation = st.builds(
            Separation, members, st.sampled_from([rcc.DC, rcc.DISCRETE]), st.lists(pairs, max_size=2)
        )
        for extra in draw(st.lists(separation, max_size=2)):
            constraints.insert(draw(st.integers(0, len(constraints))), extra)
    return constraints
