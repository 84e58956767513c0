"""A sentence for each thing that changed between two runs."""

from math import log
from statistics import median

from clusterreport.analyses.changes.result import GREW, SHRANK, Comparison, Group, Move
from clusterreport.findings.wording import amount, listed, quoted, share

_STEADY = 0.1  # a count that changes by a smaller share has stayed as it was


def events(comparison: Comparison) -> list[str]:
    """The weightiest first. Without clusters, a change is one of the data as a whole."""
    if not comparison.follows_clusters:
        return [_shift(comparison.shift)] if comparison.changed else []
    told, happenings = comparison.events, comparison.happenings
    places = [place for place, (kind, _) in enumerate(happenings) if kind in (GREW, SHRANK)]
    resized = sorted(
        (happenings[place] for place in places), key=lambda one: _surprise(comparison, one[1]), reverse=True
    )
    for place, (kind, group) in zip(places, resized, strict=True):
        told[place] = _resized(comparison, kind, group)
    return told


def value_events(comparison: Comparison) -> list[str]:
    """For each value column, all rows first and then the clusters."""
    told = []
    for change in comparison.value_changes:
        what, written = ("The rate of", share) if change.is_rate else ("The mean", amount)
        where = "overall" if change.cluster is None else f"in “{comparison.current.names[change.cluster]}”"
        verb = "rose" if change.after > change.before else "fell"
        step = f"from {written(change.before)} to {written(change.after)}"
        told.append(f"{what} {quoted(change.column)} {verb} {step} {where}.")
    return told


def _surprise(comparison: Comparison, group: Group) -> tuple[float, float]:
    """When one cluster halves, every share changes. The one whose count breaks step is the news."""
    counts = {one: comparison.counts(one) for one in comparison.groups}
    growth = {one: log(now / before) for one, (before, now) in counts.items() if before and now}
    # Two clusters are equally far out of step, and then the larger change leads.
    return round(abs(growth[group] - median(growth.values())), 9), abs(growth[group])


def _shift(move: Move | None) -> str:
    if move is None:
        return "The rows are spread differently."
    if move.column is None:
        return f"The data shifted by {move.distance:.1f} standard deviations."
    return f"The data shifted: {move.column} {move.before:,.15g} to {move.after:,.15g} on average."


def _resized(comparison: Comparison, kind: str, group: Group) -> str:
    previous, current = comparison.previous, comparison.current
    name = listed(f"“{previous.names[code]}”" for code in group.previous)
    before, now = comparison.counts(group)
    rows = f"from {before:,} to {now:,} rows"
    shares = f"from {previous.share(group.previous):.1%} to {current.share(group.current):.1%}"
    if abs(now - before) < _STEADY * before:
        return f"{name} kept its size ({before:,} rows, now {now:,}), while its share went {shares}."
    if (now > before) == (kind == GREW):
        return f"{name} {kind} {rows}, and {shares} of all."
    return f"{name} went {rows}, while its share {kind} {shares}."
