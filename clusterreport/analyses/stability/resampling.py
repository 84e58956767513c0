"""Stability: cluster resamples of the rows again, and see what comes back."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import Runner, generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.nulls.monte_carlo import finite_mean
from clusterreport.analyses.stability.contest import Contest, is_winner
from clusterreport.analyses.stability.prediction_strength import prediction_strength
from clusterreport.analyses.verdict.judge import Judges
from clusterreport.clustering.candidates import Candidate, Candidates, cluster_sample
from clusterreport.clustering.procedure import Procedure, refits
from clusterreport.clustering.registry import default_names
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import ENOUGH_TO_FIT, weighted_rows
from clusterreport.errors import unknown
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Space
from clusterreport.indices.agreement import overlap
from clusterreport.settings import Settings

# Hennig (2007, 2008): the mean Jaccard similarity from which each word applies.
JACCARD_BANDS = {"dissolved": 0.0, "doubtful": 0.5, "a pattern": 0.6, "stable": 0.75, "highly stable": 0.85}
STABLE = JACCARD_BANDS["stable"]
BORDERLINE = 0.8  # a row that stays in its cluster less often than this
_DRAWN_SHARE = 1 - np.exp(-1)  # the distinct rows of a bootstrap sample, on which Hennig's bands rest
_COLUMNS = [
    "stability",
    "jaccard",
    "weakest_jaccard",
    "prediction_strength",
    "wins",
    "refitted_by",
    "resamples",
]
_CONSENSUS_ROWS = 150
_FOR_SEGMENTS = 3  # times the resamples: segments are chosen by their Jaccard, so its noise must be small


def jaccard_band(jaccard: float) -> str:
    return next((band for band, low in reversed(JACCARD_BANDS.items()) if jaccard >= low), "not checked")


@dataclass(frozen=True, repr=False, eq=False)
class StabilityResult(Result):
    # By candidate: stability (mean adjusted Rand index with the resamples' partitions), jaccard (mean over
    # clusters), weakest_jaccard, band (of the weakest), prediction_strength, wins (share of resamples whose
    # recommendation is this partition), refitted_by (labels made elsewhere get the best stand-in), resamples.
    table: pd.DataFrame
    # a row per cluster: candidate, cluster (its code), jaccard, band, dissolved (share)
    clusters: pd.DataFrame
    rows: Integers  # the analysed rows that were resampled: all, or a sample of a large table
    row_stability: dict[str, Floats]  # per candidate, for each of `rows`: how often it stays in its cluster
    consensus_rows: Integers  # at most a few hundred of the analysed rows
    replays: dict[str, Integers]  # per candidate, resamples × consensus_rows: labels, -1 noise, -2 not drawn
    n_resamples: int
    failures: dict[str, str]  # a candidate that failed on some resamples: the first error

    def consensus(self, candidate: str) -> Floats:
        """For each pair of `consensus_rows`: how often they share a cluster when both are drawn."""
        if candidate not in self.replays:
            raise unknown("candidate", candidate, self.replays)
        labels = self.replays[candidate]
        drawn = (labels > -2).astype(np.float32)
        together = ((labels[:, :, None] == labels[:, None, :]) & (labels[:, :, None] >= 0)).sum(axis=0)
        with np.errstate(invalid="ignore"):
            return together / (drawn.T @ drawn)

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        return {name: self.table.rename_axis("candidate"), "stability_clusters": self.clusters}


@dataclass(frozen=True, eq=False)
class _Setting:
    space: Space
    procedure: Procedure
    contest: Contest
    seed: int


@dataclass(frozen=True, eq=False)
class _Resample:
    rows: Integers
    fits: dict[str, Candidate]
    failures: dict[str, str]
    winner: Candidate | None


@dataclass(frozen=True, eq=False)
class _Refits:
    """One candidate against one algorithm's partitions. Arrays have a row per resample."""

    agreement: Floats
    jaccards: Floats
    stays: Floats
    labels: Integers


