"""Distances between rows, and the nearest rows and cluster centres."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from clusterreport._util.numeric import Floats, Integers, Matrix, kernel
from clusterreport.geometry.metrics import OF_FLAGS

Rows = slice | Integers
Measure = Callable[[Rows], Floats]

# Beyond this many columns a matrix product beats subtracting row from row.
_DIRECT_COLUMNS = 24
# A squared distance this small beside the rows' squared lengths is rounding error of the product.
_CANCELLATION = 1e-14
_GROUPS, _BISECTIONS = 64, 7
_BLOCK_PAIRS = 640_000  # of single-precision products, which stay in the processor's cache
# An iteration that stops at a tolerance, as k-means does, leaves a few rows in a neighbour's cell.
CELL_SHARE = 0.98


def measure(points: Matrix, metric: str) -> Measure:
    """A function from some rows to the (all rows × those rows) matrix of distances."""
    if metric == "precomputed":
        return partial(_looked_up, points)
    is_dense, cosine = not sparse.issparse(points), metric == "cosine"
    if metric in ("euclidean", "cosine"):
        if not is_dense:
            return partial(
                _by_product, points, np.asarray(points.multiply(points).sum(axis=1)).ravel(), cosine
            )
        if points.shape[1] <= _DIRECT_COLUMNS:
            return partial(_directly, _euclidean, (cosine,), np.ascontiguousarray(points))
        centred = points - points.mean(axis=0)
        return partial(_by_product, centred, np.einsum("ij,ij->i", centred, centred), cosine)
    if is_dense and metric in ("gower", "manhattan"):
        return partial(_directly, _manhattan, (), np.ascontiguousarray(points))
    return partial(
        _by_scikit_learn, points > 0 if metric in OF_FLAGS else points, metric, estimates(points, metric)
    )


def estimates(points: Floats, metric: str) -> dict[str, Floats]:
    """What scikit-learn would otherwise estimate anew from each block of rows."""
    if metric == "seuclidean":
        return {"V": points.var(axis=0, ddof=1)}
    return {"VI": np.linalg.pinv(np.atleast_2d(np.cov(points.T)))} if metric == "mahalanobis" else {}


def _looked_up(distances: Floats, rows: Rows) -> Floats:
    return np.array(distances[rows].T, dtype=np.float64, order="C")


def _directly(formula: Callable[..., None], options: tuple[bool, ...], points: Floats, rows: Rows) -> Floats:
    block = np.ascontiguousarray(points[rows].T)
    out = np.empty((len(points), block.shape[1]))  # NumPy asks for large pages, which a kernel does not
    formula(points, block, out, *options)
    return out


def _by_product(points: Matrix, lengths: Floats, cosine: bool, rows: Rows) -> Floats:
    products = points @ points[rows].T
    dense = products.toarray(order="C") if sparse.issparse(products) else products
    return _from_products(dense, lengths, lengths[rows], cosine)


def _by_scikit_learn(points: Matrix, metric: str, options: dict[str, Floats], rows: Rows) -> Floats:
    from sklearn.metrics import pairwise_distances

    return np.ascontiguousarray(
        pairwise_distances(points, points[rows], metric=metric, **options), np.float64
    )


def nearest_rows(known: Floats, others: Floats) -> tuple[Integers, Floats]:
    """For each of `others`, the nearest of the `known` rows and the squared distance to it."""
    origin = np.median(known, axis=0)
    unit = float(np.abs(known - origin).mean()) or 1.0
    known = ((known - origin) / unit).astype(np.float32)
    # One product gives x·y - |y|²/2, whose largest entry is the nearest y.
    targets = np.vstack([known.T, -0.5 * np.square(known).sum(axis=1)])
    found, squared = np.empty(len(others), np.int32), np.empty(len(others), np.float32)
    step = max(128, _BLOCK_PAIRS // max(len(known), known.shape[1]))
    for start in range(0, len(others), step):
        rows = slice(start, start + step)
        block = np.ones((len(others[rows]), len(targets)), np.float32)
        block[:, :-1] = (others[rows] - origin) / unit
        found[rows] = (block @ targets).argmax(axis=1)
        squared[rows] = np.square(block[:, :-1] - known[found[rows]]).sum(axis=1)
    return found, squared * np.float32(unit) ** 2


@kernel
def _euclidean(points: Floats, block: Floats, out: Floats, cosine: bool) -> None:
    width, in_fours = len(block), len(block) - len(block) % 4
    for row in range(len(points)):
        lanes, own = out[row], points[row]
        for lane in range(len(lanes)):
            lanes[lane] = 0.0
        for column in range(0, in_fours, 4):
            a, b, c, d = own[column], own[column + 1], own[column + 2], own[column + 3]
            for lane in range(len(lanes)):
                first = (block[column, lane] - a) ** 2 + (block[column + 1, lane] - b) ** 2
                lanes[lane] += first + (block[column + 2, lane] - c) ** 2 + (block[column + 3, lane] - d) ** 2
        for column in range(in_fours, width):
            value, others = own[column], block[column]
            for lane in range(len(lanes)):
                lanes[lane] += (others[lane] - value) ** 2
        for lane in range(len(lanes)):
            lanes[lane] = 0.5 * lanes[lane] if cosine else np.sqrt(lanes[lane])


@kernel
def _manhattan(points: Floats, block: Floats, out: Floats) -> None:
    for row in range(len(points)):
        lanes = out[row]
        for lane in range(len(lanes)):
            lanes[lane] = 0.0
        for column in range(len(block)):
            value, others = points[row, column], block[column]
            for lane in range(len(lanes)):
                lanes[lane] += abs(others[lane] - value)


@kernel
def _from_products(products: Floats, lengths: Floats, block_lengths: Floats, cosine: bool) -> Floats:
    for row in range(len(products)):
        lanes, length = products[row], lengths[row]
        for lane in range(len(lanes)):
            both = length + block_lengths[lane]
            squared = both - 2.0 * lanes[lane]
            squared = squared if squared > _CANCELLATION * both else 0.0
            lanes[lane] = 0.5 * squared if cosine else np.sqrt(squared)
    return products


@kernel
def nearest(block: Floats, first_row: int, count: int) -> tuple[Integers, Floats]:
    """The `count` nearest other rows, given a line of distances for each row from `first_row` on."""
    width, n = block.shape
    rows, lengths = np.empty((width, count), np.int32), np.empty((width, count))
    groups = min(n, _GROUPS)
    minima, close_lengths = np.empty(groups), np.empty(n + 1)
    close, close_groups = np.empty(n + 1, np.int32), np.empty(groups + 1, np.int32)
    for line in range(width):
        distances = block[line]
        # Each group's minimum is another row, so the smallest count + 1 of them bound the search.
        for group in range(groups):
            minima[group] = distances[group]
        for start in range(groups, n, groups):
            part = distances[start : start + groups]
            for group in range(len(part)):
                minima[group] = part[group] if part[group] < minima[group] else minima[group]
        bound, searched, found = _bound(minima, count), 0, 0
        for group in range(groups):
            close_groups[searched] = group
            searched += minima[group] <= bound
        for start in range(0, n, groups):
            for entry in range(searched):
                row = np.uint32(start + close_groups[entry])
                if row < n:
                    close[found] = row
                    found += distances[row] <= bound
        for entry in range(found):
            close_lengths[entry] = np.inf if close[entry] == first_row + line else distances[close[entry]]
        _keep_smallest(close[:found], close_lengths[:found], bound, rows[line], lengths[line])
    return rows, lengths


@kernel
def _bound(minima: Floats, count: int) -> float:
    """One of the `minima` that more than `count` of them do not exceed, and nearly the least such."""
    low = high = bound = 0.0
    for group in range(len(minima)):
        high = max(high, minima[group])
    for _ in range(_BISECTIONS):
        middle, within = (low + high) / 2, 0
        for group in range(len(minima)):
            within += minima[group] <= middle
        low, high = (low, middle) if within > count else (middle, high)
    for group in range(len(minima)):
        bound = max(bound, minima[group] if minima[group] <= high else 0.0)
    return bound


@kernel
def _keep_smallest(
    rows: Integers, lengths: Floats, bound: float, kept: Integers, kept_lengths: Floats
) -> None:
    """Place each entry by counting those before it, which unlike a sort has no branch to mispredict."""
    tied = 0
    for entry in range(len(rows)):
        length, place = lengths[entry], 0
        tied += length == bound
        if length == bound and tied > len(kept):
            continue
        for other in range(len(rows)):
            place += (lengths[other] < length) | ((lengths[other] == length) & (other < entry))
        if place < len(kept):
            kept[place], kept_lengths[place] = rows[entry], length


def cluster_means(points: Floats, labels: Integers) -> Floats:
    """For labels from 0, each in use."""
    sizes = np.bincount(labels)
    if len(sizes) * len(labels) <= _BLOCK_PAIRS:  # setting up a sparse product would take longer
        return (labels == np.arange(len(sizes))[:, None]) / sizes[:, None] @ points
    return sparse.csc_array((1 / sizes[labels], labels, np.arange(len(labels) + 1))) @ points


def nearest_centre(points: Floats, labels: Integers, others: Floats) -> Integers:
    """Label `others` by the nearest mean of the clusters that `labels` makes of `points`."""
    clusters, codes = np.unique(labels, return_inverse=True)
    centres = cluster_means(points, codes)
    steps = centres - centres[0]
    return clusters[(others @ steps.T - (steps * (centres + centres[0]) / 2).sum(axis=1)).argmax(axis=1)]


def are_cells(points: Floats, labels: Integers, share: float = CELL_SHARE) -> bool:
    """Whether the nearest centre is the rule behind these labels. If not, the nearest row labels others."""
    return bool(labels.min() >= 0 and np.mean(nearest_centre(points, labels, points) == labels) >= share)
