"""Weka's ARFF files, dense or sparse. SciPy's reader takes neither text attributes nor sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from clusterreport.data.readers.body import Contents
from clusterreport.data.readers.text import lines_of, opened
from clusterreport.errors import InputError
from clusterreport.limits import check_shape
from clusterreport.settings import Settings

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^,\s{{}}]+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool
    levels: list[str | None]


def read_arff(path: Path, settings: Settings) -> Contents:
    with opened(path, settings) as text:
        lines = (line for line in map(str.strip, lines_of(text.blocks)) if line and not line.startswith("%"))
        attributes, rows = _attributes(lines), []
        for number, line in enumerate(lines, 1):
            check_shape(number, len(attributes))
            rows.append(_row(_WEIGHT.sub("", line), number, attributes))
    cells = pd.DataFrame(rows, columns=range(len(attributes)), dtype=object)
    table = pd.DataFrame({place: _column(cells[place], one) for place, one in enumerate(attributes)})
    return Contents(table.set_axis([one.name for one in attributes], axis=1), text.remarks)


def _attributes(lines: Iterator[str]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if declared := _ATTRIBUTE.match(line):
            name, kind = _unquoted(declared[1]), declared[2]
            if kind.lower().startswith("relational"):
                raise InputError(
                    f"the attribute {name!r} is relational, which is not read. Flatten it first."
                )
            is_numeric = kind.lower().startswith(("numeric", "real", "integer"))
            attributes.append(_Attribute(name, is_numeric, _values(kind) if kind.startswith("{") else []))
    raise InputError("it has no @attribute lines above a @data line. If it is a plain table, name it .csv.")


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value


def _values(line: str) -> list[str | None]:
    return [None if one == "?" else _unquoted(one) for one in _VALUE.findall(line) if not one.startswith("%")]


def _row(line: str, number: int, attributes: list[_Attribute]) -> list[str | None]:
    values = _values(line)
    try:
        if line.startswith("{"):
            row = [one.levels[0] if one.levels else "0" if one.is_numeric else None for one in attributes]
            for place, value in zip(values[::2], values[1::2], strict=True):
                row[int(str(place))] = value
            return row
        return [value for value, _ in zip(values, attributes, strict=True)]
    except ValueError, IndexError:
        raise InputError(
            f"data row {number:,} does not fit the {len(attributes)} attributes. Give each one value, "
            "and quote values that hold commas or spaces."
        ) from None


def _column(cells: pd.Series, attribute: _Attribute) -> pd.Series:
    if attribute.levels:
        levels = dict.fromkeys([*filter(None, attribute.levels), *cells.dropna().unique()])
        return cells.astype(pd.CategoricalDtype(list(levels)))
    try:
        return pd.to_numeric(cells) if attribute.is_numeric else cells.infer_objects()
    except ValueError as error:
        raise InputError(f"{attribute.name!r} is declared numeric ({error}). Correct the cell.") from None
