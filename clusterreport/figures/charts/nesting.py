"""How clusters nest: the flow of rows from one k to the next, and the dendrogram."""

from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from clusterreport._util.numeric import Floats, Integers
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.crosstab import cross_table
from clusterreport.errors import NotApplicable
from clusterreport.figures.toolkit import marks, palette
from clusterreport.figures.toolkit.canvas import CONTRAST, FONT_SIZE, MUTED, WIDTH, frame, ink, scale
from clusterreport.figures.toolkit.text import fit, fit_all, label_axes, number, remark, width, write
from clusterreport.figures.view import Clusters, Drawing, View, chosen, needed, with_clusters
from clusterreport.state import Results

_MOST_STAGES = 6
_MOST_GROUPS = 40
_MOST_RIBBONS = 70  # per step; the thinnest go
_MOST_ROWS = 50_000
_NODE = 0.03  # half a node's width, in stages
_ALONG = np.linspace(0, 1, 11)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)
_BRANCHES = (18, 40)  # fewest and most drawn
_LISTED = 12
_PURE = 0.75  # a bar with this share from one cluster gets its tag
_STRIP = 0.1  # the height of the bars under the branches, as a share of the tree's


def flow(results: Results, view: View) -> Drawing:
    selected, clusters = with_clusters(results, view)
    if selected.k > _MOST_GROUPS:
        raise NotApplicable(f"The flow between more than {_MOST_GROUPS} clusters is too fine to draw.")
    by_k = {
        other.k: other
        for other in (*needed(results, "candidates"), selected)
        if other.algorithm == selected.algorithm and 0 < other.k <= _MOST_GROUPS
    }
    nearest = sorted(by_k, key=lambda k: (abs(k - selected.k), k))[:_MOST_STAGES]
    stages = [by_k[k] for k in sorted(nearest)]
    if len(stages) < 2:
        raise NotApplicable(
            f"No partition of the same kind as {selected.name} has another number of clusters."
        )
    steps = []
    for before, after in pairwise(stages):
        counts = cross_table(before.labels, after.labels).to_numpy()
        steps.append((before.name, after.name, 1 - counts.max(axis=0).sum() / counts.sum()))
    table = pd.DataFrame(steps, columns=["From", "To", "Share of rows that cross over"])
    before_name, after_name, share = max(steps, key=lambda step: step[2])
    crossing = f"Most rows cross over from {before_name} to {after_name}: {share:.0%}."
    alt = f"Flow of rows from {stages[0].k} to {stages[-1].k} groups. "
    alt += crossing if share else "Each step only splits groups."
    return Drawing(table, alt, partial(_draw, stages, selected, clusters))


