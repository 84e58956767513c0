"""Which clusters of one run correspond to which of another, and where their rows went."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.optimize import linear_sum_assignment

from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.analyses.changes.two_samples import NEIGHBOURS
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.crosstab import cross_counts
from clusterreport.data.dataset import Dataset
from clusterreport.data.readers import cells
from clusterreport.geometry.distances import are_cells, nearest_centre
from clusterreport.geometry.space import Space
from clusterreport.indices.agreement import adjusted_rand
from clusterreport.remarks import Remark

OLD, NEW = 0, 1
_LEAST_OVERLAP = 0.2  # of each of two clusters, for them to be a pair
_APART, _ALIGNED = 0.3, 0.8  # of `mixing`


@dataclass
class Family:
    """A matched pair of clusters, and after them the unmatched ones that lie closest to it."""

    codes: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))  # OLD, NEW


@dataclass(frozen=True, eq=False)
class Overlay:
    """Two partitions laid over the same pooled rows."""

    space: Space  # where they were matched
    is_new: Flags
    own: Integers  # each row's label in its own run
    labels: tuple[Integers, Integers]  # OLD, NEW: the row's own label, or the one that the other run gives it
    mixing: Floats  # per row: its neighbours from the other run, as a share of those expected

    @classmethod
    def of(cls, space: Space, is_new: Flags, own: Integers) -> Overlay:
        mixing = _mixing(space, is_new)
        if mixing.mean() < _APART:
            # Everything may have moved together, as with a new unit or inflation.
            aligned = Space(_standardised_apart(space.coordinates, is_new))
            if (closer := _mixing(aligned, is_new)).mean() > _ALIGNED:
                space, mixing = aligned, closer
        old, new = (_extended(space, own, side) for side in (~is_new, is_new))
        return cls(space, is_new, own, (old, new), mixing)

    def members(self, side: int, codes: list[int]) -> Flags:
        return (self.is_new == side) & np.isin(self.own, codes)

    @property
    def agreement(self) -> float:
        clustered = self.own >= 0
        return adjusted_rand(self.labels[OLD][clustered], self.labels[NEW][clustered])

    def families(self, ks: tuple[int, int]) -> list[Family]:
        """Every cluster that has rows in the pool is in exactly one."""
        flows = [self._flow(side, ks) for side in (OLD, NEW)]
        overlap = np.minimum(flows[OLD], flows[NEW].T)
        old, new = linear_sum_assignment(flows[OLD] * flows[NEW].T, maximize=True)
        is_pair = overlap[old, new] >= min(_LEAST_OVERLAP, overlap[old, new].max())
        paired = old[is_pair], new[is_pair]
        families = [Family(([int(one)], [int(other)])) for one, other in zip(*paired, strict=True)]
        for side in (OLD, NEW):
            for code in np.setdiff1d(np.flatnonzero(flows[side].any(axis=1)), paired[side]):
                shares = flows[side][code, paired[1 - side]]
                place = shares.argmax() if shares.any() else self._nearest(side, code, paired[1 - side])
                families[place].codes[side].append(int(code))
        return families

    def _flow(self, side: int, ks: tuple[int, int]) -> Floats:
        """For each cluster of one side, the share of its rows in each cluster of the other."""
        rows = (self.is_new == side) & (self.own >= 0)
        counts = cross_counts(self.own[rows], self.labels[1 - side][rows], (ks[side], ks[1 - side]))
        return counts / counts.sum(axis=1, keepdims=True).clip(1)

    def _nearest(self, side: int, code: int, others: Integers) -> int:
        points = self.space.coordinates
        centres = np.array([points[self.members(1 - side, [other])].mean(axis=0) for other in others])
        return int(np.square(centres - points[self.members(side, [code])].mean(axis=0)).sum(axis=1).argmin())


def _mixing(space: Space, is_new: Flags) -> Floats:
    others = (is_new[space.neighbours[0][:, :NEIGHBOURS]] != is_new[:, None]).mean(axis=1)
    return others / np.where(is_new, 1 - is_new.mean(), is_new.mean())


def _standardised_apart(coordinates: Floats, is_new: Flags) -> Floats:
    points = coordinates.copy()
    for side in (is_new, ~is_new):
        spread = points[side].std(axis=0)
        points[side] = (points[side] - points[side].mean(axis=0)) / np.where(spread > 0, spread, 1)
    return points


def _extended(space: Space, own: Integers, side: Flags) -> Integers:
    """One run's labels for every row: by the nearest centre if that is its rule, else the nearest row."""
    members = np.flatnonzero(side & (own >= 0))
    nearest, is_repeat = np.empty(len(own), np.int64), np.empty(len(own), bool)
    for block in space.blocks():
        distances = space.distances_to(block)[members]
        nearest[block], is_repeat[block] = members[distances.argmin(axis=0)], distances.min(axis=0) == 0
    labels, known = own[nearest], space.coordinates[members]
    if are_cells(known, own[members]):
        labels = np.where(is_repeat, labels, nearest_centre(known, own[members], space.coordinates))
    return np.where(side, own, labels)


def migration(
    datasets: tuple[Dataset, Dataset], partitions: tuple[Candidate, Candidate]
) -> tuple[Integers | None, tuple[Remark, ...]]:
    """`Comparison.moves`, and remarks on the rows that could not be followed."""
    ids = [dataset.ids[dataset.kept] for dataset in datasets if dataset.ids is not None]
    if len(ids) < 2:
        return None, (Remark("one_id_column"),) if ids else ()
    if is_numeric_dtype(ids[0]) != is_numeric_dtype(ids[1]):  # one stray cell makes a file's column text
        ids = [one.map(lambda value: str(cells.tidy_value(value)), na_action="ignore") for one in ids]
    codes, distinct = pd.factorize(ids[0].append(ids[1]))
    sides = np.split(codes, [len(ids[0])])
    is_clear = np.append(
        np.all([np.bincount(side + 1, minlength=len(distinct) + 1)[1:] < 2 for side in sides], axis=0), False
    )
    places = []
    for side, partition in zip(sides, partitions, strict=True):
        place = np.full(len(is_clear), partition.k + 1)
        place[side] = np.where(partition.labels < 0, partition.k, partition.labels.astype(np.int64))
        places.append(place[is_clear])
    moves = cross_counts(places[0], places[1], (partitions[0].k + 2, partitions[1].k + 2))
    lost = int((~is_clear[codes]).sum())
    return moves, (Remark("unclear_ids", (lost,)),) if lost else ()
