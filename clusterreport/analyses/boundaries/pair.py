"""The test of one boundary, on the rows of its two clusters."""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Floats, Integers
from clusterreport.clustering.boundaries import Nearness, discriminant_places, gap_along_line, valley
from clusterreport.clustering.constants import FAR_APART, FEW_ROWS, REAL_DEPTH, TOO_FEW_ROWS
from clusterreport.geometry.distances import nearest_rows
from clusterreport.geometry.space import Space

REAL, NOT_REAL, UNTOLD = "real", "not real", "too few rows"
SMALLER_ROWS, _LARGER_ROWS = 400, 800  # the most that are tested of either cluster
_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Boundary:
    separation: float  # the valley's depth, where 1 is the bar for a real one
    fall: float  # how many times denser the rows are beside the valley than in it
    apart: float  # along the line that best parts them, in standard deviations of the larger
    rows: int  # of the smaller cluster

    @property
    def answer(self) -> str:
        if self.separation >= 1:
            return REAL
        return UNTOLD if self.rows < (FEW_ROWS if self.apart >= FAR_APART else TOO_FEW_ROWS) else NOT_REAL


def boundary_between(points: Floats, one: Integers, other: Integers) -> Boundary:
    """`one` and `other` are the rows of the two clusters, in random order."""
    smaller, larger = sorted((one, other), key=len)
    if len(smaller) < _FEWEST_ROWS:
        return Boundary(np.nan, np.nan, np.nan, len(smaller))
    kept, facing = _facing_rows(points, smaller, larger)
    pair = points[np.concatenate([kept, facing])]
    is_second = np.arange(len(pair)) >= len(kept)
    by_neighbours = valley(Nearness.of(Space(pair)).margins(is_second), is_second, len(pair), -np.inf)
    places = discriminant_places(pair, is_second)
    depth, fall = max(by_neighbours, gap_along_line(places, is_second))
    apart = (np.median(places[is_second]) - np.median(places[~is_second])) / (places[is_second].std() + 1e-12)
    return Boundary(depth / REAL_DEPTH, float(np.exp(fall)), float(apart), len(smaller))


def _facing_rows(points: Floats, smaller: Integers, larger: Integers) -> tuple[Integers, Integers]:
    """Both are thinned alike, since a step in the share that is kept would look like a valley."""
    share = min(1.0, SMALLER_ROWS / len(smaller))
    smaller, larger = smaller[:SMALLER_ROWS], larger[: round(share * len(larger))]
    if len(larger) > _LARGER_ROWS:
        _, squared = nearest_rows(points[smaller], points[larger])
        larger = larger[np.argpartition(squared, _LARGER_ROWS)[:_LARGER_ROWS]]
    return smaller, larger
