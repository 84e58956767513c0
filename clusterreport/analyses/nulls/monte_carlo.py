"""P-values and thresholds from draws, for statistics where larger is better."""

import math

import numpy as np

from clusterreport._util.numeric import Floats
from clusterreport.clustering.constants import BORDERLINE

_TIE = 1e-9  # relative; a draw that equals the observed value but for rounding is as good


def p_value(observed: Floats | float, draws: Floats) -> Floats:
    """(1 + draws at least as good) / (B + 1), along the first axis. A failed draw, NaN, counts as good."""
    worse = draws < observed * (1 - _TIE * np.sign(observed))
    return np.where(np.isnan(observed), np.nan, 1 - worse.sum(axis=0) / (len(draws) + 1)).round(12)


def threshold(draws: Floats, alpha: float) -> Floats:
    """The draw that a value must beat for p ≤ alpha; infinite if there are too few draws for that."""
    rank = math.floor(alpha * (len(draws) + 1) + 1e-9)
    if rank < 1:
        return np.full(draws.shape[1:], np.inf)
    return np.sort(np.where(np.isnan(draws), np.inf, draws), axis=0)[-rank]


def finite_mean(draws: Floats) -> Floats:
    finite = np.isfinite(draws)
    with np.errstate(invalid="ignore"):
        return np.where(finite, draws, 0.0).sum(axis=0) / finite.sum(axis=0)


def largest_standardised(
    observed: Floats, draws: Floats, least_spread: float = 1e-12
) -> tuple[Floats, Floats]:
    """Standardise each statistic, for one test of their maximum: the data's scores and each draw's largest.

    Each table, the data included, is measured against all the others, which keeps the test exact under the
    null. Without `least_spread`, a statistic that hardly varies would turn any blip into a record.
    """
    pooled = np.vstack([observed, draws])
    deviations, count = pooled - finite_mean(pooled), np.isfinite(pooled).sum(axis=0).clip(2)
    from_others = deviations * count / (count - 1)
    with np.errstate(invalid="ignore"):
        variances = (count * finite_mean(np.square(deviations)) - deviations * from_others) / (count - 1)
    scores = from_others / np.sqrt(np.fmax(variances, least_spread**2))
    return scores[0], scores[1:].max(axis=1)


def draws_for(alpha: float, multiple: int) -> int:
    """Enough draws that the smallest p-value is alpha / `multiple`."""
    return math.ceil(multiple / min(alpha, 0.05) - 1e-9) - 1


def is_settled(observed: float, draws: Floats, alpha: float, in_all: int) -> bool:
    """Whether the rest of `in_all` draws could add nothing to the answer.

    Either so many draws beat the data that its p-value can no longer come near alpha (Besag and Clifford
    1991), or the data lies as far beyond the best draw as that lies beyond the median, with p ≤ alpha / 2.
    """
    if (draws >= observed).sum() >= BORDERLINE * alpha * (in_all + 1):
        return True
    return len(draws) >= draws_for(alpha, 2) and observed > float(2 * draws.max() - np.median(draws))
