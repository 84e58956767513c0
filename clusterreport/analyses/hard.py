"""The hard analysis: draw from a null, cluster the draw as the data was, and score it."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import Runner, generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.nulls.models import NullModel
from clusterreport.analyses.nulls.monte_carlo import draws_for, finite_mean, p_value, threshold
from clusterreport.analyses.nulls.sample import NO_NULL, NullSample, has_null, tested_rows
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.procedure import Procedure, refits
from clusterreport.clustering.registry import default_names
from clusterreport.clustering.search import repeats
from clusterreport.data.dataset import Dataset
from clusterreport.errors import NotApplicable, unknown
from clusterreport.geometry.space import Geometry, Space
from clusterreport.indices import REGISTRY, Index, evaluate, resolve
from clusterreport.remarks import Remark
from clusterreport.settings import Settings, check_alpha

_NUMBERS = ["observed", "null_mean", "threshold", "difference", "p_value"]
DRAWS_PER_LEVEL = 2
EXACT_ARRANGEMENTS = 5_040


@dataclass(frozen=True, repr=False, eq=False)
class HardResult(Result):
    observed: pd.DataFrame  # by candidate, a column per index, on the rows that were tested
    larger_is_better: dict[str, bool]  # per index
    # Null model, then candidate: draws × indices. NaN is a failed draw; the worst infinity is a draw in
    # which the algorithm found no clusters.
    draws: dict[str, dict[str, Floats]]
    alpha: float
    n_rows: int  # of the tested table and of each draw
    remarks: tuple[Remark, ...]  # on a sample, a reduced space or the stand-in for supplied labels
    skipped: dict[str, str]  # a null model that cannot apply: why
    failures: dict[str, str]  # a candidate that failed on some draws: the first error
    left_out: tuple[str, ...] = ()  # candidates that were not drawn for. The session's `hard()` leaves none

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.remarks))

    @property
    def nulls(self) -> tuple[str, ...]:
        return tuple(self.draws)

    @property
    def indices(self) -> tuple[str, ...]:
        return tuple(self.observed.columns)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per candidate, index and null. `difference` is positive where the data beats the null."""
        signs = np.array([1.0 if self.larger_is_better[index] else -1.0 for index in self.indices])
        values = dict(zip(self.observed.index, self.observed.to_numpy() * signs, strict=True))
        keys: list[tuple[str, str, str]] = []
        numbers = [np.empty((0, len(_NUMBERS)))]
        for null, by_candidate in self.draws.items():
            for name, raw in by_candidate.items():
                observed, draws = values[name], raw * signs
                mean = finite_mean(draws)
                limits = np.array([observed, mean, threshold(draws, self.alpha)]) * signs
                numbers.append(np.vstack([limits, observed - mean, p_value(observed, draws)]).T)
                keys += [(name, index, null) for index in self.indices]
        table = pd.DataFrame(keys, columns=["candidate", "index", "null"])
        table[_NUMBERS] = np.vstack(numbers)
        table["passes"] = table["p_value"] <= self.alpha
        return table

    def at(self, alpha: float) -> HardResult:
        """The same draws judged at another level."""
        check_alpha(alpha)
        return replace(self, alpha=alpha)

    def distribution(self, candidate: str, index: str, null: str) -> Floats:
        if null not in self.draws:
            raise unknown("null", null, self.nulls)
        if index not in self.indices:
            raise unknown("index", index, self.indices)
        if candidate not in self.draws[null]:
            raise unknown("candidate", candidate, self.draws[null])
        return self.draws[null][candidate][:, self.indices.index(index)]

    @property
    def selection(self) -> pd.DataFrame:
        """Cardoso and de Carvalho's choice per index and null: of those that pass, the largest difference."""
        return self.selection_among(self.observed.index)

    def selection_among(self, candidates: pd.Index) -> pd.DataFrame:
        passing = self.table[self.table["passes"] & self.table["candidate"].isin(candidates)]
        passing = passing.sort_values("difference", ascending=False, kind="stable")
        return passing.drop_duplicates(["index", "null"]).sort_values(["index", "null"], ignore_index=True)

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        return {name: self.table, "hard_selection": self.selection}


@dataclass(frozen=True, eq=False)
class IndexDraws:
    """One index under one null."""

    observed: Floats  # per candidate
    draws: dict[str, Floats]  # per candidate
    remarks: tuple[Remark, ...]
    failures: dict[str, str]

    def joined(self, more: IndexDraws) -> IndexDraws:
        return replace(more, draws=self.draws | more.draws, failures=self.failures | more.failures)


DrawCache = dict[tuple[str, str], IndexDraws]  # by null and index


def draws_per_null(settings: Settings) -> int:
    return settings.n_null or draws_for(settings.alpha, DRAWS_PER_LEVEL)


