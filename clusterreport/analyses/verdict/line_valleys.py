"""The structure test's statistic: valleys along straight lines, quick enough for every null draw."""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.clustering.boundaries import NO_VALLEY
from clusterreport.geometry.distances import cluster_means

_BINS_BETWEEN = 24  # between the two centres; as many again lie beyond each
_TUBE = 2.0  # squared radius, in mean squared distances of the pair's rows from the line


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows that are ready for the valleys of many partitions."""

    points: Floats  # centred
    scatter: Floats
    columns: Floats  # in single precision, which is ample for a place among 72 bins

    @classmethod
    def of(cls, points: Floats) -> Cloud:
        centred = points - points.mean(axis=0)
        centred /= np.abs(centred).max() or 1.0
        return cls(centred, centred.T @ centred, centred.astype(np.float32).T)

    def valley_depths(self, labels: Integers, fewest: int) -> Floats:
        """For each pair of clusters: by how many standard errors the emptiest stretch between their centres
        holds fewer rows than an equal stretch on either side of it. Each side needs `fewest` rows.

        The line is Fisher's discriminant. Each row is placed on it as if left out of the fit, or else any
        split of few rows in many columns would show a valley.
        """
        sizes, centres = np.bincount(labels).astype(np.float64), cluster_means(self.points, labels)
        k, width = centres.shape
        within = self.scatter - (centres.T * sizes) @ centres
        # One imagined uncorrelated row per column steadies the covariance of wide tables.
        spreads = within.diagonal().clip(0) / max(1.0, len(labels) - k)
        within.flat[:: width + 1] += width * spreads + 1e-12 * (self.scatter.trace() or 1.0)
        whitener = np.linalg.inv(np.linalg.cholesky(within))
        # Turned so that the leading axes span the centres.
        turn = np.linalg.qr(whitener @ (centres[1:] - centres[0]).T, mode="complete")[0]
        whitener = turn.T @ whitener
        columns = whitener.astype(np.float32) @ self.columns
        return _depths(columns, centres @ whitener.T, labels.astype(np.int64), sizes, fewest)


@kernel
def _depths(columns: Floats, centres: Floats, labels: Integers, sizes: Floats, fewest: int) -> Floats:
    k, n = len(centres), len(labels)
    width, leverages = min(k - 1, len(columns)), np.zeros(n)
    for column in range(len(columns)):
        for row in range(n):
            leverages[row] += (columns[column, row] - centres[np.uint32(labels[row]), column]) ** 2
    depths, along, squared = np.zeros((k, k)), np.empty(n), np.empty(n)
    counts = np.empty((3, 3 * _BINS_BETWEEN + 1))  # of the first cluster, the second, and the rest
    for one in range(k):
        for other in range(one):
            depths[one, other] = depths[other, one] = NO_VALLEY
            length = 0.0
            for row in range(n):
                along[row] = squared[row] = 0.0
            for column in range(width):
                values, start = columns[column], centres[one, column]
                step = centres[other, column] - start
                length += step * step
                for row in range(n):
                    along[row] += (values[row] - start) * step
                    squared[row] += (values[row] - start) ** 2
            if length == 0:
                continue
            off_line = 0.0
            for row in range(n):
                along[row] /= length
                squared[row] -= along[row] ** 2 * length
                off_line += squared[row] * ((labels[row] == one) | (labels[row] == other))
            tube = _TUBE * off_line / (sizes[one] + sizes[other]) + 1e-9 * length
            for place in range(counts.shape[1]):
                counts[0, place] = counts[1, place] = counts[2, place] = 0.0
            # Rows of every cluster count: two cells alone narrow where they meet, even in uniform data.
            for row in range(n):
                if squared[row] > tube:
                    continue
                position, own = along[row], labels[row]
                side = 0 if own == one else 1 if own == other else 2
                if side < 2:
                    outward = position if own == one else 1 - position
                    outward += leverages[row] / (length * max(sizes[own] - 1, 1.0))
                    outward /= max(1 - leverages[row], 0.1)
                    position = outward if own == one else 1 - outward
                if -1 < position < 2:
                    counts[side, 1 + min(int((position + 1) * _BINS_BETWEEN), 3 * _BINS_BETWEEN - 1)] += 1
            depths[one, other] = depths[other, one] = _deepest(counts[0], counts[1], counts[2], fewest)
    return depths


@kernel
def _deepest(before: Floats, after: Floats, totals: Floats, fewest: int) -> float:
    bins = len(totals) - 1
    for place in range(1, bins + 1):
        totals[place] += totals[place - 1] + before[place] + after[place]
        before[place] += before[place - 1]
        after[place] += after[place - 1]
    deepest, fullest_after = NO_VALLEY, np.empty(bins + 2)
    for width in (1, 2, 3, 4, 6, 8, 10, 12, 16):
        # A narrow stretch has more places in which to be empty by chance (Dümbgen and Spokoiny 2001).
        allowance = np.sqrt(2 * np.log(_BINS_BETWEEN / width))
        fullest_after[bins - width + 1] = fullest_before = 0.0
        for start in range(bins - width, -1, -1):
            fullest_after[start] = max(fullest_after[start + 1], after[start + width] - after[start])
        for start in range(width, 2 * _BINS_BETWEEN - width + 1):
            fullest_before = max(fullest_before, before[start] - before[start - width])
            if start >= _BINS_BETWEEN and min(before[start], after[bins] - after[start + width]) >= fewest:
                side = min(fullest_before, fullest_after[start + width])
                # The square root gives a count a standard error of one half, whatever its size.
                inside = totals[start + width] - totals[start]
                deepest = max(deepest, np.sqrt(2 * side + 0.75) - np.sqrt(2 * inside + 0.75) - allowance)
    return deepest
