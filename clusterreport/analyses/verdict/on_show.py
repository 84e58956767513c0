"""The candidates that are drawn for unasked. Null draws for all the others would take most of a run."""

from clusterreport.analyses.verdict.recommendation import Recommendation
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.clustering.candidates import Candidates


def in_verdict(candidates: Candidates, best: str) -> set[str]:
    """The recommendation, and all labels that no algorithm made here."""
    return {best, *(one.name for one in candidates if not one.algorithm)}


def in_report(candidates: Candidates, leading: Verdict | Recommendation, selected: str) -> set[str]:
    """Also the runners-up, the levels, and the reported candidate's algorithm at every k."""
    series = (one.name for one in candidates if one.algorithm == candidates[selected].algorithm)
    named = {selected, candidates.original(selected), *leading.runners_up, *leading.levels}
    return in_verdict(candidates, leading.best) | named | set(series)


def drawn_for(candidates: Candidates, left_out: tuple[str, ...]) -> set[str]:
    return set(candidates.names) - set(left_out)
