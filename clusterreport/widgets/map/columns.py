"""Any column or principal direction as numbers that a browser can plot, and rows as the user knows them."""

from dataclasses import dataclass
from html import escape
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd

from clusterreport import figures
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import generator
from clusterreport._util.text import NO_VALUE, short
from clusterreport.analyses.labelling import labels
from clusterreport.data.columns.transforms import is_transformed, transformed
from clusterreport.data.dataset import Dataset, Feature
from clusterreport.figures.view import Clusters
from clusterreport.findings.subject import Subject
from clusterreport.state import Results

Key = int | str  # a direction from 0, one of LAYOUT, or a column's name
LAYOUT = (-2, -1)  # across and up, as they index a layout's two columns
_MOST_LEVELS = 24  # the rarer ones share a place and a colour
_MOST_CELLS = 12  # of a row under the pointer
_JITTER = 0.3
_TICKS = 7


@dataclass(frozen=True, eq=False)
class Axis:
    places: Floats  # per analysed row; NaN where it has none
    layout: dict[str, Any]  # as Plotly takes it


def known_columns(dataset: Dataset) -> pd.DataFrame:
    """All that the session keeps of the analysed rows: the identifier, the table and the known classes."""
    parts = [*([] if dataset.texts is None else [dataset.texts]), dataset.table.reset_index(drop=True)]
    if dataset.description is not None:
        parts.insert(-1, dataset.description.table)
    if dataset.ids is not None:
        parts.insert(0, dataset.ids[dataset.kept].to_frame(index=False, name=dataset.ids.name or "id"))
    if dataset.truth is not None:
        classes = pd.Categorical.from_codes(dataset.truth.codes, pd.Index(dataset.truth.names, dtype=object))
        parts.append(pd.DataFrame({dataset.notes.truth or "known class": classes}))
    table = pd.concat(parts, axis=1)
    return table.loc[:, ~table.columns.duplicated()]


def directions(results: Results) -> Floats:
    """Every analysed row on the projection's components, which were found on a sample."""
    flat, points = results.of("projection"), results.dataset.space.coordinates
    scores = np.full((len(points), flat.scores.shape[1]), np.nan)
    if len(flat.rows) < len(points):
        centre = points[flat.rows].mean(axis=0)
        weights = np.linalg.lstsq(points[flat.rows] - centre, flat.scores - flat.scores.mean(axis=0))[0]
        extended = points @ weights - centre @ weights + flat.scores.mean(axis=0)
        # Only a linear projection can place the other rows.
        if np.allclose(extended[flat.rows], flat.scores, atol=1e-3 * np.ptp(flat.scores)):
            scores = extended
    scores[flat.rows] = flat.scores
    return scores


def column_axis(column: pd.Series, side: str, feature: Feature | None = None) -> Axis:
    """A `feature` that was transformed for the clustering is spaced that way, with ticks in its own units."""
    layout: dict[str, Any] = {"title": {"text": _literal(column.name, 48)}}
    if _is_ordered(column) and feature and is_transformed(feature):
        return _transformed_axis(_numbers(column), feature, layout)
    if _is_ordered(column):
        return Axis(_numbers(column), layout)
    codes, levels = _levels(column)
    # Rows of one level are spread about it, or they would hide each other.
    places = codes + generator(0, "jitter", side).uniform(-_JITTER, _JITTER, len(codes))
    ticks = {"tickvals": list(range(len(levels))), "ticktext": [_literal(level, 20) for level in levels]}
    return Axis(np.where(codes < 0, np.nan, places), layout | ticks)


def _transformed_axis(numbers: Floats, feature: Feature, layout: dict[str, Any]) -> Axis:
    def place(values: Floats) -> Floats:
        return transformed(values[:, None], [feature])[:, 0]

    known = np.sort(numbers[np.isfinite(place(numbers))])
    spaced = place(known)
    evenly = np.interp(np.linspace(spaced[0], spaced[-1], _TICKS), spaced, known)
    ticks = np.unique([float(f"{value:.2g}") for value in evenly])
    marks = {"tickvals": place(ticks).tolist(), "ticktext": [_cell(tick) for tick in ticks]}
    return Axis(place(numbers), layout | marks)


