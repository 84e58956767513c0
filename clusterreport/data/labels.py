"""Partitions, known classes and identifiers: find them, line them up with the rows, and code them."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import compress
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from clusterreport import limits
from clusterreport._util.numeric import Integers, Matrix
from clusterreport.data.columns.features import named_features
from clusterreport.data.dataset import Labels
from clusterreport.data.readers import cells
from clusterreport.data.readers.arrow import is_polars, polars_column
from clusterreport.data.readers.objects import InputTable
from clusterreport.errors import InputError
from clusterreport.geometry.space import Geometry
from clusterreport.remarks import Remark
from clusterreport.settings import Settings, as_list

_SCREENED_ROWS = 500
_FEWEST_SCATTERED = 5
_PARTITION, _TRUTH = Remark("partition_column"), Remark("truth_column")


def encode_labels(labels: Any, *, noise: Any = -1) -> Labels:
    """Codes from 0 in the labels' sorted order. Gaps are -1, as is the label `noise` unless it is None."""
    found = cells.categories_of(_as_series(labels, "labels"))
    names = list(found.categories)
    counts = np.array([_is_label(name, noise) for name in names] + [False])
    recode = np.where(counts, np.cumsum(counts) - 1, -1)
    return Labels(recode[found.codes], tuple(compress(names, counts)))


def _is_label(name: Any, noise: Any) -> bool:
    """0, 0.0 and "0" differ only by the way a table was read."""
    is_noise = noise is not None and str(cells.tidy_value(name)) == str(cells.tidy_value(noise))
    return not is_noise and name not in ("", np.inf, -np.inf)


def noise_label_of(settings: Settings) -> Any:
    label = settings.noise_label
    if label is not None and not isinstance(label, str | Real | np.bool_):
        raise InputError(f"noise_label is {label!r}. Give the one label that marks noise, such as 0.")
    return None if label is None else cells.tidy_value(label)


def has_scattered_zero(labels: Labels, values: Matrix, geometry: Geometry) -> bool:
    """Whether the rows labelled 0 lie thinly and all about the others, as a density method's noise does."""
    zero = next((code for code, name in enumerate(labels.names) if not _is_label(name, 0)), None)
    if zero is None or len(labels.names) < 2 or (labels.codes < 0).any():
        return False
    rows = np.random.default_rng(0).choice(len(labels.codes), min(len(labels.codes), _SCREENED_ROWS), False)
    codes = labels.codes[rows]
    is_zero = codes == zero
    if min(is_zero.sum(), (~is_zero).sum()) < _FEWEST_SCATTERED:
        return False
    sample = values[np.ix_(rows, rows)] if geometry.metric == "precomputed" else values[rows]
    distances = geometry.space(sample).matrix
    is_fellow = (codes[:, None] == codes) & ~np.eye(len(rows), dtype=bool)
    nearest = np.where(is_fellow, distances, np.inf).min(axis=1)
    is_thin = np.median(nearest[is_zero]) > 2 * np.median(nearest[~is_zero])
    # The members of a loose cluster are still clearly nearer to each other than to the rest.
    among, across = (np.mean(distances[np.ix_(is_zero, side)]) for side in (is_zero, ~is_zero))
    return bool(is_thin and among > 0.8 * across)


def _as_series(labels: Any, what: str) -> pd.Series:
    if isinstance(labels, pd.DataFrame) and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]
    elif is_polars(labels) and labels.shape[1:] in ((), (1,)):
        labels = polars_column(labels if len(labels.shape) == 1 else labels.to_series())
    elif hasattr(labels, "labels_"):
        labels = labels.labels_
    elif hasattr(labels, "fit"):
        raise InputError(
            f"{what} is a {type(labels).__name__} without labels_. Fit it first, give its predicted labels, "
            "or pass it in algorithms."
        )
    if hasattr(labels, "__array__") and not isinstance(
        labels, pd.Series | pd.Index | pd.api.extensions.ExtensionArray
    ):
        labels = np.asanyarray(labels)
        labels = np.ravel(labels) if labels.shape[1:] == (1,) else labels
    if is_list_like(labels) and not isinstance(labels, Mapping | Set) and getattr(labels, "ndim", 1) == 1:
        series = labels if isinstance(labels, pd.Series) else pd.Series(labels)
        if not cells.holds_containers(series):
            return series
    shape = f" of shape {labels.shape}" if hasattr(labels, "shape") else ""
    raise InputError(
        f"{what} is a {type(labels).__name__}{shape}. Give one label per row, in a flat list or array."
    )


def aligned(labels: Any, table: InputTable, what: str, noun: str = "label") -> pd.Series:
    """One label per input row: a column by its name, a Series by its index, anything else by position."""
    if isinstance(labels, str | Integral):
        return _as_series(table.column(labels, what), what)
    series, index = _as_series(labels, what), table.frame.index
    if len(series) != len(index):
        raise InputError(
            f"{what} has {len(series):,} {noun}s for {len(index):,} rows. Give one {noun} per row."
        )
    is_indexed = isinstance(labels, pd.Series | pd.DataFrame) and not series.index.equals(index)
    return series.iloc[row_order(series.index, table, what)] if is_indexed else series


def row_order(other: pd.Index, table: InputTable, what: str) -> Integers:
    """For each input row, its place in another index of the same length."""
    index = table.frame.index
    if not (table.is_indexed or table.is_file) or other.equals(index):
        return np.arange(len(index))
    places = other.get_indexer(index) if other.is_unique and index.is_unique else None
    if places is None or (places < 0).any():
        problem = "repeats values" if places is None else f"lacks {cells.plain(index[places.argmin()])!r}"
        raise InputError(
            f"The index of {what} does not match the data's: it {problem}. Give it the data's index, "
            "or use .to_numpy() to go by position."
        )
    return places


