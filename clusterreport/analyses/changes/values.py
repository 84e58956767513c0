"""Whether a value's mean has changed between two runs, over all rows or in a cluster that continues."""

from collections.abc import Iterator

import numpy as np

from clusterreport._util.numeric import Floats
from clusterreport.analyses.changes.matching import NEW, OLD, Overlay
from clusterreport.analyses.changes.pool import Pool
from clusterreport.analyses.changes.result import Comparison, ValueChange
from clusterreport.analyses.profiles.columns import FEWEST_ROWS
from clusterreport.data.dataset import Dataset


def value_changes(
    comparison: Comparison, datasets: tuple[Dataset, Dataset], pool: Pool, overlay: Overlay
) -> Iterator[ValueChange]:
    """By Welch's test, with the level shared among all the tests (Bonferroni)."""
    parts = {(-1, -1): np.ones(len(pool.rows), bool)}
    for group in comparison.groups if comparison.follows_clusters else ():
        if len(group.previous) == len(group.current) == 1:
            # Only rows on which both partitions agree, or a redrawn border would look like a change.
            old, new = group.previous[0], group.current[0]
            parts[old, new] = (overlay.labels[OLD] == old) & (overlay.labels[NEW] == new)
    for before, now in comparison.shared_worth:
        level = comparison.alpha / (len(parts) * len(comparison.shared_worth))
        values = pool.of_rows(*(dataset.amounts[now.column] for dataset in datasets))
        for (old, new), rows in parts.items():
            sides = (values[rows & side & ~np.isnan(values)] for side in (~pool.is_new, pool.is_new))
            if _direction(level, *sides) * (now.means[new] - before.means[old]) > 0:
                cluster = None if new < 0 else new
                yield ValueChange(now.column, now.is_rate, cluster, before.means[old], now.means[new])


def _direction(level: float, before: Floats, after: Floats) -> float:
    """The sign of a difference in means that exceeds chance, or else 0."""
    from scipy.stats import ttest_ind_from_stats

    if min(len(before), len(after)) < FEWEST_ROWS or np.isclose(before.mean(), after.mean(), atol=0):
        return 0.0
    summaries = [figure for own in (before, after) for figure in (own.mean(), own.std(ddof=1), len(own))]
    is_beyond_chance = ttest_ind_from_stats(*summaries, equal_var=False).pvalue <= level
    return float(np.sign(after.mean() - before.mean()) * is_beyond_chance)
