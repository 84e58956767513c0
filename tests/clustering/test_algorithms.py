"""The compiled clusterers against scikit-learn, SciPy and direct computation."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from clusterreport import ValidationSession
from clusterreport.clustering.algorithms.hierarchy import linkage
from clusterreport.clustering.algorithms.kmeans import kmeans
from clusterreport.clustering.algorithms.medoids import medoids
from clusterreport.clustering.algorithms.mixture import COVARIANCES, Standardised, fit_mixture
from clusterreport.clustering.algorithms.spanning import genie, spanning_tree
from clusterreport.geometry.space import Space


def tables(count):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        width = rng.integers(2, 12)
        points = make_blobs(rng.integers(150, 400), width, centers=4, cluster_std=4, random_state=seed)[0]
        yield points @ (np.eye(width) + 0.3 * rng.standard_normal((width, width)))


def within(points, labels):
    return sum(
        np.square(points[labels == one] - points[labels == one].mean(axis=0)).sum() for one in set(labels)
    )


def test_kmeans_reaches_scikit_learns_objective():
    ratios = [
        within(points, labels) / KMeans(k, n_init=10, random_state=0).fit(points).inertia_
        for points in tables(8)
        for k, labels in kmeans(points, [2, 5, 9], np.random.default_rng(0)).items()
    ]
    assert np.mean(ratios) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("change", [lambda x: x + 1e9, lambda x: x * 1e-30, lambda x: x * 1e30])
def test_kmeans_is_unmoved_by_offset_and_unit(change):
    points, truth = make_blobs(200, 3, centers=4, cluster_std=0.3, random_state=1)
    assert adjusted_rand_score(truth, kmeans(change(points), [4], np.random.default_rng(0))[4]) == 1


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_mixtures_reach_scikit_learns_likelihood_and_criteria(covariance):
    ratios = []
    for points in tables(6):
        start = kmeans(points, [3], np.random.default_rng(0))[3]
        ours = fit_mixture(Standardised.of(points), start, [covariance])
        peer = GaussianMixture(3, covariance_type=covariance, random_state=0).fit(points)
        ratios.append(ours.criteria["bic"] / peer.bic(points))
        assert ours.criteria["bic"] - ours.criteria["aic"] == pytest.approx(
            peer.bic(points) - peer.aic(points)
        )
        assert ours.criteria["aic3"] - ours.criteria["aic"] == peer._n_parameters()
        assert np.array_equal(ours.allocate(points), ours.memberships.argmax(axis=0))
    assert np.mean(ratios) == pytest.approx(1, abs=0.005)


def test_the_covariance_type_with_the_best_bic_is_kept():
    for points in tables(6):
        table, start = Standardised.of(points), kmeans(points, [3], np.random.default_rng(0))[3]
        best = min(fit_mixture(table, start, [one]).criteria["bic"] for one in COVARIANCES)
        assert fit_mixture(table, start, COVARIANCES).criteria["bic"] == pytest.approx(best)


@pytest.mark.parametrize("method", ["ward", "average", "complete", "single"])
def test_linkage_is_scipys(method):
    for points in tables(3):
        distances, peer = cdist(points, points), hierarchy.linkage(points, method)
        tree = spanning_tree(distances) if method == "single" else linkage(distances, method)
        assert tree.linkage_matrix()[:, 2:] == pytest.approx(peer[:, 2:])
        assert adjusted_rand_score(tree.cut(6), hierarchy.fcluster(peer, 6, "maxclust")) == 1


def test_the_reachability_tree_is_minimal():
    distances = cdist(*[next(tables(1))] * 2)
    radii = np.sort(distances)[:, 4].copy()
    reach = np.maximum(distances, np.maximum.outer(radii, radii))
    assert spanning_tree(distances, radii).heights.sum() == pytest.approx(minimum_spanning_tree(reach).sum())


def test_genie_follows_its_definition():
    points = np.random.default_rng(0).standard_t(3, (60, 2))
    tree = spanning_tree(cdist(points, points))
    labels, links = np.arange(60), [tuple(pair) for pair in tree.pairs]
    for k in range(59, 1, -1):
        sizes = np.bincount(labels)
        present = sizes[sizes > 0]
        gini = np.abs(present[:, None] - present).sum() / 2 / ((len(present) - 1) * 60)
        link = next(one for one in links if gini <= 0.3 or sizes[labels[list(one)]].min() == present.min())
        links.remove(link)
        labels[labels == labels[link[0]]] = labels[link[1]]
        assert adjusted_rand_score(labels, genie(tree).cut(k)) == 1


def test_no_single_swap_improves_the_medoids():
    distances = cdist(*[next(tables(1))[:80]] * 2, "cityblock")
    chosen = medoids(distances, [4])[4]
    swapped = [
        distances[[*np.delete(chosen, slot), row]].min(axis=0).sum() for slot in range(4) for row in range(80)
    ]
    assert distances[chosen].min(axis=0).sum() == pytest.approx(min(swapped))


@pytest.mark.parametrize("algorithm", ["genie", "density", "spectral"])
@pytest.mark.parametrize("make", [make_moons, lambda *a, **k: make_circles(*a, factor=0.4, **k)])
def test_curved_clusters_are_found_despite_outliers(algorithm, make):
    points, truth = make(400, noise=0.05, random_state=0)
    points = np.vstack([points, [[5, 5], [-5, 4], [0, -6]]])
    session = ValidationSession(points, algorithms=algorithm, k=2, scale="none", progress=False)
    assert adjusted_rand_score(truth, session.labels(f"{algorithm}-2")[:400]) == 1


@pytest.mark.parametrize("n", [3, 30, 70, 300])
@pytest.mark.parametrize("width", [2, 4, 11])
def test_neighbours_are_nearest_first_with_ties_to_the_earlier_row(n, width):
    points = np.random.default_rng(n).integers(0, 5, (n, width)).astype(float)
    points[::7] += 1e6
    distances = cdist(points, points) + np.diag(np.full(n, np.inf))
    rows, lengths = Space(points).neighbours
    assert np.array_equal(rows, np.argsort(distances, kind="stable")[:, : rows.shape[1]])
    assert lengths == pytest.approx(np.sort(distances)[:, : rows.shape[1]])
