"""Every chart, with its title and how to read it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.changes.trend import Trend
from clusterreport.analyses.gap import GapResult
from clusterreport.analyses.ml.ranking import NoiseCurve
from clusterreport.analyses.segments.table import Segments
from clusterreport.analyses.stability.resampling import STABLE
from clusterreport.errors import NotApplicable
from clusterreport.figures.charts import (
    boundaries,
    changes,
    contents,
    curves,
    draws,
    learning,
    nesting,
    per_cluster,
    projection,
    rankings,
    segment_value,
)
from clusterreport.figures.view import Drawing, View
from clusterreport.indices.formulas.stepwise import HARTIGAN_LIMIT
from clusterreport.state import Results


@dataclass(frozen=True)
class Chart:
    """Where a chart does not apply, `alt`, `table` and drawing it raise `NotApplicable` with the reason."""

    title: str
    reading: str  # how to read it
    prepare: Callable[[Results, View], Drawing]

    def drawing(self, results: Results, view: View | None = None) -> Drawing:
        return self.prepare(results, view or View())

    def why_not(self, results: Results, view: View | None = None) -> str | None:
        """A sentence on why there is nothing to draw, or None if there is something."""
        try:
            self.drawing(results, view)
        except NotApplicable as error:
            return str(error)
        return None

    def applies(self, results: Results, view: View | None = None) -> bool:
        return self.why_not(results, view) is None

    def alt(self, results: Results, view: View | None = None) -> str:
        return self.drawing(results, view).alt

    def table(self, results: Results, view: View | None = None) -> pd.DataFrame:
        """The chart's numbers, under headings for readers. Show it without its index."""
        return self.drawing(results, view).table


_AS_TESTED = "On a sample or fewer dimensions, these scores differ from those of the soft analysis."

