"""Agreement between two labellings of the same rows."""

import numpy as np
from scipy import sparse

from clusterreport._util.numeric import Floats, Integers, kernel

EXTERNAL_INDICES = (
    "rand",
    "adjusted_rand",
    "jaccard",
    "fowlkes_mallows",
    "pair_precision",
    "pair_recall",
    "pair_f1",
    "phi",
    "mutual_information",
    "normalized_mutual_information",
    "adjusted_mutual_information",
    "homogeneity",
    "completeness",
    "variation_of_information",
    "purity",
    "matched_accuracy",
)
_MAX_MATCHED_CELLS = 4_000_000


def external_indices(labels: Integers, truth: Integers) -> dict[str, float]:
    """Both are codes from 0. Rows of unknown class (-1) are left out; noise in `labels` is one more group."""
    from sklearn.metrics.cluster import expected_mutual_information

    if truth.min() < 0:
        labels, truth = labels[truth >= 0], truth[truth >= 0]
    if len(truth) < 2:
        return dict.fromkeys(EXTERNAL_INDICES, np.nan)
    classes = int(truth.max()) + 1
    keys = (labels.astype(np.int64) + 1) * classes + truth
    if keys.max() < _MAX_MATCHED_CELLS:
        counts = np.bincount(keys)
        cells, counts = np.flatnonzero(counts), counts[counts > 0]
    else:
        cells, counts = np.unique(keys, return_counts=True)
    groups, kinds = (np.unique(codes, return_inverse=True)[1] for codes in np.divmod(cells, classes))
    margins = [np.bincount(codes, counts).astype(float) for codes in (groups, kinds)]
    chance = expected_mutual_information(sparse.csr_matrix((counts, (groups, kinds))), len(truth))
    with np.errstate(all="ignore"):
        values = (
            _by_pairs(counts.astype(float), *margins)
            | _by_information(counts.astype(float), margins[0], margins[1], chance)
            | _by_matching(groups, kinds, counts)
        )
    return {name: float(values[name]) for name in EXTERNAL_INDICES}


def _by_pairs(cells: Floats, groups: Floats, classes: Floats) -> dict[str, float]:
    both, together, alike, pairs = (
        np.float64((counts * (counts - 1)).sum() / 2) for counts in (cells, groups, classes, cells.sum())
    )
    chance = together * alike / pairs
    return {
        "rand": 1 - (together + alike - 2 * both) / pairs,
        "adjusted_rand": _adjusted_rand(both, together, alike, pairs),
        "jaccard": both / (together + alike - both),
        "fowlkes_mallows": both / np.sqrt(together * alike),
        "pair_precision": both / together,
        "pair_recall": both / alike,
        "pair_f1": 2 * both / (together + alike),
        "phi": pairs * (both - chance) / np.sqrt(together * alike * (pairs - together) * (pairs - alike)),
    }


def _by_information(cells: Floats, groups: Floats, classes: Floats, chance: float) -> dict[str, float]:
    joint, of_groups, of_classes = (
        -(counts / cells.sum() * np.log(counts / cells.sum())).sum() for counts in (cells, groups, classes)
    )
    shared, mean = max(of_groups + of_classes - joint, 0.0), (of_groups + of_classes) / 2
    identical = len(cells) == len(groups) == len(classes)
    return {
        "mutual_information": shared,
        "normalized_mutual_information": 1.0 if identical else shared / mean,
        "adjusted_mutual_information": 1.0 if identical else (shared - chance) / (mean - chance),
        "homogeneity": shared / of_classes if of_classes else 1.0,
        "completeness": shared / of_groups if of_groups else 1.0,
        "variation_of_information": 0.0 if identical else joint - shared,
    }


def _by_matching(groups: Integers, classes: Integers, counts: Integers) -> dict[str, float]:
    from scipy.optimize import linear_sum_assignment

    shape = int(groups.max()) + 1, int(classes.max()) + 1
    commonest, matched = np.zeros(shape[0]), np.nan
    np.maximum.at(commonest, groups, counts)
    if shape[0] * shape[1] <= _MAX_MATCHED_CELLS:
        table = np.zeros(shape)
        table[groups, classes] = counts
        matched = table[linear_sum_assignment(table, maximize=True)].sum()
    return {"purity": commonest.sum() / counts.sum(), "matched_accuracy": matched / counts.sum()}


def overlap(own: Integers, k: int, other: Integers) -> tuple[float, Floats, Floats]:
    """The adjusted Rand index; each of the k clusters' best Jaccard similarity, NaN for one with no rows;
    and for each row, 1 if it is in the best match of its cluster. Noise is one more group, but no match.
    """
    return _overlap(own.astype(np.int64), k, other.astype(np.int64))


@kernel
def _overlap(own: Integers, k: int, other: Integers) -> tuple[float, Floats, Floats]:
    n, groups = len(own), 0
    for row in range(n):
        groups = max(groups, other[row] + 1)
    cells, sizes, other_sizes = np.zeros((k + 1, groups + 1)), np.zeros(k + 1), np.zeros(groups + 1)
    together = together_here = together_there = 0.0
    for row in range(n):
        together += cells[own[row], other[row]]
        together_here += sizes[own[row]]
        together_there += other_sizes[other[row]]
        cells[own[row], other[row]] += 1
        sizes[own[row]] += 1
        other_sizes[other[row]] += 1
    jaccards, matches, stays = np.zeros(k), np.empty(k + 1, np.int64), np.empty(n)
    matches[k] = -1
    for cluster in range(k):
        matches[cluster] = -2
        for group in range(groups):
            shared = cells[cluster, group]
            jaccard = shared / (sizes[cluster] + other_sizes[group] - shared)
            if jaccard > jaccards[cluster]:
                jaccards[cluster], matches[cluster] = jaccard, group
        if sizes[cluster] == 0:
            jaccards[cluster] = np.nan
    for row in range(n):
        stays[row] = other[row] == matches[own[row]]
    return _adjusted_rand(together, together_here, together_there, n * (n - 1) / 2), jaccards, stays


def adjusted_rand(own: Integers, other: Integers) -> float:
    return overlap(own, int(own.max()) + 1, other)[0]


@kernel
def _adjusted_rand(both: float, here: float, there: float, pairs: float) -> float:
    """From the pairs of rows that are together in both labellings, in each, and in all."""
    chance = here * there / pairs
    room = (here + there) / 2 - chance
    return (both - chance) / room if room > 0 else 1.0