def colouring(subject: Subject, column: pd.Series | None) -> tuple[Floats, dict[str, Any]]:
    """A number per row, and either the `groups` that these stand for or the `ends` of their scale."""
    if column is None:
        clusters, codes = Clusters.of(subject.results, subject.candidate), subject.candidate.labels
        shown = [*range(subject.candidate.k), *[-1] * bool(codes.min() < 0)]
        groups = [_group(code, clusters.label(code), clusters.slots[code]) for code in shown]
        return codes.astype(float), {"groups": groups, "areClusters": True}
    if _is_ordered(column) and np.isfinite(numbers := _numbers(column)).any():
        finite = np.flatnonzero(np.isfinite(numbers))
        ends = finite[[numbers[finite].argmin(), numbers[finite].argmax()]]
        return numbers, {"ends": [_cell(value) for value in column.iloc[ends]]}
    codes, levels = _levels(column)
    groups = [_group(code, level, code) for code, level in enumerate(levels)]
    return codes.astype(float), {"groups": groups + [_group(-1, "No value", -1)] * bool(codes.min() < 0)}


def rows_at(subject: Subject, table: pd.DataFrame, positions: Integers) -> pd.DataFrame:
    """Some analysed rows on the input's index, with their cluster first."""
    dataset = subject.results.dataset
    clusters = labels(dataset, subject.candidate).iloc[np.flatnonzero(dataset.kept)[positions]]
    rows, name = table.iloc[positions].set_axis(clusters.index), "cluster"
    while name in rows:
        name += "_"
    return pd.concat([clusters.rename(name), rows], axis=1)


def row_lines(
    subject: Subject, table: pd.DataFrame, position: int, first: list[str]
) -> list[tuple[str, str]]:
    """Names and values to show under the pointer, with the columns `first` at the top."""
    dataset, code = subject.results.dataset, subject.candidate.labels[position]
    names = list(dict.fromkeys([*first, *table.columns]))
    return [
        ("Row", str(dataset.index[np.flatnonzero(dataset.kept)[position]])),
        (subject.noun.capitalize(), Clusters.of(subject.results, subject.candidate).label(code)),
        *((name, _cell(table[name].iloc[position])) for name in names[:_MOST_CELLS]),
        *([("…", f"and {len(names) - _MOST_CELLS:,} more")] if len(names) > _MOST_CELLS else []),
    ]


def _is_ordered(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _numbers(column: pd.Series) -> Floats:
    numbers = column.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _levels(column: pd.Series) -> tuple[Integers, list[str]]:
    """A code per row, -1 for a gap, and each code's text."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(str).where(column.notna()).astype("category")
    codes, levels = column.cat.codes.to_numpy(int), [str(level) for level in column.cat.categories]
    if len(levels) <= _MOST_LEVELS:
        return codes, levels
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    common = np.sort(np.argsort(-counts, kind="stable")[: _MOST_LEVELS - 1])
    recoded = np.append(np.full(len(levels), len(common)), -1)
    recoded[common] = range(len(common))
    return recoded[codes], [*(levels[code] for code in common), f"{len(levels) - len(common):,} others"]


def _group(code: int, label: str, slot: int) -> dict[str, Any]:
    return {"code": code, "label": label, "colour": figures.colour(slot), "symbol": figures.symbol(slot)}


def _cell(value: Any) -> str:
    if pd.isna(value) is True:
        return NO_VALUE
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if 1e6 <= abs(float(value)) < 1e16 else f"{value:.6g}"
    return short(value, 120)


def _literal(words: Any, width: int) -> str:
    """Plotly reads tags and formulas in its labels, and wraps none."""
    lines = wrap(short(words, 4 * width), width)
    return "<br>".join(escape(line, quote=False).replace("$", "&#36;") for line in lines)
