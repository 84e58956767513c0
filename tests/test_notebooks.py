"""The example notebooks run from top to bottom, and say what their text claims."""

from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbconvert.preprocessors import ExecutePreprocessor

FOLDER = Path(__file__).parents[1] / "notebooks"
NAMES = sorted(path.stem for path in FOLDER.glob("*.ipynb"))
# Per notebook: what its text tells the reader to expect, as a last cell.
CLAIMS = {
    "quick_start": """
assert session.verdict().has_structure
assert Path("wine.pdf").read_bytes().startswith(b"%PDF") and Path("wine.html").exists()
""",
    "customer_segmentation": """
assert (session.verdict().has_structure, session.verdict().kind) == (False, "reproducible")
assert len(session.borderline()) and Path("segments.pdf").exists()
assert {"Best customers", "At risk"} < set(counts["segment"]) and len(counts) == session.verdict().k
""",
    "are_my_labels_real": """
assert not in_cloud.verdict().has_structure
assert in_cloud.hard("silhouette", null="random_label").table["passes"].all()
assert learnt.at["my labels", "rho"] > 0.9
assert learnt.at["my labels", "advantage"] < learnt.at["right", "advantage"] / 2
assert in_blobs.verdict().table["supported"].to_dict() == {"right": True, "sloppy": False, "sliced": False}
""",
    "recurring_analyses": """
assert [int(outcome.status) for outcome in outcomes.values()] == [0, 0, 0, 1]
assert not outcomes["2027-02"].session.results().comparison.changed
assert "split" in outcomes["2027-03"].session.results().comparison.events[0]
""",
    "single_cells": """
assert session.verdict().best == "medium" and any("CD79A" in name for name in session.profiles().names)
outcomes = session.resolutions().table.groupby("partition")["outcome"].agg(set).to_dict()
assert outcomes == {"coarse": {"hides"}, "fine": {"over-splits"}}
assert (pd.crosstab(cells.obs["checked"], cells.obs["cell_type"]) > 0).to_numpy().sum() == 4
""",
    "topics": """
report = Path("topics.html").read_text("utf-8")
assert session.labels().nunique() == 5 and not any(ticket in report for ticket in tickets)
words = [set(one.words) for one in session.profiles().clusters]
assert all(set(own.split()) in words for own in topics)
""",
    "two_papers": """
passes = tests.groupby("null")["passes"]
assert passes.all()["independent"] and not passes.any()["gaussian"]
assert no_clusters.gap().choices.at["uniform_pca", "one_se"] == 1
assert session.noise_curve("kmeans-3").table.corr().at["noise", "rho"] < -0.9
""",
}


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


@pytest.mark.parametrize("name", NAMES)
def test_stored_without_outputs(name):
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in read(name).cells)


@pytest.mark.parametrize("name", NAMES)
def test_runs(name, tmp_path):
    notebook = read(name)
    notebook.cells.append(nbformat.v4.new_code_cell(f"from pathlib import Path\n{CLAIMS[name]}"))
    executor = ExecutePreprocessor(timeout=900, startup_timeout=300, store_widget_state=False)
    executor.preprocess(notebook, {"metadata": {"path": str(tmp_path)}})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    if any(cell.source.endswith(".run()") for cell in notebook.cells):
        converted, _ = HTMLExporter().from_notebook_node(notebook)
        assert "Are there clusters?" in converted and 'alt="Scatter plot' in converted
        assert "{ display: none; }</style>" not in converted
