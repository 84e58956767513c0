"""The candidates for the user's table. A large one is fitted on a sample, which then labels every row."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import Runner, generator
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.procedure import Job, Procedure, as_candidate
from clusterreport.clustering.registry import BUILT_IN, BY_CENTRES, Algorithm, Fit, Workspace, default_names
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import repeated_rows, representative_rows
from clusterreport.errors import InputError
from clusterreport.geometry.distances import nearest_rows
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Space
from clusterreport.remarks import Remark
from clusterreport.settings import DEFAULT_K, SEGMENT_K

_ALL, _SAMPLE, _MANY = "all", "sample", "many"
_SCOUTS = 24
_SCOUT_ROUNDS = 3
_ROWS_PER_SCOUT = 25
_CHUNK_ROWS = 16_384
_SEGMENT_ROWS = 20_000  # centres are cheap, and on fewer rows a cloud's division hangs on the sample


@dataclass(frozen=True, eq=False)
class SearchPlan:
    procedure: Procedure
    ks: tuple[int, ...]
    k_limit: Remark | None
    may_go_finer: bool = False  # k was left to the default, and the rows allow more
    searched_to: int | None = None
    for_segments: bool = False


def plan_search(
    dataset: Dataset, algorithms: tuple[Algorithm, ...] | None, ks: tuple[int, ...] | None, aim: str = "auto"
) -> SearchPlan:
    is_segments = aim == "segments"
    if algorithms is None:
        usual = BY_CENTRES if is_segments else tuple(BUILT_IN[name] for name in default_names(dataset.space))
        # Partitions that were only found in an AnnData do not call off the search.
        algorithms = usual if not dataset.partitions or dataset.notes.stored_partitions else ()
    if not algorithms and not dataset.partitions:
        raise InputError("There is nothing to validate: algorithms is empty and no partitions are given.")
    is_open = ks is None and not is_segments and any(algorithm.goes_fine for algorithm in algorithms)
    ks, note = _feasible(dataset.space, ks, SEGMENT_K if is_segments else DEFAULT_K)
    procedure = Procedure.of(algorithms, ks)
    if not procedure.jobs and not dataset.partitions:
        raise InputError(f"No k is left to try. {note} Ask for fewer clusters, or bring more rows.")
    count = len(procedure.jobs) + len(dataset.partitions)
    limits.refuse_above(count, limits.MAX_CANDIDATES, "candidates", "Narrow k, the grid or the algorithms.")
    for name in dataset.partitions.keys() & procedure.with_steps().jobs.keys():
        raise InputError(f"The partition {name!r} has the name of a candidate that is fitted. Rename it.")
    return SearchPlan(
        procedure, ks, note if procedure.jobs else None, is_open and note is None, None, is_segments
    )


def _feasible(
    space: Space, asked: tuple[int, ...] | None, usual: range
) -> tuple[tuple[int, ...], Remark | None]:
    n, wanted = len(space), asked or tuple(usual)
    distinct = _distinct_rows(space, max(wanted))
    bounds = {"k_rows": (n - 1, n), "k_distinct_rows": (distinct, distinct)}
    if asked is None:
        bounds["k_root"] = (max(usual[0], math.isqrt(n)), n)
    reason = min(bounds, key=lambda code: bounds[code][0])
    ks = tuple(k for k in wanted if k <= bounds[reason][0])
    return ks, None if ks == wanted else Remark(reason, bounds[reason])


def _distinct_rows(space: Space, enough: int) -> int:
    seen: set[bytes] = set()
    for start in range(0, len(space), 16):
        rows = space.points[start : start + 16]
        seen.update((row + 0.0).tobytes() for row in (rows.toarray() if sparse.issparse(rows) else rows))
        if len(seen) > enough:
            break
    return len(seen)


def search(
    dataset: Dataset, plan: SearchPlan, runner: Runner, seed: int, fewest: int | None = None
) -> Candidates:
    """`fewest` is the user's `min_cluster_size`."""
    space, procedure = dataset.space, plan.procedure.with_steps()
    views = {name: _view_of(job[0], dataset, plan) for name, job in procedure.jobs.items()}
    rows = {view: _rows_of(view, dataset, seed) for view in dict.fromkeys(views.values())}
    # A copy, so that the distances which the algorithms cache are dropped with it.
    whole = procedure.workspace(replace(space), seed)
    works = dict.fromkeys(rows, whole)
    for view, own in rows.items():
        if not np.array_equal(own, np.arange(len(space))):
            part = Space(space.coordinates[own]) if view == _MANY else space.take(own)
            works[view] = procedure.workspace(part, seed)

    groups: dict[tuple[str, str], dict[str, Job]] = {}
    for name, job in procedure.jobs.items():
        groups.setdefault((views[name], name if job[0].is_external else job[0].shares), {})[name] = job
    tasks = [(view, Procedure(jobs)) for (view, _), jobs in groups.items()]
    results = runner.map(_fit_group, works, tasks, "Clustering")
    fits = {name: fit for found, _ in results for name, fit in found.items()}
    failures = {name: why for _, failed in results for name, why in failed.items()}

    labels = {name: fit.labels for name, fit in fits.items()}
    for view in (view for view in rows if works[view] is not whole):
        if sampled := [name for name in fits if views[name] == view]:
            extended = extend(space, rows[view], [fits[name] for name in sampled], runner)
            labels.update(zip(sampled, extended, strict=True))
    n_fitted = min((len(own) for view, own in rows.items() if view != _ALL), default=len(space))
    made = {
        name: as_candidate(name, job, fits[name], labels.pop(name))
        for name, job in procedure.jobs.items()
        if name in fits
    }

    offered = [
        Candidate(name, given.codes, label_values=given.names) for name, given in dataset.partitions.items()
    ]
    offered += [made.pop(name) for name in plan.procedure.jobs if name in made]
    failures = {name: why for name, why in failures.items() if name in plan.procedure.jobs}
    if not offered:
        name, why = next(iter(failures.items()))
        raise InputError(f"Every algorithm failed on this data. The first was {name}, with {why}")
    algorithms = dict.fromkeys(algorithm for algorithm, _ in plan.procedure.jobs.values())
    return Candidates(
        offered=tuple(offered),
        steps=tuple(made.values()),
        same_as=repeats(offered),
        failures=failures,
        k_range=plan.ks if plan.procedure.jobs else (),
        k_limit=plan.k_limit,
        fitted_rows=n_fitted if n_fitted < len(space) else None,
        trees={
            one.name: works[_SAMPLE].once(one.dendrogram).linkage_matrix()
            for one in algorithms
            if one.dendrogram
        },
        methods={one.name: one.method for one in algorithms if one.method},
        searched_to=plan.searched_to,
        min_cluster_size=fewest,
    )


