"""What the pair-based indices need of all partitions, from one blocked pass with no n × n matrix.

A block holds the distances from every row to a few rows, its lanes. Similar partitions form a group, whose
cells are the sets of rows that none of them separates: a block is read once per group, cell by cell, and each
cell's sum, least and greatest distance are then folded into one cluster of each partition.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport._util.tasks import Runner
from clusterreport.geometry.space import BLOCK_ROWS, Space
from clusterreport.indices.summaries.partitions import Partitions, cluster_sums

# The shares depend on the data alone, so sums are added in the same order by any number of workers.
_BLOCKS_PER_SHARE = 8
_MAX_SHARES = 16
_LINKS_HELD = 4_000_000  # by all shares together
SHARED_ABOVE_ROWS = 2_048
# What `tally` leaves per cluster, per row and per pair of clusters.
WIDTH_SUM, OWN_SUM, OTHER_SUM, DIAMETER, SEPARATION = range(5)
WIDTH, NEIGHBOUR, NEAREST_OTHER = range(3)
LINK_SUM, FARTHEST, HAUSDORFF, NEAREST = range(4)

# Sums, minima and maxima lie in one array at fixed offsets, so the compiler sees that they cannot overlap.
_LOW, _HIGH, _SLOTS = BLOCK_ROWS, 2 * BLOCK_ROWS, 3 * BLOCK_ROWS
_FOLD_COST = 3  # of a cell, in rows read
_MAX_CELLS = 4_000


@dataclass(frozen=True, eq=False)
class Pairs:
    """Sums and counts are over ordered pairs of rows, so every pair counts twice."""

    partitions: Partitions
    per_cluster: Floats
    per_row: Floats
    links: Floats
    squares: Floats  # per partition: summed squared distance

    @property
    def widths(self) -> Floats:
        """Partitions × rows: Silhouette widths, NaN for noise."""
        return self.per_row[WIDTH]

    @property
    def neighbouring(self) -> Integers:
        """Partitions × rows: the other cluster that is nearest on average, -1 for noise."""
        return np.nan_to_num(self.per_row[NEIGHBOUR], nan=-1).astype(np.int16)

    @property
    def nearest_other(self) -> Floats:
        """Partitions × rows: the distance to the nearest row of another cluster, NaN for noise."""
        return self.per_row[NEAREST_OTHER]

    @cached_property
    def silhouettes(self) -> Floats:
        return self.per_cluster[WIDTH_SUM] / np.maximum(self.partitions.masses, 1)

    @property
    def diameters(self) -> Floats:
        return self.per_cluster[DIAMETER]

    @property
    def separations(self) -> Floats:
        return self.per_cluster[SEPARATION]

    @cached_property
    def own_counts(self) -> Floats:
        stack = self.partitions
        return stack.masses**2 - cluster_sums(stack.labels, stack.weights**2, stack.width)

    @cached_property
    def other_counts(self) -> Floats:
        masses = self.partitions.masses
        return masses * (masses.sum(axis=1, keepdims=True) - masses)

    @property
    def own_means(self) -> Floats:
        """Per cluster: the mean distance between its rows, 0 for a single row."""
        return self.per_cluster[OWN_SUM] / np.maximum(self.own_counts, 1)

    @property
    def other_means(self) -> Floats:
        return self.per_cluster[OTHER_SUM] / np.maximum(self.other_counts, 1)

    @cached_property
    def count(self) -> Floats:
        return (self.own_counts + self.other_counts).sum(axis=1)

    @cached_property
    def share_between(self) -> Floats:
        return self.other_counts.sum(axis=1) / self.count

    @cached_property
    def mean_within(self) -> Floats:
        return self.per_cluster[OWN_SUM].sum(axis=1) / self.own_counts.sum(axis=1)

    @cached_property
    def mean_between(self) -> Floats:
        return self.per_cluster[OTHER_SUM].sum(axis=1) / self.other_counts.sum(axis=1)

    @cached_property
    def mean(self) -> Floats:
        return self.mean_within + self.share_between * (self.mean_between - self.mean_within)

    @cached_property
    def deviation(self) -> Floats:
        """The standard deviation of the distances; NaN where they are all the same."""
        variance = self.squares / self.count - self.mean**2
        return np.sqrt(np.where(variance > 1e-12 * self.mean**2, variance, np.nan))

    def link(self, kind: int) -> Floats:
        """Partitions × clusters × clusters, of a kind named in `pair_kernels`."""
        return self.links[kind].reshape(self.partitions.apart.shape)


@dataclass(frozen=True, eq=False)
class _Plan:
    space: Space
    partitions: Partitions
    starts: Integers
    cells: Integers
    order: Integers
    covers: Floats
    link_count: int


def summarise_pairs(space: Space, partitions: Partitions, linkages: bool, runner: Runner | None) -> Pairs:
    starts, cells = group_partitions(partitions.labels, partitions.width)
    order = np.argsort(cells, axis=1, kind="stable").astype(np.uint32)
    covers, cover_of = partitions.covers
    link_count = partitions.width**2 if linkages else 0
    plan = _Plan(space, partitions, starts, cells, order, (covers + 1) * partitions.weights, link_count)
    blocks = list(space.blocks())
    if len(space) <= SHARED_ABOVE_ROWS:
        per_cluster, per_row, links, squares = _pass_over(plan, blocks)
        return Pairs(partitions, per_cluster, per_row, links, squares[cover_of])
    most = np.clip(_LINKS_HELD // max(len(partitions) * link_count, 1), 1, _MAX_SHARES)
    length = max(_BLOCKS_PER_SHARE, -(-len(blocks) // int(most)))
    shares = [blocks[start : start + length] for start in range(0, len(blocks), length)]
    if runner is None:
        parts = [_pass_over(plan, share) for share in shares]
    else:
        parts = runner.map(_pass_over, plan, shares, "Scoring pairs of rows")
    clusters, rows, linked, squared = zip(*parts, strict=True)
    return Pairs(
        partitions,
        _merged(clusters, DIAMETER),
        np.concatenate(rows, axis=2),
        _merged(linked, FARTHEST),
        np.sum(squared, axis=0)[cover_of],
    )


def _merged(parts: tuple[Floats, ...], first_maximum: int) -> Floats:
    """The totals of several shares, which hold sums, then maxima, and last a minimum."""
    total = parts[0].copy()
    for part in parts[1:]:
        total[:first_maximum] += part[:first_maximum]
        total[first_maximum:-1] = np.maximum(total[first_maximum:-1], part[first_maximum:-1])
        total[-1] = np.minimum(total[-1], part[-1])
    return total


def _pass_over(plan: _Plan, blocks: list[slice]) -> tuple[Floats, Floats, Floats, Floats]:
    stack, first = plan.partitions, blocks[0].start
    labels, weights = stack.labels, stack.weights
    per_cluster, links = np.zeros((5, *stack.sizes.shape)), np.zeros((4, len(stack), plan.link_count))
    per_cluster[SEPARATION] = links[NEAREST] = np.inf
    per_row = np.full((3, len(stack), blocks[-1].stop - first), np.nan)
    squares, reach = np.zeros(len(plan.covers)), empty_reach(*stack.sizes.shape)
    for rows in blocks:
        block, start = plan.space.distances_to(rows), rows.start
        fold(block, weights, labels, plan.starts, plan.cells, plan.order, reach)
        tally(
            reach,
            start,
            block.shape[1],
            weights,
            labels,
            stack.masses,
            per_cluster,
            per_row,
            start - first,
            links,
        )
        add_squares(block, start, plan.covers, squares)
    return per_cluster, per_row, links, squares


@kernel
def group_partitions(labels: Integers, width: int) -> tuple[Integers, Integers]:
    """Where each group of consecutive partitions starts, and each row's cell in each group."""
    count, n = labels.shape
    starts, cells = np.zeros(count + 1, np.int64), np.zeros((count, n), np.int16)
    refined = np.zeros(n, np.int64)
    group, cell_count, partition = 0, 1, 0
    while partition < count:
        numbers = np.zeros(cell_count * (width + 1), np.int64)
        found = 0
        for row in range(n):
            key = cells[group, row] * (width + 1) + labels[partition, row] + 1
            if numbers[key] == 0:
                found += 1
                numbers[key] = found
            refined[row] = numbers[key] - 1
        members = partition - starts[group]
        dearer = _FOLD_COST * (found * (members + 1) - cell_count * members - width) > n
        if members and (dearer or found > _MAX_CELLS):
            group, cell_count = group + 1, 1
            starts[group] = partition
        else:
            for row in range(n):
                cells[group, row] = refined[row]
            cell_count, partition = found, partition + 1
    starts[group + 1] = count
    return starts[: group + 2], cells[: group + 1]


