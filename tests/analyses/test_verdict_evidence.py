"""The weighed recommendation: many clusters, levels, small clusters, views, and a steady test."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from benchmarks import ablation
from benchmarks.ablation import groups, session_of
from clusterreport import ValidationSession
from clusterreport.clustering.algorithms.leiden import leiden
from clusterreport.errors import InputError
from clusterreport.findings import findings
from clusterreport.findings.page_one import overview


def rng(seed=0):
    return np.random.default_rng(seed)


def best_labels(session):
    return session.labels(session.recommendation().best)


@pytest.mark.parametrize("name", ablation.RULES)
def test_each_bar_earns_its_place(name):
    kept, dropped = ablation.with_and_without(name, 1)
    assert kept > dropped


def test_leiden_finds_a_ring_of_cliques():
    cliques = np.arange(48) // 6
    links = (cliques[:, None] == cliques) - np.eye(48)
    for first in range(0, 48, 6):
        links[first, first - 1] = links[first - 1, first] = 1
    assert adjusted_rand_score(cliques, leiden(sparse.csr_array(links), 1.0, rng())) == 1


def test_k_is_found_beyond_ten_and_survives_saving(tmp_path):
    points, truth = groups(rng(), 9 * np.array([divmod(cell, 6) for cell in range(33)]), 15)
    session = session_of(points)
    assert adjusted_rand_score(truth, best_labels(session)) > 0.99
    session.save(tmp_path / "many.clusterreport")
    verdict = ValidationSession.load(tmp_path / "many.clusterreport").verdict()
    assert verdict.k == 33 and "range_edge" not in verdict.doubts[verdict.best]
    assert max(one.k for one in session_of(points, k=range(2, 6)).candidates()) == 5


def test_clusters_within_clusters_are_levels():
    corners = [
        [60 * far + 8 * across, 8 * up] for far in range(2) for across, up in ((0, 0), (1, 0), (0.5, 1))
    ]
    session = session_of(groups(rng(), corners, 60)[0], scale="none")
    verdict = session.verdict()
    assert [session.candidates()[name].k for name in verdict.levels] == [
        2,
        6,
    ] and verdict.best in verdict.levels


def test_pairs_of_clusters_are_a_level():
    session = session_of(groups(rng(), [[0, 0], [0, 10], [60, 60], [60, 70]], 40)[0], scale="none")
    assert [session.candidates()[name].k for name in session.recommendation().levels] == [2, 4]


def test_a_small_cluster_is_named_and_does_not_disqualify():
    points, truth = groups(rng(), [[0, 0], [10, 0], [0, 10], [20, 20]], [200, 200, 200, 8])
    session = session_of(points, partitions={"true": truth, "halves": truth == 0})
    assert session.verdict().best == "true"
    assert "8 rows" in {one.code: one for one in findings(session.results())}["outlier_clusters"].statement
    allowed = session_of(points, partitions=truth, min_cluster_size=5)
    assert not allowed.soft().clusters["tiny"].any()
    with pytest.raises(InputError, match="min_cluster_size"):
        session_of(points, min_cluster_size=305)


def test_spoilt_labels_are_no_runner_up():
    points, truth = groups(rng(), [[0, 0], [7, 0], [0, 7]], 100)
    spoilt = np.where(rng(1).random(300) < 1 / 3, rng(2).integers(3, size=300), truth)
    found = session_of(points, partitions={"spoilt": spoilt, "true": truth}).recommendation()
    assert (found.best, found.runners_up) == ("true", ())


def test_the_steps_of_small_counts_are_no_boundaries():
    counts = rng().choice(3, (600, 2), p=[0.55, 0.42, 0.03])
    points = np.column_stack([counts, rng(1).standard_normal((600, 3))]).astype(float)
    table = session_of(points, partitions={"steps": (counts > 0) @ [1, 2]}).recommendation().table
    assert table.at["steps", "separation"] < 1


def test_skewed_amounts_are_logged_unless_a_scale_or_transform_is_given():
    points, truth = groups(rng(), [[0, 0, 0], [5, 0, 5], [0, 5, 5]], 100)
    amounts = np.exp(points)
    assert adjusted_rand_score(truth, best_labels(session_of(amounts))) > 0.9
    assert np.allclose(session_of(amounts).dataset.values, session_of(1000 * amounts).dataset.values)
    for settings in ({"scale": "standard"}, {"transform": "none"}):
        assert np.array_equal(session_of(amounts, **settings).dataset.values, amounts)


def test_a_rare_far_cluster_of_signed_values_is_not_logged():
    points, _ = groups(rng(), [[0, 0], [30, 30]], [300, 15])
    assert not session_of(points).dataset.notes.transformed


def test_pixels_are_scaled_by_range():
    pixels = (255 * rng().beta(0.3, 1, (200, 20))).round()
    assert np.allclose(np.ptp(session_of(pixels).dataset.space.points, axis=0), 1)


def test_the_observed_valley_hangs_on_neither_seed_nor_row_order():
    points = np.round(groups(rng(), [[0, 0, 0], [3.4, 0, 0]], 100)[0], 1)
    first = session_of(points).structure()
    assert session_of(rng().permutation(points)).structure().p_value == first.p_value
    p_values = [session_of(points, n_null=99, random_state=seed).structure().p_value for seed in range(3)]
    assert np.ptp(p_values) <= 4 * np.sqrt(max(np.mean(p_values), 0.02) / 99)


def test_a_search_that_keeps_nothing_still_says_how_far_it_went():
    candidates = session_of(rng().random((900, 2))).candidates()
    assert max(one.k for one in candidates) == 10 and candidates.searched_to >= 20


def test_latent_classes_are_found():
    truth = np.arange(300) % 4
    answers = (rng().random((4, 16)) < 0.5)[truth] ^ (rng(1).random((300, 16)) < 0.1)
    session = session_of(pd.DataFrame(np.where(answers, "yes", "no")).add_prefix("q"))
    assert session.structure().has_structure
    assert adjusted_rand_score(truth, session.labels("latent_class-4")) > 0.85


def test_few_rows_in_many_columns_cannot_tell():
    session = session_of(rng().standard_normal((40, 60)))
    assert session.verdict().has_structure is None and session.verdict().p_value > 0.05
    page = overview(session.results())
    assert "cannot tell" in page.headline and page.answers[0].answer == "Cannot tell"


def test_a_layout_gets_no_verdict():
    layout = pd.DataFrame(groups(rng(), [[0, 0], [9, 0]], 50)[0], columns=["UMAP_1", "UMAP_2"])
    assert "t-SNE or UMAP" in session_of(layout).structure().withheld


def test_gaps_are_filled_alike_under_any_seed_and_row_order():
    answers = np.where(rng().random((300, 8)) < 0.1, np.nan, rng(1).standard_normal((300, 8)))
    order, first = rng(2).permutation(300), session_of(answers).dataset
    assert first.notes.from_donors
    assert np.array_equal(session_of(answers[order], random_state=5).dataset.values, first.values[order])


def test_labels_that_differ_from_the_best_in_a_row_are_not_outweighed():
    points, truth = groups(rng(), [[0, 0], [9, 0], [0, 9]], 100)
    session = session_of(points, partitions={"true": truth, "nearly": np.append(1, truth[1:])})
    session.choose("nearly")
    assert session.run().verdict().best == "true" and "outweighed" not in session.verdict().doubts["nearly"]
    assert "a few rows" in {one.code: one for one in findings(session.results())}["override"].meaning


def test_a_boundary_that_is_not_real_lowers_sureness():
    for apart in np.arange(3, 5.1, 0.25):
        points, truth = groups(rng(), [[0, 0], [apart, 0], [0, 12]], 80)
        session = session_of(points, partitions={"given": truth}, scale="none")
        assert session.boundaries("given").table["real"].all() or session.verdict().sureness != "high"
