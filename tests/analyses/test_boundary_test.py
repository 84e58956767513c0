"""The test of each boundary, on clusters whose truth is known."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from benchmarks.ablation import groups, session_of
from clusterreport.errors import NotApplicable


def rng(seed=0):
    return np.random.default_rng(seed)


def found_for(points, labels, **settings):
    session = session_of(points, partitions={"given": labels}, **settings)
    found = session.boundaries("given")
    return found, found.merged_into[session.candidates()["given"].labels]


def cut(points, truth, pieces):
    labels = truth * pieces
    labels[truth == 0] = KMeans(pieces, random_state=0).fit_predict(points[truth == 0])
    return labels


@pytest.mark.parametrize("width, pieces", [(2, 2), (2, 6), (10, 3), (50, 2)])
def test_cuts_are_merged_and_true_boundaries_stay(width, pieces):
    points, truth = groups(rng(), np.pad([[0, 0], [7, 0], [0, 7]], ((0, 0), (0, width - 2))), 200)
    found, merged = found_for(points, cut(points, truth, pieces))
    is_cut = found.table["a"] // pieces == found.table["b"] // pieces
    assert is_cut.any() and (found.table["real"] == ~is_cut).all()
    assert adjusted_rand_score(truth, merged) == 1
    assert found.clusters["distinct"].to_dict() == {label: label >= pieces for label in found.clusters.index}
    assert set(found.clusters["merge_with"].dropna()) <= set(range(pieces))


@pytest.mark.parametrize("make", [make_moons, lambda n, **more: make_circles(n, factor=0.4, **more)])
def test_curved_clusters_are_put_together_again(make):
    points, truth = make(600, noise=0.05, random_state=0)
    assert adjusted_rand_score(truth, found_for(points, cut(points, truth, 4))[1]) == 1


@pytest.mark.parametrize("n, width", [(40, 30), (60, 90), (100, 500)])
def test_labels_fitted_to_few_rows_in_many_columns_show_no_boundary(n, width):
    tables = rng().standard_normal((10, n, width))
    answers = [
        found_for(one, KMeans(2, random_state=0).fit_predict(one))[0].table["answer"][0] for one in tables
    ]
    assert answers.count("real") <= 1


def test_calling_the_middle_noise_makes_no_boundary():
    points = rng().random((600, 2))
    labels = np.select([points[:, 0] < 0.35, points[:, 0] > 0.65], [0, 1], -1)
    assert found_for(points, labels)[0].table["answer"].tolist() == ["not real"]


def test_a_tail_of_a_large_cluster_is_no_cluster_but_a_rare_far_one_is():
    points, truth = groups(rng(), [[0, 0, 0], [0, 12, 0]], [60_000, 15])
    labels = np.where(points[:, 0] > 2.5, 2, truth)
    assert found_for(points, labels)[0].clusters["distinct"].to_dict() == {0: False, 1: True, 2: False}


def test_too_few_rows_is_an_answer_about_the_small_cluster_and_merges_nothing():
    found, merged = found_for(*groups(rng(), [[0, 0], [10, 0], [2, 0], [5, 5]], [100, 100, 4, 1]))
    assert found.clusters["answer"].tolist() == ["real", "real", "too few rows", "too few rows"]
    assert found.clusters["distinct"].isna().tolist() == [False, False, True, True] and merged.max() == 3


def test_labels_are_the_users_own_and_equal_rows_are_no_trouble():
    points = np.repeat([[0.0, 0.0], [5.0, 5.0]], 50, axis=0) + np.tile(rng().random((5, 2)), (20, 1))
    found, _ = found_for(points, np.repeat(["left", "right"], 50))
    assert found.table[["a", "b", "real"]].values.tolist() == [["left", "right", True]]


def test_one_cluster_has_no_boundary_and_too_many_are_refused():
    points = rng().standard_normal((500, 2))
    assert found_for(points, np.zeros(500, int))[0].table.empty
    with pytest.raises(NotApplicable, match="250 clusters"):
        found_for(points, np.arange(500) // 2)
