"""The signals that a partition gives off. They rest on its labels alone, not on who made them."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from clusterreport._util.numeric import Floats, Integers, kernel
from clusterreport.clustering.algorithms.hierarchy import root, singletons
from clusterreport.clustering.algorithms.spanning import Density
from clusterreport.clustering.boundaries import (
    Boundaries,
    Nearness,
    discriminant_places,
    gap_along_line,
    without_noise,
)
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.constants import FAR_APART, GAP, REAL_DEPTH
from clusterreport.clustering.evidence.panel import pairs_together
from clusterreport.clustering.sizes import min_cluster_size, tiny_clusters
from clusterreport.geometry.embedding import principal_components
from clusterreport.geometry.space import Space

_LINKS = 10
_COMPONENTS = 10  # in which a partition is fitted by normal clusters
_COMPACT = ("kmeans", "kmedoids", "gmm", "latent_class", "ward", "average")
_COMPARED = ("fit: BIC", "fit: round BIC", "fit: Calinski-Harabasz", "fit: Silhouette", "graph: modularity")
_BARS = (REAL_DEPTH, 2 * REAL_DEPTH)


@dataclass(frozen=True, eq=False)
class _Measured:
    labels: Integers  # without noise
    boundaries: Boundaries
    signals: dict[str, float]  # those that need no panel
    cores: list[Integers]  # the labels once all is merged but the real, the deep and the far-apart boundaries


class Landscape:
    """Where the rows are dense and where they are sparse, ready to judge many partitions."""

    def __init__(self, space: Space) -> None:
        self.space, self.density, self.nearness = space, Density.of(space), Nearness.of(space)
        self.scores = np.ascontiguousarray(principal_components(space.points, _COMPONENTS))
        self.links = np.ascontiguousarray(space.neighbours[0][:, :_LINKS])
        gaps, sizes = self.density.splits()
        self.gaps = np.where(sizes >= min_cluster_size(len(space)), gaps, 0.0)
        by_gap = self.density.tree.ordered(np.argsort(self.gaps))
        self.islands = [by_gap.cut(1 + int((self.gaps > bar).sum())) for bar in (GAP, 2 * GAP)]
        self._measured: dict[bytes, _Measured] = {}

    def signals(
        self, candidates: Sequence[Candidate], panel: Sequence[Candidate], marks: Container[str] | None = None
    ) -> pd.DataFrame:
        """A row per candidate. A column's name starts with its kind of evidence.

        `marks` names the panel's `pacesetters`, where they are known. Only those are then measured.
        """
        panel = [member for member in panel if member.k > 1] or candidates
        own = [self._measure(one) for one in candidates]
        members = [self._measure(one) for one in panel if marks is None or one.name in marks] or own
        table, labels = pd.DataFrame([one.signals for one in own]), [one.labels for one in own]
        together = _own_pairs(labels)[:, None]
        more = _agreement(labels, [without_noise(self.space.points, one.labels) for one in panel], panel)
        more["context: categories"] = np.full(
            len(own), any(one.algorithm == "latent_class" for one in panel), float
        )
        for place, title in enumerate(("a real valley", "a deep valley", "a long way")):
            cores = {one.cores[place].tobytes(): one.cores[place] for one in members}
            more[f"hidden: pairs across {title}"] = _parted(labels, list(cores.values()), together)
        for islands, title in zip(self.islands, ("a real gap", "a deep gap"), strict=True):
            more[f"hidden: pairs across {title}"] = _parted(labels, [islands], together)
        for name in _COMPARED:
            best = max(one.signals[name] for one in members)
            more[f"{name}, short of the best"] = np.log(0.01 + (best - table[name].to_numpy()).clip(0))
        return pd.concat([table, pd.DataFrame(more)], axis=1)

    def pacesetters(self, panel: Sequence[Candidate]) -> set[str]:
        """The members that lead in a signal that others are compared on, or in their real boundaries."""
        members = [one for one in panel if one.k > 1]
        records = [
            [*(own.signals[name] for name in _COMPARED), *(len(np.unique(cores)) for cores in own.cores)]
            for own in map(self._measure, members)
        ]
        return {members[place].name for place in np.argmax(records, axis=0)} if members else set()

    def weakest_depth(self, candidate: Candidate) -> float:
        """Of its boundaries, with a second look at each that could still be the weakest."""
        measured, weakest = self._measure(candidate), np.inf
        labels, found = measured.labels, measured.boundaries
        for place in np.argsort(found.depths):
            if found.depths[place] >= weakest:
                break
            one, other = found.pairs[place]
            rows = (labels == one) | (labels == other)
            is_second = labels[rows] == other
            along_line, _ = gap_along_line(discriminant_places(self.space.points[rows], is_second), is_second)
            weakest = min(weakest, max(found.depths[place], along_line))
        return weakest

    def _measure(self, candidate: Candidate) -> _Measured:
        key = candidate.labels.tobytes()
        if key not in self._measured:
            labels = without_noise(self.space.points, candidate.labels)
            sizes = np.bincount(labels)
            boundaries = self.nearness.boundaries(labels, self.nearness.pulls(labels, len(sizes)))
            fit, distances = self._fit(labels, sizes, boundaries.pairs)
            signals = {
                **self._context(),
                **_sizes(sizes),
                **_valleys(boundaries, sizes),
                **self._gaps(labels, sizes),
                **self._graph(labels, sizes),
                **fit,
            }
            unreal = [*(boundaries.depths < bar for bar in _BARS), distances < FAR_APART]
            cores = [_joined(boundaries.pairs[is_merged], len(sizes))[labels] for is_merged in unreal]
            self._measured[key] = _Measured(labels, boundaries, signals, cores)
        return self._measured[key]

    def _context(self) -> dict[str, float]:
        return {
            "context: rows": np.log(len(self.space)),
            "context: columns": np.log(min(self.space.points.shape[1], 50)),
            "context: dimension": np.log(self.density.full_dimension),
        }

    def _gaps(self, labels: Integers, sizes: Integers) -> dict[str, float]:
        density = self.density
        radii, ends = np.bincount(labels, density.log_radii) / sizes, labels[density.tree.pairs]
        crosses = ends[:, 0] != ends[:, 1]
        gaps = density.dimension * (density.log_heights[crosses] - radii[ends[crosses]].max(axis=1))
        narrowest = _least_per_cluster(ends[crosses], gaps, len(sizes)).clip(-3, 8)
        return {
            "gap: narrowest": narrowest.min(),
            "gap: typical": np.average(narrowest, weights=sizes),
            "gap: crossings": np.log(crosses.sum() / (len(sizes) - 1)),
            "hidden: widest gap": min(self.gaps[~crosses].max(initial=0), 8),
        }

    def _graph(self, labels: Integers, sizes: Integers) -> dict[str, float]:
        leaving = np.bincount(labels, (labels[self.links] != labels[:, None]).mean(axis=1))
        shares, left = sizes / len(labels), leaving.sum() / len(labels)
        return {
            "graph: modularity": 1 - left - shares @ shares,
            "graph: links cut": np.log(0.002 + left / (1 - shares @ shares)),
            "graph: leakiest": np.log(0.005 + (leaving / sizes).max()),
            "graph: typical leak": np.log(0.005 + leaving / sizes).mean(),
        }

    def _fit(self, labels: Integers, sizes: Integers, pairs: Integers) -> tuple[dict[str, float], Floats]:
        """How well one normal cluster per label describes the leading components, and how many standard
        deviations lie between the clusters of each pair."""
        (n, width), k, shares = self.scores.shape, len(sizes), sizes / len(labels)
        centres, scatters = _moments(self.scores, labels, sizes)
        total = np.atleast_2d(np.cov(self.scores.T, bias=True))
        total += 1e-9 * (np.trace(total) or 1.0) * np.eye(width)
        pooled = scatters.sum(axis=0) / n + 1e-4 * total
        # A few imagined rows of the pooled shape steady the covariance of a small cluster.
        covariances = (scatters + (width + 1) * pooled) / (sizes + width + 1)[:, None, None]
        price, labelling = np.log(n) / (2 * n) * (k - 1), shares @ np.log(shares)
        whole, volumes = np.linalg.slogdet(total)[1], np.linalg.slogdet(covariances)[1]
        full, tied = (whole - shares @ volumes) / 2, (whole - np.linalg.slogdet(pooled)[1]) / 2
        steps, shared = centres[pairs[:, 0]] - centres[pairs[:, 1]], covariances[pairs].mean(axis=1)
        distances = np.sqrt((steps * np.linalg.solve(shared, steps[..., None])[..., 0]).sum(axis=1))
        # The part of the Bhattacharyya distance that is due to unlike shapes.
        unlike = (np.linalg.slogdet(shared)[1] - volumes[pairs].mean(axis=1)).clip(0) / 2
        nearest = np.log(0.5 + _least_per_cluster(pairs, distances, k).clip(max=20))
        least_unlike = np.log(0.05 + _least_per_cluster(pairs, unlike + distances**2 / 8, k).clip(max=50))
        unexplained = np.trace(pooled) / np.trace(total)
        return {
            "fit: BIC": np.arcsinh(full + labelling - price * (1 + width * (width + 3) / 2)),
            "fit: round BIC": np.arcsinh(labelling - width / 2 * np.log(unexplained) - price * (1 + width)),
            "fit: Calinski-Harabasz": np.log(max(1 / unexplained - 1, 1e-3) * max(n - k, 1) / n / (k - 1)),
            "fit: tied BIC": np.arcsinh(tied + labelling - price * (1 + width)),
            "apart: nearest": nearest.min(),
            "apart: typical": shares @ nearest,
            "apart: least overlap": least_unlike.min(),
            "apart: typical overlap": shares @ least_unlike,
            **_by_centres(self.scores, labels, centres),
        }, distances


def _sizes(sizes: Integers) -> dict[str, float]:
    shares = sizes / sizes.sum()
    return {
        "size: k": np.log(len(sizes)),
        "size: effective k": -np.log(shares @ shares),
        "size: evenness": -(shares @ np.log(shares)) / np.log(len(sizes)),
        "size: smallest": np.log(sizes.min()),
        "size: tiny clusters": tiny_clusters(sizes).mean(),
    }


def _valleys(boundaries: Boundaries, sizes: Integers) -> dict[str, float]:
    pairs, depths = boundaries.pairs, np.arcsinh(boundaries.depths)
    weakest, falls = (_least_per_cluster(pairs, one, len(sizes)) for one in (depths, boundaries.falls))
    # The pairs of rows that a boundary parts, as a share of those that the partition keeps together.
    parted = sizes[pairs].prod(axis=1) / np.square(sizes).sum()
    return {
        "valley: weakest": depths.min(),
        "valley: typical": np.average(weakest, weights=sizes),
        "valley: mean": depths.mean(),
        "valley: share real": expit(2 * (np.sinh(weakest) - REAL_DEPTH)).mean(),
        "valley: pairs parted by cuts": np.log(0.01 + parted @ expit(2 * (REAL_DEPTH - boundaries.depths))),
        "valley: least fall": falls.min(),
        "valley: typical fall": np.average(falls, weights=sizes),
    }


def _agreement(
    labels: list[Integers], others: list[Integers], panel: Sequence[Candidate]
) -> dict[str, Floats]:
    """Adjusted Rand indices with each algorithm's nearest partition. The first is mostly its own."""
    own, theirs = _own_pairs(labels)[:, None], _own_pairs(others)
    rand = (pairs_together(labels, others) - own * theirs) / ((own + theirs) / 2 - own * theirs + 1e-12)
    makers = np.array([str(member.algorithm) for member in panel])
    names = np.unique(makers)
    nearest = np.column_stack([rand[:, makers == name].max(axis=1) for name in names])
    is_compact = np.isin(names, _COMPACT)

    def ranked(columns: Floats) -> Floats:
        return np.pad(-np.sort(-columns, axis=1), ((0, 0), (0, 4)))

    bics = [member.details.get("bic", np.inf) for member in panel]
    return {
        "agreement: second": ranked(nearest)[:, 1],
        "agreement: third": ranked(nearest)[:, 2],
        "agreement: mean": nearest.mean(axis=1),
        "agreement: compact methods": ranked(nearest[:, is_compact])[:, 1],
        "agreement: graph methods": ranked(nearest[:, ~is_compact])[:, 1:3].mean(axis=1),
        "agreement: communities": rand[:, makers == "leiden"].max(axis=1, initial=0),
        "agreement: mixtures": rand[:, np.isin(makers, ("gmm", "latent_class"))].max(axis=1, initial=0),
        "agreement: whole panel": rand.mean(axis=1),
        "agreement: best mixture": rand[:, np.argmin(bics)] * np.isfinite(min(bics)),
    }


