"""A candidate with its unreal boundaries merged, and how it joins results that were reached without it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Integers
from clusterreport.analyses.stability.resampling import StabilityResult
from clusterreport.analyses.verdict.recommendation import Recommendation
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.clustering.candidates import Candidate, Candidates, is_name
from clusterreport.clustering.search import repeats
from clusterreport.limits import COLOURS

SUFFIX = " merged"


def with_merged(candidates: Candidates, source: Candidate, merged_into: Integers) -> Candidates:
    """The merged partition comes last. A cluster keeps its largest part's label, or all parts' names."""
    name = source.name + SUFFIX
    while name in candidates.names:
        name += SUFFIX
    parts = _parts(source, merged_into)
    merged = Candidate(
        name,
        np.append(merged_into, -1).astype(source.labels.dtype)[source.labels],
        label_values=tuple(_label([source.values[code] for code in own]) for own in parts),
        merged_from=(*source.merged_from, source.name),
        parts=parts,
    )
    offered = [*candidates, merged]
    return replace(candidates, offered=tuple(offered), same_as=repeats(offered))


def _parts(source: Candidate, merged_into: Integers) -> tuple[tuple[int, ...], ...]:
    by_size = np.argsort(-source.sizes, kind="stable")
    return tuple(
        tuple(by_size[merged_into[by_size] == code].tolist()) for code in range(int(max(merged_into)) + 1)
    )


def _label(values: list[Any]) -> Any:
    return " + ".join(values) if all(map(is_name, values)) else values[0]


def carried_names(merged: Candidate, given: Mapping[int, str]) -> dict[int, str]:
    """The names that the analyst gave to the parts of each cluster."""
    names = (" + ".join(given[part] for part in own if part in given) for own in merged.parts)
    return {code: name for code, name in enumerate(names) if name}


def carried_colours(merged: Candidate, before: Sequence[int]) -> tuple[int, ...]:
    """Each cluster keeps its largest part's palette slot, unless that repeats a colour while one is free."""
    slots = [before[largest] for largest, *_ in merged.parts]
    for code in sorted(range(len(slots)), key=slots.__getitem__, reverse=True):
        colours = [slot % COLOURS for slot in slots]
        free = [colour for colour in range(COLOURS) if colour not in colours]
        if free and colours.count(colours[code]) > 1:
            slots[code] = free[0]
    return tuple(slots)


def _verdict(before: Verdict, again: Verdict) -> Verdict:
    table = _with_new_rows(before.table, again.table.assign(recommended=False, runner_up=False))
    return replace(before, table=table, doubts=again.doubts | before.doubts)


def _recommendation(before: Recommendation, again: Recommendation) -> Recommendation:
    return replace(before, table=_with_new_rows(before.table, again.table))


def _wins(before: StabilityResult, again: StabilityResult) -> StabilityResult:
    return replace(again, table=again.table.assign(wins=_with_new_rows(before.table, again.table)["wins"]))


def _with_new_rows(before: pd.DataFrame, again: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([before, again.drop(before.index)])


# A merge is made after seeing the evidence, so it gets its row in these results and leaves the rest standing.
STANDING: dict[str, Callable[[Any, Any], Any]] = {
    "verdict": _verdict,
    "recommendation": _recommendation,
    "stability": _wins,
}
