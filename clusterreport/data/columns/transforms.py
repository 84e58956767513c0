"""What is done to the features' values: transforms for skew and outliers, and the choice of a scale."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport.data.dataset import Feature
from clusterreport.geometry.metrics import OF_DIFFERENCES
from clusterreport.geometry.space import Geometry
from clusterreport.remarks import Remark

HEAVY_SKEW = 2.0
NOTABLE_SKEW = 0.5  # for segments. A bar of 1 loses generated groups, and one of 0 gains none
ONE_SCALE_COLUMNS = 16  # fewer columns often share their bounds by chance
FAR_OUT = 6.0  # robust standard deviations from the median

# Times the typical size of the values around zero. A smaller unit would tear a normal group there in two:
# with this one, its density dips by 5%.
_ACROSS_ZERO = 4
_FEWEST_ROWS = 20
_SAMPLE_CELLS = 1_000_000
_BLOCK_CELLS = 50_000
_RANK_KNOTS = 1_000
_UNITS_TRIED, _UNIT_ROWS = 25, 20_000
_COMPONENT_NAME = re.compile(r"(pca?|principal[ _]component|truncatedsvd)[ _.]?\d+", re.IGNORECASE)


def _sample(values: Floats, cells: int = _SAMPLE_CELLS) -> Floats:
    """Rows from all along a large table, at golden-ratio steps so that no period in their order shows."""
    count = max(cells // values.shape[1], 1_000)
    if len(values) <= count:
        return values
    return values[np.sort(np.arange(count) * 0.6180339887498949 % 1 * len(values)).astype(int)]


def _graded(sample: Floats, features: Sequence[Feature]) -> Integers:
    """The places of the numeric features that have more than two values."""
    between = ((sample > sample.min(axis=0)) & (sample < sample.max(axis=0))).any(axis=0)
    return np.flatnonzero(between & [feature.kind == "numeric" for feature in features])


def heavy_skews(values: Floats, features: Sequence[Feature]) -> dict[str, float]:
    if len(values) < _FEWEST_ROWS:
        return {}
    sample = _sample(values)
    places = _graded(sample, features)
    ordered = np.sort(sample[:, places], axis=0)
    # One outlier is no skew, so the skew must outlast the loss of the extreme row at each end.
    is_heavy = (np.abs(_skews(ordered)) > HEAVY_SKEW) & (np.abs(_skews(ordered[1:-1])) > HEAVY_SKEW / 2)
    return {
        features[place].name: float(skew)
        for place, skew in zip(places[is_heavy], _skews(ordered[:, is_heavy]), strict=True)
    }


def _skews(columns: Floats) -> Floats:
    centred = columns - columns.mean(axis=0)
    centred /= np.abs(centred).max(axis=0, initial=1e-300)
    squares = centred * centred
    return (squares * centred).mean(axis=0) / squares.mean(axis=0).clip(1e-100) ** 1.5


def count_outliers(values: Floats, features: Sequence[Feature]) -> int:
    if len(values) < _FEWEST_ROWS:
        return 0
    sample = _sample(values)
    places = _graded(sample, features)
    low, lower, median, upper, high = np.percentile(sample, [5, 25, 50, 75, 95], axis=0)
    # Both estimate a normal column's SD. The wider keeps a modest second cluster from counting as outliers.
    spread = np.maximum((upper - lower) / 1.349, (high - low) / 3.29)
    reach = np.full(values.shape[1], np.inf)
    reach[places] = FAR_OUT * np.where(spread > 0, spread, sample.std(axis=0))[places]
    step = _BLOCK_CELLS // values.shape[1] + 1
    blocks = (values[start : start + step] for start in range(0, len(values), step))
    return sum(int((np.abs(block - median) > reach).any(axis=1).sum()) for block in blocks)


def with_transforms(
    features: Sequence[Feature], values: Floats, transform: str, skews: dict[str, float]
) -> list[Feature]:
    """The features with the constants of their transform, none of which ties a result to a column's unit."""
    if transform == "auto" and skews and share_one_scale(values):
        return list(features)
    fitted = []
    for feature, column in zip(features, values.T, strict=True):
        if transform == "auto" and skews.get(feature.name, 0) > 0 and column.min() >= 0:
            # Unlike the plain logarithm, this one also takes a later row's zero.
            logged = replace(feature, log_unit=_log_unit(column))
            skew = _skews(transformed(_sample(column[:, None]), [logged]))[0]
            feature = logged if abs(skew) < skews[feature.name] / 2 else feature
        elif transform == "log" and skews.get(feature.name, 0) > 0:
            unit = 0.0 if column.min() > 0 else _log_unit(column)
            feature = replace(feature, log_unit=unit)
        elif transform == "rank" and feature.kind == "numeric":
            ordered = np.sort(column)
            knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, _RANK_KNOTS).round().astype(int)])
            shares = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / (2 * len(ordered))
            feature = replace(feature, rank_knots=tuple(knots.tolist()), rank_shares=tuple(shares.tolist()))
        fitted.append(feature)
    return fitted


def _log_unit(column: Floats) -> float:
    return float(np.percentile(np.abs(column[column != 0]), 10))


