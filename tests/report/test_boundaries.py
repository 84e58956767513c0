"""Reports name the doubtful clusters, and keep texts to themselves."""

import json

import numpy as np
import openpyxl
import pytest
from matplotlib.lines import Line2D

from clusterreport.figures import CHARTS
from clusterreport.findings import cards, findings, overview
from tests.data import test_describing as described
from tests.report.exporting import Page
from tests.test_merging import CUT, TRUE, session

NAMES = np.array(["T", "B", "<b>NK", "NK$T$"])


@pytest.fixture(scope="module")
def cut():
    return session(partitions={"cut": NAMES[CUT]}).run()


def test_page_one_and_the_cards_name_the_doubtful_clusters(cut, tmp_path):
    caveats = {one.code: one.statement for one in overview(cut.results()).caveats}
    assert caveats["boundaries"] == "No real boundary parts “<b>NK” and “NK$T$”."
    assert {card.name: card.boundary.word for card in cards(cut.results())} == {
        "T": "distinct",
        "B": "distinct",
        "<b>NK": "merge with NK$T$",
        "NK$T$": "merge with <b>NK",
    }
    source = cut.export(tmp_path / "report.html").read_text("utf-8")
    assert "No real boundary parts it from “<b>NK”." in Page(source).text and "“<b>NK" not in source


def test_the_picture_joins_just_those(cut):
    ax = cut.boundaries().plot()
    (arc,) = [one for one in ax.get_children() if isinstance(one, Line2D) and len(one.get_ydata()) > 1]
    depths = {text.get_text(): text.get_position()[1] for text in ax.texts}
    ends = sorted([np.nanmin(arc.get_ydata()), np.nanmax(arc.get_ydata())])
    assert ends == pytest.approx([depths["<b>NK"], depths["NK$T$"]]) and {"T", "B"} < set(depths)
    assert CHARTS["boundaries"].table(cut.results())["Boundary"].tolist().count("not real") == 1


def test_a_merged_report_says_that_it_was_merged():
    made = session()
    made.choose(made.merge())
    found = {one.code: one for one in findings(made.run().results())}
    assert found["override"].statement.startswith("The analyst merged 4 groups into 3")
    assert (found["override"].status, found["boundaries"].status) == ("note", "passed")
    assert overview(made.results()).sureness == "high"


def test_other_resolutions_are_told_by_name():
    made = session(partitions={"coarse": TRUE.clip(1), "right": NAMES[TRUE], "fine": CUT}).run()
    (found,) = [one for one in overview(made.results()).caveats if one.code == "resolutions"]
    assert found.statement == (
        "The coarser labels “coarse” hide the boundary between “B” and “T”. "
        "The finer labels “fine” over-split “<b>NK”."
    )


@pytest.mark.parametrize("rows", [False, True])
def test_whole_texts_appear_only_with_rows(rows, tmp_path):
    made = described.session(text=described.TEXTS)
    page = Page(made.export(tmp_path / "r.html", rows=rows).read_text("utf-8")).text
    document = made.export(tmp_path / "r.json", rows=rows).read_text("utf-8")
    book = openpyxl.load_workbook(made.export(tmp_path / "r.xlsx", rows=rows))
    cells = str([list(sheet.values) for sheet in book])
    assert [described.TOPICS[1] in text for text in (page, document, cells)] == [rows] * 3
    assert "Telling words: invoice, refund" in " ".join(page.split())
    assert json.loads(document)["tables"]["clusters"][1]["words"] == "invoice, refund"
