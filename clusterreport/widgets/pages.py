"""A tab is a few pages, of which only the open one is ever drawn."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as w

from clusterreport import report
from clusterreport._util.text import short
from clusterreport.findings import overview
from clusterreport.findings.subject import Subject
from clusterreport.report.environment import environment
from clusterreport.report.evidence_tables import TableMaker
from clusterreport.report.sections import EVIDENCE
from clusterreport.report.tables import Table
from clusterreport.widgets.markup import badge, block, row, set_visible
from clusterreport.widgets.state import WidgetState


class Panel(w.HTML):
    """HTML that follows the selected candidate."""

    def __init__(self, render: Callable[[Subject], str]) -> None:
        super().__init__()
        self.render = render


class Tab(w.VBox):
    """`pages` gives each page's widgets, or none to place a page that the report's sections declare.

    `prepare` brings the controls up to date before a page is drawn. Every page opens with the verdict in
    a line, but for the one named by `has_verdict`, which gives it in full.
    """

    def __init__(
        self,
        shared: WidgetState,
        title: str,
        pages: dict[str, list[w.Widget]],
        prepare: Callable[[Subject], None] | None = None,
        has_verdict: str = "",
    ) -> None:
        self.title, self._prepare = title, prepare
        declared = {
            label: [beside(chart(shared, name), fragment(outline.name))]
            for outline in EVIDENCE
            if outline.tab == title
            for label, name in outline.pages
        }
        pages = pages | declared
        line = Panel(_verdict_line).add_class("crw-verdict")
        self._pages = {
            label: w.VBox(widgets if label == has_verdict else [line, *widgets]).add_class("crw-page")
            for label, widgets in pages.items()
        }
        self.picker = shared.watch(f"{title.lower()}_page", w.ToggleButtons(options=list(pages)))
        set_visible(self.picker, len(pages) > 1)
        super().__init__([self.picker])

    def draw(self, subject: Subject) -> None:
        if self._prepare:
            self._prepare(subject)
        page = self._pages[self.picker.value]
        # After an error, what is left of the last view must not pass for this one.
        contents = dict.fromkeys(_panels(page), "")
        try:
            for panel in contents:
                contents[panel] = panel.render(subject)
        finally:
            for panel, html in contents.items():
                panel.value = html
            self.children = (self.picker, page)


def _verdict_line(subject: Subject) -> str:
    """Page one's headline and its last answer, which is how sure that is."""
    seen = overview(subject.results, subject.candidate.name)
    sureness = "".join(
        f"<span>{escape(one.question)} {badge(one.status, one.answer)}</span>" for one in seen.answers[-1:]
    )
    return block(f'<p class="cr-{seen.status}"><b>{escape(seen.headline)}</b> {sureness}</p>')


def _panels(widget: w.Widget) -> list[Panel]:
    if isinstance(widget, Panel):
        return [widget]
    return [panel for child in getattr(widget, "children", ()) for panel in _panels(child)]


def chart(shared: WidgetState, name: str, options: Callable[[], dict[str, Any]] = dict) -> Panel:
    return Panel(
        lambda subject: shared.pictures.html(name, subject.results, subject.candidate.name, **options())
    ).add_class("crw-chart")


def on_request(shared: WidgetState, analysis: str, control: str, label: str) -> w.Widget:
    """A button that makes an analysis of the candidate on show, for as long as there is none."""

    def start() -> None:
        name = shared.controls["candidate"].value
        shared.in_background(f"{label} for {short(name)}", lambda: getattr(shared.session, analysis)(name))

    def show_if_missing(subject: Subject) -> str:
        set_visible(button, subject.results.of(analysis, subject.candidate.name) is None)
        return ""

    button = shared.button(control, label, start, button_style="primary")
    return row(button, Panel(show_if_missing))


def fragment(name: str) -> Panel:
    return Panel(lambda subject: report.fragment(name, subject.results, subject.candidate.name))


def segment_page(shared: WidgetState) -> list[w.Widget]:
    return [
        fragment("segments"),
        *([chart(shared, "segment_value")] if shared.session.dataset.amounts else []),
    ]


def tables(*makers: TableMaker) -> Panel:
    return Panel(lambda subject: tables_html(*(make(subject) for make in makers)))


def tables_html(*made: Table | None) -> str:
    template = environment().get_template("fragment.html")
    return "".join(template.render(part="table", table=table) for table in made if table)


def beside(main: w.Widget, *aside: w.Widget) -> w.HBox:
    """A chart with its findings or controls to the right, or below in a narrow window."""
    return row(main, w.VBox(aside).add_class("crw-aside"), css="crw-beside")


def candidate_options(subject: Subject) -> list[tuple[str, str]]:
    """Labels and names: the recommendation, its runners-up, then the others in the order tried."""
    roles, candidates = subject.roles, subject.candidates
    repeats = {name: f"same as {short(original)}" for name, original in candidates.same_as.items()}
    options = []
    for name in dict.fromkeys([*roles, *candidates.names]):
        remarks = roles.get(name) or repeats.get(name), "not eligible" if name in subject.ineligible else ""
        role = ", ".join(filter(None, remarks))
        options.append((f"{name} ({role})" if role else name, name))
    return options
