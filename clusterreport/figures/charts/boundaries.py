"""The groups as nodes, joined by an arc where the boundary between them is not real."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.boundaries.pair import NOT_REAL, REAL, UNTOLD
from clusterreport.errors import NotApplicable
from clusterreport.figures.toolkit import palette
from clusterreport.figures.toolkit.canvas import CONTRAST, MUTED, frame, ink
from clusterreport.figures.toolkit.marks import box, dots, fill, strokes
from clusterreport.figures.toolkit.text import fit_all, write
from clusterreport.figures.view import Clusters, Drawing, View, needed, with_clusters
from clusterreport.findings.boundaries import joined_sets
from clusterreport.findings.wording import count
from clusterreport.state import Results

_MOST_NODES = 64
_ONE_COLUMN = 14  # lines
_LINE, _ARCS, _SIZES = 13, 34, 30  # points: a line's height, and the room left and right of the names
_HEADINGS = {NOT_REAL: "No real boundary: merge", UNTOLD: "Too few rows to tell", REAL: "Distinct"}


@dataclass(frozen=True)
class _Block:
    """Nodes that stay in one column."""

    answer: str
    codes: list[int]


def boundaries(results: Results, view: View) -> Drawing:
    candidate, clusters = with_clusters(results, view)
    tested = needed(results, "boundaries", candidate.name)
    if results.verdict is not None and results.verdict.has_structure is False:
        raise NotApplicable("No clusters were found, so no boundary counts as real.")
    return _graph(tested, clusters)


def by_label(tested: BoundariesResult) -> Drawing:
    return _graph(tested, Clusters.tagged(tested.clusters.index, tested.clusters["rows"]))


def _graph(tested: BoundariesResult, clusters: Clusters) -> Drawing:
    if tested.table.empty:
        raise NotApplicable(f"{tested.candidate} has no boundaries: it does not divide the rows.")
    weakest_first = tested.table.sort_values("separation", kind="stable", na_position="first")
    pairs = tested.pairs[weakest_first.index]
    table = pd.DataFrame(
        {
            "Group": [clusters.label(code) for code in pairs[:, 0]],
            "Neighbour": [clusters.label(code) for code in pairs[:, 1]],
            "Boundary": weakest_first["answer"].to_numpy(),
            "Separation (1 is the bar)": weakest_first["separation"].to_numpy(),
        }
    )
    cuts = tested.pairs[tested.table["answer"] == NOT_REAL]
    alt = (
        f"{count(len(clusters.sizes), 'group')} as nodes, of which {tested.clusters['distinct'].sum()} are "
        f"distinct. {count(len(cuts), 'arc joins', 'arcs join')} those with no real boundary between them."
    )
    return Drawing(table, alt, partial(_draw, _blocks(tested), cuts.tolist(), clusters))


def _blocks(tested: BoundariesResult) -> list[_Block]:
    """The doubtful groups come first, so that any that are left out are distinct."""
    answers, room = tested.clusters["answer"].to_numpy(), _MOST_NODES
    blocks = [_Block(NOT_REAL, codes) for codes in joined_sets(tested)]
    blocks += [_Block(one, [int(code)]) for one in (UNTOLD, REAL) for code in np.flatnonzero(answers == one)]
    shown = []
    for block in blocks:
        if room > 0:
            shown.append(_Block(block.answer, block.codes[:room]))
        room -= len(block.codes)
    return shown


def _columns(blocks: list[_Block]) -> list[list[_Block]]:
    lines = np.cumsum([len(block.codes) + 0.4 * (block.answer == NOT_REAL) for block in blocks])
    if lines[-1] <= _ONE_COLUMN or len(blocks) == 1:
        return [blocks]
    middle = int(np.abs(lines[:-1] - lines[-1] / 2).argmin()) + 1
    return [blocks[:middle], blocks[middle:]]


def _depths(column: list[_Block]) -> tuple[dict[int, float], dict[str, float]]:
    """Points below the top, of each node and of each heading."""
    nodes, headings, depth = dict[int, float](), dict[str, float](), _LINE / 2
    for block in column:
        if block.answer not in headings:
            headings[block.answer] = depth = depth + 4 * bool(headings)
            depth += _LINE + 2
        nodes |= {code: depth + place * _LINE for place, code in enumerate(block.codes)}
        depth += len(block.codes) * _LINE + 5 * (block.answer == NOT_REAL)
    return nodes, headings


def _draw(blocks: list[_Block], cuts: list[list[int]], clusters: Clusters, ax: Axes) -> None:
    columns = _columns(blocks)
    placed = [_depths(column) for column in columns]
    codes = [code for block in blocks for code in block.codes]
    left_out = len(clusters.sizes) - len(codes)
    height = max(max(nodes.values()) for nodes, _ in placed) + _LINE * (1 + bool(left_out))
    whole, _ = frame(ax, height, left=2, right=2, top=2, bottom=0)
    ax.set(xlim=(0, whole), ylim=(height, 0))
    ax.set_axis_off()
    wide = whole / len(columns) - 4 * (len(columns) - 1)
    fitted = fit_all([clusters.label(code) for code in codes], wide - _ARCS - _SIZES - 14)
    names = dict(zip(codes, fitted, strict=True))
    for column, (nodes, headings), left in zip(columns, placed, (0, whole - wide), strict=False):
        x, right = left + _ARCS, left + wide
        sets = [[nodes[code] for code in block.codes] for block in column if block.answer == NOT_REAL]
        bands = [box(left, right, own[0] - _LINE / 2, own[-1] + _LINE / 2) for own in sets]
        fill(ax, [(band, ink(0.06)) for band in bands])
        strokes(
            ax, [_arc(x, nodes[a], nodes[b]) for a, b in cuts if a in nodes and b in nodes], CONTRAST, 1.3
        )
        for answer, depth in headings.items():
            write(ax, left, depth, _HEADINGS[answer], weight="bold")
        write(ax, right, min(headings.values()), "Rows", dx=-3, ha="right", color=ink(MUTED))
        for code, depth in nodes.items():
            slot = clusters.slots[code]
            dots(ax, [x], [depth], palette.colour(slot), 8, palette.marker(slot))
            write(ax, x, depth, names[code], dx=9)
            write(ax, right, depth, f"{clusters.sizes[code]:,}", dx=-3, ha="right", color=ink(MUTED))
    if left_out:
        write(ax, 0, height - _LINE / 2, f"{count(left_out, 'more group')} not drawn.", color=ink(MUTED))


def _arc(x: float, one: float, other: float) -> list[tuple[float, float]]:
    """Half an ellipse to the left of two nodes, the wider the further apart they are."""
    half, turn = abs(other - one) / 2, np.linspace(0, np.pi, 17)
    bulge = (_ARCS - 3) * half / (half + 10)
    return list(zip(x - bulge * np.sin(turn), (one + other) / 2 + half * np.cos(turn), strict=True))
