"""What sets a cluster apart from the other rows, on ranks so that skew does not matter."""

import math

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport._util.text import are_years, in_full
from clusterreport.analyses.profiles.columns import FEWEST_ROWS, LEAST_EFFECT, ProfileSample
from clusterreport.analyses.profiles.result import Trait

_MOST_LEADING, _MOST_OTHERS = 5, 3
_LOW_MARKER = 0.5  # what the lack of a marker counts for, beside having one
_CHANCE = 0.05


def effects(sample: ProfileSample, k: int) -> tuple[Floats, Flags]:
    """Clusters × columns: Cliff's delta against the other rows, and whether it is worth telling."""
    sums = np.zeros((4, len(sample.columns), k + 1))
    _rank_sums(sample.order, sample.ascending, sample.n_present, sample.labels + 1, sample.weights, sums)
    count, weight, rank, _ = sums[:, :, 1:].transpose(0, 2, 1)
    all_count, all_weight, _, all_squares = sums.sum(axis=2)
    enough = np.minimum(count, all_count - count) >= FEWEST_ROWS
    with np.errstate(divide="ignore", invalid="ignore"):
        delta = np.where(enough, rank / (weight * (all_weight - weight)), np.nan)
        variance = all_squares / all_weight**3 * (1 / count + 1 / (all_count - count))
    # With many columns and few rows, some differ by chance: ask for more than the largest such difference.
    by_chance = np.sqrt(2 * np.log(max(sample.n_searched, 1) / _CHANCE) * variance * sample.design_effect)
    return delta.clip(-1, 1), np.abs(delta) >= by_chance.clip(LEAST_EFFECT, 0.9)


@kernel
def _rank_sums(
    order: Integers, ascending: Floats, n_present: Integers, groups: Integers, weights: Floats, sums: Floats
) -> None:
    """Per column and group: rows, weight, and weighted sums of the centred rank and its square."""
    for column in range(len(order)):
        rows, values, present = order[column], ascending[column], n_present[column]
        below, above = 0.0, 0.0
        for place in range(present):
            above += weights[rows[place]]
        start = 0
        while start < present:
            stop, tied = start, 0.0
            while stop < present and values[stop] == values[start]:
                tied += weights[rows[stop]]
                stop += 1
            above -= tied
            for place in range(start, stop):
                group, weight = groups[rows[place]], weights[rows[place]]
                sums[0, column, group] += 1
                sums[1, column, group] += weight
                sums[2, column, group] += weight * (below - above)
                sums[3, column, group] += weight * (below - above) ** 2
            below += tied
            start = stop


def traits(sample: ProfileSample, cluster: int, effect: Floats, telling: Flags) -> tuple[Trait, ...]:
    """The strongest traits, one per column. Of two opposite levels, the one that the cluster has is told."""
    numbers = np.flatnonzero(telling)
    room = {True: _MOST_LEADING, False: _MOST_OTHERS}
    is_lacking = (effect < 0) & np.array([column.is_marker for column in sample.columns], bool)
    strength = np.abs(effect) * np.where(is_lacking, _LOW_MARKER, 1)
    found: dict[str, Trait] = {}
    for number in numbers[np.lexsort((effect[numbers] < 0, -strength[numbers].round(9)))]:
        column = sample.columns[number]
        if room[column.leads] and column.name not in found:
            room[column.leads] -= 1
            found[column.name] = trait(sample, cluster, number, float(effect[number]))
    return tuple(found.values())


def trait(sample: ProfileSample, cluster: int, number: int, effect: float) -> Trait:
    column, present = sample.columns[number], sample.n_present[number]
    rows, values = sample.order[number, :present], sample.ascending[number, :present]
    weights = sample.weights[rows]
    own = weights * (sample.labels[rows] == cluster)
    sides, level = (own, weights - own), column.level
    if level is None:
        in_years = are_years(values[0], values[-1])
        inside, outside = (weighted_median(values, side) for side in sides)
        if inside != outside:
            inside, outside = _rounded(inside, outside), _rounded(outside, inside)
            return Trait(
                column.name, column.clustered, None, "median", inside, outside, effect, in_years=in_years
            )
        # Most rows are tied, often at 0, so the difference is in how many leave that value.
        above, below = values > inside, values < inside
        is_up = weights @ above >= weights @ below
        level, values = (
            f"{'above' if is_up else 'below'} {in_full(inside, in_years)}",
            (above if is_up else below).astype(float),
        )
    inside, outside = (round(float(side @ values / side.sum()), 3) for side in sides)
    numeric = column.level is None
    return Trait(column.name, column.clustered, level, "share", inside, outside, effect, numeric)


def weighted_median(ascending: Floats, weights: Floats) -> float:
    reached = weights.cumsum()
    half = reached[-1] / 2
    return float(ascending[reached.searchsorted(half)] + ascending[reached.searchsorted(half, "right")]) / 2


def _rounded(value: float, other: float) -> float:
    """To three significant digits, or to more where that would hide the difference from `other`."""
    digits = 2 - math.floor(math.log10(abs(value) or 1))
    return round(value, max(digits, -math.floor(math.log10(abs(value - other) / 2))))
