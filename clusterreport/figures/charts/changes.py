"""What changed since the previous run: the clusters, the rows' migration, and the trend."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from clusterreport.analyses.changes.result import UNCHANGED, Comparison, Group
from clusterreport.analyses.changes.result import Side as Run
from clusterreport.analyses.changes.trend import Trend
from clusterreport.analyses.segments.values import is_rate
from clusterreport.errors import NotApplicable
from clusterreport.figures.toolkit import palette
from clusterreport.figures.toolkit.canvas import LINE_HEIGHT, MUTED, WIDTH, frame, ink, scale
from clusterreport.figures.toolkit.marks import (
    dots,
    end_margin,
    fill,
    label_ends,
    label_height,
    line,
    row_height,
    swatch,
)
from clusterreport.figures.toolkit.tables import Headings, count_matrix
from clusterreport.figures.toolkit.text import fit, fit_all, label_axes, literal, widest, wrap, write
from clusterreport.figures.view import MOST_CLUSTERS, Drawing, View, largest, needed
from clusterreport.state import Results

_LEFT, _RIGHT, _CHANGE = 0.31, 0.5, 0.82  # shares of the width: the ribbons' ends, and the words
_THICKEST = 0.85  # of a row
_MOST_LINES = 12
_RUN_ROOM = 90


def changes(results: Results, view: View) -> Drawing:
    return cluster_links(needed(results, "comparison"))


def migration(results: Results, view: View) -> Drawing:
    return migration_matrix(needed(results, "comparison"))


def trend(results: Results, view: View) -> Drawing:
    return share_lines(needed(results, "trend"))


def _require_clusters(comparison: Comparison) -> None:
    if not comparison.follows_clusters:
        raise NotApplicable("A run in which no clusters were found has none to follow.")


def cluster_links(comparison: Comparison) -> Drawing:
    _require_clusters(comparison)
    headings = {
        "previous_name": "Previous cluster",
        "previous_share": "Previous share",
        "name": "Cluster",
        "share": "Share",
        "change": "Change",
        "shift": "Moved by (SD)",
    }
    table = comparison.table[list(headings)].rename(columns=headings).dropna(axis=1, how="all")
    alt = f"Ribbons from the previous run's clusters to this run's. {comparison.headline}"
    return Drawing(table, alt, partial(_draw_links, comparison))


def _draw_links(comparison: Comparison, ax: Axes) -> None:
    groups, rows = _shown_groups(comparison)
    note = f"{len(groups)} of {len(comparison.groups)} groups of clusters, those that changed first."
    is_cut = len(groups) < len(comparison.groups)
    told = [wrap(group.change, (1 - _CHANGE) * WIDTH / 1.15, 4) for group in groups]
    height = max(row_height(rows), label_height(told) + 2)
    wide, _ = frame(ax, height * rows, left=4, right=4, top=20, bottom=18 if is_cut else 4)
    ax.set_axis_off()
    ax.set(xlim=(0, 1), ylim=(rows - 0.5, -0.5))
    for x, title, side in (
        (_LEFT, "Previous run", "right"),
        (_RIGHT, "This run", "left"),
        (_CHANGE, "Change", "left"),
    ):
        write(ax, x, -0.5, title, dy=9, ha=side, color=ink(MUTED))
    if is_cut:
        write(ax, 0, rows - 0.5, note, dy=-9, color=ink(MUTED))
    top, lines = 0, int(height // LINE_HEIGHT)
    before = fit_all(comparison.previous.names, _LEFT * wide - 44, lines)
    after = fit_all(comparison.current.names, (_CHANGE - _RIGHT) * wide - 44, lines)
    for group, change in zip(groups, told, strict=True):
        middle = top + (_rows(group) - 1) / 2
        old, new = (
            {code: middle + place - (len(codes) - 1) / 2 for place, code in enumerate(codes)}
            for codes in (group.previous, group.current)
        )
        _names(ax, comparison.previous, old, _LEFT, -1, before)
        _names(ax, comparison.current, new, _RIGHT, 1, after)
        _ribbons(ax, comparison, group, old, new)
        style = {"weight": "bold"} if group.kinds else {"color": ink(MUTED)}
        write(ax, _CHANGE, middle, change, **style)
        top += _rows(group)


def _rows(group: Group) -> int:
    return max(len(group.previous), len(group.current))


def _shown_groups(comparison: Comparison) -> tuple[list[Group], int]:
    groups = list(comparison.groups)
    if sum(map(_rows, groups)) > MOST_CLUSTERS:
        groups.sort(key=lambda group: (not group.kinds, group.change == UNCHANGED))
        groups = groups[: max(1, int((np.cumsum(list(map(_rows, groups))) <= MOST_CLUSTERS).sum()))]
    return groups, sum(map(_rows, groups))


def _names(ax: Axes, run: Run, places: dict[int, float], x: float, outward: int, names: list[str]) -> None:
    side = "left" if outward > 0 else "right"
    for code, y in places.items():
        swatch(ax, x, y, run.colours[code], ax.transData, dx=6 * outward)
        write(ax, x, y, f"{run.share([code]):.0%}", dx=13 * outward, ha=side, color=ink(MUTED))
        write(ax, x, y, names[code], dx=38 * outward, ha=side)


def _ribbons(
    ax: Axes, comparison: Comparison, group: Group, old: dict[int, float], new: dict[int, float]
) -> None:
    previous, current = comparison.previous, comparison.current
    unit = _THICKEST / max(max(run.sizes) / run.n_rows for run in (previous, current))
    along = np.linspace(0, 1, 16)
    xs, ease = _LEFT + (_RIGHT - _LEFT) * along, along**2 * (3 - 2 * along)
    shapes = []
    for one, other in group.links:
        # A cluster that comes or goes tapers to nothing.
        before = 0 if one is None else previous.share([one])
        after = 0 if other is None else current.share([other])
        ends = [places[code] for places, code in ((old, one), (new, other)) if code is not None]
        ys, half = ends[0] + (ends[-1] - ends[0]) * ease, unit / 2 * (before + (after - before) * ease)
        slot = previous.colours[one] if other is None and one is not None else current.colours[other or 0]
        outline = [*zip(xs, ys - half, strict=True), *zip(xs[::-1], (ys + half)[::-1], strict=True)]
        shapes.append((outline, (palette.colour(slot), 0.55)))
    fill(ax, shapes)


def migration_matrix(comparison: Comparison) -> Drawing:
    _require_clusters(comparison)
    counts = comparison.migration
    if counts is None or not comparison.n_linked:
        raise NotApplicable("No id_column links rows of the two runs.")
    origins = {new: old for group in comparison.groups for old, new in group.links[::-1] if old is not None}
    sides, places = [], []
    for run, names, title in (
        (comparison.previous, counts.index, "Previous cluster"),
        (comparison.current, counts.columns, "Cluster in this run"),
    ):
        codes = largest(np.array(run.sizes))
        if (
            run is comparison.current
        ):  # in the order of their previous selves, so that staying is the diagonal
            codes.sort(key=lambda code: origins.get(code, np.inf))
        others = list(range(len(run.sizes), len(names)))
        slots = [run.colours[code] for code in codes] + [-1] * len(others)
        places.append(codes + others)
        sides.append(Headings(list(names[places[-1]]), title, slots))
    shown, totals = counts.iloc[places[0], places[1]], counts.sum(axis=1).to_numpy()[places[0]]
    note = f"The {MOST_CLUSTERS} largest clusters of each run." if shown.shape != counts.shape else ""
    table = shown.reset_index(names="Previous cluster", allow_duplicates=True)
    alt = f"Counts of rows by previous and current cluster; {comparison.n_linked:,} rows are in both runs."
    return Drawing(
        table, alt, lambda ax: count_matrix(ax, shown.to_numpy(), totals, sides[0], sides[1], note)
    )


def value_trend(results: Results, view: View) -> Drawing:
    course = needed(results, "trend")
    for name, values in results.dataset.amounts.items():
        column = f"{name} {'mean' if is_rate(values) else 'total'}"
        if column in course.clusters and (course.clusters[column] > 0).any():
            what = f"{'rate' if is_rate(values) else 'total'} of {fit(name, 90)}"
            return _lines(course, column, what, "{:.0%}" if is_rate(values) else "{:,.12g}")
    raise NotApplicable("No value was followed. Name a column such as revenue in value.")


def share_lines(course: Trend) -> Drawing:
    if course.clusters.empty:
        raise NotApplicable("No run of the trend has clusters.")
    return _lines(course, "share", "share of rows", "{:.0%}")


def _lines(course: Trend, column: str, what: str, pattern: str) -> Drawing:
    shares, title = course.of(column), what[0].upper() + what[1:]
    places = np.sort(np.argsort(-shares.max().to_numpy(), kind="stable")[:_MOST_LINES])
    shown, slots = shares.iloc[:, places], course.lines["colour"].to_numpy()[places].tolist()
    title += "" if shown.shape == shares.shape else f" ({_MOST_LINES} largest)"
    alt = f"A line for the {what} of each of {shown.shape[1]} clusters. {course.headline}"
    table = shown.reset_index(names="Run", allow_duplicates=True)
    return Drawing(table, alt, partial(_draw_lines, shown, slots, course.table, title, pattern))


def _draw_lines(
    shares: pd.DataFrame, slots: list[int], runs: pd.DataFrame, title: str, pattern: str, ax: Axes
) -> None:
    names, xs = fit_all(list(shares.columns), 150), np.arange(len(shares))
    low, high = 1.1 * min(0, np.nanmin(shares.to_numpy())), 1.1 * np.nanmax(shares.to_numpy())
    left = max(44, 22 + widest(pattern.format(round(end)) for end in (low, high)))
    wide, tall = frame(ax, 150, left=left, right=end_margin(names), bottom=20)
    ax.set(xlim=(-0.5, len(xs) - 0.5), ylim=(low, high))
    scale(ax.yaxis, pattern=pattern)
    ax.yaxis.grid(True)
    label_axes(ax, "", title)
    every = fit_all([str(run) for run in shares.index], _RUN_ROOM)
    ticks = xs[:: int(np.ceil((widest(every) + 2) * len(xs) / wide))]  # fewer labels, not shorter ones
    labels = [every[x] for x in ticks]
    ax.set_xticks(ticks, labels, **literal("".join(labels)))
    changed = np.flatnonzero(runs["changed"].fillna(False))
    bands = [([(x - 1, 0), (x, 0), (x, 1), (x - 1, 1)], ink(0.07)) for x in changed]
    fill(ax, bands, transform=ax.get_xaxis_transform(), zorder=0)
    for x in np.flatnonzero(~runs["has_structure"].fillna(True) & shares.isna().all(axis=1)).tolist():
        write(
            ax, x, 0.5, "no clusters", on=ax.get_xaxis_transform(), rotation=90, ha="center", color=ink(MUTED)
        )
    ends: dict[str, tuple[float, str]] = {}
    for name, values, slot in zip(names, shares.to_numpy().T, slots, strict=True):
        line(ax, xs, values, palette.colour(slot), 1.6)
        dots(ax, xs, values, palette.colour(slot), 4.5, palette.marker(slot))
        # Two clusters of different times can have one name.
        for last in values[~np.isnan(values)][-1:]:
            ends[name + " " * sum(end.rstrip() == name for end in ends)] = last, palette.colour(slot)
    label_ends(ax, ends, tall)
