"""The test of one boundary, on the rows of its two clusters."""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.clustering.boundaries import Nearness, valley
from clusterreport.clustering.constants import FEW_ROWS, LEAST_THINNING, REAL_DEPTH, SECOND_LOOK, TOO_FEW_ROWS
from clusterreport.geometry.distances import nearest_rows
from clusterreport.geometry.embedding import principal_components
from clusterreport.geometry.space import Space

REAL, NOT_REAL, UNTOLD = "real", "not real", "too few rows"
SMALLER_ROWS, _LARGER_ROWS = 400, 800  # the most that are tested of either cluster
_FEWEST_ROWS = 3
_OTHER_DIRECTIONS = 2  # with one, a curve seen from the side still thins in its middle


@dataclass(frozen=True)
class Boundary:
    separation: float  # the valley's depth, where 1 is the bar for a real one
    fall: float  # how many times denser the rows are beside the valley than in it
    rows: int  # of the smaller cluster

    @property
    def answer(self) -> str:
        if self.separation >= 1:
            return REAL
        thins = self.separation >= LEAST_THINNING
        return UNTOLD if self.rows < (FEW_ROWS if thins else TOO_FEW_ROWS) else NOT_REAL


def boundary_between(points: Floats, one: Integers, other: Integers) -> Boundary:
    """`one` and `other` are the rows of the two clusters, in random order."""
    smaller, larger = sorted((one, other), key=len)
    if len(smaller) < _FEWEST_ROWS:
        return Boundary(np.nan, np.nan, len(smaller))
    kept, facing = _facing_rows(points, smaller, larger)
    pair = points[np.concatenate([kept, facing])]
    is_second = np.arange(len(pair)) >= len(kept)
    # A cut that leaves so few rows on one side had only so many to choose its place among.
    searched = min(len(pair), 2 * len(kept))
    views = [pair] if pair.shape[1] <= 1 + _OTHER_DIRECTIONS else [pair, _side_view(pair, is_second)]
    depth, fall = max(
        valley(Nearness.of(Space(view)).margins(is_second), is_second, searched) for view in views
    )
    return Boundary((depth - SECOND_LOOK) / REAL_DEPTH, float(np.exp(fall)), len(smaller))


def _facing_rows(points: Floats, smaller: Integers, larger: Integers) -> tuple[Integers, Integers]:
    """Both are thinned alike, since a step in the share that is kept would look like a valley."""
    share = min(1.0, SMALLER_ROWS / len(smaller))
    smaller, larger = smaller[:SMALLER_ROWS], larger[: round(share * len(larger))]
    if len(larger) > _LARGER_ROWS:
        _, squared = nearest_rows(points[smaller], points[larger])
        larger = larger[np.argpartition(squared, _LARGER_ROWS)[:_LARGER_ROWS]]
    return smaller, larger


def _side_view(pair: Floats, is_second: Flags) -> Floats:
    """Many columns of noise hide a valley from neighbours. This keeps the direction that best parts the two
    clusters, and the widest others, in which a curved cluster shows its bend."""
    places, direction = _discriminant(pair, is_second)
    across = pair - np.outer(pair @ direction, direction)
    return np.column_stack([places, principal_components(across, _OTHER_DIRECTIONS)])


def _discriminant(pair: Floats, is_second: Flags) -> tuple[Floats, Floats]:
    """Each row's place along Fisher's discriminant, and its direction, by ridge regression.

    A row is placed as if left out of the fit, or any split of few rows in many columns would show a valley.
    """
    spreads = np.where(np.ptp(pair, axis=0) > 0, pair.std(axis=0), np.inf)
    scores, sides = (pair - pair.mean(axis=0)) / spreads, is_second - is_second.mean()
    n, width = scores.shape
    solved = np.linalg.solve(scores.T @ scores + width * np.eye(width), scores.T)
    slopes, leverages = solved @ sides, np.einsum("ij,ji->i", scores, solved) + 1 / n
    length = np.linalg.norm(slopes / spreads) or 1.0
    return (scores @ slopes - leverages * sides) / (1 - leverages) / length, slopes / spreads / length
