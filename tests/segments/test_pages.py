"""What the report, the workbook, the command and the widget make of segments."""

import json
import sqlite3
from contextlib import closing
from functools import cache

import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

from clusterreport.cli import main
from clusterreport.figures import CHARTS
from clusterreport.findings import findings, overview
from tests.report.exporting import Page
from tests.segments.customers import FEATURES, customers, segmented, session

MARKUP = "=<b>net</b> $x^2$"


@cache
def rows():
    return customers(n=1500).rename(columns={"revenue": MARKUP})


@cache
def cloud():
    return segmented(rows(), k=[4, 5], value=[MARKUP, "churn"], weights="weight").run()


def test_page_one_leads_with_the_segments_and_their_value(tmp_path):
    pages = [
        page.extract_text() for page in PdfReader(cloud().export(tmp_path / "a.pdf", summary=True)).pages
    ]
    first, table = " ".join(pages[0].split()), cloud().segment_table().drop("All")
    top = table.loc[table[f"{MARKUP} mean"].idxmax()]
    assert len(pages) == 2 and "practical" in first and "That column was not clustered on." in first
    brings = f"brings {top[f'{MARKUP} share']:.0%} of “{MARKUP}”"
    assert f"{top['share']:.0%} of the weighted rows and {brings}" in first
    assert first.index("What marks it") < first.index("Are there clusters?")
    assert "Averages side by side" in pages[1] and "95% intervals" in pages[1]


def test_the_table_is_shaded_and_names_stay_text(tmp_path):
    html = cloud().export(tmp_path / "a.html").read_text("utf-8")
    assert 'class="number cr-above-3"' in html and 'class="number cr-below-1"' in html
    assert "<b>net</b>" not in html and f"Share of {MARKUP}" in Page(html).text
    chart, table = CHARTS["segment_value"].table(cloud().results()), cloud().segment_table().drop("All")
    assert sorted(chart["Share of rows"]) == sorted(table["share"])
    assert sorted(chart["Share of value"]) == sorted(table[f"{MARKUP} share"])


def test_the_workbook_and_json_hold_the_table(tmp_path):
    table, path = cloud().segment_table(), cloud().export(tmp_path / "a.xlsx")
    sheet = pd.read_excel(path, "segments", index_col="cluster", engine="openpyxl")
    pd.testing.assert_frame_equal(sheet, table, check_dtype=False)
    assert {cell.data_type for cell in openpyxl.load_workbook(path)["segments"][1]} == {"s"}
    document = json.loads(cloud().export(tmp_path / "a.json").read_text("utf-8"))
    assert document["verdict"]["kind"] == cloud().verdict().kind
    assert len(document["tables"]["segment_values"]) == 2 * len(table)


def test_the_report_says_that_a_value_was_clustered_on():
    made = session(customers(3, apart=8), k=[3], algorithms="kmeans", value="orders").run()
    assert "was clustered on" in overview(made.results()).values[0].meaning


def test_the_share_of_a_rate_is_not_told_as_an_amount(tmp_path):
    path = segmented(rows(), k=4, value="churn").export(tmp_path / "a.pdf", summary=True)
    first, second = (" ".join(page.extract_text().split()) for page in PdfReader(path).pages)
    assert "share of all yeses in churn" in first
    assert "Yeses" in second and "Total" not in second


def test_segments_that_cut_through_clusters_are_not_to_be_called_natural():
    for k, is_warned in ((3, False), (5, True)):
        made = segmented(customers(3, apart=8), k=k).run()
        assert made.verdict().has_structure
        assert any("natural types" in step for step in overview(made.results()).next_steps) == is_warned


def test_checks_on_segments_need_no_clusters_unless_they_ask_for_them():
    made = segmented(rows(), k=4)
    statuses = {one.name: one.status for one in made.check(k=4, stability=0.5, structure=True).checks}
    assert statuses == {"k": "passed", "stability": "passed", "structure": "failed"}


def test_a_change_in_value_alone_is_told_and_drawn():
    before = segmented(customers(), k=4, value="revenue")
    after = segmented(customers().eval("revenue = revenue * 2"), k=4, value="revenue").run()
    after.compare(before)
    after.trend({"May": before}, "June")
    said = {one.code: one for one in findings(after.results())}
    assert said["change"].status == "caution" and "mean “revenue” rose from" in said["change"].statement
    assert "in “" in said["value_change"].statement
    assert after.results().trend.table["change"].iloc[-1] == "value changed"
    totals = CHARTS["value_trend"].table(after.results()).set_index("Run").sum(axis=1)
    assert totals["June"] == pytest.approx(2 * totals["May"])


def test_the_command_takes_the_flags_and_writes_sql(tmp_path, capsys):
    customers().to_csv(tmp_path / "rows.csv", index=False)
    flags = (
        "--aim segments --k 4 --value revenue,churn --weights weight --n-null 19 --n-resamples 3 --n-jobs 1"
    )
    given = [*flags.split(), "--features", ",".join(FEATURES), "-o", str(tmp_path / "a.sql")]
    assert main(["run", str(tmp_path / "rows.csv"), *given]) == 0
    assert "of the weighted rows and brings" in capsys.readouterr().out
    case = (tmp_path / "a.sql").read_text("utf-8")
    with closing(sqlite3.connect(":memory:")) as database:
        customers().to_sql("customers", database)
        assert database.execute(f"SELECT COUNT(DISTINCT {case}) FROM customers").fetchone() == (4,)


def html_on_show(widget):
    if widget.layout.display == "none":
        return ""
    own = widget.value if isinstance(getattr(widget, "value", None), str) else ""
    return own + "".join(map(html_on_show, getattr(widget, "children", ())))


def test_without_clusters_segments_are_offered_and_one_click_away():
    made = session(customers(n=300), k=[3, 4], algorithms="kmeans").run()
    assert 'aim="segments"' in overview(made.results()).next_steps[1]
    made.rename({0: "Kept"})
    view = made.widget()
    assert "a useful division" in html_on_show(view)
    shown = html_on_show(view.press("segments").wait())
    assert "Averages side by side" in shown and "a practical" in shown and "One mass" not in shown
    assert made.segmented().results().verdict.kind
    assert "One mass" in html_on_show(view.press("leave_segments"))
    assert made.segment_table()["name"].iloc[0] == "Kept"
    assert "a useful division" not in html_on_show(made.segmented().widget())


@pytest.mark.parametrize("in_all", ["gain", "loss"])
def test_a_segment_that_loses_is_named_and_a_net_loss_is_not_shared_out(in_all, tmp_path):
    table = customers(n=300)
    is_loser = table[FEATURES[0]] < table[FEATURES[0]].median()
    table["profit"] = is_loser.map({True: -10 if in_all == "gain" else -30, False: 20})
    made = session(table, partitions=is_loser.map({True: "Losers", False: "Winners"}), value="profit")
    text = Page(made.export(tmp_path / "a.html").read_text("utf-8")).text
    assert f"“Losers” totals −{-table['profit'][is_loser].sum():,}" in text
    assert ("net total" in text) == ("Share of profit" in text) == (in_all == "gain")
    assert "−200%" not in text
