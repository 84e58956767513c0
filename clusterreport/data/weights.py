"""What weights mean for samples and shares. Their unit never matters, and equal ones are as good as none."""

from collections.abc import Iterable

import numpy as np

from clusterreport._util.numeric import Floats, Integers
from clusterreport.geometry.sampling import sample_rows

ENOUGH_TO_FIT = 50  # rows that are clustered even where a few of them hold nearly all the weight
_MOST_REPEATED_ROWS, _MOST_REPEATED_CELLS = 20_000, 20_000_000
_REPEATS_PER_ROW = 20  # on average, so that rounding a weight to whole repeats loses little


def relative(weights: Floats | None) -> Floats | None:
    """With a mean of 1, and in single precision, which drops the rounding error that a unit leaves."""
    if weights is None or weights.min() == weights.max():
        return None
    scaled = weights / weights.max()
    return (scaled / scaled.mean()).astype(np.float32).astype(float)


def effective_rows(weights: Floats) -> float:
    """Kish's effective sample size: as many unweighted rows would give a mean as precise."""
    scaled = weights / weights.max()
    return float(scaled.sum() ** 2 / (scaled @ scaled))


def shares_of(labels: Integers, weights: Floats | None) -> Floats:
    """Each cluster's share of all rows, noise included."""
    sums = np.bincount(labels + 1, weights)
    return sums[1:] / sums.sum()


def repeated_rows(weights: Floats, width: int) -> Integers:
    """Each row about as often as its weight says, for fits that take no weights and do not mind copies."""
    size = min(_MOST_REPEATED_ROWS, _REPEATS_PER_ROW * len(weights), _MOST_REPEATED_CELLS // width + 1_000)
    # In a shuffled order, so that no period in the rows' own order meets the even steps.
    order = np.random.default_rng(0).permutation(len(weights))
    reached = weights[order].cumsum()
    return np.sort(order[reached.searchsorted((np.arange(size) + 0.5) / size * reached[-1])])


def weighted_rows(
    weights: Floats, most: int, fewest: int, rng: np.random.Generator, labelings: Iterable[Integers] = ()
) -> Integers:
    """Distinct rows, drawn in proportion to their weight, and no more than the effective number.

    Copies of a row would pass for a cluster. So a row whose chance would exceed 1 is still taken only once.
    A cluster of `labelings` that has no row among them gets its heaviest.
    """
    chances = (min(most, effective_rows(weights)) * weights / weights.sum()).clip(max=1)
    size = min(len(weights), max(fewest, round(chances.sum())))
    with np.errstate(divide="ignore"):
        rows = np.argpartition(rng.random(len(weights)) / weights, size - 1)[:size]  # priority sampling
    for labels in labelings:
        for code in np.flatnonzero(np.bincount(labels[rows] + 1, minlength=labels.max() + 2)[1:] == 0):
            rows = np.append(rows, np.where(labels == code, weights, -1).argmax())
    return np.sort(rows)


def representative_rows(n_rows: int, weights: Floats | None, most: int, rng: np.random.Generator) -> Integers:
    """Up to `most` distinct rows that can be clustered in place of the table."""
    return (
        sample_rows(n_rows, most, rng)
        if weights is None
        else weighted_rows(weights, most, ENOUGH_TO_FIT, rng)
    )
