"""The one procedure that turns a table into candidates: the data, each null draw and each resample alike."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from clusterreport import limits
from clusterreport._util.numeric import Integers
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.registry import BUILT_IN, Algorithm, Fit, Workspace
from clusterreport.geometry.space import Space

Job = tuple[Algorithm, int | None]


@dataclass(frozen=True, eq=False)
class Fits:
    candidates: dict[str, Candidate]
    failures: dict[str, str]


@dataclass(frozen=True, eq=False)
class Procedure:
    jobs: Mapping[str, Job]  # by candidate name

    @classmethod
    def of(cls, algorithms: tuple[Algorithm, ...], ks: tuple[int, ...]) -> Procedure:
        jobs: dict[str, Job] = {}
        for algorithm in algorithms:
            if algorithm.takes_k:
                jobs.update({f"{algorithm.name}-{k}": (algorithm, k) for k in ks})
            else:
                jobs[algorithm.name] = (algorithm, None)
        return cls(jobs)

    def only(self, names: Container[str]) -> Procedure:
        return Procedure({name: job for name, job in self.jobs.items() if name in names})

    def with_steps(self) -> Procedure:
        """Also the fits at k - 1 and k + 1, which indices such as Hartigan's compare with."""
        jobs, asked = dict(self.jobs), set(self.jobs.values())
        for algorithm, k in self.jobs.values():
            for step in (k - 1, k + 1) if k else ():
                if step > 1 and (algorithm, step) not in asked:
                    jobs.setdefault(f"{algorithm.name}-{step}", (algorithm, step))
        return Procedure(jobs)

    def workspace(self, space: Space, seed: int) -> Workspace:
        return Workspace(space, sorted({k for _, k in self.jobs.values() if k and k <= len(space)}), seed)

    def fit(self, work: Workspace) -> tuple[dict[str, Fit], dict[str, str]]:
        """Each job's fit, and why the others have none."""
        outcomes = {name: _attempt(work, job) for name, job in self.jobs.items()}
        fits = {name: fit for name, fit in outcomes.items() if isinstance(fit, Fit)}
        return fits, {name: why for name, why in outcomes.items() if isinstance(why, str)}

    def apply(self, space: Space, seed: int) -> Fits:
        fits, failures = self.fit(self.workspace(space, seed))
        made = {name: as_candidate(name, self.jobs[name], fit, fit.labels) for name, fit in fits.items()}
        return Fits(made, failures)


def _attempt(work: Workspace, job: Job) -> Fit | str:
    algorithm, k = job
    if k and k > len(work.space):
        return f"{len(work.space)} rows cannot form {k} clusters"
    if not algorithm.is_external:
        return algorithm.fit(work, k)
    try:
        return algorithm.fit(work, k)
    except Exception as error:  # the user's code may raise anything; the other candidates go on
        return f"{type(error).__name__}: {error}"


def as_candidate(name: str, job: Job, fit: Fit, labels: Integers) -> Candidate:
    """Number the clusters from the largest down."""
    sizes = np.bincount(labels + 1)[1:]
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    codes: Integers = np.full(len(sizes) + 1, -1, np.int8 if len(order) < 127 else np.int32)
    codes[order] = np.arange(len(order))
    memberships = fit.memberships[:, order] if fit.memberships is not None and labels is fit.labels else None
    return Candidate(name, codes[labels], job[0].name, job[1], details=fit.details, memberships=memberships)


def refits(
    procedure: Procedure, candidates: Iterable[Candidate], stand_ins: tuple[str, ...]
) -> tuple[Procedure, dict[str, list[str]]]:
    """The procedure that fits these candidates again, and per candidate the names of its jobs there.

    Labels made elsewhere cannot be fitted again, so the algorithms `stand_ins` take their place, at their k.
    """
    jobs: dict[str, Job] = {}
    names: dict[str, list[str]] = {}
    algorithms = {algorithm.name: algorithm for algorithm, _ in procedure.jobs.values()}
    for candidate in candidates:
        own: dict[str, Job] = {}
        if candidate.algorithm is not None:
            own = {candidate.name: (algorithms[candidate.algorithm], candidate.asked_k)}
        elif 2 <= candidate.k <= limits.MAX_K:
            # The space keeps these names apart from the candidates' own.
            own = {f"{name} {candidate.k}": (BUILT_IN[name], candidate.k) for name in stand_ins}
        jobs.update(own)
        names[candidate.name] = list(own)
    return Procedure(jobs), names