def named_partitions(partitions: Any, table: InputTable) -> dict[str, Any]:
    """Each partition's name, and its labels or column as the user gave them."""
    if partitions is None:
        return {}
    if isinstance(partitions, Mapping | pd.DataFrame):
        pairs = list(partitions.items())
    elif is_polars(partitions) and len(partitions.shape) == 2:
        pairs = [(column.name, column) for column in partitions]
    else:
        several = _several(partitions, table)
        pairs = [
            (_name(one, table) or (f"labels {number}" if len(several) > 1 else "labels"), one)
            for number, one in enumerate(several, 1)
        ]
    limits.refuse_above(len(pairs), limits.MAX_CANDIDATES, "partitions", "Give fewer of them.")
    named = {str(name): one for name, one in pairs}
    if not named or len(named) < len(pairs):
        problem = "has two of one name" if named else "is empty"
        raise InputError(
            f"partitions {problem}. Give labels, column names, or {{name: labels}} with distinct names."
        )
    return named


def _several(partitions: Any, table: InputTable) -> list[Any]:
    rows = len(table.frame)
    if isinstance(partitions, np.ndarray) and partitions.ndim == 2 and rows in partitions.shape:
        return list(partitions.T if len(partitions) == rows else partitions)
    if not isinstance(partitions, list | tuple | pd.Index):
        return [partitions]
    if all(is_list_like(one) or hasattr(one, "fit") for one in partitions):
        return list(partitions)
    are_names = all(isinstance(one, str) for one in partitions) and len(set(partitions)) == len(partitions)
    if are_names and (len(partitions) != rows or all(one in table.names for one in partitions)):
        return list(partitions)
    return [partitions]


def _name(labels: Any, table: InputTable) -> str | None:
    if isinstance(labels, str | Integral):
        return table.find(labels, "partitions")
    name = getattr(labels, "name", None)
    return None if name is None else str(name)


@dataclass(frozen=True, eq=False)
class Supplied:
    """Each has a value per input row."""

    partitions: dict[str, pd.Series]
    truth: pd.Series | None
    ids: pd.Index | None
    reserved: dict[str, Remark]  # column: what it holds, which bars it from the features


def supplied_with(table: InputTable, settings: Settings, *, find_copies: bool) -> Supplied:
    given = named_partitions(settings.partitions, table)
    partitions = {name: aligned(one, table, f"partition {name!r}") for name, one in given.items()}
    uses = [(given[name], series, _PARTITION) for name, series in partitions.items()]
    truth = ids = None
    if settings.truth is not None:
        truth = aligned(settings.truth, table, "truth")
        uses.append((settings.truth, truth, _TRUTH))
    reserved = {series.name: purpose for one, series, purpose in uses if np.isscalar(one)}
    if _names_the_index(settings.id_column, table):
        ids = table.frame.index.get_level_values(settings.id_column).copy(deep=True)
    elif settings.id_column is not None:
        ids = pd.Index(table.column(settings.id_column, "id_column"), copy=True)
        reserved[ids.name] = Remark("id_column")
    reserved |= _excluded(table, settings.exclude, reserved)
    if find_copies and uses:
        equal, recoded = _copies(table, [(series, purpose) for _, series, purpose in uses])
        asked_for = [] if settings.features is None else named_features(table, settings.features, reserved)
        for copies in (equal, {name: purpose for name, purpose in recoded.items() if name not in asked_for}):
            if len(copies | reserved) < len(table.names):  # else the data itself is nothing but the clusters
                reserved = copies | reserved
    return Supplied(partitions, truth, ids, reserved)


def _names_the_index(name: Any, table: InputTable) -> bool:
    return isinstance(name, str) and name in table.frame.index.names and name not in table.names


def _excluded(table: InputTable, exclude: Any, reserved: dict[str, Remark]) -> dict[str, Remark]:
    names = [] if exclude is None else [table.find(name, "exclude") for name in as_list(exclude)]
    for name in reserved.keys() & names:
        raise InputError(f"exclude names {name!r}, which is used as {reserved[name]}. Drop one of the two.")
    if names and len(set(names)) == len(table.names):
        raise InputError("exclude names every column. Leave at least one to cluster on.")
    return dict.fromkeys(names, Remark("excluded"))


def _pattern(column: pd.Series) -> bytes:
    """The same for any two columns that split the rows alike."""
    return pd.factorize(column)[0].tobytes()


def _copies(
    table: InputTable, uses: list[tuple[pd.Series, Remark]]
) -> tuple[dict[str, Remark], dict[str, Remark]]:
    """The columns that hold some labels as they are, and those that hold them in other codes."""
    by_start = defaultdict(list)
    for name, start in table.frame.head(_SCREENED_ROWS).items():
        if not cells.holds_containers(start):
            by_start[_pattern(start)].append(name)
    equal, recoded = {}, {}
    for labels, purpose in uses:
        for name in by_start[_pattern(labels.head(_SCREENED_ROWS))]:
            column = table.frame[name]
            if _pattern(column) != _pattern(labels):
                continue
            values = column.dropna().unique().tolist()
            if name == labels.name or values == labels.dropna().unique().tolist():
                equal[name] = purpose
            # In a handful of rows, a measurement can split them just as the labels do.
            elif table.is_named and len(column) >= max(20, 5 * len(values)):
                recoded[name] = purpose
    return equal, recoded
