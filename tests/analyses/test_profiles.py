import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu
from sklearn.datasets import load_wine, make_blobs

from clusterreport.analyses.profiles.profiles import HEATMAP_COLUMNS, profile
from clusterreport.clustering.candidates import Candidate
from clusterreport.data.load import load_dataset
from clusterreport.settings import Settings

TESTS = {"≤": pd.Series.le, ">": pd.Series.gt, "is": pd.Series.eq, "is not": pd.Series.ne}


def describe(data, labels, **settings):
    dataset = load_dataset(data, Settings(**settings))
    return profile(dataset, Candidate("mine", np.asarray(labels, np.int32)), seed=0)


def shoppers(n_rows=600):
    """Three kinds of shopper with skewed spending."""
    rng = np.random.default_rng(0)
    labels = rng.choice(3, n_rows, p=[0.5, 0.3, 0.2])
    typical = np.array([[2_000, 20_000], [30_000, 1_000], [2_000, 1_000]])[labels]
    table = pd.DataFrame(typical * rng.lognormal(0, 0.5, (n_rows, 2)), columns=["Grocery", "Fresh"])
    return table.assign(Idle=rng.normal(size=n_rows)), labels


def assert_rules_are_counted_truly(profiles, table, labels):
    for card in profiles.clusters:
        conditions = card.rule.conditions
        met = np.all([TESTS[one.operator](table[one.column], one.value) for one in conditions], axis=0)
        assert 1 <= len(conditions) <= 3
        assert card.rule.precision == pytest.approx(np.mean(labels[met] == card.cluster))
        assert card.rule.recall == pytest.approx(np.mean(met[labels == card.cluster]))


def test_names_and_round_rules_of_skewed_columns():
    table, labels = shoppers()
    table.loc[0, "Idle"] = 1e9
    profiles = describe(table, labels)
    assert profiles.names == ["High Fresh, low Grocery", "High Grocery, low Fresh", "Low Fresh, low Grocery"]
    assert list(profiles.table["size"]) == list(np.bincount(labels))
    assert profiles.heatmap.columns[-1] == "Idle"
    assert (profiles.table[["precision", "recall"]] > 0.95).all(axis=None)
    assert all(one.value % 1_000 == 0 for card in profiles.clusters for one in card.rule.conditions)


def test_medians_effects_and_rules_agree_with_pandas_and_scipy():
    table, labels = load_wine(return_X_y=True, as_frame=True)
    labels = labels.to_numpy().copy()
    labels[::10] = -1
    profiles = describe(table, labels)
    assert profiles.n_noise == 18
    assert_rules_are_counted_truly(profiles, table, labels)
    for card in profiles.clusters:
        assert card.share == np.mean(labels == card.cluster)
        strengths = [abs(trait.effect) for trait in card.traits]
        assert len(strengths) == 5 and strengths == sorted(strengths, reverse=True)
        for trait in card.traits:
            inside, outside = (table[trait.column][(labels == card.cluster) == side] for side in (1, 0))
            delta = 2 * mannwhitneyu(inside, outside).statistic / (len(inside) * len(outside)) - 1
            assert (trait.inside, trait.outside) == pytest.approx((inside.median(), outside.median()), 0.005)
            assert trait.effect == pytest.approx(delta) == profiles.heatmap.loc[card.cluster, trait.column]


