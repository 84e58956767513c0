"""The columns that describe clusters, as numbers: a category becomes a 0/1 column per common level."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import effective_rows
from clusterreport.geometry.sampling import sample_rows

FEWEST_ROWS = 5  # nothing is said of fewer rows, so that no one row's values show
LEAST_EFFECT = 0.1
_MOST_ROWS, _LEAST_ROWS, _CELLS = 20_000, 2_000, 600_000
_ROWS_PER_CLUSTER = 100
_WEIGHTLESS = 1e-9
_SPARSE_COLUMNS_PER_CLUSTER = 10

Rows = Integers | slice


@dataclass(frozen=True)
class ProfileColumn:
    name: str
    clustered: bool
    level: str | None
    read: Callable[[Rows], Floats]  # its values on some of the analysed rows, NaN for a gap
    leads: bool  # whether names, rules and the heatmap speak of it: those of `describe`, else the features
    is_marker: bool = False  # one of very many, where being high says more than being low

    @property
    def title(self) -> str:
        return self.name if self.level is None else f"{self.name} = {self.level}"


@dataclass(frozen=True, eq=False)
class ProfileSample:
    """Rows that stand for the whole table, with every column sorted once."""

    columns: list[ProfileColumn]
    labels: Integers
    weights: Floats  # what each row stands for: its own weight, and more where rows were passed over
    values: Floats  # columns × rows
    order: Integers  # per column, its rows from low to high, with gaps last
    ascending: Floats  # the values in that order
    n_present: Integers  # per column, the rows that are not gaps
    n_searched: int  # columns, with the markers that were passed over
    design_effect: float  # rows per effective row, under the user's weights


def describing_sample(
    dataset: Dataset, labels: Integers, sizes: Integers, rng: np.random.Generator
) -> ProfileSample:
    markers = dataset.description.markers if dataset.description else ()
    width = _SPARSE_COLUMNS_PER_CLUSTER * len(sizes) if markers or sparse.issparse(dataset.values) else 0
    size = np.clip(_CELLS // max(width, dataset.table.shape[1], 1), _LEAST_ROWS, _MOST_ROWS)
    at_least = min(_ROWS_PER_CLUSTER, size // max(len(sizes), 1))
    rows = sample_rows(len(labels), size, rng, labels[None], at_least)
    own = labels[rows].astype(np.int64)
    given = row_weights(dataset)
    weights = (
        given[rows] * np.bincount(labels + 1, given)[own + 1] / np.bincount(own + 1, given[rows])[own + 1]
    )
    described = list(_columns(dataset, rows, own))
    values = np.array([sampled for _, sampled in described], float).reshape(len(described), len(rows))
    gaps = np.isnan(values)
    order = np.where(gaps, np.inf, values).argsort(axis=1)  # NumPy sorts NaN by a slow path
    ascending = np.take_along_axis(values, order, axis=1)
    columns = [column for column, _ in described]
    n_present, n_searched = len(rows) - gaps.sum(axis=1), max(len(columns), len(markers))
    design_effect = len(given) / effective_rows(given)
    return ProfileSample(
        columns, own, weights, values, order, ascending, n_present, n_searched, design_effect
    )


def row_weights(dataset: Dataset) -> Floats:
    """With a mean of 1, and never quite 0, so that a cluster of weightless rows can still be described."""
    weights = dataset.relative_weights
    return np.ones(dataset.notes.n_rows) if weights is None else weights.clip(_WEIGHTLESS)


def _columns(dataset: Dataset, rows: Integers, labels: Integers) -> Iterator[tuple[ProfileColumn, Floats]]:
    kinds = {feature.name: feature.kind for feature in dataset.features}
    description, table = dataset.description, dataset.table
    if description is not None:
        yield from _table_columns(description.table, kinds, set(description.table), rows, labels)
        for name, read in _most_different(description.values, description.markers, rows, labels, np.positive):
            yield ProfileColumn(name, name in kinds, None, read, leads=True, is_marker=True), read(rows)
        table = table.drop(columns=[*description.table, *description.markers], errors="ignore")
    elif sparse.issparse(dataset.values):
        for name, read in _most_different(dataset.values, dataset.notes.features, rows, labels, np.abs):
            yield ProfileColumn(name, True, None, read, leads=True), read(rows)
    yield from _table_columns(table, kinds, () if description else kinds, rows, labels)


def _table_columns(
    table: pd.DataFrame, kinds: dict[str, str], leading: Container[str], rows: Integers, labels: Integers
) -> Iterator[tuple[ProfileColumn, Floats]]:
    for title, series in table.items():
        name, clustered, leads = str(title), str(title) in kinds, str(title) in leading
        cells = series.array
        if series.dtype.kind in "iuf" and kinds.get(name) != "nominal":
            values = _numbers(cells, rows)
            between = (values > np.fmin.reduce(values)) & (values < np.fmax.reduce(values))
            if between.any():
                yield ProfileColumn(name, clustered, None, partial(_numbers, cells), leads), values
                continue
        codes, levels = pd.factorize(pd.Series(cells[rows], copy=False))
        for code in _common_levels(codes, labels, len(levels)):
            column = ProfileColumn(
                name, clustered, _level_text(levels[code]), partial(_holds, cells, levels[code]), leads
            )
            yield column, np.where(codes < 0, np.nan, codes == code)


def _common_levels(codes: Integers, labels: Integers, n_levels: int) -> Integers:
    """The levels that enough of some cluster hold. A column of mostly rare levels names rows, so has none."""
    known = (codes >= 0) & (labels >= 0)
    if n_levels < 2 or n_levels > max(2 * FEWEST_ROWS, np.count_nonzero(codes >= 0) / FEWEST_ROWS):
        return np.empty(0, int)
    pairs, counts = np.unique(labels[known] * n_levels + codes[known], return_counts=True)
    sizes = np.bincount(labels[known])[pairs // n_levels]
    return np.unique(pairs[counts >= np.maximum(FEWEST_ROWS, LEAST_EFFECT * sizes)] % n_levels)


def _level_text(level: Any) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def _numbers(cells: Any, rows: Rows) -> Floats:
    values = cells[rows].to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values)


def _holds(cells: Any, level: Any, rows: Rows) -> Floats:
    some = pd.Series(cells[rows], copy=False)
    return np.where(some.isna(), np.nan, some.isin([level]))


def _most_different(
    matrix: Matrix, names: Sequence[str], rows: Integers, labels: Integers, size_of: np.ufunc
) -> Iterator[tuple[str, Callable[[Rows], Floats]]]:
    """Of very many columns, the few whose means differ most for each cluster, by `size_of` the difference."""
    if matrix is None:
        return
    sampled = matrix[rows]
    if sparse.issparse(sampled):
        used = np.unique(sampled.indices)
        sampled = sparse.csr_array(sampled[:, used], dtype=float)
    else:
        used = np.arange(len(names))
    np.nan_to_num(sampled.data if sparse.issparse(sampled) else sampled, copy=False, posinf=0, neginf=0)
    mean = sampled.mean(axis=0)
    variance = (sampled * sampled).mean(axis=0) - mean**2 if sparse.issparse(sampled) else sampled.var(axis=0)
    spread = np.sqrt(variance.astype(float).clip(np.finfo(float).tiny))
    chosen: set[int] = set()
    for cluster in np.flatnonzero(np.bincount(labels + 1)[1:] >= FEWEST_ROWS):
        distance = size_of(sampled[np.flatnonzero(labels == cluster)].mean(axis=0) - mean) / spread
        chosen.update(used[np.argsort(-distance, kind="stable")[:_SPARSE_COLUMNS_PER_CLUSTER]])
    numbers = sorted(chosen)
    kept = sparse.csc_array(matrix[:, numbers], dtype=float)
    for place, number in enumerate(numbers):
        yield names[number], partial(_sparse_column, kept, place)


def _sparse_column(matrix: Matrix, place: int, rows: Rows) -> Floats:
    return matrix[:, place : place + 1].toarray()[rows, 0]
