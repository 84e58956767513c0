"""A short rule that picks out a cluster, grown one condition at a time to raise its F1 score."""

import math
from dataclasses import dataclass, replace

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport.analyses.profiles.columns import FEWEST_ROWS, ProfileColumn, ProfileSample, Rows
from clusterreport.analyses.profiles.result import Condition, Rule

MOST_CONDITIONS = 3
_LEAST_GAIN = 0.02  # in F1, that a condition must bring
_ROUNDING_LOSS = 0.01  # in F1, that a rounder threshold may cost


@dataclass(frozen=True)
class _Cut:
    column: int
    above: bool
    threshold: float

    def met_by(self, values: Floats) -> Flags:
        return values > self.threshold if self.above else values <= self.threshold


def rule(
    sample: ProfileSample, cluster: int, searched: Integers, is_member: Flags, weights: Floats
) -> Rule | None:
    """Found on the sample's `searched` columns; its precision and recall are counted on every row."""
    size = float(weights @ is_member)
    own = sample.weights * (sample.labels == cluster)
    cuts: list[_Cut] = []
    reached = 2 * size / (size + float(weights.sum()))
    while len(cuts) < MOST_CONDITIONS and reached + _LEAST_GAIN <= 1:
        cut, score = _best_cut(sample, own, cuts, searched)
        if score < reached + _LEAST_GAIN:
            break
        cuts.append(cut)
        reached = score
    # An early threshold was set without the later conditions, so each is set again before it is rounded.
    for place, cut in enumerate(cuts):
        others = cuts[:place] + cuts[place + 1 :]
        again, score = _best_cut(sample, own, others, np.array([cut.column]))
        cuts[place] = _rounded(sample, own, others, again if score > reached else cut)

    rows: Rows = slice(None)
    for cut in cuts:
        met = np.flatnonzero(cut.met_by(sample.columns[cut.column].read(rows)))
        rows = met if isinstance(rows, slice) else rows[met]
    hits = float(weights[rows] @ is_member[rows])
    if not cuts or np.count_nonzero(is_member[rows]) < FEWEST_ROWS:
        return None
    columns = [cut.column for cut in cuts]
    cuts.sort(key=lambda cut: (columns.index(cut.column), not cut.above))
    conditions = tuple(_condition(sample.columns[cut.column], cut) for cut in cuts)
    return Rule(conditions, hits / float(weights[rows].sum()), hits / size)


def _meeting(sample: ProfileSample, cuts: list[_Cut]) -> Flags:
    met = np.ones(len(sample.labels), bool)
    for cut in cuts:
        met &= cut.met_by(sample.values[cut.column])
    return met


def _best_cut(sample: ProfileSample, own: Floats, cuts: list[_Cut], searched: Integers) -> tuple[_Cut, float]:
    met = _meeting(sample, cuts)
    scores, thresholds = np.zeros((2, 2, len(searched)))
    _scan(
        sample.order, sample.ascending, sample.n_present, searched,
        sample.weights * met, own * met, float(own.sum()), scores, thresholds,
    )  # fmt: skip
    # "Above" comes first, so that "is yes" wins a tie with "is not no".
    side, place = divmod(int(scores.round(9).argmax()), len(searched))
    return _Cut(searched[place], side == 0, thresholds[side, place]), scores[side, place]


@kernel
def _scan(
    order: Integers,
    ascending: Floats,
    n_present: Integers,
    searched: Integers,
    weights: Floats,
    own: Floats,
    size: float,
    scores: Floats,
    thresholds: Floats,
) -> None:
    """Per searched column, the best F1 of keeping the rows above (side 0) or below (side 1) a threshold."""
    places = np.empty(len(weights) + 1, np.int64)
    for entry in range(len(searched)):
        rows, values = order[searched[entry]], ascending[searched[entry]]
        count, total, total_hits = 0, 0.0, 0.0
        for place in range(n_present[searched[entry]]):
            places[count] = place
            count += weights[rows[place]] > 0
            total += weights[rows[place]]
            total_hits += own[rows[place]]
        below, hits = 0.0, 0.0
        for step in range(count - 1):
            below += weights[rows[places[step]]]
            hits += own[rows[places[step]]]
            low, high = values[places[step]], values[places[step + 1]]
            if low < high:
                for side in range(2):
                    kept, kept_hits = (below, hits) if side else (total - below, total_hits - hits)
                    if 2 * kept_hits > scores[side, entry] * (kept + size):
                        scores[side, entry] = 2 * kept_hits / (kept + size)
                        thresholds[side, entry] = (low + high) / 2


def _rounded(sample: ProfileSample, own: Floats, others: list[_Cut], cut: _Cut) -> _Cut:
    """The cut at the roundest nearby number that does about as well."""
    if sample.columns[cut.column].level is not None or cut.threshold == 0:
        return cut
    met = np.flatnonzero(_meeting(sample, others))
    values, weights, hits, size = sample.values[cut.column, met], sample.weights[met], own[met], own.sum()

    def score(trial: _Cut) -> float:
        kept = trial.met_by(values).astype(float)
        return 2 * (hits @ kept) / (weights @ kept + size)

    enough = score(cut) - _ROUNDING_LOSS
    first = -math.floor(math.log10(abs(cut.threshold)))
    for digits in range(first, first + 15):
        scaled = cut.threshold * 10.0**digits
        for whole in sorted((math.floor(scaled), math.ceil(scaled)), key=lambda whole: abs(whole - scaled)):
            trial = replace(cut, threshold=float(f"{whole}e{-digits}"))
            if score(trial) >= enough:
                return trial
    return cut


def _condition(column: ProfileColumn, cut: _Cut) -> Condition:
    if column.level is not None:
        return Condition(column.name, "is" if cut.above else "is not", column.level)
    return Condition(column.name, ">" if cut.above else "≤", float(cut.threshold))
