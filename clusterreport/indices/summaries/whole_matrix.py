"""Summaries that need every distance at once: their ranks, and spanning trees within clusters."""

from typing import NamedTuple

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.clustering.algorithms.spanning import spanning_tree
from clusterreport.indices.summaries.partitions import Partitions, cluster_sums


class Ranks(NamedTuple):
    """Each field has a value per partition."""

    within: Floats  # pairs of rows in one cluster
    between: Floats  # pairs of rows in two
    concordant: Floats  # comparisons in which the pair within is strictly the closer
    discordant: Floats  # or strictly the farther
    within_sum: Floats
    least_sum: Floats  # of as many of the smallest distances as there are pairs within
    greatest_sum: Floats

    @property
    def comparisons(self) -> Floats:
        pairs = self.within + self.between
        return pairs * (pairs - 1) / 2


def summarise_ranks(lengths: Floats, partitions: Partitions) -> Ranks:
    """`lengths` is SciPy's condensed form: the upper triangle, row by row."""
    rows = np.arange(partitions.labels.shape[1], dtype=np.uint32)
    above, order = rows[:, None] < rows, np.argsort(lengths)
    first, second = (np.broadcast_to(ends, above.shape)[above][order] for ends in (rows[:, None], rows))
    lengths = lengths[order]
    masses, weights = partitions.masses, partitions.weights
    squares = cluster_sums(partitions.labels, weights**2, partitions.width)
    within = (masses**2 - squares).sum(axis=1) / 2
    between = (masses.sum(axis=1) ** 2 - (masses**2).sum(axis=1)) / 2
    walks = [
        _walk(lengths, first, second, labels, weights, *counts)
        for labels, *counts in zip(partitions.labels, within, between, strict=True)
    ]
    return Ranks(within, between, *np.transpose(walks))


@kernel
def _walk(
    lengths: Floats, first: Integers, second: Integers, labels: Integers, weights: Floats,
    within: float, between: float,
) -> tuple[float, float, float, float, float]:  # fmt: skip
    concordant = discordant = within_sum = least_sum = greatest_sum = 0.0
    seen_within = seen_between = shorter_within = shorter_between = 0.0
    for pair in range(len(lengths)):
        length, one, other = lengths[pair], labels[first[pair]], labels[second[pair]]
        if pair and length > lengths[pair - 1]:
            shorter_within, shorter_between = seen_within, seen_between
        if one < 0 or other < 0:
            continue
        weight, seen = weights[first[pair]] * weights[second[pair]], seen_within + seen_between
        least_sum += length * min(weight, max(within - seen, 0.0))
        greatest_sum += length * min(weight, max(seen + weight - between, 0.0))
        inside = weight * (one == other)
        within_sum += inside * length
        discordant += inside * shorter_between
        concordant += (weight - inside) * shorter_within
        seen_within, seen_between = seen_within + inside, seen_between + (weight - inside)
    return concordant, discordant, within_sum, least_sum, greatest_sum


def widest_gaps(matrix: Floats, partitions: Partitions) -> Floats:
    """Per cluster: the longest edge of its spanning tree."""
    gaps = np.zeros(partitions.sizes.shape)
    known: dict[bytes, float] = {}  # cuts of one tree share most of their clusters
    for place, cluster in zip(*partitions.used.nonzero(), strict=True):
        rows = np.flatnonzero(partitions.labels[place] == cluster)
        key = rows.tobytes()
        if key not in known:
            known[key] = float(spanning_tree(matrix[np.ix_(rows, rows)]).heights.max(initial=0))
        gaps[place, cluster] = known[key]
    return gaps
