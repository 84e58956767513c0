"""The score behind the ML rank: whether held-out rows keep their cluster when nudged."""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Floats, Integers
from clusterreport.geometry.space import Space

# A sample keeps ten rows of a small cluster, so each has nine neighbours of its own.
MOST_NUDGES = 9
_LEAST_ROOM = 0.01
_Z_95_ONE_SIDED = 1.645


@dataclass(frozen=True, eq=False)
class Firmness:
    value: float
    by_cluster: Floats  # the share of nudges that leave the prediction right
    influence: Floats  # the rows' parts in the sampling error; their norm is the standard error


def nudges(points: Floats) -> Integers:
    """Per row, the rows it is nudged onto. Moving onto real rows follows the data's shape and density."""
    return Space(points).neighbours[0][:, : min(MOST_NUDGES, round(np.sqrt(len(points)) / 2))]


def firmness(labels: Integers, k: int, predicted: Integers, nudged_to: Integers) -> Firmness:
    """Balanced over the clusters and corrected for chance, for the rows that are not noise."""
    clustered = labels >= 0
    own = labels[clustered]
    landings = nudged_to[clustered]
    kept = predicted[landings] == own[:, None]
    sizes = np.maximum(np.bincount(own, minlength=k), 1)
    by_cluster = np.bincount(own, kept.mean(axis=1), k) / sizes
    # Nudges that start from one row err together, and so do those that land on one row.
    errors = (kept - by_cluster[own, None]) / (sizes[own, None] * (k - 1) * kept.shape[1])
    influence = np.append(
        np.bincount(np.flatnonzero(clustered), errors.sum(axis=1), len(labels)),
        np.bincount(landings.ravel(), errors.ravel(), len(labels)),
    )
    return Firmness(float((by_cluster.sum() - 1) / (k - 1)), by_cluster, influence.astype(float))


def mean_firmness(draws: list[Firmness]) -> Firmness:
    """Over independent sets of rows."""
    by_cluster = np.mean([draw.by_cluster for draw in draws], axis=0)
    influence = np.concatenate([draw.influence for draw in draws]) / len(draws)
    return Firmness(float(np.mean([draw.value for draw in draws])), by_cluster, influence)


def advantage(own: Firmness, coverage: float, baseline: Firmness) -> tuple[float, Floats]:
    """The gain over the baseline, and the parts of its sampling error.

    The plain gain favours large k, whose baseline leaves more room, and the share of that room which is
    taken ties all clean partitions. This is the geometric mean of the two.
    """
    unit = np.sqrt(max(1 - baseline.value, _LEAST_ROOM))
    influence = np.append(coverage * own.influence, baseline.influence)
    return (coverage * own.value - baseline.value) / unit, influence / unit


def tied_ranks(values: Floats, influences: list[Floats]) -> Integers:
    """Competition ranks. A value shares the rank of the leader above it unless clearly lower, row by row."""
    ranks = np.zeros(len(values), int)
    order = np.argsort(-values, kind="stable")
    leader = 0
    for place, entry in enumerate(order):
        error = np.linalg.norm(influences[order[leader]] - influences[entry])
        if values[order[leader]] - values[entry] > _Z_95_ONE_SIDED * error:
            leader = place
        ranks[entry] = leader + 1
    return ranks
