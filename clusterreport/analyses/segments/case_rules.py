"""Rules that assign every row to a segment from its original columns: the leaves of a small decision tree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport._util.tasks import generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.profiles.columns import FEWEST_ROWS
from clusterreport.clustering.candidates import Candidate
from clusterreport.data.dataset import Dataset, Feature
from clusterreport.errors import NotApplicable
from clusterreport.geometry.sampling import sample_rows

ENOUGH_AGREEMENT = 0.95  # the rules grow no further from here, so that a person can still read them
_RULES_PER_SEGMENT = (1, 2, 4, 8, 16, 32)
_LEARNT_ROWS = 20_000
_GAP = -1  # in place of a value's rank


@dataclass(frozen=True)
class Clause:
    column: str
    operator: str  # "<=", ">", "in" or "not in"
    values: tuple[Any, ...]  # one threshold, or some levels
    or_gap: bool  # whether a gap meets it
    gap_codes: tuple[float | str, ...] = ()  # values that stand for a gap in this column


@dataclass(frozen=True)
class Case:
    cluster: int  # its code, or -1 for noise
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, repr=False, eq=False)
class CaseRules(Result):
    """No row meets two cases. One with a gap where the data had none may meet no case."""

    candidate: str
    cases: tuple[Case, ...]
    agreement: float  # the share of the analysed rows to which the cases give their own label
    # By cluster code: rules, precision (of the rows given this label, the share that have it) and recall.
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class _Question:
    """A column as the tree sees it: the ranks of its numbers, or whether it holds one level."""

    feature: Feature
    ranks: Integers
    distinct: Floats | None  # the number of each rank
    level: Any = None


def case_rules(dataset: Dataset, candidate: Candidate, seed: int) -> CaseRules:
    from sklearn.tree import DecisionTreeClassifier

    if not dataset.features or sparse.issparse(dataset.values):
        raise NotApplicable("Rules need dense columns, which distances and sparse matrices do not have.")
    if why := candidate.why_unscored(limits.MAX_K):
        raise NotApplicable(f"{candidate.name} has no rules: {why}.")
    rng = generator(seed, "case rules")
    rows = sample_rows(len(candidate.labels), _LEARNT_ROWS, rng, candidate.labels[None], 4 * FEWEST_ROWS)
    labels = candidate.labels[rows]
    questions = [one for feature in dataset.features for one in _questions(dataset, feature, rows)]
    answers = np.column_stack([question.ranks for question in questions]).astype(np.float32)
    for rules in _RULES_PER_SEGMENT:
        leaves = rules * max(2, len(np.unique(labels)))
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, min_samples_leaf=FEWEST_ROWS, random_state=0)
        if tree.fit(answers, labels).score(answers, labels) >= ENOUGH_AGREEMENT:
            break
    found = _cases(tree.tree_, 0, questions, labels, np.arange(len(rows)))
    cases = tuple(sorted(found, key=lambda case: case.cluster))
    return _scored(dataset, candidate, cases)


def _questions(dataset: Dataset, feature: Feature, rows: Integers) -> Iterator[_Question]:
    column = dataset.table[feature.name].iloc[rows]
    if feature.kind == "numeric":
        ranks, distinct = pd.factorize(column.to_numpy(float), sort=True)
        yield _Question(feature, ranks, distinct)
        return
    codes = column.cat.codes.to_numpy()
    for code, level in enumerate(feature.levels):
        yield _Question(feature, np.where(codes == _GAP, _GAP, codes == code), None, level)


def _cases(tree: Any, node: int, questions: list[_Question], labels: Integers, rows: Integers) -> list[Case]:
    """The cases under a node, which `rows` reach. A split that changes no label is dropped."""
    if tree.children_left[node] < 0:
        return [Case(int(np.bincount(labels[rows] + 1).argmax()) - 1, ())]
    question = questions[tree.feature[node]]
    ranks = question.ranks[rows]
    is_low = ranks <= tree.threshold[node]
    low = _cases(tree, tree.children_left[node], questions, labels, rows[is_low])
    high = _cases(tree, tree.children_right[node], questions, labels, rows[~is_low])
    if len({case.cluster for case in (*low, *high)}) == 1:
        return [Case(low[0].cluster, ())]
    clauses = _clauses(question, int(ranks[is_low].max()), int(ranks[~is_low].min()))
    return [_narrowed(case, one) for cases, one in zip((low, high), clauses, strict=True) for case in cases]


def _clauses(question: _Question, below: int, above: int) -> tuple[Clause, Clause]:
    """What parts the ranks up to `below` from those from `above`. The tree took gaps for the lowest."""
    feature = question.feature
    sides: list[tuple[str, tuple[Any, ...]]]
    if below == _GAP:
        sides = [("in", ()), ("not in", ())]
    elif question.distinct is None:
        sides = [("not in", (question.level,)), ("in", (question.level,))]
    else:
        threshold = _roundest(float(question.distinct[below]), float(question.distinct[above]))
        sides = [("<=", (threshold,)), (">", (threshold,))]
    low, high = (Clause(feature.name, *side, False, feature.gap_codes) for side in sides)
    if feature.fill is None:
        return replace(low, or_gap=bool((question.ranks == _GAP).any())), high
    filled = pd.Series([feature.fill if feature.kind == "numeric" else feature.levels[int(feature.fill)]])
    return replace(low, or_gap=bool(_meets(filled, low)[0])), replace(
        high, or_gap=bool(_meets(filled, high)[0])
    )


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but without, `high`."""
    first = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    middles = (round(low / 2 + high / 2, digits) for digits in range(first, first + 16))
    return next((middle for middle in middles if low <= middle < high), low)


def _narrowed(case: Case, earlier: Clause) -> Case:
    """With a clause from nearer the root, unless one of its own says as much."""
    for place, own in enumerate(case.clauses):
        if own.column == earlier.column and (both := _joined(earlier, own)):
            return Case(case.cluster, (*case.clauses[:place], both, *case.clauses[place + 1 :]))
    return Case(case.cluster, (earlier, *case.clauses))


def _joined(earlier: Clause, later: Clause) -> Clause | None:
    both = replace(later, or_gap=earlier.or_gap and later.or_gap)
    if earlier.operator == later.operator == "not in":
        return replace(both, values=(*earlier.values, *later.values))
    return both if later.operator in (earlier.operator, "in") else None


def _meets(column: pd.Series, clause: Clause) -> Flags:
    if clause.operator in ("in", "not in"):
        met = column.isin(clause.values) == (clause.operator == "in")
    else:
        met = column <= clause.values[0] if clause.operator == "<=" else column > clause.values[0]
    return np.where(column.isna(), clause.or_gap, met)


def _scored(dataset: Dataset, candidate: Candidate, cases: tuple[Case, ...]) -> CaseRules:
    """The cases themselves are counted on every row, and not the tree that they came from."""
    given = np.full(len(candidate.labels), -1)
    for case in cases:
        rows = np.arange(len(given))
        for clause in case.clauses:
            rows = rows[_meets(pd.Series(dataset.table[clause.column].array[rows]), clause)]
        given[rows] = case.cluster
    is_right = given == candidate.labels
    hits, picked, rules = (
        pd.Series(np.bincount(codes + 1, minlength=candidate.k + 1)[1:])
        for codes in (given[is_right], given, np.array([case.cluster for case in cases]))
    )
    table = pd.DataFrame({"rules": rules, "precision": hits / picked, "recall": hits / candidate.sizes})
    return CaseRules(candidate.name, cases, float(is_right.mean()), table.rename_axis("cluster"))
