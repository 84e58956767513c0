"""A short cut for large text files in which nothing is amiss: pandas reads their numbers directly."""

import mmap
import re
from pathlib import Path

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport.data.readers import numbers
from clusterreport.data.readers.layout import Layout
from clusterreport.data.readers.number_forms import Form, form_from

LARGE_BYTES = 2**22
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,14})")


def read_regular(
    path: Path, skipped: int, delimiter: str, rows: list[list[str]], found: Layout, decimal: str | None
) -> tuple[pd.DataFrame, dict[int, Form]] | None:
    """The cells of a UTF-8 file, typed as its first `rows` suggest, and the forms of those that are numbers.

    None where any cell proves otherwise, or where the file may be past a limit.
    """
    if len(rows) < 2 or any(len(row) != found.width for row in rows) or not _is_large_but_safe(path, rows):
        return None
    columns = list(map(list, zip(*rows, strict=True)))
    mark = decimal or numbers.decimal_mark(
        cell for place in found.numeric[:50] for cell in columns[place][:30]
    )
    if mark == delimiter:
        return None
    types = {place: kind for place in found.numeric if (kind := _number_type(columns[place], mark))}
    # Words are read far faster if pandas is left to find that they are text.
    words = [place for place in range(found.width) if place not in found.numeric and any(columns[place])]
    as_text = set(range(found.width)) - {*types, *words}
    has_quotes = len(types) < found.width and _has_quotes(path)
    spare = found.width  # pandas cuts an overlong row short without a word when it opens a chunk
    try:
        cells = pd.read_csv(
            path.absolute(),
            sep=delimiter,
            header=None,
            names=range(spare + 1),
            skiprows=skipped,
            dtype=dict.fromkeys(as_text, str) | types | {spare: "float32"},
            decimal=mark or ".",
            skipinitialspace=has_quotes or delimiter == " ",
            keep_default_na=False,
            na_values={
                place: numbers.GAP_SPELLINGS if place in types else [""] for place in range(spare + 1)
            },
            compression=None,
        )
    except ValueError, TypeError, OverflowError:
        return None
    if not isinstance(cells.index, pd.RangeIndex) or cells.pop(spare).notna().any():
        return None
    if mark is None and any(_has_fractions(cells[place]) for place in types):
        return None  # their points may mark thousands
    if any(pd.api.types.infer_dtype(cells[place]) not in ("string", "boolean") for place in words):
        return None
    texts = (column for _, column in cells.items() if pd.api.types.infer_dtype(column) == "string")
    if has_quotes and any(column.str.contains("\n", regex=False).any() for column in texts):
        return None  # a stray quote may have swallowed rows
    limits.check_shape(*cells.shape)
    return cells, {place: form_from(columns[place], mark, "") for place in types}


def _is_large_but_safe(path: Path, rows: list[list[str]]) -> bool:
    size, shortest = path.stat().st_size, min(sum(map(len, row)) + len(row) for row in rows)
    most_rows = size // shortest
    is_safe = most_rows < limits.MAX_ROWS and most_rows * len(rows[0]) < limits.MAX_CELLS
    return size >= LARGE_BYTES and is_safe


def _has_quotes(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b'"') >= 0


def _number_type(cells: list[str], mark: str | None) -> str | None:
    """For a column of bare numbers and gaps."""
    present = [cell for cell in cells if not numbers.is_gap(cell)]
    if all(map(_WHOLE.fullmatch, present)):
        return "int64" if len(present) == len(cells) else "float64"
    bare = re.compile(rf"{_WHOLE.pattern}([{mark}]\d+)?([eE][-+]?\d+)?")
    return "float64" if mark and all(map(bare.fullmatch, present)) else None


def _has_fractions(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column > np.floor(column)).any())
