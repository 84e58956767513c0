"""Read the numbers that `value` and `weights` name."""

from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Flags, Floats
from clusterreport.data.columns import gap_codes, roles
from clusterreport.data.description import column_names
from clusterreport.data.labels import aligned
from clusterreport.data.readers import cells
from clusterreport.data.readers.objects import InputTable
from clusterreport.errors import InputError
from clusterreport.remarks import Remark
from clusterreport.settings import Settings

_ANSWERS = dict.fromkeys(("true", "t", "yes", "y"), 1.0) | dict.fromkeys(("false", "f", "no", "n"), 0.0)
_SCREENED_ROWS = 20


def read_weights(table: InputTable, settings: Settings) -> tuple[Floats | None, dict[str, Remark]]:
    """A weight per input row, and the columns that hold the weights, which are not clustered on."""
    if settings.weights is None:
        return None, {}
    given = aligned(settings.weights, table, "weights", "weight")
    if cells.holds_dates(given):
        raise InputError("weights holds dates. Give how many each row stands for.")
    try:
        weights = np.array(cells.as_numbers(given, settings.decimal), float)
    except InputError as error:
        raise InputError(f"weights must be numbers. {error}") from None
    problems = {"missing": np.isnan(weights), "negative": weights < 0, "infinite": np.isinf(weights)}
    for problem, is_wrong in problems.items():
        if is_wrong.any():
            raise InputError(
                f"weights is {problem} in {is_wrong.sum():,} row(s), the first being "
                f"{cells.plain(table.frame.index[is_wrong.argmax()])!r}. Give each a weight of 0 or more."
            )
    is_named = isinstance(settings.weights, str | Integral)
    holders = [str(given.name)] if is_named else _copies(table, weights, settings)
    return weights, dict.fromkeys(holders, Remark("weights_column"))


def _copies(table: InputTable, weights: Floats, settings: Settings) -> list[str]:
    """As in weights=table["w"], or a multiple of it. A column that `features` asks for stays a feature."""
    if settings.features is not None or not weights.any():
        return []
    top, start = weights.argmax(), slice(_SCREENED_ROWS)
    copies = []
    for name, column in table.frame.items():
        if cells.is_numeric(column):
            values = cells.as_numbers(column)
            unit = values[top] / weights[top]
            if unit > 0 and all(
                np.allclose(values[rows], unit * weights[rows], 1e-9, 0) for rows in (start, ...)
            ):
                copies.append(str(name))
    return copies


def kept_weights(weights: Floats | None, kept: Flags) -> Floats | None:
    if weights is not None and not weights[kept].any():
        raise InputError("weights is 0 for every analysed row. Give how many each row stands for.")
    return None if weights is None else weights[kept]


def value_columns(table: InputTable, settings: Settings) -> list[str]:
    names = [] if settings.value is None else column_names(settings.value) or []
    return list(dict.fromkeys(str(table.column(name, "value").name) for name in names))


def read_amounts(table: InputTable, settings: Settings, kept: Flags) -> dict[str, Floats]:
    """By name, a number per analysed row: NaN for a gap, and 1 and 0 for yes and no."""
    if settings.value is None:
        return {}
    if column_names(settings.value) is not None:
        frame = table.frame[value_columns(table, settings)]
    else:
        given = aligned(settings.value, table, "value", "number")
        frame = given.to_frame("value" if given.name is None else str(given.name))
    if frame.columns.empty:
        return {}
    own = replace(table, frame=frame, names=frame.columns, sparse=None, is_named=False, is_file=False)
    columns = roles.examine(own, settings.decimal, (), gap_codes.given_codes(settings.missing_values), {})
    amounts = {name: _numbers(column)[kept] for name, column in columns.items()}
    for name, values in amounts.items():
        if np.isnan(values).all():
            raise InputError(f"The value column {name!r} is empty in every analysed row.")
    return amounts


def _numbers(column: roles.InputColumn) -> Floats:
    if column.problem:
        raise column.problem
    if column.numbers is not None:
        return np.where(np.isfinite(column.numbers), column.numbers, np.nan).astype(float)
    found = (
        pd.Categorical([str(column.given.iloc[0])])
        if column.role is roles.Role.NESTED
        else column.categories()
    )
    numbers = []
    for level in found.categories:
        numbers.append(_ANSWERS.get(level.lower()) if isinstance(level, str) else level)
        if not isinstance(numbers[-1], int | float):
            raise InputError(
                f"The value column {column.name!r} holds {str(level)[:40]!r}. Give numbers, or yes and no."
            )
    return np.array([*numbers, np.nan], float)[found.codes]
