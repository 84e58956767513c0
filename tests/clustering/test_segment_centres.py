"""Fuzzy c-means against its textbook form, and what keeps its segments usable."""

import numpy as np
from scipy.spatial.distance import cdist, pdist

from clusterreport.clustering.algorithms.segment_centres import fuzziness, segment_centres, smallest_segment


def centres_of(points, k):
    return segment_centres(points, [k], np.random.default_rng(0))[k]


def test_the_centres_are_a_fixed_point_of_bezdeks_equations():
    points = 1e6 + np.random.default_rng(0).normal(size=(400, 3)) * [3, 2, 1]
    centres = centres_of(points, 4)
    nearness = cdist(centres, points) ** (-2 / (1.5 - 1))
    pulls = (nearness / nearness.sum(axis=0)) ** 1.5
    np.testing.assert_allclose(pulls @ points / pulls.sum(axis=1)[:, None], centres, atol=0.01, rtol=0)


def test_centres_stay_apart_in_many_columns():
    rng = np.random.default_rng(1)
    points = rng.normal(size=(800, 60)) + 3.5 * np.eye(60)[rng.integers(4, size=800)]
    assert fuzziness(points) < 1.1 and pdist(centres_of(points, 4)).min() > 4


def test_far_rows_get_no_segment_of_their_own():
    points = np.random.default_rng(2).normal(size=(1000, 3))
    points[:15] += 30
    points[15:25] -= [30, 0, -30]
    labels = cdist(points, centres_of(points, 5)).argmin(axis=1)
    assert np.bincount(labels).min() >= 50


def test_the_least_share_allows_for_many_segments():
    assert [smallest_segment(k) for k in (2, 10, 25)] == [0.05, 0.05, 0.02]


def test_rows_that_are_all_alike_give_finite_centres():
    assert np.isfinite(centres_of(np.ones((30, 2)), 3)).all()
