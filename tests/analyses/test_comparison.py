import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles

from benchmarks import comparison as benchmark
from clusterreport import InputError, ValidationSession, limits
from clusterreport.analyses.changes import two_samples
from clusterreport.analyses.changes.compare import compare
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.errors import NotApplicable
from clusterreport.findings.changes import changes as change_findings
from clusterreport.remarks import Remark
from tests.storage.sessions import THREE, session, table

SPLIT = [*THREE[:2], (-5, 12, 12), (5, 12, 12)]


def labelled(data, labels, has_structure=True, **settings):
    """A run that reports these labels, without the cost of a verdict."""
    made = session(data, partitions={"mine": labels}, algorithms=None, **settings)
    row = {"eligible": True, "separation": 2.0, "separated": True, "supported": True, "support_p_value": 0.01}
    row |= {"gap_inside": False, "chance": 1.0, "sureness": "high", "noun": "cluster"}
    judged = pd.DataFrame(row, ["mine"])
    answers = has_structure, 0.01, "mine", 0, True, "high", "cluster", (), 1.0
    made._bench.update(verdict=Verdict(*answers, Remark("only"), None, {"mine": ()}, judged))
    return made


def month(seed, centres=THREE, sizes=100, scale=1, **settings):
    labels = np.repeat(np.arange(len(centres)), sizes)
    return labelled(table(seed, centres, sizes) * scale, labels, **settings)


def colours(run):
    return run.results().colours(run.results().selected)


def changes(found):
    return {
        (group.previous, group.current): group.change for group in found.groups if group.change != "unchanged"
    }


def test_the_test_keeps_its_level():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(100):
        points = rng.standard_t(3, (80, 3)) + 5 * rng.integers(2, size=(80, 1))
        p_values.append(two_samples.differ(two_samples.regions(points, rng), np.arange(80) < 30, 0.05, rng))
    assert np.mean(np.array(p_values) <= 0.05) <= 0.1 and 0.4 < np.mean(p_values) < 0.6


def test_a_slice_of_the_benchmark():
    assert sum(benchmark.unchanged_trial(1, number)["change reported"] for number in range(9)) <= 2
    assert sum(benchmark.changed_trial(1, change, 0)["named"] for change in benchmark.CHANGES) >= 7


@pytest.mark.parametrize(
    ("centres", "sizes", "expected"),
    [
        (THREE, 100, {}),
        (SPLIT, (100, 100, 55, 45), {((2,), (2, 3)): "split"}),
        ([*THREE, (9, 12, 12)], (100, 100, 50, 50), {((2,), (2, 3)): "split"}),
        ([*THREE, (9, 12, 12)], (100, 100, 100, 50), {((), (3,)): "appeared"}),
        ([*THREE, (90, 90, 90)], 100, {((), (3,)): "appeared"}),
        ([*THREE[:2], (0, 14, 12)], 100, {((2,), (2,)): "moved"}),
        (THREE, (100, 100, 400), {((0,), (0,)): "shrank", ((1,), (1,)): "shrank", ((2,), (2,)): "grew"}),
    ],
)
def test_each_change_is_named_and_so_is_its_reverse(centres, sizes, expected):
    def unordered(found):
        return {(frozenset(old), frozenset(new)): change for (old, new), change in found.items()}

    before, after = month(0), month(1, centres, sizes)
    found = after.compare(before)
    assert unordered(changes(found)) == unordered(expected) and found.changed == bool(expected)
    opposite = {
        "split": "merged",
        "appeared": "vanished",
        "grew": "shrank",
        "shrank": "grew",
        "moved": "moved",
    }
    reverse = {(new, old): opposite[change] for (old, new), change in expected.items()}
    assert unordered(changes(before.compare(after))) == unordered(reverse)


def test_a_move_is_measured_in_original_units():
    units = [1, 1000, 0.01]
    found = month(1, [*THREE[:2], (0, 15, 12)], scale=units).compare(month(0, scale=units))
    move = found.groups[2].move
    assert (move.column, move.distance) == ("b", pytest.approx(3, abs=0.5))
    assert (move.before, move.after) == pytest.approx((12_000, 15_000), abs=300)


def test_another_partition_of_the_same_population_is_no_change():
    finer = labelled(table(1, sizes=100), np.repeat([0, 1, 2], 100) + 3 * (table(1, sizes=100)["c"] > 12))
    found = finer.compare(month(0))
    assert not found.changed and not found.events and found.agreement < 0.95
    assert list(changes(found).values()) == ["redrawn"]


def test_a_redrawn_cluster_is_not_called_split_when_another_moves():
    rows = table(1, [(3, 0, 0), *THREE[1:]], 100)
    found = labelled(rows, np.repeat([0, 1, 2], 100) + (rows["c"] > 12)).compare(month(0))
    assert sorted(changes(found).values()) == ["moved", "redrawn"]


def test_a_split_that_the_labels_miss_is_still_a_change():
    found = labelled(table(1, SPLIT, (100, 100, 50, 50)), np.repeat([0, 1, 2], 100)).compare(month(0))
    assert changes(found) == {((2,), (2,)): "changed shape"}


