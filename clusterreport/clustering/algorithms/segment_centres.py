"""Fuzzy c-means (Bezdek). Rows near a boundary pull on both centres, so it varies less than k-means."""

from collections.abc import Sequence

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.clustering.algorithms.kmeans import PATIENT, kmeans
from clusterreport.clustering.crosstab import from_zero
from clusterreport.geometry.distances import cluster_means

_MOST_FUZZINESS = 1.5  # fuzzier fits lose the smaller of generated groups
_STARTS = 30  # with k-means' usual 10, two seeds often end in different divisions of one cloud
_MOST_TRIMS = 5
_MAX_STEPS = 200
_TOLERANCE = 1e-5  # of the mean column variance
_NEGLIGIBLE = np.float32(-30)  # a log ratio; lower ones would lead to slow, subnormal numbers


def smallest_segment(k: int) -> float:
    """The least share of the rows that is worth addressing: 5%, or half an even share beyond 10 segments."""
    return min(0.05, 0.5 / k)


def fuzziness(coordinates: Floats) -> float:
    """From d / (d - 2) on, all centres of a round cloud in d dimensions fall together. This stays below."""
    scatter = np.atleast_2d(np.cov(coordinates.T, bias=True))
    dimensions = np.trace(scatter) ** 2 / np.square(scatter).sum() if scatter.any() else 1.0
    return min(_MOST_FUZZINESS, 1 + 2 / dimensions)


def segment_centres(coordinates: Floats, ks: Sequence[int], rng: np.random.Generator) -> dict[int, Floats]:
    """For each k, the centres, started from k-means. Rows too few for a segment get no centre."""
    origin = coordinates.mean(axis=0)
    unit = float(np.sqrt(coordinates.var(axis=0).mean())) or 1.0
    rows = np.ascontiguousarray((coordinates - origin) / unit, dtype=np.float32)
    seed, power, found = rng.integers(2**62), np.float32(fuzziness(rows)), {}
    for k, start in kmeans(rows, ks, rng, _STARTS, PATIENT).items():
        kept, labels = _without_tiny(rows, from_zero(start), k, np.random.default_rng(seed))
        centres = np.ascontiguousarray(cluster_means(kept, labels), np.float32)
        _settle(kept, np.ascontiguousarray(kept.T), centres, power)
        found[k] = origin + unit * centres
    return found


def _without_tiny(rows: Floats, start: Integers, k: int, rng: np.random.Generator) -> tuple[Floats, Integers]:
    """Leave out the rows of tiny clusters and start again, until there are none. Failing that, keep all."""
    kept, labels, fewest = rows, start, smallest_segment(k) * len(rows)
    for _ in range(_MOST_TRIMS):
        is_kept = np.bincount(labels)[labels] >= fewest
        if is_kept.all():
            return kept, labels
        if is_kept.sum() < max(k, len(rows) / 2):
            break
        kept = kept[is_kept]
        labels = from_zero(kmeans(kept, [k], rng, _STARTS, PATIENT)[k])
    return rows, start


@kernel
def _settle(rows: Floats, columns: Floats, centres: Floats, power: np.float32) -> None:
    pulls, sums = np.empty((len(centres), len(rows)), np.float32), np.empty_like(centres)
    for _ in range(_MAX_STEPS):
        _pulls(columns, centres, power, pulls)
        np.dot(pulls, rows, sums)
        shift = 0.0
        for centre in range(len(centres)):
            size, lanes = np.float32(0.0), pulls[centre]
            for row in range(len(rows)):
                size += lanes[row]
            for column in range(len(columns)):
                shift += (sums[centre, column] / size - centres[centre, column]) ** 2
                centres[centre, column] = sums[centre, column] / size
        if shift < _TOLERANCE:
            break


@kernel
def _pulls(columns: Floats, centres: Floats, power: np.float32, out: Floats) -> None:
    """Fill centres × rows with each membership to the `power`."""
    width, n = columns.shape
    least, total = np.empty(n, np.float32), np.zeros(n, np.float32)
    sharpness = np.float32(1 / (power - 1))
    for row in range(n):
        least[row] = np.inf
    for centre in range(len(centres)):
        lanes = out[centre]
        for row in range(n):
            lanes[row] = 1e-12  # a row may lie on a centre
        for column in range(width):
            values, at = columns[column], centres[centre, column]
            for row in range(n):
                lanes[row] += (values[row] - at) * (values[row] - at)
        for row in range(n):
            least[row] = lanes[row] if lanes[row] < least[row] else least[row]
    for centre in range(len(centres)):
        lanes = out[centre]
        for row in range(n):
            lanes[row] = np.exp(max(sharpness * np.log(least[row] / lanes[row]), _NEGLIGIBLE))
            total[row] += lanes[row]
    for centre in range(len(centres)):
        lanes = out[centre]
        for row in range(n):
            lanes[row] = (lanes[row] / total[row]) ** power
