"""Each group's share of the rows against its share of a value."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from clusterreport._util.numeric import Floats
from clusterreport.analyses.segments.table import Segments
from clusterreport.errors import NotApplicable
from clusterreport.figures.toolkit import marks, palette
from clusterreport.figures.toolkit.canvas import MUTED, frame, hide_y_axis, ink, scale
from clusterreport.figures.toolkit.text import fit, label_axes, write
from clusterreport.figures.view import Clusters, Drawing, View, needed, with_clusters
from clusterreport.findings.wording import share
from clusterreport.state import Results

_ROW_HEIGHT = 25
_NAME_ROOM = 110


def segment_value(results: Results, view: View) -> Drawing:
    candidate, clusters = with_clusters(results, view)
    return share_bars(needed(results, "segments", candidate.name), clusters)


def by_label(segments: Segments) -> Drawing:
    return share_bars(segments, Clusters.tagged(segments.labels, segments.sizes["rows"].iloc[:-1]))


def share_bars(segments: Segments, clusters: Clusters) -> Drawing:
    """Of the first value column that has a positive total."""
    column = next(filter(segments.has_shares, segments.values), None)
    if column is None:
        raise NotApplicable("There is no value to share out. Name a column such as revenue in value.")
    worth = segments.values[column].loc[clusters.shown].sort_values("mean", ascending=False, kind="stable")
    codes = worth.index.tolist()
    table = pd.DataFrame(
        {
            "Group": [clusters.label(code) for code in codes],
            "Share of rows": segments.sizes.loc[codes, "share"].to_numpy(),
            "Share of value": worth["share"].to_numpy(),
            "Interval from": worth["share_low"].to_numpy(),
            "Interval to": worth["share_high"].to_numpy(),
        }
    )
    name, rows, value = table.iloc[0, :3]
    alt = (
        f"Bars of each group's share of the rows and of {column}. The most per row is in {name}, "
        f"with {share(rows)} of the rows and {share(value)} of the total."
    )
    # "Share of Revenue" would read as money where the column only says whether a row bought.
    shared = f"{'all yeses in ' if column in segments.rates else ''}{fit(column, _NAME_ROOM)}"
    return Drawing(table, alt, partial(_draw, clusters, codes, table.iloc[:, 1:].to_numpy(float), shared))


def _draw(clusters: Clusters, codes: list[int], numbers: Floats, shared: str, ax: Axes) -> None:
    labels, slots = marks.cluster_labels(clusters, codes), [clusters.slots[code] for code in codes]
    frame(ax, _ROW_HEIGHT * len(codes), left=marks.label_margin(labels), right=40, top=4)
    ax.set(xlim=(min(0, np.nanmin(numbers)), np.nanmax(numbers)), ylim=(len(codes) - 0.5, -0.5))
    hide_y_axis(ax)
    scale(ax.xaxis, pattern="{:.0%}")
    key = f"Grey: share of rows. Coloured: share of {shared}. {clusters.omission}"
    label_axes(ax, key.rstrip(". "))
    bars, whiskers = [], []
    for place, ((rows, value, low, high), slot) in enumerate(zip(numbers, slots, strict=True)):
        bars.append((marks.box(0, rows, place - 0.38, place - 0.02), ink(0.25)))
        bars.append((marks.box(0, value, place + 0.02, place + 0.38), palette.colour(slot)))
        whiskers.append([(low, place + 0.2), (high, place + 0.2)])
        write(ax, rows, place - 0.2, share(rows), dx=4, color=ink(MUTED))
        write(ax, np.nanmax([value, high, 0]), place + 0.2, share(value), dx=4, weight="bold")
    marks.fill(ax, bars)
    marks.strokes(ax, whiskers, ink())
    marks.label_rows(ax, range(len(codes)), labels, slots)
