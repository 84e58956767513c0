"""The table that is set against null draws: a sample of the data, in columns that a null can be fitted to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import generator
from clusterreport.analyses.nulls.models import NullModel, null_model
from clusterreport.analyses.nulls.ties import Levels, Ties, ties_of, without_ties
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import weighted_rows
from clusterreport.geometry.embedding import WIDE_COLUMNS, principal_components
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Geometry, Space
from clusterreport.remarks import Remark

NO_NULL = Remark("not_euclidean", (WIDE_COLUMNS,))
_CHECKED_ROWS = 300
_EUCLIDEAN_ERROR = 0.02  # of the mean distance: allows for rounding


@dataclass(frozen=True, eq=False)
class NullSample:
    values: Floats
    geometry: Geometry
    reduction: Remark | None = None  # where the columns are not the data's own

    @classmethod
    def of(cls, dataset: Dataset, rows: Integers) -> NullSample:
        space, geometry = dataset.space, dataset.geometry
        if space.metric == "gower":
            return cls(_ordered_categories(dataset.values[rows], geometry), geometry)
        if space.metric == "precomputed":
            return cls(space.coordinates[rows], Geometry(), Remark("null_in_coordinates"))
        if space.points.shape[1] > WIDE_COLUMNS:
            scores = space.coordinates[rows]
            return cls(scores, Geometry(), Remark("null_in_components", (scores.shape[1],)))
        return cls(dataset.values[rows].toarray() if space.is_sparse else dataset.values[rows], geometry)

    def null(self, name: str) -> NullModel:
        return null_model(name, self.values, self.geometry.kinds)

    @cached_property
    def _ties(self) -> Ties:
        return ties_of(self.values, self.geometry.kinds)

    @property
    def is_answers(self) -> bool:
        """Whether most columns are categories, ratings or yes/no."""
        return 2 * sum(isinstance(tied, Levels) for tied in self._ties.values()) > self.values.shape[1]

    def smooth(self, values: Floats, rng: np.random.Generator) -> Space:
        """The data or a draw as Euclidean rows without ties, so that an empty stretch is a true valley."""
        geometry = Geometry("standard") if self.geometry.kinds else self.geometry
        return Space(geometry.space(without_ties(values, self._ties, rng)).points)


def tested_rows(n_rows: int, seed: int) -> Integers:
    size = n_rows if n_rows <= limits.TEST_ROWS else limits.DRAW_ROWS
    return sample_rows(n_rows, size, generator(seed, "tested rows"))


def tested_table(dataset: Dataset) -> Dataset:
    """What tests are made on. Of weighted rows, a draw by weight of at most their effective number."""
    rows = _effective_rows(dataset)
    return dataset if rows is None else dataset.take(rows)


def tested_candidates(dataset: Dataset, candidates: Candidates) -> Candidates:
    """Of the rows of `tested_table`."""
    if (rows := _effective_rows(dataset)) is None:
        return candidates
    offered, steps = (tuple(one.take(rows) for one in own) for own in (candidates.offered, candidates.steps))
    return replace(candidates, offered=offered, steps=steps)


def tested_partition(dataset: Dataset, candidate: Candidate) -> tuple[Dataset, Candidate]:
    """Like `tested_table`, but with a row of every cluster."""
    if (rows := _effective_rows(dataset, candidate.labels)) is None:
        return dataset, candidate
    return dataset.take(rows), replace(candidate, labels=candidate.labels[rows], memberships=None)


def _effective_rows(dataset: Dataset, *labelings: Integers) -> Integers | None:
    if (weights := dataset.relative_weights) is None:
        return None
    # As without weights, the data's own statistic does not hang on the seed.
    return weighted_rows(weights, len(weights), limits.MIN_ROWS, generator(0, "effective rows"), labelings)


def has_null(dataset: Dataset) -> bool:
    """Distances that no coordinates reproduce leave nothing to draw cluster-free rows from."""
    if dataset.space.metric != "precomputed":
        return True
    rows = np.unique(np.linspace(0, len(dataset.space) - 1, _CHECKED_ROWS).astype(int))
    given = dataset.space.points[np.ix_(rows, rows)]
    rebuilt = Space(dataset.space.coordinates[rows]).distances_to(slice(None))
    return bool(np.sqrt(np.mean(np.square(given - rebuilt))) <= _EUCLIDEAN_ERROR * given.mean())


def _ordered_categories(values: Floats, geometry: Geometry) -> Floats:
    """Renumber each nominal column's levels along the table's main axis, so a correlation can tie them."""
    axis = principal_components(geometry.space(values).points, 1)[:, 0]
    axis *= np.sign(axis[np.abs(axis).argmax()])
    for column, kind in zip(values.T, geometry.kinds, strict=True):
        if kind == "nominal":
            _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
            column[:] = np.argsort(np.argsort(np.bincount(level, axis) / counts, kind="stable"))[level]
    return values
