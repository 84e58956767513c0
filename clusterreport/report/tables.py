"""A DataFrame as the text of a table."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterreport._util.text import NO_VALUE, short, typeset
from clusterreport.findings.wording import count

MOST_ROWS = 100
MOST_COLUMNS = 32
_LONGEST_CELL = 240
_LONG_WORD = 25  # a cell with a longer word may break inside it
_PADDING = 2  # this and the next two are in characters
_HALF_A_LINE = 58
_PHONE_LINE = 44
_HALF_A_PAGE = 32  # rows
_TITLES = {"k": "k", "p_value": "p", "adjusted_rand": "Adjusted Rand"}


class Cell(NamedTuple):
    text: str
    style: str  # "number", "word" (never broken), "long" (broken inside long words) or ""


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    marked: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    header: tuple[Cell, ...]
    rows: tuple[Row, ...]
    omitted: str  # a sentence on what there was no room for

    @property
    def length(self) -> int:
        return len(self.rows)

    @property
    def is_slim(self) -> bool:
        """Whether half a page's width holds it, with only its headings wrapped."""
        width = sum(self._width(place, wrapped=False) for place in range(len(self.header)))
        return width <= _HALF_A_LINE and self.length <= _HALF_A_PAGE

    @property
    def is_wide(self) -> bool:
        """Whether a phone is too narrow for it, however its text wraps."""
        return sum(self._width(place, wrapped=True) for place in range(len(self.header))) > _PHONE_LINE

    def split(self, room: int) -> list[Table]:
        """Tables of at most `room` characters that each repeat the first column: paper does not scroll."""
        first, *others = (self._width(place, wrapped=True) for place in range(len(self.header)))
        groups, used = [[0]], first
        for place, width in enumerate(others, 1):
            if used + width > room and len(groups[-1]) > 1:
                groups, used = [*groups, [0]], first
            groups[-1].append(place)
            used += width
        return [
            Table(
                self.caption if places is groups[0] or not self.caption else f"{self.caption} (continued)",
                tuple(self.header[place] for place in places),
                tuple(Row(tuple(row.cells[place] for place in places), row.marked) for row in self.rows),
                self.omitted if places is groups[-1] else "",
            )
            for places in groups
        ]

    def _width(self, place: int, wrapped: bool) -> int:
        texts = [row.cells[place].text for row in self.rows]
        words = " ".join([self.header[place].text.replace("-", " "), *texts]).split()
        longest_word = min(max(map(len, words), default=0), _LONG_WORD)
        return _PADDING + max([longest_word, *([] if wrapped else map(len, texts))])


def as_table(
    frame: pd.DataFrame, caption: str = "", marked: Collection[Any] = (), most_rows: int = MOST_ROWS
) -> Table:
    """The index is shown if it has a name or is not a count. Rows whose index is in `marked` stand out."""
    shown = frame.iloc[:most_rows, :MOST_COLUMNS]
    columns = [(name, shown.iloc[:, place]) for place, name in enumerate(shown.columns)]
    if any(shown.index.names) or not pd.api.types.is_integer_dtype(shown.index):
        levels = enumerate(shown.index.names)
        columns = [(name or "", shown.index.get_level_values(level)) for level, name in levels] + columns
    header, body = [], []
    for name, column in columns:
        values = column.tolist()
        is_numeric = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
        decimals = _decimals(values) if is_numeric else None
        header.append(Cell(text_of(name), "number" if is_numeric else ""))
        body.append(
            [
                Cell(text_of(value, decimals), "number") if is_numeric else _cell(text_of(value))
                for value in values
            ]
        )
    rows = (
        Row(cells, key in marked) for key, cells in zip(shown.index, zip(*body, strict=True), strict=False)
    )
    cut = [
        count(whole - part, f"more {noun}")
        for noun, whole, part in zip(("row", "column"), frame.shape, shown.shape, strict=True)
        if whole > part
    ]
    return Table(caption, tuple(header), tuple(rows), f"Not shown: {' and '.join(cut)}." if cut else "")


def titled(frame: pd.DataFrame, titles: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Our own column names as headings. Not for frames whose columns are the user's."""

    def title(name: Any) -> Any:
        known = {**_TITLES, **(titles or {})}
        return known.get(name) or (name and str(name).replace("_", " ").capitalize())

    return frame.rename(columns=title).rename_axis(index=[title(name) for name in frame.index.names])


def text_of(value: Any, decimals: int | None = None) -> str:
    if value is None or value is pd.NA or value is pd.NaT:
        return NO_VALUE
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    if not isinstance(value, Real):
        return short(value, _LONGEST_CELL)
    number = float(value)
    if decimals is None:
        decimals = _decimals([number]) or 0
    is_extreme = abs(number) >= 1e9 or (decimals > 5 and number != 0)
    return typeset(number, ".2e" if is_extreme else f"z,.{decimals if decimals <= 5 else 0}f")


def _decimals(values: list[Any]) -> int | None:
    """One precision for a column of like values, so that its digits line up. None lets each choose."""
    sizes = [abs(value) for value in values if isinstance(value, float) and math.isfinite(value) and value]
    if all(size.is_integer() for size in sizes):
        return 0
    if max(sizes) >= 10 and max(sizes) > 10 * min(sizes):
        return None
    if 0.01 <= max(sizes) <= 1:
        return 3
    return max(0, 2 - math.floor(math.log10(max(sizes))))


def pieces(text: str) -> list[str]:
    """The text, cut wherever a long word may break."""
    cuts = [match.end() for match in re.finditer(rf"\S{{{_LONG_WORD}}}(?=\S)", text)]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _cell(text: str) -> Cell:
    return Cell(text, "long" if len(pieces(text)) > 1 else "" if " " in text else "word")
