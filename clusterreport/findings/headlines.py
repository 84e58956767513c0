"""What each kind of result says, in the sentence or two that head its table."""

from functools import singledispatch
from math import isnan

from clusterreport.analyses.base import Result
from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.boundaries.pair import REAL, UNTOLD
from clusterreport.analyses.boundaries.resolutions import ResolutionsResult
from clusterreport.analyses.changes.result import VALUE_CHANGED, Comparison
from clusterreport.analyses.changes.trend import Trend
from clusterreport.analyses.gap import GapResult
from clusterreport.analyses.hard import HardResult
from clusterreport.analyses.ml.ranking import MLResult, NoiseCurve
from clusterreport.analyses.profiles.result import Profiles
from clusterreport.analyses.projection import Projection
from clusterreport.analyses.segments.case_rules import CaseRules
from clusterreport.analyses.segments.table import Segments
from clusterreport.analyses.soft.soft import SoftResult
from clusterreport.analyses.stability.columns import ColumnDependence
from clusterreport.analyses.stability.resampling import STABLE, StabilityResult
from clusterreport.analyses.uniformity import HomogeneityResult
from clusterreport.analyses.verdict.recommendation import Recommendation
from clusterreport.analyses.verdict.structure import StructureResult
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.checks import FAILED, NOT_CHECKED, PASSED, CheckResults
from clusterreport.findings.events import events, value_events
from clusterreport.findings.wording import count

EVENTS_IN_HEADLINE = 2
ONLY_A_PICTURE = {
    "user": "The layout that came with the data is only a picture: no test uses it.",
    "t-SNE": "This t-SNE layout is only a picture: it keeps neighbours, and not distances.",
}


@singledispatch
def headline(result: Result) -> str:
    """For a result that has no sentence of its own here."""
    return f"{type(result).__name__} of {count(len(result.tables('')['']), 'row')}."


def structure_answer(test: StructureResult | Verdict) -> str:
    if test.has_structure is None:
        if isnan(test.p_value):
            return "Whether the data has clusters could not be checked."
        return "The test cannot tell whether the data has clusters."
    found = "The data has clusters" if test.has_structure else "No clusters were found"
    return f"{found} (p = {test.p_value:.2g})."


@headline.register
def _structure(test: StructureResult) -> str:
    return " ".join(filter(None, [structure_answer(test), test.withheld]))


@headline.register
def _verdict(verdict: Verdict) -> str:
    answer, best = structure_answer(verdict), verdict.best
    if verdict.kind:
        sureness = f" Sureness that they are the clusters: {verdict.sureness}." * bool(verdict.has_structure)
        segments = count(verdict.k, f"{verdict.kind} segment")
        return f"The most useful division is {best}: {segments}. {answer}{sureness}"
    if verdict.has_structure is None:
        return f"{answer} {verdict.withheld} The best candidate is {best}."
    if not verdict.has_structure:
        return f"{answer} The most reproducible usable division is {best}: a convenience, not a discovery."
    beats = "" if verdict.supported else ", but it does not itself beat the null"
    return (
        f"{answer} The best candidate is {best}, with k = {verdict.k}{beats}. Sureness: {verdict.sureness}."
    )


def change_answer(comparison: Comparison) -> str:
    if comparison.changed:
        told = events(comparison) or ["No single cluster accounts for it."]
        return " ".join(["The data has changed since the previous run.", *told[:EVENTS_IN_HEADLINE]])
    if comparison.unshared:
        return "Whether the data has changed since the previous run was only partly checked."
    if told := value_events(comparison):
        return f"The rows are as in the previous run, but their value has changed. {told[0]}"
    if comparison.row_change:
        return "No change since the previous run, except in the number of rows."
    return "No change since the previous run."


def further_changes(comparison: Comparison) -> str:
    more = len(events(comparison)) - EVENTS_IN_HEADLINE
    return f"{count(more, 'more change was', 'more changes were')} found." if more > 0 else ""


@headline.register
def _comparison(comparison: Comparison) -> str:
    test = f"The test for a change gives p = {comparison.p_value:.2g}."
    parts = (
        change_answer(comparison),
        further_changes(comparison),
        test,
        comparison.omission,
        comparison.row_change,
    )
    return " ".join(filter(None, parts))


@headline.register
def _checks(results: CheckResults) -> str:
    statuses = [check.status for check in results.checks]
    counts = [f"{statuses.count(one)} {one}" for one in (FAILED, NOT_CHECKED, PASSED) if one in statuses]
    return f"Checks: {', '.join(counts) or 'none were set'}."


@headline.register
def _soft(soft: SoftResult) -> str:
    votes = soft.votes()
    leaders = list(votes.index[(votes["rank"] == 1) & (votes["votes"] > 0)])
    if not leaders:
        return "Soft analysis: no index could choose a candidate."
    if len(leaders) > 1:
        return f"Soft analysis: the indices' vote is a tie between {', '.join(leaders)}."
    return f"Soft analysis: the indices favour {leaders[0]}."


