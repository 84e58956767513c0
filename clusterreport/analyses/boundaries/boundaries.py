"""The boundaries of a candidate. Those that are not real are merged, the weakest first, and tested anew."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.process_state import task_conditions
from clusterreport._util.tasks import generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.boundaries.pair import (
    NOT_REAL,
    REAL,
    SMALLER_ROWS,
    UNTOLD,
    Boundary,
    boundary_between,
)
from clusterreport.analyses.nulls.sample import NullSample
from clusterreport.clustering.boundaries import Nearness, neighbouring, without_noise
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.crosstab import from_zero
from clusterreport.data.dataset import Dataset
from clusterreport.errors import NotApplicable
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Space

_POOL_ROWS = 20_000
_CONTACT_ROWS, _CONTACT_ROWS_EACH = 1_500, 10
_IS_REAL = {REAL: True, NOT_REAL: False, UNTOLD: None}
Group = frozenset[int]  # the codes of clusters that have been merged
Pair = tuple[int, int]


@dataclass(frozen=True, repr=False, eq=False)
class BoundariesResult(Result):
    """Which clusters of a candidate are real.

    Attributes
    ----------
    table
        A row per pair of neighbouring clusters: a and b, as `labels()` shows them; real (missing where there
        are too few rows to tell); answer, the same in words; separation (the depth of the valley between
        them; 1 is the bar); and fall (how many times denser the rows are beside the valley than in it).
    clusters
        By label: rows; distinct; merge_with, its neighbour across the weakest boundary that is not real;
        and answer, which is that of its weakest boundary.
    pairs, merged_into
        The table's pairs as codes; and for each code, its code in the merged partition.
    """

    candidate: str
    table: pd.DataFrame
    clusters: pd.DataFrame
    pairs: Integers
    merged_into: Integers

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        return {name: self.table, "distinct_clusters": self.clusters}


def boundaries_of(dataset: Dataset, candidate: Candidate, seed: int) -> BoundariesResult:
    if candidate.k > limits.MAX_K:
        raise NotApplicable(f"No boundaries are tested: {candidate.why_unscored(limits.MAX_K)}.")
    decided: dict[Pair, Boundary] = {}
    merged_into: Integers = np.arange(candidate.k)
    if candidate.k > 1:
        with task_conditions():
            decided, merged_into = _tested(dataset, candidate, generator(seed, "boundaries"))
    pairs = np.array(list(decided), int).reshape(-1, 2)
    table = _pair_table(candidate, pairs, list(decided.values()))
    return BoundariesResult(
        candidate.name, table, _cluster_table(candidate, pairs, table), pairs, merged_into
    )


def _tested(
    dataset: Dataset, candidate: Candidate, rng: np.random.Generator
) -> tuple[dict[Pair, Boundary], Integers]:
    n = len(candidate.labels)
    # One share of every cluster, large enough for the smallest.
    size = max(_POOL_ROWS, SMALLER_ROWS * n // int(candidate.sizes.min()))
    rows = rng.permutation(sample_rows(n, size, rng))
    sample = NullSample.of(dataset, rows)
    points = sample.smooth(sample.values, rng).points
    labels = without_noise(points, candidate.labels[rows])

    @cache
    def between(one: Group, other: Group) -> Boundary:
        return boundary_between(points, *(np.flatnonzero(np.isin(labels, [*side])) for side in (one, other)))

    return _merged_in_turn(_neighbours(points, labels, candidate.k, rng), candidate.k, between)


def _neighbours(points: Floats, labels: Integers, k: int, rng: np.random.Generator) -> list[Pair]:
    rows = sample_rows(len(labels), _CONTACT_ROWS, rng, [labels], _CONTACT_ROWS_EACH)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    space, starts = Space(points[rows]), np.searchsorted(labels[rows], np.arange(k))
    gaps = np.minimum.reduceat(np.minimum.reduceat(space.matrix, starts, axis=0), starts, axis=1)
    # Among clusters that do not touch, the distance decides.
    contacts = Nearness.of(space).contacts(labels[rows], k) - 1e-6 * gaps / (gaps.max() or 1.0)
    return [(int(one), int(other)) for one, other in neighbouring(contacts, np.bincount(labels))]


def _merged_in_turn(
    pairs: list[Pair], k: int, between: Callable[[Group, Group], Boundary]
) -> tuple[dict[Pair, Boundary], Integers]:
    """Each pair with the test that settled it: the one that joined the two, or the last that parted them.

    Two pieces of one cluster may meet only at a corner, with a third between them, so no pair counts alone.
    """
    groups, apart = [frozenset([code]) for code in range(k)], pairs
    decided: dict[Pair, Boundary] = {}
    while apart:
        decided |= {(a, b): between(*sorted((groups[a], groups[b]), key=min)) for a, b in apart}
        cuts = [pair for pair in apart if decided[pair].answer == NOT_REAL]
        if not cuts:
            break
        one, other = min(cuts, key=lambda pair: decided[pair].separation)
        joined = groups[one] | groups[other]
        groups = [joined if code in joined else group for code, group in enumerate(groups)]
        apart = [(a, b) for a, b in apart if groups[a] != groups[b]]
    return decided, from_zero(np.array([min(group) for group in groups]))


def _pair_table(candidate: Candidate, pairs: Integers, found: list[Boundary]) -> pd.DataFrame:
    values = pd.Index(list(candidate.values), tupleize_cols=False)
    return pd.DataFrame(
        {
            "a": values[pairs[:, 0]],
            "b": values[pairs[:, 1]],
            "real": pd.array([_IS_REAL[one.answer] for one in found], "boolean"),
            "answer": pd.array([one.answer for one in found], object),
            "separation": np.array([one.separation for one in found], float),
            "fall": np.array([one.fall for one in found], float),
        }
    )


def _cluster_table(candidate: Candidate, pairs: Integers, table: pd.DataFrame) -> pd.DataFrame:
    answers, partners, sizes = [], [], candidate.sizes
    for code in range(candidate.k):
        own = table[(pairs == code).any(axis=1)]
        cuts = own[own["answer"] == NOT_REAL]
        # Too few rows is a doubt about the smaller cluster, not about its large neighbour.
        is_untold = sizes[pairs[own.index[own["answer"] == UNTOLD]]].min(axis=1) == sizes[code]
        answers.append(NOT_REAL if len(cuts) else UNTOLD if is_untold.any() else REAL)
        partner = pairs[cuts["separation"].idxmin()].sum() - code if len(cuts) else None
        partners.append(None if partner is None else candidate.values[partner])
    index = pd.Index(list(candidate.values), name="cluster", tupleize_cols=False)
    columns = {
        "rows": sizes,
        "distinct": pd.array([_IS_REAL[answer] for answer in answers], "boolean"),
        "merge_with": pd.Series(partners, index, object),
        "answer": pd.array(answers, object),
    }
    return pd.DataFrame(columns, index)
