"""What other supplied partitions do with a candidate's clusters: split them, or hide them in larger ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Integers
from clusterreport.analyses.base import Result
from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.crosstab import cross_counts

OVER_SPLITS, DIVIDES, HIDES = "over-splits", "divides", "hides"
MOST_PARTITIONS = 12  # the nearest in k, since each has its boundaries tested
_COLUMNS = {"partition": object, "k": int, "outcome": object, "cluster": int, "parts": int, "within": int}


@dataclass(frozen=True, repr=False, eq=False)
class ResolutionsResult(Result):
    """How the other supplied partitions differ from a candidate.

    A cluster is part of another if most of its rows are there. `table` has a row per partition and cluster
    of the candidate that it treats differently, coarse to fine:

    - `partition`, `k`: the other partition and its number of clusters.
    - `outcome`: "over-splits" where it cuts the cluster along a boundary that is not real; "divides" where
      it finds only real boundaries within it; "hides" where it puts it with others from which it is distinct.
    - `cluster`: the code of the candidate's cluster.
    - `parts`: how many clusters the other partition makes of it.
    - `within`: the code of the other partition's cluster that hides it, or -1.
    """

    candidate: str
    compared: tuple[str, ...]  # coarse to fine
    table: pd.DataFrame


def resolutions_of(
    candidates: Candidates, candidate: Candidate, boundaries: Callable[[str], BoundariesResult]
) -> ResolutionsResult:
    known = {candidate.name, *candidates.agreeing(candidate.name), *candidate.merged_from}
    others = [one for one in candidates.supplied if one.name not in known and 0 < one.k <= limits.MAX_K]
    if len(candidates.supplied) < 2 or not 0 < candidate.k <= limits.MAX_K:
        others = []
    nearest = sorted(others, key=lambda other: abs(other.k - candidate.k))[:MOST_PARTITIONS]
    others, records = sorted(nearest, key=lambda other: other.k), []
    for other in others:
        counts = cross_counts(candidate.labels, other.labels, (candidate.k + 1, other.k + 1))[:-1, :-1]
        found: list[tuple[str, int, int, int]] = []
        if other.k >= candidate.k:
            found += _splits(_homes(counts.T, other.sizes), boundaries(other.name))
        if other.k <= candidate.k:
            found += _hidden(_homes(counts, candidate.sizes), boundaries(candidate.name))
        records += [(other.name, other.k, *facts) for facts in found]
    table = pd.DataFrame(records, columns=list(_COLUMNS)).astype(_COLUMNS)
    return ResolutionsResult(candidate.name, tuple(other.name for other in others), table)


def _homes(counts: Integers, sizes: Integers) -> dict[int, Integers]:
    """Each column of `counts` that holds most of two or more of its rows, with those."""
    home = np.where(2 * counts.max(axis=1) > sizes, counts.argmax(axis=1), -1)
    shared = np.flatnonzero(np.bincount(home + 1)[1:] > 1)
    return {int(code): np.flatnonzero(home == code) for code in shared}


def _splits(homes: dict[int, Integers], finer: BoundariesResult) -> Iterator[tuple[str, int, int, int]]:
    for cluster, parts in homes.items():
        if len(set(finer.merged_into[parts])) < len(parts):
            yield OVER_SPLITS, cluster, len(parts), -1
        elif _are_told_apart(parts, finer):
            yield DIVIDES, cluster, len(parts), -1


def _hidden(homes: dict[int, Integers], own: BoundariesResult) -> Iterator[tuple[str, int, int, int]]:
    for within, clusters in homes.items():
        if len(set(own.merged_into[clusters])) > 1 and _are_told_apart(clusters, own):
            yield from ((HIDES, int(cluster), 1, within) for cluster in clusters)


def _are_told_apart(codes: Integers, tested: BoundariesResult) -> bool:
    """Not where all that keeps them from being merged is too few rows."""
    among = tested.table["real"][np.isin(tested.pairs, codes).all(axis=1)]
    return bool(among.any() or not among.hasnans)