def evening_unit(column: Floats) -> float | None:
    """The `log_unit` that leaves one column least skewed, or None if it has no long right tail.

    A small unit is the plain logarithm, and a large one changes little. No unit evens out a heap of zeros:
    trying to only pushes them away from the smallest amounts, until the column says just "none or some".
    """
    sample = _sample(column, _UNIT_ROWS)
    is_graded = ((sample > sample.min()) & (sample < sample.max())).any()
    if len(sample) < _FEWEST_ROWS or not is_graded or _skews(sample)[0] <= NOTABLE_SKEW:
        return None
    sizes = np.abs(sample[sample != 0])
    units = np.geomspace(np.percentile(sizes, 1) / 10, sizes.max(), _UNITS_TRIED)
    evenest = float(units[np.abs(_skews(np.sign(sample) * np.log1p(np.abs(sample) / units))).argmin()])
    if below := float(np.mean(sample < 0)):
        evenest = max(evenest, _ACROSS_ZERO * float(np.quantile(sizes, below)))
    return max(evenest, _log_unit(sample)) if (sample == 0).any() else evenest


def is_transformed(feature: Feature) -> bool:
    return feature.log_unit is not None or bool(feature.rank_knots)


def transformed(values: Floats, features: Sequence[Feature]) -> Floats:
    """`values` themselves if no feature has a transform, or else a copy. A value with no logarithm is NaN."""
    places = [place for place, feature in enumerate(features) if is_transformed(feature)]
    values = values.copy() if places else values
    for place in places:
        feature, column = features[place], values[:, place]
        if feature.rank_knots:
            ranks = np.interp(column, feature.rank_knots, feature.rank_shares)
            column[:] = np.where(np.isfinite(column), ranks, np.nan)
        elif feature.log_unit:
            column[:] = np.sign(column) * np.log1p(np.abs(column) / feature.log_unit)
        else:
            column[:] = np.log(np.where(column > 0, column, np.nan))
    return values


def choose_geometry(
    values: Matrix, features: tuple[Feature, ...], metric: str, scale: str, own_scaling: bool
) -> tuple[Geometry, Remark]:
    if metric == "precomputed":
        return Geometry("none", metric), Remark("given_distances")
    if metric == "gower":
        return Geometry("none", metric, tuple(feature.kind for feature in features)), Remark("gower")
    why = "asked"
    if scale == "auto":
        why = _reason_to_leave_alone(values, features, metric, own_scaling) or "units"
        why = "one_scale" if why == "units" and share_one_scale(values) else why
        scale = {"units": "standard", "one_scale": "range"}.get(why, "none")
    columns = tuple(feature.name for feature in features)
    return Geometry(scale, metric, columns=columns), Remark("space", (metric, scale, why))


def share_one_scale(values: Floats) -> bool:
    """Many columns between the same bounds, as pixels are. Standardising would inflate the quiet ones."""
    if values.shape[1] < ONE_SCALE_COLUMNS:
        return False
    sample = _sample(values)
    lows, spans = sample.min(axis=0), np.ptp(sample, axis=0)
    return bool(np.mean((lows == lows.min()) & (spans >= 0.9 * spans.max())) >= 0.5)


def _reason_to_leave_alone(
    values: Matrix, features: tuple[Feature, ...], metric: str, own_scaling: bool
) -> str | None:
    if own_scaling:
        return "pipelines"
    if metric not in OF_DIFFERENCES:
        return "metric"
    if sparse.issparse(values):
        return "sparse"
    is_named_so = len(features) > 1 and all(_COMPONENT_NAME.fullmatch(feature.name) for feature in features)
    return "components" if is_named_so or _are_component_scores(values) else None


def _are_component_scores(values: Floats) -> bool:
    """Centred, uncorrelated far beyond what chance allows, and in order of falling variance."""
    rows, width = values.shape
    if not 2 <= width <= rows:
        return False
    # In standard errors. Independent columns pass for every pair in under one table of a thousand.
    tolerance = (1e-3 if width == 2 else 0.1) / np.sqrt(rows)
    spreads = np.sqrt(np.einsum("ij,ij->j", values, values) / rows)
    real = np.flatnonzero(spreads > 1e-10 * spreads[0])  # the last components may be rounding error
    if len(real) < 2 or (np.diff(spreads[real]) > 1e-6 * spreads[real[:-1]]).any():
        return False
    if (np.abs(values.mean(axis=0)[real]) > tolerance * spreads[real]).any():
        return False
    products = (values.T @ values)[np.ix_(real, real)] / rows / np.outer(spreads[real], spreads[real])
    is_uncorrelated = np.abs(products - np.eye(len(real))).max() <= tolerance
    return is_uncorrelated and not _is_designed(values[:, real[:2]] / spreads[real[:2]])


def _is_designed(pair: Floats) -> bool:
    """Grids and mirrored shapes are exactly uncorrelated too, but they repeat themselves."""
    points = pair[:, 0].round(7) + 1j * pair[:, 1].round(7)
    sample = pd.unique(points[:200])
    is_grid = min(len(pd.unique(part)) for part in (sample.real, sample.imag)) < 0.75 * len(sample)
    folded = np.abs(points.real) + 1j * np.abs(points.imag)
    return is_grid or len(pd.unique(folded)) < 0.75 * len(pd.unique(points))
