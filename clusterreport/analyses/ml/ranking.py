"""Frigau's ranking of partitions by how well a classifier learns them, guarded against junk."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import Runner, generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.ml.classifiers import Learner, NotScored, check_classifier, classifier_name
from clusterreport.analyses.ml.firmness import (
    Firmness,
    advantage,
    firmness,
    mean_firmness,
    nudges,
    tied_ranks,
)
from clusterreport.analyses.ml.rho import check_score, confusion_matrix, rho, score_name
from clusterreport.analyses.wilson import wilson_interval
from clusterreport.clustering.algorithms.kmeans import kmeans
from clusterreport.clustering.candidates import Candidate, Candidates, cluster_sample
from clusterreport.clustering.registry import BUILT_IN, Workspace
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Space

RANDOM_ROWS = 1_000
MOST_ROWS = 1_500
NOISE_LEVELS = np.arange(11) / 10
_BASELINE_STARTS = 2
_MOST_CLOUDS = 8
# Their cuts follow chance gaps between neighbours, so even in one cloud they are firmer than k-means'.
_GRAPH_METHODS = ("spectral", "leiden", "merged")
_COLUMNS = ["k", "rho", "rank", "firmness", "baseline", "advantage", "advantage_se", "reason"]


@dataclass(frozen=True, repr=False, eq=False)
class MLResult(Result):
    """How well a classifier learns each candidate's labels.

    `table` has a row per offered candidate, in their order, indexed by name:

    - `k`: its number of clusters.
    - `rho`: Frigau's rho, the cross-validated score on the rows that are not noise.
    - `rank`: 1 is best, by `advantage`. Candidates within sampling error of each other share a rank, and
      those that could not be scored share the last.
    - `firmness`: how often the prediction still gives a row's own cluster once the row is nudged onto a near
      neighbour. Clusters count equally, chance is 0, perfect is 1, and rows called noise count as lost.
    - `baseline`: the firmness of k-means at this k on data without clusters. For a candidate that cuts the
      neighbour graph, that of spectral clustering there, if it is higher.
    - `advantage`: (firmness - baseline) / √(1 - baseline). At 0 or below, the partition is no firmer than
      a cut of one cloud.
    - `advantage_se`: its standard error.
    - `reason`: why some of these numbers are NaN, or "".

    `recall[name]` has a row per cluster code: `rows` (held out), `recall` (the share of them predicted
    rightly), `low` and `high` (its 95% Wilson interval), and `nudged` (that share after the nudge).
    """

    table: pd.DataFrame
    confusion: dict[str, Integers]  # per scored candidate: k × k held-out rows, own cluster by predicted
    recall: dict[str, pd.DataFrame]  # per scored candidate
    classifier: str  # its name
    score: str  # the name of the score behind rho
    n_folds: int
    n_rows: int  # cross-validated
    sampled: bool  # whether those are a sample of the analysed rows

    @property
    def best(self) -> list[str]:
        """The candidates ranked first, by falling advantage; none if none could be scored."""
        first = self.table[(self.table["rank"] == 1) & self.table["advantage"].notna()]
        return list(first.sort_values("advantage", ascending=False, kind="stable").index)


@dataclass(frozen=True, repr=False, eq=False)
class NoiseCurve(Result):
    """Rho as a growing share of a candidate's labels is assigned at random.

    `table` has the columns `noise` (that share, 0 to 1) and `rho`, which is NaN where there is a `reason`.
    """

    table: pd.DataFrame
    candidate: str
    classifier: str
    score: str
    n_rows: int  # cross-validated
    reason: str = ""  # why rho is undefined


@dataclass(frozen=True, eq=False)
class _Scored:
    firmness: Firmness
    confusion: Integers
    rho: float
    reason: str  # why rho is NaN


class _Cut(NamedTuple):
    k: int
    is_of_graph: bool


def check_ml_settings(classifier: Any, score: Any) -> None:
    check_classifier(classifier)
    check_score(score)


def ml_ranking(
    space: Space, candidates: Candidates, classifier: Any, score: Any, runner: Runner, seed: int
) -> MLResult:
    learnable = [candidate for candidate in candidates.distinct if not _why_undefined(candidate)]
    rows, variances, learner = _prepare(space, learnable, classifier, seed)
    labelings = [(candidate.labels[rows], candidate.k) for candidate in learnable]
    outcomes = runner.map(_score, (learner, nudges(learner.points), score), labelings, "ML ranking")
    cuts = {
        one.name: _Cut(one.k, candidates.methods.get(one.algorithm or "") in _GRAPH_METHODS)
        for one in learnable
    }
    baselines = _baselines(len(rows), variances, sorted(set(cuts.values())), classifier, runner, seed)

    entries = {one.name: {"k": one.k, "reason": _why_undefined(one)} for one in candidates.distinct}
    scored, influences = {}, {}
    for candidate, outcome in zip(learnable, outcomes, strict=True):
        baseline = baselines[cuts[candidate.name]]
        if isinstance(outcome, str):
            entries[candidate.name]["reason"] = outcome
            continue
        scored[candidate.name] = outcome
        own = candidate.coverage * outcome.firmness.value
        entries[candidate.name] |= {"rho": outcome.rho, "firmness": own, "reason": outcome.reason}
        if isinstance(baseline, str):
            entries[candidate.name]["reason"] = baseline
            continue
        gain, influences[candidate.name] = advantage(outcome.firmness, candidate.coverage, baseline)
        entries[candidate.name] |= {
            "baseline": baseline.value,
            "advantage": gain,
            "advantage_se": np.linalg.norm(influences[candidate.name]),
        }

    originals = {name: candidates.original(name) for name in candidates.names}
    shown = {name: scored[original] for name, original in originals.items() if original in scored}
    return MLResult(
        table=_ranked(entries, influences)
        .loc[list(originals.values())]
        .set_axis(pd.Index(list(originals), name="candidate")),
        confusion={name: outcome.confusion for name, outcome in shown.items()},
        recall={name: _recall(outcome) for name, outcome in shown.items()},
        classifier=classifier_name(classifier),
        score=score_name(score),
        n_folds=len(learner.folds),
        n_rows=len(rows),
        sampled=len(rows) < len(space),
    )


def noise_curve(
    space: Space, candidate: Candidate, classifier: Any, score: Any, runner: Runner, seed: int
) -> NoiseCurve:
    reason = _why_undefined(candidate)
    rows, _, learner = _prepare(space, [] if reason else [candidate], classifier, seed)
    table = pd.DataFrame({"noise": NOISE_LEVELS, "rho": np.nan})
    if not reason:
        labels, rng = candidate.labels[rows], generator(seed, "label noise")
        # Each level keeps the changes of the one before, so the curve is smooth.
        turn = np.where(labels < 0, np.inf, rng.permutation(len(rows)) / len(rows))
        random = rng.integers(candidate.k, size=len(rows))
        labelings = [(np.where(turn < level, random, labels), candidate.k) for level in NOISE_LEVELS]
        outcomes = runner.map(_score, (learner, nudges(learner.points), score), labelings, "Label noise")
        table["rho"] = [np.nan if isinstance(outcome, str) else outcome.rho for outcome in outcomes]
        reasons = (outcome if isinstance(outcome, str) else outcome.reason for outcome in outcomes)
        reason = next(filter(None, reasons), "")
    return NoiseCurve(
        table, candidate.name, classifier_name(classifier), score_name(score), len(rows), reason
    )


def _why_undefined(candidate: Candidate) -> str:
    return candidate.why_unscored(limits.MAX_K) or ""


def _prepare(
    space: Space, candidates: list[Candidate], classifier: Any, seed: int
) -> tuple[Integers, Floats, Learner]:
    """The rows to cross-validate, the data's variance along each principal axis, and a learner."""
    rng = generator(seed, "ml rows")
    rows = rng.permutation(cluster_sample(len(space), RANDOM_ROWS, MOST_ROWS, candidates, rng))
    # Rows added for small clusters are often outliers, so the spread comes from a plain sample.
    plain = space.coordinates[sample_rows(len(space), RANDOM_ROWS, rng)]
    variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(plain.T, bias=True))).clip(0)
    return rows, variances, Learner(space.coordinates[rows], variances.sum(), classifier, seed)


