"""The density-based validity of each cluster (Moulavi et al., 2014), whatever the rows' order and units."""

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport.clustering.algorithms.spanning import spanning_tree


def density_validities(matrix: Floats, labels: Integers, dimensions: int, power: int) -> Floats:
    """Per cluster, from -1 to 1, on the distances raised to `power`. A row alone is noise, and scores 0."""
    sizes = np.bincount(labels + 1)[1:]
    members = {cluster: np.flatnonzero(labels == cluster) for cluster in np.flatnonzero(sizes > 1).tolist()}
    validities = np.zeros(len(sizes))
    if len(members) < 2:
        return validities
    # A power keeps the order of the distances, so it can wait until they are compared.
    cores = np.zeros(len(labels))
    for rows in members.values():
        cores[rows] = _core_distances(matrix, rows, power * dimensions)
    order = _densest_last(matrix, cores, np.concatenate(list(members.values())))
    inner, sparseness = np.zeros(len(labels), bool), {}
    for cluster in members:
        rows = order[labels[order] == cluster]
        inner[rows], sparseness[cluster] = _inside(_reach(matrix, cores, rows, rows))
    for cluster, within in sparseness.items():
        own, others = (np.flatnonzero(inner & side) for side in (labels == cluster, labels != cluster))
        between = float(_reach(matrix, cores, own, others).min())
        if larger := max(between, within):
            validities[cluster] = (between / larger) ** power - (within / larger) ** power
    return validities


def _reach(matrix: Floats, cores: Floats, rows: Integers, others: Integers) -> Floats:
    """Mutual reachability: no link is shorter than the core distance at either end."""
    return np.maximum(matrix[np.ix_(rows, others)], np.maximum.outer(cores[rows], cores[others]))


def _inside(reach: Floats) -> tuple[Flags, float]:
    """The rows of the spanning tree that are no leaves, and the longest link between two of them."""
    links = spanning_tree(_rounded(reach)).pairs
    internal = np.bincount(links.ravel()) > 1
    inner_links = links[internal[links].all(axis=1)]
    # A tree too small to have an inside is taken whole.
    first, second = (inner_links if len(inner_links) else links).T
    return internal if internal.any() else ~internal, reach[first, second].max()


def _rounded(lengths: Floats) -> Floats:
    """Free of units, and of the rounding errors that make equal lengths differ."""
    return (lengths / (lengths.max() or 1)).astype(np.float32).astype(float)


def _densest_last(matrix: Floats, cores: Floats, rows: Integers) -> Integers:
    """`rows` in an order that follows from their distances alone.

    Most links tie at a core distance, so the order decides which tree grows, from the last row, and with it
    which rows are leaves.
    """
    ranks = _refined(np.zeros(len(rows), int), cores[rows])
    weights = np.zeros(len(matrix))
    weights[rows] = ranks + 1
    ranks = _refined(ranks, (matrix @ weights)[rows])
    # Rows that still tie are copies or mirror images. Any one image will do, if the rest then follow it.
    while True:
        leaders = rows[np.unique(ranks, return_index=True)[1]]
        has_image = ranks[matrix[leaders[ranks], rows] > 0]
        finer = _refined(ranks, matrix[leaders[has_image.min()], rows]) if len(has_image) else ranks
        if finer.max() == ranks.max():
            return rows[np.argsort(-ranks)]
        ranks = finer


def _refined(ranks: Integers, lengths: Floats) -> Integers:
    """The ranks, with their ties broken by `lengths`."""
    levels = np.unique(_rounded(lengths), return_inverse=True)[1]
    return np.unique(ranks * len(ranks) + levels, return_inverse=True)[1]


@kernel
def _core_distances(matrix: Floats, rows: Integers, dimensions: int) -> Floats:
    """Powers are taken of ratios to the nearest distance, which cannot overflow. Duplicates add nothing."""
    cores = np.zeros(len(rows))
    for place in range(len(rows)):
        nearest, total = np.inf, 0.0
        for other in rows:
            length = matrix[rows[place], other]
            nearest = length if 0 < length < nearest and other != rows[place] else nearest
        if nearest < np.inf:
            for other in rows:
                if matrix[rows[place], other] >= nearest:
                    total += (nearest / matrix[rows[place], other]) ** dimensions
            cores[place] = nearest * (total / (len(rows) - 1)) ** (-1 / dimensions)
    return cores