@kernel
def fold(
    block: Floats, weights: Floats, labels: Integers, starts: Integers, cells: Integers, order: Integers,
    reach: Floats,
) -> None:  # fmt: skip
    """Fill `reach`, partitions × clusters × slots. `order` lists each group's rows cell by cell."""
    n, lanes = block.shape[0], min(block.shape[1], BLOCK_ROWS)
    cell = np.zeros(_SLOTS)
    for group in range(len(cells)):
        for partition in range(starts[group], starts[group + 1]):
            for cluster in range(reach.shape[1]):
                for lane in range(lanes):
                    reach[partition, cluster, lane] = reach[partition, cluster, _HIGH + lane] = 0.0
                    reach[partition, cluster, _LOW + lane] = np.inf
        end = 0
        while end < n:
            start, first = end, order[group, end]
            while end < n and cells[group, order[group, end]] == cells[group, first]:
                end += 1
            for lane in range(lanes):
                cell[lane] = weights[first] * block[first, lane]
                cell[_LOW + lane] = cell[_HIGH + lane] = block[first, lane]
            # Four rows at a time; past the cell's end its last row is repeated with no weight.
            for at in range(start + 1, end, 4):
                a, b = order[group, at], order[group, min(at + 1, end - 1)]
                c, d = order[group, min(at + 2, end - 1)], order[group, min(at + 3, end - 1)]
                wa, wb, wc, wd = (
                    weights[a],
                    weights[b] * (b != a),
                    weights[c] * (c != b),
                    weights[d] * (d != c),
                )
                for lane in range(lanes):
                    da, db, dc, dd = block[a, lane], block[b, lane], block[c, lane], block[d, lane]
                    cell[lane] += wa * da + wb * db + wc * dc + wd * dd
                    cell[_LOW + lane] = min(cell[_LOW + lane], min(min(da, db), min(dc, dd)))
                    cell[_HIGH + lane] = max(cell[_HIGH + lane], max(max(da, db), max(dc, dd)))
            for partition in range(starts[group], starts[group + 1]):
                cluster = labels[partition, first]
                if cluster >= 0:
                    for lane in range(lanes):
                        low, high = _LOW + lane, _HIGH + lane
                        reach[partition, cluster, lane] += cell[lane]
                        reach[partition, cluster, low] = min(reach[partition, cluster, low], cell[low])
                        reach[partition, cluster, high] = max(reach[partition, cluster, high], cell[high])


