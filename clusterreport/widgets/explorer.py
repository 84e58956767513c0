"""The widget: a header, and tabs that follow its candidate."""

from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Self

import ipywidgets as w
import pandas as pd
from IPython.display import display

from clusterreport import report
from clusterreport._util.text import short
from clusterreport.errors import InputError, NotApplicable, unknown
from clusterreport.findings import findings
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import count
from clusterreport.report import record
from clusterreport.state import Results
from clusterreport.widgets.folder import Folder
from clusterreport.widgets.map import LiveMap
from clusterreport.widgets.markup import (
    caption,
    dropdown,
    folded,
    row,
    set_options,
    set_visible,
    status,
    text,
)
from clusterreport.widgets.merging import MergeButtons
from clusterreport.widgets.pages import candidate_options, tables_html
from clusterreport.widgets.saved_summary import SavedSummary
from clusterreport.widgets.segment_offer import SegmentOffer
from clusterreport.widgets.state import WidgetState
from clusterreport.widgets.tabs import tab_makers

if TYPE_CHECKING:
    from clusterreport.session import ValidationSession

_BEFORE_A_RUN = (
    "Run tests whether the data has clusters, compares the candidate partitions and describes the best one. "
    "First check that these are the rows and columns that you meant."
)


class Explorer(w.VBox):
    """A session's results in tabs that follow one candidate. Python can work it as a user would."""

    def __init__(self, session: ValidationSession) -> None:
        self.after_redraw: Callable[[], None] = lambda: None
        self._shared = shared = WidgetState(session, self._draw)
        self._header, self._intro, self._map = Header(shared), w.HTML(), LiveMap(shared)
        self._offer = SegmentOffer(shared)
        self._folder = Folder(tab_makers(shared, self._map))
        shared.watch("tab", self._folder, trait="selected_index")
        shared.controls["cancel"] = shared.worker.cancel_button
        rules = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
        style = w.HTML(f"{report.fragment_style()}<style>{rules}</style>", layout={"display": "none"})
        super().__init__(
            [
                style,
                self._header.box,
                shared.worker.box,
                shared.notice.box,
                self._offer.box,
                self._intro,
                self._folder,
            ]
        )
        self.add_class("crw")
        shared.open()

    @property
    def controls(self) -> dict[str, w.Widget]:
        """Those of every tab, whether or not it has been opened."""
        with self._shared.lock:
            self._folder.make_all()
        return self._shared.controls

    def go(self, tab: str, page: str | None = None) -> Self:
        """Go to a tab, and to one of its pages, by their titles."""
        titles = self._folder.titles
        if tab not in titles:
            raise unknown("tab", tab, titles)
        with self._shared.together():
            self._folder.selected_index = titles.index(tab)
            if page is not None:
                _assign(self._folder.tab(tab).picker, "page", page)
        return self

    def set(self, **values: Any) -> Self:
        """Set controls by name, in order."""
        for name, value in values.items():
            _assign(self._control(name, w.ValueWidget), name, value)
        return self

    def press(self, name: str) -> Self:
        """Press a button. What it starts goes on in the background: see `wait`."""
        self._control(name, w.Button).click()
        return self

    def wait(self) -> Self:
        """Block until the work that a button started has ended. An error on show is raised, once."""
        self._shared.worker.wait()
        if self._offer.view is not None:
            self._offer.view.wait()
        error, self._shared.notice.error = self._shared.notice.error, None
        if error is not None:
            raise error
        return self

    @property
    def message(self) -> str:
        """The line above the tabs, as plain text: what went wrong, or what was done."""
        return self._shared.notice.message

    def borderline(self) -> pd.DataFrame:
        """The borderline rows of the candidate on show."""
        return self._shared.session.borderline(self._shared.controls["candidate"].value)

    def selection(self) -> pd.DataFrame:
        """The rows in the map's lasso, on the input's index, with their cluster in the candidate on show."""
        if (name := self._shared.controls["candidate"].value) is None:
            raise InputError("There is no map to select from yet. Run the session first.")
        return self._map.selection(self._shared.subject(name))

    def static_summary(self) -> str:
        """HTML that needs no kernel, and holds no rows."""
        results = self._shared.session.results()
        html = report.fragment_style() + report.fragment("summary", results)
        if results.verdict is None:
            return html + tables_html(*record.tables(results)[:1])
        if results.verdict.kind:
            html += report.fragment("segments", results)
        return html + self._shared.pictures.html("projection", results, results.selected.name, axes=(0, 1))

    def _draw(self) -> None:
        subject = self._header.draw()
        self._offer.draw(subject)
        set_visible(self._header.box, not self._offer.is_open)
        set_visible(self._intro, subject is None and not self._offer.is_open)
        set_visible(self._folder, subject is not None and not self._offer.is_open)
        if subject:
            self._folder.draw(subject)
        else:
            self._intro.value = _before_a_run(self._shared.session.results(), self._shared.worker.busy)
        self.after_redraw()

    def _control(self, name: str, kind: type) -> Any:
        if isinstance(made := self._shared.controls.get(name), kind):
            return made
        allowed = [known for known, control in self.controls.items() if isinstance(control, kind)]
        if name not in allowed:
            raise unknown("button" if kind is w.Button else "control", name, allowed)
        return self.controls[name]

    def __repr__(self) -> str:
        return "Run this cell in Jupyter for the interactive view."


