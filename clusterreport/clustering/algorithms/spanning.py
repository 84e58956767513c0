"""Spanning trees, and the ways to cut them that resist outliers: Genie's, and HDBSCAN's by density."""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.clustering.algorithms.hierarchy import Tree, merged_nodes, root, singletons
from clusterreport.geometry.space import Space

GINI_LIMIT = 0.3  # Gagolewski, Bartoszuk and Cena (2016)
RADIUS_NEIGHBOUR = 4
DIMENSION_NEIGHBOURS = 10
MOST_DIMENSIONS = 3.0  # beyond this, a ratio of radii no longer measures a ratio of densities well


def spanning_tree(distances: Floats, radii: Floats | None = None) -> Tree:
    """The minimum spanning tree; with `radii`, no link is shorter than the radius at either end."""
    return Tree(*_prim(distances, np.zeros(len(distances)) if radii is None else radii)).by_height()


def genie(tree: Tree) -> Tree:
    """Single linkage that merges a smallest cluster first whenever the sizes grow too unequal."""
    return tree.ordered(_genie_order(tree.pairs, GINI_LIMIT))


@kernel
def _prim(distances: Floats, radii: Floats) -> tuple[Integers, Floats]:
    n = len(distances)
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    outside, sources, costs = singletons(n), np.zeros(n, np.int64), np.empty(n)
    for row in range(n):
        costs[row] = np.inf
    newest = n - 1
    for remaining in range(n - 1, 0, -1):
        lanes, radius = distances[newest], radii[newest]
        place, least = 0, np.inf
        for entry in range(remaining):
            row = outside[entry]
            if lanes[row] < costs[entry]:
                # The sliver of distance breaks ties between equal radii in favour of the nearest row.
                cost = max(lanes[row], radius, radii[row]) + 1e-9 * lanes[row]
                if cost < costs[entry]:
                    costs[entry], sources[entry] = cost, newest
            if costs[entry] < least:
                place, least = entry, costs[entry]
        newest, source, last = outside[place], sources[place], remaining - 1
        pairs[last, 0], pairs[last, 1] = source, newest
        heights[last] = max(distances[source, newest], radii[source], radii[newest])
        outside[place], sources[place], costs[place] = outside[last], sources[last], costs[last]
    return pairs, heights


@kernel
def _genie_order(pairs: Integers, limit: float) -> Integers:
    n = len(pairs) + 1
    parents, sizes, with_size = singletons(n), np.empty(n, np.int32), np.zeros(n + 1, np.int64)
    order, used = np.empty(n - 1, np.int64), np.zeros(n, np.int64)
    for row in range(n):
        sizes[row] = 1
    with_size[1] = n
    inequality = 0  # the sum of size differences over pairs of clusters
    smallest, shortest, shortest_small = 1, 0, 0
    for merge in range(n - 1):
        while with_size[smallest] == 0:
            smallest, shortest_small = smallest + 1, shortest
        while used[shortest]:
            shortest += 1
        link = shortest
        if inequality > limit * n * (n - merge - 1):
            link = shortest_small
            while used[link] or smallest != min(
                sizes[root(parents, pairs[link, 0])], sizes[root(parents, pairs[link, 1])]
            ):
                link += 1
            shortest_small = link
        first, second = root(parents, pairs[link, 0]), root(parents, pairs[link, 1])
        one, other = sizes[first], sizes[second]
        with_size[one] -= 1
        with_size[other] -= 1
        inequality -= abs(one - other)
        counted, size = 2, smallest
        while counted < n - merge:
            inequality += with_size[size] * (abs(size - one - other) - abs(size - one) - abs(size - other))
            counted, size = counted + with_size[size], size + 1
        with_size[one + other] += 1
        parents[first], sizes[second] = second, one + other
        order[merge], used[link] = link, 1
    return order


@dataclass(frozen=True, eq=False)
class Density:
    """Density as the radius that holds a few neighbours, and the sparsest links that still join the rows."""

    tree: Tree
    log_radii: Floats
    log_heights: Floats
    full_dimension: float  # of the surface that the rows lie on

    @property
    def dimension(self) -> float:
        """Density goes as radius ** -dimension."""
        return min(self.full_dimension, MOST_DIMENSIONS)

    @classmethod
    def of(cls, space: Space) -> Density:
        distances, lengths = space.matrix, space.neighbours[1]
        radii = np.ascontiguousarray(lengths[:, min(RADIUS_NEIGHBOUR, lengths.shape[1]) - 1])
        tree = spanning_tree(distances, radii)
        # Repeated rows would have infinite density.
        floor = 0.1 * float(np.median(radii[radii > 0])) if radii.any() else 1e-3 * tree.heights[-1] or 1.0
        near = np.log(np.maximum(lengths[:, :DIMENSION_NEIGHBOURS], floor))
        # Levina and Bickel's maximum-likelihood estimate.
        spread = float((near[:, -1:] - near[:, :-1]).mean()) if near.shape[1] > 1 else 0.0
        dimension = max(1.0, 1 / spread) if spread > 0 else 1.0
        return cls(tree, np.log(np.maximum(radii, floor)), np.log(np.maximum(tree.heights, floor)), dimension)

    def splits(self) -> tuple[Floats, Integers]:
        """Per link: the log ratio of its sparser side's density to its own, and its smaller side's size."""
        children, sizes = merged_nodes(self.tree.pairs)
        means = _subtree_sums(children, self.log_radii) / sizes
        return self.dimension * (self.log_heights - means[children].max(axis=1)), sizes[children].min(axis=1)

    def by_prominence(self, fewest: int) -> Tree:
        """The tree with its deepest gaps last. Groups under `fewest` rows stay with their nearest cluster."""
        depths, sizes = self.splits()
        return self.tree.ordered(np.lexsort((depths * np.log(sizes), sizes >= fewest)))


@kernel
def _subtree_sums(children: Integers, values: Floats) -> Floats:
    n = len(values)
    sums = np.empty(2 * n - 1)
    for node in range(2 * n - 1):
        sums[node] = values[node] if node < n else sums[children[node - n, 0]] + sums[children[node - n, 1]]
    return sums