CHARTS = {
    "projection": Chart(
        "The rows at a glance",
        "Each dot is a row, and similar rows lie close. The picture is flat: groups that overlap here can "
        "still be apart in the data, and colours alone make no clusters.",
        projection.projection,
    ),
    "boundaries": Chart(
        "The groups and their boundaries",
        "Each dot is a group. An arc joins two neighbours if the rows do not thin out between them by more "
        "than chance. Merging makes one group of each shaded set.",
        boundaries.boundaries,
    ),
    "candidates": Chart(
        "The leading candidates side by side",
        "Longer bars are better, and 1 is the most. Identical partitions appear once. Agreement with known "
        "classes, where there are any, plays no part in the choice.",
        rankings.candidates,
    ),
    "soft_curves": Chart(
        "The index at each number of groups",
        "A line per algorithm; the selected candidate is ringed. A triangle at the edge is infinite.",
        curves.soft_curves,
    ),
    "index_curves": Chart(
        "The index at each number of groups, against chance",
        "A line per algorithm; the selected candidate is ringed. A coloured point in the shade fails: it is "
        "no better than that algorithm does on data without clusters. A triangle at the edge is infinite. "
        + _AS_TESTED,
        curves.index_curves,
    ),
    "null_distribution": Chart(
        "The index against data without clusters",
        "Grey bars are the scores under the null model: of simulated data without clusters or, for the "
        "random-label null, of shuffled labels, which almost any cut beats. The candidate passes if its own "
        "score lies beyond the dashed threshold. " + _AS_TESTED,
        draws.null_distribution,
    ),
    "structure": Chart(
        "The test for clusters",
        "Clusters have thinly filled valleys between them. Grey bars are the deepest valleys in simulated "
        "data without clusters. The data has clusters if its own lies beyond every dashed threshold.",
        draws.structure,
    ),
    "silhouette": Chart(
        "How well each row fits its group",
        "Each shape is a group's rows, the best placed first. A row near 1 is far from other groups; "
        "one below 0 is closer to another group than to its own.",
        per_cluster.silhouette,
    ),
    "hartigan": Chart(
        "Hartigan's rule",
        f"Above the line at {HARTIGAN_LIMIT:g}, the rule flags k as too few; it stops at the first k below. "
        "It is no test for clusters: the index grows with the number of rows, and flags one cloud too.",
        curves.hartigan,
    ),
    "gap": Chart(
        "The Gap statistic",
        "How much tighter the groups are than in uniform data, drawn in a box along the columns (plain) or "
        "the principal components (rotated). Bars are one standard error. A choice of 1 means no clusters.",
        curves.gap,
    ),
    "votes": Chart(
        "The indices' vote",
        "Each family of related indices has one vote, shared among its members. Equal bars are a tie.",
        rankings.votes,
    ),
    "ml_ranking": Chart(
        "How well a classifier learns each candidate",
        "Rho is high for almost any clean cut, so the rank follows the advantage: how boundaries compare "
        "with those of one cloud cut into as many parts. Whiskers are one standard error; within two of 0 is "
        "chance. Something ranks first even without clusters.",
        rankings.ml_ranking,
    ),
    "confusion": Chart(
        "Which groups the classifier confuses",
        "Rows that the classifier had not seen. Those off the diagonal were taken for another group.",
        learning.confusion,
    ),
    "noise_curve": Chart(
        "Rho as the labels are made random",
        "The score should start high and fall steadily. A flat line means that the labels say little about "
        "the data, or that one group holds nearly every row.",
        learning.noise_curve,
    ),
    "stability": Chart(
        "How well each group survives resampling",
        f"The overlap of each group with its best match in each resample. From {STABLE:g} "
        "a group counts as stable, although a cut through data without clusters can be stable too.",
        per_cluster.stability,
    ),
    "consensus": Chart(
        "Which rows stay together",
        "Each cell is a pair of rows, shaded by how often resamples put them in one group. Solid blocks on "
        "the diagonal are groups that repeat; haze beside them is rows that change sides.",
        per_cluster.consensus,
    ),
    "flow": Chart(
        "How rows move as groups are added",
        "Ribbons are rows, coloured by their selected group. Clean forks mean that groups split; ribbons "
        "that cross over from another group mean that the boundaries are redrawn.",
        nesting.flow,
    ),
    "dendrogram": Chart(
        "The tree of merges",
        "Groups join at the height of their distance, so long upright branches mark distinct groups. Only "
        "the top of the tree is drawn, with the number of rows under each branch where it fits.",
        nesting.dendrogram,
    ),
    "profile_heatmap": Chart(
        "How the groups differ",
        "From −1, where a group's values are all below those of the other rows, to 1, where they are all "
        "above. The groups take turns to show their most telling columns. Any cut makes such contrasts.",
        contents.profile_heatmap,
    ),
    "segment_value": Chart(
        "Share of rows against share of value",
        "Where the coloured bar reaches further right than the grey one, a group brings more than its size. "
        "The thin line is the interval.",
        segment_value.segment_value,
    ),
    "truth": Chart(
        "Agreement with the known classes",
        "Counts of rows. One strong cell per group and class means agreement. The adjusted Rand index is 1 "
        "for a perfect match and about 0 by chance.",
        contents.truth,
    ),
    "changes": Chart(
        "The clusters then and now",
        "Ribbons join clusters that correspond, and are as thick as their share of the rows. A change in "
        "bold exceeds resampling noise. Redrawn clusters are the same data, divided differently.",
        changes.changes,
    ),
    "migration": Chart(
        "Where the rows went",
        "Counts of rows, followed by their IDs from the previous run's clusters to this run's.",
        changes.migration,
    ),
    "trend": Chart(
        "The clusters over time",
        "Each line is a cluster's share of the rows. In the shaded steps, the data changed by more than "
        "resampling noise.",
        changes.trend,
    ),
    "value_trend": Chart(
        "The value over time",
        "Each line is a cluster's total of the first value column, or its rate if that is yes or no.",
        changes.value_trend,
    ),
}


# Results whose `.plot()` has no options. The others are in `figures.plot`.
OF_RESULTS: dict[type, Callable[[Any], Drawing]] = {
    BoundariesResult: boundaries.by_label,
    GapResult: curves.gap_curves,
    NoiseCurve: learning.rho_curve,
    Segments: segment_value.by_label,
    Trend: changes.share_lines,
}
