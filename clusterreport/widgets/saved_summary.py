"""The static summary in a cell's output, which is what a notebook shows once its kernel is gone."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from anywidget import AnyWidget
from IPython.display import DisplayHandle
from traitlets import Dict, Unicode

if TYPE_CHECKING:
    from clusterreport.session import ValidationSession

# A widget that has no kernel: JupyterLab's bare "model not found", or the form from saved widget state.
_DEAD_WIDGET = (
    ".jp-OutputArea-child:has(.crw-static) + * .jp-OutputArea-output.jupyter-widgets:not(:has(*)) "
    "{ visibility: hidden; } .crw-summarised.jupyter-widgets-disconnected { display: none !important; }"
)


class SavedSummary(AnyWidget):
    """An output of its own, since a reopened notebook ignores a fallback inside the widget's.

    A reloaded page forgets which output a display handle means, so this invisible widget rewrites it too.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    token = Unicode().tag(sync=True)  # a CSS class of the summary and of its widget
    bundle = Dict().tag(sync=True)

    def __init__(self, session: ValidationSession, render: Callable[[], str]) -> None:
        super().__init__(token=f"crw-{secrets.token_hex(4)}")
        self._session, self._render, self._output = session, render, DisplayHandle()
        self._write(self._output.display)

    @property
    def hiding_style(self) -> str:
        """For the widget to carry. It holds only while that has a kernel."""
        live = f".crw.{self.token}:not(.jupyter-widgets-disconnected)"
        return f"<style>body:has({live}) .crw-static.{self.token} {{ display: none; }}</style>"

    def update(self) -> None:
        if self._session.results() is not self._shown:
            self._write(self._output.update)

    def _write(self, send: Callable[..., None]) -> None:
        self._shown = self._session.results()
        inside = f"<style>{_DEAD_WIDGET}</style>{self._render()}"
        self.bundle = {
            "text/html": f'<div class="crw-static {self.token}">{inside}</div>',
            "text/plain": repr(self._session),
        }
        send(self.bundle, raw=True)