def test_describing_columns_with_gaps_are_marked_and_stay_out_of_names_and_rules():
    table, labels = shoppers()
    rng = np.random.default_rng(1)
    table["Region"] = pd.Series(np.where(labels == 1, "North", "South")).mask(rng.random(600) < 0.3)
    table["Age"] = pd.Series(rng.integers(20, 30, 600) + 30 * (labels == 1), dtype="Int64")
    table["Age"] = table["Age"].mask(rng.random(600) < 0.3)
    table["Since"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(labels, "D")
    card = describe(table, labels, features=["Grocery", "Fresh"]).clusters[1]
    extra = {trait.column: trait for trait in card.traits if not trait.clustered}
    assert set(extra) == {"Region", "Age"}
    assert extra["Region"].text == "Region: North in 100% of rows against 0%"
    assert extra["Age"].inside == table["Age"][labels == 1].median()
    assert card.name == "High Grocery, low Fresh"
    assert {one.column for one in card.rule.conditions} <= {"Grocery", "Fresh"}


def test_clustered_categories_give_names_and_rules():
    table, labels = shoppers()
    table["Plan"] = np.array(["Basic", "Gold", "Trial"])[labels]
    profiles = describe(table, labels, features=["Plan", "Idle"])
    assert profiles.names == ["Mostly Plan Basic", "Mostly Plan Gold", "Mostly Plan Trial"]
    assert list(profiles.table["rule"]) == ["Plan is Basic", "Plan is Gold", "Plan is Trial"]


def test_no_identifier_rare_level_or_single_row_shows():
    table, labels = shoppers()
    table = table.iloc[np.argsort(labels)].reset_index(drop=True)
    labels = np.sort(labels)
    table.insert(0, "customer_id", np.arange(600) + 70_000)
    table["email"] = [f"person{row}@example.org" for row in range(600)]
    table["Town"] = ["Smallville"] * 4 + ["Rome", "Oslo"] * 298
    table.loc[599, "Grocery"] = 777_000
    labels[599], labels[:6] = 3, 4
    profiles = describe(table, labels)
    told = repr(profiles.clusters) + str(list(profiles.heatmap.columns))
    for secret in ("customer_id", "example.org", "Smallville", "777,000", "777000"):
        assert secret not in told
    alone = profiles.clusters[3]
    assert (alone.size, alone.traits, alone.rule, alone.name) == (1, (), None, "Cluster 3")
    assert "fewer than 5" in alone.note
    assert profiles.heatmap.loc[3].isna().all()
    # Against one other row, "the median of the others" would be that row.
    assert [card.traits for card in describe(table, labels == 3).clusters] == [(), ()]


def test_random_labels_get_almost_no_traits_among_many_columns():
    rng = np.random.default_rng(0)
    profiles = describe(rng.normal(size=(200, 300)), np.arange(200) % 10)
    assert sum(len(card.traits) for card in profiles.clusters) <= 1
    assert sum(card.rule is not None for card in profiles.clusters) <= 1


def test_the_telling_columns_of_a_wide_table_come_first():
    labels = np.arange(3_000) % 3
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(3_000, 320))).add_prefix("c")
    table["c200"] += 6 * (labels == 1)
    table["c310"] += 6 * (labels == 2)
    profiles = describe(table, labels)
    assert profiles.heatmap.shape == (3, HEATMAP_COLUMNS)
    assert set(profiles.heatmap.columns[:2]) == {"c200", "c310"}
    assert profiles.names[1] == "High c200, low c310"


def test_every_cluster_has_its_columns_in_the_heatmap():
    labels = np.repeat([0, 1, 2], [70, 60, 70])
    values = np.random.default_rng(0).normal(size=(200, 300))
    values[labels == 0, :40] += 4
    values[labels == 1, 40:80] += 3
    assert (describe(values, labels).heatmap.iloc[:2, :6].max(axis=1) > 0.9).all()


@pytest.mark.parametrize(("high", "text"), [(2160, "2,040 against 2,160"), (2090, "2040 against 2090")])
def test_only_a_column_of_years_goes_without_commas(high, text):
    labels = np.repeat([0, 1], 21)
    table = pd.DataFrame({"x": np.where(labels, high, 2040) + np.arange(42) % 3 - 1})
    assert describe(table, labels).clusters[0].traits[0].text == f"x: median {text}"


def test_many_clusters_get_distinct_names():
    points, labels = make_blobs(2_500, 2, centers=25, cluster_std=0.2, random_state=0)
    names = describe(points, labels).names
    assert len(set(names)) == 25
    assert not any(name.startswith("Cluster") for name in names)


def test_a_cluster_in_the_middle_and_far_from_zero():
    labels = np.arange(300) % 3
    table = pd.DataFrame({"t": 1e9 + 10 * labels + np.random.default_rng(0).normal(size=300)})
    profiles = describe(table, labels, features=["t"])
    assert profiles.names == ["Low t", "Medium t", "High t"]
    assert profiles.clusters[2].traits[0].inside == 1e9 + 20
    assert (profiles.table[["precision", "recall"]] > 0.97).all(axis=None)


