"""What a reader has selected, what that means for some results, and what a chart makes of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from clusterreport._util.numeric import Integers
from clusterreport.analyses.hard import HardResult
from clusterreport.clustering.candidates import Candidate
from clusterreport.errors import NotApplicable
from clusterreport.figures.toolkit.text import fit_all
from clusterreport.findings.wording import cluster_title
from clusterreport.indices import REGISTRY
from clusterreport.state import ANALYSES, Results

MOST_CLUSTERS = 30
MOST_CANDIDATES = 10


@dataclass(frozen=True, eq=False)
class View:
    candidate: str | None = None  # by default `results.selected`
    index: str | None = None  # by default the Silhouette, or else the first index computed
    null: str | None = None  # by default the null model that the candidate finds hardest to beat
    alpha: float | None = None  # by default the level of the analysis
    axes: tuple[int, int] = (0, 1)  # the projection's components, from 0
    density: bool = False  # whether the projection gets density contours, which loads seaborn
    vote_indices: Sequence[str] | None = None  # by default all that were computed
    weights: Mapping[str, float] | None = None  # of indices in the vote
    hard: HardResult | None = None  # used instead of `results.hard`


@dataclass(frozen=True, eq=False)
class Drawing:
    table: pd.DataFrame  # the numbers drawn, under headings for readers; its index means nothing
    alt: str
    draw: Callable[[Axes], None]


@dataclass(frozen=True, eq=False)
class Clusters:
    """Lists by cluster code. Each ends with an entry for noise, whose code is -1."""

    tags: list[str]  # as `labels()` shows them
    names: list[str]
    slots: list[int]
    sizes: Integers  # without noise

    @classmethod
    def of(cls, results: Results, candidate: Candidate) -> Clusters:
        return cls(
            [*map(str, candidate.values), "noise"],
            [*results.cluster_names(candidate), "In no cluster"],
            [*results.colours(candidate), -1],
            candidate.sizes,
        )

    @classmethod
    def tagged(cls, tags: Iterable[Any], sizes: Any, names: Sequence[str] = ()) -> Clusters:
        """For a result that is drawn on its own."""
        shown = [*map(str, tags)]
        return cls(
            [*shown, "noise"], [*(names or shown), "In no cluster"], [*range(len(shown)), -1], np.array(sizes)
        )

    @property
    def shown(self) -> list[int]:
        return largest(self.sizes)

    @property
    def omission(self) -> str:
        count = len(self.sizes)
        return f"The {MOST_CLUSTERS} largest of {count:,} groups." if count > MOST_CLUSTERS else ""

    def fitted_tags(self, room: float) -> dict[int, str]:
        codes = [*self.shown, -1]
        return dict(zip(codes, fit_all([self.tags[code] for code in codes], room), strict=True))

    def label(self, code: int) -> str:
        return self.names[code] if code < 0 else cluster_title(self.tags[code], self.names[code])


def largest(sizes: Integers) -> list[int]:
    """The codes of as many groups as can be drawn, in order."""
    return sorted(np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS].tolist())


def needed(results: Results, analysis: str, candidate: str | None = None) -> Any:
    result = results.of(analysis, candidate)
    if result is None:
        absent = f"Not run yet: {ANALYSES[analysis].title}{f' of {candidate}' if candidate else ''}."
        raise NotApplicable(results.skipped.get(analysis, absent))
    return result


def chosen(results: Results, view: View) -> Candidate:
    return needed(results, "candidates")[results.name_of(view.candidate) or needed(results, "verdict").best]


def with_clusters(results: Results, view: View) -> tuple[Candidate, Clusters]:
    candidate = chosen(results, view)
    if not candidate.k:
        raise NotApplicable(f"{candidate.name} has no clusters: it calls every row noise.")
    return candidate, Clusters.of(results, candidate)


def hard_result(results: Results, view: View) -> HardResult:
    hard = view.hard or needed(results, "hard")
    return hard if view.alpha in (None, hard.alpha) else hard.at(view.alpha)


def default_index(indices: Iterable[str]) -> str:
    names = list(indices)
    if not names:
        raise NotApplicable("No index was computed that can be drawn here.")
    return "silhouette" if "silhouette" in names else names[0]


def index_title(index: str) -> str:
    return REGISTRY[index].title if index in REGISTRY else index


def hardest_null(hard: HardResult, candidate: str, index: str) -> str | None:
    rows = hard.table[(hard.table["candidate"] == candidate) & (hard.table["index"] == index)]
    return next(iter(rows.sort_values(["p_value", "difference"], ascending=[False, True])["null"]), None)


def shortlist(ranked: Iterable[str], selected: str | None, repeats: dict[str, str]) -> list[str]:
    """The leaders, each partition once, and the selected candidate wherever it stands."""
    partitions = list(dict.fromkeys(repeats.get(name, name) for name in ranked))
    if selected is None:
        return partitions[:MOST_CANDIDATES]
    names = [selected if name == repeats.get(selected, selected) else name for name in partitions]
    return list(dict.fromkeys([*names[:MOST_CANDIDATES], selected]))
