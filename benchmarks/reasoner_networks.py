"""Seeded networks for the reasoner's benchmarks."""

from pathlib import Path

import numpy as np
from scipy.spatial import Delaunay, KDTree

from spatialkg.reason import RCC8, Constraint, Network, rcc
from spatialkg.reason.lookup_tables import tables

FAN_OUT = 8


def map_like(regions: int, seed: int = 0) -> Network:
    """Voronoi cells, gathered level by level into larger divisions, and numbered at random.

    Neighbours of one level are EC. A division is a TPP of its parent if it borders another parent's, an
    NTPP if not, and EQ if it is the only one.
    """
    random = np.random.default_rng(seed)
    points = random.random((regions * (FAN_OUT - 1) // FAN_OUT, 2))
    start, neighbours = Delaunay(points).vertex_neighbor_vertices
    borders = np.column_stack([np.repeat(np.arange(len(points)), np.diff(start)), neighbours])
    rows, first = [], 0
    while len(points) > 1:
        borders = np.unique(borders[borders[:, 0] < borders[:, 1]] @ [len(points), 1])
        borders = np.column_stack(np.divmod(borders, len(points)))
        seats = points[: max(1, len(points) // FAN_OUT)]
        parent = KDTree(seats).query(points)[1]
        labels = np.full(len(points), rcc.NTPP)
        labels[borders[parent[borders[:, 0]] != parent[borders[:, 1]]]] = rcc.TPP
        labels[np.bincount(parent)[parent] == 1] = rcc.EQ
        rows.append(np.column_stack([first + borders, np.full(len(borders), rcc.EC)]))
        rows.append(np.column_stack([first + np.arange(len(points)), first + len(points) + parent, labels]))
        first, points, borders = first + len(points), seats, np.sort(parent[borders])
    sources, targets, labels = np.concatenate(rows).T
    numbers = random.permutation(first + 1)
    return Network.from_arrays(first + 1, numbers[sources], numbers[targets], labels)


def with_conflict(network: Network, seed: int = 0) -> Network:
    """A map in which one region is also said to lie in a division outside its own."""
    random, table = np.random.default_rng(seed), network.table
    wholes = table.targets[table.labels != rcc.EC]
    while True:
        part, whole = int(random.integers(network.size)), int(random.choice(wholes))
        if not network.relation(part, whole) & rcc.SHARES_PART:
            return Network.from_table(table.plus(Constraint(part, whole, rcc.PROPER_PART)))


def with_nondistributive_claims(network: Network, count: int, seed: int = 0) -> Network:
    """A map with true claims from outside D41, about regions of all sizes, half of which need a choice."""
    random, table = np.random.default_rng(seed), network.table
    parents = np.arange(network.size)
    parents[table.sources[table.labels != rcc.EC]] = table.targets[table.labels != rcc.EC]
    negations = [RCC8.complement(label) for label in (rcc.EC, rcc.EQ, rcc.PO, rcc.PROPER_PART)]
    size, claims = network.size, []
    while len(claims) < count:
        source, target = random.integers(network.size, size=2)
        for _ in range(random.integers(6)):
            source, target = parents[source], parents[target]
        if len(claims) % 2:
            # A new place that is in one division or the other way round, but is not the same.
            claims.append((size, source, rcc.PROPER_PART | rcc.HAS_PROPER_PART))
            size += 1
        elif network.relation(int(source), int(target)) & rcc.DC:
            claims.append((source, target, random.choice(negations)))
    columns = zip((table.sources, table.targets, table.labels), zip(*claims, strict=True), strict=True)
    return Network.from_arrays(size, *(np.append(column, cells) for column, cells in columns))


def random_network(regions: int, degree: float, seed: int, *, hard: bool = False) -> Network:
    """Renz and Nebel's A(n, d, 4), or with ``hard`` their H(n, d, 4), whose labels are all from NP8."""
    random = np.random.default_rng(seed)
    sources, targets = np.triu_indices(regions, 1)
    chosen = random.choice(len(sources), round(regions * degree / 2), replace=False)
    labels = np.arange(1, rcc.ANY)
    if hard:
        nested = (labels & rcc.PROPER_PART > 0) & (labels & rcc.HAS_PROPER_PART > 0) & (labels & rcc.PO == 0)
        gapped = np.isin(labels & ~rcc.DC, [rcc.EC | rcc.EQ | part for part in (rcc.NTPP, rcc.NTPPI)])
        labels = labels[nested | gapped]
        assert not tables(RCC8.algebra).horn[labels].any()
    return Network.from_arrays(regions, sources[chosen], targets[chosen], random.choice(labels, len(chosen)))


def write(network: Network, path: Path) -> Path:
    """Save a network as a .csp file."""
    table = network.table
    labels = [" ".join(RCC8.names(label)) for label in range(rcc.ANY + 1)]
    rows = zip(table.sources.data, table.targets.data, table.labels.data, strict=True)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{network.size - 1} #{path.stem}\n")
        file.writelines(f"{source} {target} ( {labels[label]} )\n" for source, target, label in rows)
        file.write(".\n")
    return path
