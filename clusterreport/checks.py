"""Conditions that a run must meet, judged on results that are already known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from math import isnan
from numbers import Integral, Real
from typing import Any

import pandas as pd

from clusterreport._util.keys import key
from clusterreport.analyses.base import Result
from clusterreport.analyses.soft.bands import BANDS, silhouette_band
from clusterreport.analyses.stability.resampling import JACCARD_BANDS
from clusterreport.analyses.verdict.verdict import SURENESS
from clusterreport.clustering.candidates import Candidate
from clusterreport.errors import InputError, unknown
from clusterreport.remarks import Remark, words_of
from clusterreport.settings import as_list
from clusterreport.state import Results

PASSED, FAILED, NOT_CHECKED = "passed", "failed", "not checked"
AGAINST_EARLIER = ("agreement", "unchanged")
_OF_THE_DATA = ("structure", "unchanged")
NO_EARLIER_RUN = Remark("no_earlier_run")

# The lowest band of each is left out: nothing could fail it.
_BANDS = {"silhouette": BANDS[1:], "stability": tuple(JACCARD_BANDS)[1:], "sureness": SURENESS[1:]}


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """The checks that can be asked for. All but `structure` and `unchanged` judge one partition."""

    structure: Any = key(None, "switch", "the data has clusters", example=True)
    supported: Any = key(None, "switch", "the partition itself beats the null", example=True)
    sureness: Any = key(None, "bound", "the partition's sureness is at least this", example="moderate")
    k: Any = key(None, "range", "the number of clusters is one of these", example="3-5")
    silhouette: Any = key(
        None, "bound", "the mean Silhouette reaches this band or number", example="reasonable"
    )
    stability: Any = key(
        None, "bound", "every cluster's mean Jaccard reaches this band or number", example="stable"
    )
    agreement: Any = key(
        None, "number", "the adjusted Rand index with the last run reaches this", example=0.8
    )
    unchanged: Any = key(
        None, "switch", "the data differs from the last run's by no more than chance", example=True
    )


_FORMS = {check.name: check.metadata["form"] for check in fields(Bounds)}


def plain_bounds(given: Mapping[str, Any]) -> dict[str, Any]:
    """The checks that are on, as plain values. None or False turns one off."""
    for name in given:
        if name not in _FORMS:
            raise unknown("check", name, _FORMS)
    asked = [name for name in _FORMS if given.get(name) is not None and given[name] is not False]
    return {name: _plain(name, given[name]) for name in asked}


def _plain(name: str, bound: Any) -> Any:
    if _FORMS[name] == "switch":
        if bound is not True:
            raise InputError(f"The check {name} is {bound!r}. Give true, or leave it out.")
        return True
    if _FORMS[name] == "range":
        counts = as_list(bound)
        if not counts or not all(isinstance(k, Integral) and k is not True and int(k) > 0 for k in counts):
            raise InputError(f"The check k is {bound!r}. Give one or more whole numbers from 1.")
        return sorted(set(map(int, counts)))
    if name in _BANDS and (isinstance(bound, str) or name == "sureness"):
        if bound not in _BANDS[name]:
            raise unknown(f"{name} band", bound, _BANDS[name])
        return bound
    if not isinstance(bound, Real) or bound is True or not 0 < float(bound) <= 1:
        bands = f", or one of: {', '.join(_BANDS[name])}" if name in _BANDS else ""
        raise InputError(f"The check {name} is {bound!r}. Give a number above 0 and up to 1{bands}.")
    return float(bound)


@dataclass(frozen=True)
class Check:
    name: str
    bound: Any
    status: str
    value: float | str | None = None  # what was measured; for a test, its p-value
    reason: Remark | None = None  # why it was not checked
    partition: str | None = None  # the user's labels, if they were judged and another candidate is reported


@dataclass(frozen=True, repr=False, eq=False)
class CheckResults(Result):
    checks: tuple[Check, ...]

    @property
    def table(self) -> pd.DataFrame:
        """By check: bound, status ("passed", "failed" or "not checked"), value, reason and partition."""
        columns = [part.name for part in fields(Check)]
        records = [vars(check) | {"reason": words_of(check.reason)} for check in self.checks]
        return pd.DataFrame(records, columns=columns).set_index("name")

    @property
    def unmet(self) -> list[str]:
        """Checks that failed or could not be made, other than for want of an earlier run."""
        return [one.name for one in self.checks if one.status != PASSED and one.reason != NO_EARLIER_RUN]


class _Unknown(Exception):
    """Its argument is the remark on why a check cannot be judged."""


def needs(bounds: Mapping[str, Any]) -> list[str]:
    """The analyses that these checks read."""
    return (["verdict"] if bounds else []) + (["soft"] if "silhouette" in bounds else [])


def judge(results: Results) -> CheckResults:
    """Afresh each time, so that checks follow the selected candidate and the comparison."""
    checks = []
    for name, bound in results.choices.checks.items():
        try:
            _known(results, "verdict")
            holds, value = _JUDGES[name](bound, results)
            other = None if name in _OF_THE_DATA else _unreported(results)
            checks.append(Check(name, bound, PASSED if holds else FAILED, value, partition=other))
        except _Unknown as why:
            checks.append(Check(name, bound, NOT_CHECKED, reason=why.args[0]))
    return CheckResults(tuple(checks))


def _known(results: Results, analysis: str) -> Any:
    result = getattr(results, analysis)
    if result is None and analysis in results.skipped:
        raise _Unknown(Remark("verbatim", (results.skipped[analysis],)))
    if result is None:
        raise _Unknown(NO_EARLIER_RUN if analysis == "comparison" else Remark("not_run", (analysis,)))
    return result


def _tested(results: Results) -> Any:
    verdict = _known(results, "verdict")
    if verdict.has_structure is None:
        raise _Unknown(verdict.obstacle)
    return verdict


def _judged(results: Results) -> Candidate:
    """Whoever supplies labels is checking those, so a fitted candidate stands in only if it was chosen."""
    selected, candidates = results.selected, _known(results, "candidates")
    supplied = [] if results.dataset.notes.stored_partitions else candidates.supplied
    alike = [selected.name, *candidates.agreeing(selected.name)]
    if results.choices.candidate or not supplied or any(one.name in alike for one in supplied):
        return selected
    if len(supplied) > 1:
        raise _Unknown(Remark("several_supplied", (len(supplied), selected.name)))
    return supplied[0]


def _unreported(results: Results) -> str | None:
    if _is_one_mass(results) or _judged(results) is results.selected:
        return None
    return _judged(results).name


def _has_no_clusters(results: Results) -> bool:
    """Cuts through one group can be wide apart, stable and repeatable, so no check may pass on them."""
    return _known(results, "verdict").has_structure is False


def _is_one_mass(results: Results) -> bool:
    """Segments that were asked for have a number, and can be stable and alike over time, without clusters."""
    return _has_no_clusters(results) and not _known(results, "verdict").kind


def _defined(value: Any, what: str) -> float:
    if value is None or isnan(value):
        raise _Unknown(Remark("not_computed", (what,)))
    return float(value)


def _structure(_: bool, results: Results) -> tuple[bool, float | None]:
    verdict = _tested(results)
    return verdict.has_structure, float(verdict.p_value)


def _supported(_: bool, results: Results) -> tuple[bool, float | None]:
    verdict = _tested(results)
    if _has_no_clusters(results):
        return False, None
    row = verdict.table.loc[_judged(results).name]
    return row["supported"], _defined(row["support_p_value"], "The test against the null")


def _sureness(bound: str, results: Results) -> tuple[bool, str | None]:
    verdict = _tested(results)
    if _has_no_clusters(results):
        return False, None
    sureness = verdict.table.at[_judged(results).name, "sureness"]
    return SURENESS.index(sureness) >= SURENESS.index(bound), sureness


def _k(counts: list[int], results: Results) -> tuple[bool, float | None]:
    k = 1 if _is_one_mass(results) else _judged(results).k
    return k in counts, k


def _silhouette(bound: str | float, results: Results) -> tuple[bool, float | None]:
    if _has_no_clusters(results):
        return False, None
    width = _defined(_known(results, "soft").overview.at[_judged(results).name, "silhouette"], "Silhouette")
    if isinstance(bound, str):
        return silhouette_band(width) in BANDS[BANDS.index(bound) :], width
    return width >= bound, width


def _stability(bound: str | float, results: Results) -> tuple[bool, float | None]:
    if _is_one_mass(results):
        return False, None
    weakest = _known(results, "stability").table["weakest_jaccard"].get(_judged(results).name)
    jaccard = _defined(weakest, "Stability")
    return jaccard >= (JACCARD_BANDS[bound] if isinstance(bound, str) else bound), jaccard


def _agreement(bound: float, results: Results) -> tuple[bool, float | None]:
    comparison = _known(results, "comparison")
    if _is_one_mass(results):
        return False, None
    if other := _unreported(results):
        raise _Unknown(Remark("compared_other_labels", (comparison.current.candidate, other)))
    if comparison.current.candidate != results.selected.name:
        raise _Unknown(Remark("compared_other_candidate"))
    if comparison.unshared:
        raise _Unknown(Remark("unshared", comparison.unshared))
    agreement = _defined(comparison.agreement, "Agreement with the last run")
    return agreement >= bound, agreement


def _unchanged(_: bool, results: Results) -> tuple[bool, float | None]:
    comparison = _known(results, "comparison")
    if comparison.unshared and not comparison.changed:
        raise _Unknown(Remark("unshared", comparison.unshared))
    return not comparison.changed, _defined(comparison.p_value, "The test for a change")


_JUDGES: dict[str, Callable[[Any, Results], tuple[bool, Any]]] = {
    "structure": _structure,
    "supported": _supported,
    "sureness": _sureness,
    "k": _k,
    "silhouette": _silhouette,
    "stability": _stability,
    "agreement": _agreement,
    "unchanged": _unchanged,
}
