"""An observed value against its draws from a null model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from clusterreport._util.numeric import Floats
from clusterreport.analyses.hard import HardResult
from clusterreport.analyses.nulls.monte_carlo import threshold
from clusterreport.analyses.uniformity import HomogeneityResult
from clusterreport.analyses.verdict.structure import StructureResult
from clusterreport.errors import NotApplicable, unknown
from clusterreport.figures.toolkit.canvas import ACCENT, MUTED, frame, hide_y_axis, ink, scale
from clusterreport.figures.toolkit.marks import box, dots, fill, line, padded
from clusterreport.figures.toolkit.text import fit, label_axes, number, width, write
from clusterreport.figures.view import (
    Drawing,
    View,
    chosen,
    default_index,
    hard_result,
    hardest_null,
    index_title,
    needed,
)
from clusterreport.state import Results

_HEADINGS = {
    "null": "Null model",
    "observed": "Observed",
    "null_mean": "Null mean",
    "threshold": "Threshold",
    "p_value": "p-value",
}


@dataclass(frozen=True, eq=False)
class Lane:
    null: str
    draws: Floats
    observed: float
    threshold: float
    p_value: float


def null_distribution(results: Results, view: View) -> Drawing:
    return index_draws(hard_result(results, view), chosen(results, view).name, view.index, view.null)


def index_draws(hard: HardResult, candidate: str, index: str | None, null: str | None) -> Drawing:
    if null in hard.skipped or not hard.nulls:
        raise NotApplicable(hard.skipped.get(str(null), hard.headline))
    index = index or default_index(hard.indices)
    title, nulls = index_title(index), hard.nulls
    if index not in hard.indices:
        raise NotApplicable(f"{title} was not tested against a null model.")
    tests = hard.table[(hard.table["candidate"] == candidate) & (hard.table["index"] == index)]
    if tests["observed"].isna().all():
        raise NotApplicable(f"{candidate} has no {title} to test against a null model.")
    null = null or hardest_null(hard, candidate, index) or nulls[0]
    draws, test = hard.distribution(candidate, index, null), tests.set_index("null").loc[null]
    lane = Lane(null, draws, test["observed"], test["threshold"], test["p_value"])
    better = "higher" if hard.larger_is_better[index] else "lower"
    axis = f"{fit(title, 170)} of {fit(candidate, 130)} ({better} is better)"
    table = tests[list(_HEADINGS)].rename(columns=_HEADINGS).assign(Passes=tests["passes"])
    return Drawing(table, _alt(f"{title} of {candidate}", [lane]), partial(_draw, [lane], axis))


def structure(results: Results, view: View) -> Drawing:
    return structure_draws(needed(results, "structure"), view.alpha)


def structure_draws(result: StructureResult, alpha: float | None) -> Drawing:
    if result.withheld:
        raise NotApplicable(result.withheld)
    tests = result.table[list(_HEADINGS)].copy()
    if alpha not in (None, result.alpha):
        tests["threshold"] = [float(threshold(result.draws[null], alpha)) for null in tests["null"]]
    lanes = [
        Lane(test.null, result.draws[test.null], test.observed, test.threshold, test.p_value)
        for test in tests.itertuples()
    ]
    axis = "Depth of the deepest valley between groups (standard deviations of the null)"
    return Drawing(
        tests.rename(columns=_HEADINGS), _alt("The deepest valley", lanes), partial(_draw, lanes, axis)
    )


def uniformity_draws(result: HomogeneityResult, test: str) -> Drawing:
    if test not in result.draws:
        raise unknown("test", test, result.draws)
    row = result.table.loc[test]
    lanes = [Lane("uniform", result.draws[test], row["observed"], np.nan, row["p_value"])]
    title = "Hopkins' statistic" if test == "hopkins" else "Largest nearest-neighbour distance"
    return Drawing(result.table.reset_index(), _alt(title, lanes), partial(_draw, lanes, title))


def _alt(subject: str, lanes: Sequence[Lane]) -> str:
    tests = "; ".join(
        f"{number(lane.observed)} against {len(lane.draws)} draws of the {lane.null} null, "
        f"p = {lane.p_value:.3g}"
        for lane in lanes
    )
    return f"Histogram of data without clusters. {subject}: {tests}."


def _draw(lanes: Sequence[Lane], axis: str, ax: Axes) -> None:
    wide, _ = frame(ax, 40 + 70 * len(lanes), left=16, right=16, top=4)
    values = np.concatenate([[*lane.draws, lane.observed, lane.threshold] for lane in lanes])
    low, high = padded(values)
    ax.set(xlim=(low, high), ylim=(0, len(lanes)))
    hide_y_axis(ax)
    scale(ax.xaxis)
    label_axes(ax, axis)
    for floor, lane in enumerate(reversed(lanes)):
        finite = lane.draws[np.isfinite(lane.draws)]
        if len(finite):
            _histogram(ax, finite, floor, (high - low) / 110)
        line(ax, (low, high), (floor, floor), ink(0.35), 0.6)
        title = f"{lane.null.replace('_', ' ').capitalize()} null, {len(lane.draws):,} draws"
        if len(finite) < len(lane.draws):
            title += f" ({len(lane.draws) - len(finite)} without a finite value)"
        write(ax, low, floor + 0.9, title, color=ink(MUTED))
        if np.isfinite(lane.threshold):
            line(ax, [lane.threshold] * 2, (floor, floor + 0.58), ink(0.8), linestyle=(0, (3, 2)))
            is_left = lane.threshold <= lane.observed
            _flag(
                ax,
                lane.threshold,
                floor + 0.58,
                f"threshold {number(lane.threshold)}",
                is_left,
                wide,
                ink(MUTED),
            )
        x = float(np.clip(lane.observed, low, high))
        line(ax, (x, x), (floor, floor + 0.74), ACCENT, 1.8, clip_on=False)
        dots(ax, [x], [floor + 0.74], ACCENT, 6)
        text = f"this data: {number(lane.observed)}, p = {lane.p_value:.3g}"
        _flag(ax, x, floor + 0.74, text, lane.observed < lane.threshold, wide, ink())


def _histogram(ax: Axes, draws: Floats, floor: int, narrowest: float) -> None:
    """Bins stay visible, however far away the observed value lies."""
    slack = max(narrowest - float(np.ptp(draws)), 0) / 2
    count = int(np.clip(np.ptp(draws) / narrowest, 1, np.clip(np.sqrt(2 * len(draws)), 10, 30)))
    counts, edges = np.histogram(draws, count, (float(draws.min()) - slack, float(draws.max()) + slack))
    bars = zip(edges, floor + 0.5 * counts / counts.max(), strict=False)
    step = edges[1] - edges[0]
    fill(ax, [(box(x + 0.07 * step, x + step, floor, top), ink(0.3)) for x, top in bars if top > floor])


def _flag(ax: Axes, x: float, y: float, text: str, prefers_left: bool, wide: float, colour: object) -> None:
    """Text beside a line: on the side preferred, if it has room."""
    place, room = float(np.interp(x, ax.get_xlim(), (0, wide))), width(text) + 6
    is_left = place > room if prefers_left else place + room > wide
    write(ax, x, y, text, dx=-6 if is_left else 6, ha="right" if is_left else "left", color=colour)
