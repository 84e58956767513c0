"""A verdict whose table is finished when someone reads it."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import pandas as pd

from clusterreport.analyses.verdict.verdict import Verdict

_PER_CANDIDATE = ("table", "doubts")


class VerdictOnDemand(Verdict):
    """`known` has the answer. `finished` draws for the candidates that it left out, and changes no answer."""

    _known: Verdict
    _finished: Callable[[], Verdict]

    def __init__(self, known: Verdict, finished: Callable[[], Verdict]) -> None:
        answer = {
            one.name: getattr(known, one.name) for one in fields(known) if one.name not in _PER_CANDIDATE
        }
        vars(self).update(answer, left_out=(), _known=known, _finished=finished)

    def __getattr__(self, name: str) -> Any:
        if name not in _PER_CANDIDATE:
            raise AttributeError(f"'Verdict' object has no attribute {name!r}")
        return getattr(self._finished(), name)

    def __reduce__(self) -> Any:
        finished = self._finished()
        return Verdict, tuple(getattr(finished, one.name) for one in fields(finished))

    @property
    def ineligible(self) -> list[str]:
        return self._known.ineligible

    @property
    def _shown(self) -> pd.DataFrame:
        return self._known._shown

    def plot(self, ax: Any = None, **options: Any) -> Any:
        return self._known.plot(ax, **options)
