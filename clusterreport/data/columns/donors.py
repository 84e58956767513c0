"""Complete a row from a row that answered alike.

A median would put all rows with a gap in one place, and so make a cluster of them. A donor's answer lies
where answers lie anyway. This is nearest-neighbour hot-deck imputation.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.data.dataset import Dataset, Feature

_POOL_ROWS = 5_000
_DONORS = 200  # offered to one row; more would be slower and hardly nearer
_OFFERED_SHARE = 0.2  # so the donor is about one of the five nearest, and no row serves all its neighbours
_BLOCKS, _BLOCK_ROWS = 200, 2_048


def answered_half(absent: Flags) -> Flags:
    return 2 * absent.sum(axis=1) <= absent.shape[1]


def fill_from_donors(values: Floats, features: Sequence[Feature], rng: np.random.Generator) -> None:
    """Fill, in place, every row that has at least half of its answers."""
    absent = ~np.isfinite(values)
    # In an order of their own, so that shuffling the rows changes no donor.
    order = np.argsort(np.where(absent, np.pi, values) @ rng.standard_normal(values.shape[1]), kind="stable")
    usable = order[answered_half(absent)[order]]
    pooled = rng.permutation(usable)[:_POOL_ROWS]
    pool, lacking = values[pooled], absent[pooled]
    for column, gaps, whole in zip(pool.T, lacking.T, values.T, strict=True):
        column[gaps] = rng.choice(whole[np.isfinite(whole)] if gaps.all() else column[~gaps], gaps.sum())
    takers = rng.permutation(usable[absent[usable].any(axis=1)])
    scale = _Scale(pool, features)
    offered = int(np.clip(_OFFERED_SHARE * len(pool), min(len(pool), 10), _DONORS))
    size = int(np.clip(len(takers) // _BLOCKS, 1, _BLOCK_ROWS))
    for start in range(0, len(takers), size):
        rows, some = takers[start : start + size], rng.choice(len(pool), offered, replace=False)
        distances = scale.distances(values[rows], pool[some])
        # A donor who left out the same question comes last, as does the row itself.
        distances += (np.ptp(distances) + 1) * (absent[rows].astype(float) @ lacking[some].T)
        values[rows] = np.where(absent[rows], pool[some[distances.argmin(axis=1)]], values[rows])


def fill_new_rows(values: Floats, dataset: Dataset) -> None:
    """Where the dataset's rows were completed, complete new ones from the nearest of those."""
    if not dataset.notes.from_donors:
        return
    absent = np.isnan(values)
    pool = dataset.values[:: len(dataset.values) // _POOL_ROWS + 1]
    takers, scale = np.flatnonzero(answered_half(absent) & absent.any(axis=1)), _Scale(pool, dataset.features)
    for start in range(0, len(takers), _BLOCK_ROWS):
        rows = takers[start : start + _BLOCK_ROWS]
        nearest = scale.distances(values[rows], pool).argmin(axis=1)
        values[rows] = np.where(absent[rows], pool[nearest], values[rows])


def completed_table(dataset: Dataset, rows: Integers) -> pd.DataFrame:
    """Some rows of `dataset.table`, with the donors' answers in the features' gaps."""
    table = dataset.table.iloc[rows].copy()
    if dataset.absent is None or not dataset.notes.from_donors:
        return table
    for feature, values, gaps in zip(dataset.features, dataset.values.T, dataset.absent.T, strict=True):
        # The values may be transformed, so each answer is taken from a row that really gave it.
        answers, first = np.unique(values[~gaps], return_index=True)
        givers = np.flatnonzero(~gaps)[first][np.searchsorted(answers[:-1], values[rows])]
        table[feature.name] = dataset.table[feature.name].array[np.where(gaps[rows], givers, rows)]
    return table


class _Scale:
    """Standardised numbers, and an indicator per level of unordered categories."""

    def __init__(self, pool: Floats, features: Sequence[Feature]) -> None:
        widths = [len(feature.levels) if feature.kind == "nominal" else 1 for feature in features]
        self._source = np.repeat(np.arange(len(features)), widths)
        self._level = np.concatenate([np.arange(width) for width in widths])
        self._is_indicator = np.repeat(np.array(widths) > 1, widths)
        self._centre, spread = pool.mean(axis=0)[self._source], pool.std(axis=0)[self._source]
        self._spread = np.where(spread > 0, spread, 1)

    def _points(self, rows: Floats) -> Floats:
        wide = rows[:, self._source]
        return np.where(self._is_indicator, wide == self._level, (wide - self._centre) / self._spread)

    def distances(self, rows: Floats, donors: Floats) -> Floats:
        """Squared, over the answers that each row has, and less a constant per row."""
        present, targets = np.isfinite(rows)[:, self._source], self._points(donors)
        points = np.where(present, self._points(rows), 0)
        return present.astype(float) @ np.square(targets).T - 2 * points @ targets.T
