"""A session's state, and the work towards its verdict: what is computed, in which order, and for whom."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from threading import RLock
from typing import Any

from clusterreport._util.process_state import task_conditions
from clusterreport._util.progress import ProgressBars
from clusterreport._util.tasks import Runner
from clusterreport.analyses.boundaries.boundaries import BoundariesResult, boundaries_of
from clusterreport.analyses.hard import HardResult, hard_analysis
from clusterreport.analyses.nulls.sample import tested_candidates, tested_partition, tested_table
from clusterreport.analyses.segments.usefulness import usefulness
from clusterreport.analyses.stability.resampling import StabilityResult, stability_analysis
from clusterreport.analyses.verdict.finer import with_finer_ks
from clusterreport.analyses.verdict.judge import Judges
from clusterreport.analyses.verdict.on_show import drawn_for, in_report, in_verdict
from clusterreport.analyses.verdict.recommendation import Recommendation, recommend
from clusterreport.analyses.verdict.structure import StructureResult, structure_test
from clusterreport.analyses.verdict.verdict import SUPPORT_INDICES, Verdict, decide
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.estimators import resolve_algorithms
from clusterreport.clustering.search import SearchPlan, plan_search, search
from clusterreport.data.dataset import Dataset
from clusterreport.errors import plain_interrupts
from clusterreport.settings import Settings, null_names
from clusterreport.state import Results, State


class Workbench:
    """The only writer of the state."""

    def __init__(self, state: State, plan: SearchPlan | None = None, runner: Runner | None = None) -> None:
        self.state, self.changing, self._plan = state, RLock(), plan
        settings = state.settings
        progress = ProgressBars() if settings.progress else None
        self.runner = runner or Runner(settings.n_jobs, progress, settings.scheduler)
        self._judges = Judges(self.dataset, settings.random_state)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def results(self) -> Results:
        return self.state.results

    @property
    def dataset(self) -> Dataset:
        return self.results.dataset

    @property
    def plan(self) -> SearchPlan:
        if self._plan is None:
            given = self.state.own("algorithms")
            algorithms = None if given is None else resolve_algorithms(given)
            self._plan = plan_search(self.dataset, algorithms, self.settings.k, self.settings.aim)
        return self._plan

    def once[Computed](
        self, name: str, compute: Callable[[], Computed], candidate: Candidate | None = None
    ) -> Computed:
        result = self.results.of(name, candidate.name if candidate else None)
        if result is None:
            with plain_interrupts():
                result = compute()
            with self.changing:
                others = getattr(self.results, name)
                self.update(**{name: {**others, candidate.name: result} if candidate else result})
        return result

    def update(self, **changes: Any) -> None:
        with self.changing:
            self.state = replace(self.state, results=self.results.updated(**changes))

    def choose(self, **choices: Any) -> None:
        with self.changing:
            self.update(choices=replace(self.results.choices, **choices))

    def copy(self, **changes: Any) -> Workbench:
        """With these results changed. What is then done there stays there."""
        return Workbench(
            replace(self.state, results=self.results.updated(**changes)), self._plan, self.runner
        )

    def candidates(self) -> Candidates:
        def compute() -> Candidates:
            with task_conditions():
                plan, settings = with_finer_ks(self.plan, self._judges), self.settings
            return search(self.dataset, plan, self.runner, settings.random_state, settings.min_cluster_size)

        return self.once("candidates", compute)

    def structure(self) -> StructureResult:
        return self.once(
            "structure", lambda: structure_test(tested_table(self.dataset), self.settings, self.runner)
        )

    def recommendation(self) -> Recommendation:
        def compute() -> Recommendation:
            candidates, aim, useful = self.candidates(), self.settings.aim, None
            if aim == "segments":
                useful = usefulness(self.dataset, candidates, self.stability(), self.settings.random_state)
            with task_conditions():
                return recommend(self._judges, candidates, aim, useful)

        return self.once("recommendation", compute)

    def stability(self) -> StabilityResult:
        return self.once("stability", lambda: self._resampled(None))

    def boundaries(self, candidate: Candidate) -> BoundariesResult:
        def compute() -> BoundariesResult:
            found = boundaries_of(*tested_partition(self.dataset, candidate), self.settings.random_state)
            return replace(found, clusters=found.clusters.assign(rows=candidate.sizes))

        return self.once("boundaries", compute, candidate)

    def has_cuts(self, candidate: str) -> bool:
        merged_into = self.boundaries(self.candidates()[candidate]).merged_into
        return len(set(merged_into)) < len(merged_into)

    def verdict(self) -> Verdict:
        """It may leave out the candidates that it does not name."""

        def compute() -> Verdict:
            with self.meanwhile(self.structure):
                best = self.recommendation().best
            return self._decided(in_verdict(self.candidates(), best))

        return self.once("verdict", compute)

    def meanwhile(self, *steps: Callable[[], object]) -> AbstractContextManager[None]:
        """`Runner.meanwhile` while the candidates are made. The steps must not need them."""
        if self.results.candidates is not None:
            return nullcontext()
        _ = self.dataset.space.coordinates  # made first, so that both sides share the axes
        return self.runner.meanwhile(*steps)

    def draws(self, indices: Any = None, null: Any = None, only: set[str] | None = None) -> HardResult:
        """The hard analysis, by default with the session's indices and nulls, and for every candidate."""
        asked = self.state.own("indices") if indices is None else indices
        nulls = self.settings.nulls if null is None else null_names(null)
        tested = tested_table(self.dataset), tested_candidates(self.dataset, self.candidates())
        given = *tested, lambda: self.plan.procedure, asked, nulls, self.settings, self.state.draws
        result, drawn = hard_analysis(*given, self.runner, only if self._can_wait else None)
        with self.changing:
            self.state = replace(self.state, draws=self.state.draws | drawn)
        return result

    def hard_on_show(self) -> HardResult:
        """For the candidates that a report shows."""
        return self.once(
            "hard",
            lambda: self.draws(
                only=self._in_report(self.results.choices.candidate) if self._can_wait else None
            ),
        )

    def cover(self, candidate: str | None) -> None:
        """Extend the draws so far to a report on this candidate, or to all candidates."""
        hard, verdict, candidates = self.results.hard, self.results.verdict, self.candidates()
        wanted = set(candidates.names) if candidate is None else {candidates[candidate].name}
        if hard and candidate:
            wanted = self._in_report(candidate)
        if hard and wanted & set(hard.left_out):
            self.update(hard=self.draws(only=wanted | drawn_for(candidates, hard.left_out)))
        if verdict and wanted & set(verdict.left_out):
            # Where more than the answer is wanted, the whole resampling is made, and kept.
            self.stability()
            self.update(verdict=self._decided(wanted | drawn_for(candidates, verdict.left_out)))

    def adopt(self, other: Workbench, analyses: list[str]) -> None:
        """Take over these results from a copy, and its draws."""
        with self.changing:
            results = self.results.updated(**{name: other.results.of(name) for name in analyses})
            self.state = replace(self.state, results=results, draws=other.state.draws)

    @property
    def _can_wait(self) -> bool:
        """Only what needs none of the user's choices or code can wait, since a saved file keeps no code."""
        own = {"algorithms", "indices"}
        return own.isdisjoint(self.state.unsaved) and all(getattr(self.settings, one) is None for one in own)

    def _in_report(self, selected: str | None) -> set[str]:
        # Where there are clusters the two agree, and the recommendation needs no draws.
        leading = self.recommendation() if self.structure().has_structure else self.verdict()
        return in_report(self.candidates(), leading, selected or leading.best)

    def _resampled(self, only: set[str] | None) -> StabilityResult:
        contenders: tuple[str, ...] = ()
        if self.settings.aim != "segments":  # those are chosen from all resamples together
            contenders = (self.recommendation().best, *self.recommendation().rivals)
        given = self._judges, self.candidates(), self.plan.procedure, self.settings
        result = stability_analysis(*given, self.runner, contenders, only)
        self._judges.forget()  # the contest is their last use, and their distances take much room
        return result

    def _decided(self, names: set[str]) -> Verdict:
        """With the rows of these candidates at least."""
        structure, recommendation, support = self.structure(), self.recommendation(), None
        is_partial = self._can_wait and structure.has_structure and self.results.stability is None
        stability = self._resampled(names) if is_partial else self.stability()
        self._judges.forget()  # for segments, the recommendation comes last
        if structure.has_structure:
            if self.settings.indices is None and "indices" not in self.state.unsaved:
                self.draws(only=names)  # more indices cost little now, and new fits later
            support = self.draws(SUPPORT_INDICES, tuple(structure.draws), names)
        return decide(self.candidates(), structure, recommendation, stability, support, self.has_cuts)
