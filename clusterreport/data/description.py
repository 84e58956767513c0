"""What describes the rows without being clustered on: other columns, texts and a layout."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.data.columns import roles
from clusterreport.data.columns.roles import Role
from clusterreport.data.dataset import Description
from clusterreport.data.labels import aligned, row_order
from clusterreport.data.readers import annotated, cells
from clusterreport.data.readers.objects import InputTable, open_table
from clusterreport.errors import InputError
from clusterreport.remarks import Remark
from clusterreport.settings import Settings, as_list

_MOST_SINGLE_COLUMNS = 100  # more numeric columns than this are searched for markers


def column_names(given: Any) -> list[Any] | None:
    """The columns that a setting names, or None if it holds the values themselves."""
    is_flat = isinstance(given, str | Integral | list | tuple | pd.Index)
    if not is_flat and not (isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind in "OU"):
        return None
    names = as_list(given)
    return names if all(isinstance(name, str | Integral) for name in names) else None


def columns_set_apart(table: InputTable, settings: Settings) -> dict[str, Remark]:
    """The columns that these settings name. They are clustered on only if `features` names them too."""
    named = {
        "describe": column_names(settings.describe),
        "layout": column_names(settings.layout),
        "text": [settings.text] if isinstance(settings.text, str | Integral) else None,
    }
    found = {
        table.find(name, setting): Remark(f"{setting}_column")
        for setting, names in named.items()
        for name in names or ()
    }
    for name in [] if settings.exclude is None else as_list(settings.exclude):
        if (column := table.find(name, "exclude")) in found:
            raise InputError(f"exclude names {column!r}, which is {found[column]}. Drop one of the two.")
    for name in [] if settings.features is None or not found else as_list(settings.features):
        found.pop(table.find(name, "features"), None)
    return found


def description_of(table: InputTable, settings: Settings, kept: Flags) -> Description | None:
    given, names = settings.describe, column_names(settings.describe)
    if given is None or names == []:
        return None
    rows: Integers = np.flatnonzero(kept)
    if annotated.is_anndata(given):
        genes, values = annotated.genes(given)
        rows = _order(given.obs, table, "describe")[rows]
        given = Description(pd.DataFrame(), tuple(map(str, genes)), values)
    if isinstance(given, Description):
        return replace(given, table=pd.DataFrame(index=range(len(rows))), values=given.values[rows])
    if names is not None:
        return _described(_columns(table, names), rows, settings.decimal)
    other = _opened(given, "describe")
    rows = _order(other.frame if other.is_indexed else other.frame.index, table, "describe")[rows]
    if not other.is_named:
        other = replace(other, names=pd.Index([f"column {place}" for place in range(len(other.names))]))
    return _described(other, rows, settings.decimal)


def texts_of(table: InputTable, settings: Settings, kept: Flags) -> pd.Series | None:
    """A text per analysed row, which is empty for a gap."""
    if settings.text is None:
        return None
    texts = aligned(settings.text, table, "text", "text").iloc[kept].astype(object).reset_index(drop=True)
    if not any(isinstance(text, str) for text in texts):
        raise InputError("text holds no text. Give a column's name, or a text for each row.")
    return texts.where(texts.notna(), "").map(str).rename("text")


def layout_of(table: InputTable, settings: Settings, kept: Flags) -> Floats | None:
    given, names = settings.layout, column_names(settings.layout)
    if given is None or names == []:
        return None
    other = _opened(given, "layout") if names is None else _columns(table, names)
    rows: Integers = np.flatnonzero(kept)
    if len(other.names) != 2 or other.sparse is not None:
        raise InputError(f"layout has {len(other.names):,} column(s). Give two dense ones: across and up.")
    if names is None:
        rows = _order(other.frame if other.is_indexed else other.frame.index, table, "layout")[rows]
    places = cells.all_numbers(other.frame, settings.decimal)[rows]
    if lacking := int((~np.isfinite(places)).any(axis=1).sum()):
        raise InputError(f"layout has gaps in {lacking:,} row(s). Give two coordinates for every row.")
    return places


def _opened(given: Any, setting: str) -> InputTable:
    try:
        return open_table(given, Settings())
    except InputError as error:
        raise InputError(f"{setting} is neither column names nor a table. {error}") from None


def _order(rows: pd.DataFrame | pd.Index, table: InputTable, setting: str) -> Integers:
    """A DataFrame is lined up by its index, and anything else by position."""
    if len(rows) != len(table.frame):
        raise InputError(
            f"{setting} has {len(rows):,} rows, and the data has {len(table.frame):,}. "
            "Give a row for each row of the data."
        )
    return row_order(rows.index, table, setting) if isinstance(rows, pd.DataFrame) else np.arange(len(rows))


def _columns(table: InputTable, names: list[Any]) -> InputTable:
    found = pd.Index(list(dict.fromkeys(table.find(name, "describe") for name in names)), dtype=object)
    if table.sparse is not None:
        return replace(table, names=found, sparse=table.sparse[:, table.names.get_indexer(found)])
    return replace(table, names=found, frame=table.frame[found])


def _described(table: InputTable, rows: Integers, decimal: str | None) -> Description:
    single = pd.DataFrame(index=range(len(rows)))
    if table.sparse is not None:
        return Description(single, tuple(table.names), table.sparse[rows])
    frame, markers, values = table.frame.set_axis(table.names, axis=1), pd.Index([]), None
    is_numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], bool)
    if is_numeric.sum() > _MOST_SINGLE_COLUMNS:
        wide, frame = frame.loc[:, is_numeric], frame.loc[:, ~is_numeric]
        markers, values = wide.columns, _matrix(wide)[rows]
    if len(frame.columns):
        examined = roles.examine(replace(table, frame=frame, names=frame.columns), decimal, (), None, {})
        single = pd.DataFrame({name: own[rows] for name, own in _showable(examined).items()}, single.index)
    if values is None and single.columns.empty:
        raise InputError(
            "describe has no numbers or categories that a report may show. For free text, use text."
        )
    return Description(single, tuple(markers), values)


def _matrix(frame: pd.DataFrame) -> Any:
    if all(isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in frame.dtypes):
        return sparse.csr_array(frame.sparse.to_coo())
    return frame.to_numpy(np.float32, na_value=np.nan)


def _showable(columns: Mapping[str, roles.InputColumn]) -> dict[str, Any]:
    shown: dict[str, Any] = {}
    for name, column in columns.items():
        if column.numbers is not None and column.role is not Role.PERSONAL:
            shown[name] = np.asarray(column.numbers, float)
        elif column.role in roles.DESCRIBING:
            shown[name] = column.categories()
    return shown
