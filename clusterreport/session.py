"""The session: it computes each analysis when first asked, and is the only writer of its state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from itertools import chain
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from clusterreport import checks, storage
from clusterreport._util.keys import checks_settings, keys_of
from clusterreport._util.outputs import expanded
from clusterreport._util.tasks import ProgressBars, Runner
from clusterreport.analyses import merging
from clusterreport.analyses.boundaries.boundaries import BoundariesResult, boundaries_of
from clusterreport.analyses.boundaries.resolutions import ResolutionsResult, resolutions_of
from clusterreport.analyses.changes.compare import Run, compare
from clusterreport.analyses.changes.result import Comparison
from clusterreport.analyses.changes.trend import Trend, trend
from clusterreport.analyses.gap import GapResult, gap_statistic
from clusterreport.analyses.hard import DrawCache, HardResult, draws_per_null, hard_analysis
from clusterreport.analyses.labelling import assign, borderline, code_of, labels
from clusterreport.analyses.ml.ranking import MLResult, NoiseCurve, check_ml_settings, ml_ranking, noise_curve
from clusterreport.analyses.nulls.sample import tested_candidates, tested_partition, tested_table
from clusterreport.analyses.profiles.profiles import profile
from clusterreport.analyses.profiles.result import Profiles
from clusterreport.analyses.projection import Projection, project
from clusterreport.analyses.segments.case_rules import CaseRules, case_rules
from clusterreport.analyses.segments.table import Segments, describe_segments
from clusterreport.analyses.segments.usefulness import usefulness
from clusterreport.analyses.soft.soft import SoftResult, soft_analysis
from clusterreport.analyses.stability.columns import ColumnDependence, column_dependence
from clusterreport.analyses.stability.resampling import StabilityResult, stability_analysis
from clusterreport.analyses.uniformity import HomogeneityResult, homogeneity_tests
from clusterreport.analyses.verdict.finer import with_finer_ks
from clusterreport.analyses.verdict.on_demand import VerdictOnDemand
from clusterreport.analyses.verdict.on_show import drawn_for, in_report, in_verdict
from clusterreport.analyses.verdict.recommendation import Recommendation, recommend
from clusterreport.analyses.verdict.structure import StructureResult, structure_test
from clusterreport.analyses.verdict.verdict import SUPPORT_INDICES, Verdict, decide
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.estimators import resolve_algorithms
from clusterreport.clustering.search import SearchPlan, plan_search, search
from clusterreport.data.dataset import Dataset
from clusterreport.data.load import load_dataset
from clusterreport.data.unskewing import as_aimed
from clusterreport.errors import InputError, NotApplicable
from clusterreport.indices import resolve
from clusterreport.limits import refuse_above
from clusterreport.settings import Settings, null_names
from clusterreport.state import ANALYSES, Choices, Results, State

if TYPE_CHECKING:
    from clusterreport.widgets import Explorer

_ROW_PER_CANDIDATE = ("recommendation", "stability", "verdict", "soft", "hard", "ml")
_IN_RUN = [name for name, analysis in ANALYSES.items() if analysis.in_run]
_PACKAGES = ("clusterreport", "numpy", "scipy", "pandas", "scikit-learn", "numba")


class ValidationSession:
    """Validate the clusterings of one table. Each analysis runs when first asked for, and only once.

    Parameters
    ----------
    data : DataFrame, array, sparse matrix, AnnData or path
        A row per item. An AnnData brings its own features, partitions, truth, describe and layout.
    partitions : labels, column names, fitted estimators, or a dict of these by name
        Clusterings made elsewhere.
    algorithms : names, estimators, functions, or a dict of these by name
        What to try. By default the built-in set, or none if `partitions` are given.
    k : int or iterable of int
        Numbers of clusters to try. By default 2 to 10, and at most the root of the row count.
    truth : labels or column name
        Known classes. They are reported, and never used to choose.
    features : column names
        What to cluster on. By default the measurements.
    exclude : column names
        Columns to leave out of everything.
    describe : column names, or a table with a row per row of the data
        What to name and profile the clusters by, such as genes. A sparse table stays sparse.
    text : column name or list of texts
        A text per row, for each cluster's telling words.
    layout : two column names, or two coordinates per row
        Where to draw the rows, such as on a UMAP. It changes no result.
    scale : {"auto", "standard", "robust", "range", "none"}
        How columns are scaled.
    metric : str
        A scikit-learn metric, "gower" or "precomputed".
    indices : names, "all", or {name: (function, "max" or "min")}
        Quality indices. By default nine.
    null : str or list of str
        Null models: "auto", "independent", "gaussian", "unimodal", "uniform", "uniform_pca", "random_label".
    n_null : int
        Draws per null model. By default enough for `alpha`.
    alpha : float
        The significance level.
    random_state : int
        The seed of every random choice.
    n_jobs : int
        Parallel workers; -1 is every core. The answer is the same for any number.
    progress : bool
        Whether long work shows a progress bar.
    aim : {"auto", "compact", "separated", "segments"}
        The kind of cluster to recommend. "segments" is the most useful division, by default into 3 to 6,
        whether or not the data has clusters.
    value : column names
        Columns to total and average per cluster, such as revenue or churn. It does not change the features.
    weights : column name or a number per row
        How many each row stands for.
    min_cluster_size : int, optional
        Smaller clusters are flagged as outliers, and their rows earn a partition no merit. By default 2% of
        the rows or a fifth of an average cluster, whichever is less, but from 5 to 25.
    n_resamples : int
        Resamples for stability.
    classifier : str or scikit-learn classifier
        For the ML ranking: "svm", "knn", "logistic", "naive_bayes", "tree" or "forest".
    ml_score : str or scorer
        The score behind rho: a scikit-learn name, "sensitivity" or "specificity".
    missing : {"auto", "drop", "impute"}
        What becomes of rows with gaps.
    missing_values : list
        Codes for a gap, such as -999. By default they are found in the data; an empty list is none.
    noise_label : int or str
        The label of noise in `partitions`.
    transform : {"auto", "none", "log", "rank"}
        A transform of skewed columns. Unless `scale` is given, "auto" takes the logarithm of amounts that
        are heavily skewed.
    ordinal : dict
        Ordered columns, each with its levels from low to high.
    id_column : str
        The column that identifies a row from one run to the next.
    sheet, delimiter, decimal, encoding, header
        How to read a file, where it can be read in more than one way.
    skip_rows : int
        Lines at the top of a file to pass over.
    transpose : bool
        Whether the table has its samples in columns.
    scheduler : str
        The address of a Dask scheduler, for null draws and resamples.

    Raises
    ------
    InputError
        If the data or a setting cannot be used. The message says what to do.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> session = ValidationSession(load_wine(as_frame=True).frame, truth="target", progress=False)
    >>> session.verdict().has_structure, session.verdict().k
    (True, 3)
    """

    @checks_settings
    def __init__(
        self,
        data: Any,
        *,
        partitions: Any = None,
        algorithms: Any = None,
        k: int | Iterable[int] | None = None,
        truth: Any = None,
        features: Any = None,
        exclude: Any = None,
        describe: Any = None,
        text: Any = None,
        layout: Any = None,
        scale: str = "auto",
        metric: str = "euclidean",
        indices: Any = None,
        null: str | Iterable[str] = "auto",
        n_null: int | None = None,
        alpha: float = 0.05,
        random_state: int = 0,
        n_jobs: int = -1,
        progress: bool = True,
        aim: str = "auto",
        value: Any = None,
        weights: Any = None,
        min_cluster_size: int | None = None,
        n_resamples: int = 20,
        classifier: Any = "svm",
        ml_score: Any = "accuracy",
        missing: str = "auto",
        missing_values: Any = None,
        noise_label: Any = -1,
        transform: str = "auto",
        ordinal: Mapping[Any, Any] | None = None,
        id_column: str | None = None,
        sheet: str | None = None,
        delimiter: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
        header: bool | None = None,
        skip_rows: int | None = None,
        transpose: bool = False,
        scheduler: str | None = None,
    ) -> None:
        given = locals()
        settings = Settings(**{name: given[name] for name in keys_of(Settings)})
        resolve(indices)
        check_ml_settings(classifier, ml_score)
        resolved = None if algorithms is None else resolve_algorithms(algorithms)
        dataset = load_dataset(
            data, settings, own_scaling=bool(resolved and all(one.scales_itself for one in resolved))
        )
        dataset = as_aimed(dataset, settings)
        half = dataset.notes.n_rows // 2
        refuse_above(
            min_cluster_size or 0, half, "rows as min_cluster_size", "Two clusters must fit the table."
        )
        results = Results(settings.described(), {name: version(name) for name in _PACKAGES}, dataset)
        sources = (expanded(data).resolve(),) if isinstance(data, str | PathLike) else ()
        self._start(
            State(settings, results, sources), plan_search(dataset, resolved, settings.k, settings.aim)
        )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a file that `save` wrote. It shows and exports without computing again."""
        session = cls.__new__(cls)
        session._start(storage.load(path), None)
        return session

    def _start(self, state: State, plan: SearchPlan | None) -> None:
        self._state, self._planned, self._changing = state, plan, RLock()
        self._answer: Verdict | None = None  # the verdict as the user gets it, where it left candidates out
        self._previous: Run | None = None  # what it was compared with; no file keeps that
        settings = state.settings
        self.runner = Runner(
            settings.n_jobs, ProgressBars() if settings.progress else None, settings.scheduler
        )

    @property
    def settings(self) -> Settings:
        return self._state.settings

    @property
    def dataset(self) -> Dataset:
        return self._state.results.dataset

    def results(self) -> Results:
        """What is known at this moment. It computes nothing, and nothing that happens later changes it."""
        return self._state.results

    def run(self) -> Self:
        """Run every analysis that applies, and return the session. See `cover` for its null draws."""
        # The verdict needs a part of these, and would do that part on its own if it came first.
        for name in dict.fromkeys(["candidates", "stability", "hard", *_IN_RUN]):
            try:
                self._hard_on_show() if name == "hard" else getattr(self, name)()
            except NotApplicable as error:
                self.skip(name, str(error))
        if self.results().verdict:
            self.cover(self.results().selected.name)
        compared = self.results().comparison
        if self._previous and compared and compared.current.candidate != self._candidate(None).name:
            self._compare(self._previous)
        return self

    def cover(self, candidate: str | None = None) -> Self:
        """Extend the null draws so far to this candidate, or to all, and return the session.

        With the default algorithms and indices, a run draws only for the candidates that a report shows.
        """
        hard, verdict, candidates = self.results().hard, self.results().verdict, self.candidates()
        wanted = set(candidates.names) if candidate is None else {candidates[candidate].name}
        if hard and candidate:
            wanted = in_report(candidates, self._leading(), candidate)
        if hard and wanted & set(hard.left_out):
            self._update(hard=self._draws(None, None, wanted | drawn_for(candidates, hard.left_out)))
        if verdict and wanted & set(verdict.left_out):
            self._update(verdict=self._decided(wanted | drawn_for(candidates, verdict.left_out)))
        return self

    def skip(self, analysis: str, reason: str) -> None:
        """Have the report say that an analysis could not be made, and why."""
        with self._changing:
            self._update(skipped={**self.results().skipped, analysis: reason})

    def candidates(self) -> Candidates:
        """The partitions on offer."""

        def compute() -> Candidates:
            plan = with_finer_ks(self._plan(), self.dataset, self.settings.random_state)
            return search(self.dataset, plan, *self._work, self.settings.min_cluster_size)

        return self._once("candidates", compute)

    def verdict(self) -> Verdict:
        """Whether there are clusters, which candidate is best, and how sure that is."""

        known = self._once(
            "verdict", lambda: self._decided(in_verdict(self.candidates(), self.recommendation().best))
        )
        if known.left_out and self._answer is None:
            self._answer = VerdictOnDemand(known, lambda: self.cover().results().of("verdict"))
        return self._answer or known

    def structure(self) -> StructureResult:
        """Whether the data has clusters at all, whatever the candidates."""
        return self._once(
            "structure", lambda: structure_test(tested_table(self.dataset), self.settings, self.runner)
        )

    def recommendation(self) -> Recommendation:
        """The best candidate supposing that there are clusters. `verdict()` checks that there are."""

        def compute() -> Recommendation:
            given, aim, seed = (
                (self.dataset, self.candidates()),
                self.settings.aim,
                self.settings.random_state,
            )
            useful = usefulness(*given, self.stability(), seed) if aim == "segments" else None
            return recommend(*given, aim, seed, useful)

        return self._once("recommendation", compute)

    def soft(self) -> SoftResult:
        """Quality indices of every candidate, with bands, Hartigan flags and votes."""
        space, truth, own = self.dataset.space, self.dataset.truth, self._state.own
        return self._once(
            "soft", lambda: soft_analysis(space, self.candidates(), own("indices"), truth, *self._work)
        )

    def hard(self, indices: Any = None, null: Any = None) -> HardResult:
        """Each index against its null distribution. Other indices or nulls add only what is new."""
        if indices is not None or null is not None:
            return self._draws(indices, null, None)
        if (known := self.results().hard) is None or known.left_out:
            self._update(hard=self._draws(None, None, None))
        return self.results().of("hard")

    def gap(self, algorithm: Any = None) -> GapResult:
        """The Gap statistic from K = 1, with k-means or another algorithm."""
        if algorithm is None:
            return self._once("gap", lambda: self.gap("kmeans"))
        ks = self.candidates().k_range or self._plan().ks
        return gap_statistic(
            tested_table(self.dataset).space, algorithm, ks, self.settings.n_null, *self._work
        )

    def homogeneity(self) -> HomogeneityResult:
        """The preliminary tests of uniformity."""
        space, n_draws = tested_table(self.dataset).space, draws_per_null(self.settings)
        return self._once("homogeneity", lambda: homogeneity_tests(space, n_draws, *self._work))

    def ml(self) -> MLResult:
        """How well a classifier learns each candidate, and the ranking by that."""
        return self._once("ml", lambda: ml_ranking(self.dataset.space, self.candidates(), **self._learning))

    def noise_curve(self, candidate: str | None = None) -> NoiseCurve:
        """Rho as more and more of a candidate's labels are randomised."""
        chosen, space = self._candidate(candidate), self.dataset.space
        return self._once("noise_curve", lambda: noise_curve(space, chosen, **self._learning), chosen)

    def stability(self) -> StabilityResult:
        """How well each candidate, cluster and row survives resampling."""
        return self._once("stability", lambda: self._resampled(None))

    def column_dependence(self, candidate: str | None = None) -> ColumnDependence:
        """How a candidate changes when each column is left out in turn."""
        chosen = self._candidate(candidate)

        def compute() -> ColumnDependence:
            return column_dependence(self.dataset, chosen, self._plan().procedure, *self._work)

        return self._once("column_dependence", compute, chosen)

    def profiles(self, candidate: str | None = None) -> Profiles:
        """What is in each cluster."""
        chosen, seed = self._candidate(candidate), self.settings.random_state
        return self._once("profiles", lambda: profile(self.dataset, chosen, seed), chosen)

    def segments(self, candidate: str | None = None) -> Segments:
        """Each cluster's size and means, and its total, share and mean of each `value`, with intervals."""
        chosen, alpha, seed = self._candidate(candidate), self.settings.alpha, self.settings.random_state
        return self._once("segments", lambda: describe_segments(self.dataset, chosen, alpha, seed), chosen)

    def segment_table(self, candidate: str | None = None) -> pd.DataFrame:
        """A row per cluster, by its label, and a last one for "All": name, rows, share, means and values."""
        chosen = self._candidate(candidate)
        self.profiles(chosen.name)
        return self.segments(chosen.name).named(self.results().cluster_names(chosen))

    def case_rules(self, candidate: str | None = None) -> CaseRules:
        """Rules on the original columns that assign every row, and how often they agree with the labels.

        An export to .sql writes them as a CASE expression.
        """
        chosen, seed = self._candidate(candidate), self.settings.random_state
        return self._once("case_rules", lambda: case_rules(self.dataset, chosen, seed), chosen)

    def segmented(self) -> Self:
        """A session of the same data and settings with aim="segments", made once. This one stays as it is."""
        return self if self.settings.aim == "segments" else self._segmented

    @cached_property
    def _segmented(self) -> Self:
        settings, before = replace(self.settings, aim="segments"), self.results()
        results = Results(
            before.settings | {"aim": settings.aim},
            {name: version(name) for name in _PACKAGES},
            as_aimed(self.dataset, settings),
            Choices(note=before.choices.note, title=before.choices.title),
        )
        session = type(self).__new__(type(self))
        session._start(replace(self._state, settings=settings, results=results, draws={}), None)
        return session

    def boundaries(self, candidate: str | None = None) -> BoundariesResult:
        """Which boundaries between a candidate's clusters are real, and so which clusters are distinct."""
        chosen, seed = self._candidate(candidate), self.settings.random_state

        def compute() -> BoundariesResult:
            found = boundaries_of(*tested_partition(self.dataset, chosen), seed)
            return replace(found, clusters=found.clusters.assign(rows=chosen.sizes))

        return self._once("boundaries", compute, chosen)

    def resolutions(self, candidate: str | None = None) -> ResolutionsResult:
        """Which of a candidate's clusters the finer supplied partitions split, and the coarser ones hide."""
        chosen, candidates = self._candidate(candidate), self.candidates()
        return self._once("resolutions", lambda: resolutions_of(candidates, chosen, self.boundaries), chosen)

    def merge(self, candidate: str | None = None) -> str:
        """Add a candidate with the unreal boundaries of this one merged, and return its name.

        With nothing to merge, that is the candidate's own name. The verdict and the choice stay as they are:
        `choose` the new candidate to report on it.
        """
        source = self._candidate(candidate)
        if not self._has_cuts(source.name):
            return source.name
        if (earlier := self.candidates().merged(source.name)) is not None:
            return earlier.name
        self.verdict()  # first, so that the new candidate has no say in it
        candidates = merging.with_merged(self.candidates(), source, self.boundaries(source.name).merged_into)
        merged, (again, draws) = candidates.offered[-1], self._scored_again(candidates)
        with self._changing:
            self._state = replace(self._state, results=self.results().updated(**again), draws=draws)
            self._answer = None
            if names := merging.carried_names(merged, self.results().given_names(source.name)):
                self._decide(names={**self.results().choices.names, merged.name: names})
        return merged.name

    def projection(self) -> Projection:
        """The rows on their leading principal components, and in any layout, for pictures."""
        seed = self.settings.random_state
        return self._once("projection", lambda: project(self.dataset, seed, self.candidates()))

    def labels(self, candidate: str | None = None) -> pd.Series:
        """A label per input row, on the input's index: -1 for noise, missing for rows set aside."""
        return labels(self.dataset, self._candidate(candidate))

    def borderline(self, candidate: str | None = None) -> pd.DataFrame:
        """The rows that sit between clusters or change cluster under resampling, the least certain first."""
        return borderline(self.dataset, self._candidate(candidate), self.soft(), self.stability())

    def assign(self, new_rows: Any, candidate: str | None = None) -> pd.DataFrame:
        """Label new rows, with a confidence."""
        return assign(self.dataset, self._candidate(candidate), new_rows, self.settings)

    def choose(self, candidate: str | None) -> None:
        """Report on this candidate instead of the recommendation. None returns to the recommendation."""
        self._decide(candidate=None if candidate is None else self.candidates()[candidate].name)

    def rename(self, names: Mapping[Any, str], candidate: str | None = None) -> None:
        """Name clusters, given by their labels as `labels()` shows them. An empty name undoes it."""
        chosen, before = self._candidate(candidate), self.results().choices
        renamed = {code_of(chosen, label): str(name) for label, name in names.items()}
        after = {**before.names, chosen.name: {**before.names.get(chosen.name, {}), **renamed}}
        trial = replace(self.results(), choices=replace(before, names=after))
        shown = [" ".join(name.split()) for name in trial.cluster_names(chosen)]
        for code in renamed:
            if shown.count(shown[code]) > 1:
                raise InputError(
                    f"Two clusters would both be called {shown[code]!r}. Give each its own name."
                )
        self._decide(names=after)

    def annotate(self, note: str | None = None, *, title: str | None = None) -> None:
        """Set the analyst's note or the report's title. An empty text removes it."""
        given = {"note": note, "title": title}
        self._decide(**{name: str(text) for name, text in given.items() if text is not None})

    def check(self, **bounds: Any) -> checks.CheckResults:
        """Add checks, such as structure=True or silhouette="reasonable", and judge all that are set.

        The keywords are the fields of `clusterreport.checks.Bounds`. False removes a check.
        """
        wanted = checks.plain_bounds({**self.results().choices.checks, **bounds})
        self._decide(checks=wanted)
        for analysis in checks.needs(wanted):
            getattr(self, analysis)()
        if wanted:
            self.cover(self.results().selected.name)
        return checks.judge(self.results())

    def compare(self, previous: ValidationSession | str | Path) -> Comparison:
        """What changed since a previous session or saved file. Names and colours carry over to this one."""
        return self._compare(_earlier_run(previous))

    def trend(self, earlier: Mapping[Any, Any] | Iterable[Any], label: Any = "this run") -> Trend:
        """The course of earlier sessions or saved files, the oldest first, and then of this one.

        Give them in a list, or by label. A cluster that resumes an earlier line takes that line's colour.
        """
        runs = ((name, _earlier_run(run)) for name, run in _labelled(earlier))
        course = trend(chain(runs, [(label, self._as_run())]))
        self._update(trend=course)
        return course

    def export(self, path: str | Path, **options: Any) -> Path:
        """Write an .html, .pdf, .json, .xlsx or .sql file, running first whatever has not run.

        It shows the choices as they were when it was called.
        """
        from clusterreport import report

        choices, previous = self.results().choices, self._previous
        options["title"] = options.get("title") or choices.title or None
        prepared = report.prepare(path, options, protected=self._state.inputs)
        self.run()
        if prepared.shows_every_candidate:
            self.cover()
        # A copy finishes the work, in case another thread has chosen another candidate meanwhile.
        moment = self._copy(replace(self._state, results=self.results().updated(choices=choices)))
        moment._previous = previous
        return prepared.write(moment.run().results(), lambda: self.runner.raise_if_cancelled("Writing"))

    def save(self, path: str | Path) -> Path:
        """Keep the results so far, the labels and the analyst's choices. Only a saved session is replaced."""
        return storage.save(self._state, path)

    def write_recipe(self, path: str | Path) -> Path:
        """Write a .toml recipe with this session's data file, settings, choices and checks, as a new file."""
        from clusterreport.recipes.sessions import write_recipe

        return write_recipe(self._state, path)

    def widget(self) -> "Explorer":  # noqa: UP037  (unquoted, inspect.signature would fail on it)
        """The interactive view. Making it starts no long computation."""
        from clusterreport.widgets import Explorer

        return Explorer(self)

    def _ipython_display_(self) -> None:
        from clusterreport.widgets import show

        show(self)

    def __repr__(self) -> str:
        notes, verdict = self.dataset.notes, self.results().verdict
        state = verdict.headline if verdict else "No verdict yet: call .run()."
        return f"ValidationSession of {notes.source}, {notes.n_rows:,} rows. {state}"

    def _once[Computed](
        self, name: str, compute: Callable[[], Computed], candidate: Candidate | None = None
    ) -> Computed:
        result = self.results().of(name, candidate.name if candidate else None)
        if result is None:
            result = compute()
            with self._changing:
                others = getattr(self.results(), name)
                self._update(**{name: {**others, candidate.name: result} if candidate else result})
        return result

    def _copy(self, state: State) -> Self:
        copy = type(self).__new__(type(self))
        copy._start(state, self._planned)
        copy.runner = self.runner
        return copy

    def _scored_again(self, candidates: Candidates) -> tuple[dict[str, Any], DrawCache]:
        """The results with a row per candidate, for more of them. On a copy, so a failure loses nothing."""
        before = self.results()
        stale = [name for name in _ROW_PER_CANDIDATE if before.of(name) is not None]
        cleared = before.updated(candidates=candidates, **dict.fromkeys(stale))
        copy, again = self._copy(replace(self._state, results=cleared)), {}
        for name in stale:
            if name == "hard":
                drawn = drawn_for(candidates, before.of(name).left_out)
                copy._update(hard=copy._draws(None, None, drawn))
            else:
                getattr(copy, name)()
            result = copy.results().of(name)
            again[name] = (
                merging.STANDING[name](before.of(name), result) if name in merging.STANDING else result
            )
            copy._update(**{name: again[name]})
        return again | {"candidates": candidates}, copy._state.draws

    def _update(self, **changes: Any) -> None:
        with self._changing:
            self._state = replace(self._state, results=self.results().updated(**changes))

    def _decide(self, **choices: Any) -> None:
        with self._changing:
            self._update(choices=replace(self.results().choices, **choices))

    def _candidate(self, name: str | None) -> Candidate:
        return self.candidates()[self.results().name_of(name) or self.verdict().best]

    def _plan(self) -> SearchPlan:
        if self._planned is None:
            given = self._state.own("algorithms")
            algorithms = None if given is None else resolve_algorithms(given)
            self._planned = plan_search(self.dataset, algorithms, self.settings.k, self.settings.aim)
        return self._planned

    def _resampled(self, only: set[str] | None) -> StabilityResult:
        contenders: tuple[str, ...] = ()
        if self.settings.aim != "segments":  # those are chosen from all resamples together
            contenders = (self.recommendation().best, *self.recommendation().rivals)
        given = self.dataset, self.candidates(), self._plan().procedure, self.settings
        return stability_analysis(*given, self.runner, contenders, only)

    def _draws(self, indices: Any, null: Any, only: set[str] | None) -> HardResult:
        asked = self._state.own("indices") if indices is None else indices
        nulls = self.settings.nulls if null is None else null_names(null)
        tested = tested_table(self.dataset), tested_candidates(self.dataset, self.candidates())
        given = *tested, lambda: self._plan().procedure, asked, nulls, self.settings, self._state.draws
        result, drawn = hard_analysis(*given, self.runner, only if self._draws_later else None)
        with self._changing:
            self._state = replace(self._state, draws=self._state.draws | drawn)
        return result

    @property
    def _draws_later(self) -> bool:
        """Only what needs none of the user's choices or code can wait, since a saved file keeps no code."""
        own = {"algorithms", "indices"}
        return own.isdisjoint(self._state.unsaved) and all(getattr(self.settings, one) is None for one in own)

    def _leading(self) -> Verdict | Recommendation:
        """Where there are clusters the two agree, and the recommendation needs no draws."""
        return self.recommendation() if self.structure().has_structure else self.verdict()

    def _hard_on_show(self) -> None:
        if not self._draws_later:
            self._once("hard", self.hard)
            return
        selected = self.results().choices.candidate or self._leading().best
        self._once(
            "hard", lambda: self._draws(None, None, in_report(self.candidates(), self._leading(), selected))
        )

    def _decided(self, names: set[str]) -> Verdict:
        """With the rows of these candidates at least."""
        structure, support = self.structure(), None
        is_partial = self._draws_later and structure.has_structure and self.results().stability is None
        stability = self._resampled(names) if is_partial else self.stability()
        if structure.has_structure:
            if self.settings.indices is None and "indices" not in self._state.unsaved:
                self._draws(None, None, names)  # more indices cost little now, and new fits later
            support = self._draws(SUPPORT_INDICES, tuple(structure.draws), names)
        return decide(self.candidates(), structure, self.recommendation(), stability, support, self._has_cuts)

    def _has_cuts(self, candidate: str) -> bool:
        merged_into = self.boundaries(candidate).merged_into
        return len(set(merged_into)) < len(merged_into)

    def _as_run(self) -> Run:
        self.verdict()
        self.profiles()
        if self.dataset.amounts:
            self.segments()
        return self.results().as_run()

    def _compare(self, previous: Run) -> Comparison:
        self._update(comparison=compare(previous, self._as_run()))
        self._previous = previous
        return self.results().of("comparison")

    @property
    def _work(self) -> tuple[Runner, int]:
        return self.runner, self.settings.random_state

    @property
    def _learning(self) -> dict[str, Any]:
        classifier, score = self._state.own("classifier"), self._state.own("ml_score")
        return {
            "classifier": classifier,
            "score": score,
            "runner": self.runner,
            "seed": self.settings.random_state,
        }


def _labelled(earlier: Any) -> Iterator[tuple[Any, Any]]:
    """Without a label, a file goes by its name and a session by its place."""
    if isinstance(earlier, Mapping):
        earlier = earlier.items()
    elif isinstance(earlier, str | pd.DataFrame) or not isinstance(earlier, Iterable):
        earlier = [earlier]
    for place, run in enumerate(earlier, 1):
        if isinstance(run, tuple | list) and len(run) == 2:
            yield run[0], run[1]
        else:
            yield Path(run).stem if isinstance(run, str | PathLike) else f"run {place}", run


def _earlier_run(run: Any) -> Run:
    session = ValidationSession.load(Path(run)) if isinstance(run, str | PathLike) else run
    if not isinstance(session, ValidationSession):
        raise InputError(f"The earlier run is a {type(run).__name__}. Give a session or a saved file's path.")
    return session._as_run()
