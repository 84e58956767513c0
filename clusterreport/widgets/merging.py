"""The buttons that merge the clusters with no real boundary between them, and take that back."""

from collections.abc import Callable

from clusterreport._util.text import short
from clusterreport.findings.subject import Subject
from clusterreport.widgets.markup import set_visible
from clusterreport.widgets.state import WidgetState


class MergeButtons:
    """`show` puts a candidate on show."""

    def __init__(self, shared: WidgetState, show: Callable[[str], None]) -> None:
        self._shared, self._show = shared, show
        self._chosen_before: dict[str, str | None] = {}  # by merged candidate
        self.merge = shared.button("merge", "Merge", self._merge, layout={"width": "auto"})
        self.merge.tooltip = "Join the groups that no real boundary parts, and report on the result"
        self.undo = shared.button("undo_merge", "Undo merge", self._undo)

    def draw(self, subject: Subject | None) -> None:
        tested = subject.boundaries if subject and subject.results.verdict else None
        before, after = (len(tested.merged_into), len(set(tested.merged_into))) if tested else (0, 0)
        self.merge.description = f"Merge {before} into {after}"
        self.merge.disabled = self.undo.disabled = self._shared.worker.busy
        set_visible(self.merge, after < before)
        set_visible(self.undo, bool(subject and subject.candidate.merged_from))

    def _merge(self) -> None:
        session, name = self._shared.session, self._shared.controls["candidate"].value

        def merge() -> None:
            if (merged := session.merge(name)) != name:
                self._chosen_before[merged] = session.results().choices.candidate
                session.choose(merged)
                self._show(merged)

        self._shared.in_background(f"Merging {short(name)}", merge)

    def _undo(self) -> None:
        """The merged candidate stays on offer, so merging again is instant."""
        session, name = self._shared.session, self._shared.controls["candidate"].value
        for source in session.candidates()[name].merged_from[-1:]:
            if session.results().choices.candidate == name:
                usual = None if source == session.verdict().best else source
                before = self._chosen_before.get(name, usual)
                session.choose(usual if before == name else before)
            self._show(source)
