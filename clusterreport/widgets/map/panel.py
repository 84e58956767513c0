"""The map with its controls, the rows in its lasso, and the card of the cluster that was clicked."""

from functools import partial
from typing import Any

import ipywidgets as w
import numpy as np
import pandas as pd
from matplotlib.path import Path as Polygon

from clusterreport import figures
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import generator
from clusterreport.analyses.projection import whole_layout
from clusterreport.findings import cards
from clusterreport.findings.headlines import ONLY_A_PICTURE
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import count
from clusterreport.geometry.sampling import sample_rows
from clusterreport.report.environment import environment
from clusterreport.state import Results
from clusterreport.widgets.library import open_library
from clusterreport.widgets.map import columns
from clusterreport.widgets.map.canvas import Answer, Canvas
from clusterreport.widgets.markup import dropdown, row, set_options, set_visible, text
from clusterreport.widgets.pages import Panel
from clusterreport.widgets.state import WidgetState

MOST_POINTS = 100_000
_BY_CLUSTER = ""
_UNMARKED = {"title": {"text": ""}, "showticklabels": False}
_MOST_OWN_AXES = 3  # so few columns are shown as they are, not rotated


class LiveMap:
    """`box` shows the picture, until the browser has drawn the map in its place."""

    def __init__(self, shared: WidgetState) -> None:
        self._shared, self._canvas = shared, Canvas(self._answer)
        self._table = columns.known_columns(shared.session.dataset)
        self._subject: Subject | None = None
        self._scene_of: tuple = ()
        self._directions: Floats | None = None
        self._laid_out: Floats | None = None
        self._lassoed: Integers = np.empty(0, int)  # positions among the analysed rows
        self._clicked: tuple[str, int] | None = None  # a candidate and a cluster's code
        self._across, self._up = (
            shared.watch("x_axis", dropdown("Across")),
            shared.watch("y_axis", dropdown("Up")),
        )
        self._colour = shared.watch("colour", dropdown("Colour")).add_class("crw-if-live")
        self.box = w.VBox(
            [
                Panel(self._picture).add_class("crw-chart").add_class("crw-unless-live"),
                w.Box([self._canvas]).add_class("crw-canvas"),
                w.Box([open_library()], layout={"display": "none"}),
                row(self._across, self._up, self._colour),
                Panel(self._layout_line).add_class("crw-if-live"),
                Panel(self._lasso_line).add_class("crw-if-live"),
                Panel(self._card),
                w.HTML(text(figures.CHARTS["projection"].reading, css="cr-aside")).add_class("crw-if-live"),
            ]
        ).add_class("crw-glance")

    def prepare(self, subject: Subject) -> None:
        results, self._subject = subject.results, subject
        named = [(str(name), name) for name in self._table.columns]
        directions = range(len(results.projection.shares) if results.projection else 0)
        axes = [(f"Direction {one + 1}", one) for one in directions] + named if directions else []
        own = [feature.name for feature in results.dataset.features if feature.name in results.dataset.table]
        usual: Any = own if 2 <= len(own) == len(results.dataset.features) <= _MOST_OWN_AXES else (0, 1)
        if results.projection and results.projection.layout is not None:
            axes, usual = [*zip(("Layout 1", "Layout 2"), columns.LAYOUT, strict=True), *axes], columns.LAYOUT
        for control, default in zip((self._across, self._up), usual, strict=False):
            set_options(control, axes, default if control.value is None else control.value)
            set_visible(control, bool(axes))
        set_options(self._colour, [(f"by {subject.noun}", _BY_CLUSTER), *named], self._colour.value)
        looks = tuple(subject.names), results.colours(subject.candidate)
        scene_of = subject.candidate.name, looks, self._across.value, self._up.value, self._colour.value
        if scene_of != self._scene_of:
            self._scene_of = scene_of
            self._canvas.revision += 1

    def selection(self, subject: Subject) -> pd.DataFrame:
        return columns.rows_at(subject, self._table, self._lassoed)

    def _picture(self, subject: Subject) -> str:
        axes = self._across.value, self._up.value
        axes = axes if all(isinstance(axis, int) and axis >= 0 for axis in axes) else (0, 1)
        return self._shared.pictures.html("projection", subject.results, subject.candidate.name, axes=axes)

    def _layout_line(self, subject: Subject) -> str:
        is_laid_out = {self._across.value, self._up.value} & set(columns.LAYOUT)
        return text(ONLY_A_PICTURE[subject.results.of("projection").layout_by]) if is_laid_out else ""

    def _lasso_line(self, subject: Subject) -> str:
        if not len(self._lassoed):
            return text(
                f"Point at a row to see it, click for its {subject.noun}'s card, or drag to lasso rows."
            )
        return text(
            f"{count(len(self._lassoed), 'row')} in the lasso: view.selection() returns them.", css=""
        )

    def _card(self, subject: Subject) -> str:
        name = subject.candidate.name
        if not self._clicked or self._clicked[0] != name:
            return ""
        template, card = (
            environment().get_template("fragment.html"),
            cards(subject.results, name)[self._clicked[1]],
        )
        return template.render(part="clusters", cards=[card], noun=subject.noun)

    def _answer(self, request: dict[str, Any]) -> Answer | None:
        subject, kind = self._subject, request["kind"]
        with self._shared.notice:
            if subject is None or subject.results.projection is None:
                return None
            if kind == "scene":
                return self._scene(subject)
            if kind == "row":
                in_use = (self._across.value, self._up.value, self._colour.value)
                first = [key for key in in_use if key and isinstance(key, str)]
                return {"lines": columns.row_lines(subject, self._table, request["row"], first)}, []
            self._shared.act(partial(self._lasso if kind == "lasso" else self._click, subject, request), True)
            return {}, []
        return None

    def _click(self, subject: Subject, request: dict[str, Any]) -> None:
        code = request["code"] if "code" in request else int(subject.candidate.labels[request["row"]])
        self._clicked = None if code < 0 else (subject.candidate.name, code)

    def _lasso(self, subject: Subject, request: dict[str, Any]) -> None:
        """Among all rows, whether drawn or not, on the axes that the browser had."""
        self._lassoed = np.empty(0, int)
        if len(request["outline"]) > 2:
            points = np.column_stack([axis.places for axis in self._axes(subject, request["axes"])])
            self._lassoed = np.flatnonzero(Polygon(request["outline"]).contains_points(points))
        self._canvas.revision += 1

    def _axes(self, subject: Subject, keys: list[columns.Key]) -> list[columns.Axis]:
        results, axes = subject.results, []
        for side, key in zip("xy", keys, strict=True):
            if isinstance(key, str):
                feature = next((one for one in results.dataset.features if one.name == key), None)
                axes.append(columns.column_axis(self._table[key], side, feature))
                continue
            if key in columns.LAYOUT:
                axes.append(columns.Axis(self._layout(results)[:, key], _UNMARKED))
                continue
            if self._directions is None:
                self._directions = columns.directions(results)
            layout = {
                "title": {
                    "text": f"Direction {key + 1} ({results.of('projection').shares[key]:.0%} of the spread)"
                }
            }
            axes.append(columns.Axis(self._directions[:, key], layout | {"showticklabels": False}))
        return axes

    def _layout(self, results: Results) -> Floats:
        if self._laid_out is None:
            self._laid_out = whole_layout(results.dataset, results.of("projection"))
        return self._laid_out

    def _scene(self, subject: Subject) -> Answer:
        keys, labels = [self._across.value, self._up.value], subject.candidate.labels
        across, up = self._axes(subject, keys)
        shades, key = columns.colouring(subject, self._table.get(self._colour.value))
        rows = sample_rows(len(labels), MOST_POINTS, generator(0, "map"), labels[None])
        rows = rows[np.isfinite(across.places[rows] + up.places[rows])]
        drawn = count(len(labels), "row")
        scene = key | {
            "axes": keys,
            "xaxis": across.layout,
            "yaxis": up.layout,
            "note": drawn if len(rows) == len(labels) else f"{len(rows):,} of {drawn} drawn",
            "hasLasso": bool(len(self._lassoed)),
        }
        arrays = rows, across.places[rows], up.places[rows], shades[rows], np.isin(rows, self._lassoed)
        return scene, [array.astype("<f8").tobytes() for array in arrays]