def hard_analysis(
    dataset: Dataset,
    candidates: Candidates,
    procedure: Callable[[], Procedure],
    asked: Any,
    nulls: tuple[str, ...],
    settings: Settings,
    cache: DrawCache,
    runner: Runner,
    only: Collection[str] | None = None,
) -> tuple[HardResult, DrawCache]:
    """The result, with draws for `only` these candidates or for all, and what it adds to `cache`.

    Draws are seeded by null and number alone, so a candidate's are the same beside any others.
    """
    indices = tuple(index for index in resolve(asked) if asked is not None or not index.stepwise)
    # A function that is not the session's own may differ from an earlier one of the same name.
    is_reusable = asked is settings.indices or all(index.name in REGISTRY for index in indices)
    known, seed = dict(cache) if is_reusable else {}, settings.random_state
    rows = tested_rows(len(dataset.space), seed)
    wanted = [one for one in candidates if only is None or one.name in only]
    skipped, tests = {}, {}
    for null in nulls:
        earlier = {index: known.get((null, index.name)) for index in indices}
        lacking = {index: _undrawn(one, wanted) for index, one in earlier.items()}
        # A merge adds a candidate, whose own value is needed even if it has no draws.
        missing = tuple(
            index
            for index, one in earlier.items()
            if lacking[index] or not one or len(one.observed) < len(candidates)
        )
        if not missing:
            continue
        try:
            if missing not in tests:
                tests[missing] = _Test.of(dataset, rows, candidates, procedure(), missing, seed)
            names = set().union(*lacking.values())
            for key, new in tests[missing].against(null, names, draws_per_null(settings), runner).items():
                known[key] = known[key].joined(new) if key in known else new
        except NotApplicable as error:
            skipped[null] = str(error)

    done = {null: [known[null, index.name] for index in indices] for null in nulls if null not in skipped}
    everything = [column for columns in done.values() for column in columns]
    observed = np.column_stack([column.observed for column in everything[: len(indices)]]) if done else np.nan
    shown = [one.name for one in wanted]
    result = HardResult(
        observed=pd.DataFrame(
            observed, pd.Index(candidates.names, name="candidate"), [index.name for index in indices]
        ),
        larger_is_better={index.name: index.larger_is_better for index in indices},
        draws={
            null: {
                name: np.column_stack([column.draws[name] for column in columns])
                for name in shown
                if name in columns[0].draws
            }
            for null, columns in done.items()
        },
        alpha=settings.alpha,
        n_rows=len(rows),
        remarks=tuple(dict.fromkeys(remark for column in everything for remark in column.remarks)),
        skipped=skipped,
        failures={name: why for one in everything for name, why in one.failures.items() if name in shown},
        left_out=tuple(name for name in candidates.names if name not in shown),
    )
    return result, {
        key: column for key, column in known.items() if is_reusable and column is not cache.get(key)
    }


def _undrawn(known: IndexDraws | None, wanted: list[Candidate]) -> set[str]:
    drawable = {one.name for one in wanted if one.algorithm or 2 <= one.k <= limits.MAX_K}
    return drawable - known.draws.keys() if known else drawable


@dataclass(frozen=True, eq=False)
class _Scorer:
    """Scale, cluster, score: what the data and each draw go through."""

    geometry: Geometry
    procedure: Procedure
    # For labels made elsewhere. Fitted apart, they change neither the candidates' fits nor their series of k.
    stand_ins: Procedure
    indices: tuple[Index, ...]

    def only(self, jobs: set[str]) -> _Scorer:
        return replace(self, procedure=self.procedure.only(jobs), stand_ins=self.stand_ins.only(jobs))

    def fit(
        self, procedure: Procedure, space: Space, seed: int
    ) -> tuple[dict[str, Candidate], dict[str, str]]:
        is_stepwise = any(index.stepwise for index in self.indices)
        outcome = (procedure.with_steps() if is_stepwise else procedure).apply(space, seed)
        return outcome.candidates, outcome.failures

    def draw(self, values: Floats, seed: int) -> tuple[dict[str, Floats], dict[str, str]]:
        space = self.geometry.space(values)
        if any({"pairs", "neighbours"} & set(index.needs) for index in self.indices):
            space = space.measured()
        scores, failures = self._score(self.procedure, space, seed)
        in_place, failed_in_place = self._score(self.stand_ins, space, seed)
        return scores | in_place, failures | failed_in_place

    def _score(
        self, procedure: Procedure, space: Space, seed: int
    ) -> tuple[dict[str, Floats], dict[str, str]]:
        if not procedure.jobs:
            return {}, {}
        fits, failures = self.fit(procedure, space, seed)
        offered = [fits.pop(name) for name in procedure.jobs if name in fits]
        scores = evaluate(space, offered, self.indices, steps=list(fits.values())).values
        # Finding no clusters in noise is the worst score, not a failure.
        worst = [-np.inf if index.larger_is_better else np.inf for index in self.indices]
        scores[np.array([fit.k < 2 for fit in offered], bool)] = worst
        return {fit.name: values for fit, values in zip(offered, scores, strict=True)}, failures


