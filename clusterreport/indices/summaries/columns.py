"""One partition's clusters, column by column, for the indices that need more than sums of squares."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport.geometry.embedding import WIDE_COLUMNS
from clusterreport.indices.index import Undefined

MATRIX_COLUMNS = 1_000
# A difference this small beside the numbers it came from is rounding error.
ROUNDING = 1e-12
_RUN_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class ClusterColumns:
    """Rows are read in runs, so that neither a large nor a sparse table is copied whole."""

    points: Matrix
    labels: Integers
    weights: Floats
    k: int
    memberships: Floats | None = None

    def runs(self) -> Iterator[tuple[Integers, Matrix]]:
        """Positions and values of the clustered rows; dense values are measured from the first of them."""
        clustered = np.flatnonzero(self.labels >= 0)
        is_sparse = sparse.issparse(self.points)
        length = max(1, _RUN_CELLS // max(self.k, 1 if is_sparse else self.points.shape[1]))
        for start in range(0, len(clustered), length):
            rows = clustered[start : start + length]
            whole = is_sparse and len(rows) == len(self.labels)
            values = self.points if whole else self.points[rows]
            yield rows, values if is_sparse else values - self.points[clustered[0]]

    def cluster_sums(self, rows: Integers, values: Matrix) -> Floats:
        members = (self.weights[rows], self.labels[rows], np.arange(len(rows) + 1))
        sums = sparse.csc_array(members, shape=(self.k, len(rows))) @ values
        return sums.toarray() if sparse.issparse(sums) else sums

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.labels + 1, self.weights, self.k + 1)[1:].astype(float)

    @property
    def n(self) -> float:
        return np.float64(self.sizes.sum())

    @cached_property
    def centroids(self) -> Floats:
        return sum(self.cluster_sums(rows, values) for rows, values in self.runs()) / self.sizes[:, None]

    @cached_property
    def centre(self) -> Floats:
        return self.sizes @ self.centroids / self.n

    @cached_property
    def variances(self) -> Floats:
        """Clusters × columns."""
        if sparse.issparse(self.points):
            squares = sum(self.cluster_sums(rows, values.power(2)) for rows, values in self.runs())
            return (squares / self.sizes[:, None] - self.centroids**2).clip(0)
        squares = sum(self.cluster_sums(rows, residuals**2) for rows, residuals in self._residuals())
        return squares / self.sizes[:, None]

    @cached_property
    def between_variances(self) -> Floats:
        return self.sizes @ (self.centroids - self.centre) ** 2 / self.n

    @cached_property
    def total_variances(self) -> Floats:
        return self.between_variances + self.sizes @ self.variances / self.n

    def distances(self, targets: Floats) -> Iterator[tuple[Integers, Floats]]:
        """Run by run, the Euclidean distances from the rows to `targets`, placed like `centroids`."""
        from scipy.spatial.distance import cdist

        for rows, values in self.runs():
            is_sparse = sparse.issparse(values)
            if is_sparse or values.shape[1] > WIDE_COLUMNS:
                squares = values.power(2) if is_sparse else values**2
                both = np.asarray(squares.sum(axis=1)).reshape(-1, 1) + (targets**2).sum(axis=1)
                squared = both - 2 * (values @ targets.T)
                yield rows, np.sqrt(np.where(squared > ROUNDING * both, squared, 0))
            else:
                yield rows, cdist(values, targets)

    def to_centroids(self) -> Floats:
        """Clusters × clusters: the summed distance from the first one's rows to the second one's centroid."""
        return np.sum([self.cluster_sums(*run) for run in self.distances(self.centroids)], axis=0)

    @cached_property
    def within_matrix(self) -> Floats:
        return self.scatter_matrix(None)

    @cached_property
    def between_matrix(self) -> Floats:
        offsets = self.centroids - self.centre
        return (offsets.T * self.sizes) @ offsets

    def scatter_matrix(self, cluster: int | None) -> Floats:
        """Sums of squares and products about the centroids, in one cluster or in all."""
        columns = self.points.shape[1]
        if columns > MATRIX_COLUMNS or sparse.issparse(self.points):
            raise Undefined(f"scatter matrices need a dense table of at most {MATRIX_COLUMNS:,} columns")
        scatter = np.zeros((columns, columns))
        for rows, residuals in self._residuals():
            chosen = residuals if cluster is None else residuals[self.labels[rows] == cluster]
            scatter += chosen.T @ chosen
        return scatter

    def _residuals(self) -> Iterator[tuple[Integers, Floats]]:
        for rows, values in self.runs():
            residuals = values - self.centroids[self.labels[rows]]
            residuals[np.abs(residuals) <= ROUNDING * np.abs(values)] = 0
            yield rows, residuals
