"""The values that JSON lacks, from users' dates to pandas' tables, taken apart and put together again."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from scipy import sparse

_GAPS = {"NA": pd.NA, "NaT": pd.NaT}


def zone_of(moment: Any) -> str | float | None:
    """The name of a time zone, or else its offset in seconds at that moment."""
    zone = moment.tzinfo
    if zone is None:
        return None
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or moment.utcoffset().total_seconds()


def zone_from(zone: str | float) -> dt.tzinfo:
    return ZoneInfo(zone) if isinstance(zone, str) else dt.timezone(dt.timedelta(seconds=zone))


def _timestamp(moment: np.datetime64, zone: str | float | None) -> pd.Timestamp:
    stamp = pd.Timestamp(moment)
    return stamp if zone is None else stamp.tz_localize("UTC").tz_convert(zone_from(zone))


def _timestamp_parts(stamp: pd.Timestamp) -> list[Any]:
    return [stamp.to_datetime64(), zone_of(stamp)]


# Tag: the type, its parts, and the value from those parts. A subclass comes before its base.
SCALARS: dict[str, tuple[Any, Callable[[Any], list[Any]], Callable[..., Any]]] = {
    "gap": (type(pd.NA) | type(pd.NaT), lambda gap: ["NA" if gap is pd.NA else "NaT"], _GAPS.__getitem__),
    "numpy": (
        np.number | np.bool_ | np.datetime64,
        lambda value: [value.dtype.str, value.tobytes().hex()],
        lambda dtype, digits: np.frombuffer(bytes.fromhex(digits), dtype)[0],
    ),
    "float": (float, lambda value: [str(value)], float),
    "complex": (complex, lambda value: [value.real, value.imag], complex),
    "bytes": (bytes, lambda value: [value.hex()], bytes.fromhex),
    "decimal": (Decimal, lambda value: [str(value)], Decimal),
    "uuid": (UUID, lambda value: [str(value)], UUID),
    "range": (range, lambda value: [value.start, value.stop, value.step], range),
    "timestamp": (pd.Timestamp, _timestamp_parts, _timestamp),
    "datetime": (
        dt.datetime,
        lambda value: _timestamp_parts(pd.Timestamp(value)),
        lambda *parts: _timestamp(*parts).to_pydatetime(),
    ),
    "date": (dt.date, lambda value: [value.isoformat()], dt.date.fromisoformat),
    "time": (dt.time, lambda value: [value.isoformat()], dt.time.fromisoformat),
    "duration": (pd.Timedelta, lambda value: [value.to_timedelta64()], pd.Timedelta),
    "timedelta": (dt.timedelta, lambda value: [value.days, value.seconds, value.microseconds], dt.timedelta),
    "period": (
        pd.Period,
        lambda value: [value.ordinal, value.freqstr],
        lambda ordinal, freq: pd.Period(ordinal=ordinal, freq=freq),
    ),
    "interval": (pd.Interval, lambda value: [value.left, value.right, value.closed], pd.Interval),
}


def _values(column: pd.Series | pd.Index) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _series(values: Any, index: pd.Index, name: Any = None) -> pd.Series:
    return pd.Series(values, index, values.dtype, name, copy=False)


def _frame_parts(frame: pd.DataFrame) -> list[Any]:
    return [frame.index, frame.columns, [_values(column) for _, column in frame.items()]]


def _frame(index: pd.Index, names: pd.Index, columns: list[Any]) -> pd.DataFrame:
    rows = pd.RangeIndex(len(index))
    frame = pd.DataFrame({place: _series(values, rows) for place, values in enumerate(columns)}, rows)
    frame.index, frame.columns = index, names
    return frame


def _index(values: Any, name: Any, freq: str | None) -> pd.Index:
    index = pd.Index(values, values.dtype, name=name, tupleize_cols=False)
    return type(index)(index, freq=freq) if freq else index


def _index_parts(index: pd.Index) -> list[Any]:
    step = index.freq if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) else None
    # The name of a custom calendar does not say which days it skips.
    is_named = step is not None and not step.freqstr.lstrip("-0123456789").startswith(("C", "<"))
    return [_values(index), index.name, step.freqstr if step is not None and is_named else None]


def _objects(shape: tuple[int, ...], items: list[Any]) -> Any:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _dates_parts(dates: Any) -> list[Any]:
    if dates.tz is None:
        return [dates.to_numpy(), None]
    return [dates.tz_convert(None).to_numpy(), zone_of(pd.Timestamp(0, tz=dates.tz))]


def _dates(moments: Any, zone: str | float | None) -> Any:
    dates = pd.array(moments)
    if zone is None:
        return dates
    return dates.tz_localize("UTC").tz_convert(zone_from(zone))


def _extension_parts(values: ExtensionArray) -> list[Any]:
    codes, distinct = values.factorize()
    return [str(values.dtype), codes, distinct.to_numpy(dtype=object).tolist()]


def _extension(dtype: str, codes: Any, distinct: list[Any]) -> Any:
    items = _objects((len(distinct),), distinct)
    try:
        values = pd.Series(items, dtype=dtype).array
    except TypeError, ImportError, NotImplementedError:  # a dtype from a package that is not here
        values = pd.Series(items, dtype=object).array
    return values.take(codes, allow_fill=True)


# As in SCALARS. An array of numbers never gets here: it is a file of its own.
TABLES: dict[str, tuple[Any, Callable[[Any], list[Any]], Callable[..., Any]]] = {
    "frame": (pd.DataFrame, _frame_parts, _frame),
    "series": (pd.Series, lambda series: [_values(series), series.index, series.name], _series),
    "range_index": (
        pd.RangeIndex,
        lambda index: [index.start, index.stop, index.step, index.name],
        lambda start, stop, step, name: pd.RangeIndex(start, stop, step, name=name),
    ),
    "multi_index": (
        pd.MultiIndex,
        lambda index: [list(index.levels), list(index.codes), list(index.names)],
        lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names),
    ),
    "index": (pd.Index, _index_parts, _index),
    "categorical": (
        pd.Categorical,
        lambda values: [values.codes, values.categories, bool(values.ordered)],
        pd.Categorical.from_codes,
    ),
    "dates": (pd.arrays.DatetimeArray, _dates_parts, _dates),
    "extension": (ExtensionArray, _extension_parts, _extension),
    "objects": (np.ndarray, lambda array: [array.shape, array.ravel().tolist()], _objects),
    "csr": (
        sparse.csr_array | sparse.csr_matrix,
        lambda matrix: [matrix.data, matrix.indices, matrix.indptr, matrix.shape],
        lambda data, indices, starts, shape: sparse.csr_array((data, indices, starts), shape),
    ),
}
