import subprocess
import sys
import warnings
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from sklearn.metrics import silhouette_samples

from clusterreport import InputError, ValidationSession
from clusterreport.clustering.crosstab import cross_table
from clusterreport.errors import NotApplicable
from clusterreport.figures import CHARTS, View, colour, png, svg, symbol
from clusterreport.figures.toolkit.canvas import INK, new_axes, own_style

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning:clusterreport.figures")
KINDS = ["three", "awkward", "many", "degenerate", "precomputed"]


def drawn(results, view=None):
    return {name: svg(name, results, view) for name, chart in CHARTS.items() if chart.applies(results, view)}


def texts(document):
    return [element.text for element in ElementTree.fromstring(document).findall(".//{*}text")]


def test_only_comparisons_and_values_are_missing_from_an_ordinary_run(results):
    missing = {name for name, chart in CHARTS.items() if not chart.applies(results)}
    assert missing == {"changes", "migration", "trend", "value_trend", "segment_value"}


@pytest.mark.parametrize("kind", KINDS)
def test_charts_are_small_and_can_share_a_page(sessions, kind):
    documents = drawn(sessions[kind].results()).values()
    elements = [element for document in documents for element in ElementTree.fromstring(document).iter()]
    ids = [element.get("id") for element in elements if element.get("id")]
    assert len(documents) >= 8 and sum(map(len, documents)) < 1_000_000
    assert len(ids) == len(set(ids))
    assert not any(element.get("opacity") for element in elements if element.tag.endswith("text"))
    assert {element.get("href")[1:] for element in elements if element.tag.endswith("use")} <= set(ids)
    for document in documents:
        assert "<style" not in document and "<script" not in document and "</script" not in document
        assert "currentColor" in document and INK not in document
        assert "nan" not in ElementTree.fromstring(document).get("aria-label").split()


@pytest.mark.parametrize("kind", KINDS[:3])
def test_no_text_leaves_the_figure(sessions, kind):
    results = sessions[kind].results()
    for name in (name for name, chart in CHARTS.items() if chart.applies(results)):
        with own_style():
            ax = new_axes()
            CHARTS[name].drawing(results).draw(ax)
            renderer, page = FigureCanvasAgg(ax.figure).get_renderer(), ax.figure.bbox.padded(1)
            for text in [*ax.texts, ax.xaxis.label, ax.yaxis.label]:
                if isinstance(text, Text) and text.get_text():
                    box = text.get_window_extent(renderer)
                    assert page.contains(*box.min) and page.contains(*box.max), (name, text.get_text())


@pytest.mark.parametrize("candidate", ["one", "noise", "each"])
def test_a_degenerate_partition_is_drawn_or_explained(sessions, candidate):
    results, view = sessions["degenerate"].results(), View(candidate)
    assert "projection" in drawn(results, view)
    assert candidate in CHARTS["silhouette"].why_not(results, view)


def test_an_infinite_index_is_shown_as_infinite(sessions):
    results, view = sessions["degenerate"].results(), View("exact", index="calinski_harabasz")
    assert "∞" in ElementTree.fromstring(svg("index_curves", results, view)).get("aria-label")


def test_nothing_applies_before_a_run():
    results = ValidationSession(np.random.default_rng(0).normal(size=(30, 2))).results()
    assert all(chart.why_not(results) for chart in CHARTS.values())
    with pytest.raises(NotApplicable, match="Not run yet: the Gap"):
        svg("gap", results)
    with pytest.raises(InputError, match="Did you mean 'gap'"):
        svg("gaps", results)


def test_users_text_stays_literal(sessions, caplog):
    results = sessions["awkward"].results()
    for name in ("projection", "silhouette", "confusion", "profile_heatmap", "truth"):
        assert {"</script><b>", "spend_$_to_$", "=1+1", "_x", "收入\U00013000"} <= set(
            texts(svg(name, results))
        )
    assert png("candidates", results).startswith(b"\x89PNG") and png("truth", results).startswith(b"\x89PNG")
    assert not caplog.records


def test_the_users_settings_neither_matter_nor_change(results):
    expected = drawn(results), png("gap", results)
    theme = {
        "font.size": 30,
        "text.usetex": True,
        "axes.grid": True,
        "savefig.bbox": "tight",
        "text.color": "r",
    }
    with matplotlib.rc_context(theme):
        before = dict(dict.items(matplotlib.rcParams)), list(warnings.filters)
        assert (drawn(results), png("gap", results)) == expected
        assert (dict(dict.items(matplotlib.rcParams)), list(warnings.filters)) == before


def test_slow_imports_wait_until_needed():
    script = (
        "import sys; from clusterreport import figures; import clusterreport.figures.plot\n"
        "assert not {'seaborn', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_tables_hold_the_numbers(results):
    labels = results.selected.labels
    widths = silhouette_samples(results.dataset.space.points, labels)
    means = CHARTS["silhouette"].table(results)["Mean width"]
    assert means.tolist() == pytest.approx([widths[labels == code].mean() for code in range(3)], abs=1e-5)
    assert CHARTS["truth"].table(results).iloc[:, 1:].to_numpy().tolist() == (30 * np.eye(3)).tolist()
    assert not CHARTS["flow"].table(results, View("ward-3")).iloc[:, 2].any()  # a tree only ever splits


def test_the_view_selects(results):
    null = results.hard.nulls[-1]
    view = View("ward-4", index="dunn", null=null, alpha=0.25)
    table = CHARTS["null_distribution"].table(results, view).set_index("Null model")
    assert table.at[null, "Threshold"] == np.sort(results.hard.distribution("ward-4", "dunn", null))[-5]
    assert "Dunn of ward-4 (higher is better)" in texts(svg("null_distribution", results, view))
    assert (
        CHARTS["votes"].table(results, View(vote_indices=["dunn"], weights={"dunn": 3}))["Votes"].sum() == 3
    )
    assert any(
        text.startswith("Direction 3") for text in texts(svg("projection", results, View(axes=(0, 2))))
    )


def test_a_repeated_partition_is_listed_once_under_the_selected_name(results):
    names = CHARTS["candidates"].table(results, View("ward-3"))["Candidate"].tolist()
    assert "ward-3" in names and "kmeans-3" not in names


def test_clusters_differ_by_colour_or_shape():
    assert len({(colour(slot), symbol(slot)) for slot in range(-1, 56)}) == 57


def test_cross_table_matches_pandas_with_noise_last():
    labels, others = np.random.default_rng(0).integers(-1, 4, size=(2, 200))
    order = [0, 1, 2, 3, -1]
    table = cross_table(labels, others)
    assert list(table.index) == list(table.columns) == order
    assert (table.to_numpy() == pd.crosstab(labels, others).loc[order, order].to_numpy()).all()
