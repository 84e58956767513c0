"""All that a session knows. It never changes in place, so whoever holds it holds one moment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.boundaries.resolutions import ResolutionsResult
from clusterreport.analyses.changes.compare import Run
from clusterreport.analyses.changes.result import Comparison, Side
from clusterreport.analyses.changes.trend import Trend
from clusterreport.analyses.gap import GapResult
from clusterreport.analyses.hard import DrawCache, HardResult
from clusterreport.analyses.merging import carried_colours
from clusterreport.analyses.ml.ranking import MLResult, NoiseCurve
from clusterreport.analyses.profiles.result import Profiles
from clusterreport.analyses.projection import Projection
from clusterreport.analyses.segments.case_rules import CaseRules
from clusterreport.analyses.segments.table import Segments
from clusterreport.analyses.soft.soft import SoftResult
from clusterreport.analyses.stability.columns import ColumnDependence
from clusterreport.analyses.stability.resampling import StabilityResult
from clusterreport.analyses.uniformity import HomogeneityResult
from clusterreport.analyses.verdict.recommendation import Recommendation
from clusterreport.analyses.verdict.structure import StructureResult
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.clustering.candidates import Candidate, Candidates, is_name
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import shares_of
from clusterreport.errors import NotApplicable
from clusterreport.settings import Settings


@dataclass(frozen=True)
class Analysis:
    """Its name is that of its field in `Results`, and of the session's method that computes it."""

    title: str  # within a sentence
    in_run: bool = True
    per_candidate: bool = False  # kept in a dict by candidate; a run computes the selected one's
    exported: bool = True  # its `tables` go into JSON files and workbooks


def _analysis(title: str, **options: bool) -> Any:
    metadata = {"analysis": Analysis(title, **options)}
    if options.get("per_candidate"):
        return field(default_factory=dict, metadata=metadata)
    return field(default=None, metadata=metadata)


@dataclass(frozen=True)
class Choices:
    """What the analyst decided."""

    candidate: str | None = None  # None follows the recommendation
    names: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # candidate, then cluster code
    note: str = ""
    checks: Mapping[str, Any] = field(default_factory=dict)  # each check that is on: its bound
    title: str = ""  # of the report, unless an export is given another


