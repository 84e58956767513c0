"""Gaussian mixtures by expectation-maximisation, with modal allocation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel

COVARIANCES = ("spherical", "diag", "tied", "full")
_MAX_STEPS = 100
_TOLERANCE = 1e-3  # on the mean log-likelihood, as in scikit-learn
_HORIZON = 20  # a fit is given up if this many more steps like its last would not make it the best
_NEGLIGIBLE = np.float32(-30)  # a log density ratio; lower ones would lead to slow, subnormal numbers
_RIDGE = 1e-6  # of each column's variance


@dataclass(frozen=True, eq=False)
class Standardised:
    """Rows as standardised float32 columns, with what is needed to treat other rows alike."""

    columns: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, coordinates: Floats) -> Standardised:
        centre, spread = coordinates.mean(axis=0), coordinates.std(axis=0)
        spread = np.where(spread > 0, spread, spread.max() or 1.0)
        return cls(_columns(coordinates, centre, spread), centre, spread)


def _columns(coordinates: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.ascontiguousarray(((coordinates - centre) / spread).T, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Mixture:
    table: Standardised
    covariance: str
    log_likelihood: float
    memberships: Floats  # components × rows
    means: Floats
    whiteners: Floats  # inverse Cholesky factors
    offsets: Floats  # log weight less half the log determinant

    @property
    def criteria(self) -> dict[str, float]:
        """BIC, AIC and AIC3; smaller is better."""
        deviance, count = (
            -2 * self.log_likelihood,
            _n_parameters(len(self.means), self.means.shape[1], self.covariance),
        )
        bic = deviance + count * math.log(self.memberships.shape[1])
        return {"bic": bic, "aic": deviance + 2 * count, "aic3": deviance + 3 * count}

    @property
    def is_degenerate(self) -> bool:
        """A component with too few rows for its covariance has a likelihood that only the ridge bounds."""
        needed = {"full": self.means.shape[1] + 1, "tied": 0}.get(self.covariance, 2)
        return bool(self.memberships.sum(axis=1).min() < needed - 0.5)

    def allocate(self, coordinates: Floats) -> Integers:
        columns = _columns(coordinates, self.table.centre, self.table.spread)
        densities = np.empty((len(self.means), len(coordinates)), np.float32)
        diagonal = self.covariance in ("spherical", "diag")
        scratch = np.empty_like(columns)
        _log_densities(columns, self.means, self.whiteners, self.offsets, diagonal, scratch, densities)
        return densities.argmax(axis=0)


def _n_parameters(k: int, width: int, covariance: str) -> int:
    matrix = width * (width + 1) // 2
    return (
        k
        - 1
        + k * width
        + {"full": k * matrix, "tied": matrix, "diag": k * width, "spherical": k}[covariance]
    )


def fit_mixture(table: Standardised, start: Integers, covariances: Sequence[str]) -> Mixture:
    """Fit one component per cluster of `start`, with the covariance type that has the best BIC."""
    (width, n), k = table.columns.shape, int(start.max()) + 1
    initial = start == np.arange(k)[:, None]
    variances = np.square(table.spread / table.spread.max())
    constant = float(np.log(table.spread).sum()) + 0.5 * width * math.log(2 * math.pi)
    fits, best_bic = [], math.inf
    for covariance in covariances:
        memberships = initial.astype(np.float32)
        to_beat = (_n_parameters(k, width, covariance) * math.log(n) - best_bic) / (2 * n) + constant
        mean, *parameters = _iterate(
            table.columns, memberships, COVARIANCES.index(covariance), variances, to_beat
        )
        fit = Mixture(table, covariance, n * (mean - constant), memberships, *parameters)
        fits.append((fit.is_degenerate, fit.criteria["bic"], fit))
        best_bic = best_bic if fits[-1][0] else min(best_bic, fits[-1][1])
    return min(fits, key=lambda entry: entry[:2])[2]


@kernel
def _iterate(
    columns: Floats, memberships: Floats, form: int, variances: Floats, to_beat: float
) -> tuple[float, Floats, Floats, Floats]:
    k, (width, n) = len(memberships), columns.shape
    means, whiteners = np.empty((k, width), np.float32), np.zeros((k, width, width), np.float32)
    offsets, sizes, covariances = np.empty(k), np.empty(k), np.zeros((k, width, width))
    scratch = np.empty((width + 1, n), np.float32)
    mean, before = 0.0, -np.inf
    for _ in range(_MAX_STEPS):
        _moments(columns, memberships, form < 2, scratch, sizes, means, covariances)
        _constrain(covariances, sizes, form, variances)
        for part in range(k):
            offsets[part] = np.log(sizes[part] / n) + _whiten(covariances[part], form < 2, whiteners[part])
        _log_densities(columns, means, whiteners, offsets, form < 2, scratch, memberships)
        mean = _normalise(memberships)
        if abs(mean - before) < _TOLERANCE or mean + _HORIZON * (mean - before) < to_beat:
            break
        before = mean
    return mean, means, whiteners, offsets


@kernel
def _moments(
    columns: Floats,
    memberships: Floats,
    diagonal: bool,
    scratch: Floats,
    sizes: Floats,
    means: Floats,
    covariances: Floats,
) -> None:
    width, n = columns.shape
    np.dot(memberships, columns.T, means)
    for part in range(len(memberships)):
        weights, size = memberships[part], np.float32(1e-10)
        for row in range(n):
            size += weights[row]
        sizes[part] = size
        for column in range(width):
            means[part, column] /= size
            values, mean = columns[column], means[part, column]
            if diagonal:
                squares = np.float32(0.0)
                for row in range(n):
                    squares += weights[row] * (values[row] - mean) * (values[row] - mean)
                covariances[part, column, column] = squares / size
            else:
                centred, weighted = scratch[column], scratch[width]
                for row in range(n):
                    centred[row] = values[row] - mean
                    weighted[row] = weights[row] * (values[row] - mean)
                for other in range(column + 1):
                    others, products = scratch[other], np.float32(0.0)
                    for row in range(n):
                        products += weighted[row] * others[row]
                    covariances[part, column, other] = products / size


@kernel
def _constrain(covariances: Floats, sizes: Floats, form: int, variances: Floats) -> None:
    k, width, _ = covariances.shape
    if form == 0:  # a sphere in the columns' own units, not in the standardised ones
        for part in range(k):
            pooled = 0.0
            for column in range(width):
                pooled += covariances[part, column, column] * variances[column] / width
            for column in range(width):
                covariances[part, column, column] = pooled / variances[column]
    elif form == 2:
        for column in range(width):
            for other in range(column + 1):
                pooled, total = 0.0, 0.0
                for part in range(k):
                    pooled += sizes[part] * covariances[part, column, other]
                    total += sizes[part]
                for part in range(k):
                    covariances[part, column, other] = pooled / total


@kernel
def _whiten(covariance: Floats, diagonal: bool, whitener: Floats) -> float:
    """Factor `covariance` in place, invert the factor, and return minus half the log determinant."""
    log_scale = 0.0
    for row in range(len(covariance)):
        first = row if diagonal else 0
        for column in range(first, row + 1):
            value = covariance[row, column]
            for inner in range(first, column):
                value -= covariance[row, inner] * covariance[column, inner]
            if column < row:
                covariance[row, column] = value / covariance[column, column]
            else:
                covariance[row, row] = np.sqrt(max(value, 0.0) + _RIDGE)
        log_scale -= np.log(covariance[row, row])
        for column in range(first, row + 1):
            value = 1.0 if column == row else 0.0
            for inner in range(column, row):
                value -= covariance[row, inner] * whitener[inner, column]
            whitener[row, column] = value / covariance[row, row]
    return log_scale


@kernel
def _log_densities(
    columns: Floats,
    means: Floats,
    whiteners: Floats,
    offsets: Floats,
    diagonal: bool,
    scratch: Floats,
    out: Floats,
) -> None:
    width, n = columns.shape
    for part in range(len(means)):
        densities, offset = out[part], np.float32(offsets[part])
        for row in range(n):
            densities[row] = offset
        if not diagonal:
            np.dot(whiteners[part], columns, scratch[:width])
        for column in range(width):
            if diagonal:
                values, mean = columns[column], means[part, column]
                weight = np.float32(0.5) * whiteners[part, column, column] * whiteners[part, column, column]
            else:
                values, mean, weight = scratch[column], np.float32(0.0), np.float32(0.5)
                for other in range(column + 1):
                    mean += whiteners[part, column, other] * means[part, other]
            for row in range(n):
                densities[row] -= weight * (values[row] - mean) * (values[row] - mean)


@kernel
def _normalise(densities: Floats) -> float:
    """Turn log densities into memberships in place, and return the mean log-likelihood."""
    k, n = densities.shape
    top, total = np.empty(n, np.float32), np.zeros(n, np.float32)
    for row in range(n):
        top[row] = densities[0, row]
    for part in range(1, k):
        lanes = densities[part]
        for row in range(n):
            top[row] = lanes[row] if lanes[row] > top[row] else top[row]
    for part in range(k):
        lanes = densities[part]
        for row in range(n):
            lanes[row] = np.exp(max(lanes[row] - top[row], _NEGLIGIBLE))
            total[row] += lanes[row]
    for part in range(k):
        lanes = densities[part]
        for row in range(n):
            lanes[row] /= total[row]
    log_likelihood, product = 0.0, 1.0
    for row in range(n):
        log_likelihood += top[row]
        product *= total[row]
        if product > 1e300:
            log_likelihood, product = log_likelihood + np.log(product), 1.0
    return (log_likelihood + np.log(product)) / n