def _before_a_run(results: Results, is_running: bool) -> str:
    cautions = (
        status("caution", "Caution", f"{finding.statement} {finding.meaning}")
        for finding in findings(results)
        if finding.status == "caution"
    )
    return (
        (caption("Running", "") if is_running else caption("Not run yet", _BEFORE_A_RUN))
        + "".join(cautions)
        + tables_html(*record.tables(results))
        + folded("Settings", text(record.settings_text(results)))
    )


def _assign(control: Any, name: str, value: Any) -> None:
    if hasattr(control, "options"):
        allowed = [option[1] if isinstance(option, tuple) else option for option in control.options]
        if not allowed:
            raise InputError(f"There is no {name} to choose yet. Run the session and open its tab first.")
        if value not in allowed:
            raise unknown(name, value, allowed)
    control.value = value


def show(session: ValidationSession) -> None:
    """A static summary, then the widget, which hides the summary and keeps it up to date while it lives."""
    explorer = Explorer(session)
    summary = SavedSummary(session, lambda: explorer.static_summary() + text(repr(explorer), css="cr-aside"))
    explorer.children += (w.Box([summary, w.HTML(summary.hiding_style)], layout={"display": "none"}),)
    explorer.after_redraw = summary.update
    display(explorer.add_class("crw-summarised").add_class(summary.token))


class Header:
    def __init__(self, shared: WidgetState) -> None:
        self._shared = shared
        self._viewed: str | None = None  # until the user picks one, follow the session
        self._chosen: str | None = None
        self._candidate = shared.watch("candidate", dropdown("Candidate"), self._view)
        self._run = shared.button(
            "run", "Run", lambda: shared.in_background("Starting", self._run_all), button_style="primary"
        )
        self._choose = shared.button("choose", "Use for the report", self._use)
        self._merging = MergeButtons(shared, self._show)
        merging = self._merging.merge, self._merging.undo
        self._role, self._data = w.HTML(), w.HTML().add_class("crw-data")
        self.box = row(self._run, self._candidate, self._choose, *merging, self._role, self._data)

    def draw(self) -> Subject | None:
        """Returns what the tabs should show, if there are candidates yet."""
        results = self._shared.session.results()
        notes, subject = results.dataset.notes, self._subject(results)
        self._data.value = text(f"{short(notes.source)}, {count(notes.n_rows, 'row')}")
        self._run.description = "Run the rest" if subject else "Run"
        set_visible(self._run, bool(results.pending))
        self._run.disabled = self._shared.worker.busy
        set_visible(self._candidate, subject is not None)
        if subject:
            set_options(self._candidate, candidate_options(subject), subject.candidate.name)
        has_verdict = subject is not None and results.verdict is not None
        is_reported = has_verdict and self._candidate.value == results.selected.name
        set_visible(self._choose, has_verdict and not is_reported)
        self._merging.draw(subject)
        self._role.value = status("note", "In the report", "") if is_reported else ""
        return subject

    def _subject(self, results: Results) -> Subject | None:
        if not results.candidates:
            return None
        if results.choices.candidate != self._chosen:  # a new choice comes on show, wherever it was made
            self._chosen, self._viewed = results.choices.candidate, None
        usual = results.name_of(None) or results.candidates.names[0]
        return self._shared.subject(self._viewed or usual)

    def _run_all(self) -> None:
        """The verdict shows as soon as it is known, and the rest fills in."""
        session = self._shared.session
        with suppress(NotApplicable):  # the run says why
            session.verdict()
        self._shared.show_progress()
        session.run()
        self._shared.show_progress()
        session.cover()

    def _view(self, name: str) -> None:
        self._viewed = name

    def _show(self, name: str) -> None:
        """Whatever has just been chosen for the report."""
        self._chosen, self._viewed = self._shared.session.results().choices.candidate, name

    def _use(self) -> None:
        session, name = self._shared.session, self._candidate.value
        verdict = session.results().verdict
        session.choose(None if verdict and name == verdict.best else name)
