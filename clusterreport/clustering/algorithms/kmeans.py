"""k-means by Lloyd's algorithm from greedy k-means++ seeds, built for thousands of small fits."""

from collections.abc import Sequence

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel

STARTS = 10
_SEED_TRIALS = 4
_MAX_STEPS = 300
# A start is given up if this many more steps like its last would not put it ahead. On generated tables,
# that costs under 0.1% of the sum of squares on average, and saves nearly half of the time.
_HORIZON = 4
PATIENT = 20  # for segments: on one cloud, two seeds then agree more often (benchmarks/segments.py clouds)
_TOLERANCE = 1e-4  # of the mean column variance, as in scikit-learn


def _single_precision_frame(coordinates: Floats) -> tuple[Floats, float]:
    """An origin and a unit in which float32 loses nothing that matters, whatever the offsets or outliers."""
    origin = np.median(coordinates[:: 1 + len(coordinates) // 64], axis=0)
    return origin, float(np.sqrt(np.mean(np.square(coordinates - origin)))) or 1.0


def kmeans(
    coordinates: Floats,
    ks: Sequence[int],
    rng: np.random.Generator,
    starts: int = STARTS,
    horizon: int = _HORIZON,
) -> dict[int, Integers]:
    """For each k, the labels with the least within sum of squares over `starts` starts."""
    origin, unit = _single_precision_frame(coordinates)
    rows = np.ascontiguousarray((coordinates - origin) / unit, dtype=np.float32)
    columns = np.ascontiguousarray(rows.T)
    tolerance = _TOLERANCE * float(columns.var(axis=1).mean())
    # The first k seeds of a start serve k clusters, so a fit does not depend on which other k are asked for.
    seeds = _seed_rows(columns, rng.random((max(ks), starts, _SEED_TRIALS)))
    return {k: _best_start(rows, columns, rows[seeds[:, :k]], tolerance, horizon) for k in ks}


@kernel
def _seed_rows(columns: Floats, chances: Floats) -> Integers:
    k, starts, trials = chances.shape
    n = columns.shape[1]
    seeds = np.empty((starts, k), np.int64)
    closest, trial, best = np.empty(n, np.float32), np.empty(n, np.float32), np.empty(n, np.float32)
    cumulative = np.empty(n)
    for start in range(starts):
        for row in range(n):
            closest[row] = np.inf
        for centre in range(k):
            total = 0.0
            for row in range(n):
                total += closest[row] if centre else 1.0
                cumulative[row] = total
            least = np.inf
            for attempt in range(trials if centre else 1):
                low, high = 0, n - 1
                while low < high:
                    middle = (low + high) // 2
                    if cumulative[middle] > chances[centre, start, attempt] * total:
                        high = middle
                    else:
                        low = middle + 1
                cost = _cost_with(columns, np.int64(low), closest, trial)
                if cost < least:
                    least, seeds[start, centre] = cost, low
                    best, trial = trial, best
            closest, best = best, closest
    return seeds


@kernel
def _cost_with(columns: Floats, seed: np.int64, closest: Floats, out: Floats) -> float:
    for row in range(len(out)):
        out[row] = 0.0
    for column in range(len(columns)):
        values, centre = columns[column], columns[column, seed]
        for row in range(len(out)):
            out[row] += (values[row] - centre) * (values[row] - centre)
    cost = 0.0
    for row in range(len(out)):
        out[row] = out[row] if out[row] < closest[row] else closest[row]
        cost += out[row]
    return cost


@kernel
def _best_start(rows: Floats, columns: Floats, centres: Floats, tolerance: float, horizon: int) -> Integers:
    """The starts race step by step, so that most are given up early."""
    (n, width), (starts, k, _) = rows.shape, centres.shape
    products, lowest = np.empty((k, n), np.float32), np.empty(n, np.float32)
    labels, fresh, moved = np.empty((starts, n), np.int32), np.zeros(n, np.int32), np.empty(n + 1, np.int32)
    # Rows begin in a spare cluster, and only rows that move touch the sums.
    sums, sizes = np.zeros((starts, k + 1, width)), np.zeros((starts, k + 1))
    explained, hopes, shifts = np.zeros(starts), np.empty(starts), np.empty(starts)
    for start in range(starts):
        hopes[start] = shifts[start] = np.inf
        for row in range(n):
            labels[start, row] = k
    leader = 0
    for _ in range(_MAX_STEPS):
        to_beat, is_over = explained[leader], True
        for start in range(starts):
            if hopes[start] < to_beat:
                continue
            np.dot(centres[start], columns, products)
            _closest_centres(products, centres[start], lowest, fresh)
            _move(rows, labels[start], fresh, moved, sums[start], sizes[start])
            was_settled, before = shifts[start] <= tolerance, explained[start]
            shifts[start], explained[start] = _to_means(centres[start], sums[start], sizes[start])
            is_done = was_settled or shifts[start] < 1e-12
            hopes[start] = (
                -1.0 if is_done else explained[start] + horizon * max(explained[start] - before, 0.0)
            )
            leader, is_over = start if explained[start] > explained[leader] else leader, False
        if is_over:
            break
    return labels[leader].copy()


@kernel
def _move(
    rows: Floats, labels: Integers, fresh: Integers, moved: Integers, sums: Floats, sizes: Floats
) -> None:
    count = 0
    for place in range(len(labels)):
        moved[count] = place
        count += labels[place] != fresh[place]
    for entry in range(count):
        row = np.uint32(moved[entry])
        old, new = np.uint32(labels[row]), np.uint32(fresh[row])
        labels[row] = new
        sizes[old] -= 1
        sizes[new] += 1
        for column in range(rows.shape[1]):
            sums[old, column] -= rows[row, column]
            sums[new, column] += rows[row, column]


@kernel
def _to_means(centres: Floats, sums: Floats, sizes: Floats) -> tuple[float, float]:
    """Move the centres. Returns their squared shift, and the sum of squares that they explain."""
    shift = explained = 0.0
    for centre in range(len(centres)):
        for column in range(centres.shape[1] if sizes[centre] else 0):
            mean = sums[centre, column] / sizes[centre]
            shift += (mean - centres[centre, column]) ** 2
            explained += mean * sums[centre, column]
            centres[centre, column] = mean
    return shift, explained


@kernel
def _closest_centres(products: Floats, centres: Floats, lowest: Floats, labels: Integers) -> None:
    for row in range(len(lowest)):
        lowest[row] = np.inf
    for centre in range(len(centres)):
        half_length, label, lanes = np.float32(0.0), np.int32(centre), products[centre]
        for column in range(centres.shape[1]):
            half_length += np.float32(0.5) * centres[centre, column] * centres[centre, column]
        for row in range(len(lowest)):
            cost, before, held = half_length - lanes[row], lowest[row], labels[row]
            labels[row] = label if cost < before else held
            lowest[row] = cost if cost < before else before
