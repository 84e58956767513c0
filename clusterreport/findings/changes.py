"""What changed since the previous run, and over all runs."""

from collections.abc import Iterator

from clusterreport._util.text import short
from clusterreport.analyses.changes.result import APPEARED, MERGED, SPLIT, VANISHED, Comparison
from clusterreport.findings.events import events, value_events
from clusterreport.findings.finding import Finding
from clusterreport.findings.headlines import EVENTS_IN_HEADLINE, change_answer, further_changes
from clusterreport.findings.wording import count, listed, percent, quoted
from clusterreport.state import Results

_MOST_EVENTS, _MOST_VALUE_EVENTS = 12, 3
_ALIKE = 0.9  # an adjusted Rand index from which two partitions are practically one


def changes(results: Results) -> Iterator[Finding]:
    if (comparison := results.comparison) is not None:
        yield _change(comparison)
        if results.selected.name != comparison.current.candidate:
            yield Finding(
                "compared_other",
                "caution",
                "The comparison with the previous run is of another division of the rows.",
                "The one reported here was chosen afterwards.",
                "Compare with the previous run again.",
                detail=f"Compared: {short(comparison.current.candidate)}.",
            )
        of_clusters = (_details, _redrawn, _agreement) if comparison.follows_clusters else ()
        for source in (_values, _row_count, *of_clusters, _migration, _scope):
            yield from source(comparison)
    if results.trend is not None:
        yield Finding("trend", "note", results.trend.headline, technical=True)


def _change(comparison: Comparison) -> Finding:
    p_value, answer = comparison.p_value, change_answer(comparison)
    if not comparison.changed and comparison.omission:
        return Finding(
            "change",
            "not_checked",
            answer,
            f"{comparison.omission} The other features differ no more than resampling noise would make "
            f"them (p = {p_value:.2g}).",
            "Give both runs the same features, under the same names, and compare again.",
            number=p_value,
        )
    if not comparison.changed:
        verdicts = {comparison.previous.has_structure, comparison.current.has_structure}
        what = "features" if comparison.value_changes else "data"
        borderline = " The verdicts differ, so the data lies near the threshold of the test for clusters."
        return Finding(
            "change",
            "caution" if comparison.row_change or comparison.value_changes else "passed",
            answer,
            f"The two runs' {what} differ no more than resampling noise would make them (p = {p_value:.2g})."
            + (borderline if verdicts == {True, False} else ""),
            number=p_value,
        )
    return Finding(
        "change",
        "caution",
        answer,
        f"This exceeds resampling noise (p = {p_value:.2g}). {further_changes(comparison)}".strip(),
        _advice(comparison),
        number=p_value,
    )


def _advice(comparison: Comparison) -> str:
    kinds = {kind for kind, _ in comparison.happenings}
    if comparison.structure == APPEARED:
        return "Check whether the clusters hold in the next run, before building on them."
    if comparison.structure:
        return "Review whatever relies on the previous clusters: they no longer describe the data."
    if kinds & {SPLIT, MERGED}:
        return "Review whatever relies on the clusters that split or merged."
    if VANISHED in kinds:
        return "Find out what became of the rows that vanished, and review whatever relies on their cluster."
    if APPEARED in kinds:
        return "Find out where the new rows come from, and decide how to treat them."
    return "Check whether the way the data was collected changed, before reading it as a real shift."


def _values(comparison: Comparison) -> Iterator[Finding]:
    is_told_above = not comparison.changed and not comparison.unshared
    if told := value_events(comparison)[is_told_above:]:
        rest = "The exported comparison has the rest." if told[_MOST_VALUE_EVENTS:] else ""
        statement = " ".join(told[:_MOST_VALUE_EVENTS])
        yield Finding("value_change", "caution", statement, rest, number=len(comparison.value_changes))


def _row_count(comparison: Comparison) -> Iterator[Finding]:
    if comparison.row_change:
        yield Finding(
            "row_count",
            "caution",
            comparison.row_change,
            "The test for a change looks at what the rows are like, not at how many there are.",
            "Check that both extracts are complete, and that neither repeats rows.",
            number=comparison.current.n_rows,
        )


def _details(comparison: Comparison) -> Iterator[Finding]:
    if told := events(comparison)[EVENTS_IN_HEADLINE:_MOST_EVENTS]:
        rest = "The table has the rest." if len(comparison.events) > _MOST_EVENTS else ""
        yield Finding("change_details", "note", " ".join(told), rest, technical=True)


def _redrawn(comparison: Comparison) -> Iterator[Finding]:
    redrawn = [group for group in comparison.groups if group.is_redrawn]
    if not redrawn:
        return
    before, now = (sum(len(getattr(group, side)) for group in redrawn) for side in ("previous", "current"))
    is_on_offer = (
        comparison.closest != comparison.current.candidate and comparison.closest_agreement >= _ALIKE
    )
    yield Finding(
        "redrawn",
        "note",
        f"Rows that were in {count(before, 'cluster')} last time are now shown as {now}.",
        "The analysis drew the borders differently. No change was found in the shape of the data there.",
        "To keep the previous clusters, choose the candidate that matches them." if is_on_offer else "",
        detail=f"The match is {quoted(comparison.closest)}." if is_on_offer else "",
    )


def _agreement(comparison: Comparison) -> Iterator[Finding]:
    yield Finding(
        "previous_agreement",
        "note",
        f"The two partitions agree at {comparison.agreement:z.2f}.",
        "This is the adjusted Rand index when each also labels the other run's rows: 1 is the same "
        "partition, and 0 is chance.",
        number=comparison.agreement,
        technical=True,
    )


def _migration(comparison: Comparison) -> Iterator[Finding]:
    if comparison.moves is None:
        return
    joined, left = comparison.moves[-1].sum(), comparison.moves[:, -1].sum()
    statement = "No ID is in both runs."
    if comparison.n_linked:
        statement = f"{count(comparison.n_linked, 'row')} are in both runs"
        stayed = f", and {percent(comparison.stayed)} of them stayed in a corresponding cluster."
        statement += stayed if comparison.follows_clusters and not comparison.structure else "."
    meaning = f"New in this run: {joined:,}. Gone from it: {left:,}."
    number = comparison.stayed if comparison.n_linked else None
    yield Finding("migration", "note", statement, meaning, number=number, technical=True)


def _scope(comparison: Comparison) -> Iterator[Finding]:
    if comparison.unshared and comparison.changed:  # otherwise the finding on change says so
        yield Finding(
            "not_compared",
            "caution",
            f"Only one of the two runs has {listed(map(quoted, comparison.unshared))}.",
            "The runs were compared on the columns that both have.",
        )
    if comparison.notes:
        yield Finding("comparison_scope", "note", " ".join(comparison.notes), technical=True)
