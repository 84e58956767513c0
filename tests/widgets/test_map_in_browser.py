"""The live map under a real mouse, with no network."""

import nbclient
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests.widgets.screen import NASTY, Screen

# Two square grids, so that it is known which rows an outline holds. A gap sets the first row aside.
SETUP = f"""
import numpy as np, pandas as pd
from clusterreport import ValidationSession

def grids(side):
    x, y = np.indices((side, side)).reshape(2, -1) * 10 / side
    table = pd.DataFrame({{"x": np.r_[x, x + 30], {NASTY!r}: np.r_[y, y]}})
    table["half"] = np.where(table.iloc[:, 1] < 4, "low", {NASTY!r})
    table.index += 100
    table.iloc[0, 1] = np.nan
    session = ValidationSession(
        table, features=["x", {NASTY!r}], partitions=np.where(table["x"] < 20, "West", "East"),
        missing="drop", scale="none", n_jobs=1,
    )
    session.projection()
    return session.widget()

view = grids(10)
view
"""
UNSHOWN = "import numpy, clusterreport; session = clusterreport.ValidationSession(numpy.eye(9))"
CORNERS = [(1.5, 1.5), (4.5, 1.5), (4.5, 3.5), (1.5, 3.5), (1.5, 1.6)]


@pytest.fixture(scope="module")
def screen(lab):
    screen = Screen(lab, lab.open("map", SETUP))
    lab.command(screen.page, "notebook:run-all-cells")
    expect(screen.widget.locator(".crw-live")).to_be_visible()
    yield screen
    lab.close(screen.page)


def test_an_unattended_notebook_that_shows_no_widget_gets_none():
    assert "widgets" not in nbclient.execute(new_notebook(cells=[new_code_cell(UNSHOWN)])).metadata


def test_hovering_shows_the_row_and_clicking_its_card(screen):
    screen.page.mouse.move(*screen.place(33, 4))
    tip = screen.widget.locator(".crw-tip")
    expect(tip.locator("dt")).to_have_text(["Row", "Group", "x", NASTY, "half"])
    expect(tip.locator("dd")).to_have_text(["234", "East", "33", "4", NASTY])
    screen.page.mouse.move(*screen.place(20, 4), steps=5)
    expect(tip).to_be_hidden()
    screen.page.mouse.move(*screen.place(33, 4), steps=5)
    expect(tip).to_be_visible()
    screen.page.mouse.click(*screen.place(33, 4))
    expect(screen.widget.locator(".cr-card h3")).to_contain_text("East")
    screen.widget.locator(".crw-key").get_by_text("West").click()
    expect(screen.widget.locator(".cr-card h3")).to_contain_text("West")


def test_the_lasso_gives_its_rows_and_outlasts_a_reload(screen):
    screen.drag(*CORNERS)
    screen.shows("6 rows in the lasso")
    assert screen.kernel("list(view.selection().index)") == "[122, 123, 132, 133, 142, 143]"
    assert screen.kernel("set(view.selection()['cluster'])") == "{'West'}"
    screen.lab.reload(screen.page)
    expect(screen.widget.locator(".crw-live")).to_be_visible()
    selected = "plot => plot.data.flatMap(trace => trace.selectedpoints).length"
    assert screen.widget.locator(".crw-plot").evaluate(selected) == 6
    screen.page.mouse.dblclick(*screen.place(20, 5))
    screen.shows("drag to lasso rows")
    assert screen.kernel("len(view.selection())") == "0"


def test_a_zoom_outlasts_a_new_colouring_and_users_text_stays_text(screen):
    def span():
        return screen.place(9, 0)[0] - screen.place(0, 0)[0]

    whole = span()
    screen.widget.get_by_label("Zoom in").click()
    screen.select("Colour", "half")
    expect(screen.widget.locator(".crw-key")).to_contain_text(NASTY)
    assert span() == pytest.approx(2 * whole, rel=0.1)
    screen.select("Colour", "x")
    expect(screen.widget.locator(".crw-key")).to_have_text("039199 rows")
    screen.widget.get_by_label("Autoscale").click()
    expect(screen.widget.locator(".ytitle")).to_have_text(NASTY)
    expect(screen.widget.locator("mjx-container, .crw-key b")).to_have_count(0)


def test_categories_make_an_axis(screen):
    screen.select("Up", "half")
    expect(screen.widget.locator(".ytick")).to_have_count(2)
    screen.drag((1.5, 0.5), (3.5, 0.5), (3.5, 1.33), (1.5, 1.33), (1.5, 0.55))
    screen.shows("8 rows in the lasso")
    assert screen.kernel("set(view.selection()['half'])") == "{'low'}"


def test_fifty_thousand_rows_are_all_drawn_and_lassoed(screen):
    screen.run_cell(0, "view = grids(160)\nview")
    screen.shows("51,199 rows")
    expect(screen.widget.locator(".crw-count")).to_have_text("51,199 rows")
    screen.page.mouse.move(*screen.place(35, 5))
    expect(screen.widget.locator(".crw-tip")).to_contain_text("East")
    screen.drag((20, -0.3), (40.5, -0.3), (40.5, 10.3), (20, 10.3), (20, 0))
    screen.shows("25,600 rows in the lasso")


def test_the_page_starts_plotly_while_the_kernel_is_still_at_work(lab):
    gate = lab.folder / "gate"
    busy = f"{UNSHOWN}\nimport os, time\nwhile not os.path.exists('gate'): time.sleep(0.1)"
    page = lab.open("early", busy, "import ipywidgets\nipywidgets.Widget.close_all()\n" + SETUP)
    page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells'); }")
    page.wait_for_function("globalThis[Symbol.for('clusterreport.plotly')]?.hasArrived")
    gate.touch()
    expect(page.locator(".crw-live")).to_be_visible()
    lab.reload(page)  # the first sender was closed, so this takes a new one
    expect(page.locator(".crw-live")).to_be_visible()
    lab.close(page)


def test_the_picture_stays_where_the_map_cannot_load(lab):
    page = lab.open("no-map", SETUP)
    page.route("**/extensions/anywidget/**", lambda route: route.abort())
    lab.reload(page)
    lab.command(page, "notebook:run-all-cells")
    screen = Screen(lab, page)
    expect(screen.picture).to_be_visible()
    expect(screen.widget.locator(".crw-canvas .jupyter-widgets-error-widget")).to_be_attached()
    expect(screen.widget.locator(".crw-canvas")).to_be_hidden()
    lab.close(page)
