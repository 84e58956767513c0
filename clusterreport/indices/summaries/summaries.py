"""All that a formula may ask about a batch of partitions. Each summary is made when first asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport._util.tasks import Runner
from clusterreport.geometry.space import Space
from clusterreport.indices.index import Undefined, attempt
from clusterreport.indices.summaries.centroids import Centroids, dense_centroids, sparse_centroids
from clusterreport.indices.summaries.columns import ClusterColumns
from clusterreport.indices.summaries.pairs import SHARED_ABOVE_ROWS, Pairs, summarise_pairs
from clusterreport.indices.summaries.partitions import Partitions
from clusterreport.indices.summaries.whole_matrix import Ranks, summarise_ranks, widest_gaps

_SMALL_SPARSE_CELLS = 200_000
_KEPT_LAYOUT_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class Summaries:
    space: Space
    partitions: Partitions
    memberships: Sequence[Floats | None] = ()
    linkages: bool = False  # whether the pass over pairs also keeps distances between clusters
    runner: Runner | None = None
    whole: Summaries | None = None  # the table of which these rows are a sample
    _layouts: dict[int, ClusterColumns] = field(default_factory=dict)

    def sample(self, space: Space, rows: Integers, weights: Floats, runner: Runner | None) -> Summaries:
        """The same partitions on `space`, which holds `rows` of these."""
        return Summaries(space, self.partitions.take(rows, weights), (), self.linkages, runner, self)

    @property
    def k(self) -> Integers:
        return self.partitions.k

    @property
    def n(self) -> Floats:
        return self.partitions.n

    @cached_property
    def points(self) -> Matrix:
        """The rows as points with a mean."""
        space = self.space
        if not space.has_centroids:
            raise Undefined(f"it needs centroids, which {space.metric} distances do not have")
        is_small = len(space) * space.points.shape[1] <= _SMALL_SPARSE_CELLS
        return space.points.toarray() if space.is_sparse and is_small else space.points

    @cached_property
    def centroids(self) -> Centroids:
        """Always those of the whole table."""
        if self.whole:
            return self.whole.centroids
        if isinstance(self.points, np.ndarray):
            return dense_centroids(self.points, self.partitions)
        return sparse_centroids(self.layouts(), self.partitions)

    def layouts(self) -> Iterator[ClusterColumns]:
        stack, columns = self.partitions, self.points.shape[1]
        # On a very wide table each layout is large, so it is dropped after use.
        keep = len(stack) * columns * (stack.width + min(columns, 1_000)) <= _KEPT_LAYOUT_CELLS
        for place, labels in enumerate(stack.labels):
            memberships = self.memberships[place] if self.memberships else None
            layout = ClusterColumns(self.points, labels, stack.weights, int(stack.k[place]), memberships)
            yield self._layouts.setdefault(place, layout) if keep else layout

    def each(self, formula: Callable[[ClusterColumns], Any]) -> list[Any]:
        return [attempt(formula, layout) for layout in self.layouts()]

    @cached_property
    def to_centroids(self) -> Floats:
        """Per pair of clusters: the mean distance from the rows of each to the centroid of the other."""
        means = np.zeros(self.partitions.apart.shape)
        for place, layout in enumerate(self.layouts()):
            sums, sizes = layout.to_centroids(), layout.sizes
            means[place, : layout.k, : layout.k] = (sums + sums.T) / np.add.outer(sizes, sizes)
        return means

    @cached_property
    def pairs(self) -> Pairs:
        return summarise_pairs(self.space, self.partitions, self.linkages, self.runner)

    @property
    def neighbours(self) -> tuple[Integers, Floats]:
        if self.runner and len(self.space) > SHARED_ABOVE_ROWS:
            return self.space.neighbours_by(self.runner)
        return self.space.neighbours

    @cached_property
    def matrix(self) -> Floats:
        """Every distance. Only indices that need "matrix" may ask, which bounds the rows."""
        return self.space.distances_to(slice(None))

    @cached_property
    def ranks(self) -> Ranks:
        from scipy.spatial.distance import pdist, squareform

        # Ranks hang on exact ties, which the rounding of the faster blocks can break.
        plain = self.space.metric == "euclidean" and not self.space.is_sparse
        lengths = pdist(self.space.points) if plain else squareform(self.matrix, checks=False)
        return summarise_ranks(lengths, self.partitions)

    @cached_property
    def widest_gaps(self) -> Floats:
        return widest_gaps(self.matrix, self.partitions)
