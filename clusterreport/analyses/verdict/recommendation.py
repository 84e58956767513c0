"""One recommendation from the candidates: the partition on which the evidence weighs most."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.tasks import generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.verdict.judge import Judges
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.constants import AS_GOOD, IN_CONTENTION, NESTED, REAL_DEPTH, RIGHT
from clusterreport.clustering.crosstab import cross_table
from clusterreport.clustering.evidence.panel import as_members
from clusterreport.geometry.sampling import sample_rows
from clusterreport.indices.agreement import adjusted_rand
from clusterreport.remarks import Remark

MOST_RUNNERS_UP = 3
NEARLY_SAME = 0.95  # adjusted Rand index


@dataclass(frozen=True, repr=False, eq=False)
class Recommendation(Result):
    # By candidate: k; eligible (most rows are in two or more clusters of some size); merit (the weight of
    # the evidence, from 0 to 1); chance (of being right); separation (the depth of its weakest boundary,
    # where 1 is the bar for a real one); separated (it clears the bar); gap_inside (a cluster has a real gap
    # within it). For segments, also the columns of `usefulness`.
    table: pd.DataFrame
    best: str
    runners_up: tuple[str, ...]
    reason: Remark
    levels: tuple[str, ...] = ()  # coarse to fine
    rivals: tuple[str, ...] = ()  # close enough to win a resample

    @property
    def rule(self) -> str:
        return str(self.reason)


def recommend(
    judges: Judges, candidates: Candidates, aim: str, useful: pd.DataFrame | None = None
) -> Recommendation:
    """`useful` ranks the candidates as segments, and then decides in place of the evidence."""
    labelings = [one.labels for one in candidates.distinct if one.k <= limits.MAX_K]
    rows, n_rows = judges.usual_rows, len(judges.dataset.space)
    # No cluster may be missing from the sample.
    missed = [
        labels for labels in labelings if len(np.unique(labels[rows])) < labels.max() + 1 + (labels.min() < 0)
    ]
    if missed:
        rows = np.union1d(rows, sample_rows(n_rows, 1, generator(judges.seed, "judged"), missed, 1))
    parts = {one.name: one.take(rows) for one in candidates}
    placed = [candidates.placed_share(one) for one in candidates]
    judge = judges.of(rows, as_members(parts.values(), candidates.methods))
    ranked = judge.ranked(list(parts.values()), aim, placed)
    measured = ranked.index[ranked["separation"].notna()]
    depths = {
        name: judge.landscape.weakest_depth(parts[name]) for name in set(map(candidates.original, measured))
    }
    ranked.loc[measured, "separation"] = [depths[candidates.original(name)] / REAL_DEPTH for name in measured]
    ranked["k"] = pd.Series({one.name: one.k for one in candidates})
    ranked["separated"] = ranked["separation"] >= 1
    columns = ["k", "eligible", "merit", "chance", "separation", "separated", "gap_inside"]
    if useful is not None:
        ranked = useful.join(ranked).assign(standing=useful["usefulness"].where(useful["usable"]))
        columns += list(useful)
    best = candidates.original(ranked.index[0])
    others = ranked[ranked["eligible"]].drop([best, *candidates.same_as], errors="ignore")
    if others.empty:
        reason = Remark("only" if ranked.at[best, "eligible"] else "none")
    else:
        reason = _reason(parts, best, ranked) if aim == "auto" else Remark(aim)
    shortfall = ranked.at[best, "standing"] - others["standing"]
    return Recommendation(
        ranked.loc[candidates.names, columns].rename_axis("candidate"),
        best,
        _runners_up(parts, best, others[shortfall <= AS_GOOD]),
        reason,
        _levels(parts, best, ranked.loc[[best, *others.index]]) if useful is None else (best,),
        _runners_up(parts, best, others[shortfall <= IN_CONTENTION]),
    )


def peaks(table: pd.DataFrame) -> pd.DataFrame:
    """Partitions with real boundaries throughout, that lead the k on either side in merit,
    or whose gaps are clearly wider than those at the next k."""
    leaders = table.sort_values("merit", ascending=False, kind="stable").drop_duplicates("k").sort_values("k")
    merits = leaders["merit"]
    is_peak = (merits >= merits.shift(1, fill_value=0)) & (merits >= merits.shift(-1, fill_value=0))
    is_wider = leaders["gap"] >= leaders["gap"].shift(-1).clip(lower=1) + 1
    return leaders[(is_peak | is_wider) & (leaders["separation"] >= 1)]


def _levels(parts: dict[str, Candidate], best: str, table: pd.DataFrame) -> tuple[str, ...]:
    levels = [parts[best]]
    for name in peaks(table).sort_values("merit", ascending=False).index:
        if all(_are_nested(parts[name], level) for level in levels):
            levels.append(parts[name])
    return tuple(level.name for level in sorted(levels, key=lambda level: level.k))


def _are_nested(one: Candidate, other: Candidate) -> bool:
    coarse, fine = sorted((one, other), key=lambda candidate: candidate.k)
    kept = cross_table(fine.labels, coarse.labels).max(axis=1).sum()
    return coarse.k < fine.k and kept >= NESTED * len(fine.labels)


def _runners_up(parts: dict[str, Candidate], best: str, close: pd.DataFrame) -> tuple[str, ...]:
    """The best rival at each k, the best first."""
    rivals = [
        name for name in close.index if adjusted_rand(parts[best].labels, parts[name].labels) < NEARLY_SAME
    ]
    return tuple(close.loc[rivals].drop_duplicates("k").index[:MOST_RUNNERS_UP])


def _reason(parts: dict[str, Candidate], best: str, table: pd.DataFrame) -> Remark:
    """What can be said for it in a sentence: its boundaries, and who else finds it."""
    own = parts[best]
    makers = {one.algorithm for one in parts.values()} - {None, own.algorithm}
    agreeing = {one.algorithm for one in parts.values() if adjusted_rand(own.labels, one.labels) >= RIGHT}
    facts = bool(table.at[best, "separated"]), bool(table.at[best, "gap_inside"])
    return Remark("weighed", (*facts, len(agreeing & makers), len(makers)))
