"""describe, text and layout: what names and draws clusters without being clustered on."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier

from clusterreport import InputError, ValidationSession
from clusterreport.cli import main
from tests.storage.sessions import QUICK, assert_same

POINTS, LABELS = make_blobs(150, 4, centers=3, cluster_std=0.4, random_state=1)
SCORES = pd.DataFrame(POINTS, columns=["PC1", "PC2", "PC3", "PC4"])
TOPICS = ["My parcel never arrived", "Please refund the invoice", "I forgot my password"]
TEXTS = [f"{TOPICS[label]}, thanks" for label in LABELS]


def session(data=SCORES, **settings):
    return ValidationSession(data, **QUICK | {"algorithms": None, "partitions": LABELS} | settings)


def markers():
    noise = np.random.default_rng(0).normal(size=(150, 3))
    return pd.DataFrame(noise + 8 * np.eye(3)[LABELS], columns=["CD3D", "CD79A", "LYZ"])


def test_named_columns_describe_and_are_not_clustered_on():
    made = session(SCORES.join(markers()), describe=["CD3D", "CD79A", "LYZ"])
    profiles = made.profiles("labels")
    assert made.dataset.notes.features == tuple(SCORES)
    assert [name.split(",")[0] for name in profiles.names] == ["High CD3D", "High CD79A", "High LYZ"]
    assert "PC" not in profiles.table.to_string() and set(profiles.heatmap) == set(markers())
    assert profiles.clusters[1].traits[0].inside == pytest.approx(
        markers()["CD79A"][LABELS == 1].median(), 0.01
    )


def test_a_table_is_lined_up_by_its_index_and_follows_rows_that_are_set_aside():
    gappy = SCORES.copy()
    gappy.iloc[:5] = np.nan
    made = session(gappy, describe=markers().sample(frac=1, random_state=0), missing="drop")
    assert made.profiles("labels").names[1].startswith("High CD79A")


def test_20000_sparse_columns_stay_sparse():
    labels = np.arange(3000) % 3
    counts = sparse.random_array((3000, 20_000), density=0.002, rng=0, format="lil")
    counts[np.arange(3000), 500 + labels] = 5
    genes = pd.DataFrame.sparse.from_spmatrix(counts.tocsc(), columns=[f"G{n}" for n in range(20_000)])
    session(describe=markers()).profiles("labels")  # compiles the kernels
    tracemalloc.start()
    names = session(np.eye(3)[labels] + 0.1, partitions=labels, describe=genes).profiles("labels").names
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [name.split(",")[0] for name in names] == ["High G500", "High G501", "High G502"]
    assert peak < 3000 * 20_000 * 8 / 5


def test_many_columns_of_noise_name_nothing():
    noise = np.random.default_rng(0).normal(size=(150, 5000))
    assert all("PC" in name for name in session(describe=noise).profiles("labels").names)


def test_another_column_names_a_cluster_before_a_component_does():
    made = session(SCORES.assign(region=np.array(["north", "south", "west"])[[1, *LABELS[1:-1], 2]]))
    assert made.profiles("labels").names[0] == "Mostly region north"


def test_telling_words_leave_out_what_is_shared_rare_or_personal():
    texts = [
        f"{text}. Write to jo.quill@example.org or Anna Zweig, ref AB1234" if label == 0 else text
        for text, label in zip(TEXTS, LABELS, strict=True)
    ]
    texts[int(np.argmax(LABELS == 1))] += " xylophone"
    profiles = session(text=texts).profiles("labels")
    assert [set(one.words) for one in profiles.clusters] == [
        {"parcel", "arrived", "write", "ref"},
        {"refund", "invoice"},
        {"forgot", "password"},
    ]
    assert profiles.names[1] == "invoice, refund"


def test_a_given_layout_is_kept_and_is_no_feature():
    made = session(SCORES.assign(u=np.arange(150.0) ** 0.5, v=-POINTS[:, 0]), layout=["u", "v"])
    assert made.dataset.notes.features == tuple(SCORES)
    np.testing.assert_array_equal(made.projection().layout[:, 1], -POINTS[:, 0])
    assert session().projection().layout is None


def test_where_components_show_little_the_layout_keeps_neighbours():
    points, labels = make_blobs(800, 60, centers=30, cluster_std=5, random_state=0)
    flat = session(points, partitions=labels).projection()

    def accuracy(places):
        return KNeighborsClassifier().fit(places[::2], labels[::2]).score(places[1::2], labels[1::2])

    assert flat.layout_by == "t-SNE" and "only a picture" in flat.headline
    assert accuracy(flat.layout) > 0.95 > 0.8 > accuracy(flat.scores[:, :2])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"describe": markers()[:10]}, "describe has 10 rows, and the data has 150"),
        ({"describe": ["CD4"]}, "Unknown describe column 'CD4'"),
        ({"describe": markers().set_axis(range(1, 151))}, "index of describe does not match"),
        ({"describe": pd.DataFrame({"to": [f"a{n}@b.org" for n in range(150)]})}, "no numbers or categories"),
        ({"describe": ["PC1"], "exclude": ["PC1"]}, "Drop one of the two"),
        ({"text": TEXTS[:3]}, "3 texts for 150 rows"),
        ({"text": "comment"}, "Unknown text column"),
        ({"text": "PC1"}, "holds no text"),
        ({"layout": POINTS}, "layout has 4 column"),
        ({"layout": POINTS[:9, :2]}, "layout has 9 rows"),
        ({"layout": np.full((150, 2), np.nan)}, "gaps in 150 row"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        session(**settings)


def test_they_are_saved_and_no_export_holds_a_whole_text_unasked(tmp_path):
    made = session(describe=sparse.csr_array(markers()), text=TEXTS, layout=POINTS[:, :2])
    loaded = ValidationSession.load(made.save(tmp_path / "saved"))
    assert_same(loaded.dataset, made.dataset)
    assert loaded.profiles().clusters[2].words == ("forgot", "password")
    for suffix in ("json", "html"):
        assert TOPICS[0] not in loaded.export(tmp_path / f"report.{suffix}").read_text("utf-8")


def test_they_are_flags_and_recipe_keys(tmp_path):
    table, saved = tmp_path / "table.csv", tmp_path / "run.clusterreport"
    SCORES.join(markers()).assign(note=TEXTS, group=LABELS, u=POINTS[:, 0], v=POINTS[:, 1]).to_csv(table)
    flags = "--describe CD3D,LYZ --text note --layout u,v --partitions group --n-null 19 --n-resamples 2"
    assert main(["run", str(table), *flags.split(), "-o", str(saved)]) == 0
    loaded = ValidationSession.load(saved)
    assert loaded.profiles().names[0].startswith("High CD3D") and loaded.projection().layout_by == "user"
    recipe = loaded.write_recipe(tmp_path / "recipe.toml").read_text("utf-8").splitlines()
    assert {'describe = ["CD3D", "LYZ"]', 'text = "note"', 'layout = ["u", "v"]'} <= set(recipe)
