"""Tables that are drawn: with columns of bars, or with shaded cells."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from clusterreport._util.numeric import Floats, Integers
from clusterreport.figures.toolkit import marks
from clusterreport.figures.toolkit.canvas import ACCENT, CONTRAST, LINE_HEIGHT, MUTED, WIDTH, frame, ink
from clusterreport.figures.toolkit.text import decimal, fit, fit_all, number, widest, width, write
from clusterreport.figures.view import Clusters

_ROW_HEIGHT = 16
_NAME_ROOM = 130
_NOTE_ROOM = 210
_GUTTER = 12
_FOOTNOTE = "† Not eligible: it only parts outliers from the rest, or does not divide most of the rows."
_SHADES = 12
_DARKEST = 0.8  # text stays legible on it, on light and dark pages
_WIDEST_CELL = 96
_SLANTED_ROOM = 70
_HEADING_LINES = 3
_MOST_TEXTS = 120


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    values: Any
    full: float = 0.0  # the value that fills the column, unless one is larger
    errors: Any = 0.0
    written: Callable[[float], str] = decimal


def bar_table(
    ax: Axes,
    names: Sequence[str],
    columns: Sequence[Bars],
    marked: str | None,
    notes: Sequence[str] = (),
    notes_title: str = "",
    ineligible: Collection[str] = (),
) -> None:
    """A row per name. The `marked` one stands out."""
    labels = [
        label + " †" * (name in ineligible)
        for name, label in zip(names, fit_all(names, _NAME_ROOM), strict=True)
    ]
    notes, has_footnote = [fit(note, _NOTE_ROOM) for note in notes], any(name in ineligible for name in names)
    right = widest([*notes, notes_title]) / 1.1 + 6
    left, bottom = widest(labels) + 8, 4 + _ROW_HEIGHT * has_footnote
    wide, _ = frame(ax, _ROW_HEIGHT * len(names), left=left, right=right, top=20, bottom=bottom)
    if has_footnote:
        write(ax, 0, len(names), _FOOTNOTE, dx=8 - left, dy=-2, color=ink(MUTED))
    ax.set_axis_off()
    ax.set(xlim=(0, wide), ylim=(len(names) - 0.5, -0.5))
    for row, label in enumerate(labels):
        write(ax, 0, row, label, dx=-4, ha="right", weight="bold" if names[row] == marked else "normal")
    for row, note in enumerate(notes):
        write(ax, wide, row, note, color=ink(MUTED))
    write(ax, wide, -0.5, notes_title, dy=9, color=ink(MUTED))
    colours = [ACCENT if name == marked or marked is None else ink(0.28) for name in names]
    step = wide / len(columns)
    for place, column in enumerate(columns):
        _column(ax, column, colours, place * step + _GUTTER / 2, (place + 1) * step - _GUTTER / 2)


def _column(ax: Axes, column: Bars, colours: list[Any], left: float, right: float) -> None:
    values = np.asarray(column.values, float)
    errors = np.nan_to_num(np.broadcast_to(column.errors, values.shape))
    texts = [column.written(value) for value in values]
    write(ax, left, -0.5, column.title, dy=9, color=ink(MUTED))
    start = left + widest(texts)
    for row, text in enumerate(texts):
        write(ax, start - 3, row, text, ha="right")
    reach = np.array([values - errors, values + errors])
    low = reach.min(where=np.isfinite(reach), initial=0)
    high = reach.max(where=np.isfinite(reach), initial=column.full) or 1
    spans = (low, high), (start, right)
    zero, ends, whiskers = float(np.interp(0, *spans)), np.interp(values, *spans), np.interp(reach, *spans)
    rows = np.flatnonzero(~np.isnan(values)).tolist()
    marks.fill(ax, [(marks.box(zero, ends[row], row - 0.3, row + 0.3), colours[row]) for row in rows])
    marks.strokes(ax, [[(zero, -0.5), (zero, len(values) - 0.5)]], ink(0.35), 0.6)
    if errors.any():
        marks.strokes(ax, [[(x, row) for x in whiskers[:, row]] for row in rows], ink(0.85))


@dataclass(frozen=True)
class Headings:
    """The rows or the columns."""

    labels: Sequence[str]
    title: str = ""
    slots: Sequence[int] = ()  # where they are clusters
    tags: Sequence[str] = ()  # shorter, for when the labels do not fit

    @classmethod
    def of(cls, clusters: Clusters, codes: Sequence[int], title: str = "") -> Headings:
        slots, tags = [clusters.slots[code] for code in codes], [clusters.tags[code] for code in codes]
        return cls([clusters.label(code) for code in codes], title, slots, tags)


def count_matrix(
    ax: Axes, counts: Integers, totals: Integers, rows: Headings, columns: Headings, note: str
) -> None:
    """Counts, each shaded by its share of its row's total."""
    texts = [[number(count) if count else "" for count in row] for row in counts]
    shares = np.where(counts > 0, np.maximum(counts / np.maximum(totals, 1)[:, None], 1.5 / _SHADES), 0)
    matrix(ax, shares, texts, rows, columns, note)


