"""Weights act as repeated rows would, in any unit, and tests count the effective rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

from clusterreport.data.weights import effective_rows, repeated_rows, weighted_rows
from clusterreport.errors import InputError
from tests.segments.customers import FEATURES, customers, segmented, session


@pytest.mark.parametrize("aim", ["auto", "segments"])
def test_multiplying_the_weights_changes_only_totals(aim):
    rows = customers(3, n=300)
    one, other = (
        session(rows, aim=aim, k=[3, 4], weights=rows["weight"] * unit, value="revenue")
        for unit in (1, 137.7)
    )
    pd.testing.assert_frame_equal(one.verdict().table, other.verdict().table)
    pd.testing.assert_frame_equal(one.structure().table, other.structure().table)
    pd.testing.assert_frame_equal(one.boundaries().table, other.boundaries().table)
    pd.testing.assert_frame_equal(
        *(own.segment_table().drop(columns="revenue total") for own in (one, other))
    )
    assert one.labels().equals(other.labels())


def test_equal_weights_are_as_good_as_none():
    plain, even = (segmented(customers(n=200), weights=weights) for weights in (None, [0.1] * 200))
    pd.testing.assert_frame_equal(plain.verdict().table, even.verdict().table)


def test_k_means_matches_scikit_learns_weighted_fit():
    rng = np.random.default_rng(0)
    points = rng.random((500, 2))
    weights = np.exp(5 * points[:, 0])
    scaled = StandardScaler().fit(points, sample_weight=weights).transform(points)
    expected = KMeans(3, n_init=20, random_state=0).fit(scaled, sample_weight=weights).labels_
    weighted, plain = (
        session(points, features=None, algorithms="kmeans", k=3, weights=given).labels("kmeans-3")
        for given in (weights, None)
    )
    assert adjusted_rand_score(expected, weighted) > 0.9 > 0.6 > adjusted_rand_score(expected, plain)


def test_rows_without_weight_make_no_clusters():
    rows = customers(2, apart=10)
    weights = (rows["group"] == "group 0").astype(float)
    settings = {
        "algorithms": {"centres": "kmeans", "tree": "ward", "own": KMeans(2, n_init=1)},
        "k": 2,
        "transform": "log",
    }
    assert session(rows, **settings).structure().has_structure
    made = session(rows, weights=weights, **settings)
    assert not made.structure().has_structure and made.structure().n_rows == weights.sum()
    for name in made.candidates().names:
        assert made.segment_table(name)["share"].min() > 0.1


def test_tests_use_no_more_than_the_effective_rows():
    rows = customers()
    weights = np.random.default_rng(0).lognormal(0, 1, len(rows))
    effective = weights.sum() ** 2 / np.square(weights).sum()
    made = segmented(rows, weights=weights, k=4)
    assert effective_rows(weights) == pytest.approx(effective)
    for used in (made.structure().n_rows, made.hard().n_rows, made.gap().n_rows, len(made.stability().rows)):
        assert 0.7 * effective < used <= effective


def test_samples_follow_the_weights():
    weights = np.tile([1.0, 3.0], 5000)
    assert np.mean(repeated_rows(weights, 1) % 2) == pytest.approx(0.75, abs=0.01)
    rows = weighted_rows(weights, 2000, 3, np.random.default_rng(0))
    assert len(set(rows)) == 2000 and np.mean(rows % 2) == pytest.approx(0.75, abs=0.03)


def test_profiles_are_those_of_the_repeated_rows():
    rows = customers(3, apart=5)
    rows["weight"] *= 1 + 3 * (rows["orders"] > rows["orders"].median())
    repeated = rows.loc[rows.index.repeat(rows["weight"])].reset_index(drop=True).drop(columns="weight")
    weighted = session(rows, partitions="group", weights="weight").profiles("group")
    expected = session(repeated, partitions="group").profiles("group")
    pd.testing.assert_frame_equal(weighted.heatmap, expected.heatmap, check_like=True, atol=1e-6)
    pd.testing.assert_frame_equal(weighted.table.drop(columns="size"), expected.table.drop(columns="size"))
    assert [one.traits[0].text for one in weighted.clusters] == [
        one.traits[0].text for one in expected.clusters
    ]


def test_the_column_of_weights_is_not_clustered_on():
    rows = customers()[[*FEATURES, "weight"]].rename(columns={"weight": "visits"})
    assert "visits" in session(rows, features=None).dataset.notes.features
    for weights in ("visits", rows["visits"], rows["visits"].to_numpy() / 3):
        assert list(session(rows, features=None, weights=weights).dataset.notes.features) == FEATURES


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -2, *[1] * 598], "negative in 1 row.*first being 1"),
        ([1, None, *[1] * 598], "missing in 1 row"),
        ([np.inf] * 600, "infinite"),
        ([0] * 600, "0 for every"),
        ([1, 2], "2 weights for 600 rows"),
        ("channel", "must be numbers"),
        ("wieght", "weight"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(InputError, match=message):
        session(customers(), weights=weights)
