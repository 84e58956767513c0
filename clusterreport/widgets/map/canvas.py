"""The map's half in the browser, and the messages between the two."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Int

Answer = tuple[dict[str, Any], list[bytes]]


class Canvas(AnyWidget):
    """The browser asks for the rows, so they are not in the state that a notebook may save."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    revision = Int().tag(sync=True)  # a change makes the browser ask for the scene again

    def __init__(self, answer: Callable[[dict[str, Any]], Answer | None]) -> None:
        super().__init__()
        self._answer = answer
        self.on_msg(self._reply)

    def _reply(self, _: Any, request: dict[str, Any], _buffers: Any) -> None:
        content, buffers = self._answer(request) or ({"failed": True}, [])
        self.send(content | {"id": request["id"]}, buffers)
