"""Weighs the partitions of one table, or of a sample or resample of it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Integers
from clusterreport._util.tasks import generator
from clusterreport.analyses.nulls.sample import NullSample
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.constants import GAP, HIDDEN, REAL_DEPTH
from clusterreport.clustering.evidence.panel import STRETCHES, Panel, panel_work
from clusterreport.clustering.evidence.signals import Landscape
from clusterreport.clustering.evidence.weighing import fitted_weights
from clusterreport.clustering.registry import Workspace
from clusterreport.clustering.search import sampled_rows
from clusterreport.data.dataset import Dataset
from clusterreport.geometry.space import Space
from clusterreport.indices import evaluate
from clusterreport.indices.scoring import MIN_COVERAGE


class Judge:
    def __init__(self, work: Workspace, landscape: Landscape, known: Iterable[Candidate] = ()) -> None:
        """`landscape` has the rows of `work` without ties. The panel need not fit `known` again."""
        self.panel, self.landscape, self._work = Panel(work, known), landscape, work
        self._marks: set[str] | None = None

    @cached_property
    def _pacesetters(self) -> set[str]:
        return self.landscape.pacesetters(self.panel.members)

    def on(self, rows: Integers, space: Space) -> Judge:
        """For a resample, whose rows are in `space`. The panel serves without a new fit."""
        known = [member.take(rows) for member in self.panel.members]
        smooth = space if self.landscape.space is self._work.space else self.landscape.space.take(rows)
        judge = Judge(panel_work(space, self._work.seed), Landscape(smooth), known)
        judge._marks = self._pacesetters
        return judge

    def weigh(self, candidates: Sequence[Candidate]) -> pd.DataFrame:
        """By candidate: k, merit, chance, separation, gap and gap_inside. NaN where none can be measured."""
        most = min(limits.MAX_K, len(self.landscape.space) - 1)
        table = pd.DataFrame({"k": [one.k for one in candidates]}, [one.name for one in candidates])
        if not (judged := [one for one in candidates if 1 < one.k <= most]):
            return table.assign(merit=np.nan, chance=np.nan, separation=np.nan, gap=np.nan, gap_inside=False)
        for stretch in STRETCHES:
            if stretch[0] <= max(one.k for one in judged):
                self.panel.add_stretch(stretch)
        self.panel.add_stretch(
            sorted({one.k for one in judged if one.algorithm and one.k > STRETCHES[0][-1]})
        )
        signals = self.landscape.signals(judged, self.panel.members, self._marks).set_axis(
            [one.name for one in judged]
        )
        table[["merit", "chance"]] = pd.DataFrame(
            np.column_stack(fitted_weights().weigh(signals)), signals.index
        )
        table["separation"] = np.sinh(signals["valley: weakest"]) / REAL_DEPTH
        table["gap"] = signals["gap: narrowest"] / GAP
        hidden = signals["hidden: pairs across a real gap"] ** 2
        table["gap_inside"] = hidden.reindex(table.index) > HIDDEN
        return table

    def ranked(self, candidates: Sequence[Candidate], aim: str, placed: Sequence[float]) -> pd.DataFrame:
        """`weigh`, with eligible and standing, the best first. `placed` has each `placed_share`."""
        table = self.weigh(candidates)
        shares = pd.Series(placed, table.index)
        table["eligible"] = table["merit"].notna() & (shares > MIN_COVERAGE)
        table["merit"] *= shares.where(table["eligible"], [one.coverage for one in candidates])
        table["standing"] = table["merit"]
        if aim == "compact":
            widths = evaluate(self.landscape.space, list(candidates), ["silhouette"]).values[:, 0]
            table["standing"] = widths * [one.coverage for one in candidates]
        elif aim == "separated":
            table["standing"] = table["gap"].where(table["gap"] < 1, table["k"] + table["merit"])
        return table.sort_values(["eligible", "standing"], ascending=False, kind="stable")


class Judges:
    """Of one table. Judges of the same rows share their distances, fits and measurements, until `forget`."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.dataset, self.seed = dataset, seed
        self._shared: dict[bytes, tuple[Workspace, Landscape]] = {}

    @cached_property
    def usual_rows(self) -> Integers:
        return sampled_rows(self.dataset, self.seed, limits.TEST_ROWS)

    def of(self, rows: Integers, known: Iterable[Candidate] = ()) -> Judge:
        key = rows.astype(np.int64).tobytes()
        shared = self._shared.get(key) or self._prepared(rows)
        self._shared = {key: shared}
        return Judge(*shared, known)

    def forget(self) -> None:
        self._shared = {}

    def _prepared(self, rows: Integers) -> tuple[Workspace, Landscape]:
        sample, space = NullSample.of(self.dataset, rows), self.dataset.space.take(rows)
        smooth = sample.smooth(sample.values, generator(self.seed, "recommendation"))
        is_same = (
            space.metric == "euclidean"
            and not space.is_sparse
            and np.array_equal(space.points, smooth.points)
        )
        return panel_work(space, self.seed), Landscape(space if is_same else smooth)
