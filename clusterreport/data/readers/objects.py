"""Any kind of input as a table."""

import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Matrix
from clusterreport._util.outputs import expanded
from clusterreport.data.readers import annotated, number_forms
from clusterreport.data.readers.arrow import arrow_frame, is_arrow, is_polars, polars_column
from clusterreport.data.readers.files import is_laid_out, read_file
from clusterreport.data.readers.number_forms import Form, Precedent
from clusterreport.errors import InputError, unknown
from clusterreport.limits import check_shape, check_sparse_shape
from clusterreport.remarks import Remark
from clusterreport.settings import Settings


@dataclass(frozen=True, eq=False)
class InputTable:
    """The input with distinct text names for its columns. It may share memory with the user's data."""

    frame: pd.DataFrame  # without columns where the input is sparse
    names: pd.Index
    source: str
    is_named: bool  # whether the names are the user's
    is_indexed: bool  # whether the index is one that labels can be aligned on
    sparse: Matrix = None
    is_file: bool = False
    remarks: tuple[Remark, ...] = ()  # on how a file was read
    number_forms: dict[str, Form] = field(default_factory=dict)  # of numbers that were written as text
    anndata: Any = None  # the object that the table came from, with its rows in the same order

    def find(self, name: Any, setting: str) -> str:
        """The column that a setting means: by name, or else by position."""
        text = _text(name)
        if text in self.names:
            return text
        is_position = isinstance(name, Integral) or (not self.is_named and text.isdecimal())
        if is_position and not isinstance(name, bool) and -len(self.names) <= int(name) < len(self.names):
            return self.names[int(name)]
        raise unknown(f"{setting} column", name, self.names[: limits.MAX_COLUMNS])

    def column(self, name: Any, setting: str) -> pd.Series:
        if self.sparse is not None:
            raise InputError(
                f"{setting} names a column, but the data is sparse. Give the values, or a table."
            )
        return self.frame[self.find(name, setting)]


@dataclass(frozen=True, eq=False)
class Named:
    """Data, with what reports should call it."""

    data: Any
    source: str


@dataclass(frozen=True, eq=False)
class LaterFile(os.PathLike[str]):
    """A file whose numbers are to be read as those of an earlier table were."""

    path: Path
    precedent: Precedent

    def __fspath__(self) -> str:
        return str(self.path)


def read_table(data: Any, settings: Settings) -> pd.DataFrame:
    """A file's or an object's table. Columns that had no names are numbered from 0."""
    table = open_table(data, settings)
    if table.sparse is not None:
        raise InputError(
            "The data is a sparse matrix, and a table is needed here. Give a DataFrame or a file."
        )
    return table.frame if table.is_named else table.frame.set_axis(range(len(table.names)), axis=1)


def open_table(data: Any, settings: Settings, *, keeps_na: bool = False) -> InputTable:
    """With `keeps_na`, the text NA in a file is a value and no gap."""
    if not isinstance(settings.transpose, bool | np.bool_):
        raise InputError(f"transpose is {settings.transpose!r}. Give true or false.")
    if isinstance(data, InputTable):
        return data
    if is_path(data):
        return _file_table(data, settings, keeps_na)
    if annotated.is_anndata(data):
        if settings.transpose:
            raise InputError("An AnnData has its cells in rows already. Leave transpose unset.")
        return replace(_object_table(annotated.cell_frame(data)), source="AnnData", anndata=data)
    table = _object_table(_turned(data) if settings.transpose else data)
    return replace(table, number_forms=_forms(table.frame, settings.decimal))


def with_cell_columns(table: InputTable, names: Iterable[Any]) -> InputTable:
    """With those of `names` that the table's AnnData holds as genes or in an embedding."""
    if table.anndata is None:
        return table
    lacking = [name for name in names if isinstance(name, str) and name not in table.names]
    more = annotated.further_columns(table.anndata, lacking)
    more = more.loc[:, ~more.columns.duplicated() & ~more.columns.isin(table.names)]
    frame = pd.concat([table.frame, more], axis=1)
    return replace(table, frame=frame, names=frame.columns, is_named=True)


def read_like(data: Any, settings: Settings, precedent: Precedent) -> Any:
    """Data for `open_table`, whose numbers will mean what they meant in an earlier table."""
    if is_path(data):
        return LaterFile(Path(data), precedent)
    return _conformed(open_table(data, settings), settings.decimal, precedent)


def _file_table(given: Any, settings: Settings, keeps_na: bool) -> InputTable:
    path, precedent = expanded(given), given.precedent if isinstance(given, LaterFile) else None
    contents = read_file(path, settings, precedent, keeps_na=keeps_na)
    if is_laid_out(path):
        table = _object_table(contents.data)
        forms = {name: form for name, form in zip(table.names, contents.forms, strict=True) if form}
        table = replace(table, number_forms=forms)
    else:
        table = open_table(contents.data, settings)
    table = replace(table, source=path.name, is_file=path.suffix.lower() != ".npy", remarks=contents.remarks)
    return _conformed(table, settings.decimal, precedent) if precedent else table


def _forms(frame: pd.DataFrame, decimal: str | None) -> dict[str, Form]:
    written = [frame[name] for name, dtype in frame.dtypes.items() if dtype.kind in "OUm"]
    mark = number_forms.table_mark(written)
    return {one.name: form for one in written if (form := number_forms.form_of(one, decimal, mark))}