def _parted(labels: list[Integers], others: list[Integers], together: Floats) -> Floats:
    """The root of the largest share of each partition's pairs of rows that one of `others` parts."""
    return np.sqrt((1 - pairs_together(labels, others) / together).max(axis=1).clip(0))


def _own_pairs(labelings: list[Integers]) -> Floats:
    n = len(labelings[0])
    return np.array([np.square(np.bincount(labels)).sum() - n for labels in labelings]).clip(1) / (
        n * (n - 1)
    )


def _least_per_cluster(pairs: Integers, values: Floats, k: int) -> Floats:
    least = np.full(k, np.inf)
    np.minimum.at(least, pairs.ravel(), np.repeat(values, 2))
    return least


def _by_centres(scores: Floats, labels: Integers, centres: Floats) -> dict[str, float]:
    squared = np.square(scores).sum(axis=1)[:, None] - 2 * scores @ centres.T + np.square(centres).sum(axis=1)
    rows = np.arange(len(labels))
    own = np.sqrt(squared[rows, labels].clip(0))
    squared[rows, labels] = np.inf
    other = np.sqrt(squared.min(axis=1).clip(0))
    return {
        "fit: Silhouette": ((other - own) / (np.maximum(own, other) + 1e-300)).mean(),
        "fit: nearer another centre": np.sqrt((other < own).mean()),
    }


@kernel
def _moments(scores: Floats, labels: Integers, sizes: Integers) -> tuple[Floats, Floats]:
    width = scores.shape[1]
    centres, scatters = np.zeros((len(sizes), width)), np.zeros((len(sizes), width, width))
    for row in range(len(labels)):
        for column in range(width):
            centres[labels[row], column] += scores[row, column] / sizes[labels[row]]
    for row in range(len(labels)):
        centre, scatter = centres[labels[row]], scatters[labels[row]]
        for one in range(width):
            for other in range(width):
                scatter[one, other] += (scores[row, one] - centre[one]) * (scores[row, other] - centre[other])
    return centres, scatters


@kernel
def _joined(pairs: Integers, k: int) -> Integers:
    parents = singletons(k)
    for pair in range(len(pairs)):
        first, second = root(parents, pairs[pair, 0]), root(parents, pairs[pair, 1])
        parents[max(first, second)] = min(first, second)
    for cluster in range(k):
        parents[cluster] = root(parents, cluster)
    return parents
