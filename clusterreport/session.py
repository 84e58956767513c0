"""The session: each analysis when first asked for, the analyst's choices, and exports."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from importlib.metadata import version
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from clusterreport import checks, storage
from clusterreport._util.keys import checks_settings, keys_of
from clusterreport._util.notebook import is_interactive_notebook
from clusterreport._util.outputs import expanded
from clusterreport._util.tasks import Runner
from clusterreport.analyses import merging
from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.boundaries.resolutions import ResolutionsResult, resolutions_of
from clusterreport.analyses.changes.compare import Run, compare
from clusterreport.analyses.changes.result import Comparison
from clusterreport.analyses.changes.trend import Trend, trend
from clusterreport.analyses.gap import GapResult, gap_statistic
from clusterreport.analyses.hard import HardResult, draws_per_null
from clusterreport.analyses.labelling import assign, borderline, code_of, labels
from clusterreport.analyses.ml.ranking import MLResult, NoiseCurve, check_ml_settings, ml_ranking, noise_curve
from clusterreport.analyses.nulls.sample import tested_table
from clusterreport.analyses.profiles.profiles import profile
from clusterreport.analyses.profiles.result import Profiles
from clusterreport.analyses.projection import Projection, project
from clusterreport.analyses.segments.case_rules import CaseRules, case_rules
from clusterreport.analyses.segments.table import Segments, describe_segments
from clusterreport.analyses.soft.soft import SoftResult, soft_analysis
from clusterreport.analyses.stability.columns import ColumnDependence, column_dependence
from clusterreport.analyses.stability.resampling import StabilityResult
from clusterreport.analyses.uniformity import HomogeneityResult, homogeneity_tests
from clusterreport.analyses.verdict.on_demand import VerdictOnDemand
from clusterreport.analyses.verdict.on_show import drawn_for
from clusterreport.analyses.verdict.recommendation import Recommendation
from clusterreport.analyses.verdict.structure import StructureResult
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.estimators import resolve_algorithms
from clusterreport.clustering.search import plan_search
from clusterreport.data.dataset import Dataset
from clusterreport.data.load import load_dataset
from clusterreport.data.unskewing import as_aimed
from clusterreport.errors import InputError, NotApplicable
from clusterreport.indices import resolve
from clusterreport.limits import refuse_above
from clusterreport.settings import Settings
from clusterreport.state import ANALYSES, Choices, Results, State
from clusterreport.workbench import Workbench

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
        plan = plan_search(dataset, resolved, settings.k, settings.aim)
        self._start(Workbench(State(settings, results, sources), plan))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a file that `save` wrote. It shows and exports without computing again."""
        return cls._on(Workbench(storage.load(path)))

    @classmethod
    def _on(cls, bench: Workbench) -> Self:
        session = cls.__new__(cls)
        session._start(bench)
        return session

    def _start(self, bench: Workbench) -> None:
        self._bench, self.runner = bench, bench.runner
        self._answer: Verdict | None = None  # the verdict as the user gets it, where it left candidates out
        self._previous: Run | None = None  # what it was compared with; no file keeps that
        if is_interactive_notebook():
            import_module("clusterreport.widgets")  # the page starts the map's library while we compute

    @property
    def settings(self) -> Settings:
        return self._bench.settings

    @property
    def dataset(self) -> Dataset:
        return self._bench.results.dataset

    def results(self) -> Results:
        """What is known at this moment. It computes nothing, and nothing that happens later changes it."""
        return self._bench.results

    def run(self, on_verdict: Callable[[Verdict], None] | None = None) -> Self:
        """Run every analysis that applies, and return the session. See `cover` for its null draws.

        `on_verdict` is given the verdict as soon as it is known.
        """
        # The verdict needs a part of stability and the draws. Coming first, it would do that part twice.
        with self._bench.meanwhile(self.structure, self.homogeneity, self.gap):
            self._attempt("candidates")
            self._attempt("stability")
        for name in dict.fromkeys(["hard", *_IN_RUN]):
            self._attempt(name)
            if name == "verdict" and on_verdict:
                on_verdict(self.verdict())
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
        self._bench.cover(candidate)
        return self

    def skip(self, analysis: str, reason: str) -> None:
        """Have the report say that an analysis could not be made, and why."""
        with self._bench.changing:
            self._bench.update(skipped={**self.results().skipped, analysis: reason})

    def candidates(self) -> Candidates:
        """The partitions on offer."""
        return self._bench.candidates()

    def verdict(self) -> Verdict:
        """Whether there are clusters, which candidate is best, and how sure that is."""
        known = self._bench.verdict()
        if known.left_out and self._answer is None:
            self._answer = VerdictOnDemand(known, lambda: self.cover().results().of("verdict"))
        return self._answer or known

    def structure(self) -> StructureResult:
        """Whether the data has clusters at all, whatever the candidates."""
        return self._bench.structure()

    def recommendation(self) -> Recommendation:
        """The best candidate supposing that there are clusters. `verdict()` checks that there are."""
        return self._bench.recommendation()

    def soft(self) -> SoftResult:
        """Quality indices of every candidate, with bands, Hartigan flags and votes."""
        space, truth, own = self.dataset.space, self.dataset.truth, self._bench.state.own
        return self._bench.once(
            "soft", lambda: soft_analysis(space, self.candidates(), own("indices"), truth, *self._work)
        )

    def hard(self, indices: Any = None, null: Any = None) -> HardResult:
        """Each index against its null distribution. Other indices or nulls add only what is new."""
        if indices is not None or null is not None:
            return self._bench.draws(indices, null)
        if (known := self.results().hard) is None or known.left_out:
            self._bench.update(hard=self._bench.draws())
        return self.results().of("hard")

    def gap(self, algorithm: Any = None) -> GapResult:
        """The Gap statistic from K = 1, with k-means or another algorithm."""
        if algorithm is None:
            return self._bench.once("gap", lambda: self.gap("kmeans"))
        made = self.results().candidates
        ks = made.k_range if made and made.k_range else self._bench.plan.ks
        return gap_statistic(
            tested_table(self.dataset).space, algorithm, ks, self.settings.n_null, *self._work
        )

    def homogeneity(self) -> HomogeneityResult:
        """The preliminary tests of uniformity."""
        space, n_draws = tested_table(self.dataset).space, draws_per_null(self.settings)
        return self._bench.once("homogeneity", lambda: homogeneity_tests(space, n_draws, *self._work))

    def ml(self) -> MLResult:
        """How well a classifier learns each candidate, and the ranking by that."""
        return self._bench.once(
            "ml", lambda: ml_ranking(self.dataset.space, self.candidates(), **self._learning)
        )

    def noise_curve(self, candidate: str | None = None) -> NoiseCurve:
        """Rho as more and more of a candidate's labels are randomised."""
        chosen, space = self._candidate(candidate), self.dataset.space
        return self._bench.once("noise_curve", lambda: noise_curve(space, chosen, **self._learning), chosen)

    def stability(self) -> StabilityResult:
        """How well each candidate, cluster and row survives resampling."""
        return self._bench.stability()

    def column_dependence(self, candidate: str | None = None) -> ColumnDependence:
        """How a candidate changes when each column is left out in turn."""
        chosen = self._candidate(candidate)

        def compute() -> ColumnDependence:
            return column_dependence(self.dataset, chosen, self._bench.plan.procedure, *self._work)

        return self._bench.once("column_dependence", compute, chosen)

    def profiles(self, candidate: str | None = None) -> Profiles:
        """What is in each cluster."""
        chosen, seed = self._candidate(candidate), self.settings.random_state
        return self._bench.once("profiles", lambda: profile(self.dataset, chosen, seed), chosen)

    def segments(self, candidate: str | None = None) -> Segments:
        """Each cluster's size and means, and its total, share and mean of each `value`, with intervals."""
        chosen, alpha, seed = self._candidate(candidate), self.settings.alpha, self.settings.random_state
        return self._bench.once(
            "segments", lambda: describe_segments(self.dataset, chosen, alpha, seed), chosen
        )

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
        return self._bench.once("case_rules", lambda: case_rules(self.dataset, chosen, seed), chosen)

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
        return self._on(Workbench(replace(self._bench.state, settings=settings, results=results, draws={})))

    def boundaries(self, candidate: str | None = None) -> BoundariesResult:
        """Which boundaries between a candidate's clusters are real, and so which clusters are distinct."""
        return self._bench.boundaries(self._candidate(candidate))

    def resolutions(self, candidate: str | None = None) -> ResolutionsResult:
        """Which of a candidate's clusters the finer supplied partitions split, and the coarser ones hide."""
        chosen, candidates = self._candidate(candidate), self.candidates()
        return self._bench.once(
            "resolutions", lambda: resolutions_of(candidates, chosen, self.boundaries), chosen
        )

    def merge(self, candidate: str | None = None) -> str:
        """Add a candidate with the unreal boundaries of this one merged, and return its name.

        With nothing to merge, that is the candidate's own name. The verdict and the choice stay as they are:
        `choose` the new candidate to report on it.
        """
        source = self._candidate(candidate)
        if not self._bench.has_cuts(source.name):
            return source.name
        if (earlier := self.candidates().merged(source.name)) is not None:
            return earlier.name
        self.verdict()  # first, so that the new candidate has no say in it
        candidates = merging.with_merged(self.candidates(), source, self.boundaries(source.name).merged_into)
        merged, (again, changed) = candidates.offered[-1], self._scored_again(candidates)
        with self._bench.changing:
            self._bench.adopt(again._bench, changed)
            self._answer = None
            if names := merging.carried_names(merged, self.results().given_names(source.name)):
                self._bench.choose(names={**self.results().choices.names, merged.name: names})
        return merged.name

    def projection(self) -> Projection:
        """The rows on their leading principal components, and in any layout, for pictures."""
        seed = self.settings.random_state
        return self._bench.once("projection", lambda: project(self.dataset, seed, self.candidates()))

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
        self._bench.choose(candidate=None if candidate is None else self.candidates()[candidate].name)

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
        self._bench.choose(names=after)

    def annotate(self, note: str | None = None, *, title: str | None = None) -> None:
        """Set the analyst's note or the report's title. An empty text removes it."""
        given = {"note": note, "title": title}
        self._bench.choose(**{name: str(text) for name, text in given.items() if text is not None})

    def check(self, **bounds: Any) -> checks.CheckResults:
        """Add checks, such as structure=True or silhouette="reasonable", and judge all that are set.

        The keywords are the fields of `clusterreport.checks.Bounds`. False removes a check.
        """
        wanted = checks.plain_bounds({**self.results().choices.checks, **bounds})
        self._bench.choose(checks=wanted)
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
        self._bench.update(trend=course)
        return course

    def export(self, path: str | Path, **options: Any) -> Path:
        """Write an .html, .pdf, .json, .xlsx or .sql file, running first whatever has not run.

        It shows the choices as they were when it was called.
        """
        from clusterreport import report

        choices, previous = self.results().choices, self._previous
        options["title"] = options.get("title") or choices.title or None
        prepared = report.prepare(path, options, protected=self._bench.state.inputs)
        self.run()
        if prepared.shows_every_candidate:
            self.cover()
        # A copy finishes the work, in case another thread has chosen another candidate meanwhile.
        moment = self._on(self._bench.copy(choices=choices))
        moment._previous = previous
        return prepared.write(moment.run().results(), lambda: self.runner.raise_if_cancelled("Writing"))

    def save(self, path: str | Path) -> Path:
        """Keep the results so far, the labels and the analyst's choices. Only a saved session is replaced."""
        return storage.save(self._bench.state, path)

    def write_recipe(self, path: str | Path) -> Path:
        """Write a .toml recipe with this session's data file, settings, choices and checks, as a new file."""
        from clusterreport.recipes.sessions import write_recipe

        return write_recipe(self._bench.state, path)

    def widget(self) -> "Explorer":  # noqa: UP037  (unquoted, inspect.signature would fail on it)
        """The interactive view. Making it starts no long computation."""
        from clusterreport.widgets import Explorer

        return Explorer(self)

    def _ipython_display_(self) -> None:
        from clusterreport.widgets import show

        show(self)

    def __copy__(self) -> Self:
        """What is done with the copy leaves this session as it is."""
        copy = self._on(self._bench.copy())
        copy._previous = self._previous
        return copy

    def __repr__(self) -> str:
        notes, verdict = self.dataset.notes, self.results().verdict
        state = verdict.headline if verdict else "No verdict yet: call .run()."
        return f"ValidationSession of {notes.source}, {notes.n_rows:,} rows. {state}"

    def _attempt(self, analysis: str) -> None:
        try:
            self._bench.hard_on_show() if analysis == "hard" else getattr(self, analysis)()
        except NotApplicable as error:
            self.skip(analysis, str(error))

    def _scored_again(self, candidates: Candidates) -> tuple[Self, list[str]]:
        """A copy with more candidates, so that a failure loses nothing, and the results that differ there."""
        before = self.results()
        stale = [name for name in _ROW_PER_CANDIDATE if before.of(name) is not None]
        bench = self._bench.copy(candidates=candidates, **dict.fromkeys(stale))
        copy = self._on(bench)
        for name in stale:
            if name == "hard":
                bench.update(hard=bench.draws(only=drawn_for(candidates, before.of(name).left_out)))
            else:
                getattr(copy, name)()
            if name in merging.STANDING:
                bench.update(**{name: merging.STANDING[name](before.of(name), bench.results.of(name))})
        return copy, ["candidates", *stale]

    def _candidate(self, name: str | None) -> Candidate:
        return self.candidates()[self.results().name_of(name) or self.verdict().best]

    def _as_run(self) -> Run:
        self.verdict()
        self.profiles()
        if self.dataset.amounts:
            self.segments()
        return self.results().as_run()

    def _compare(self, previous: Run) -> Comparison:
        self._bench.update(comparison=compare(previous, self._as_run()))
        self._previous = previous
        return self.results().of("comparison")

    @property
    def _work(self) -> tuple[Runner, int]:
        return self.runner, self.settings.random_state

    @property
    def _learning(self) -> dict[str, Any]:
        classifier, score = self._bench.state.own("classifier"), self._bench.state.own("ml_score")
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