@headline.register
def _gap(gap: GapResult) -> str:
    chosen = ", ".join(f"k = {k} ({box} box)" for box, k in gap.choices["one_se"].items())
    return f"Gap statistic with {gap.algorithm}, by the one-standard-error rule: {chosen}."


@headline.register
def _projection(flat: Projection) -> str:
    drawn = f" {ONLY_A_PICTURE[flat.layout_by]}" if flat.layout_by else ""
    return f"The first two principal components show {flat.shares[:2].sum():.0%} of the spread.{drawn}"


@headline.register
def _boundaries(result: BoundariesResult) -> str:
    answers, k = result.table["answer"], len(result.clusters)
    untold = int((answers == UNTOLD).sum())
    more = f" For {untold} there are too few rows to tell." if untold else ""
    return (
        f"{result.candidate}: {(answers == REAL).sum()} of {count(len(answers), 'boundary', 'boundaries')} "
        f"real, and {result.clusters['distinct'].sum()} of {count(k, 'group')} distinct.{more}"
    )


@headline.register
def _resolutions(result: ResolutionsResult) -> str:
    compared = count(len(result.compared), "other supplied partition")
    return f"{result.candidate} against {compared}: {result.table['cluster'].nunique()} of its groups differ."


@headline.register
def _uniformity(result: HomogeneityResult) -> str:
    largest, hopkins = result.table["p_value"]
    return (
        f"Tests of uniformity, not of clusters: p = {largest:.3g} by the largest nearest-neighbour "
        f"distance, p = {hopkins:.3g} by Hopkins' statistic."
    )


@headline.register
def _hard(hard: HardResult) -> str:
    if hard.table.empty:
        return f"Hard analysis: not checked. {' '.join(dict.fromkeys(hard.skipped.values()))}"
    return (
        f"Hard analysis: {hard.table['passes'].sum()} of {len(hard.table)} single comparisons beat their "
        f"null at α = {hard.alpha:g}. The verdict, not this count, says whether there are clusters."
    )


@headline.register
def _recommendation(choice: Recommendation) -> str:
    if "usefulness" in choice.table:
        return f"The most useful division into segments is {choice.best}."
    return f"If there are clusters, the best candidate is {choice.best}."


@headline.register
def _stability(result: StabilityResult) -> str:
    stable = int((result.table["weakest_jaccard"] >= STABLE).sum())
    return (
        f"Stability: in {stable} of {len(result.table)} candidates every group is stable over "
        f"{result.n_resamples} resamples."
    )


@headline.register
def _column_dependence(result: ColumnDependence) -> str:
    column, agreement = result.table.index[0], result.table["adjusted_rand"].iloc[0]
    return f"{result.candidate} depends most on {column}: without it, agreement is {agreement:.2f}."


@headline.register
def _ml(ml: MLResult) -> str:
    if not ml.best:
        return "ML ranking: no candidate could be scored."
    leader, *tied = ml.best
    row = ml.table.loc[leader]
    return (
        f"ML ranking: {leader} is first{f', tied with {len(tied)} more' if tied else ''} "
        f"(firmness {row['firmness']:.2f} against {row['baseline']:.2f} without clusters)."
    )


@headline.register
def _noise_curve(curve: NoiseCurve) -> str:
    if curve.reason:
        return f"No noise curve for {curve.candidate}: {curve.reason}."
    clean, random = curve.table["rho"].iloc[[0, -1]]
    return f"Rho of {curve.candidate} goes from {clean:.2f} to {random:.2f} as its labels are made random."


@headline.register
def _profiles(profiles: Profiles) -> str:
    noise = f" and {profiles.n_noise:,} rows in none" if profiles.n_noise else ""
    return f"{profiles.candidate} has {count(len(profiles.clusters), 'group')}{noise}."


@headline.register
def _segments(segments: Segments) -> str:
    return f"{segments.candidate} has {count(len(segments.labels), 'group')}. The other columns are means."


@headline.register
def _case_rules(rules: CaseRules) -> str:
    return f"{count(len(rules.cases), 'rule')} agree with the labels for {rules.agreement:.1%} of the rows."


@headline.register
def _trend(course: Trend) -> str:
    changed = course.table["changed"].dropna()
    runs = count(len(course.table), "run")
    if changed.empty:
        return f"The trend has {runs}, with nothing to compare yet."
    if not changed.any():
        missed = len(course.table) - 1 - len(changed)
        but = f" Steps that could not be fully compared: {missed}." if missed else ""
        if (valued := course.table["change"].eq(VALUE_CHANGED)).any():
            last = valued.index[valued][-1]
            return f"Over {runs}, the rows stayed alike, but their value changed, last in {last}.{but}"
        return f"Over {runs}, no change from one to the next exceeds resampling noise.{but}"
    last = changed.index[changed.to_numpy(bool)][-1]
    times = "once, in" if changed.sum() == 1 else f"{changed.sum()} times, last in"
    return f"Over {runs}, the data changed {times} {last}."
