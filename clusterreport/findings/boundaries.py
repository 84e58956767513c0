"""Findings on which clusters are real, by name, and on what other resolutions make of them."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from clusterreport._util.text import short
from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.boundaries.pair import UNTOLD
from clusterreport.analyses.boundaries.resolutions import DIVIDES, HIDES, OVER_SPLITS
from clusterreport.findings.finding import Finding
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import count, listed, quoted

_MOST_NAMES, _MOST_SETS = 8, 10
_OVERLAP = "Such groups overlap, or are parts of one cluster."


def joined_sets(tested: BoundariesResult) -> list[list[int]]:
    """The codes of the clusters that a merge would join, the set with the most rows first."""
    sizes = tested.clusters["rows"].to_numpy()
    sets = [np.flatnonzero(tested.merged_into == code) for code in np.unique(tested.merged_into)]
    return [own.tolist() for own in sorted(sets, key=lambda own: -sizes[own].sum()) if len(own) > 1]


def boundaries(subject: Subject) -> Iterator[Finding]:
    tested, is_cut = subject.boundaries, "dense_boundary" in subject.doubts
    separation = subject.value(subject.results.verdict, "separation")
    if tested is not None and (sets := joined_sets(tested)):
        left = len(set(tested.merged_into))
        yield Finding(
            "boundaries",
            "caution",
            f"No real boundary parts {_sets(subject, sets)}.",
            f"{_OVERLAP} Merging them leaves {left} of the {subject.candidate.k}.",
            "Merge the groups that no real boundary parts, unless you know them to differ.",
            float(tested.table["separation"].min()),
        )
    elif is_cut:
        yield Finding(
            "boundaries",
            "caution",
            f"{_weakest(subject)} runs through a dense stretch of rows.",
            _OVERLAP,
            "Check whether fewer clusters would serve.",
            separation,
        )
    elif tested is not None and subject.is_supported and not tested.table["real"].hasnans:
        yield Finding(
            "boundaries",
            "passed",
            f"{subject.some(subject.candidate.k)} are distinct.",
            "The rows thin out between each and its neighbours, by more than chance.",
            number=float(tested.table["separation"].min()),
        )


def _weakest(subject: Subject) -> str:
    tested = subject.boundaries
    if tested is None or tested.table["separation"].isna().all():
        return "At least one boundary"
    return f"The boundary between {subject.cited(tested.pairs[tested.table['separation'].argmin()])}"


def too_few_rows(subject: Subject) -> Iterator[Finding]:
    if subject.boundaries is None:
        return
    if len(codes := np.flatnonzero(subject.boundaries.clusters["answer"] == UNTOLD)):
        has, it = ("has", "it is") if len(codes) == 1 else ("have", "they are")
        yield Finding(
            "too_few_rows",
            "not_checked",
            f"{subject.cited(codes)} {has} too few rows to tell whether {it} distinct from all others.",
            number=len(codes),
        )


def resolutions(subject: Subject) -> Iterator[Finding]:
    compared = subject.results.of("resolutions", subject.candidate.name)
    if compared is None or compared.table.empty or not subject.has_structure:
        return
    by_outcome = dict(list(compared.table.groupby("outcome")))
    told = []
    if (hidden := by_outcome.get(HIDES)) is not None:
        nearest = hidden[hidden["partition"] == hidden["partition"].iloc[-1]]
        told.append(
            f"{_labels('coarser', nearest)} hide the boundary between {_sets(subject, _within(nearest))}."
        )
    if (cut := by_outcome.get(OVER_SPLITS)) is not None:
        told.append(f"{_labels('finer', cut)} over-split {subject.cited(_commonest(cut))}.")
    if (divided := by_outcome.get(DIVIDES)) is not None:
        within = subject.cited(_commonest(divided))
        told.append(f"{_labels('finer', divided)} find a real boundary within {within}.")
    yield Finding("resolutions", "note", " ".join(told), number=len(compared.compared))


def resolution_table(subject: Subject) -> pd.DataFrame:
    """What each other supplied partition does, with the clusters by name."""
    compared, rows = subject.results.of("resolutions", subject.candidate.name), []
    for name in compared.compared if compared and subject.has_structure else ():
        own = compared.table[compared.table["partition"] == name]
        hidden, cut, divided = (own[own["outcome"] == outcome] for outcome in (HIDES, OVER_SPLITS, DIVIDES))
        told = {
            "Hides the boundary between": _sets(subject, _within(hidden)),
            "Over-splits": _with_parts(subject, cut),
            "Finds a real boundary within": _with_parts(subject, divided),
        }
        found = [pair for pair in told.items() if pair[1]] or [("Splits or hides", "none of them")]
        rows += [(name, subject.candidates[name].k, *pair) for pair in found]
    return pd.DataFrame(rows, columns=["Labels", "k", "What it does", f"Of the {subject.parts}"])


def _sets(subject: Subject, sets: list[list[int]]) -> str:
    """By name or, where so many names would bury the sentence, by the labels that the figures show."""
    if sum(map(len, sets)) <= _MOST_NAMES:
        return "; or ".join(subject.cited(codes, _MOST_NAMES) for codes in sets)
    labels = [short(value, 24) for value in subject.candidate.values]
    told = [listed((labels[code] for code in codes), _MOST_NAMES) for codes in sets[:_MOST_SETS]]
    more = [count(len(sets) - _MOST_SETS, "more set")] if sets[_MOST_SETS:] else []
    return "groups " + "; or ".join(told + more)


def _within(hidden: pd.DataFrame) -> list[list[int]]:
    return [list(codes) for _, codes in hidden.groupby("within")["cluster"]]


def _labels(which: str, rows: pd.DataFrame) -> str:
    return f"The {which} labels {listed(map(quoted, rows['partition'].unique()), 3)}"


def _commonest(rows: pd.DataFrame) -> Iterable[int]:
    return rows.groupby("cluster").size().sort_values(ascending=False, kind="stable").index


def _with_parts(subject: Subject, rows: pd.DataFrame) -> str:
    pairs = zip(rows["cluster"], rows["parts"], strict=True)
    return listed((f"{subject.cited([code])} ({parts} parts)" for code, parts in pairs), 5)
