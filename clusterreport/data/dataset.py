"""What the rest of the package gets from the user's table."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Flags, Floats, Integers, Matrix
from clusterreport.data.weights import relative, repeated_rows
from clusterreport.geometry.space import Geometry, Space
from clusterreport.remarks import Remark


@dataclass(frozen=True)
class Feature:
    """A column that is clustered on, with all that is needed to encode new rows the same way."""

    name: str
    kind: str = "numeric"  # numeric, ordinal, binary or nominal
    levels: tuple[Any, ...] = ()  # what the codes 0, 1, ... stand for
    fill: float | None = None  # what replaces a gap, under missing="impute"
    log_unit: float | None = None  # 0 for log(x); otherwise sign(x) · log(1 + |x| / log_unit)
    rank_knots: tuple[float, ...] = ()  # under transform="rank": values, from low to high,
    rank_shares: tuple[float, ...] = ()  # and the share of rows below each
    gap_codes: tuple[float | str, ...] = ()  # values that stand for a gap


@dataclass(frozen=True, eq=False)
class Labels:
    """Codes 0 to k - 1 for the analysed rows, -1 for noise or unknown, and the user's value for each code."""

    codes: Integers
    names: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Description:
    """What the clusters are to be named and profiled by, for the analysed rows."""

    table: pd.DataFrame  # columns that are each looked at
    markers: tuple[str, ...] = ()  # columns so many that only each cluster's highest are,
    values: Matrix = None  # and their values, sparse if they came so


@dataclass(frozen=True)
class DataNotes:
    """What a reader should know about the input. It holds no rows."""

    source: str  # a file's name without its folder, or the kind of object
    fingerprint: str
    n_input_rows: int
    n_rows: int  # analysed
    features: tuple[str, ...]
    space: Remark  # what was scored, and why "auto" chose it
    left_out: dict[str, Remark]  # column: why it is not a feature
    gaps: dict[str, int]  # feature: cells that were missing or infinite
    imputed: bool
    skewed: dict[str, float]  # heavily skewed feature: its skewness
    transformed: tuple[str, ...]
    n_outliers: int  # rows very far out in some feature
    truth: str | None  # the name of the known classes
    n_zero_rows: int = 0  # set aside because the metric gives them no distance, as cosine does to zeros
    reading: tuple[Remark, ...] = ()  # what was decided or passed over while the file was read
    coded_gaps: tuple[Remark, ...] = ()  # each a column, a code that was read as a gap, and its count
    from_donors: bool = False  # rows with gaps were kept, and completed from rows that answered alike
    private_index: bool = False  # the index may name people, so files hold row numbers in its place
    scattered_zeros: tuple[str, ...] = ()  # supplied partitions whose label 0 lies about like noise
    stored_partitions: bool = False  # the partitions were found in an AnnData, and not asked for
    weights: str | None = None  # the column that `weights` names


@dataclass(frozen=True, eq=False)
class Dataset:
    values: Matrix  # analysed rows × features, imputed and transformed but not scaled; or their distances
    features: tuple[Feature, ...]  # empty for precomputed distances
    geometry: Geometry
    table: pd.DataFrame  # analysed rows in original units: dense features, then columns that only describe
    index: pd.Index  # of every input row
    kept: Flags  # per input row: whether it is analysed
    ids: pd.Index | None  # per input row, from `id_column`
    partitions: dict[str, Labels]
    truth: Labels | None
    notes: DataNotes
    number_forms: dict[str, Any] = field(default_factory=dict)  # column: how its numbers were written
    absent: Flags | None = None  # like dense `values`: which cells were gaps and are filled; None if none
    noise_label: Any = -1  # as the supplied partitions spell it
    description: Description | None = None
    texts: pd.Series | None = None  # per analysed row; only `rows=True` may show one
    layout: Floats | None = None  # analysed rows × 2, the user's own
    weights: Floats | None = None  # per analysed row, as given
    amounts: dict[str, Floats] = field(default_factory=dict)  # per `value` column and analysed row

    @property
    def public_index(self) -> pd.Index:
        """What a file may hold of the index."""
        return pd.RangeIndex(len(self.index)) if self.notes.private_index else self.index

    @cached_property
    def space(self) -> Space:
        return self.geometry.space(self.values, self.reference)

    @cached_property
    def relative_weights(self) -> Floats | None:
        """With a mean of 1. None where all rows count alike."""
        return relative(self.weights)

    @property
    def reference(self) -> Matrix:
        """The rows whose centres and spreads scale the columns."""
        if self.relative_weights is None or self.geometry.scale not in ("standard", "robust"):
            return self.values
        return self.values[repeated_rows(self.relative_weights, self.values.shape[1])]

    def take(self, rows: Integers) -> Dataset:
        """Some analysed rows in their order, unweighted, and without what only describes them."""
        kept = np.zeros_like(self.kept)
        kept[np.flatnonzero(self.kept)[rows]] = True
        is_square = self.geometry.metric == "precomputed"
        return Dataset(
            values=self.values[np.ix_(rows, rows)] if is_square else self.values[rows],
            features=self.features,
            geometry=self.geometry,
            table=self.table.iloc[rows],
            index=self.index,
            kept=kept,
            ids=self.ids,
            partitions={name: replace(one, codes=one.codes[rows]) for name, one in self.partitions.items()},
            truth=None,
            notes=replace(self.notes, n_rows=len(rows)),
        )
