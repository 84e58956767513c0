"""Totals, shares and means of a value against pandas, and how often their intervals hold the truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from clusterreport.analyses.segments.values import STATISTICS, value_table


def drawn(rng, n=600):
    labels = rng.choice(3, n, p=[0.5, 0.35, 0.15])
    return labels, rng.lognormal(labels, 0.8), rng.uniform(0.2, 3, n)


def test_estimates_equal_pandas_with_gaps_and_noise():
    labels, values, weights = drawn(np.random.default_rng(0))
    labels[:20], values[15:40] = -1, np.nan
    rows = pd.DataFrame({"label": labels, "money": values * weights, "weight": weights}).dropna()
    sums = rows.groupby("label").sum().drop(-1)
    table = value_table(values, labels, 3, weights, 0.05)
    np.testing.assert_allclose(table["total"], [*sums["money"], rows["money"].sum()])
    np.testing.assert_allclose(table["share"], [*sums["money"] / rows["money"].sum(), 1])
    np.testing.assert_allclose(table["mean"][:3], sums["money"] / sums["weight"])


def test_a_signed_mean_has_students_interval_and_a_rate_wilsons():
    rng = np.random.default_rng(1)
    labels, profit, churn = rng.integers(2, size=80), rng.normal(size=80), rng.random(80) < 0.2
    churn[labels == 1] = False
    table = value_table(profit, labels, 2, None, 0.1)
    expected = stats.ttest_1samp(profit[labels == 0], 0).confidence_interval(0.9)
    np.testing.assert_allclose(table.loc[0, ["mean_low", "mean_high"]], expected)
    table = value_table(churn.astype(float), labels, 2, None, 0.05)
    for code in (0, 1):
        test = stats.binomtest(churn[labels == code].sum(), (labels == code).sum())
        expected = test.proportion_ci(method="wilson")
        np.testing.assert_allclose(table.loc[code, ["mean_low", "mean_high"]], expected, atol=1e-9)


def test_the_unit_of_the_weights_changes_only_totals():
    labels, values, weights = drawn(np.random.default_rng(2))
    one, other = (value_table(values, labels, 3, weights * unit, 0.05) for unit in (1, 1000))
    totals = one.filter(like="total").columns
    pd.testing.assert_frame_equal(one.drop(columns=totals), other.drop(columns=totals))
    pd.testing.assert_frame_equal(1000 * one[totals], other[totals])


@pytest.mark.parametrize("statistic", STATISTICS)
def test_intervals_of_a_skewed_weighted_amount_hold_the_truth_as_often_as_they_say(statistic):
    rng, means = np.random.default_rng(3), np.exp(np.arange(3) + 0.32)
    parts = means * [0.5, 0.35, 0.15]
    held = []
    for _ in range(300):
        labels, values, weights = drawn(rng)
        truth = {"total": parts * weights.sum(), "share": parts / parts.sum(), "mean": means}[statistic]
        table = value_table(values, labels, 3, weights, 0.05)[:3]
        held.append((table[f"{statistic}_low"] <= truth) & (truth <= table[f"{statistic}_high"]))
    assert 0.92 <= np.mean(held) <= 0.98


def test_a_value_that_sums_to_nothing_has_no_shares():
    table = value_table(np.array([1.0, 1, -1, -1]), np.array([0, 0, 1, 1]), 2, None, 0.05)
    assert table["share"].isna().all() and table["total"].tolist() == [2, -2, 0]
