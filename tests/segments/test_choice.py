"""aim="segments" finds a known k, divides a cloud all the same, and says which it did."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import adjusted_rand_score

from clusterreport import ValidationSession
from clusterreport.analyses.segments.usefulness import DISTINCT, TWINS, closest_pair, kind_of
from clusterreport.geometry.distances import cluster_means
from tests.segments.customers import FEATURES, customers, segmented, session


@pytest.mark.parametrize("k", [4, 5, 6])
def test_overlapping_skewed_groups_give_their_own_k(k):
    rows = customers(k, apart=3.8, seed=k)
    made = segmented(rows, k=range(3, 9))
    best = made.candidates()[made.recommendation().best]
    assert best.k == k and adjusted_rand_score(rows["group"], best.labels) > 0.75


def test_groups_with_gaps_between_them_are_natural():
    verdict = segmented(customers(4, apart=8)).verdict()
    assert (verdict.has_structure, verdict.k, verdict.kind, verdict.noun) == (True, 4, "natural", "segment")


def test_a_cloud_is_divided_and_still_has_no_structure():
    made = segmented(customers(n=1500))
    verdict, shares = made.verdict(), made.labels().value_counts(normalize=True)
    assert (verdict.has_structure, verdict.kind) == (False, "reproducible")
    assert verdict.k == len(shares) >= 4 and shares.min() >= 0.05
    assert session(customers(), k=[2], algorithms="kmeans").verdict().kind is None


def test_a_round_cloud_in_many_columns_is_constructive():
    made = segmented(np.random.default_rng(0).normal(size=(300, 8)), features=None)
    assert made.verdict().kind == "constructive"


def test_the_kinds():
    cases = [(True, 0.9), (False, 0.75), (True, 0.74), (False, np.nan)]
    assert [kind_of(*case) for case in cases] == ["natural", "reproducible", "constructive", "constructive"]


def test_tiny_and_twin_segments_lose_to_a_plain_division():
    rows = customers(3, apart=8)
    codes = pd.factorize(rows["group"])[0]
    partitions = {
        "tiny": np.where(rows["orders"].rank() > 590, 3, codes),
        "twins": np.where((codes == 0) & (rows.index % 2 == 0), 3, codes),
        "plain": codes,
    }
    verdict = segmented(rows, partitions=partitions).verdict()
    assert verdict.best == "plain" and verdict.table["usable"].tolist() == [False, False, True]


def test_the_bars_on_the_closest_pair_lie_where_they_say():
    points = np.random.default_rng(0).normal(size=(40_000, 1))
    halves = (points[:, 0] > 0).astype(int)
    cut = closest_pair(points, halves, cluster_means(points, halves))
    assert cut == pytest.approx(2 * np.sqrt(2 / (np.pi - 2)), abs=0.02) and TWINS < cut < DISTINCT
    line = np.linspace(-1, 1, 201)
    for apart, has_one_peak in ((TWINS - 0.05, True), (TWINS + 0.05, False)):
        density = stats.norm.pdf(line, -apart / 2) + stats.norm.pdf(line, apart / 2)
        assert (density.argmax() == 100) == has_one_peak


def test_long_tails_are_drawn_in_unless_the_user_says_otherwise():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"mild": rng.gamma(4, size=500), "even": rng.normal(size=500)})
    rows["refunds"] = rng.lognormal(4, 1, 500) - 10
    dataset = segmented(rows, features=None).dataset
    assert dataset.notes.transformed == ("mild", "refunds")
    assert np.abs(stats.skew(dataset.values[:, 0])) < 0.1
    pd.testing.assert_frame_equal(dataset.table, rows)
    for obeyed in ({"transform": "none"}, {"scale": "standard"}, {"aim": "auto"}):
        assert not segmented(rows, features=None, **obeyed).dataset.notes.transformed


def test_a_heap_of_zeros_does_not_turn_an_amount_into_none_or_some():
    rng = np.random.default_rng(0)
    spend = rng.lognormal(4, 1, 1000) * (rng.random(1000) < 0.4)
    rows = pd.DataFrame({"spend": spend, "age": rng.normal(size=1000)})
    seen = segmented(rows, features=None).dataset.values[:, 0]
    low, high = np.percentile(seen[spend > 0], [10, 90])
    assert low == pytest.approx(np.log(2), abs=0.01)  # from 0, where the zeros stay
    assert high - low > 2 * low


def test_new_rows_get_the_labels_that_the_centres_give():
    rows = customers(n=6000)
    made = segmented(rows, k=5, n_resamples=2)
    placed = made.assign(rows, "cmeans-5")["label"]
    assert (placed == made.labels("cmeans-5")).mean() > 0.999


def test_a_session_can_be_segmented_afterwards_even_from_its_file(tmp_path):
    rows = customers()
    plain = session(rows, k=range(4, 7), value="revenue")
    later = ValidationSession.load(plain.save(tmp_path / "plain")).segmented()
    pd.testing.assert_frame_equal(later.segment_table(), segmented(rows, value="revenue").segment_table())
    assert plain.settings.aim == "auto" and later.settings.aim == "segments"


@pytest.mark.parametrize("seed", range(6))
def test_names_are_unique_and_high_means_among_the_highest(seed):
    rows = customers(1 + seed % 3, n=400, seed=seed)
    rows["basket"] = (rows["basket"] - 25).clip(0).round()
    made = segmented(rows, k=range(3, 9))
    for candidate in made.candidates().names[:6]:
        names, by_label = made.profiles(candidate).names, rows.groupby(made.labels(candidate))[FEATURES]
        assert len(set(names)) == len(names)
        for code, name in enumerate(names):
            for height, column in re.findall(r"(high|low) (\w+)", name.lower()):
                for averages in (by_label.mean(), by_label.median()):
                    own = averages[column] * (1 if height == "high" else -1)
                    assert (own > own[code]).sum() < max(2, len(names) / 3), name


def test_the_view_does_not_tear_a_group_that_lies_across_zero():
    rng = np.random.default_rng(0)
    profit = np.append(rng.normal(0, 1, 6_000), rng.lognormal(3, 1, 2_000))
    table = pd.DataFrame({"profit": profit, "age": rng.normal(40, 5, len(profit))})
    dataset = ValidationSession(table, aim="segments").dataset
    around_zero = dataset.values[:6_000, 0]
    counts, _ = np.histogram(around_zero, 9, (-around_zero.std(), around_zero.std()))
    assert dataset.notes.transformed == ("profit",) and counts[4] > 0.8 * counts.max()
