import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from clusterreport import InputError, figures, report
from clusterreport.remarks import Remark
from clusterreport.report.tables import as_table
from tests.findings import made
from tests.report.exporting import Page, export

CHARTS = """boundaries projection candidates soft_curves index_curves null_distribution structure silhouette
hartigan gap votes ml_ranking confusion noise_curve stability consensus flow dendrogram profile_heatmap
truth""".split()  # noqa: SIM905


def html(results, folder, **options):
    return export(results, folder / "report.html", **options).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return html(made.clustered(), tmp_path_factory.mktemp("html"))


def test_every_chart_has_alt_text_a_reading_and_numbers(whole):
    page = Page(whole)
    assert sorted(page.values("id", "figure")) == sorted(f"figure-{name}" for name in CHARTS)
    assert len([alt for alt in page.values("aria-label", "svg") if len(alt) > 20]) == len(CHARTS)
    assert page.text.count("The numbers") == len(CHARTS)
    assert all(figures.CHARTS[name].reading in page.text for name in CHARTS)


def test_it_is_one_file_whose_links_all_land(whole):
    page = Page(whole)
    ids = page.values("id")
    assert len(ids) == len(set(ids)) and "<script" not in whole
    for link in page.values("href") + page.values("src"):
        assert link.startswith("data:") or link[1:] in ids


def test_the_record_comes_last(whole):
    record = Page(whole).text.rpartition("Methods and record")[2]
    notes = made.clustered().dataset.notes
    for words in (
        notes.fingerprint,
        "Seed",
        f"numpy {np.__version__}",
        str(notes.left_out["kind"]),
        "n_resamples",
    ):
        assert words in record


def test_the_same_input_and_date_give_the_same_bytes(whole, tmp_path):
    assert html(made.clustered.__wrapped__(), tmp_path) == whole


def test_rows_and_identifiers_appear_only_when_asked(whole, tmp_path):
    assert "secret-" not in whole
    assert "secret-" in html(made.clustered(), tmp_path, rows=True, sections="clusters")


def test_the_analysts_choices_and_the_options_show(tmp_path):
    Image.effect_noise((3000, 1500), 90).save(tmp_path / "logo.jpg")
    chosen = made.choosing(
        made.clustered(), candidate="ward-2", names={"ward-2": {0: "Giants"}}, note="By eye."
    )
    options = {
        "title": "Q1 <segments>",
        "author": "Sales & Co",
        "notes": "A draft.",
        "logo": tmp_path / "logo.jpg",
    }
    text = html(chosen, tmp_path, sections=["summary", "methods"], **options)
    page = Page(text)
    for words in ("Q1 <segments>", "Sales & Co", "2025-03-31", "A draft.", "By eye.", "Giants", "overrode"):
        assert words in page.text
    assert page.values("id", "section") == ["summary", "methods"]
    assert page.values("src", "img")[0].startswith("data:image/png") and len(text) < 400_000


def test_hostile_names_stay_text(tmp_path):
    page = Page(html(made.hostile(), tmp_path, title=made.HOSTILE[0], author='"><b>'))
    assert all(name in page.text for name in made.HOSTILE)
    assert '"><b>' in page.values("content")


def test_it_stays_small_for_a_large_wide_table(tmp_path):
    rng = np.random.default_rng(0)
    labels = np.arange(1_500) % 25
    table = pd.DataFrame(rng.normal(size=(1_500, 300)) + rng.normal(size=(25, 300))[labels]).add_prefix(
        "c" * 200
    )
    session = made.session(table, partitions=labels, n_null=2, n_resamples=2)
    for step in (session.soft, session.verdict, session.profiles, session.projection):
        step()
    results = session.results()
    notes = replace(
        results.dataset.notes,
        left_out={f"{number}{'x' * 200}": Remark("verbatim", ("text",)) for number in range(15_000)},
    )
    text = html(replace(results, dataset=replace(results.dataset, notes=notes)), tmp_path)
    assert len(text.encode()) < 2_000_000 and "Not shown: 14,900 more rows." in text


def test_a_template_extends_ours_by_blocks(tmp_path):
    (tmp_path / "legal.html").write_text("Confidential to {{ author }}")
    (tmp_path / "own").mkdir()
    (tmp_path / "report.html").write_text(
        """{% extends "report.html" %}
        {% block card %}<p>Segment of {{ card.size }}</p>{% endblock %}
        {% block footer %}{{ super() }}{% include "legal.html" %}{% endblock %}"""
    )
    options = {"template": tmp_path / "report.html", "author": "<Us>", "sections": "clusters"}
    text = Page(html(made.clustered(), tmp_path / "own", **options)).text
    assert "Segment of 40" in text and "Rule of thumb" not in text
    assert "Made with clusterreport" in text and "Confidential to <Us>" in text


def test_a_template_that_fails_leaves_the_earlier_report(tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    for source in ("{{ overview.headlines }}", "{{ overview.__class__.__name__ }}"):
        (tmp_path / "own.html").write_text(source)
        with pytest.raises(InputError, match="own.html failed"):
            html(made.clustered(), tmp_path, template=tmp_path / "own.html", sections="methods")
    assert (tmp_path / "report.html").read_text() == "earlier" and len(list(tmp_path.iterdir())) == 2


def test_fragments_are_scoped_and_escaped():
    style = re.sub(r"/\*.*?\*/|</?style>|@media[^{]*\{", "", report.fragment_style(), flags=re.DOTALL)
    selectors = [one for group in re.findall(r"([^{}]+)\{", style) for one in group.split(",")]
    assert len(selectors) > 50 and all(".cr" in selector.split() for selector in selectors)
    page = Page(report.fragment("clusters", made.hostile()))
    assert all(name in page.text for name in made.HOSTILE) and "tex2jax_ignore" in page.values("class")[0]
    waiting = made.session(made.blobs()[0]).results()
    assert "has not been checked yet" in report.fragment("summary", waiting)
    assert "&lt;b&gt;" in report.table_fragment(pd.DataFrame({"<b>": ["<b>"]}))


def test_tables_show_numbers_plainly_and_split_without_loss():
    frame = pd.DataFrame(
        {"a": [0.5, -0.0001], "b": [1234.5, np.inf], "c": [True, False], "d": [np.nan, 2e-9]}
    )
    table = as_table(frame.set_axis(["x", "y"]), marked=["y"])
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["x", "0.500", "1,234", "yes", "–"],
        ["y", "0.000", "∞", "no", "2.00e−09"],
    ]
    assert [row.marked for row in table.rows] == [False, True]
    assert [[cell.text for cell in part.header] for part in table.split(20)] == [
        ["", "a", "b"],
        ["", "c", "d"],
    ]


def test_the_soft_section_plots_the_soft_values(tmp_path):
    results = made.noise()
    results = replace(results, hard=replace(results.hard, observed=results.hard.observed * 0 + 0.987))
    soft, hard = (
        Page(export(results, tmp_path / "r.html", sections=name).read_text("utf-8")).text
        for name in ("soft", "hard")
    )
    assert "at each number of groups" in soft and "0.987" not in soft and "0.987" in hard
