"""Merging unreal boundaries, and comparing resolutions, on clusters that were cut by hand."""

import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from clusterreport import ValidationSession
from clusterreport._util.tasks import Runner
from clusterreport.errors import Cancelled
from clusterreport.findings import overview
from clusterreport.recurring import run
from tests.storage.sessions import QUICK, assert_same, table

ROWS = table(1, sizes=100)
TRUE = np.repeat([0, 1, 2], 100)
CUT = np.where((TRUE == 2) & (ROWS["a"] > 0), 3, TRUE)


def session(data=ROWS, **settings):
    return ValidationSession(data, **QUICK | {"algorithms": None, "partitions": {"cut": CUT}} | settings)


def test_the_merged_partition_is_a_candidate_like_any_other(tmp_path):
    made, kept = session().run(), np.array([0, 1, np.bincount(CUT[200:]).argmax()])
    made.rename({0: "Origin", 3: "Edge"})
    before, name = made.verdict(), made.merge()
    assert name == "cut merged" == made.merge("cut") == made.merge(name)
    assert made.candidates().names == ["cut", name] and list(made.labels(name)) == list(kept[TRUE])
    for result in (made.soft(), made.ml(), made.stability(), made.verdict(), made.recommendation()):
        assert list(result.table.index) == ["cut", name]
    assert set(made.hard().table["candidate"]) == {"cut", name}
    assert (made.verdict().best, made.verdict().sureness) == ("cut", before.sureness)
    assert made.verdict().table.at[name, "noun"] == "cluster" and made.results().selected.name == "cut"
    assert made.results().given_names(name) == {0: "Origin", 2: "Edge"}

    made.choose(name)
    made.rename({1: "East"})
    loaded = ValidationSession.load(made.run().save(tmp_path / "saved"))
    assert_same(loaded.results(), made.results())
    assert list(loaded.assign(table(2, sizes=1))["label"]) == list(kept)
    tables = json.loads(loaded.export(tmp_path / "report.json").read_text("utf-8"))["tables"]
    assert [row["name"] for row in tables["clusters"]] == ["Origin", "East", "Edge"]
    assert all(row["real"] for row in tables["boundaries"]) and len(tables["distinct_clusters"]) == 3


def test_a_merge_is_not_told_as_a_rival_that_the_recommendation_beat():
    made = session().run()
    before = overview(made.results()).answers
    made.merge()
    assert overview(made.results()).answers == before


def test_words_are_joined_and_noise_keeps_its_label():
    labels = np.array(["T", "B", "NK", "NKT"], object)[CUT]
    labels[0] = "doublet"
    made = session(partitions=labels, noise_label="doublet")
    assert set(made.labels(made.merge())) == {
        "T",
        "B",
        " + ".join(made.labels().value_counts().index[2:4]),
        "doublet",
    }


def test_a_fitted_candidate_merges_into_one_that_is_known():
    made = session(partitions=None, algorithms=["kmeans"])
    name = made.merge("kmeans-4")
    assert made.candidates().original(name) == "kmeans-3" == made.verdict().best


def test_one_cloud_merges_into_one_group(tmp_path):
    made = session(ROWS[200:], partitions={"cut": CUT[200:]}).run()
    made.choose(made.merge())
    assert made.labels().nunique() == 1
    assert "does not divide the rows" in made.export(tmp_path / "report.html").read_text("utf-8")


def test_an_interrupted_merge_changes_nothing(monkeypatch):
    made = session().run()
    before = made.results()

    def stop(*_, **__):
        raise Cancelled

    monkeypatch.setattr(Runner, "_run", stop)
    with pytest.raises(Cancelled):
        made.merge()
    assert made.results() is before


def test_a_recipe_merges_again(tmp_path):
    ROWS.assign(cut=CUT).to_csv(tmp_path / "rows.csv", index=False)
    made = session(tmp_path / "rows.csv", partitions="cut")
    made.choose(made.merge())
    again = run(made.write_recipe(tmp_path / "recipe.toml")).session
    assert adjusted_rand_score(again.labels(), TRUE) == 1


def test_resolutions_say_what_is_split_and_what_is_hidden():
    made = session(partitions={"coarse": TRUE.clip(1), "right": TRUE, "fine": CUT})
    found = made.resolutions("right").table[["partition", "outcome", "cluster", "parts"]]
    assert found.to_numpy().tolist() == [
        ["coarse", "hides", 0, 1],
        ["coarse", "hides", 1, 1],
        ["fine", "over-splits", 2, 2],
    ]
    from_coarse = made.resolutions("coarse").table.query("partition == 'right'")
    assert from_coarse[["outcome", "cluster"]].to_numpy().tolist() == [["divides", 0]]
    assert made.resolutions("fine").table.query("partition == 'right'").empty
