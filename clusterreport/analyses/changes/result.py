"""What changed since a previous run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Integers
from clusterreport.analyses.base import Result
from clusterreport.analyses.segments.table import Worth
from clusterreport.remarks import Remark

SPLIT, MERGED, APPEARED, VANISHED = "split", "merged", "appeared", "vanished"
GREW, SHRANK, MOVED, RESHAPED = "grew", "shrank", "moved", "changed shape"
KINDS = (SPLIT, MERGED, APPEARED, VANISHED, MOVED, GREW, SHRANK, RESHAPED)  # the weightiest first
REDRAWN, UNCHANGED, VALUE_CHANGED = "redrawn", "unchanged", "value changed"

_LARGE_ROW_RATIO = 1.5


@dataclass(frozen=True)
class Side:
    """One of the two runs. Its tuples are by cluster code."""

    source: str
    fingerprint: str
    candidate: str
    has_structure: bool | None
    n_rows: int
    names: tuple[str, ...]
    colours: tuple[int, ...]
    sizes: tuple[int, ...]
    weighted_shares: tuple[float, ...] = ()  # where the rows have weights
    is_segmented: bool = False  # its aim was "segments"
    worth: tuple[Worth, ...] = ()  # per value column

    @property
    def is_one_mass(self) -> bool:
        """Whether its groups are an accident of where it was cut, which no one asked for as segments."""
        return self.has_structure is False and not self.is_segmented

    def share(self, codes: Sequence[int]) -> float:
        if self.weighted_shares:
            return sum(self.weighted_shares[code] for code in codes)
        return sum(self.sizes[code] for code in codes) / self.n_rows


@dataclass(frozen=True)
class Move:
    distance: float  # between the centres, in standard deviations within the cluster along that line
    column: str | None = None  # the numeric feature that moved most
    before: float | None = None  # its mean, in original units
    after: float | None = None


@dataclass(frozen=True)
class ValueChange:
    column: str
    is_rate: bool
    cluster: int | None  # its current code; None for all rows
    before: float  # the mean
    after: float


@dataclass(frozen=True)
class Group:
    """Clusters that correspond. The first of each side are the pair that shares a name and a colour."""

    previous: tuple[int, ...]
    current: tuple[int, ...]
    kinds: tuple[str, ...] = ()  # of KINDS: what exceeds resampling noise
    move: Move | None = None

    @property
    def is_redrawn(self) -> bool:
        """The same rows, divided differently by the two analyses."""
        is_explained = {SPLIT, MERGED, APPEARED, VANISHED, RESHAPED}.intersection(self.kinds)
        return not is_explained and (len(self.previous), len(self.current)) != (1, 1)

    @property
    def change(self) -> str:
        return ", ".join((*self.kinds, REDRAWN) if self.is_redrawn else self.kinds) or UNCHANGED

    @property
    def links(self) -> list[tuple[int | None, int | None]]:
        old, new = self.previous or (None,), self.current or (None,)
        return [(old[0], code) for code in new] + [(code, new[0]) for code in old[1:]]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    previous: Side
    current: Side
    p_value: float  # of the test that both runs' rows come from one population
    alpha: float
    agreement: float  # the adjusted Rand index of the two partitions, each extended to the other's rows
    groups: tuple[Group, ...]
    structure: str | None  # APPEARED or VANISHED
    closest: str  # the current candidate most like the previous partition
    closest_agreement: float
    # Rows by ID: previous clusters, noise and absent × current clusters, noise and absent. None without IDs.
    moves: Integers | None
    unshared: tuple[str, ...]  # features that only one run has, and that were not compared
    remarks: tuple[Remark, ...]  # on samples, and on rows that could not be followed
    inherited: dict[int, str]  # the analyst's previous names, by current code
    shift: Move | None = None  # of all rows together, if they moved and there are no clusters to follow
    value_changes: tuple[ValueChange, ...] = ()  # beyond chance; `changed` speaks of the features alone

    @property
    def changed(self) -> bool:
        """Whether the data differs by more than resampling noise. Other labels alone are no change."""
        return self.p_value <= self.alpha

    @property
    def follows_clusters(self) -> bool:
        """Where a run has no clusters, what its groups did is an accident of where they were cut."""
        return bool(self.structure) or not (self.previous.is_one_mass or self.current.is_one_mass)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.remarks))

    @property
    def omission(self) -> str | None:
        """A sentence on the features that were not compared, if there are any."""
        return str(Remark("unshared", self.unshared)) if self.unshared else None

    @property
    def row_change(self) -> str | None:
        """A sentence on a large change in the number of rows, which the test does not look at."""
        before, now = self.previous.n_rows, self.current.n_rows
        if max(before, now) < _LARGE_ROW_RATIO * min(before, now):
            return None
        return str(Remark("rows_fell" if now < before else "rows_rose", (before, now)))

    @property
    def pairs(self) -> dict[int, int]:
        """The previous code of each current cluster that continues one."""
        return {
            group.current[0]: group.previous[0] for group in self.groups if group.previous and group.current
        }

    @property
    def table(self) -> pd.DataFrame:
        """A row per link from a previous cluster to a current one; either may be missing."""
        rows = []
        for group in self.groups:
            shift = group.move.distance if group.move else np.nan
            for old, new in group.links:
                rows.append((*_about(self.previous, old), *_about(self.current, new), group.change, shift))
        about = ["cluster", "name", "size", "share"]
        table = pd.DataFrame(rows, columns=[*(f"previous_{one}" for one in about), *about, "change", "shift"])
        for before, now in self.shared_worth:
            for prefix, worth in (("previous_", before), ("", now)):
                for title, numbers in worth.columns(prefix).items():
                    table[title] = table[f"{prefix}cluster"].map(dict(enumerate(numbers))).astype(float)
        return table.astype(dict.fromkeys(["previous_cluster", "previous_size", "cluster", "size"], "Int64"))

    @property
    def shared_worth(self) -> list[tuple[Worth, Worth]]:
        earlier = {worth.column: worth for worth in self.previous.worth}
        return [(earlier[worth.column], worth) for worth in self.current.worth if worth.column in earlier]

    @property
    def migration(self) -> pd.DataFrame | None:
        """Counts of rows, followed by ID from previous clusters (rows) to current ones (columns)."""
        if self.moves is None:
            return None
        rows = pd.Index([*self.previous.names, "(noise)", "(new)"], name="previous")
        columns = pd.Index([*self.current.names, "(noise)", "(gone)"], name="current")
        is_shown = [
            np.append(np.ones(len(sums) - 2, bool), sums[-2:] > 0) for sums in map(self.moves.sum, (1, 0))
        ]
        return pd.DataFrame(self.moves, rows, columns).iloc[is_shown[0], is_shown[1]]

    @property
    def n_linked(self) -> int:
        """Rows that are in both runs."""
        return 0 if self.moves is None else int(self.moves[:-1, :-1].sum())

    @property
    def stayed(self) -> float:
        """The share of those that are in a cluster that corresponds to their previous one, or still noise."""
        if self.moves is None or not self.n_linked:
            return np.nan
        moves = self.moves
        kept = sum(moves[list(group.previous)][:, list(group.current)].sum() for group in self.groups)
        return float((kept + moves[-2, -2]) / self.n_linked)

    @property
    def events(self) -> list[str]:
        """A sentence for each change, the weightiest first."""
        if self.structure:
            side = self.previous if self.structure == VANISHED else self.current
            return [str(Remark(f"structure_{self.structure}", (len(side.names),)))]
        sides = self.previous, self.current
        return [str(Remark("event", (kind, group, *sides))) for kind, group in self.happenings]

    @property
    def happenings(self) -> list[tuple[str, Group]]:
        """Each kind of change with its clusters, the weightiest first."""
        if self.structure or not self.follows_clusters:
            return []
        return [(kind, group) for kind in KINDS for group in self.groups if kind in group.kinds]

    def counts(self, group: Group) -> tuple[int, int]:
        """Its rows in the previous run, and in this one."""
        before = sum(self.previous.sizes[code] for code in group.previous)
        return before, sum(self.current.sizes[code] for code in group.current)

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        if (counts := self.migration) is None:
            return {name: self.table}
        moves = [
            (previous, current, rows)
            for previous, own in zip(counts.index, counts.to_numpy().tolist(), strict=True)
            for current, rows in zip(counts.columns, own, strict=True)
            if rows
        ]
        return {name: self.table, "migration": pd.DataFrame(moves, columns=["previous", "current", "rows"])}

    @property
    def summary(self) -> dict[str, Any]:
        """What is not in the tables, as plain values."""
        about = ("source", "fingerprint", "candidate", "has_structure", "n_rows")
        told = ("changed", "p_value", "agreement", "structure", "events", "n_linked", "stayed", "unshared")
        return {
            **{name: getattr(self, name) for name in told},
            "candidate": self.current.candidate,
            "value_changes": list(map(asdict, self.value_changes)),
            "shift": self.shift and asdict(self.shift),
            "previous": {name: getattr(self.previous, name) for name in about},
        }

    def named(self, names: Sequence[str], colours: Sequence[int]) -> Comparison:
        """The same comparison, with the current clusters as they are now called and coloured."""
        return replace(self, current=replace(self.current, names=tuple(names), colours=tuple(colours)))

    @property
    def _shown(self) -> pd.DataFrame:
        shown = self.table[["previous_name", "name", "change", "previous_share", "share"]]
        return shown if self.follows_clusters else shown.head(0)


def _about(side: Side, code: int | None) -> tuple[int | None, str, int | None, float]:
    if code is None:
        return None, "", None, np.nan
    return code, side.names[code], side.sizes[code], side.share([code])
