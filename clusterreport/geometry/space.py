"""Rows in the space where they are clustered and scored, and the scaling that puts them there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport._util.tasks import Runner
from clusterreport.geometry import distances, embedding

BLOCK_ROWS = 64
NEIGHBOURS = 25
_NORMAL_IQR = 1.349


@dataclass(frozen=True, eq=False)
class Space:
    """Scaled rows and the distance between them.

    `points` is dense float64 or CSR. Under "precomputed" it is the square matrix of distances, under
    "cosine" its rows have length 1, and under "gower" their Manhattan distance is the Gower distance.
    """

    points: Matrix
    metric: str = "euclidean"
    unscaled: Matrix = None  # what a Pipeline, which does its own scaling, is given
    columns: tuple[str, ...] = ()  # the names of its columns
    reach: int = NEIGHBOURS  # how many `neighbours` a row has

    def __len__(self) -> int:
        return self.points.shape[0]

    @property
    def has_centroids(self) -> bool:
        return self.metric not in ("precomputed", "gower")

    @property
    def is_sparse(self) -> bool:
        return sparse.issparse(self.points)

    def take(self, rows: Integers) -> Space:
        points = self.points[np.ix_(rows, rows)] if self.metric == "precomputed" else self.points[rows]
        part = Space(
            points, self.metric, None if self.unscaled is None else self.unscaled[rows], self.columns
        )
        if "coordinates" in self.__dict__:
            # Share the axes, so that what is fitted to the part applies to the whole.
            part.__dict__["coordinates"] = self.coordinates[rows]
        return part

    @cached_property
    def coordinates(self) -> Floats:
        """Dense Euclidean rows: the points, or leading components of wide, sparse or precomputed ones."""
        return embedding.coordinates(self.points, self.metric)

    @cached_property
    def _measure(self) -> distances.Measure:
        return distances.measure(self.points, self.metric)

    def distances_to(self, rows: slice | Integers) -> Floats:
        """Distances from every row to `rows`: C-ordered float64 of shape (len(self), len(rows))."""
        return self._measure(rows)

    @cached_property
    def matrix(self) -> Floats:
        """All distances at once, for algorithms that need them and only on a sample's worth of rows."""
        return self._measure(slice(None))

    def measured(self) -> Space:
        """The same rows, with distances that are computed once and then looked up."""
        known = replace(self)
        matrix = known.matrix
        known.__dict__["_measure"] = lambda rows: np.ascontiguousarray(matrix[:, rows])
        return known

    def blocks(self) -> Iterator[slice]:
        """The rows in runs short enough for their distances to stay in the processor's cache."""
        return (slice(start, min(start + BLOCK_ROWS, len(self))) for start in range(0, len(self), BLOCK_ROWS))

    @cached_property
    def neighbours(self) -> tuple[Integers, Floats]:
        """Each row's nearest other rows and their distances, nearest first; ties go to the earlier row."""
        if "matrix" in self.__dict__:
            return distances.nearest(self.matrix, 0, min(self.reach, len(self) - 1))
        return _joined(map(self._neighbours_of, self.blocks()))

    def neighbours_by(self, runner: Runner) -> tuple[Integers, Floats]:
        """`neighbours`, with the search shared among the runner's workers."""
        if "neighbours" not in self.__dict__:
            found = runner.map(Space._neighbours_of, self, self.blocks(), "Finding neighbours")
            self.__dict__["neighbours"] = _joined(found)
        return self.neighbours

    def _neighbours_of(self, rows: slice) -> tuple[Integers, Floats]:
        return distances.nearest(self.distances_to(rows).T.copy(), rows.start, min(self.reach, len(self) - 1))


def _joined(blocks: Iterable[tuple[Integers, Floats]]) -> tuple[Integers, Floats]:
    rows, lengths = zip(*blocks, strict=True)
    return np.concatenate(rows), np.concatenate(lengths)


@dataclass(frozen=True)
class Geometry:
    scale: str = "none"  # standard, robust, range or none
    metric: str = "euclidean"
    kinds: tuple[str, ...] = ()  # per column, under "gower": numeric, ordinal, binary or nominal
    columns: tuple[str, ...] = ()  # for Pipelines that pick columns by name

    def space(self, values: Matrix, like: Matrix = None) -> Space:
        """Scale `values` by their own centres and spreads, or by those of the rows in `like`."""
        like = values if like is None else like
        if self.metric == "precomputed":
            return Space(values, self.metric)
        if self.metric == "gower":
            return Space(self._gower_points(values, like), self.metric, values, self.columns)
        points = values if self.scale == "none" else self._scaled(values, like)
        return Space(
            unit_rows(points) if self.metric == "cosine" else points, self.metric, values, self.columns
        )

    def _scaled(self, values: Matrix, like: Matrix) -> Matrix:
        if sparse.issparse(values) and self.scale == "range":
            return values @ sparse.diags_array(
                1 / _nonzero((like.max(axis=0) - like.min(axis=0)).toarray().ravel())
            )
        if sparse.issparse(values):
            variance = np.asarray(like.multiply(like).mean(axis=0) - np.square(like.mean(axis=0))).ravel()
            return values @ sparse.diags_array(1 / _nonzero(np.sqrt(variance.clip(0))))
        centre, spread = like.mean(axis=0), like.std(axis=0)
        if self.scale == "robust":
            low, centre, high = np.percentile(like, [25, 50, 75], axis=0)
            spread = np.where(high > low, high - low, _NORMAL_IQR * spread)
        elif self.scale == "range":
            spread = np.ptp(like, axis=0)
        points = values - centre
        points /= _nonzero(spread)
        return points

    def _gower_points(self, values: Floats, like: Floats) -> Floats:
        parts = []
        for column, reference, kind in zip(values.T, like.T, self.kinds, strict=True):
            if kind == "nominal":
                # Two different levels differ in two indicators, so each counts half.
                parts.append(0.5 * (column[:, None] == np.union1d(reference, column)))
            else:
                parts.append((column[:, None] - reference.min()) / (np.ptp(reference) or 1.0))
        return np.hstack(parts) / len(parts)


def unit_rows(points: Matrix) -> Matrix:
    if sparse.issparse(points):
        lengths = np.sqrt(np.asarray(points.multiply(points).sum(axis=1)).ravel())
        return sparse.csr_array(sparse.diags_array(1 / _nonzero(lengths)) @ points)
    return points / _nonzero(np.linalg.norm(points, axis=1))[:, None]


def _nonzero(spread: Floats) -> Floats:
    return np.where(spread > 0, spread, 1.0)
