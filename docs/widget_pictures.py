"""Retakes the pictures of the widget, in JupyterLab: python -m pytest docs/widget_pictures.py"""

from pathlib import Path

from tests.conftest import browser  # noqa: F401
from tests.widgets.conftest import lab  # noqa: F401
from tests.widgets.screen import Screen

IMAGES = Path(__file__).with_name("images")
SETUP = """
from sklearn.datasets import load_wine
from clusterreport import ValidationSession

session = ValidationSession(load_wine(as_frame=True).frame, truth="target", progress=False).run()
"""


def test_take_pictures(lab):  # noqa: F811
    screen = Screen(lab, lab.open("pictures", SETUP, "session"))
    screen.page.set_viewport_size({"width": 1300, "height": 1500})
    screen.run_cell(0)
    screen.run_cell(1)
    screen.page.wait_for_function("document.querySelector('.crw-live')")
    screen.widget.screenshot(path=IMAGES / "widget.png")
    screen.go("Hard")
    screen.widget.locator(".crw-chart img:visible").wait_for()
    screen.widget.screenshot(path=IMAGES / "widget-hard.png")
    lab.close(screen.page)
