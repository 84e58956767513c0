"""Are there clusters at all? One Monte Carlo test of the deepest valley between dense groups."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import Runner, generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.nulls import monte_carlo
from clusterreport.analyses.nulls.models import NullModel
from clusterreport.analyses.nulls.sample import NO_NULL, NullSample, has_null
from clusterreport.analyses.nulls.ties import without_copies
from clusterreport.analyses.verdict.line_valleys import Cloud
from clusterreport.clustering.algorithms.kmeans import kmeans
from clusterreport.clustering.algorithms.spanning import DIMENSION_NEIGHBOURS, RADIUS_NEIGHBOUR, Density
from clusterreport.clustering.boundaries import NO_VALLEY
from clusterreport.clustering.constants import (
    BORDERLINE,
    CAMPS,
    DEEP_VALLEY,
    ROWS_PER_COLUMN,
    SPARE_COLUMNS,
)
from clusterreport.clustering.crosstab import from_zero
from clusterreport.clustering.sizes import min_cluster_size
from clusterreport.data.dataset import Dataset
from clusterreport.geometry.distances import cluster_means, nearest_centre
from clusterreport.geometry.embedding import principal_components, whitened
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Geometry, Space
from clusterreport.remarks import Remark, words_of
from clusterreport.settings import Settings

EVIDENCE = (
    "a valley between two halves",
    "a valley between two of several groups",
    "a gap of any shape",
    "classes of like answers",
)
DRAWS_PER_LEVEL = 5
_STAGES = (1, 2, DRAWS_PER_LEVEL)  # 19, 39 and 99 draws at the usual level
VALLEY_ROWS = 10_000
FEWEST_ROWS = 10
_LAYOUT_NAME = re.compile(r"(x_)?(t[-_]?sne|umap)[-_ .]?(\d|[xyz])", re.IGNORECASE)
_KS = (2, 3, 5, 8)
_STARTS = 3
_LEAST_SPREAD = 0.1
_LEAST_GAP = np.log(1.5)  # a smaller fall in density is no evidence, even if the null never has one
_COLUMNS = ["null", "observed", "null_mean", "threshold", "p_value", "evidence"]


@dataclass(frozen=True, repr=False, eq=False)
class StructureResult(Result):
    """The test of whether the data has clusters at all: is there a deeper valley than chance makes?"""

    p_value: float  # the largest over the null models; NaN when no test could be made
    alpha: float
    # A row per null model: null, observed, null_mean, threshold, p_value, evidence (the kind of valley that
    # stood out most). The statistic is the deepest valley found, in standard deviations of the null.
    table: pd.DataFrame
    draws: dict[str, Floats]  # per null model: that statistic on each draw
    n_rows: int  # of the tested table and of each draw
    obstacle: Remark | None = None  # why there is no answer: no test, or one that cannot tell

    @property
    def has_structure(self) -> bool | None:
        return None if self.obstacle else self.p_value <= self.alpha

    @property
    def withheld(self) -> str | None:
        return words_of(self.obstacle)


def structure_test(dataset: Dataset, settings: Settings, runner: Runner) -> StructureResult:
    nulls, alpha, seed = settings.verdict_nulls, settings.alpha, settings.random_state
    n_draws = settings.n_null or monte_carlo.draws_for(alpha, DRAWS_PER_LEVEL)
    # The data's own statistic hangs on neither the seed nor the order of the rows. Only the draws vary.
    rng = generator(0, "structure")
    rows = _in_own_order(dataset.space, rng)[
        rng.permutation(sample_rows(len(dataset.space), VALLEY_ROWS, rng))
    ]
    rows = rows[without_copies(dataset.space.coordinates[rows])]
    if obstacle := _obstacle(dataset, len(rows), n_draws, alpha):
        return StructureResult(np.nan, alpha, pd.DataFrame(columns=_COLUMNS), {}, len(rows), obstacle)

    sample = NullSample.of(dataset, rows)
    observed = _statistics(sample, sample.values, rng)
    if observed[0] >= DEEP_VALLEY and _are_two_camps(sample):
        # A null that keeps such correlations has the camps too, and so is no model of one mass.
        nulls = tuple(null for null in nulls if null != "unimodal") or nulls
    # A number of draws that was asked for is made in full.
    stages = [n_draws] if settings.n_null else [monte_carlo.draws_for(alpha, step) for step in _STAGES]
    records, draws = [], {}
    for null in nulls:
        shared, drawn = (sample, sample.null(null), null, seed), list[Floats]()
        for stage in stages:
            drawn += runner.spread(_draw, shared, range(len(drawn), stage), f"Testing for clusters ({null})")
            scores, draws[null] = monte_carlo.largest_standardised(observed, np.array(drawn), _LEAST_SPREAD)
            deepest = float(scores.max())
            if monte_carlo.is_settled(deepest, draws[null], alpha, n_draws):
                break
        limit = float(monte_carlo.threshold(draws[null], alpha))
        p_value = float(monte_carlo.p_value(deepest, draws[null]))
        records.append((null, deepest, draws[null].mean(), limit, p_value, EVIDENCE[scores.argmax()]))
    table = pd.DataFrame(records, columns=_COLUMNS)
    largest = float(table["p_value"].max())
    doubt = _too_weak(largest, alpha, observed[0], *sample.values.shape)
    return StructureResult(largest, alpha, table, draws, len(rows), doubt)


def _in_own_order(space: Space, rng: np.random.Generator) -> Integers:
    if space.metric == "precomputed":
        return np.argsort(space.points.mean(axis=1), kind="stable")
    return np.argsort(space.points @ rng.standard_normal(space.points.shape[1]), kind="stable")


def _are_two_camps(sample: NullSample) -> bool:
    """Whether answers crowd at both ends of their leading component."""
    if not sample.is_answers:
        return False
    leading = principal_components(sample.geometry.space(sample.values).points, 1)
    low, middle, high = np.histogram(leading, 3)[0]
    return bool(min(low, high) >= CAMPS * middle)


def _too_weak(p_value: float, alpha: float, valley: float, n_rows: int, n_columns: int) -> Remark | None:
    """Why finding no clusters says too little to call the data one mass."""
    if p_value <= alpha:
        return None
    if p_value <= BORDERLINE * alpha:
        return Remark("borderline", (p_value, alpha))
    if valley >= DEEP_VALLEY:
        return Remark("null_has_valleys")
    needed = ROWS_PER_COLUMN * (n_columns + SPARE_COLUMNS)
    return Remark("little_power", (n_rows, needed)) if n_rows < needed else None


def _obstacle(dataset: Dataset, n_rows: int, n_draws: int, alpha: float) -> Remark | None:
    if n_rows < FEWEST_ROWS:
        return Remark("few_rows", (n_rows, FEWEST_ROWS))
    if alpha * (n_draws + 1) < 1 - 1e-9:
        return Remark("few_draws", (n_draws, alpha, int(np.ceil(1 / alpha)) - 1))
    if dataset.features and all(_LAYOUT_NAME.fullmatch(feature.name) for feature in dataset.features):
        return Remark("layout")
    return None if has_null(dataset) else NO_NULL


def _draw(shared: tuple[NullSample, NullModel, str, int], number: int) -> Floats:
    sample, model, null, seed = shared
    rng = generator(seed, "structure", null, number)
    return _statistics(sample, model.draw(rng), rng)


def _statistics(sample: NullSample, values: Floats, rng: np.random.Generator) -> Floats:
    valleys = valley_statistics(sample.smooth(values, rng), rng)
    # Smoothing blurs classes of answers. Only under Gower does every null keep the levels, so none is needed.
    return (
        np.append(valleys, _class_fit(sample.geometry.space(values[: limits.TEST_ROWS]).points, rng))
        if sample.geometry.kinds
        else valleys
    )


def _class_fit(points: Floats, rng: np.random.Generator) -> float:
    """How much of the scatter a few classes explain, scaled to vary by about as much as a valley does."""
    total = np.square(points - points.mean(axis=0)).sum() + 1e-300
    codes = map(from_zero, kmeans(points, _KS, rng, _STARTS).values())
    left = [
        1 - np.bincount(own) @ np.square(cluster_means(points, own) - points.mean(axis=0)).sum(axis=1) / total
        for own in codes
    ]
    return float(-np.sqrt(len(points)) * np.log(np.maximum(left, 1e-9)).mean())


def valley_statistics(space: Space, rng: np.random.Generator) -> Floats:
    """One value per kind of `EVIDENCE`, for rows in random order."""
    points, fewest = space.points, min_cluster_size(len(space))
    searched = points[: limits.TEST_ROWS]
    density = Density.of(Space(searched, reach=DIMENSION_NEIGHBOURS))
    splits = kmeans(searched, _KS, rng, _STARTS)
    # With every direction equally wide, the best halving is the cleanest one, not merely the longest.
    halves, groups = [splits.pop(2), kmeans(_whitened(searched), [2], rng)[2]], list(splits.values())
    if len(searched) < len(points):
        # A few isolated rows here may be a rare cluster in the whole, which k-means can pass over.
        groups.append(density.by_prominence(RADIUS_NEIGHBOUR + 1).cut(_KS[1]))
        halves, groups = (
            [nearest_centre(searched, one, points) for one in kind] for kind in (halves, groups)
        )
    cloud = Cloud.of(points)
    valleys = [max(_deepest(cloud, labels, fewest) for labels in kind) for kind in (halves, groups)]
    gaps, sizes = density.splits()
    return np.array([*valleys, gaps[sizes >= fewest].max(initial=_LEAST_GAP)])


def _whitened(points: Floats) -> Floats:
    n, width = points.shape
    return whitened(Geometry("standard").space(points).points, width / n)


def _deepest(cloud: Cloud, labels: Integers, fewest: int) -> float:
    depths = cloud.valley_depths(from_zero(labels), fewest)
    return float(depths[~np.eye(len(depths), dtype=bool)].max(initial=NO_VALLEY))
