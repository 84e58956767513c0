"""Indices that follow neighbours and gaps, and so accept clusters of any shape."""

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport.clustering.sizes import tiny_clusters
from clusterreport.indices.index import Index
from clusterreport.indices.summaries.density import density_validities
from clusterreport.indices.summaries.summaries import Summaries

_CONNECTIVITY_NEIGHBOURS = 10
_SMOOTHING = 5  # of DuNN's minimum: the spread, in ranks, of its normal weights
_BORDER_SHARE = 0.1


def _if_divided(s: Summaries, values: Floats | list[Any], worst: float) -> Floats:
    """The worst value where only outliers are split off: that cuts almost no link, and would look perfect."""
    is_divided = [np.count_nonzero(~tiny_clusters(sizes)) > 1 for sizes in s.partitions.sizes]
    return np.where(is_divided, values, worst)


@kernel
def _share_at_home(neighbours: Integers, labels: Integers, weights: Floats, width: int) -> Floats:
    """A row of a small cluster is asked for only as many neighbours as it has fellows."""
    shares = np.zeros(len(labels))
    for partition in range(len(labels)):
        own_labels, counts = labels[partition], np.zeros(width + 1, np.int64)
        for label in own_labels:
            counts[label + 1] += 1
        at_home = links = 0.0
        for row in range(len(neighbours)):
            own = own_labels[row]
            wanted, seen, same = max(counts[own + 1] - 1, 1), 0, 0
            for rank in range(neighbours.shape[1] if own >= 0 else 0):
                other = own_labels[np.uint32(neighbours[row, rank])]
                seen += other >= 0
                same += other == own
                if seen == wanted:
                    break
            at_home, links = at_home + weights[row] * same, links + weights[row] * seen
        shares[partition] = at_home / links
    return shares


def wcnn(s: Summaries) -> Floats:
    stack = s.partitions
    shares = _share_at_home(s.neighbours[0], stack.labels, stack.weights, stack.width)
    return _if_divided(s, shares, worst=0)


def _links(s: Summaries) -> Iterator[tuple[Flags, Flags]]:
    """Per partition, rows × neighbours: the links between clustered rows, and those across clusters."""
    for labels in s.partitions.labels:
        others = labels[s.neighbours[0]]
        counted = (others >= 0) & (labels[:, None] >= 0)
        yield counted, counted & (others != labels[:, None])


def connectivity(s: Summaries) -> Floats:
    crossing_ranks = (counted.cumsum(axis=1)[crossing] for counted, crossing in _links(s))
    costs = [(1 / ranks[ranks <= _CONNECTIVITY_NEIGHBOURS]).sum() for ranks in crossing_ranks]
    return _if_divided(s, costs, worst=inf)


def dunn_nn(s: Summaries) -> Floats:
    weights = np.exp(-0.5 * (np.arange(3 * _SMOOTHING) / _SMOOTHING) ** 2)
    shortest = (np.sort(s.neighbours[1][crossing])[: len(weights)] for _, crossing in _links(s))
    gaps = [np.average(some, weights=weights[: len(some)]) if len(some) else inf for some in shortest]
    return _if_divided(s, gaps, worst=0)


def separation_index(s: Summaries) -> list[float]:
    ordered = (np.sort(lengths[~np.isnan(lengths)]) for lengths in s.pairs.nearest_other)
    return [lengths[: max(1, int(_BORDER_SHARE * len(lengths)))].mean() for lengths in ordered]


def dbcv(s: Summaries) -> Floats:
    """As in its authors' program: on squared distances, and with noise among the rows averaged over."""
    space, stack = s.space, s.partitions
    dimensions = max((space.coordinates if space.metric == "precomputed" else space.points).shape[1], 1)
    power = 1 if space.metric == "cosine" else 2  # cosine distance is a squared one already
    sums = [
        density_validities(s.matrix, labels, dimensions, power) @ sizes[sizes > 0]
        for labels, sizes in zip(stack.labels, stack.sizes, strict=True)
    ]
    return _if_divided(s, np.divide(sums, len((s.whole or s).space)), worst=-1)


_neighbours = partial(Index, needs=("neighbours",), family="neighbours")
_gaps = partial(Index, needs=("matrix",), family="density")

# fmt: off
INDICES = (
    _neighbours("wcnn", "Within-cluster neighbours (WCNN)", "max", wcnn, range=(0, 1),
                definition="Share of each row's 25 nearest neighbours that are in its cluster",
                source="Gagolewski, Bartoszuk and Cena 2021", r_names=("genieclust::wcnn_index",)),
    _neighbours("dunn_nn", "Near-neighbour Dunn (DuNN)", "max", dunn_nn,
                definition="Smooth minimum (SMin:5) of the 25-neighbour links between clusters; ∞ with none",
                source="Gagolewski, Bartoszuk and Cena 2021", r_names=("genieclust::dunnowa_index",)),
    _neighbours("connectivity", "Connectivity", "min", connectivity,
                definition="Σ 1 / j over rows whose j-th neighbour, j ≤ 10, is in another cluster",
                source="Handl and Knowles 2005", r_names=("clValid::connectivity",)),
    _gaps("dbcv", "DBCV", "max", dbcv, range=(-1, 1),
          definition="Mean over rows of their cluster's density separation against sparseness; noise adds 0",
          source="Moulavi et al. 2014"),
    _gaps("widest_gap", "Widest gap", "min", lambda s: s.widest_gaps.max(axis=1),
          definition="Longest edge of any cluster's minimum spanning tree", source="Hennig 2019",
          r_names=("fpc::widestgap",)),
    _gaps("separation_index", "Separation index", "max", separation_index, needs=("pairs",),
          definition="Mean of the smallest tenth of the rows' distances to another cluster",
          source="Hennig 2019", r_names=("fpc::sindex",)),
)
# fmt: on
