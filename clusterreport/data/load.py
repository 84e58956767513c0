"""From the user's data and settings to a Dataset."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport._util.numeric import Flags, Matrix
from clusterreport._util.tasks import generator
from clusterreport.data import precomputed
from clusterreport.data.amounts import kept_weights, read_amounts, read_weights, value_columns
from clusterreport.data.columns import donors, gap_codes, missing, people, transforms
from clusterreport.data.columns.features import named_features, select
from clusterreport.data.columns.transforms import choose_geometry
from clusterreport.data.dataset import DataNotes, Dataset, Feature, Labels
from clusterreport.data.description import columns_set_apart, description_of, layout_of, texts_of
from clusterreport.data.labels import (
    aligned,
    encode_labels,
    has_scattered_zero,
    noise_label_of,
    supplied_with,
)
from clusterreport.data.readers import cells
from clusterreport.data.readers.objects import InputTable, Named, is_path, open_table
from clusterreport.data.single_cells import with_stored_parts
from clusterreport.errors import InputError
from clusterreport.geometry import metrics
from clusterreport.geometry.space import Geometry, Space
from clusterreport.limits import check_enough_rows
from clusterreport.remarks import Remark
from clusterreport.settings import Settings

_DEFAULTS = Settings()


def load_dataset(data: Any, settings: Settings, *, own_scaling: bool = False) -> Dataset:
    """With `own_scaling`, as when every algorithm is a Pipeline, scale="auto" leaves the data alone."""
    data, source = (data.data, data.source) if isinstance(data, Named) else (data, None)
    metric = metrics.metric_name(settings.metric)
    metrics.check_scale(metric, settings.scale)
    table = _open(data, settings, metric)
    check_enough_rows(len(table.frame), len(table.frame))
    were_given = settings.partitions is not None
    if table.anndata is not None:
        table, settings = with_stored_parts(table, settings)
    supplied = supplied_with(table, settings, find_copies=metric != "precomputed")
    weights, of_weights = read_weights(table, settings)
    reserved = columns_set_apart(table, settings) | supplied.reserved | of_weights
    if metric == "precomputed":  # a value is no distance
        reserved = dict.fromkeys(value_columns(table, settings), Remark("value_column")) | reserved
    rows = analysed_rows(table, settings, metric, reserved, own_scaling)
    if rows.metric != "precomputed" and settings.features is None:
        precomputed.refuse_as_features(rows.values)
    geometry, space = choose_geometry(rows.values, rows.features, rows.metric, settings.scale, own_scaling)
    truth, noise = supplied.truth, noise_label_of(settings)
    partitions = {
        name: encode_labels(one.iloc[rows.kept], noise=noise) for name, one in supplied.partitions.items()
    }
    doubted = partitions if noise == -1 else {}
    notes = DataNotes(
        source=source or (Path(data).name if is_path(data) else table.source),
        fingerprint=fingerprint(rows.values),
        n_input_rows=len(rows.kept),
        n_rows=rows.values.shape[0],
        features=tuple(feature.name for feature in rows.features),
        space=space,
        left_out=rows.left_out,
        gaps=rows.gaps,
        imputed=settings.missing == "impute" and bool(rows.gaps),
        skewed=rows.skewed,
        transformed=tuple(feature.name for feature in rows.features if transforms.is_transformed(feature)),
        n_outliers=rows.n_outliers,
        truth=None if truth is None else "truth" if truth.name in (None, "") else str(truth.name),
        n_zero_rows=rows.n_zero_rows,
        coded_gaps=rows.coded_gaps,
        from_donors=rows.absent is not None and settings.missing == "auto",
        private_index=people.index_may_be_people(table.frame.index),
        scattered_zeros=tuple(
            name for name, one in doubted.items() if has_scattered_zero(one, rows.values, geometry)
        ),
        reading=tuple(table.remarks),
        stored_partitions=bool(partitions) and not were_given,
        weights=next(iter(of_weights), None),
    )
    return Dataset(
        values=rows.values,
        features=rows.features,
        geometry=geometry,
        table=rows.table,
        index=table.frame.index.copy(deep=True),
        kept=rows.kept,
        ids=supplied.ids,
        partitions=partitions,
        truth=None if truth is None else _known_classes(truth.iloc[rows.kept]),
        notes=notes,
        absent=rows.absent,
        noise_label=-1 if noise is None else noise,
        number_forms=dict(table.number_forms),
        description=description_of(table, settings, rows.kept),
        texts=texts_of(table, settings, rows.kept),
        layout=layout_of(table, settings, rows.kept),
        weights=kept_weights(weights, rows.kept),
        amounts=read_amounts(table, settings, rows.kept),
    )


def scored_as_given(X: Any, labels: Any, metric: Any) -> tuple[Space, Labels]:
    """Every row and column of X, unscaled, with its labels."""
    metric = metrics.metric_name(metric)
    table = _open(X, _DEFAULTS, metric)
    if not len(table.frame) or not len(table.names):
        raise InputError("X is empty. Give a row per item and a column per measurement.")
    if np.isscalar(labels):
        raise InputError(
            f"labels is {labels!r}. score uses every column of X, so give the labels themselves."
        )
    codes = encode_labels(aligned(labels, table, "labels"))
    if metric == "precomputed":
        return Space(precomputed.distance_matrix(table.frame), metric), codes
    values, kinds = _values_as_given(table, metric)
    incomplete, counts = missing.find_gaps(values)
    if incomplete.any():
        raise InputError(
            f"X has {counts.max():,} gaps or infinities in column {table.names[counts.argmax()]!r}. "
            "Fill them or drop those rows, or use ValidationSession, which sets them aside."
        )
    metrics.check_values(metric, values)
    if (undefined := metrics.rows_without_distance(metric, values)).any():
        raise InputError(
            f"Row {undefined.argmax()} of X is all zero or flat and has no {metric} distance. Drop it."
        )
    return Geometry("none", metric, kinds).space(values), codes


def _values_as_given(table: InputTable, metric: str) -> tuple[Matrix, tuple[str, ...]]:
    if table.sparse is not None:
        return table.sparse, ()
    if metric == "gower":
        # Treated as unnamed, so that no column of numbers is taken for categories.
        settings = Settings(features=table.names, missing_values=[])
        chosen = select(replace(table, is_named=False, is_file=False), settings, metric, {})
        return cells.stacked(chosen.columns), tuple(feature.kind for feature in chosen.features)
    try:
        return cells.all_numbers(table.frame), ()
    except InputError as error:
        raise InputError(
            f"{str(error).rpartition('. ')[0]}. score uses every column of X: give numbers only, "
            "or set metric='gower' for categories."
        ) from None


def _open(data: Any, settings: Settings, metric: str) -> InputTable:
    table = (precomputed.open_distances if metric == "precomputed" else open_table)(data, settings)
    if table.sparse is not None:
        metrics.check_sparse(metric)
    return table


def _known_classes(truth: pd.Series) -> Labels:
    classes = encode_labels(truth, noise=None)
    if not classes.names:
        raise InputError("truth is missing for every analysed row. Give known classes, or leave truth out.")
    return classes


def fingerprint(values: Matrix) -> str:
    digest = hashlib.sha256(str(values.shape).encode())
    for part in (values.data, values.indices, values.indptr) if sparse.issparse(values) else (values,):
        digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Rows:
    """The analysed rows, and what was learnt on the way to them. Dataset and DataNotes explain the fields."""

    values: Matrix
    kept: Flags
    metric: str
    table: pd.DataFrame
    features: tuple[Feature, ...] = ()
    left_out: dict[str, Remark] = field(default_factory=dict)
    gaps: dict[str, int] = field(default_factory=dict)
    skewed: dict[str, float] = field(default_factory=dict)
    n_outliers: int = 0
    n_zero_rows: int = 0
    absent: Flags | None = None
    coded_gaps: tuple[Remark, ...] = ()


def analysed_rows(
    table: InputTable, settings: Settings, metric: str, reserved: dict[str, Remark], own_scaling: bool = False
) -> Rows:
    if metric == "precomputed":
        return _distance_rows(table, settings, reserved)
    if table.sparse is not None:
        return _sparse_rows(table, settings, metric, reserved)
    chosen = select(table, settings, metric, reserved)
    rows = _complete_rows(cells.stacked(chosen.columns), chosen.features, settings, chosen.metric)
    skewed = transforms.heavy_skews(rows.values, rows.features)
    # A given scale, a Pipeline and a distance between directions each say how the values are meant.
    is_free = (
        settings.scale == "auto" and not own_scaling and chosen.metric in (*metrics.OF_DIFFERENCES, "gower")
    )
    transform = "none" if settings.transform == "auto" and not is_free else settings.transform
    features = transforms.with_transforms(rows.features, rows.values, transform, skewed)
    values = transforms.transformed(rows.values, features)
    return replace(
        rows,
        values=values,
        table=_in_original_units(rows, chosen.describing, with_gaps=settings.missing == "auto"),
        coded_gaps=chosen.coded_gaps,
        features=tuple(features),
        left_out=chosen.left_out,
        skewed=skewed,
        n_outliers=transforms.count_outliers(values, features),
    )


def _distance_rows(table: InputTable, settings: Settings, reserved: dict[str, Remark]) -> Rows:
    if settings.features is not None or settings.transform not in ("auto", "none"):
        raise InputError("Precomputed distances have no columns. Leave features and transform unset.")
    if gap_codes.given_codes(settings.missing_values):
        raise InputError("Precomputed distances can have no gaps. Leave missing_values unset.")
    matrix = precomputed.distance_matrix(table.frame.drop(columns=list(reserved)), settings.decimal)
    return Rows(matrix, np.ones(len(matrix), bool), "precomputed", _no_columns(matrix), left_out=reserved)


def _sparse_rows(table: InputTable, settings: Settings, metric: str, reserved: dict[str, Remark]) -> Rows:
    if settings.transform not in ("auto", "none") or settings.ordinal is not None:
        raise InputError(
            "transform and ordinal need dense columns. Weight a sparse matrix first, as TF-IDF does."
        )
    names, values = table.names, table.sparse
    if settings.features is not None or reserved:
        names = named_features(table, names if settings.features is None else settings.features, reserved)
        values = values[:, table.names.get_indexer(names)]
    if not values.nnz:
        raise InputError("The sparse matrix holds only zeros. Give data that varies from row to row.")
    codes = gap_codes.given_codes(settings.missing_values) or ()
    features = [Feature(name, gap_codes=codes) for name in names]
    missing.blank_codes(values, features)
    return replace(_complete_rows(values, features, settings, metric), left_out=reserved)


def _complete_rows(values: Matrix, features: list[Feature], settings: Settings, metric: str) -> Rows:
    incomplete, counts = missing.find_gaps(values)
    found = {features[place].name: int(counts[place]) for place in np.flatnonzero(counts)}
    policy, absent = settings.missing, None
    if policy == "auto" and missing.are_scattered(values, incomplete):
        absent = ~np.isfinite(values)
        incomplete = ~donors.answered_half(absent)
        # Not the session's seed: the data, and so its own statistics, are the same under every seed.
        donors.fill_from_donors(values, features, generator(0, "donors"))
    elif policy == "impute":
        absent = ~np.isfinite(values) if found and not sparse.issparse(values) else None
        features = missing.with_fills(features, values)
        missing.fill_gaps(values, features)
        incomplete[:] = False
    undefined = metrics.rows_without_distance(metric, values) & ~incomplete
    kept, zero_rows = ~(incomplete | undefined), int(undefined.sum())
    if policy == "auto":
        missing.refuse_heavy_loss(kept, found, zero_rows, metric)
    check_enough_rows(int(kept.sum()), len(kept))
    values = missing.kept_rows(values, kept)
    metrics.check_values(metric, values)
    absent = absent[kept] if absent is not None and absent[kept].any() else None
    return Rows(
        values,
        kept,
        metric,
        _no_columns(values),
        tuple(features),
        gaps=found,
        n_zero_rows=zero_rows,
        absent=absent,
    )


def _no_columns(values: Matrix) -> pd.DataFrame:
    return pd.DataFrame(index=pd.RangeIndex(values.shape[0]))


def _in_original_units(rows: Rows, describing: dict[str, Any], *, with_gaps: bool) -> pd.DataFrame:
    """`with_gaps` shows no filled cell, so that clusters are described by real answers alone."""
    values = (
        np.where(rows.absent, np.nan, rows.values) if with_gaps and rows.absent is not None else rows.values
    )
    table = pd.DataFrame(values, columns=[feature.name for feature in rows.features], copy=False)
    for feature, codes in zip(rows.features, values.T, strict=True):
        if feature.kind != "numeric":
            levels = pd.CategoricalDtype(pd.Index(feature.levels, dtype=object), feature.kind == "ordinal")
            table[feature.name] = pd.Categorical.from_codes(
                np.nan_to_num(codes, nan=-1).astype(int), dtype=levels
            )
    others = {name: column[rows.kept] for name, column in describing.items()}
    for name, column in others.items():
        if isinstance(column, pd.Categorical) and not rows.kept.all():
            others[name] = column.remove_unused_categories()
    return pd.concat([table, pd.DataFrame(others, copy=False)], axis=1) if others else table
