"""Where no clusters were found, one click shows the same data divided into segments."""

from typing import TYPE_CHECKING

import ipywidgets as w

from clusterreport.findings.subject import Subject
from clusterreport.widgets.markup import row, set_visible, text
from clusterreport.widgets.state import WidgetState

if TYPE_CHECKING:
    from clusterreport.widgets.explorer import Explorer


class SegmentOffer:
    """The segments are another session with a view of its own, so this one's names and choices stay."""

    def __init__(self, shared: WidgetState) -> None:
        self._shared, self.is_open = shared, False
        self.view: Explorer | None = None
        self._open = shared.button("segments", "Divide into segments", self._show, button_style="primary")
        back = shared.button("leave_segments", "Back to the first result", self._leave)
        self._offer = row(self._open, w.HTML(text("No clusters are needed for a useful division.")))
        self._way_back = row(back, w.HTML(text("In Python, these segments are session.segmented().")))
        self.box = w.VBox([self._offer, self._way_back])

    def draw(self, subject: Subject | None) -> None:
        is_offered = subject is not None and subject.has_structure is False and not subject.kind
        self._open.disabled = self._shared.worker.busy
        set_visible(self._offer, is_offered and not self.is_open)
        for part in self.box.children[1:]:
            set_visible(part, self.is_open)

    def _show(self) -> None:
        if self.view is None:
            self.view = self._shared.session.segmented().widget()
            self.box.children += (self.view,)
        self.is_open = True
        self.view.press("run")

    def _leave(self) -> None:
        self.is_open = False
