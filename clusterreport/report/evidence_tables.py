"""The tables that the sections of evidence show beside their figures."""

from collections.abc import Callable

import pandas as pd

from clusterreport._util.text import short
from clusterreport.figures.view import index_title
from clusterreport.findings.boundaries import resolution_table
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import listed
from clusterreport.report.tables import Table, as_table, titled

TableMaker = Callable[[Subject], Table | None]
_LEADERS = 6
_HAVE_FINDINGS = ("silhouette", "hartigan")
_UNIFORMITY = {"largest_nn_distance": "Largest nearest-neighbour distance", "hopkins": "Hopkins' statistic"}
_SHOWN = ["rows", "has_structure", "k", "silhouette", "agreement", "change"]
_MOST_RUNS = 36


def standings(subject: Subject) -> pd.DataFrame:
    """Distinct candidates side by side: this one, the recommendation, its runners-up, then the rest."""
    results, candidates = subject.results, subject.candidates
    names = pd.Index([candidate.name for candidate in candidates.distinct], name="Candidate")
    table = pd.DataFrame({"k": [candidate.k for candidate in candidates.distinct]}, names)
    if results.verdict:
        if subject.ineligible:
            table["Eligible"] = results.verdict.table["eligible"]
        if results.verdict.has_structure:
            table["Beats the null"] = results.verdict.table["supported"].drop(list(results.verdict.left_out))
    if results.soft:
        table[["Silhouette", "Band"]] = results.soft.overview[["silhouette", "band"]]
        table["Votes"] = results.soft.votes()["votes"]
    if results.stability:
        table["Weakest Jaccard"] = results.stability.table["weakest_jaccard"]
    if results.ml:
        table["ML rank"] = results.ml.table["rank"]
    table["Same as"] = [listed(map(short, candidates.agreeing(name)), 3) for name in names]
    table = table.loc[:, table.ne("").any()]
    return table.loc[list(dict.fromkeys([*_own(subject), *subject.standing]))]


def all_candidates(subject: Subject) -> Table | None:
    return as_table(
        standings(subject), "All distinct candidates, with the reported one marked", _own(subject)
    )


def resolutions(subject: Subject) -> Table | None:
    table = resolution_table(subject)
    return as_table(table, "The other supplied labels, coarse to fine") if len(table) else None


def index_values(subject: Subject) -> Table | None:
    soft = subject.results.soft
    if soft is None:
        return None
    # A repeat takes its twin's place: a stepwise index depends on the algorithm's other partitions too.
    names = standings(subject).rename(index={_own(subject)[0]: subject.candidate.name}).index
    table = titled(soft.table.loc[names, soft.indices.index], soft.indices["title"].to_dict())
    return _by_candidate(table, "Index values of the distinct candidates", subject)


def estimates(subject: Subject) -> Table | None:
    soft = subject.results.soft
    own = None if soft is None else soft.estimates[soft.estimates["candidate"] == subject.candidate.name]
    if own is None or own.empty:
        return None
    table = titled(_with_titles(own.drop(columns="candidate"), subject), {"rows": "Rows in the sample"})
    return as_table(
        table, f"Index values of {short(subject.candidate.name)} that are estimates, with intervals"
    )


def undefined_indices(subject: Subject) -> Table | None:
    every = subject.results.soft.reasons.get(subject.candidate.name, {}) if subject.results.soft else {}
    reasons = {index: why for index, why in every.items() if index not in _HAVE_FINDINGS}
    if not reasons:
        return None
    table = _with_titles(pd.DataFrame({"index": list(reasons), "why": list(reasons.values())}), subject)
    grouped = table.groupby("why", sort=False)["index"].agg(lambda names: listed(names, 6)).reset_index()
    return as_table(titled(grouped[["index", "why"]]), "Indices that were not computed")


def uniformity(subject: Subject) -> Table | None:
    result = subject.results.homogeneity
    if result is None:
        return None
    caption = (
        "Preliminary tests of uniformity. They do not test for clusters: one bell-shaped cloud fails them too"
    )
    return as_table(titled(result.table.rename(index=_UNIFORMITY)), caption)


def thresholds(subject: Subject) -> Table | None:
    hard = subject.results.hard
    own = None if hard is None else hard.table[hard.table["candidate"] == subject.candidate.name]
    if own is None or own.empty:
        return None
    table = _with_titles(own.drop(columns="candidate").sort_values("index", kind="stable"), subject)
    return as_table(
        titled(table), f"Each index of {short(subject.candidate.name)} against its null threshold"
    )


def largest_differences(subject: Subject) -> Table | None:
    hard = subject.results.hard
    if hard is None or hard.selection.empty or not subject.has_rivals:
        return None
    table = _with_titles(hard.selection[["index", "null", "candidate", "difference", "p_value"]], subject)
    table = table.assign(candidate=table["candidate"].map(subject.candidates.original).map(subject.marked))
    among = (
        f"the {len(hard.observed) - len(hard.left_out)} candidates drawn for" if hard.left_out else "those"
    )
    return as_table(
        titled(table), f"Cardoso and de Carvalho's choice: the largest difference among {among} that pass"
    )


def known_classes(subject: Subject) -> Table | None:
    soft = subject.results.soft
    if soft is None or soft.external is None:
        return None
    columns = ["rand", "adjusted_rand", "adjusted_mutual_information", "homogeneity", "completeness"]
    table = soft.external.loc[standings(subject).index[:_LEADERS], columns]
    return _by_candidate(titled(table), "Agreement of the leading candidates", subject)


def _by_candidate(table: pd.DataFrame, caption: str, subject: Subject) -> Table:
    """A mark, since these tables have no room for another column."""
    marks = {name: f"{name}†" for name in table.index if name in subject.ineligible}
    own = [marks.get(name, name) for name in table.index if subject.is_same_as(name)]
    return as_table(table.rename(index=marks), f"{caption} († not eligible)" if marks else caption, own)


def _own(subject: Subject) -> tuple[str]:
    return (subject.candidates.original(subject.candidate.name),)


def _with_titles(table: pd.DataFrame, subject: Subject) -> pd.DataFrame:
    soft = subject.results.soft
    titles = {} if soft is None else soft.indices["title"].to_dict()
    return table.assign(index=[titles.get(name) or index_title(name) for name in table["index"]])


def runs(subject: Subject) -> Table | None:
    if (trend := subject.results.trend) is None:
        return None
    caption = "Run by run" if len(trend.table) <= _MOST_RUNS else f"The last {_MOST_RUNS} runs"
    return as_table(titled(trend.table[_SHOWN].tail(_MOST_RUNS), {"has_structure": "Clusters"}), caption)
