"""Columns with tied values. Ratings, counts and yes/no columns have gaps, and those gaps are no clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.clustering.sizes import min_cluster_size

FEW_LEVELS = 7
_LONGEST_SCALE = 10
_CLEAR_DIP = 3.0  # standard errors
_FEWEST_DISTINCT = 20


@dataclass(frozen=True, eq=False)
class Steps:
    """A column of many tied values, such as counts. Each stands for the stretch of numbers around it."""

    values: Floats
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, values: Floats) -> Steps:
        gaps = np.diff(values)
        below, above = np.append(gaps[0], gaps), np.append(gaps, gaps[-1])
        # A value reaches halfway to the next, unless that gap is far wider than the one on its other side.
        return cls(values, values - np.minimum(below / 2, above), values + np.minimum(above / 2, below))

    def _locate(self, column: Floats) -> tuple[Integers, Flags]:
        step = np.searchsorted(self.highs[:-1], column)
        return step, (self.lows[step] <= column) & (column <= self.highs[step])

    def spread(self, column: Floats, rng: np.random.Generator) -> Floats:
        step, inside = self._locate(column)
        return np.where(
            inside, self.lows[step] + (self.highs - self.lows)[step] * rng.random(len(step)), column
        )

    def snap(self, column: Floats) -> Floats:
        """Round to the column's values. A number in a true gap stays there."""
        step, inside = self._locate(column)
        return np.where(inside, self.values[step], column)


@dataclass(frozen=True, eq=False)
class Levels:
    """A column of few values or of categories. However they are spaced, it alone is one group."""

    values: Floats
    shares: Floats  # cumulative, from 0 to 1

    def _locate(self, column: Floats) -> Integers:
        return np.searchsorted((self.values[:-1] + self.values[1:]) / 2, column)

    def spread(self, column: Floats, rng: np.random.Generator) -> Floats:
        """Give each level room in proportion to its rows, so that the column comes out flat."""
        level, count = self._locate(column), len(self.values)
        # Two levels cannot make a valley, and equal room keeps a rare one distinct.
        edges = self.shares if count > 2 else np.array([0, 0.5, 1])
        places = edges[level] + np.diff(edges)[level] * rng.random(len(level))
        return self.values[0] + np.ptp(self.values) * (places * count - 0.5) / (count - 1)

    def snap(self, column: Floats) -> Floats:
        return self.values[self._locate(column)]

    def cut(self, scores: Floats) -> Floats:
        """Levels in their true shares, from standard normal scores."""
        return self.values[np.searchsorted(ndtri(self.shares[1:-1]), scores)]


Ties = dict[int, Steps | Levels]


def ties_of(values: Floats, kinds: tuple[str, ...] = ()) -> Ties:
    ties: Ties = {}
    polarised: Ties = {}
    for number, column in enumerate(values.T):
        distinct, counts = np.unique(column, return_counts=True)
        is_category, is_tied = bool(kinds) and kinds[number] != "numeric", 2 * len(distinct) <= len(column)
        if len(distinct) > 1 and (is_category or (is_tied and len(distinct) <= FEW_LEVELS)):
            ties[number] = Levels(distinct, np.append(0, np.cumsum(counts)) / len(column))
            if not is_category and _is_polarised(distinct, counts):
                polarised[number] = Steps.of(distinct)
        elif len(distinct) > 1 and is_tied:
            ties[number] = Steps.of(distinct)
    # One rating that shuns its middle is a column's habit. In several, the empty middle is evidence.
    return ties | polarised if len(polarised) > 1 else ties


def _is_polarised(values: Floats, counts: Integers) -> bool:
    """Whether some point of a short scale has clearly fewer rows than points on both sides of it."""
    places = np.round((values - values[0]) / np.diff(values).min())
    if places[-1] > _LONGEST_SCALE:
        return False
    roots = np.sqrt(2 * np.bincount(places.astype(int), counts) + 0.75)
    sides = np.minimum(np.maximum.accumulate(roots), np.maximum.accumulate(roots[::-1])[::-1])
    return bool((sides - roots).max() > _CLEAR_DIP)


def without_copies(points: Floats) -> Flags:
    """Which rows to keep so that a copied row counts once. A cluster's worth of equal rows stays a cluster.

    Rows of ratings or counts coincide by chance, so only tables with continuous columns have copies.
    """
    distinct, group, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    if not _FEWEST_DISTINCT <= len(distinct) < len(points):
        return np.ones(len(points), bool)
    continuous = sum(len(np.unique(column)) > 0.9 * len(distinct) for column in distinct.T)
    kept = np.where(counts < min_cluster_size(len(points)), 1, np.ceil(counts / np.median(counts)))
    turn = pd.Series(group).groupby(group).cumcount().to_numpy()
    return (turn < kept[group]) | (continuous < 2)


def without_ties(values: Floats, ties: Ties, rng: np.random.Generator) -> Floats:
    smooth = values.copy() if ties else values
    for number, tied in ties.items():
        smooth[:, number] = tied.spread(values[:, number], rng)
    return smooth