def _view_of(algorithm: Algorithm, dataset: Dataset, plan: SearchPlan) -> str:
    """Which rows it is fitted to."""
    is_weighted = dataset.relative_weights is not None
    if algorithm.is_external:
        return _SAMPLE if is_weighted else _ALL
    is_by_centres = any(algorithm.method == one.method for one in BY_CENTRES)
    return _MANY if is_by_centres and (is_weighted or plan.for_segments) else _SAMPLE


def _rows_of(view: str, dataset: Dataset, seed: int) -> Integers:
    n, weights = len(dataset.space), dataset.relative_weights
    if view == _ALL:
        return np.arange(n)
    if view == _SAMPLE:
        return sampled_rows(dataset, seed)
    if weights is None:
        return sample_rows(n, _SEGMENT_ROWS, generator(seed, "fitting rows"))
    return repeated_rows(weights, dataset.space.coordinates.shape[1])


def _fit_group(
    works: dict[str, Workspace], task: tuple[str, Procedure]
) -> tuple[dict[str, Fit], dict[str, str]]:
    view, group = task
    return group.fit(works[view])


def repeats(candidates: list[Candidate]) -> dict[str, str]:
    """For each candidate whose partition came before under any numbering, the first one's name."""
    by_sizes: dict[bytes, list[Candidate]] = {}
    same_as = {}
    for candidate in candidates:
        alike = by_sizes.setdefault(np.sort(candidate.sizes).tobytes(), [])
        first = next((other for other in alike if _same_partition(candidate, other)), None)
        if first:
            same_as[candidate.name] = first.name
        else:
            alike.append(candidate)
    return same_as


def _same_partition(one: Candidate, other: Candidate) -> bool:
    renumbering = np.full(one.k + 1, -1, other.labels.dtype)
    renumbering[one.labels] = other.labels
    return renumbering[-1] == -1 and np.array_equal(renumbering[one.labels], other.labels)


def sampled_rows(dataset: Dataset, seed: int, size: int = limits.FIT_ROWS) -> Integers:
    """The distinct rows that stand for the table: drawn by weight, or else as `fitting_rows` does."""
    coordinates = dataset.space.coordinates  # made before any sample, which then shares their axes
    if dataset.relative_weights is None:
        return fitting_rows(coordinates, seed, size)
    return representative_rows(
        len(coordinates), dataset.relative_weights, size, generator(seed, "fitting rows")
    )


def fitting_rows(coordinates: Floats, seed: int, size: int = limits.FIT_ROWS) -> Integers:
    """A random sample, topped up around scouts placed far from each other, to keep rare clusters."""
    n, rng = len(coordinates), generator(seed, "fitting rows")
    if n <= size:
        return np.arange(n)
    scouts = rng.choice(n, _SCOUTS)
    for _ in range(_SCOUT_ROUNDS):
        _, squared = nearest_rows(coordinates[scouts], coordinates)
        # The fourth power of the distance lets a few far rows outweigh very many near ones.
        weights = np.square(squared.astype(np.float64)) + 1e-300
        scouts = np.append(scouts, rng.choice(n, _SCOUTS // _SCOUT_ROUNDS, p=weights / weights.sum()))
    cells, _ = nearest_rows(coordinates[scouts], coordinates)
    return sample_rows(n, size, rng, cells[None], _ROWS_PER_SCOUT)


def extend(space: Space, rows: Integers, fits: list[Fit], runner: Runner) -> list[Integers]:
    """Each fit's labels for all of `space`, given that it was fitted to `rows`."""
    chunks = [slice(start, start + _CHUNK_ROWS) for start in range(0, len(space), _CHUNK_ROWS)]
    parts = runner.map(_label_chunk, (space, rows, fits), chunks, "Labelling every row")
    extended = [np.concatenate(labels) for labels in zip(*parts, strict=True)]
    for labels, fit in zip(extended, fits, strict=True):
        labels[rows] = fit.labels
    return extended


def _label_chunk(shared: tuple[Space, Integers, list[Fit]], chunk: slice) -> list[Integers]:
    space, rows, fits = shared
    coordinates = space.coordinates[chunk]
    if space.metric == "precomputed":
        nearest = space.points[chunk][:, rows].argmin(axis=1)
    else:
        nearest, _ = nearest_rows(space.coordinates[rows], coordinates)
    return [
        (fit.allocate(coordinates) if fit.allocate else fit.labels[nearest]).astype(np.int16) for fit in fits
    ]
