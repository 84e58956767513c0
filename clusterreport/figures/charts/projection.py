"""The rows in a layout, on their own columns if there are few, or on two principal components."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator, NullLocator

from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.text import are_years, typeset
from clusterreport.analyses.projection import Projection
from clusterreport.errors import InputError
from clusterreport.figures.toolkit import palette
from clusterreport.figures.toolkit.canvas import LINE_HEIGHT, frame, ink
from clusterreport.figures.toolkit.marks import LABEL_ROOM, dots, label_height, label_margin, padded, swatch
from clusterreport.figures.toolkit.text import fit_all, label_axes, remark, width, write
from clusterreport.figures.view import Clusters, Drawing, View, chosen, needed
from clusterreport.findings.headlines import ONLY_A_PICTURE
from clusterreport.findings.wording import count
from clusterreport.state import Results

_MOST_VECTOR_POINTS = 600  # more become one embedded picture
_KEY_LINES = 16
_CORNER_KEY_LINES = 8
# Three columns: each pair, and its panel's corner as shares of the Axes. The fourth corner holds the key.
_PANELS = {(0, 1): (0.0, 0.57), (0, 2): (0.0, 0.0), (1, 2): (0.57, 0.0)}
_PANEL_SIDE = 0.43
_LONG_TICK = 1e5  # from here ticks read "500k", or they would run into the titles
_TAG_HEIGHT = 14
_MOST_HIDDEN = 0.25  # of a cluster's rows, under its tag
_SPACED_OUT = "Spaced out for legibility"
_GOLDEN = (5**0.5 - 1) / 2


def projection(results: Results, view: View) -> Drawing:
    flat, candidate = needed(results, "projection"), chosen(results, view)
    return scatter(flat, candidate.labels, Clusters.of(results, candidate), view.axes, view.density)


def scatter(
    flat: Projection, labels: Integers, clusters: Clusters, axes: tuple[int, int], density: bool
) -> Drawing:
    """`labels` are those of all analysed rows."""
    if len(axes) != 2 or any(axis not in range(len(flat.shares)) for axis in axes):
        raise InputError(f"axes is {axes!r}. Give two component numbers from 0 to {len(flat.shares) - 1}.")
    drawn = labels[flat.rows]
    codes = clusters.shown + [-1] * bool(labels.min() < 0)
    values = flat.values if tuple(axes) == (0, 1) else None
    points = flat.scores[:, list(axes)]
    titles = [f"Direction {axis + 1} ({flat.shares[axis]:.0%} of the spread)" for axis in axes]
    if flat.layout is not None and flat.layout_by and tuple(axes) == (0, 1):
        points, titles, note = flat.layout, ["", ""], ONLY_A_PICTURE[flat.layout_by].rstrip(".")
        places = {"Median across": points[:, 0], "Median up": points[:, 1]}
    elif values is None:
        note = f"This view shows {flat.shares[list(set(axes))].sum():.0%} of the spread in the data"
        places = {f"Median on direction {axis + 1}": flat.scores[:, axis] for axis in axes}
    else:
        note = "Every column that was analysed, in its own units"
        places = {f"Median {name}": own for name, own in zip(flat.columns, values.T, strict=True)}
    note += f", on {len(drawn):,} of {flat.n_rows:,} rows." if len(drawn) < flat.n_rows else "."
    table = pd.DataFrame(
        {
            "Cluster": [clusters.label(code) for code in codes],
            "Rows": np.append(clusters.sizes, len(labels) - clusters.sizes.sum())[codes],
            "Rows drawn": [int((drawn == code).sum()) for code in codes],
        }
    )
    for heading, own in places.items():
        table[heading] = pd.Series(own).groupby(drawn).median().reindex(codes).to_numpy()
    alt = f"Scatter plot of {len(drawn):,} rows in {count(len(clusters.sizes), 'group')}. {note}"
    rows = _Rows(drawn, clusters, codes, density)
    draw = partial(_draw_plane, points, titles) if values is None else partial(_draw_columns, flat, values)
    return Drawing(table, alt, partial(draw, rows, note))


@dataclass(frozen=True, eq=False)
class _Rows:
    labels: Integers  # of the rows that are drawn
    clusters: Clusters
    codes: list[int]  # in the key
    density: bool

    @property
    def is_plain(self) -> bool:
        return len(self.clusters.sizes) == len(self.codes) == 1 and not self.clusters.names[0]

    def keys(self, lines: int) -> list[str]:
        if self.is_plain or len(self.codes) > lines:
            return []
        names = [self.clusters.label(code) for code in self.codes]
        return fit_all(names, LABEL_ROOM, min(4, lines // len(names)))


def _draw_plane(points: Floats, titles: list[str], rows: _Rows, note: str, ax: Axes) -> None:
    keys = rows.keys(_KEY_LINES)
    is_line = bool(np.ptp(points[:, 1]) <= 1e-6 * np.ptp(points[:, 0]))
    if is_line:
        points, titles = np.column_stack([points[:, 0], _spaced_out(len(points))]), [titles[0], _SPACED_OUT]
    size = frame(ax, _height(is_line, keys), left=18, right=label_margin(keys) if keys else 6, bottom=20)
    limits = np.array([padded(points[:, 0], 0.05), padded(points[:, 1], 0.05)])
    per_point = np.ptp(limits, axis=1) / size
    if not any(titles):
        ax.spines[:].set_visible(False)  # a layout has no axes or true distances, so it fills the room
    elif not is_line:
        per_point[:] = per_point.max()  # one scale for both axes, so that distances are true
    limits = limits.mean(axis=1)[:, None] + np.outer(per_point * size, (-0.5, 0.5))
    ax.set(xlim=limits[0], ylim=limits[1], xticks=[], yticks=[])
    label_axes(ax, *titles)
    ax.xaxis.set_label_coords(0.5, -6 / size[1])
    _panel(ax, points, rows, np.array(size), is_line)
    _key(ax, rows, keys, 1)
    remark(ax, note)


def _draw_columns(flat: Projection, values: Floats, rows: _Rows, note: str, ax: Axes) -> None:
    is_line, is_grid = len(flat.columns) == 1, len(flat.columns) == 3
    keys = rows.keys(_CORNER_KEY_LINES if is_grid else _KEY_LINES)
    right = label_margin(keys) if keys and not is_grid else 16
    size = np.array(frame(ax, 250 if is_grid else _height(is_line, keys), left=64, right=right, bottom=42))
    if is_grid:
        ax.set_axis_off()
        size *= _PANEL_SIDE
    if is_line:
        values = np.column_stack([values, _spaced_out(len(values))])
    titles = [*fit_all(flat.columns, size.min() + 20, 2), _SPACED_OUT]
    for pair, corner in _PANELS.items() if is_grid else [((0, 1), (0.0, 0.0))]:
        panel = ax.inset_axes((*corner, _PANEL_SIDE, _PANEL_SIDE), facecolor="none") if is_grid else ax
        for side, column in zip("xy", pair, strict=True):
            is_logged = column < len(flat.columns) and flat.columns[column] in flat.logged
            _own_axis(panel, side, values[:, column], is_logged)
        # The upper panel shares its x axis with the one below it.
        label_axes(panel, "" if corner[1] else titles[pair[0]], "" if corner[0] else titles[pair[1]])
        panel.yaxis.set_label_coords(-40 / size[0], 0.5)
        if is_line:
            panel.set_yticks([])
        _panel(panel, values[:, list(pair)], rows, size, is_line)
    _key(ax, rows, keys, 0.52 if is_grid else 1)
    remark(ax, note)


def _own_axis(ax: Axes, side: str, values: Floats, is_logged: bool) -> None:
    axis, sizes = getattr(ax, f"{side}axis"), np.abs(values[values != 0])
    if is_logged and len(sizes):
        # Ticks fall on powers of ten, and 0 stays in view.
        getattr(ax, f"set_{side}scale")(
            "symlog", linthresh=10 ** np.floor(np.log10(np.quantile(sizes, 0.02)))
        )
        axis.set_minor_locator(NullLocator())
        axis.get_major_locator().set_params(numticks=5)
    else:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))
    pattern = ".0f" if are_years(*values) and np.ptp(values) > 4 else ",.7g"
    in_full = FuncFormatter(lambda value, _: typeset(value + 0, pattern))
    axis.set_major_formatter(EngFormatter(sep="") if sizes.max(initial=0) >= _LONG_TICK else in_full)
    warp = axis.get_transform()
    ax.set(**{f"{side}lim": warp.inverted().transform(np.array(padded(warp.transform(values), 0.05)))})


def _height(is_line: bool, keys: list[str]) -> float:
    return 120 if is_line and len(keys) <= 3 else 230


def _spaced_out(n_rows: int) -> Floats:
    return np.arange(n_rows) * _GOLDEN % 1


def _panel(ax: Axes, points: Floats, rows: _Rows, size: Floats, is_line: bool) -> None:
    _points(ax, points, np.array(rows.clusters.slots)[rows.labels])
    if rows.density and not is_line:
        _contours(ax, points)
    if not rows.is_plain:
        _tags(ax, (ax.transScale + ax.transLimits).transform(points) * size, size, rows.labels, rows.clusters)


def _key(ax: Axes, rows: _Rows, keys: list[str], x: float) -> None:
    top = -2.0
    for code, key in zip(rows.codes, keys, strict=False):
        swatch(ax, x, 1, rows.clusters.slots[code], ax.transAxes, dx=10, dy=top - LINE_HEIGHT / 2)
        write(ax, x, 1, key, dx=18, dy=top - label_height([key]) / 2, on=ax.transAxes)
        top -= label_height([key]) + 4


def _points(ax: Axes, points: Floats, slots: Integers) -> None:
    looks: dict[tuple[str, str], list[int]] = {}
    found, counts = np.unique(slots, return_counts=True)
    for slot in found[np.lexsort((-counts, found >= 0))]:  # noise at the bottom, small clusters on top
        looks.setdefault((palette.colour(slot), palette.marker(slot)), []).append(slot)
    size = float(np.interp(len(points), (100, 2500), (4.6, 2.6)))
    for (colour, marker), alike in looks.items():
        x, y = points[np.isin(slots, alike)].T
        dots(ax, x, y, colour, size, marker, alpha=0.8, rasterized=len(points) > _MOST_VECTOR_POINTS)


def _contours(ax: Axes, points: Floats) -> None:
    import seaborn

    style = {"color": ink(0.6), "linewidths": 0.6, "zorder": 4}
    seaborn.kdeplot(
        x=points[:, 0], y=points[:, 1], ax=ax, levels=6, gridsize=50, warn_singular=False, **style
    )


def _tags(ax: Axes, on_paper: Floats, size: Floats, drawn: Integers, clusters: Clusters) -> None:
    """Each tag takes the best place that no earlier tag covers."""
    taken: list[tuple[Floats, float]] = []
    corners, tags = np.array([(0, 0), size]), clusters.fitted_tags(56)
    for code in sorted(clusters.shown, key=lambda code: clusters.sizes[code]):
        own, tag = on_paper[drawn == code], tags[code]
        if not len(own):
            continue
        half = width(tag) / 2 + 4
        places = _tag_places(own, on_paper, np.array([half, _TAG_HEIGHT / 2]), corners)
        is_free = np.ones(len(places), bool)
        for place, other_half in taken:
            is_free &= (np.abs(places - place) > (half + other_half, _TAG_HEIGHT)).any(axis=1)
        if is_free.any():
            taken.append((places[is_free.argmax()], half))
            slot, (x, y) = clusters.slots[code], places[is_free.argmax()] / size
            chip = {"boxstyle": "round,pad=0.28", "fc": palette.colour(slot), "ec": "white", "lw": 0.8}
            write(ax, x, y, tag, on=ax.transAxes, ha="center", color=palette.text_colour(slot), bbox=chip)


def _tag_places(own: Floats, every: Floats, reach: Floats, corners: Floats) -> Floats:
    """The cluster's rows, the most central first; or its sides, where a tag would hide much of it."""
    own = own[np.argsort(np.square(own - np.median(own, axis=0)).sum(axis=1), kind="stable")]
    offsets = own - own[0]
    if (np.abs(offsets) <= reach).all(axis=1).mean() <= _MOST_HIDDEN:
        return own
    low, high = np.quantile(offsets[np.abs(offsets).max(axis=1) <= 2 * _TAG_HEIGHT], (0.02, 0.98), axis=0)
    (left, below), (right, above) = low - reach - 3, high + reach + 3
    sides = own[0] + np.array([(0, above), (right, 0), (0, below), (left, 0)])
    is_outside = ((sides - reach < corners[0]) | (sides + reach > corners[1])).any(axis=1)
    hidden = [(np.abs(every - side) <= reach).all(axis=1).sum() for side in sides]
    return sides[np.lexsort((hidden, is_outside))]
