"""Follow the verdict and each cluster through a series of runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from clusterreport.analyses.base import Result
from clusterreport.analyses.changes.compare import Run, compare
from clusterreport.analyses.changes.result import KINDS, UNCHANGED, VALUE_CHANGED, Comparison, Side
from clusterreport.errors import InputError, NotApplicable, unknown

_OF_A_CLUSTER = ("run", "line", "name", "colour", "share")


@dataclass(frozen=True, repr=False, eq=False)
class Trend(Result):
    # By run, the oldest first: rows, has_structure, p_value, candidate, k (1 without structure), silhouette,
    # weakest_jaccard, and against the run before: changed, agreement, change (in words).
    table: pd.DataFrame
    # A row per run and cluster: run, line (the same for a cluster from run to run), name, colour, share.
    # Each value column adds "NAME total", "NAME share" and "NAME mean". A run of one mass has no rows here.
    clusters: pd.DataFrame

    @property
    def lines(self) -> pd.DataFrame:
        """By line: the latest name and colour of its cluster."""
        return self.clusters.groupby("line")[["name", "colour"]].last()

    @property
    def shares(self) -> pd.DataFrame:
        """Runs × clusters, under their latest names: the share of the rows, NaN where a cluster is absent."""
        return self.of("share")

    def of(self, column: str) -> pd.DataFrame:
        """Like `shares`, for "share" or a figure of a value, such as "revenue total"."""
        if column not in (figures := self.clusters.columns[len(_OF_A_CLUSTER) - 1 :]):
            raise unknown("figure", column, figures)
        wide = self.clusters.pivot(index="run", columns="line", values=column).reindex(self.table.index)
        return wide.set_axis(pd.Index(self.lines["name"], name="cluster"), axis=1)

    def colours(self, candidate: str) -> tuple[int, ...]:
        """Of the last run's clusters, if that run is of this candidate."""
        is_own = self.clusters["run"].eq(self.table.index[-1]) & (
            self.table["candidate"].iloc[-1] == candidate
        )
        return tuple(self.clusters.loc[is_own, "colour"].tolist())

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        return {name: self.table, "trend_clusters": self.clusters}

    @property
    def _shown(self) -> pd.DataFrame:
        return self.table[["rows", "has_structure", "k", "silhouette", "changed", "agreement"]]


def trend(runs: Iterable[tuple[Any, Run]]) -> Trend:
    """`runs` are labelled, the oldest first. Only two are held at a time, so a generator keeps memory low."""
    rows: dict[str, dict[str, Any]] = {}
    clusters, new_lines, titles = [], count(), list(_OF_A_CLUSTER)
    previous: Run | None = None
    lines: dict[int, int] = {}  # by code, in the run before
    named: dict[str, int] = {}  # the line that last bore each of the user's names
    colours: dict[int, int] = {}  # each line's latest
    for given, run in runs:
        label = _checked(str(given), rows)
        side, comparison, why = run.side, None, ""
        if previous is not None:
            try:
                comparison = _step(previous, run)
            except NotApplicable as error:
                why = f"not compared: {error}"
        rows[label] = _summary(run) | _against_previous(comparison, why)
        pairs = comparison.pairs if comparison else {}
        matched = {code: lines[old] for code, old in pairs.items() if old in lines}
        names = _users_names(run)
        # A match with a cut through a run without structure says less than a name does.
        firm = matched if comparison and not comparison.previous.is_one_mass else {}
        by_name = {code: named[name] for code, name in names.items() if name in named}
        lines = _linked(len(side.sizes), (firm, by_name, matched), new_lines)
        if not side.is_one_mass:
            kept = {
                code: colours[line] for code, line in lines.items() if line in colours and code not in firm
            }
            slots = _linked(len(lines), (kept, dict(enumerate(side.colours))), count())
            colours |= {line: slots[code] for code, line in lines.items()}
            named |= {name: lines[code] for code, name in names.items()}
            values = {title: own for worth in side.worth for title, own in worth.columns().items()}
            titles += [title for title in values if title not in titles]
            clusters += [
                dict(
                    zip(
                        _OF_A_CLUSTER,
                        (label, line, side.names[code], slots[code], side.share([code])),
                        strict=True,
                    )
                )
                | {title: own[code] for title, own in values.items()}
                for code, line in lines.items()
            ]
        previous = run
    if not rows:
        raise InputError("A trend needs at least one run, and none was given.")
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("run")
    return Trend(
        table.astype({"has_structure": "boolean", "changed": "boolean"}),
        _with_own_colours(pd.DataFrame(clusters, columns=titles)),
    )


def _users_names(run: Run) -> dict[int, str]:
    """By code. Descriptive names are left out: they state facts about one run."""
    names = dict(enumerate(run.selected.values)) | run.given_names
    return {code: name for code, name in names.items() if isinstance(name, str)}


def _linked(k: int, offers: Iterable[dict[int, int]], fresh: Iterator[int]) -> dict[int, int]:
    """For each code, the first offer that no other code has taken, or else a fresh number."""
    taken: dict[int, int] = {}  # number: code
    placed: set[int] = set()
    for offer in offers:
        for code, number in offer.items():
            if code not in placed and number not in taken:
                taken[number] = code
                placed.add(code)
    numbers = {code: number for number, code in taken.items()}
    unused = (number for number in fresh if number not in taken)
    return {code: numbers[code] if code in numbers else next(unused) for code in range(k)}


def _checked(label: str, earlier: Iterable[str]) -> str:
    if label in earlier:
        raise InputError(f"Two runs of the trend are both labelled {label!r}. Give each its own label.")
    return label


def _step(previous: Run, current: Run) -> Comparison:
    """The comparison that the run already holds, if it is of these very partitions."""
    kept = current.comparison
    if kept and _same(kept.previous, previous.side) and _same(kept.current, current.side):
        return kept
    return compare(previous, current)


def _same(one: Side, other: Side) -> bool:
    return replace(one, names=other.names, colours=other.colours) == other


def _summary(run: Run) -> dict[str, Any]:
    side = run.side
    return {
        "rows": side.n_rows,
        "has_structure": side.has_structure,
        "p_value": run.figures["p_value"],
        "candidate": side.candidate,
        "k": 1 if side.is_one_mass else len(side.sizes),
    } | run.figures


def _against_previous(comparison: Comparison | None, why: str) -> dict[str, Any]:
    if comparison is None:
        return {"changed": None, "agreement": np.nan, "change": why}
    if comparison.omission and not comparison.changed:
        return _against_previous(None, "not compared in every feature")
    found = [kind for kind in KINDS if kind in dict(comparison.happenings)]
    found += [VALUE_CHANGED] * bool(comparison.value_changes)
    change = f"structure {comparison.structure}" if comparison.structure else ", ".join(found)
    return {
        "changed": comparison.changed,
        "agreement": comparison.agreement,
        "change": change
        or ("shifted" if comparison.shift else "changed" if comparison.changed else UNCHANGED),
    }


def _with_own_colours(clusters: pd.DataFrame) -> pd.DataFrame:
    """A line has its latest colour, unless a later line has taken it."""
    latest = clusters.drop_duplicates("line", keep="last")[::-1]
    unused = (slot for slot in count() if slot not in set(latest["colour"]))
    colours: dict[int, int] = {}
    for line, colour in zip(latest["line"], latest["colour"], strict=True):
        colours[line] = next(unused) if colour in colours.values() else colour
    return clusters.assign(colour=clusters["line"].map(colours))
