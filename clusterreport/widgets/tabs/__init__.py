"""The tabs, in the order of the questions they answer."""

from collections.abc import Callable
from functools import partial

from clusterreport.report.sections import EVIDENCE
from clusterreport.widgets.map import LiveMap
from clusterreport.widgets.pages import Tab, chart, on_request
from clusterreport.widgets.state import WidgetState
from clusterreport.widgets.tabs import clusters, compare, export, hard, soft, stability, verdict


def tab_makers(shared: WidgetState, live_map: LiveMap) -> dict[str, Callable[[], Tab]]:
    """By title."""
    makers: dict[str, Callable[[], Tab]] = {
        "Verdict": partial(verdict.tab, shared, live_map),
        "Soft": partial(soft.tab, shared),
        "Hard": partial(hard.tab, shared),
        "ML": partial(_ml_tab, shared),
        "Stability": partial(stability.tab, shared),
        "Clusters": partial(clusters.tab, shared),
        "Compare": partial(compare.tab, shared),
    }
    results = shared.session.results()
    for outline in EVIDENCE:
        is_wanted = not outline.only_with or any(map(results.of, outline.only_with))
        if outline.tab and is_wanted:
            makers.setdefault(outline.tab, partial(Tab, shared, outline.tab, {}))
    return makers | {"Report": partial(export.tab, shared)}


def _ml_tab(shared: WidgetState) -> Tab:
    curve = [
        chart(shared, "noise_curve"),
        on_request(shared, "noise_curve", "noise_curve", "Compute the noise curve"),
    ]
    return Tab(shared, "ML", {"Ranking": [], "Confusion": [], "Noise curve": curve})
