"""Trees over rows, of which one serves every k; and Ward, average and complete linkage, which grow them."""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel

METHODS = ("ward", "average", "complete")


@dataclass(frozen=True, eq=False)
class Tree:
    """Merge i joins the clusters that hold the two rows `pairs[i]`."""

    pairs: Integers
    heights: Floats

    def ordered(self, order: Integers) -> Tree:
        return Tree(self.pairs[order], self.heights[order])

    def by_height(self) -> Tree:
        return self.ordered(np.argsort(self.heights, kind="stable"))

    def cut(self, k: int) -> Integers:
        """Labels after all merges but the last k - 1."""
        return _components(self.pairs, len(self.pairs) + 1 - k)

    def linkage_matrix(self) -> Floats:
        """The tree in the form that SciPy's `dendrogram` draws."""
        children, sizes = merged_nodes(self.pairs)
        return np.column_stack([children, self.heights, sizes[len(self.pairs) + 1 :]])


@kernel
def singletons(n: int) -> Integers:
    parents = np.empty(n, np.int64)
    for row in range(n):
        parents[row] = row
    return parents


@kernel
def root(parents: Integers, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@kernel
def _components(pairs: Integers, merges: int) -> Integers:
    n = len(pairs) + 1
    parents = singletons(n)
    for merge in range(merges):
        first, second = root(parents, pairs[merge, 0]), root(parents, pairs[merge, 1])
        parents[max(first, second)] = min(first, second)
    labels, count = np.empty(n, np.int32), 0
    for row in range(n):
        top = root(parents, row)
        labels[row] = count if top == row else labels[top]
        count += top == row
    return labels


@kernel
def merged_nodes(pairs: Integers) -> tuple[Integers, Integers]:
    """The two nodes that each merge joins, where merge i makes node n + i, and every node's size."""
    n = len(pairs) + 1
    parents = singletons(2 * n - 1)
    children, sizes = np.empty((n - 1, 2), np.int64), np.empty(2 * n - 1, np.int64)
    for row in range(n):
        sizes[row] = 1
    for merge in range(n - 1):
        first, second = root(parents, pairs[merge, 0]), root(parents, pairs[merge, 1])
        parents[first] = parents[second] = n + merge
        children[merge, 0], children[merge, 1] = first, second
        sizes[n + merge] = sizes[first] + sizes[second]
    return children, sizes


def linkage(distances: Floats, method: str) -> Tree:
    working = np.square(distances) if method == "ward" else distances.copy()
    pairs, heights = _chain(working, METHODS.index(method))
    return Tree(pairs, np.sqrt(heights.clip(0)) if method == "ward" else heights).by_height()


@kernel
def _chain(distances: Floats, method: int) -> tuple[Integers, Floats]:
    n = len(distances)
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    sizes, chain, active = np.empty(n), np.empty(n + 1, np.int64), singletons(n)
    # Writing a column is slow, so a row catches up with later merges only when it is next read.
    current = np.zeros(n, np.int64)
    for row in range(n):
        sizes[row], distances[row, row] = 1.0, np.inf
    length = 0
    for merge in range(n - 1):
        if length == 0:
            chain[0], length = active[0], 1
        while True:
            tip = chain[length - 1]
            _catch_up(distances, tip, pairs, current, merge, sizes)
            lanes = distances[tip]
            closest = chain[length - 2] if length > 1 else active[np.int64(active[0] == tip)]
            least = lanes[closest]
            for entry in range(n - merge):
                if lanes[active[entry]] < least:
                    closest, least = active[entry], lanes[active[entry]]
            if length > 1 and closest == chain[length - 2]:
                break
            chain[length], length = closest, length + 1
        length -= 2
        _catch_up(distances, closest, pairs, current, merge, sizes)
        gone, kept = min(tip, closest), max(tip, closest)
        _lance_williams(distances[gone], distances[kept], sizes[gone], sizes[kept], sizes, least, method)
        pairs[merge, 0], pairs[merge, 1], heights[merge] = gone, kept, least
        sizes[kept], sizes[gone], current[kept] = sizes[kept] + sizes[gone], 0.0, merge + 1
        distances[kept, kept] = np.inf
        place = 0
        while active[place] != gone:
            place += 1
        for entry in range(place, n - merge - 1):
            active[entry] = active[entry + 1]
    return pairs, heights


@kernel
def _catch_up(
    distances: Floats, row: int, pairs: Integers, current: Integers, merges: int, sizes: Floats
) -> None:
    for merge in range(current[row], merges):
        changed = pairs[merge, 1]
        if sizes[changed] > 0:
            distances[row, changed] = distances[changed, row]
    current[row] = merges


@kernel
def _lance_williams(
    gone: Floats, kept: Floats, gone_size: float, kept_size: float, sizes: Floats, height: float, method: int
) -> None:
    both = gone_size + kept_size
    if method == 0:
        for row in range(len(kept)):
            size = sizes[row]
            kept[row] = ((gone_size + size) * gone[row] + (kept_size + size) * kept[row] - size * height) / (
                both + size
            )
    elif method == 1:
        for row in range(len(kept)):
            kept[row] = (gone_size * gone[row] + kept_size * kept[row]) / both
    else:
        for row in range(len(kept)):
            kept[row] = gone[row] if gone[row] > kept[row] else kept[row]
