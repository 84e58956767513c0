"""What the centroid indices need of all partitions, from two passes over the rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.indices.summaries.columns import ROUNDING, ClusterColumns
from clusterreport.indices.summaries.partitions import Partitions, cluster_sums


@dataclass(frozen=True, eq=False)
class Centroids:
    sizes: Floats
    squares: Floats  # per cluster: summed squared distance to its centroid
    lengths: Floats  # per cluster: summed distance to its centroid
    gaps: Floats  # per pair of clusters: distance between their centroids
    total_length: Floats  # per partition: summed distance to the centre of all its rows

    @cached_property
    def within(self) -> Floats:
        return self.squares.sum(axis=1)

    @cached_property
    def between(self) -> Floats:
        return np.einsum("pa,pb,pab->p", self.sizes, self.sizes, self.gaps**2) / (2 * self.sizes.sum(axis=1))

    @cached_property
    def radii(self) -> Floats:
        return self.lengths / np.maximum(self.sizes, 1)


def dense_centroids(points: Floats, partitions: Partitions) -> Centroids:
    points = np.ascontiguousarray(points, dtype=np.float64)
    covers, cover_of = partitions.covers
    origin = points[np.argmax(covers.sum(axis=0))].copy()
    squares, lengths, gaps = _summarise(points, origin, partitions.labels, partitions.sizes)
    total_lengths = _summarise(points, origin, covers, cluster_sums(covers, partitions.weights, 1))[1]
    return Centroids(partitions.sizes, squares, lengths, gaps, total_lengths[cover_of, 0])


def sparse_centroids(layouts: Iterable[ClusterColumns], partitions: Partitions) -> Centroids:
    from scipy.spatial.distance import cdist

    squares, lengths = np.zeros((2, *partitions.sizes.shape))
    gaps, total_length = np.zeros(partitions.apart.shape), np.zeros(len(partitions))
    for place, layout in enumerate(layouts):
        gaps[place, : layout.k, : layout.k] = cdist(layout.centroids, layout.centroids)
        for rows, distances in layout.distances(np.vstack([layout.centroids, layout.centre])):
            labels = layout.labels[rows]
            own = distances[np.arange(len(rows)), labels]
            lengths[place] += np.bincount(labels, own, partitions.width)
            squares[place] += np.bincount(labels, own**2, partitions.width)
            total_length[place] += distances[:, -1].sum()
    return Centroids(partitions.sizes, squares, lengths, gaps, total_length)


@kernel
def _summarise(
    points: Floats, origin: Floats, labels: Integers, sizes: Floats
) -> tuple[Floats, Floats, Floats]:
    """Measuring from `origin`, one of the rows, keeps the digits of data that lie far from zero."""
    (n, columns), (count, width) = points.shape, sizes.shape
    centroids = np.zeros((count, width, columns))
    squares, lengths = np.zeros((count, width)), np.zeros((count, width))
    gaps = np.zeros((count, width, width))
    values = np.zeros(columns)
    for row in range(n):
        for column in range(columns):
            values[column] = points[row, column] - origin[column]
        for partition in range(count):
            cluster = labels[partition, row]
            if cluster >= 0:
                for column in range(columns):
                    centroids[partition, cluster, column] += values[column]
    for partition in range(count):
        for cluster in range(width):
            for column in range(columns):
                centroids[partition, cluster, column] /= max(sizes[partition, cluster], 1.0)
    for row in range(n):
        floor = 0.0
        for column in range(columns):
            values[column] = points[row, column] - origin[column]
            floor += (ROUNDING * values[column]) ** 2
        for partition in range(count):
            cluster = labels[partition, row]
            if cluster >= 0:
                squared = 0.0
                for column in range(columns):
                    squared += (values[column] - centroids[partition, cluster, column]) ** 2
                if squared > floor:
                    squares[partition, cluster] += squared
                    lengths[partition, cluster] += np.sqrt(squared)
    for partition in range(count):
        for cluster in range(width):
            for other in range(cluster if sizes[partition, cluster] else 0):
                squared = floor = 0.0
                for column in range(columns):
                    value = centroids[partition, cluster, column]
                    squared += (value - centroids[partition, other, column]) ** 2
                    floor += (ROUNDING * value) ** 2
                if squared > floor:
                    gaps[partition, cluster, other] = gaps[partition, other, cluster] = np.sqrt(squared)
    return squares, lengths, gaps