def _baselines(
    n_rows: int, variances: Floats, cuts: list[_Cut], classifier: Any, runner: Runner, seed: int
) -> dict[_Cut, Firmness | str]:
    """How each kind of cut fares on normal clouds with the data's size and covariance, or why not."""
    # Small clouds differ much by chance and cost little, so there are more of them.
    shape = min(_MOST_CLOUDS, max(1, round(RANDOM_ROWS / n_rows))), n_rows, len(variances)
    clouds = generator(seed, "ml baseline").standard_normal(shape) * np.sqrt(variances)
    learners = [(Learner(cloud, float(variances.sum()), classifier, seed), nudges(cloud)) for cloud in clouds]
    works = [Workspace(Space(cloud), [cut.k for cut in cuts if cut.is_of_graph], seed) for cloud in clouds]
    # Made here, where all k share one set of eigenvectors.
    jobs = [
        (k, [BUILT_IN["spectral"].fit(work, k).labels for work in works if is_of_graph])
        for k, is_of_graph in cuts
    ]
    return dict(zip(cuts, runner.map(_baseline, (learners, seed), jobs, "ML baselines"), strict=True))


def _baseline(
    shared: tuple[list[tuple[Learner, Integers]], int], job: tuple[int, list[Integers]]
) -> Firmness | str:
    (learners, seed), (k, spectral) = shared, job
    rng = generator(seed, "ml baseline", k)
    compact = [kmeans(learner.points, [k], rng, starts=_BASELINE_STARTS)[k] for learner, _ in learners]
    try:
        found = [_on_clouds(learners, labelings, k) for labelings in (compact, spectral) if labelings]
    except NotScored as error:
        return f"on data without clusters, {error}"
    return max(found, key=lambda one: one.value)