def stability_analysis(
    judges: Judges,
    candidates: Candidates,
    procedure: Procedure,
    settings: Settings,
    runner: Runner,
    contenders: tuple[str, ...],
    only: Collection[str] | None = None,
) -> StabilityResult:
    """`contenders` compete on each resample. With `only`, what the verdict needs of those and of these."""
    dataset, seed = judges.dataset, settings.random_state
    rng = generator(seed, "stability")
    is_segments = settings.aim == "segments"
    rows = _resampled_rows(dataset, candidates, limits.FIT_ROWS if is_segments else limits.TEST_ROWS, rng)
    wanted = [one for one in candidates if only is None or one.name in (*only, *contenders)]
    procedure, jobs = refits(procedure, wanted, default_names(dataset.space))
    space, taken = dataset.space.take(rows), [candidate.take(rows) for candidate in wanted]
    setting = _Setting(space, procedure, Contest.of(judges, rows, candidates, contenders, settings.aim), seed)
    count = settings.n_resamples * (_FOR_SEGMENTS if is_segments else 1)
    resamples = runner.spread(_resample, setting, range(count), "Resampling")
    strengths = prediction_strength(space, procedure, runner, seed) if only is None else {}
    shown = sample_rows(len(rows), _CONSENSUS_ROWS, rng)

    records: dict[str, dict[str, Any]] = {}
    clusters, row_stability, labels, failures = [], {}, {}, {}
    for candidate, part in zip(wanted, taken, strict=True):
        name = candidate.name
        wins = np.nan
        if contenders and not candidate.merged_from:  # a merge comes after the contest
            wins = float(np.mean([is_winner(part, one.rows, one.winner) for one in resamples]))
        records[name] = {"wins": wins, "resamples": 0}
        replays = {job: _refits_of(candidate.labels[rows], candidate.k, job, resamples) for job in jobs[name]}
        if not replays or candidate.k < 2:
            continue
        job = max(replays, key=lambda job: np.nan_to_num(finite_mean(replays[job].agreement), nan=-1))
        replay, reasons = replays[job], [one.failures[job] for one in resamples if job in one.failures]
        jaccards = finite_mean(replay.jaccards)
        dissolved = finite_mean(
            np.where(np.isnan(replay.jaccards), np.nan, replay.jaccards < JACCARD_BANDS["doubtful"])
        )
        records[name] |= {
            "stability": float(finite_mean(replay.agreement)),
            "jaccard": float(finite_mean(jaccards)),
            "weakest_jaccard": jaccards.min(),
            "prediction_strength": strengths.get(job, np.nan),
            "refitted_by": procedure.jobs[job][0].name,
            "resamples": len(resamples) - len(reasons),
        }
        clusters += [
            (name, code, jaccard, jaccard_band(jaccard), dissolved[code])
            for code, jaccard in enumerate(jaccards)
        ]
        row_stability[name], labels[name] = (
            finite_mean(replay.stays).astype(np.float32),
            replay.labels[:, shown],
        )
        if reasons:
            failures[name] = f"{len(reasons)} of {len(resamples)} resamples failed: {reasons[0]}"

    table = pd.DataFrame(list(records.values()), pd.Index(list(records), name="candidate"), _COLUMNS)
    table.insert(3, "band", table["weakest_jaccard"].map(jaccard_band))
    by_cluster = pd.DataFrame(clusters, columns=["candidate", "cluster", "jaccard", "band", "dissolved"])
    return StabilityResult(
        table, by_cluster, rows, row_stability, rows[shown], labels, len(resamples), failures
    )


def _resampled_rows(
    dataset: Dataset, candidates: Candidates, size: int, rng: np.random.Generator
) -> Integers:
    if dataset.relative_weights is None:
        return cluster_sample(len(dataset.space), size, 2 * size, candidates, rng)
    labelings = [one.labels for one in candidates if one.k <= limits.MAX_K]
    return weighted_rows(dataset.relative_weights, size, ENOUGH_TO_FIT, rng, labelings)


def _resample(setting: _Setting, number: int) -> _Resample:
    n, rng = len(setting.space), generator(setting.seed, "resample", number)
    rows = sample_rows(n, max(3, round(_DRAWN_SHARE * n)), rng)
    space = setting.space.take(rows)
    outcome = setting.procedure.apply(space, int(rng.integers(2**62)))
    return _Resample(rows, outcome.candidates, outcome.failures, setting.contest.winner(rows, space, outcome))


def _refits_of(labels: Integers, k: int, job: str, resamples: list[_Resample]) -> _Refits:
    count, n = len(resamples), len(labels)
    replays = _Refits(
        np.full(count, np.nan),
        np.full((count, k), np.nan),
        np.full((count, n), np.nan),
        np.full((count, n), -2, np.int16),
    )
    for number, resample in enumerate(resamples):
        if job in resample.fits:
            rows, again = resample.rows, resample.fits[job].labels
            replays.agreement[number], replays.jaccards[number], replays.stays[number, rows] = overlap(
                labels[rows], k, again
            )
            replays.labels[number, rows] = again
    return replays
