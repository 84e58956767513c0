"""AnnData objects and .h5ad files."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from clusterreport import InputError, ValidationSession
from clusterreport.recurring.parts import group_parts
from clusterreport.settings import Settings

anndata = pytest.importorskip("anndata")
TYPES = np.arange(180) % 3


def session(data, **settings):
    return ValidationSession(data, k=3, n_null=19, n_resamples=2, progress=False, n_jobs=1, **settings)


@pytest.fixture
def cells():
    rng, rates = np.random.default_rng(0), np.full((3, 120), 0.5)
    for kind in range(3):
        rates[kind, kind], rates[kind, 10 * kind + 10 : 10 * kind + 20] = 30, 3
    counts = rng.poisson(rates[TYPES]).astype(np.float32)
    obs = {
        "cell_type": pd.Categorical(np.array(["T", "B", "Mono"])[TYPES]),
        "leiden": pd.Categorical(TYPES.astype(str)),
        "donor": pd.Categorical(np.repeat(["d1", "d2"], 90)),
        "n_counts": counts.sum(axis=1),
    }
    scores = PCA(10, random_state=0).fit_transform(np.log1p(counts))
    return anndata.AnnData(
        sparse.csr_matrix(counts),
        pd.DataFrame(obs).set_axis([f"AAC{n}-1" for n in range(180)]),
        pd.DataFrame(index=["CD3D", "CD79A", "LYZ", *(f"G{n}" for n in range(117))]),
        obsm={"X_pca": scores, "X_umap": scores[:, :2] + 1, "X_scVI": scores[:, :4]},
    )


def test_a_file_needs_no_options(cells, tmp_path):
    cells.write_h5ad(tmp_path / "cells.h5ad")
    made = session(tmp_path / "cells.h5ad")
    np.testing.assert_allclose(made.dataset.space.points, cells.obsm["X_pca"])
    np.testing.assert_allclose(made.projection().layout, cells.obsm["X_umap"])
    assert {"leiden", "kmeans-3"} <= set(made.candidates().names) and made.dataset.notes.truth == "cell_type"
    assert made.labels("leiden").to_dict() == cells.obs["leiden"].to_dict()
    made.profiles("leiden")
    assert "CD79A" in made.results().cluster_names(made.candidates()["leiden"])[1]


def test_settings_name_obs_columns_genes_and_embeddings(cells):
    made = session(cells, partitions="cell_type", features="X_scVI", describe=["LYZ"], layout="X_pca")
    assert made.candidates().names == ["cell_type"] and made.dataset.values.shape == (180, 4)
    assert made.profiles("cell_type").names[1] == "High LYZ"
    assert made.assign(cells[:6], "cell_type")["label"].to_dict() == cells.obs["cell_type"][:6].to_dict()
    assert list(cells.obs) == ["cell_type", "leiden", "donor", "n_counts"]


def test_without_components_they_are_computed_from_the_counts(cells):
    del cells.obsm["X_pca"]
    made = session(cells, algorithms="kmeans")
    assert adjusted_rand_score(made.labels("kmeans-3"), TYPES) == 1
    assert "log(1 + x)" in str(made.dataset.notes.reading[0])


def test_a_batch_takes_each_groups_own_cells(cells, tmp_path):
    cells.write_h5ad(tmp_path / "cells.h5ad")
    second = group_parts(tmp_path / "cells.h5ad", "donor", Settings())[1]
    np.testing.assert_allclose(session(second.table).dataset.layout, cells.obsm["X_umap"][90:])


@pytest.mark.parametrize("setting", ["partitions", "truth", "describe", "layout", "features"])
def test_an_unknown_name_is_refused(cells, setting):
    with pytest.raises(InputError, match="Unknown .*'absent'"):
        session(cells, **{setting: "absent"})


def test_a_missing_extra_and_a_broken_file_are_named(tmp_path, monkeypatch):
    (tmp_path / "cells.h5ad").write_text("not HDF5")
    with pytest.raises(InputError, match="Cannot read .*cells.h5ad"):
        session(tmp_path / "cells.h5ad")
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(InputError, match="pip install anndata"):
        session(tmp_path / "cells.h5ad")
