"""Permutation tests of whether two sets of rows come from one population.

No statistic here sees a run's own labels. Regions are cut from the pooled rows, blind to which run each row
is from, so shuffling the runs gives the exact null distribution.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.analyses.nulls.monte_carlo import draws_for, largest_standardised, p_value
from clusterreport.clustering.algorithms.kmeans import kmeans
from clusterreport.geometry.embedding import whitened

NEIGHBOURS = 10
_REGIONS = (2, 3, 4, 6, 9, 14, 24)
_ROWS_PER_REGION = 20
_FEWEST_ROWS = 5
_STARTS = 2
_SHRINKAGE = 0.1  # at least; more where there are few rows per column
_DRAWS_PER_LEVEL = 5
_FEWEST_DRAWS = 499
_BATCH = 250

# From rows × shuffles of centred run indicators, a value per shuffle; larger is further from one population.
Statistic = Callable[[Floats], Floats]


def differ(statistics: list[Statistic], is_new: Flags, level: float, rng: np.random.Generator) -> float:
    """The p-value of the most extreme of the statistics, from enough shuffles to be judged at `level`."""
    n_draws = min(max(draws_for(level, _DRAWS_PER_LEVEL), _FEWEST_DRAWS), limits.MAX_DRAWS)
    signs = (is_new - is_new.mean()).astype(np.float32)
    values = []
    for start in range(0, n_draws + 1, _BATCH):
        shuffles = rng.permuted(np.tile(signs, (min(_BATCH, n_draws + 1 - start), 1)), axis=1)
        if not start:
            shuffles[0] = signs
        columns = np.ascontiguousarray(shuffles.T)
        values.append(np.column_stack([statistic(columns) for statistic in statistics]))
    table = np.vstack(values).astype(float)
    observed, draws = largest_standardised(table[0], table[1:])
    return float(p_value(float(observed.max()), draws))


def centre(coordinates: Floats) -> list[Statistic]:
    """Sensitive to a difference in means alone."""
    return [_contrast(np.arange(len(coordinates)), _whitened(coordinates))]


def regions(coordinates: Floats, rng: np.random.Generator) -> list[Statistic]:
    """The share, mean and spread of the whole and of each cell of ever finer k-means partitions."""
    n = len(coordinates)
    ks = [k for k in _REGIONS if k * _ROWS_PER_REGION <= n]
    cells = {b"": np.arange(n)}
    for labels in kmeans(coordinates, ks, rng, _STARTS).values() if ks else ():
        for label in np.unique(labels):
            rows = np.flatnonzero(labels == label)
            if len(rows) >= _FEWEST_ROWS:
                cells[rows.tobytes()] = rows
    statistics = []
    for rows in cells.values():
        axes = _whitened(coordinates[rows])
        spreads: list[Floats] = [np.abs(axes[:, -1:]), np.linalg.norm(axes, axis=1, keepdims=True)]
        parts = [np.ones((len(rows), 1)), axes, *(spread - spread.mean() for spread in spreads)]
        statistics += [_contrast(rows, part) for part in parts]
    return statistics


def neighbourhood(neighbours: Integers) -> Statistic:
    """How often near neighbours are from the same run, which sees changes of any shape."""
    n, count = neighbours.shape
    links = np.ones(n * count, np.float32), neighbours.ravel(), np.arange(n + 1) * count
    graph = sparse.csr_array(links, (n, n))
    return lambda signs: ((graph @ signs) * signs).sum(axis=0)


def _contrast(rows: Integers, features: Floats) -> Statistic:
    """The cube root makes a sum of squares nearly normal, so that all statistics compete alike."""
    weights = features.T.astype(np.float32)
    # Without the rounding, a sum that no shuffle alters would have its float errors standardised.
    return lambda signs: np.cbrt(np.square(weights @ signs[rows]).sum(axis=0).round(2))


def _whitened(coordinates: Floats) -> Floats:
    n, width = coordinates.shape
    return whitened(coordinates, max(_SHRINKAGE, 5 * width / n))
