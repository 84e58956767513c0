"""How soon the widget's map shows in JupyterLab, and how long its frames take while it is dragged.

    python -m pytest -s benchmarks/live_map.py

It needs the test extras and chromium. Headless Chromium draws WebGL on the processor, so a real screen does
better.
"""

import time
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.conftest import browser  # noqa: F401
from tests.widgets.conftest import lab  # noqa: F401
from tests.widgets.screen import Screen

SETUP = """
from sklearn.datasets import make_blobs
from clusterreport import ValidationSession

points, groups = make_blobs({rows}, 8, centers=5, random_state=0)
session = ValidationSession(points, partitions=groups)
session.projection(), session.profiles(session.candidates().names[0])
"""
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
PAN = """async plot => {
    const Plotly = await globalThis[Symbol.for("clusterreport.plotly")].promise;
    await Plotly.relayout(plot, {dragmode: "pan"});
    window.frameTimes = [];
    const tick = time => { frameTimes.push(time); requestAnimationFrame(tick); };
    requestAnimationFrame(tick);
}"""


@pytest.mark.parametrize("rows", [1_000, 50_000])
def test_timing(lab, browser, rows):  # noqa: F811
    lab = replace(
        lab, context=browser.new_context(viewport={"width": 1440, "height": 1400})
    )  # nothing cached
    screen = Screen(lab, lab.open(f"timing-{rows}", SETUP.format(rows=rows), "session"))
    start = time.perf_counter()
    screen.run_cell(0)
    screen.page.evaluate(PAINTED)
    # Work that is moved ahead of the display shows here.
    print(f"\n{rows:,} rows, the cell that makes the session: {time.perf_counter() - start:.2f} s")
    for occasion in ("first on the page", "again"):
        screen.run_cell(1, "pass")
        expect(screen.widget).to_have_count(0)
        start = time.perf_counter()
        screen.run_cell(1, "session")
        screen.widget.wait_for()
        widget = time.perf_counter() - start
        screen.page.wait_for_function("document.querySelector('.crw-live')")
        screen.page.evaluate(PAINTED)
        live = time.perf_counter() - start
        print(f"{rows:,} rows, {occasion}: widget at {widget:.2f} s, map at {live:.2f} s")
    screen.widget.locator(".crw-plot").evaluate(PAN)
    screen.drag(*[(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 6, 30)])
    median, slow = np.percentile(np.diff(screen.page.evaluate("frameTimes")), [50, 95])
    print(f"Frames while panning: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    lab.close(screen.page)
    lab.context.close()
