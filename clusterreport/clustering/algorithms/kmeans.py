"""k-means by Lloyd's algorithm from greedy k-means++ seeds, built for thousands of small fits."""

from collections.abc import Sequence

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel

STARTS = 10
_SEED_TRIALS = 4
_MAX_STEPS = 300
_HORIZON = 20  # a start is given up if this many more steps like its last would not make it the best
_TOLERANCE = 1e-4  # of the mean column variance, as in scikit-learn


def _single_precision_frame(coordinates: Floats) -> tuple[Floats, float]:
    """An origin and a unit in which float32 loses nothing that matters, whatever the offsets or outliers."""
    origin = np.median(coordinates[:: 1 + len(coordinates) // 64], axis=0)
    return origin, float(np.sqrt(np.mean(np.square(coordinates - origin)))) or 1.0


def kmeans(
    coordinates: Floats, ks: Sequence[int], rng: np.random.Generator, starts: int = STARTS
) -> dict[int, Integers]:
    """For each k, the labels with the least within sum of squares over `starts` starts."""
    origin, unit = _single_precision_frame(coordinates)
    rows = np.ascontiguousarray((coordinates - origin) / unit, dtype=np.float32)
    columns = np.ascontiguousarray(rows.T)
    tolerance = _TOLERANCE * float(columns.var(axis=1).mean())
    # The first k seeds of a start serve k clusters, so a fit does not depend on which other k are asked for.
    seeds = _seed_rows(columns, rng.random((max(ks), starts, _SEED_TRIALS)))
    return {k: _best_start(rows, columns, rows[seeds[:, :k]], tolerance) for k in ks}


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
                cost = _cost_with(columns, low, closest, trial)
                if cost < least:
                    least, seeds[start, centre] = cost, low
                    best, trial = trial, best
            closest, best = best, closest
    return seeds


@kernel
def _cost_with(columns: Floats, seed: int, closest: Floats, out: Floats) -> float:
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
def _best_start(rows: Floats, columns: Floats, seeds: Floats, tolerance: float) -> Integers:
    n, width = rows.shape
    k = seeds.shape[1]
    products, lowest = np.empty((k, n), np.float32), np.empty(n, np.float32)
    labels, fresh, best = np.empty(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int32)
    moved = np.empty(n + 1, np.int32)
    most_explained = -1.0
    for start in range(len(seeds)):
        centres = seeds[start]
        # Rows begin in a spare cluster, and only rows that move touch the sums.
        sums, sizes = np.zeros((k + 1, width)), np.zeros(k + 1)
        for row in range(n):
            labels[row] = k
        shift, explained = np.inf, 0.0
        for _ in range(_MAX_STEPS):
            np.dot(centres, columns, products)
            _closest_centres(products, centres, lowest, fresh)
            for entry in range(_differing(labels, fresh, moved)):
                row = moved[entry]
                old, new = labels[row], fresh[row]
                labels[row] = new
                sizes[old] -= 1
                sizes[new] += 1
                for column in range(width):
                    sums[old, column] -= rows[row, column]
                    sums[new, column] += rows[row, column]
            settled = shift <= tolerance
            shift, explained, before = 0.0, 0.0, explained
            for centre in range(k):
                for column in range(width if sizes[centre] else 0):
                    mean = sums[centre, column] / sizes[centre]
                    shift += (mean - centres[centre, column]) ** 2
                    explained += mean * sums[centre, column]
                    centres[centre, column] = mean
            if settled or shift < 1e-12 or explained + _HORIZON * (explained - before) < most_explained:
                break
        if explained > most_explained:
            most_explained = explained
            best, labels = labels, best
    return best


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


@kernel
def _differing(old: Integers, new: Integers, out: Integers) -> int:
    count = 0
    for row in range(len(old)):
        out[count] = row
        count += old[row] != new[row]
    return count
