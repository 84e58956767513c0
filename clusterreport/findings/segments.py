"""Segments in a manager's words: what kind they are, what each is worth, and what the weights did."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import isnan

import pandas as pd

from clusterreport._util.text import NO_VALUE, short
from clusterreport.analyses.profiles.columns import FEWEST_ROWS
from clusterreport.analyses.segments.table import Segments
from clusterreport.analyses.segments.usefulness import CONSTRUCTIVE, NATURAL, TWINS
from clusterreport.data.weights import effective_rows
from clusterreport.findings.finding import Finding
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import amount, count, percent, quoted, share
from clusterreport.state import Results

OFFER = 'If you need segments all the same, run again with aim="segments".'
# Findings on whether the groups are the data's clusters. The kind of the segments sums those up.
_ON_CLUSTERS = ("support", "mixed_evidence", "compactness", "disagreement", "opinions", "runners_up")
_ON_BOUNDARIES = ("boundaries", "too_few_rows", "gap_inside")


@dataclass(frozen=True)
class ValueCell:
    """One segment's figure for one value column."""

    heading: str
    figure: str  # its share of the total, or its rate
    detail: str


def span(row: pd.Series, statistic: str, written: Callable[[float], str]) -> str:
    low, high = row[f"{statistic}_low"], row[f"{statistic}_high"]
    return NO_VALUE if isnan(low) else f"{written(low)} to {written(high)}"


def value_cells(segments: Segments, code: int) -> Iterator[ValueCell]:
    for column, table in segments.values.items():
        row, name = table.loc[code], short(column, 24)
        if column in segments.rates:
            yield ValueCell(f"Rate of {name}", share(row["mean"]), span(row, "mean", share))
        elif not segments.has_shares(column):
            yield ValueCell(f"Mean {name}", amount(row["mean"]), span(row, "mean", amount))
        else:
            yield ValueCell(f"Share of {name}", share(row["share"]), f"mean {amount(row['mean'])}")


def kind(subject: Subject) -> Iterator[Finding]:
    if subject.kind is None:
        return
    if subject.kind == NATURAL:
        is_sure = subject.sureness == "high"
        statement = f"These {subject.parts} are{'' if is_sure else ' probably'} natural groups."
        meaning = "The rows thin out between them, and each comes back when the rows are resampled."
        yield Finding("segment_kind", "passed" if is_sure else "note", statement, meaning)
        return
    nature = {
        True: "The data has clusters, but not every segment is shown to be one.",
        False: "No natural clusters were found, so the segments cut up one continuous range.",
        None: "Whether the data has natural clusters is not known.",
    }[subject.has_structure]
    # Without clusters, the finding on structure gives this advice.
    step = "Do not present the segments as natural types." if subject.has_structure else ""
    if subject.kind == CONSTRUCTIVE:
        statement = (
            f"These {subject.parts} are a practical division, which another sample may draw differently."
        )
        yield Finding("segment_kind", "caution", statement, nature, step)
    else:
        statement = f"These {subject.parts} are a practical, reproducible division."
        yield Finding("segment_kind", "note", statement, nature, step)


def as_segments(finding: Finding, kind: str) -> Finding:
    """Whoever asked for segments has not failed where there are no clusters, and needs no remedy for it."""
    if finding.code == "structure" and finding.status == "failed":
        return replace(finding, status="note")
    if finding.code == "stability" and finding.status == "note":  # page one answers that already
        return replace(finding, technical=True)
    if finding.code in _ON_CLUSTERS or (finding.code in _ON_BOUNDARIES and kind != NATURAL):
        status = "note" if finding.status in ("failed", "caution") else finding.status
        return replace(finding, status=status, next_step="", technical=True)
    return finding


def usability(subject: Subject) -> Iterator[Finding]:
    verdict = subject.results.verdict
    if subject.kind is None or subject.candidate.k < 2 or subject.value(verdict, "usable"):
        return
    apart, smallest = subject.value(verdict, "closest_pair"), subject.value(verdict, "smallest_share")
    if apart is not None and apart < TWINS:
        statement = "Two of the segments are nearly twins."
    elif smallest is not None:
        rows = count(int(subject.candidate.sizes.min()), "row")
        statement = f"The smallest segment is tiny: {rows}, with a share of {percent(smallest)}."
    else:
        statement = "The segments are too many to judge."
    meaning = "No division that was tried avoids tiny and twin segments." if subject.is_recommended else ""
    yield Finding("segment_usability", "caution", statement, meaning, "Try another number of segments.")


def values(subject: Subject) -> Iterator[Finding]:
    """For each value column, the segment that stands out."""
    rows = "rows" if subject.results.dataset.relative_weights is None else "weighted rows"
    segments = subject.results.of("segments", subject.candidate.name)
    for column, table in segments.values.items() if segments else ():
        means = table["mean"].where(segments.sizes["rows"] >= FEWEST_ROWS).iloc[:-1]
        if means.nunique() < 2:
            continue
        code, level = int(means.idxmax()), f"{100 * (1 - segments.alpha):.4g}% interval"
        top, overall, name = table.loc[code], table["mean"].iloc[-1], f"“{subject.brief_names[code]}”"
        if column in segments.rates:
            number = top["mean"]
            statement = (
                f"{name} has the highest rate of {quoted(column)}: {share(number)} "
                f"({level} {span(top, 'mean', share)}), against {share(overall)} overall."
            )
        elif segments.has_shares(column):
            number = top["share"]
            statement = (
                f"{name} is {percent(segments.sizes.at[code, 'share'])} of the {rows} and brings "
                f"{share(number)} of {quoted(column)} ({level} {span(top, 'share', share)})."
            )
        else:
            number = top["mean"]
            statement = (
                f"{name} has the highest mean {quoted(column)}: {amount(number)} "
                f"({level} {span(top, 'mean', amount)}), against {amount(overall)} overall."
            )
        meaning = _loss(subject, segments, column) + _role(subject, column)
        yield Finding("value", "note", statement, meaning, number=float(number))


def _loss(subject: Subject, segments: Segments, column: str) -> str:
    """Where some segments gain and others lose, the one that loses most."""
    totals = segments.values[column]["total"].where(segments.sizes["rows"] >= FEWEST_ROWS)
    own = totals.iloc[:-1]
    if not own.min() < 0 < own.max():
        return ""
    net = ", so shares are of the net total" if segments.has_shares(column) else ""
    name = subject.brief_names[int(own.idxmin())]
    return f"“{name}” totals {amount(own.min())}, against {amount(totals.iloc[-1])} in all{net}. "


def _role(subject: Subject, column: str) -> str:
    if subject.is_supplied:
        return "Whether that column went into the supplied labels is not known."
    if column in subject.results.dataset.notes.features:
        return f"That column was clustered on, so the {subject.noun}s differ in it by design."
    return "That column was not clustered on."


def weighting(results: Results) -> Iterator[Finding]:
    dataset = results.dataset
    if dataset.weights is None:
        return
    effective = round(effective_rows(dataset.weights))
    by = f" by {quoted(dataset.notes.weights)}" if dataset.notes.weights else ""
    yield Finding(
        "weights",
        "note",
        f"The rows are weighted{by}, and so are all shares, means and totals.",
        f"In tests, the {dataset.notes.n_rows:,} rows count as {effective:,} at most.",
        number=effective,
    )
