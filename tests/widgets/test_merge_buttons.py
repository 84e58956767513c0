"""Merging is one click, and can be undone."""

import numpy as np
from playwright.sync_api import expect

from clusterreport.figures.toolkit.palette import PALETTE
from clusterreport.limits import COLOURS
from tests.test_merging import CUT, ROWS, TRUE, session
from tests.widgets.screen import Screen

ARC = "1 arc joins those with no real boundary between them."
SETUP = """
import numpy as np
from clusterreport import ValidationSession

true = np.repeat([0, 1, 2], 100)
points = 12 * np.eye(3)[true] + np.random.default_rng(1).normal(size=(300, 3))
cut = np.where((true == 2) & (points[:, 0] > 0), 3, true)
session = ValidationSession(
    points, partitions={"cut": cut}, layout=points[:, :2], n_null=19, n_resamples=2, n_jobs=1, progress=False
)
session.run()
"""


def test_undoing_returns_to_the_earlier_choice_and_view():
    made = session(partitions={"right": TRUE, "cut": CUT}).run()
    view = made.widget()
    assert view.controls["merge"].layout.display == "none"
    view.set(candidate="cut").press("merge").wait()
    assert made.results().selected.name == view.controls["candidate"].value == "cut merged"
    view.press("undo_merge").wait()
    assert made.results().choices.candidate is None and view.controls["candidate"].value == "cut"


def test_in_a_browser(lab):
    screen = Screen(lab, lab.open("merging", SETUP))
    lab.command(screen.page, "notebook:run-all-cells")
    screen.shows("No real boundary parts")
    screen.shows("The layout that came with the data is only a picture")
    screen.go("Clusters", "Boundaries")
    expect(screen.picture).to_have_attribute("alt", "4 groups as nodes, of which 2 are distinct. " + ARC)
    screen.button("Merge 4 into 3").click()
    screen.shows("All 3 clusters are distinct.")
    assert screen.kernel("session.labels().nunique()") == "3"
    screen.button("Undo merge").click()
    screen.shows("No real boundary parts")
    expect(screen.button("Undo merge")).to_be_hidden()
    assert screen.kernel("session.labels().nunique()") == "4"
    screen.page.close()


def test_a_merge_leaves_no_two_clusters_in_one_colour():
    # Nine parts need more colours than there are, and the ninth is a cluster by itself.
    slices = np.argsort(np.argsort(ROWS["a"].to_numpy()[100:200])) * 7 // 100
    made = session(partitions={"cut": np.r_[[0] * 100, 1 + slices, [8] * 100]}).run()
    view = made.widget()

    def colours():
        scene, _ = view._map._answer({"kind": "scene"})
        return [group["colour"] for group in scene["groups"]]

    before = colours()
    assert before[0] == before[8]
    view.press("merge").wait()
    after = colours()
    assert len(set(after)) == len(after) < 9
    assert after[0] == before[0] and after[1] in before[1:8]
    assert len(PALETTE) == COLOURS