def test_a_new_unit_moves_every_cluster_and_keeps_the_matches():
    found = month(1, np.array(THREE[::-1]) + 20, scale=[1000, 1, 1]).compare(month(0))
    assert found.pairs == {0: 2, 1: 1, 2: 0} and set(changes(found).values()) == {"moved"}


def test_ranks_within_each_run_do_not_hide_a_shift():
    assert month(1, np.array(THREE) + 2, transform="rank").compare(month(0, transform="rank")).changed


def test_structure_needs_both_verdicts_and_the_data_to_differ():
    noise = labelled(table(1, [(4, 4, 6)], 300) * 1.0, np.arange(300) % 2, has_structure=False)
    assert noise.compare(month(0)).structure == "vanished" and month(0).compare(noise).structure == "appeared"
    found = month(1, has_structure=False).compare(month(0))
    assert not found.changed and found.structure is None


def test_a_run_agrees_fully_with_itself():
    found = month(0, [(0, 0, 0), (2, 0, 0)]).compare(month(0, [(0, 0, 0), (2, 0, 0)]))
    assert (found.agreement, found.p_value, changes(found)) == (1, 1, {})


def test_rings_are_matched_by_their_shape():
    (before, old), (after, new) = (
        make_circles(300, noise=0.04, factor=0.4, random_state=seed) for seed in (0, 1)
    )
    found = labelled(after, 1 - new).compare(labelled(before, old))
    assert (found.pairs, found.agreement, found.changed) == ({0: 1, 1: 0}, 1, False)


def test_categories_are_matched_by_name_and_a_new_one_counts():
    def towns(seed, names):
        rows = table(seed, [(0, 0, 0)], 60 * len(names)).assign(town=np.repeat(names, 60))
        return labelled(rows, np.repeat(range(len(names)), 60), features=["a", "town"])

    found = towns(1, ["Aden", "Rome", "Oslo"]).compare(towns(0, ["Oslo", "Rome"]))
    assert found.pairs == {2: 0, 1: 1} and changes(found) == {((), (0,)): "appeared"}


def test_sparse_runs():
    def run(seed, sizes):
        rows = sparse.csr_array(table(seed, np.eye(3) * 20, sizes).clip(lower=0))
        return labelled(rows, np.repeat([0, 1, 2], sizes), metric="cosine")

    assert changes(run(1, (80, 80, 0)).compare(run(0, 80))) == {((2,), ()): "vanished"}


def test_large_runs_are_sampled(monkeypatch):
    monkeypatch.setattr(limits, "FIT_ROWS", 400)
    found = month(1, [*THREE, (30, 0, 0), (0, 0, 40)], (3000, 3000, 3000, 900, 1)).compare(
        month(0, sizes=3000)
    )
    assert changes(found) == {((), (3,)): "appeared"} and len(found.notes) == 2
    assert found.table["size"].tolist() == [3000, 3000, 3000, 900]


def test_runs_are_compared_on_the_columns_that_both_have():
    found = month(1, features=["b", "a"]).compare(month(0))
    assert (found.unshared, found.changed, found.agreement) == (("c",), False, 1)
    with pytest.raises(NotApplicable, match="share no feature"):
        month(1, features=["a"]).compare(month(0, features=["b"]))
    distances = labelled(cdist(table(), table()), np.repeat([0, 1, 2], 40), metric="precomputed")
    with pytest.raises(NotApplicable, match="Precomputed"):
        distances.compare(distances)
    with pytest.raises(InputError, match="is a DataFrame"):
        month(0).compare(table())


def test_names_and_colours_follow_their_clusters(tmp_path):
    first, second = month(0), month(1, [(12, 12, -9), *THREE[::-1]])
    first.rename({0: "Origin", 1: "Right", 2: "Up"})
    second.rename({2: "My own"})
    found = second.compare(first.save(tmp_path / "first"))
    assert second.results().given_names("mine") == {1: "Up", 2: "My own", 3: "Origin"}
    assert colours(second) == (3, 2, 1, 0)
    assert found.table["name"].tolist()[:3] == ["Origin", "My own", "Up"]
    assert colours(first) == (0, 1, 2)

    third = month(2)
    third.compare(ValidationSession.load(second.save(tmp_path / "second")))
    assert third.results().given_names("mine") == {0: "Origin", 1: "My own", 2: "Up"}
    third.rename({2: "Renamed"})
    assert third.results().comparison.current.names[2] == "Renamed"
    third.compare(month(3))
    assert third.results().given_names("mine") == {2: "Renamed"}


def test_the_comparison_follows_a_later_choice():
    made = session(table(1), indices=["silhouette"])
    made.compare(month(0))
    made.choose("kmeans-2")
    found = made.run().results().comparison
    assert (found.current.candidate, found.closest, found.closest_agreement) == ("kmeans-2", "kmeans-3", 1)