def _conformed(table: InputTable, decimal: str | None, precedent: Precedent) -> InputTable:
    frame, forms = table.frame.copy(deep=False), dict(table.number_forms)
    mark = number_forms.table_mark(frame[name] for name in forms)
    for name in precedent.features:
        if name in frame and (name in forms or name in precedent.forms or number_forms.is_text(frame[name])):
            column, form = number_forms.read_column(frame[name], decimal, mark, precedent.forms.get(name, {}))
            frame[name], form = number_forms.in_earlier_unit(column, form or forms.get(name, {}), precedent)
            forms[name] = form
    return replace(table, frame=frame, number_forms={name: form for name, form in forms.items() if form})


def _turned(data: Any) -> Any:
    """The columns as rows. A first column of distinct texts names the new columns."""
    if sparse.issparse(data) or isinstance(data, np.ndarray):
        return data.T
    frame = data if isinstance(data, pd.DataFrame) else _frame(data)[0]
    if frame.shape[1] > 1 and pd.api.types.is_integer_dtype(frame.index):
        first = frame.iloc[:, 0]
        if first.dtype.kind in "OU" and first.is_unique and not number_forms.form_of(first, None, None):
            frame = frame.iloc[:, 1:].set_axis(pd.Index(first, name=None))
    check_shape(*frame.shape[::-1])
    return frame.T.infer_objects()


def _object_table(data: Any) -> InputTable:
    if sparse.issparse(data):
        return _sparse_table(data)
    frame, source = _frame(data)
    is_named = not frame.columns.equals(pd.RangeIndex(frame.shape[1])) and any(map(_text, frame.columns))
    names = _distinct_names(frame.columns) if is_named else _numbered(frame.shape[1])
    is_indexed = isinstance(data, pd.DataFrame | pd.Series)
    if len(names) and all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in frame.dtypes):
        matrix = _sparse_table(frame.sparse.to_coo()).sparse
        return InputTable(pd.DataFrame(index=frame.index), names, source, is_named, is_indexed, matrix)
    check_shape(*frame.shape)
    return InputTable(frame.set_axis(names, axis=1), names, source, is_named, is_indexed)


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _frame(data: Any) -> tuple[pd.DataFrame, str]:
    if isinstance(data, pd.DataFrame | pd.Series):
        return (data.to_frame() if data.ndim == 1 else data), "DataFrame"
    if is_polars(data):
        if hasattr(data, "collect"):
            raise InputError("The data is a polars LazyFrame. Call .collect() on it first.")
        data = data.to_frame() if len(data.shape) == 1 else data
        check_shape(*data.shape)
        return pd.DataFrame({column.name: polars_column(column) for column in data}, copy=False), "DataFrame"
    if is_arrow(data):
        check_shape(*data.shape)
        return arrow_frame(data), "Arrow table"
    if isinstance(data, Mapping):
        check_shape(
            max((len(column) for column in data.values() if isinstance(column, Sized)), default=0), len(data)
        )
        try:
            return pd.DataFrame(dict(data)), "DataFrame"
        except (ValueError, TypeError) as error:
            raise InputError(
                f"The data is a mapping but no table ({error}). Give columns of one length."
            ) from None
    if hasattr(data, "__array__"):
        return _array_frame(data), "array"
    if isinstance(data, Sequence) and not isinstance(data, bytes):
        return _list_frame(data), "list"
    raise InputError(
        f"The data is of type {type(data).__name__}. Give a DataFrame, an array, a list of rows, "
        "a sparse matrix or the path of a table."
    )


def _array_frame(data: Any) -> pd.DataFrame:
    array = np.asanyarray(data)
    if array.ndim not in (1, 2):
        raise InputError(
            f"The data has shape {array.shape}. Give a row per item and a column per measurement, "
            "for example with X.reshape(len(X), -1)."
        )
    check_shape(len(array), array.shape[1] if array.ndim == 2 else 1)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    return pd.DataFrame(array if np.ma.isMaskedArray(array) else np.asarray(array), copy=False)


def _list_frame(rows: Sequence[Any]) -> pd.DataFrame:
    is_nested = len(rows) > 0 and pd.api.types.is_list_like(rows[0])
    width = len(rows[0]) if is_nested else 1
    check_shape(len(rows), width)
    for number, row in enumerate(rows, 1):
        if pd.api.types.is_list_like(row) != is_nested or (
            is_nested and not isinstance(row, Mapping) and len(row) != width
        ):
            raise InputError(
                f"Row {number:,} does not have the first row's {width} value(s). Give rows of one length."
            )
    return pd.DataFrame(list(rows))


def _sparse_table(data: Any) -> InputTable:
    if data.ndim != 2 or data.dtype.kind not in "iufb":
        raise InputError(
            f"The sparse data is {data.ndim}-D {data.dtype}. Give rows by columns of real numbers."
        )
    check_sparse_shape(data.shape[0], data.shape[1], data.nnz)
    matrix = sparse.csr_array(data, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    # scikit-learn's clusterers take 32-bit indices only, and the limits keep them within that.
    matrix.indices, matrix.indptr = (
        part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr)
    )
    frame = pd.DataFrame(index=pd.RangeIndex(data.shape[0]))
    return InputTable(frame, _numbered(data.shape[1]), "sparse matrix", False, False, matrix)


def _numbered(count: int) -> pd.Index:
    return pd.Index([f"x{place}" for place in range(count)], dtype=object)


def _text(name: Any) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(str(part) for part in parts).strip()


def _distinct_names(columns: pd.Index) -> pd.Index:
    texts = [_text(name) or f"Unnamed: {place}" for place, name in enumerate(columns)]
    names: dict[str, None] = {}
    reserved, copies = set(texts), dict.fromkeys(texts, 1)
    for text in texts:
        name = text
        while name in names or (name != text and name in reserved):
            copies[text] += 1
            name = f"{text} ({copies[text]})"
        names[name] = None
    return pd.Index(list(names), dtype=object)