@dataclass(frozen=True, eq=False)
class _Test:
    dataset: Dataset
    sample: NullSample
    scorer: _Scorer
    jobs: dict[str, list[str]]  # per candidate: what is fitted to a draw in its place
    space: Space
    partitions: list[Candidate]  # of the tested rows
    steps: list[Candidate]
    remarks: tuple[Remark, ...]
    seed: int

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        rows: Integers,
        candidates: Candidates,
        procedure: Procedure,
        indices: tuple[Index, ...],
        seed: int,
    ) -> _Test:
        sample, notes = NullSample.of(dataset, rows), []
        stand_in = default_names(dataset.space)[0]
        stand_ins, in_place = refits(procedure, [one for one in candidates if not one.algorithm], (stand_in,))
        procedure, jobs = refits(procedure, candidates, ())
        scorer = _Scorer(sample.geometry, procedure, stand_ins, indices)
        space, partitions, steps = dataset.space, list(candidates), list(candidates.steps)
        if len(rows) < len(space):
            notes.append(Remark("sampled_draws", (len(rows),)))
        if sample.reduction and has_null(dataset):
            notes.append(sample.reduction)
        if notes:
            # Like with like: the data is clustered again at the size and in the columns of a draw.
            space = sample.geometry.space(sample.values) if has_null(dataset) else space.take(rows)
            fits, _ = scorer.fit(procedure, space, seed)
            failed = np.full(len(rows), -1)
            partitions = [
                fits.pop(one.name, Candidate(one.name, failed)) if one.algorithm else one.take(rows)
                for one in candidates
            ]
            steps = list(fits.values())
        if any(not one.algorithm for one in candidates):
            notes.append(Remark("stand_in", (stand_in,)))
        return cls(dataset, sample, scorer, jobs | in_place, space, partitions, steps, tuple(notes), seed)

    def against(self, null: str, names: set[str], n_draws: int, runner: Runner) -> DrawCache:
        indices, failures = self.scorer.indices, {}
        if null == "random_label":
            draws = random_label_draws(self.space, self.partitions, indices, n_draws, runner, self.seed)
        else:
            if not has_null(self.dataset):
                raise NotApplicable(str(NO_NULL))
            wanted = {name: jobs for name, jobs in self.jobs.items() if name in names}
            scorer = self.scorer.only({job for jobs in wanted.values() for job in jobs})
            shared = (scorer, self.sample.null(null), null, self.seed)
            outcomes = runner.spread(_draw, shared, range(n_draws), f"Null draws ({null})")
            failed, draws = np.full(len(indices), np.nan), {}
            for name, jobs in wanted.items():
                for job in jobs:
                    draws[name] = np.array([scores.get(job, failed) for scores, _ in outcomes])
                    if reasons := [why[job] for _, why in outcomes if job in why]:
                        failures[name] = f"{len(reasons)} of {n_draws} draws failed: {reasons[0]}"
        same_as = repeats(self.partitions)
        observed = evaluate(self.space, self.partitions, indices, steps=self.steps, same_as=same_as).values
        return {
            (null, index.name): IndexDraws(
                observed[:, column],
                {name: values[:, column] for name, values in draws.items()},
                self.remarks,
                failures,
            )
            for column, index in enumerate(indices)
        }


def _draw(
    shared: tuple[_Scorer, NullModel, str, int], number: int
) -> tuple[dict[str, Floats], dict[str, str]]:
    scorer, model, null, seed = shared
    rng = generator(seed, "hard", null, number)
    return scorer.draw(model.draw(rng), int(rng.integers(2**62)))


def random_label_draws(
    space: Space,
    candidates: list[Candidate],
    indices: tuple[Index, ...],
    n_draws: int,
    runner: Runner,
    seed: int,
) -> dict[str, Floats]:
    """Per candidate, draws × indices. With few arrangements, all the others are draws: an exact test."""
    scored = [candidate for candidate in candidates if candidate.k > 1]
    draws = runner.map(_shuffled, (space, indices, n_draws, seed), scored, "Random labels")
    return {candidate.name: values for candidate, values in zip(scored, draws, strict=True)}


def _shuffled(shared: tuple[Space, tuple[Index, ...], int, int], candidate: Candidate) -> Floats:
    space, indices, n_draws, seed = shared
    rows = np.flatnonzero(candidate.labels >= 0)
    own, sizes = candidate.labels[rows], candidate.sizes.tolist()
    if math.factorial(len(rows)) // math.prod(map(math.factorial, sizes)) <= EXACT_ARRANGEMENTS:
        dealt = [labels for labels in _arrangements(sizes) if not np.array_equal(labels, own)]
    else:
        rng = generator(seed, "random labels")
        dealt = [rng.permutation(own) for _ in range(n_draws)]
    labelings = np.tile(candidate.labels, (len(dealt), 1))
    labelings[:, rows] = dealt
    return evaluate(
        space, [replace(candidate, labels=labels, memberships=None) for labels in labelings], indices
    ).values


def _arrangements(sizes: list[int]) -> Iterator[Integers]:
    n = sum(sizes)
    if len(sizes) == 1:
        yield np.zeros(n, int)
        return
    for rest in _arrangements(sizes[:-1]):
        for places in combinations(range(n), len(rest)):
            labels = np.full(n, len(sizes) - 1)
            labels[list(places)] = rest
            yield labels
