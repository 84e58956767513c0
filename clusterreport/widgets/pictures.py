"""Charts as HTML, each drawn once."""

from base64 import b64encode
from html import escape
from typing import Any

from clusterreport import figures
from clusterreport.errors import NotApplicable
from clusterreport.report import table_fragment
from clusterreport.state import ANALYSES, Results
from clusterreport.widgets.markup import caption, folded, status

_MOST_KEPT = 200
_WIDTH = 624  # CSS pixels


class Pictures:
    def __init__(self) -> None:
        self._kept: dict[tuple, str] = {}  # the least recently shown first

    def html(self, name: str, results: Results, candidate: str, **options: Any) -> str:
        """A chart with its reading and its numbers, or why there is none. `options` are a `View`'s."""
        key = (name, candidate, _frozen(options), _state(results, candidate))
        html = self._kept.pop(key, None) or _draw(name, results, figures.View(candidate, **options))
        self._kept[key] = html
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return html


def _draw(name: str, results: Results, view: figures.View) -> str:
    chart = figures.CHARTS[name]
    try:
        drawing = chart.drawing(results, view)
    except NotApplicable as reason:
        return caption(chart.title, "") + status("not_checked", "Not shown", str(reason))
    image = b64encode(figures.png(name, results, view)).decode()
    return (
        caption(chart.title, chart.reading)
        + f'<img width="{_WIDTH}" alt="{escape(drawing.alt)}" src="data:image/png;base64,{image}">'
        + folded("The numbers", table_fragment(drawing.table.reset_index(drop=True)))
    )


def _frozen(options: dict[str, Any]) -> tuple:
    return tuple(
        (name, _frozen(value) if isinstance(value, dict) else value) for name, value in options.items()
    )


def _state(results: Results, name: str) -> tuple:
    """All that a chart of this candidate depends on. Of a result, its presence is enough."""
    assert results.candidates is not None
    candidate = results.candidates[name]
    return (
        tuple(results.of(analysis, name) is None for analysis in ANALYSES),
        len(results.candidates),  # a merge adds a row to the results
        tuple(results.skipped),
        results.choices.candidate,
        results.comparison and results.comparison.previous,
        results.trend,
        tuple(results.cluster_names(candidate)),
        results.colours(candidate),
    )
