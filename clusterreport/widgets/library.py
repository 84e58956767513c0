"""Plotly's JavaScript, which the kernel sends to each page once."""

from functools import cache
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from plotly.offline import get_plotlyjs


class Library(AnyWidget):
    """Invisible. Plotly goes as a message, so it is not in the state that a notebook may save."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._send_plotly)
        self._send_plotly()  # unasked, since a kernel hears no request while it runs a cell

    def _send_plotly(self, *_: Any) -> None:
        self.send({}, [get_plotlyjs().encode()])


_kernels_library = cache(Library)


def open_library() -> Library:
    """The kernel's one. Opening it sets the page to work, whether or not it is displayed."""
    if _kernels_library().comm is None:  # a user may close all widgets
        _kernels_library.cache_clear()
    return _kernels_library()
