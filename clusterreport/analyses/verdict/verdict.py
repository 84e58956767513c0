"""The verdict and its sureness, from the structure test, the recommendation, null draws and resamples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterreport.analyses.base import Result
from clusterreport.analyses.hard import HardResult
from clusterreport.analyses.nulls import monte_carlo
from clusterreport.analyses.segments.usefulness import kind_of
from clusterreport.analyses.stability.resampling import JACCARD_BANDS, STABLE, StabilityResult
from clusterreport.analyses.verdict.recommendation import MOST_RUNNERS_UP, NEARLY_SAME, Recommendation
from clusterreport.analyses.verdict.structure import StructureResult
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.constants import AS_GOOD, LEAST_THINNING, LIKELY, UNLIKELY, USUALLY_WINS
from clusterreport.indices.agreement import adjusted_rand
from clusterreport.remarks import Remark, words_of

SUPPORT_INDICES = ("silhouette", "calinski_harabasz", "wcnn")  # the last sees clusters of any shape
_AS_REPRODUCIBLE = 0.02
_LEAST_SPREAD = 0.005
SURENESS = ("low", "moderate", "high")
type _Row = dict[str, Any]
_DECISIVE = ("dissolves", "not_resampled", "unlikely")


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Result):
    """Whether there are clusters, which candidate is best, and how sure that is.

    Attributes
    ----------
    has_structure, p_value
        Whether the data has clusters; None when it cannot tell, and NaN if no test could be made.
    best, k, supported
        The recommended candidate, its number of clusters, and whether it beats the null. Without structure it
        is the most reproducible division, a convenience and no discovery, and k is 1. For
        aim="segments" it is the most useful division, and k its number of segments, whatever the structure.
    sureness
        "high", "moderate" or "low": how far `best` can be relied on.
    noun
        "cluster" where the evidence backs `best`, and otherwise "group". For aim="segments", "segment".
    kind
        For aim="segments": whether the segments are "natural", "reproducible" or "constructive". Else None.
    runners_up, win_rate
        Distinct partitions that are about as good; the share of resamples that recommend `best`.
    levels
        The real levels of detail, coarse to fine, with `best` among them. Empty without structure.
    doubts
        Per candidate, the codes of what lowers its sureness.
    table
        By candidate: k, eligible, merit (the weight of the evidence, 0 to 1), chance (of being right),
        separation (its weakest boundary; 1 is the bar), separated, gap_inside,
        supported, support_p_value, recommended, runner_up, sureness and noun. For aim="segments" also kind,
        smallest_share, explained, closest_pair, rule_score, usable and usefulness.
    """

    has_structure: bool | None
    p_value: float
    best: str
    k: int
    supported: bool
    sureness: str
    noun: str
    runners_up: tuple[str, ...]
    win_rate: float
    reason: Remark
    obstacle: Remark | None
    doubts: dict[str, tuple[str, ...]]
    table: pd.DataFrame
    levels: tuple[str, ...] = ()
    kind: str | None = None
    left_out: tuple[str, ...] = ()  # not drawn for, so their rows say nothing. The session's verdict has none

    @property
    def rule(self) -> str:
        """How `best` was chosen."""
        return str(self.reason)

    @property
    def withheld(self) -> str | None:
        """Why there is no answer on clusters."""
        return words_of(self.obstacle)

    @property
    def ineligible(self) -> list[str]:
        """The candidates that can be recommended only if there is no other."""
        return list(self.table.index[~self.table["eligible"]])

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        return {"candidates": self.table.rename_axis("candidate")}

    @property
    def _shown(self) -> pd.DataFrame:
        columns = ["usefulness", "smallest_share", "kind"] if self.kind else ["merit", "separation"]
        return self.table.loc[[self.best, *self.runners_up], ["k", *columns]]


def decide(
    candidates: Candidates,
    structure: StructureResult,
    recommendation: Recommendation,
    stability: StabilityResult,
    support: HardResult | None,
    has_cuts: Callable[[str], bool],
) -> Verdict:
    """`support` sets SUPPORT_INDICES against the nulls, where there are clusters.

    `has_cuts` says whether the test of a candidate's boundaries finds one that is not real.
    """
    table = recommendation.table.copy()
    best, runners_up, reason = recommendation.best, recommendation.runners_up, recommendation.reason
    k, win_rate = max(1, candidates[best].k), float(stability.table.at[best, "wins"])
    is_segments = "usefulness" in table
    if structure.has_structure is False and not is_segments:
        best, runners_up = _most_reproducible(candidates, table["eligible"], stability) or (best, ())
        k, win_rate, reason = 1, np.nan, Remark("most_reproducible")
    p_values = (
        {} if support is None else {name: _support(support, candidates, name) for name in candidates.names}
    )
    table["support_p_value"] = pd.Series(p_values, dtype=float)
    table["supported"] = table["support_p_value"] <= structure.alpha
    table["recommended"], table["runner_up"] = table.index == best, table.index.isin(runners_up)
    resampled = stability.table.reindex(table.index)
    rows, replays = table.to_dict("index"), resampled.to_dict("index")
    doubts = {one.name: tuple(_doubts(one, candidates, best, rows, replays[one.name])) for one in candidates}
    for name in table.index[table["supported"]]:
        doubts[name] += _boundary_doubts(
            table.at[name, "separation"], doubts[name], has_cuts, candidates.original(name)
        )
    table["sureness"] = [sureness_of(table.at[name, "supported"], doubts[name]) for name in table.index]
    # A partition can beat the null and still cut a real cluster in two.
    is_cut = np.array([is_overcut(own) for own in doubts.values()])
    table["noun"] = np.where(table["supported"] & ~is_cut, "cluster", "group")
    if is_segments:
        is_natural = table["separated"] & (table["sureness"] != "low")
        jaccards = resampled["weakest_jaccard"]
        table["kind"], table["noun"] = list(map(kind_of, is_natural, jaccards, strict=True)), "segment"
    return Verdict(
        has_structure=structure.has_structure,
        p_value=structure.p_value,
        best=best,
        k=k,
        supported=bool(table.at[best, "supported"]),
        runners_up=runners_up,
        win_rate=win_rate,
        sureness=table.at[best, "sureness"],
        noun=table.at[best, "noun"],
        reason=reason,
        obstacle=structure.obstacle,
        doubts=doubts,
        table=table,
        levels=() if structure.has_structure is False else recommendation.levels or (best,),
        left_out=support.left_out if support else (),
        kind=table.at[best, "kind"] if is_segments else None,
    )


def _most_reproducible(
    candidates: Candidates, eligible: pd.Series, stability: StabilityResult
) -> tuple[str, tuple[str, ...]] | None:
    agreement = (
        stability.table.loc[eligible, "stability"].dropna().sort_values(ascending=False, kind="stable")
    )
    close = agreement.index[agreement >= agreement.max() - _AS_REPRODUCIBLE]
    names = list(dict.fromkeys(map(candidates.original, close)))
    return (names[0], tuple(names[1 : 1 + MOST_RUNNERS_UP])) if names else None


def _support(hard: HardResult, candidates: Candidates, name: str) -> float:
    """One p-value for the best of the indices, under the least favourable null. Noise earns nothing."""
    observed, p_values = hard.observed.loc[name].to_numpy() * candidates[name].coverage, []
    defined = ~np.isnan(observed)
    for by_candidate in hard.draws.values():
        if name not in by_candidate or not defined.any():
            return np.nan
        scores, largest = monte_carlo.largest_standardised(
            observed[defined], by_candidate[name][:, defined], _LEAST_SPREAD
        )
        p_values.append(float(monte_carlo.p_value(float(scores.max()), largest)))
    return max(p_values, default=np.nan)


def _doubts(
    candidate: Candidate, candidates: Candidates, best: str, rows: dict[str, _Row], resampled: _Row
) -> Iterator[str]:
    """`rows` are those of the verdict's table, and `resampled` is the candidate's in that of stability."""
    own, alike = rows[candidate.name], [candidate.name, *candidates.agreeing(candidate.name)]
    ks, is_best = candidates.k_range, best in alike
    is_runner_up = any(rows[name]["runner_up"] for name in alike)
    is_as_good = is_runner_up and (own["separated"] or not rows[best]["separated"])
    if candidate.merged_from:  # it came too late to compete
        is_as_good = own["merit"] >= rows[best]["merit"] - AS_GOOD
    if not (is_best or is_as_good or _are_nearly_same(candidate, candidates[best])):
        yield "outweighed"
    if pd.isna(resampled["weakest_jaccard"]):
        yield "not_resampled"
    elif resampled["weakest_jaccard"] < STABLE:
        yield "dissolves" if resampled["weakest_jaccard"] < JACCARD_BANDS["doubtful"] else "unstable"
    if resampled["wins"] < USUALLY_WINS and len(candidates.competitors) > 1:
        yield "unsettled"
    # Below 2 there is only "no clusters", which the verdict always weighs.
    if (
        is_best
        and ks
        and "usefulness" not in own  # the range of segments is the user's need, not a guess
        and (candidate.asked_k == ks[0] > 2 or candidate.asked_k == (candidates.searched_to or ks[-1]))
    ):
        yield "range_edge"
    if own["gap_inside"]:
        yield "gap_inside"
    if own["chance"] < LIKELY:
        yield "unlikely" if own["chance"] < UNLIKELY else "mixed_evidence"


def _are_nearly_same(one: Candidate, other: Candidate) -> bool:
    return one.k == other.k and adjusted_rand(one.labels, other.labels) >= NEARLY_SAME


def _boundary_doubts(
    separation: float, doubts: tuple[str, ...], has_cuts: Callable[[str], bool], name: str
) -> tuple[str, ...]:
    """Where sureness is low anyway, the estimate that all candidates have stands in for the full test."""
    is_low = any(doubt in _DECISIVE for doubt in doubts)
    if not (separation < 1 if is_low else has_cuts(name)):
        return ()
    return ("dense_boundary",) if separation < LEAST_THINNING else ("unreal_boundary",)


def is_overcut(doubts: tuple[str, ...]) -> bool:
    """A boundary runs through dense rows, or one is not real and another division is favoured."""
    return "dense_boundary" in doubts or {"unreal_boundary", "outweighed"} <= set(doubts)


def sureness_of(is_supported: bool, doubts: tuple[str, ...]) -> str:
    """High, less a step for each doubt."""
    if not is_supported or any(doubt in _DECISIVE for doubt in doubts):
        return "low"
    return SURENESS[max(0, len(SURENESS) - 1 - len(doubts))]
