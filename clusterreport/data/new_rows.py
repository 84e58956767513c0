"""Put new rows into the columns of a dataset that is already loaded."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport._util.numeric import Flags, Matrix
from clusterreport.data.columns import donors, gap_codes, missing, roles, transforms
from clusterreport.data.columns.features import level_codes
from clusterreport.data.dataset import Dataset
from clusterreport.data.readers import cells
from clusterreport.data.readers.number_forms import Precedent
from clusterreport.data.readers.objects import InputTable, is_path, open_table, read_like, with_cell_columns
from clusterreport.errors import InputError
from clusterreport.geometry import metrics
from clusterreport.settings import Settings


def encode_rows(
    dataset: Dataset, new_rows: Any, settings: Settings | None = None
) -> tuple[Matrix, Flags, pd.Index]:
    """The usable new rows as `dataset.values` holds its own; which rows those are; and the index of them all.

    For precomputed distances, a new row holds its distance to each of the dataset's rows.
    `settings` say how to read a file and numbers held as text.
    """
    settings = settings or Settings()
    table, features = _opened(dataset, new_rows, settings), dataset.features
    if dataset.geometry.metric == "precomputed":
        values = _distances(dataset, table)
    else:
        values = _feature_values(dataset, table, settings.decimal)
        missing.fill_gaps(values, features)
        values = transforms.transformed(values, features)
        donors.fill_new_rows(values, dataset)
    kept = ~(missing.find_gaps(values)[0] | metrics.rows_without_distance(dataset.geometry.metric, values))
    return missing.kept_rows(values, kept), kept, table.frame.index.copy(deep=True)


def precedent_of(dataset: Dataset) -> Precedent:
    numeric = [feature.name for feature in dataset.features if feature.kind == "numeric"]
    return Precedent(numeric, dataset.number_forms, dataset.table)


def _opened(dataset: Dataset, new_rows: Any, settings: Settings) -> InputTable:
    """The first table's layout is not forced on rows that plainly have another."""
    names, precedent = set(dataset.notes.features), precedent_of(dataset)
    if settings.transpose and not is_path(new_rows):
        as_given = open_table(new_rows, replace(settings, transpose=False))
        if as_given.is_named and names <= set(as_given.names):
            new_rows = as_given
    table = with_cell_columns(open_table(read_like(new_rows, settings, precedent), settings), names)
    if table.is_named or table.sparse is not None:
        return table
    if settings.skip_rows and table.is_file and not names <= set(table.names):
        return _opened(dataset, new_rows, replace(settings, skip_rows=None))  # the names were skipped
    if len(table.names) == len(names) and set(table.names) != names:
        return read_like(_named_by_position(table, dataset), settings, precedent)
    return table


def _named_by_position(table: InputTable, dataset: Dataset) -> InputTable:
    names = dict(zip(table.names, dataset.notes.features, strict=True))
    forms = {names[name]: form for name, form in table.number_forms.items()}
    frame = table.frame.rename(columns=names)
    return replace(table, frame=frame, names=frame.columns, is_named=True, number_forms=forms)


def _feature_values(dataset: Dataset, table: InputTable, decimal: str | None) -> Matrix:
    names = _matching_columns(dataset, table)
    if table.sparse is not None:
        values = table.sparse[:, table.names.get_indexer(names)]
        return values if sparse.issparse(dataset.values) else values.toarray()
    mark = roles.table_mark(table.frame)
    values = cells.stacked(
        [
            cells.as_numbers(gap_codes.blanked(table.frame[name], feature.gap_codes)[0], decimal, mark)
            if feature.kind == "numeric"
            else level_codes(table.frame[name], feature)
            for name, feature in zip(names, dataset.features, strict=True)
        ]
    )
    return sparse.csr_array(values) if sparse.issparse(dataset.values) else values


def _matching_columns(dataset: Dataset, table: InputTable) -> list[str]:
    wanted = [feature.name for feature in dataset.features]
    absent = [name for name in wanted if name not in table.names]
    if table.is_named and absent:
        raise InputError(
            f"The new rows lack the feature(s) {', '.join(map(repr, absent[:10]))}. "
            "Give every column that was clustered on."
        )
    is_like_the_input = len(table.names) == len(wanted) + len(dataset.notes.left_out) or (
        table.sparse is not None and wanted != list(table.names[: len(wanted)])
    )
    if table.is_named or (is_like_the_input and not absent):
        return wanted
    if len(table.names) != len(wanted):
        raise InputError(
            f"The new rows have {len(table.names):,} unnamed column(s), and the clusters were found on "
            f"{len(wanted):,}: {', '.join(wanted[:10])}. Give those, in that order, with a row per item."
        )
    return list(table.names)


def _distances(dataset: Dataset, table: InputTable) -> Matrix:
    if table.sparse is not None or len(table.names) != len(dataset.kept):
        raise InputError(
            f"The clusters were found on precomputed distances between {len(dataset.kept):,} rows. "
            "Give a dense matrix with each new row's distance to every one of those."
        )
    values = cells.all_numbers(table.frame)
    if np.any(values < 0):
        raise InputError("The new rows' distances include negative values. Give distances of 0 or more.")
    return values
