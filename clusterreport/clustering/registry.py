"""The built-in algorithms, each a short function of k and of the work that they share on one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport._util.tasks import generator
from clusterreport.clustering.algorithms import mixture
from clusterreport.clustering.algorithms.hierarchy import Tree, linkage
from clusterreport.clustering.algorithms.kmeans import PATIENT, kmeans
from clusterreport.clustering.algorithms.latent_class import answers, latent_classes
from clusterreport.clustering.algorithms.leiden import leiden, merged_to, neighbour_graph
from clusterreport.clustering.algorithms.medoids import medoids
from clusterreport.clustering.algorithms.segment_centres import segment_centres
from clusterreport.clustering.algorithms.spanning import Density, genie, spanning_tree
from clusterreport.clustering.algorithms.spectral import batch_for, spectral_coordinates
from clusterreport.clustering.boundaries import Nearness
from clusterreport.clustering.sizes import min_cluster_size
from clusterreport.geometry.distances import nearest_centre, nearest_rows
from clusterreport.geometry.embedding import WIDE_COLUMNS
from clusterreport.geometry.space import Space, unit_rows
from clusterreport.limits import FIT_ROWS

_SPECTRAL_STARTS = 3
_MOST_PIECES = 60  # that `merged` starts from
_ROWS_PER_RESOLUTION, _RESOLUTION_STEP, _LEAST_RESOLUTION = 60, 1.6, 0.01


@dataclass(eq=False)
class Workspace:
    space: Space
    ks: Sequence[int]
    seed: int
    _made: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    def rng(self, purpose: str) -> np.random.Generator:
        return generator(self.seed, purpose)

    def once(self, make: Callable[..., Any], *options: int) -> Any:
        """What several k, or several algorithms, start from."""
        if (make, *options) not in self._made:
            self._made[make, *options] = make(self, *options)
        return self._made[make, *options]


@dataclass(frozen=True, eq=False)
class Fit:
    labels: Integers
    details: dict[str, Any] = field(default_factory=dict)
    memberships: Floats | None = None
    allocate: Callable[[Floats], Integers] | None = None  # labels other rows; else their nearest row does


@dataclass(frozen=True, eq=False)
class Algorithm:
    """`name` is only for show, since users may choose their own: nothing else may depend on it."""

    name: str
    fit: Callable[[Workspace, Any], Fit]
    method: str | None = None  # its key in BUILT_IN; None for the user's own code
    title: str = ""  # in the methods text
    # The spaces where it runs unasked: with "centroids", with "distances" only, or of "categories".
    default_with: tuple[str, ...] = ()
    goes_fine: bool = False  # it is quick enough at a large k to follow the default search there
    shares: str = "distances"  # or "centroids": algorithms that share work are fitted in one task
    dendrogram: Callable[[Workspace], Tree] | None = None
    takes_k: bool = True
    is_external: bool = False  # it is fitted to every row, and may raise anything
    scales_itself: bool = False


def _kmeans_labels(work: Workspace) -> dict[int, Integers]:
    return kmeans(work.space.coordinates, work.ks, work.rng("kmeans"))


def _patient_labels(work: Workspace) -> dict[int, Integers]:
    return kmeans(work.space.coordinates, work.ks, work.rng("kmeans"), horizon=PATIENT)


def _kmeans(work: Workspace, k: int, fit_all: Callable[[Workspace], Any] = _kmeans_labels) -> Fit:
    labels = work.once(fit_all)[k]
    return Fit(labels, allocate=partial(nearest_centre, work.space.coordinates, labels))


def _segment_centres(work: Workspace) -> dict[int, Floats]:
    return segment_centres(work.space.coordinates, work.ks, work.rng("cmeans"))


def _nearest(centres: Floats, coordinates: Floats) -> Integers:
    return nearest_rows(centres, coordinates)[0]


def _cmeans(work: Workspace, k: int) -> Fit:
    centres = work.once(_segment_centres)[k]
    return Fit(
        _nearest(centres, work.space.coordinates), {"centres": centres}, allocate=partial(_nearest, centres)
    )


def _standardised(work: Workspace) -> mixture.Standardised:
    return mixture.Standardised.of(work.space.coordinates)


def _mixture(covariances: tuple[str, ...], work: Workspace, k: int) -> Fit:
    best = mixture.fit_mixture(work.once(_standardised), work.once(_kmeans_labels)[k], covariances)
    details = {"covariance": best.covariance, **best.criteria}
    return Fit(best.memberships.argmax(axis=0), details, best.memberships.T, best.allocate)


def _cut(grow: Callable[[Workspace], Tree], work: Workspace, k: int) -> Fit:
    return Fit(work.once(grow).cut(k))


def _linkage(method: str, work: Workspace) -> Tree:
    # Cosine distance is already a squared Euclidean one, which Ward would square again.
    is_squared = method == "ward" and work.space.metric == "cosine"
    return linkage(np.sqrt(work.space.matrix) if is_squared else work.space.matrix, method)


def _single(work: Workspace) -> Tree:
    return spanning_tree(work.space.matrix)


def _genie(work: Workspace) -> Tree:
    return genie(work.once(_single))


def _density(work: Workspace) -> Tree:
    return Density.of(work.space).by_prominence(min_cluster_size(len(work.space)))


def _medoid_rows(work: Workspace) -> dict[int, Integers]:
    return medoids(work.space.matrix, work.ks)


def _medoids(work: Workspace, k: int) -> Fit:
    return Fit(np.argmin(work.space.matrix[work.once(_medoid_rows)[k]], axis=0))


def _eigenvectors(work: Workspace, count: int) -> Floats:
    return spectral_coordinates(*work.space.neighbours, min(count, len(work.space)), work.rng("spectral"))


def _spectral(work: Workspace, k: int) -> Fit:
    # In whole batches, so that a fit does not depend on which other k are asked for.
    rows = unit_rows(work.once(_eigenvectors, batch_for(k))[:, :k])
    return Fit(kmeans(rows, [k], work.rng(f"spectral-{k}"), _SPECTRAL_STARTS)[k])


def _graph(work: Workspace) -> Matrix:
    return neighbour_graph(work.space.neighbours[0])


def _communities(work: Workspace) -> list[Integers]:
    """From fine to coarse. Each resolution starts from the one before, which spares most of its work."""
    graph, rng, found = work.once(_graph), work.rng("leiden"), list[Integers]()
    resolution = len(work.space) / _ROWS_PER_RESOLUTION
    while resolution > _LEAST_RESOLUTION and (not found or found[-1].max() > 1):
        found.append(leiden(graph, resolution, rng, found[-1] if found else None))
        resolution /= _RESOLUTION_STEP
    return found


def _leiden(work: Workspace, k: int) -> Fit:
    sweep = work.once(_communities)
    start = next((labels for labels in reversed(sweep) if labels.max() + 1 >= k), sweep[0])
    return Fit(merged_to(work.once(_graph), start, k))


def _merges(work: Workspace) -> tuple[Integers, Integers]:
    sweep = work.once(_communities)
    start = next((labels for labels in sweep if labels.max() < _MOST_PIECES), sweep[-1])
    return start, Nearness.of(work.space).merges(start, int(start.max()) + 1)


def _merged(work: Workspace, k: int) -> Fit:
    pieces, merges = work.once(_merges)
    if k > len(merges):
        return _leiden(work, k)
    return Fit(Tree(merges, np.zeros(len(merges))).cut(k)[pieces])


def _answers(work: Workspace) -> Floats:
    return answers(work.space.coordinates)


def _latent_class(work: Workspace, k: int) -> Fit:
    memberships = latent_classes(work.once(_answers), work.once(_kmeans_labels)[k], k)
    return Fit(memberships.argmax(axis=1), memberships=memberships)


def _hdbscan(work: Workspace, _: None) -> Fit:
    from sklearn.cluster import HDBSCAN

    n = len(work.space)
    model = HDBSCAN(max(min_cluster_size(n), n // 200), min_samples=min(5, n - 1), copy=True)
    return Fit(model.fit_predict(work.space.coordinates))


def _entry(method: str, title: str, fit: Callable[[Workspace, Any], Fit], **more: Any) -> Algorithm:
    return Algorithm(method, fit, method, title, **more)


def _drawn(method: str, title: str, grow: Callable[[Workspace], Tree], **more: Any) -> Algorithm:
    return _entry(method, title, partial(_cut, grow), dendrogram=grow, **more)


_ANY, _CENTROIDS = ("centroids", "distances"), {"default_with": ("centroids",), "shares": "centroids"}
_FINE = {"default_with": _ANY, "goes_fine": True}
BUILT_IN = {
    algorithm.name: algorithm
    for algorithm in (
        _entry("kmeans", "k-means", _kmeans, goes_fine=True, **_CENTROIDS),
        _entry("cmeans", "fuzzy c-means", _cmeans, shares="centroids"),
        _entry(
            "gmm",
            "Gaussian mixtures (covariance type by BIC)",
            partial(_mixture, mixture.COVARIANCES),
            **_CENTROIDS,
        ),
        *(
            _entry(
                f"gmm_{form}",
                f"Gaussian mixtures ({form} covariance)",
                partial(_mixture, (form,)),
                shares="centroids",
            )
            for form in mixture.COVARIANCES
        ),
        _entry("kmedoids", "k-medoids", _medoids, default_with=("distances",)),
        _drawn("ward", "Ward's linkage", partial(_linkage, "ward"), **_FINE),
        _drawn("average", "average linkage", partial(_linkage, "average"), default_with=_ANY),
        _drawn("complete", "complete linkage", partial(_linkage, "complete")),
        _drawn("single", "single linkage", _single),
        _entry("genie", "the Genie spanning-tree method", partial(_cut, _genie), default_with=_ANY),
        _entry("density", "a density-based hierarchy", partial(_cut, _density), **_FINE),
        _entry("spectral", "spectral clustering", _spectral, default_with=_ANY),
        _entry("leiden", "Leiden communities of the neighbour graph", _leiden, **_FINE),
        _entry("merged", "Leiden communities merged across their weakest boundaries", _merged, **_FINE),
        _entry(
            "latent_class",
            "latent class analysis",
            _latent_class,
            default_with=("categories",),
            shares="centroids",
        ),
        _entry("hdbscan", "HDBSCAN", _hdbscan, takes_k=False, is_external=True),
    )
}
# Tried for segments. Both are compact, and copies of a row weigh in them exactly as a weight would.
BY_CENTRES = (BUILT_IN["cmeans"], replace(BUILT_IN["kmeans"], fit=partial(_kmeans, fit_all=_patient_labels)))


def default_names(space: Space) -> tuple[str, ...]:
    """The first is the compact one: k-means, or k-medoids where there are no centroids."""
    kinds = {"centroids" if space.has_centroids else "distances"}
    if space.metric == "gower" or _is_yes_no(space):
        kinds.add("categories")
    return tuple(name for name, algorithm in BUILT_IN.items() if kinds & set(algorithm.default_with))


def _is_yes_no(space: Space) -> bool:
    if space.is_sparse or space.metric == "precomputed" or space.points.shape[1] > WIDE_COLUMNS:
        return False
    points = space.points[:FIT_ROWS]
    return bool(((points == points.min(axis=0)) | (points == points.max(axis=0))).all())
