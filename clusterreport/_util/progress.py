"""A progress bar for each step that takes a while."""

import sys
from typing import Any

from tqdm import tqdm

from clusterreport._util.notebook import is_interactive_notebook
from clusterreport._util.numeric import announce_compilation

_DELAY = 1.0  # seconds


class ProgressBars:
    def __init__(self) -> None:
        self._bar: Any = None
        announce_compilation()

    def __call__(self, step: str, done: int, total: int) -> None:
        if done == 0:
            self._close()
            # A notebook would keep an empty red box for what went to standard error.
            stream = sys.stdout if is_interactive_notebook() else sys.stderr
            self._bar = tqdm(desc=step, total=total, delay=_DELAY, leave=False, file=stream)
        elif self._bar is not None:
            self._bar.update(done - self._bar.n)
        if done == total:
            self._close()

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None