def _on_clouds(learners: list[tuple[Learner, Integers]], labelings: list[Integers], k: int) -> Firmness:
    found = []
    for (learner, nudged_to), codes in zip(learners, labelings, strict=True):
        labels = codes.astype(np.int64)
        found.append(firmness(labels, k, learner.predict(labels, k).clusters, nudged_to))
    return mean_firmness(found)


def _score(shared: tuple[Learner, Integers, Any], labeling: tuple[Integers, int]) -> _Scored | str:
    """The scores of one labeling, or why there are none."""
    learner, nudged_to, score = shared
    labels, k = labeling[0].astype(np.int64), labeling[1]
    try:
        predictions = learner.predict(labels, k)
    except NotScored as error:
        return str(error)
    try:
        value, reason = rho(score, learner.points, labels, predictions), ""
    except NotScored as error:
        value, reason = np.nan, str(error)
    predicted = predictions.clusters
    return _Scored(
        firmness(labels, k, predicted, nudged_to), confusion_matrix(labels, predicted, k), value, reason
    )


def _ranked(entries: dict[str, dict[str, Any]], influences: dict[str, Floats]) -> pd.DataFrame:
    table = pd.DataFrame(list(entries.values()), index=list(entries), columns=_COLUMNS)
    table["rank"] = len(influences) + 1
    ranked = list(influences)
    table.loc[ranked, "rank"] = tied_ranks(
        table.loc[ranked, "advantage"].to_numpy(), list(influences.values())
    )
    return table


def _recall(scored: _Scored) -> pd.DataFrame:
    rows, hits = scored.confusion.sum(axis=1), scored.confusion.diagonal()
    low, high = wilson_interval(hits / np.maximum(rows, 1), rows)
    recall = hits / np.where(rows > 0, rows, np.nan)
    columns = {"rows": rows, "recall": recall, "low": low, "high": high, "nudged": scored.firmness.by_cluster}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(rows), name="cluster"))
