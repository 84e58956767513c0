"""How useful each division is as segments, and whether nature made it.

The weights were set on generated groups and clouds, which benchmarks/segments.py draws afresh.
"""

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import generator
from clusterreport.analyses.profiles.profiles import profile
from clusterreport.analyses.stability.resampling import STABLE, StabilityResult
from clusterreport.clustering.algorithms.segment_centres import smallest_segment
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import representative_rows, shares_of
from clusterreport.geometry.distances import cluster_means
from clusterreport.indices.scoring import MIN_COVERAGE

NATURAL, REPRODUCIBLE, CONSTRUCTIVE = "natural", "reproducible", "constructive"
# Standard deviations between two centres. Two equal normal groups that are nearer have a single peak.
TWINS = 2.0
# The halves of one normal group are 2.65 apart, and nearly all generated groups that overlap are this far.
DISTINCT = 3.3
_PER_DEVIATION, _OF_RULES = 0.2, 0.1
_MEASURED_ROWS = 20_000
_MEASURES = ["smallest_share", "explained", "closest_pair", "rule_score"]


def usefulness(
    dataset: Dataset, candidates: Candidates, stability: StabilityResult, seed: int
) -> pd.DataFrame:
    """By candidate, the most useful first: its measures, whether it is `usable`, and its `usefulness`."""
    rows = representative_rows(
        len(dataset.space), dataset.relative_weights, _MEASURED_ROWS, generator(seed, "usefulness")
    )
    sample = dataset.take(rows)
    measured = {
        one.name: _measures(dataset, one, sample, one.take(rows), seed) for one in candidates.distinct
    }
    names = pd.Index(candidates.names, name="candidate")
    table = pd.DataFrame([measured[candidates.original(name)] for name in names], names, _MEASURES)
    is_sound = [_has_no_tiny_part(dataset, one, candidates) for one in candidates]
    table["usable"] = (table["closest_pair"] >= TWINS) & np.array(is_sound)
    reproducibility = stability.table[["jaccard", "weakest_jaccard"]].astype(float).mean(axis=1).fillna(0)
    table["usefulness"] = (
        table["explained"]
        + reproducibility
        + _PER_DEVIATION * (table["closest_pair"].clip(upper=DISTINCT) - DISTINCT)
        + _OF_RULES * table["rule_score"]
    )
    # Where none is usable, the one whose smallest segment is largest comes nearest.
    standing = table["usefulness"].where(table["usable"], table["smallest_share"])
    ranked = table.assign(standing=standing).sort_values(
        ["usable", "standing"], ascending=False, kind="stable"
    )
    return ranked.drop(columns="standing")


def kind_of(is_natural: bool, weakest_jaccard: float) -> str:
    """Dolnicar and Leisch's three kinds. `is_natural` is whether the data's own gaps part the segments."""
    if not weakest_jaccard >= STABLE:
        return CONSTRUCTIVE
    return NATURAL if is_natural else REPRODUCIBLE


def _has_no_tiny_part(dataset: Dataset, candidate: Candidate, candidates: Candidates) -> bool:
    """The user's `min_cluster_size` takes the place of the least share."""
    if candidate.k < 2 or candidate.coverage <= MIN_COVERAGE or candidates.tiny(candidate).any():
        return False
    if candidates.min_cluster_size:
        return True
    return bool(shares_of(candidate.labels, dataset.relative_weights).min() >= smallest_segment(candidate.k))


def _measures(dataset: Dataset, whole: Candidate, sample: Dataset, part: Candidate, seed: int) -> list[float]:
    if not 2 <= part.k <= limits.MAX_K:
        return [np.nan] * len(_MEASURES)
    points, is_placed = sample.space.coordinates, part.labels >= 0
    placed, labels = points[is_placed], part.labels[is_placed]
    centres = cluster_means(placed, labels)
    between = part.sizes @ np.square(centres - placed.mean(axis=0)).sum(axis=1)
    rules = profile(sample, part, seed).table
    f1 = 2 / (1 / rules["precision"] + 1 / rules["recall"])
    return [
        float(shares_of(whole.labels, dataset.relative_weights).min()),
        float(between / (len(points) * points.var(axis=0).sum() or 1.0)),
        closest_pair(placed, labels, centres),
        float(f1.fillna(0).mean()),
    ]


def closest_pair(points: Floats, labels: Integers, centres: Floats) -> float:
    """The least distance between two centres, in their clusters' standard deviations along that line."""
    lines = centres[None] - centres[:, None]
    spreads = np.array([(points[labels == code] @ lines[code].T).var(axis=0) for code in range(len(centres))])
    squares, pairs = np.square(lines).sum(axis=2), np.triu_indices(len(centres), 1)
    pooled = np.sqrt((spreads + spreads.T)[pairs] / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.where(squares[pairs] > 0, squares[pairs] / pooled, 0).min())