@pytest.mark.parametrize("spelling", [int, str])
def test_rows_are_followed_by_id(spelling):
    labels = np.repeat([0, 1, 2], 40)
    ids = np.r_[0:30, 40:50, 30:40, 50:110, 200:208, 300, 300]
    before = labelled(table(0).assign(id=range(120)), labels, id_column="id")
    rows = table(1).assign(id=list(map(spelling, ids)))
    found = labelled(rows[::-1], labels[::-1], id_column="id").compare(before)
    assert found.migration.to_numpy().tolist() == [
        [30, 10, 0, 0],
        [10, 30, 0, 0],
        [0, 0, 30, 10],
        [0, 0, 8, 0],
    ]
    assert (found.n_linked, found.stayed, found.changed) == (110, 90 / 110, False)
    assert found.notes == ("2 rows with a missing or repeated ID were not followed.",)
    assert month(0).compare(before).migration is None


def test_a_trend_follows_each_cluster(tmp_path, monkeypatch):
    first, second, third = month(0), month(1, THREE[::-1]), month(2, SPLIT, (100, 100, 55, 45))
    first.rename({0: "Origin"})
    second.compare(first)
    third.compare(second)
    last = labelled(table(3, [(4, 4, 6)], 300), np.arange(300) % 2, has_structure=False)
    compared = []
    monkeypatch.setattr(
        "clusterreport.analyses.changes.trend.compare", lambda *runs: compared.append(runs) or compare(*runs)
    )
    course = last.trend({"Jan": first.save(tmp_path / "first"), "Feb": second, "Mar": third}, "Apr")
    assert course.table["change"].tolist() == ["", "unchanged", "split", "structure vanished"]
    assert course.table["k"].tolist() == [3, 3, 4, 1] and len(compared) == 1
    assert course.shares.notna().sum(axis=1).tolist() == [3, 3, 4, 0]
    assert course.shares["Origin"].tolist()[:3] == [1 / 3] * 3
    assert last.results().trend is course and "2 times, last in Apr" in course.headline


def test_a_trend_goes_on_past_runs_that_cannot_be_compared():
    course = month(1, features=["a"]).trend({"old": month(0, features=["b"])})
    assert course.table["change"].iloc[1].startswith("not compared") and course.lines["colour"].is_unique
    with pytest.raises(InputError, match="both labelled 'this run'"):
        month(1).trend({"this run": month(0)})


def test_a_feature_that_was_not_compared_passes_nothing():
    before, labels = month(0), np.repeat([0, 1, 2], 100)
    renamed = table(1, THREE, 100).rename(columns={"c": "C"})
    after = labelled(renamed, labels)
    assert "“C” and “c” could not be compared" in after.compare(before).headline
    checks = after.check(agreement=0.5, unchanged=True)
    assert set(checks.table["status"]) == {"not checked"} and len(checks.unmet) == 2
    assert next(change_findings(after.results())).status == "not_checked"
    assert after.trend([before]).table["changed"].isna().all()

    moved = labelled(renamed.assign(a=renamed["a"] + 5), labels)
    moved.compare(before)
    assert moved.check(unchanged=True).table.at["unchanged", "status"] == "failed"


def test_a_large_change_in_the_number_of_rows_is_said():
    before, after = month(0), month(1, sizes=10)
    assert "fell from 300 to 30" in after.compare(before).headline
    found = {one.code: one.status for one in change_findings(after.results())}
    assert found["row_count"] == found["change"] == "caution"
    assert month(1, sizes=90).compare(before).row_change is None


def test_a_trend_takes_runs_without_labels(tmp_path):
    first, last = month(0), month(1)
    saved = first.save(tmp_path / "may.clusterreport")
    assert list(last.trend([str(saved), first]).table.index) == ["may", "run 2", "this run"]
    assert list(last.trend(str(saved)).table.index) == ["may", "this run"]
    for wrong in (3, [("a", "b", "c")], table()):
        with pytest.raises(InputError, match="Give a session"):
            last.trend(wrong)


def test_named_clusters_resume_their_lines_after_a_run_without_structure():
    first, last = month(0), month(2, THREE[::-1])
    flat = labelled(table(3, [(4, 4, 6)], 300), np.arange(300) % 2, has_structure=False)
    first.rename({0: "Origin", 1: "Right", 2: "Up"})
    flat.compare(first)
    last.compare(flat)
    last.rename({2: "Origin", 1: "Right"})
    course = last.trend([first, flat])
    assert course.shares["Origin"].notna().tolist() == [True, False, True]
    assert len(course.lines) == 4 and course.lines["colour"].is_unique
    assert course.lines["colour"].tolist()[:2] == [0, 1] and colours(last)[1:] == (1, 0)


def test_two_clusters_cannot_have_one_name():
    made = labelled(table(0), np.repeat(["x", "y", "z"], 40))
    made.rename({"x": "A", "y": "B"})
    for names in ({"x": "C", "y": "C"}, {"z": "A "}, {"x": "z"}):
        with pytest.raises(InputError, match="both be called"):
            made.rename(names)
    assert made.results().choices.names == {"mine": {0: "A", 1: "B"}}
    made.rename({"x": "B", "y": "A"})
    assert made.results().choices.names == {"mine": {0: "B", 1: "A"}}
