"""What an index is."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from clusterreport.errors import InputError


class Undefined(Exception):
    """An index has no value here. The message is the reason shown to the user."""


@dataclass(frozen=True)
class Index:
    """An entry of the registry.

    `formula` takes the `Summaries` of several partitions and gives a value, or an `Undefined`, for each.
    A stepwise index gets from it only an ingredient, which `step` compares with the neighbouring fits'.

    `rule` chooses k: "best" value, "elbow" (the gain falls off most), "jump" (the largest gain), the
    "first" k at which `stop` holds, or the one "before" that.
    """

    name: str
    title: str
    direction: str  # "max" or "min": which values speak for a partition
    formula: Callable[[Any], Any]
    needs: tuple[str, ...]  # of: centroids, memberships, pairs, linkages, neighbours, matrix, function
    family: str  # indices built on one idea share one vote
    source: str = ""
    definition: str = ""
    range: tuple[float, float] = (0, inf)
    rule: str = "best"
    r_names: tuple[str, ...] = ()  # as package::name
    smooth: bool = False  # an average over pairs, so that a sample estimates it without bias to speak of
    step: Callable[[Any], Any] | None = None
    stop: Callable[[Any, float], bool] | None = None

    @property
    def larger_is_better(self) -> bool:
        return self.direction == "max"

    @property
    def stepwise(self) -> bool:
        """Whether it compares a partition with the same algorithm's at other k."""
        return self.step is not None

    @classmethod
    def custom(cls, function: Callable[[Any, Any], float], direction: str, name: str | None = None) -> Index:
        """The user's `function(X, labels)` as an index. It gets the scaled rows that are not noise."""
        if not callable(function) or direction not in ("max", "min"):
            raise InputError(
                f"An index of your own is a function f(X, labels) and 'max' or 'min', not {function!r} "
                f"and {direction!r}. Write indices={{'mine': (f, 'max')}}."
            )
        name = name or str(getattr(function, "__name__", "custom"))
        return cls(name, name, direction, _Own(function), ("function",), name, range=(-inf, inf))

    def __repr__(self) -> str:
        return f"Index({self.name!r}, {self.direction!r})"


@dataclass(frozen=True)
class _Own:
    function: Callable[[Any, Any], float]

    def __call__(self, summaries: Any) -> list[float | Undefined]:
        return [self._value(summaries.space, labels) for labels in summaries.partitions.labels]

    def _value(self, space: Any, labels: Any) -> float | Undefined:
        # `take` copies, so a function that writes to its arguments harms nothing.
        rows = (labels >= 0).nonzero()[0]
        try:
            return float(self.function(space.take(rows).points, labels[rows].astype(int)))
        except Exception as error:
            return Undefined(f"the function raised {type(error).__name__}: {error}")


def attempt(function: Callable[[Any], Any], argument: Any) -> Any:
    """The function's value, or the `Undefined` that it raised."""
    try:
        return function(argument)
    except Undefined as reason:
        return reason.with_traceback(None)