def _draw(stages: list[Candidate], selected: Candidate, clusters: Clusters, ax: Axes) -> None:
    wide, tall = frame(ax, max(170, 11 * selected.k), left=40, right=40, top=20, bottom=4)
    ax.set_axis_off()
    ax.set(xlim=(-_NODE, len(stages) - 1 + _NODE), ylim=(1, 0))
    every = slice(None, None, len(selected.labels) // _MOST_ROWS + 1)
    labels, home = [stage.labels[every] for stage in stages], stages.index(selected)
    places = _places(labels)
    sizes = [np.bincount(own) for own in places]
    gap = min(0.03, 0.25 / stages[-1].k)
    unit = (1 - gap * (max(map(len, sizes)) - 1)) / len(labels[0])
    tops = [_tops(own * unit, gap) for own in sizes]
    codes = np.empty(len(sizes[home]), int)
    codes[places[home]] = labels[home]
    colours = [palette.colour(clusters.slots[code]) for code in codes]
    ribbons = []
    for step in range(len(stages) - 1):
        shape = len(sizes[step]), len(sizes[step + 1]), len(codes)
        cells = np.ravel_multi_index((places[step], places[step + 1], places[home]), shape)
        thick = np.bincount(cells, minlength=np.prod(shape)).reshape(shape) * unit
        ribbons += [
            (outline, colours[own]) for outline, own in _ribbons(thick, tops[step], tops[step + 1], step)
        ]
    marks.fill(ax, ribbons, alpha=0.55)
    nodes, tags = [], fit_all(clusters.tags, 34)
    headings = fit_all([stage.name for stage in stages], min(66, wide / (len(stages) - 1) - 14))
    for step, heading in enumerate(headings):
        is_home = step == home
        write(ax, step, 0, heading, dy=10, ha="center", weight="bold" if is_home else "normal")
        for place, (top, size) in enumerate(zip(tops[step], sizes[step] * unit, strict=True)):
            nodes.append(
                (
                    marks.box(step - _NODE, step + _NODE, top, top + size),
                    colours[place] if is_home else ink(0.55),
                )
            )
            if is_home and (size + gap) * tall >= FONT_SIZE - 1:
                write(ax, step + _NODE, top + size / 2, tags[codes[place]], dx=3)
    marks.fill(ax, nodes)


def _places(labels: list[Integers]) -> list[Integers]:
    """Per stage, each row's node from the top, in an order that keeps ribbons from crossing."""
    places: list[Integers] = [np.unique(labels[0], return_inverse=True)[1]]
    for own in labels[1:]:
        groups = np.unique(own, return_inverse=True)[1]
        pull = np.bincount(groups, places[-1]) / np.bincount(groups)
        places.append(np.argsort(np.argsort(pull, kind="stable"))[groups])
    return places


def _tops(heights: Floats, gap: float) -> Floats:
    tops = np.cumsum(heights + gap) - heights - gap
    return tops + (1 - tops[-1] - heights[-1]) / 2


def _ribbons(thick: Floats, left_tops: Floats, right_tops: Floats, step: int) -> list[tuple[Floats, int]]:
    """Outlines, each with its selected cluster. `thick` is by left node, right node and selected cluster."""

    def stacked(parts: Floats, tops: Floats) -> Floats:
        flat = parts.reshape(len(parts), -1)
        return (tops[:, None] + flat.cumsum(axis=1) - flat).reshape(parts.shape)

    starts, ends = stacked(thick, left_tops), stacked(thick.swapaxes(0, 1), right_tops).swapaxes(0, 1)
    x = step + _NODE + _ALONG * (1 - 2 * _NODE)
    ribbons = []
    for cell in sorted(map(tuple, np.argwhere(thick)), key=lambda cell: -thick[cell])[:_MOST_RIBBONS]:
        upper = np.column_stack([x, starts[cell] + _EASED * (ends[cell] - starts[cell])])
        ribbons.append((np.vstack([upper, upper[::-1] + (0, thick[cell])]), cell[2]))
    return ribbons


def dendrogram(results: Results, view: View) -> Drawing:
    trees, candidate = needed(results, "candidates").trees, chosen(results, view)
    if not trees:
        raise NotApplicable("No linkage algorithm was among the candidates.")
    method = str(candidate.algorithm) if candidate.algorithm in trees else next(iter(trees))
    tree, method = trees[method], needed(results, "candidates").methods[method]
    n = len(tree) + 1
    heights = tree[::-1, 2][: _LISTED + 1]
    table = pd.DataFrame(
        {"Clusters": np.arange(2, len(heights) + 1), "Merge at": heights[:-1], "Gap below": -np.diff(heights)}
    )
    alt = f"Dendrogram of {n:,} rows by {method} linkage."
    if len(table):
        alt += f" Its longest branches leave {table.at[table['Gap below'].idxmax(), 'Clusters']} groups."
    # Where the tree was grown on a sample, its leaves are not the analysed rows.
    labels = candidate.labels if n == len(candidate.labels) else None
    note = f"{method.capitalize()} linkage" + (
        f" on a sample of {n:,} rows."
        if labels is None
        else f". Bars: the groups of {fit(candidate.name, 150)}."
    )
    return Drawing(
        table, alt, partial(_draw_tree, tree, candidate.k, labels, Clusters.of(results, candidate), note)
    )


def _draw_tree(
    tree: Floats, k: int, labels: Integers | None, clusters: Clusters, note: str, ax: Axes
) -> None:
    n = len(tree) + 1
    count = min(n, int(np.clip(k + 4, *_BRANCHES)))
    branches, links = _layout(tree, count)
    top = float(tree[:, 2].max()) or 1.0
    wide, _ = frame(ax, 180, right=44, bottom=16)
    ax.set(xlim=(-0.7, count - 0.3), ylim=(0 if labels is None else -1.15 * _STRIP * top, 1.03 * top))
    ax.xaxis.set_visible(False)
    ax.spines[["left", "bottom"]].set_visible(False)
    scale(ax.yaxis)
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= top])
    label_axes(ax, "", "Distance at which groups merge")
    marks.strokes(ax, links, ink(0.8), 0.9)
    if 1 < k < count:
        cut = (tree[-k, 2] + tree[1 - k, 2]) / 2
        marks.line(ax, ax.get_xlim(), (cut, cut), CONTRAST, linestyle=(0, (4, 2)))
        write(ax, count - 0.3, cut, f"k = {k}", dx=4, color=CONTRAST)
    members = _members(tree, branches)
    sizes = [number(size) for size in np.bincount(members).tolist()]
    if max(map(width, sizes)) < wide / count:
        for x, size in [*enumerate(sizes), (count + 0.5, "rows")]:
            write(ax, x, 0, size, dy=-7, on=ax.get_xaxis_transform(), ha="center", color=ink(MUTED))
    if labels is not None:
        counts = cross_table(members, labels)
        shares = counts.to_numpy() / counts.to_numpy().sum(axis=1, keepdims=True)
        lows, bars = -_STRIP * top * (shares.cumsum(axis=1) + 0.1), []
        for x, column in np.argwhere(shares > 0.01):
            low, slot = lows[x, column], clusters.slots[counts.columns[column]]
            bars.append(
                (
                    marks.box(x - 0.4, x + 0.4, low, low + _STRIP * top * shares[x, column]),
                    palette.colour(slot),
                )
            )
        marks.fill(ax, bars)
        for x, code in enumerate(counts.columns[shares.argmax(axis=1)]):
            tag, colour = fit(clusters.tags[code], WIDTH), palette.text_colour(clusters.slots[code])
            if shares[x].max() >= _PURE and width(tag) < 0.82 * wide / count:
                write(ax, x, -0.6 * _STRIP * top, tag, ha="center", color=colour)
    remark(ax, note)


def _layout(tree: Floats, count: int) -> tuple[list[int], list[list[tuple[float, float]]]]:
    """The nodes left `count` merges from the top, from left to right, and the lines that join them."""
    n = len(tree) + 1
    branches: list[int] = []
    links = []

    def place(node: int) -> tuple[float, float]:
        if node < 2 * n - count:
            branches.append(node)
            return len(branches) - 1, 0.0
        first, second, height, _ = tree[node - n]
        left, right = place(int(first)), place(int(second))
        links.append([left, (left[0], height), (right[0], height), right])
        return (left[0] + right[0]) / 2, height

    place(2 * n - 2)
    return branches, links


def _members(tree: Floats, branches: list[int]) -> Integers:
    """Each row's place in `branches`."""
    n = len(tree) + 1
    places, children = {node: place for place, node in enumerate(branches)}, tree[:, :2].astype(int).tolist()
    for merge in reversed(range(n - len(branches))):
        places.update(dict.fromkeys(children[merge], places[n + merge]))
    return np.array([places[row] for row in range(n)])
