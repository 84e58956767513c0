"""One algorithm's partitions at successive k, for the indices that compare them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from clusterreport.clustering.candidates import Candidate
from clusterreport.indices.index import Index, Undefined, attempt

SUPPLIED = "supplied"
Place = tuple[str, int]  # a series and a k


def places(candidates: Sequence[Candidate]) -> list[Place | None]:
    """Where each candidate stands, or None. Labels made elsewhere form a series where their k is unique."""
    wanted = [
        (SUPPLIED, candidate.k)
        if candidate.algorithm is None
        else (candidate.algorithm, candidate.asked_k or 0)
        for candidate in candidates
    ]
    counts = Counter(wanted)
    return [place if place[1] and counts[place] == 1 else None for place in wanted]


@dataclass(slots=True)
class SeriesFit:
    """A partition in its series, with what one index's formula made of it."""

    k: int
    candidate: Candidate
    columns: int
    ingredient: Any
    series: dict[int, SeriesFit]
    offered: bool  # not only fitted as a step

    @property
    def n(self) -> int:
        return sum(self.candidate.sizes.tolist())

    @property
    def value(self) -> Any:
        if isinstance(self.ingredient, Undefined):
            raise self.ingredient
        return self.ingredient

    @property
    def above(self) -> SeriesFit:
        return self._at(self.k + 1)

    @property
    def below(self) -> SeriesFit:
        return self._at(self.k - 1)

    @property
    def top(self) -> SeriesFit:
        return self.series[max(k for k, rung in self.series.items() if rung.offered)]

    def _at(self, k: int) -> SeriesFit:
        if k not in self.series:
            raise Undefined(f"it needs the same algorithm's partition into {k} clusters")
        other = self.series[k]
        labels, others = self.candidate.labels, other.candidate.labels
        if min(self.n, other.n) < len(labels) and not np.array_equal(labels < 0, others < 0):
            raise Undefined(f"the partition into {k} clusters calls other rows noise")
        return other


class SeriesValues(NamedTuple):
    """A stepwise index along one series, from k = 1."""

    values: dict[int, float | Undefined]
    stop: int | None  # the first k at which its stopping rule holds


def along_series(index: Index, series: dict[int, SeriesFit]) -> SeriesValues:
    assert index.step
    values = {k: attempt(index.step, series[k]) for k in sorted(series)}
    defined = (k for k, value in values.items() if not isinstance(value, Undefined))
    return SeriesValues(
        values, next((k for k in defined if index.stop and index.stop(series[k], values[k])), None)
    )