@pytest.mark.parametrize("name", ["</script><b>", "spend_$_to_$", "=1+1", "_x", "收入", "w" * 200])
def test_odd_column_names_stay_literal(name):
    table, labels = shoppers()
    card = describe(table.rename(columns={"Grocery": name}), labels).clusters[1]
    assert card.traits[0].column == card.rule.conditions[0].column == name
    assert name[:12] in card.name and len(card.name) < 50


def test_sparse_columns_are_told_by_how_often_they_are_set():
    rng = np.random.default_rng(0)
    labels = np.arange(900) % 3
    marked = np.flatnonzero(rng.random(900) < 0.4)
    topics = sparse.coo_array((rng.random(len(marked)) + 1, (marked, 7 + labels[marked])), (900, 50_000))
    matrix = sparse.csr_array(topics + sparse.random_array((900, 50_000), density=2e-4, random_state=0))
    for card in describe(matrix, labels).clusters:
        share = np.mean(matrix[:, [7 + card.cluster]].toarray()[labels == card.cluster] > 0)
        assert card.traits[0].level == "above 0"
        assert card.traits[0].inside == pytest.approx(share, abs=0.001)
        assert card.name.startswith(f"High {card.traits[0].column}")


def test_distances_alone_give_sizes_and_say_why_no_more():
    points, labels = make_blobs(60, random_state=0)
    profiles = describe(cdist(points, points), labels, metric="precomputed")
    assert profiles.names == ["Cluster 0", "Cluster 1", "Cluster 2"]
    assert profiles.heatmap.shape == (3, 0)
    assert "no columns" in profiles.clusters[0].note


@pytest.mark.parametrize(("labels", "k"), [(np.zeros(600), 1), (np.full(600, -1), 0), (np.arange(600), 600)])
def test_partitions_with_nothing_to_compare(labels, k):
    profiles = describe(shoppers()[0], labels)
    assert len(profiles.table) == len(set(profiles.names)) == k
    assert all(card.note and not card.traits for card in profiles.clusters)


def test_a_large_table_is_sampled_but_rules_are_counted_on_every_row():
    table, labels = shoppers(100_000)
    labels[:30], table.loc[:29, "Idle"] = 3, table["Idle"][:30] + 20
    profiles = describe(table, labels)
    assert profiles.sampled and profiles.n_rows < 25_000
    assert profiles.clusters[3].name.startswith("High Idle")
    assert_rules_are_counted_truly(profiles, table, labels)
    assert profiles.clusters[1].traits[0].inside == pytest.approx(30_000, rel=0.03)


def segments(centres, sizes, columns):
    labels = np.repeat(np.arange(len(centres)), sizes)
    values = np.array(centres)[labels] + np.random.default_rng(0).normal(size=(len(labels), len(columns)))
    return describe(pd.DataFrame(values, columns=columns), labels).names


def test_clusters_that_differ_only_in_spend_are_named_by_it():
    names = segments([(0, 10), (0, 0), (10, 10)], 100, ["visits", "spend"])
    assert "high spend" in names[0].lower() and "low spend" in names[1].lower()
    names = segments([(0, 10), (0, 0), (10, 20)], 100, ["visits", "spend"])
    assert "medium spend" in names[0].lower() and "low spend" in names[1].lower()


def test_a_cluster_of_zeros_is_not_called_medium():
    labels, rng = np.repeat(np.arange(4), (400, 300, 150, 150)), np.random.default_rng(0)
    visits = np.array([0, 10, 10, 0])[labels] + rng.normal(size=1000)
    returns = rng.lognormal(size=1000) * (rng.random(1000) < np.array([0.02, 0.1, 1, 0.02])[labels])
    names = describe(pd.DataFrame({"visits": visits, "returns": returns}), labels).names
    assert names[1] == "High visits" and "high returns" in names[2].lower()


def test_the_third_of_four_in_spend_is_not_called_high():
    names = segments([(0, 0), (10, 10), (20, 0), (30, 0)], (700, 100, 60, 40), ["spend", "recency"])
    assert names[1] == "High recency" and "high spend" in names[3].lower()
