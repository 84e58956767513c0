"""The way from "no clusters" to segments and back, in a real JupyterLab."""

from playwright.sync_api import expect

CLOUD = """
import numpy as np
import pandas as pd
from clusterreport import ValidationSession

logs = np.random.default_rng(0).normal(size=(400, 2)) @ [[1, 0.7], [0, 0.5]]
rows = pd.DataFrame(np.exp(3 + logs), columns=["orders", "spend"])
session = ValidationSession(rows, value="spend", k=[4], n_null=19, n_resamples=4, n_jobs=1)
session.run()
"""


def test_one_click_shows_the_shaded_segments_and_another_goes_back(lab):
    page = lab.open("segments", CLOUD)
    lab.command(page, "notebook:run-all-cells")
    page.get_by_role("button", name="Divide into segments").click()
    shaded = page.locator(".crw td.cr-above-3:visible").first
    expect(shaded).to_have_css("background-color", "rgba(75, 127, 214, 0.45)")
    expect(page.locator(".crw").get_by_text("a practical").locator("visible=true")).to_have_count(1)
    expect(page.locator(".crw").get_by_text("One mass")).to_be_hidden()
    page.get_by_role("button", name="Back to the first result").click()
    expect(page.locator(".crw").get_by_text("One mass")).to_be_visible()
    expect(shaded).to_be_hidden()
    lab.close(page)
