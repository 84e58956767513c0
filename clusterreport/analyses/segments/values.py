"""Each segment's total, share and mean of a value, with intervals.

Errors are linearised, as in survey statistics (Taylor's method), so the unit of the weights cancels.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from clusterreport._util.numeric import Floats, Integers
from clusterreport.analyses.wilson import wilson_interval

STATISTICS = ("total", "share", "mean")


@dataclass(frozen=True, eq=False)
class _Sums:
    """Per segment and then for all rows, over the rows that have a value."""

    rows: Floats
    weight: Floats  # Σ w
    total: Floats  # Σ w y
    squared_weight: Floats  # Σ w²
    squared_total: Floats  # Σ (w y)²
    squared_residual: Floats  # Σ (w (y - the segment's mean))²
    effective_rows: Floats


def value_table(
    values: Floats, labels: Integers, k: int, weights: Floats | None, alpha: float
) -> pd.DataFrame:
    """A row per segment and a last one for all rows: each of `STATISTICS`, with NAME_low and NAME_high."""
    known = ~np.isnan(values)
    values, labels = values[known], labels[known]
    # A power of two, which loses no digit, keeps the squares of any weights in range.
    unit = 1.0 if weights is None else 2.0 ** np.frexp(weights.max())[1]
    weights = np.ones(len(values)) if weights is None else weights[known] / unit
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        sums = _sums(values, labels, k, weights)
        reach = stdtrit(sums.rows - 1, 1 - alpha / 2) * np.sqrt(sums.rows / (sums.rows - 1))
        mean, share = sums.total / sums.weight, sums.total / (sums.total[-1] or np.nan)
        errors = {
            "total": _total_error(values, labels, weights, sums),
            "share": _share_error(share, sums),
            "mean": np.sqrt(sums.squared_residual) / sums.weight,
        }
        is_amount = bool((values >= 0).all())
        bounds = {
            "total": _bounds(sums.total, reach * errors["total"], "log" if is_amount else "plain"),
            "share": _bounds(share, reach * errors["share"], "logit" if is_amount else "plain"),
            "mean": _bounds(mean, reach * errors["mean"], "log" if is_amount else "plain"),
        }
        if is_rate(values):
            bounds["mean"] = wilson_interval(mean, sums.effective_rows, alpha)
    table = pd.DataFrame()
    for name, estimate in zip(STATISTICS, (sums.total, share, mean), strict=True):
        table[name], table[f"{name}_low"], table[f"{name}_high"] = estimate, *bounds[name]
    table[["total", "total_low", "total_high"]] *= unit
    return table


def is_rate(values: Floats) -> bool:
    """Whether each row says only yes or no, as for churn."""
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def segment_sums(terms: Floats, labels: Integers, k: int) -> Floats:
    """Per segment, and last over all rows, noise included."""
    return np.append(np.bincount(labels + 1, terms, k + 1)[1:], terms.sum())


def _sums(values: Floats, labels: Integers, k: int, weights: Floats) -> _Sums:
    terms = (weights > 0).astype(float), weights, weights * values, weights**2, (weights * values) ** 2
    rows, weight, total, squared_weight, squared_total = (segment_sums(one, labels, k) for one in terms)
    mean = np.nan_to_num(total / weight)
    residual = segment_sums((weights * (values - mean[labels])) ** 2, labels, k)
    residual[-1] = np.square(weights * (values - mean[-1])).sum()
    return _Sums(rows, weight, total, squared_weight, squared_total, residual, weight**2 / squared_weight)


def _total_error(values: Floats, labels: Integers, weights: Floats, sums: _Sums) -> Floats:
    """Which rows fall into the segment is chance too: the total is a mean over all rows, with 0 outside."""
    per_row = sums.total / sums.weight[-1]
    inside = segment_sums((weights * (values - per_row[labels])) ** 2, labels, len(per_row) - 1)
    inside[-1] = sums.squared_residual[-1]
    return np.sqrt(inside + per_row**2 * (sums.squared_weight[-1] - sums.squared_weight).clip(0))


def _share_error(share: Floats, sums: _Sums) -> Floats:
    outside = (sums.squared_total[-1] - sums.squared_total).clip(0)
    return np.sqrt(sums.squared_total * (1 - share) ** 2 + outside * share**2) / abs(sums.total[-1])


def _bounds(estimate: Floats, margin: Floats, scale: str) -> tuple[Floats, Floats]:
    """Amounts are skewed, so their intervals are made on a scale that cannot pass 0, or 1 for a share."""
    if scale == "plain":
        return estimate - margin, estimate + margin
    to_scale, back, slope = (logit, expit, 1 - estimate) if scale == "logit" else (np.log, np.exp, 1.0)
    centre, step = to_scale(estimate), np.where(margin == 0, 0, margin / (estimate * slope))
    return np.minimum(back(centre - step), estimate), np.maximum(back(centre + step), estimate)
