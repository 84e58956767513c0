"""The panel: partitions by the default algorithms, which every candidate is compared with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.procedure import Procedure, as_candidate
from clusterreport.clustering.registry import BUILT_IN, Workspace, default_names
from clusterreport.geometry.space import Space
from clusterreport.settings import DEFAULT_K

# The stretches of k beyond the default range. From 20 on, a step is about an eighth.
STRETCHES = (tuple(range(11, 21)), (22, 25, 28, 31, 35, 40), (45, 50, 56, 63, 71, 80, 90, 100))
SCOUTS = ("ward", "density", "leiden", "merged")  # one fit of each serves every k
ROWS_PER_CLUSTER = 8  # no stretch goes on to where an average cluster has fewer


def panel_work(space: Space, seed: int) -> Workspace:
    return Workspace(space, [k for k in DEFAULT_K if k <= max(2, len(space) // 2)], seed)


class Panel:
    def __init__(self, work: Workspace, known: Iterable[Candidate] = ()) -> None:
        """Members that are among `known`, from `as_members`, are not fitted again."""
        self._members: dict[str, Candidate] = {}
        self._work, self._known = work, {one.name: one for one in known}
        self.add(default_names(work.space), work.ks)

    def add(self, algorithms: Sequence[str], ks: Sequence[int]) -> list[Candidate]:
        jobs = Procedure.of(tuple(BUILT_IN[name] for name in algorithms), tuple(ks)).jobs
        added = []
        for name, (algorithm, k) in jobs.items():
            if name not in self._known:
                fit = algorithm.fit(self._work, k)
                self._known[name] = as_candidate(name, (algorithm, k), fit, fit.labels)
            added.append(self._known[name])
        self._members.update({one.name: one for one in added})
        return added

    @property
    def members(self) -> list[Candidate]:
        return list(self._members.values())

    def add_stretch(self, stretch: Sequence[int]) -> list[Candidate]:
        return self.add(SCOUTS, [k for k in stretch if k * ROWS_PER_CLUSTER <= len(self._work.space)])


def as_members(candidates: Iterable[Candidate], methods: Mapping[str, str]) -> list[Candidate]:
    """Those from built-in algorithms, under the panel's names. `methods` is that of `Candidates`."""
    return [
        replace(one, name=f"{method}-{one.asked_k}", algorithm=method)
        for one in candidates
        if (method := methods.get(one.algorithm or ""))
    ]


def pairs_together(labelings: Sequence[Integers], others: Sequence[Integers]) -> Floats:
    """Labelings × others: the share of all pairs of rows that both put in one cluster."""
    ones, twos = np.array(labelings, np.uint32), np.array(others, np.uint32)
    # All clusters of `others` are numbered through, so that one pass over the rows counts for them all.
    starts = np.append(0, np.cumsum(twos.max(axis=1) + 1)).astype(np.uint32)
    cells, n = np.ascontiguousarray(twos.T + starts[:-1]), ones.shape[1]
    squares = [
        np.add.reduceat(_squared_counts(one, int(one.max()) + 1, cells, int(starts[-1])), starts[:-1])
        for one in ones
    ]
    return (np.array(squares) - n) / max(n * (n - 1), 1)


@kernel
def _squared_counts(labels: Integers, k: int, cells: Integers, width: int) -> Floats:
    counts, squares = np.zeros((k, width), np.int32), np.zeros(width)
    for row in range(len(labels)):
        own = counts[labels[row]]
        for other in range(cells.shape[1]):
            own[cells[row, other]] += 1
    for cluster in range(k):
        for cell in range(width):
            squares[cell] += float(counts[cluster, cell]) ** 2
    return squares