def empty_reach(count: int, width: int) -> Floats:
    return np.empty((count, width, _SLOTS))


@kernel
def tally(
    reach: Floats, first_row: int, lanes: int, weights: Floats, labels: Integers, masses: Floats,
    per_cluster: Floats, per_row: Floats, first_place: int, links: Floats,
) -> None:  # fmt: skip
    """Add a folded block to the totals. `links` is empty where nobody needs them."""
    for partition in range(len(labels)):
        for lane in range(lanes):
            own, weight = labels[partition, first_row + lane], weights[first_row + lane]
            if own < 0:
                continue
            neighbour, next_best, nearest, to_others = -1, np.inf, np.inf, 0.0
            for cluster in range(masses.shape[1]):
                if masses[partition, cluster] == 0:
                    break
                total, low = reach[partition, cluster, lane], reach[partition, cluster, _LOW + lane]
                if cluster != own:
                    mean = total / masses[partition, cluster]
                    neighbour = cluster if mean < next_best else neighbour
                    next_best, nearest, to_others = min(next_best, mean), min(nearest, low), to_others + total
                if links.size:
                    at, high = own * masses.shape[1] + cluster, reach[partition, cluster, _HIGH + lane]
                    links[LINK_SUM, partition, at] += weight * total
                    links[FARTHEST, partition, at] = max(links[FARTHEST, partition, at], high)
                    links[HAUSDORFF, partition, at] = max(links[HAUSDORFF, partition, at], low)
                    links[NEAREST, partition, at] = min(links[NEAREST, partition, at], low)
            to_own, fellows = reach[partition, own, lane], masses[partition, own] - weight
            larger = max(to_own / fellows, next_best)
            width = (next_best - to_own / fellows) / larger if fellows > 0.5 and larger > 0 else 0.0
            per_row[WIDTH, partition, first_place + lane] = width
            per_row[NEIGHBOUR, partition, first_place + lane] = neighbour
            per_row[NEAREST_OTHER, partition, first_place + lane] = nearest
            per_cluster[WIDTH_SUM, partition, own] += weight * width
            per_cluster[OWN_SUM, partition, own] += weight * to_own
            per_cluster[OTHER_SUM, partition, own] += weight * to_others
            farthest = reach[partition, own, _HIGH + lane]
            per_cluster[DIAMETER, partition, own] = max(per_cluster[DIAMETER, partition, own], farthest)
            per_cluster[SEPARATION, partition, own] = min(per_cluster[SEPARATION, partition, own], nearest)


@kernel
def add_squares(block: Floats, first_row: int, covers: Floats, squares: Floats) -> None:
    """Add the block's squared distances to `squares`, once for each row of weights in `covers`."""
    sums = np.zeros(block.shape[1])
    for cover in range(len(covers)):
        for row in range(len(block)):
            weight = covers[cover, row]
            for lane in range(len(sums)):
                sums[lane] += weight * block[row, lane] * block[row, lane]
        for lane in range(len(sums)):
            squares[cover] += covers[cover, first_row + lane] * sums[lane]
            sums[lane] = 0.0
