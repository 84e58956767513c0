"""What the tabs share: the session, the controls by name, and the ways to act on them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import RLock
from types import TracebackType
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import ipywidgets as w
from IPython import get_ipython

from clusterreport.errors import Cancelled, InputError, NotApplicable
from clusterreport.findings.subject import Subject
from clusterreport.widgets.markup import button, set_visible, status
from clusterreport.widgets.pictures import Pictures
from clusterreport.widgets.private_rcparams import private_rcparams
from clusterreport.widgets.worker import Worker

if TYPE_CHECKING:
    from clusterreport.session import ValidationSession


class _Views:
    """All views of one session, and what they have in common."""

    def __init__(self, session: ValidationSession) -> None:
        self.members: list[WidgetState] = []
        self.pictures, self.worker = Pictures(), Worker(session.runner)
        self.lock = RLock()  # the worker redraws too

    def catch_up(self) -> None:
        for view in list(self.members):
            if view.is_stale:
                view.redraw()


_VIEWS: WeakValueDictionary[int, _Views] = WeakValueDictionary()  # by the session's id


def _after_a_cell(_: Any) -> None:
    for views in list(_VIEWS.values()):
        views.catch_up()


class WidgetState:
    def __init__(self, session: ValidationSession, draw: Callable[[], None]) -> None:
        self.session, self.notice = session, Notice()
        self._views = _VIEWS[id(session)] = _VIEWS.get(id(session)) or _Views(session)
        self.pictures, self.worker, self.lock = self._views.pictures, self._views.worker, self._views.lock
        self.controls: dict[str, w.Widget] = {}
        self._draw, self._watching, self._drawn = draw, True, self._moment()

    def open(self) -> None:
        """Draw, and from now on follow what other views and the notebook's cells do to the session."""
        self._views.members.append(self)
        if shell := get_ipython():
            shell.events.register("post_run_cell", _after_a_cell)  # IPython keeps it only once
        self.redraw()

    @property
    def is_stale(self) -> bool:
        return self._drawn != self._moment()

    def _moment(self) -> tuple:
        return self.session.results(), self.worker.busy

    def subject(self, candidate: str) -> Subject:
        with suppress(NotApplicable):
            self.session.profiles(candidate)  # they name the clusters, on every tab
            self.session.segments(candidate)
        if self.session.results().verdict is not None:
            with suppress(NotApplicable):
                if not self.worker.busy:
                    self.session.cover(candidate)
                self.session.boundaries(candidate)  # the summary and the cards name the doubtful ones
                self.session.resolutions(candidate)
        results = self.session.results()
        # While a run goes on, these may not have reached this candidate yet.
        unreached = [
            name for name in ("verdict", "hard") if candidate in getattr(results.of(name), "left_out", ())
        ]
        subject = Subject.of(results.updated(**dict.fromkeys(unreached)) if unreached else results, candidate)
        assert subject is not None
        return subject

    def watch(
        self,
        name: str,
        control: Any,
        changed: Callable[[Any], None] = lambda value: None,
        trait: str = "value",
    ) -> Any:
        """When the user changes this control, give `changed` the new value, and redraw."""
        self.controls[name] = control
        # Text is sent when a click elsewhere begins. Closing the notice then would move that click's target.
        is_text = isinstance(control, w.Text | w.Textarea)
        control.observe(lambda change: self.act(partial(changed, change.new), keep_room=is_text), trait)
        return control

    def button(self, name: str, label: str, action: Callable[[], None], **options: Any) -> w.Button:
        self.controls[name] = button(label, lambda: self.act(action), **options)
        return self.controls[name]

    def act(self, action: Callable[[], None], keep_room: bool = False) -> None:
        with self.lock:
            if not self._watching:  # the control was set by the redraw, not by the user
                return
            self.notice.clear(keep_room)
            with self.notice:
                action()
            self.redraw()
            self._views.catch_up()

    def in_background(self, title: str, job: Callable[[], Any], written: str = "") -> None:
        """Every view hears how it ended, since the one that started it may be gone from the page by then."""

        def guarded() -> None:
            with self.notice:
                try:
                    job()
                except Exception as error:
                    for notice in self._notices():
                        notice.show(error)
                    raise
                for notice in self._notices() if written else ():
                    notice.say("passed", "Written", written)

        self.worker.start(title, guarded, self._after_work)

    def _notices(self) -> list[Notice]:
        return [view.notice for view in self._views.members]

    def show_progress(self) -> None:
        """From work in the background: bring every view up to date with its results so far."""
        self._views.catch_up()

    def _after_work(self) -> None:
        self.redraw()  # a tab may hold the outcome itself, where the session's results are as before
        self._views.catch_up()

    def redraw(self) -> None:
        with self.notice, self._unwatched(), private_rcparams():
            self._drawn = self._moment()
            self._draw()

    @contextmanager
    def together(self) -> Iterator[None]:
        """One redraw for several changes of view."""
        with self._unwatched():
            yield
        self.act(lambda: None)

    @contextmanager
    def _unwatched(self) -> Iterator[None]:
        with self.lock:
            self._watching = False
            try:
                yield
            finally:
                self._watching = True


class Notice:
    """As a context, it shows whatever is raised: Jupyter would put a callback's error in a hidden log."""

    def __init__(self) -> None:
        self.box = w.HTML().add_class("crw-notice")
        self.clear()

    def say(self, kind: str, word: str, message: str) -> None:
        self.message, self.box.value = message, status(kind, word, message)
        self.box.layout.visibility = None
        set_visible(self.box, True)

    def clear(self, keep_room: bool = False) -> None:
        self.error: BaseException | None = None
        self.message, self.box.layout.visibility = "", "hidden"
        if not keep_room:
            set_visible(self.box, False)

    def show(self, error: BaseException) -> bool:
        """Returns False for a fault, whose traceback is worth having."""
        if isinstance(error, Cancelled):
            self.say("note", "Cancelled", f"{error}. The analyses that had finished are kept.")
            return True
        is_foreseen = isinstance(error, InputError | OSError)
        self.say("failed", "Error", str(error) if is_foreseen else f"{type(error).__name__}: {error}")
        self.error = error
        return is_foreseen

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> bool:
        return error is None or self.show(error)