def matrix(
    ax: Axes, strengths: Floats, texts: list[list[str]], rows: Headings, columns: Headings, note: str
) -> None:
    """`strengths` run from -1 to 1. The cells' texts are written only if all of them fit."""
    count, across = strengths.shape
    labels = marks.row_labels(rows.labels)
    left = max(marks.label_margin(labels), width(rows.title) + 12)
    cell = min(_WIDEST_CELL, (WIDTH - left - 6) / across)
    heads, slant = _heads(columns, cell)
    lift = 18 if columns.slots else 8
    top = lift + slant + marks.label_height(heads) - LINE_HEIGHT + (20 if columns.title else 8)
    right = max(WIDTH - left - cell * across, 6 + slant)
    wide, _ = frame(
        ax, marks.row_height(count) * count, left=left, right=right, top=top, bottom=20 if note else 4
    )
    ax.set_axis_off()
    ax.set(xlim=(-0.5, across - 0.5), ylim=(count - 0.5, -0.5))
    _shade(ax, strengths, 0.5 * across / wide, 0.5 / marks.row_height(count))
    marks.label_rows(ax, range(count), labels, rows.slots)
    for column, head in enumerate(heads):
        rise = lift + (marks.label_height([head]) - LINE_HEIGHT) / 2
        write(ax, column, -0.5, head, dy=rise, ha="left" if slant else "center", rotation=45 if slant else 0)
        if columns.slots:
            marks.swatch(ax, column, -0.5, columns.slots[column], ax.transData, dy=7)
    written = [
        (column, row, text) for row, own in enumerate(texts) for column, text in enumerate(own) if text
    ]
    if len(written) <= _MOST_TEXTS and all(width(text) < wide / across - 0.5 for *_, text in written):
        for column, row, text in written:
            write(ax, column, row, text, ha="center")
    quiet = {"on": ax.transAxes, "color": ink(MUTED)}
    write(ax, 0, 1, rows.title, dx=-6, dy=8, ha="right", **quiet)
    write(ax, 0, 1, columns.title, dy=top - 8, **quiet)
    write(ax, 0, 0, note, dx=min(0, WIDTH - left - width(note) - 6), dy=-11, **quiet)


def _heads(columns: Headings, cell: float) -> tuple[list[str], float]:
    """The columns' headings, and the room that they need if they must be slanted."""
    for names in (columns.labels, columns.tags):
        heads = fit_all(names, WIDTH)
        if heads and max(map(width, heads)) <= cell - 1:
            return heads, 0
    if cell >= _SLANTED_ROOM:
        return fit_all(columns.tags or columns.labels, cell - 6, _HEADING_LINES), 0
    heads = fit_all(columns.tags or columns.labels, _SLANTED_ROOM)
    return heads, 0.71 * max(map(width, heads))


def _shade(ax: Axes, strengths: Floats, gap_x: float, gap_y: float) -> None:
    levels = np.round(np.nan_to_num(strengths) * _SHADES).astype(int)
    colours = {
        level: to_rgba(ACCENT if level > 0 else CONTRAST, _DARKEST * abs(level) / _SHADES)
        if level
        else ink(0.035)
        for level in np.unique(levels)
    }
    half_x, half_y = 0.5 - gap_x, 0.5 - gap_y
    cells = np.argwhere(~np.isnan(strengths))
    marks.fill(
        ax,
        [
            (marks.box(x - half_x, x + half_x, y - half_y, y + half_y), colours[levels[y, x]])
            for y, x in cells
        ],
    )