@dataclass(frozen=True, eq=False)
class Results:
    """What reports and widgets are made from. An analysis that is None was not run."""

    settings: dict[str, Any]  # as plain values
    versions: dict[str, str]  # of the packages that computed the results
    dataset: Dataset
    choices: Choices = Choices()
    skipped: Mapping[str, str] = field(default_factory=dict)  # an analysis that cannot apply: why

    # The table of analyses, in the order of a run. The session, storage, report and widget all read it.
    candidates: Candidates | None = _analysis("the clustering", exported=False)
    verdict: Verdict | None = _analysis("the choice of a candidate")
    structure: StructureResult | None = _analysis("the test for clusters")
    recommendation: Recommendation | None = _analysis("the recommendation", in_run=False, exported=False)
    soft: SoftResult | None = _analysis("the quality indices")
    hard: HardResult | None = _analysis("the comparison with null models")
    homogeneity: HomogeneityResult | None = _analysis("the tests of uniformity")
    gap: GapResult | None = _analysis("the Gap statistic")
    ml: MLResult | None = _analysis("the ML ranking")
    noise_curve: Mapping[str, NoiseCurve] = _analysis("the label-noise curve", per_candidate=True)
    stability: StabilityResult | None = _analysis("stability under resampling")
    projection: Projection | None = _analysis("the projection", exported=False)
    profiles: Mapping[str, Profiles] = _analysis("the cluster profiles", per_candidate=True, exported=False)
    segments: Mapping[str, Segments] = _analysis("the segment table", per_candidate=True)
    case_rules: Mapping[str, CaseRules] = _analysis(
        "the rules that assign rows", in_run=False, per_candidate=True, exported=False
    )
    boundaries: Mapping[str, BoundariesResult] = _analysis("the test of each boundary", per_candidate=True)
    resolutions: Mapping[str, ResolutionsResult] = _analysis(
        "the comparison of supplied partitions", per_candidate=True
    )
    column_dependence: Mapping[str, ColumnDependence] = _analysis(
        "leaving out columns", in_run=False, per_candidate=True
    )
    comparison: Comparison | None = _analysis("the comparison with an earlier run", in_run=False)
    trend: Trend | None = _analysis("the trend", in_run=False)

    def of(self, analysis: str, candidate: str | None = None) -> Any:
        """An analysis' result, or None. Where it is of a candidate, the default is the selected one."""
        result = getattr(self, analysis)
        return result.get(self.name_of(candidate)) if ANALYSES[analysis].per_candidate else result

    def updated(self, **changes: Any) -> Results:
        """With these fields changed, and the comparison's clusters as they are now called and coloured."""
        new = replace(self, **changes)
        if new.comparison is None or new.candidates is None:
            return new
        compared = new.candidates[new.comparison.current.candidate]
        return replace(
            new, comparison=new.comparison.named(new.cluster_names(compared), new.colours(compared))
        )

    @property
    def pending(self) -> list[str]:
        """The analyses of a run that have not been made for any candidate."""
        wanted = [name for name, analysis in ANALYSES.items() if analysis.in_run and name not in self.skipped]
        return [name for name in wanted if not getattr(self, name)]

    def name_of(self, candidate: str | None) -> str | None:
        """The candidate that is meant: the one named, else the analyst's choice, else the recommendation."""
        return candidate or self.choices.candidate or (self.verdict.best if self.verdict else None)

    @property
    def selected(self) -> Candidate:
        name = self.name_of(None)
        assert self.candidates is not None and name is not None, "it needs a choice or a verdict"
        return self.candidates[name]

    @property
    def is_overridden(self) -> bool:
        assert self.candidates is not None and self.verdict is not None
        return self.candidates.original(self.selected.name) != self.candidates.original(self.verdict.best)

    def given_names(self, candidate: str) -> dict[int, str]:
        """By code: the analyst's names, else those that are still free from a twin or the previous run."""
        comparison = self.comparison
        names = comparison.inherited if comparison and comparison.current.candidate == candidate else {}
        for nearer in (*self._names_of_twins(candidate), self.choices.names.get(candidate, {})):
            names = {code: name for code, name in names.items() if name not in nearer.values()} | dict(nearer)
        return {code: name for code, name in names.items() if name}

    def _names_of_twins(self, candidate: str) -> Iterator[dict[int, str]]:
        """The names given to each other candidate with this very partition, by this one's codes."""
        if (candidates := self.candidates) is None:
            return
        for twin, names in self.choices.names.items():
            if twin != candidate and candidates.original(twin) == candidates.original(candidate):
                own, other = candidates[candidate].labels, candidates[twin].labels
                yield {int(own[np.argmax(other == code)]): name for code, name in names.items() if name}

    def cluster_names(self, candidate: Candidate) -> list[str]:
        """Per cluster: its given name, else the supplied label if it is text, else a descriptive name."""
        given, profiles = self.given_names(candidate.name), self.profiles.get(candidate.name)
        names = []
        for code, value in enumerate(candidate.values):
            described = profiles.clusters[code].name if profiles else f"Cluster {value}"
            names.append(given.get(code) or (value if is_name(value) else described))
        return names

    def colours(self, candidate: Candidate) -> tuple[int, ...]:
        """Palette slots: those of the trend's lines, else those of the previous run, else the codes."""
        if self.trend and (slots := self.trend.colours(candidate.name)):
            return slots
        if self.comparison and self.comparison.current.candidate == candidate.name:
            return self.comparison.current.colours
        if candidate.merged_from and self.candidates:
            return carried_colours(candidate, self.colours(self.candidates[candidate.merged_from[-1]]))
        return tuple(range(candidate.k))

    def as_run(self) -> Run:
        assert self.candidates is not None and self.verdict is not None
        partition, notes, name = self.selected, self.dataset.notes, self.selected.name
        side = Side(
            notes.source,
            notes.fingerprint,
            name,
            self.verdict.has_structure,
            notes.n_rows,
            tuple(self.cluster_names(partition)),
            self.colours(partition),
            tuple(partition.sizes.tolist()),
            ()
            if self.dataset.weights is None
            else tuple(shares_of(partition.labels, self.dataset.weights).tolist()),
            self.verdict.kind is not None,
            self.segments[name].worth if name in self.segments else (),
        )
        figures = {
            "p_value": self.verdict.p_value,
            "silhouette": self.soft.overview.at[name, "silhouette"] if self.soft else np.nan,
            "weakest_jaccard": self.stability.table.at[name, "weakest_jaccard"] if self.stability else np.nan,
        }
        seed, alpha = self.settings["random_state"], self.settings["alpha"]
        return Run(
            self.dataset, self.candidates, side, self.given_names(name), figures, self.comparison, seed, alpha
        )

    @cached_property
    def opinions(self) -> dict[str, tuple[str, ...]]:
        """The distinct candidates that each of "soft", "hard" and "ml" would pick on its own, with ties."""
        picks: dict[str, Any] = {}
        if self.soft is not None:
            votes = self.soft.votes()
            picks["soft"] = votes.index[(votes["rank"] == 1) & (votes["votes"] > 0)]
        if self.hard is not None and self.hard.nulls:
            selection = self.hard.selection
            if self.soft is not None:
                selection = self.hard.selection_among(self.soft.overview.query("competes").index)
            counts = selection["candidate"].value_counts()
            picks["hard"] = counts.index[counts == counts.max()]
        if self.ml is not None:
            picks["ml"] = self.ml.table.index[self.ml.table["rank"] == 1]
        original = self.candidates.original if self.candidates else str
        return {analysis: tuple(dict.fromkeys(map(original, names))) for analysis, names in picks.items()}


ANALYSES: dict[str, Analysis] = {
    one.name: one.metadata["analysis"] for one in fields(Results) if one.metadata
}


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    results: Results
    sources: tuple[Path, ...] = ()  # the data's file
    unsaved: tuple[str, ...] = ()  # after loading: the settings that were the user's own objects
    draws: DrawCache = field(default_factory=dict)  # only a cache: the seed gives the same ones again
    loaded_from: Path | None = None

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that no output may replace."""
        return (*self.sources, *([self.loaded_from] if self.loaded_from else []))

    def own(self, setting: str) -> Any:
        """A setting's value, for work that cannot do without it."""
        if setting in self.unsaved:
            raise NotApplicable(
                f"This needs the session's own {setting}, and a saved file keeps no code. "
                "Run it before saving, or make a new session from the data."
            )
        return getattr(self.settings, setting)
