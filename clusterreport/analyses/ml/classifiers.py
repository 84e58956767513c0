"""Cross-validated predictions of many labelings of the same rows."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport._util.tasks import fix_seeds
from clusterreport.errors import InputError, unknown
from clusterreport.geometry.space import Space

FOLDS = 5
SVM_COST = 10.0  # scikit-learn's 1 is too stiff for small or curved clusters

_FROM_SCIKIT_LEARN: dict[str, tuple[str, str, dict[str, Any]]] = {
    "knn": ("neighbors", "KNeighborsClassifier", {}),
    "logistic": ("linear_model", "LogisticRegression", {"max_iter": 1_000}),
    "naive_bayes": ("naive_bayes", "GaussianNB", {}),
    "tree": ("tree", "DecisionTreeClassifier", {}),
    "forest": ("ensemble", "RandomForestClassifier", {"n_estimators": 50}),
}
CLASSIFIERS = ("svm", *_FROM_SCIKIT_LEARN)
_TOLERANCE = 1e-3
_STEPS_PER_ROW = 100


class NotScored(Exception):
    """The user's classifier or score failed on one labeling. The message is the reason to show."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """What models that were not trained on a row say of it. Noise rows are predicted too."""

    clusters: Integers
    evidence: Floats  # rows × k: larger for likelier clusters
    are_probabilities: bool


def check_classifier(classifier: Any) -> None:
    if isinstance(classifier, str):
        if classifier not in CLASSIFIERS:
            raise unknown("classifier", classifier, CLASSIFIERS)
        return
    from sklearn.base import is_classifier

    is_estimator = hasattr(classifier, "__sklearn_tags__") and not isinstance(classifier, type)
    if not (is_estimator and is_classifier(classifier)):
        raise InputError(
            f"classifier is {classifier!r}. Give one of {', '.join(CLASSIFIERS)}, "
            "or an instance of a scikit-learn classifier, such as SVC()."
        )


def classifier_name(classifier: Any) -> str:
    return classifier if isinstance(classifier, str) else type(classifier).__name__


class Learner:
    """One classifier on rows that are in random order, so that consecutive runs of them serve as folds."""

    def __init__(self, points: Floats, variance: float, classifier: Any, seed: int) -> None:
        self.points = points
        edges = np.linspace(0, len(points), min(FOLDS, len(points)) + 1).astype(int).tolist()
        self.folds = [slice(start, stop) for start, stop in zip(edges, edges[1:], strict=False)]
        self._model = None if classifier == "svm" else _seeded(classifier, seed)
        if self._model is None:
            squared = np.square(Space(points).distances_to(slice(None)))
            self._similarity = np.exp(squared / -(variance or 1.0), dtype=np.float32)

    def predict(self, labels: Integers, k: int) -> Predictions:
        if self._model is None:
            votes = held_out_votes(self._similarity, labels, k, self.folds, SVM_COST)
            return Predictions(votes.argmax(axis=1), votes, False)
        try:
            return self._by_scikit_learn(self._model, labels, k)
        except Exception as error:
            raise NotScored(f"the classifier failed with {type(error).__name__}: {error}") from error

    def _by_scikit_learn(self, template: Any, labels: Integers, k: int) -> Predictions:
        from sklearn import clone, config_context

        clusters, evidence = np.zeros(len(labels), int), np.zeros((len(labels), k))
        for fold in self.folds:
            train = labels >= 0
            train[fold] = False
            present, codes = np.unique(labels[train], return_inverse=True)
            if len(present) < 2:
                clusters[fold], evidence[fold, present] = present.max(initial=0), 1
                continue
            with config_context(assume_finite=True):
                model = clone(template).fit(self.points[train], codes)
                clusters[fold] = present[np.ravel(model.predict(self.points[fold])).astype(int)]
                support = _support(model, self.points[fold], len(present))
            evidence[fold], evidence[fold, present] = support.min(initial=0), support
        return Predictions(clusters, evidence, hasattr(template, "predict_proba"))


def _support(model: Any, points: Floats, n_classes: int) -> Floats:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(points)
    if hasattr(model, "decision_function"):
        values = model.decision_function(points)
        if values.ndim == 1:
            return np.column_stack([-values, values])
        if values.shape[1] == n_classes:
            return values
    return np.eye(n_classes)[model.predict(points)]


def _seeded(classifier: Any, seed: int) -> Any:
    """A copy of the classifier in which every seed that was left open is fixed."""
    from sklearn import clone

    if isinstance(classifier, str):
        module, name, options = _FROM_SCIKIT_LEARN[classifier]
        classifier = getattr(import_module(f"sklearn.{module}"), name)(**options)
    return fix_seeds(clone(classifier), lambda _: seed % 2**32)


def held_out_votes(similarity: Floats, labels: Integers, k: int, folds: list[slice], cost: float) -> Floats:
    """Rows × k: the duels that each cluster wins for a row, trained on the other folds' labelled rows.

    The problem is that of `SVC(kernel="precomputed", break_ties=True)`, solved by sequential minimal
    optimisation on a kernel matrix that all candidates and folds share.
    """
    votes, margins = np.zeros((k, len(labels))), np.zeros((k, len(labels)))
    by_cluster = np.argsort(labels, kind="stable")
    for fold in folds:
        train = by_cluster[(by_cluster < fold.start) | (by_cluster >= fold.stop)]
        bounds = np.searchsorted(labels[train], np.arange(k + 1))
        _duel(similarity, train, bounds, fold.start, fold.stop, cost, votes, margins)
        votes[bounds[1:] == bounds[:-1], fold] = -1
    # Margins, squeezed to under half a vote, break ties.
    return (votes + margins / (3 * (np.abs(margins) + 1))).T


@kernel
def _duel(
    similarity: Floats,
    train: Integers,
    bounds: Integers,
    start: int,
    stop: int,
    cost: float,
    votes: Floats,
    margins: Floats,
) -> None:
    rows = np.empty(len(train), np.int64)
    decision = np.empty(stop - start)
    for first in range(len(bounds) - 1):
        for second in range(first + 1, len(bounds) - 1):
            n_first = bounds[first + 1] - bounds[first]
            size = n_first + bounds[second + 1] - bounds[second]
            if n_first == 0 or n_first == size:
                continue
            for row in range(size):
                rows[row] = train[bounds[first] + row if row < n_first else bounds[second] + row - n_first]
            weights, bias = _solve(similarity, rows[:size], n_first, cost)
            for held in range(len(decision)):
                decision[held] = bias
            for row in range(size):
                if weights[row] != 0:
                    weight, to_held = weights[row], similarity[rows[row], start:stop]
                    for held in range(len(decision)):
                        decision[held] += weight * to_held[held]
            for held in range(len(decision)):
                votes[first if decision[held] > 0 else second, start + held] += 1
                margins[first, start + held] += decision[held]
                margins[second, start + held] -= decision[held]


@kernel
def _solve(similarity: Floats, rows: Integers, n_first: int, cost: float) -> tuple[Floats, float]:
    """Signed dual weights and the bias. The first `n_first` rows are positive; the diagonal is all 1."""
    size = len(rows)
    weights, floor = np.zeros(size), np.zeros(size)
    # Per row: the slope of the objective, and what rules the row out of rising or of falling.
    slope, cannot_rise, cannot_fall = (
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
    )
    for row in range(size):
        slope[row], floor[row] = (1.0, 0.0) if row < n_first else (-1.0, -cost)
        cannot_rise[row], cannot_fall[row] = (0.0, np.inf) if row < n_first else (np.inf, 0.0)
    among, is_copied = np.empty((size, size), np.float32), np.zeros(size, np.bool_)
    scores = np.empty(size, np.float32)
    up, highest, spread = 0, np.float32(1.0), np.float32(2.0)
    for _ in range(_STEPS_PER_ROW * size):
        to_up = _line(similarity, rows, up, among, is_copied)
        for row in range(size):
            rise = highest - slope[row] - cannot_fall[row]
            scores[row] = rise if rise > 0 else np.float32(0.0)
        spread = scores[_place_of_largest(scores)]
        if spread < _TOLERANCE:
            break
        for row in range(size):
            scores[row] *= scores[row] / (np.float32(1.000001) - to_up[row])
        down = _place_of_largest(scores)
        step = (highest - slope[down]) / max(2.0 - 2.0 * to_up[down], 1e-12)
        step = min(step, floor[up] + cost - weights[up], weights[down] - floor[down])
        weights[up] += step
        weights[down] -= step
        for row in (up, down):
            cannot_rise[row] = 0.0 if weights[row] < floor[row] + cost - 1e-12 else np.inf
            cannot_fall[row] = 0.0 if weights[row] > floor[row] + 1e-12 else np.inf
        to_down, stride = _line(similarity, rows, down, among, is_copied), np.float32(step)
        base = slope[down] - stride - np.float32(1.0)  # below the new slope of `down`, which can now rise
        for row in range(size):
            slope[row] -= stride * (to_up[row] - to_down[row])
            lead = slope[row] - base - cannot_rise[row]
            scores[row] = lead if lead > 0 else np.float32(0.0)
        up = _place_of_largest(scores)
        highest = slope[up]
    return weights, float(highest - spread / 2)


@kernel
def _line(similarity: Floats, rows: Integers, place: int, among: Floats, is_copied: Flags) -> Floats:
    """One row's similarities to the others of a duel. Few rows are asked for, and those again and again."""
    line, whole = among[place], similarity[rows[place]]
    for row in range(0 if is_copied[place] else len(rows)):
        line[row] = whole[rows[row]]
    is_copied[place] = True
    return line


@kernel
def _place_of_largest(scores: Floats) -> Any:
    """For scores of 0 or more. Their bits rank as they do, and only a search among integers vectorises."""
    bits, largest, place = scores.view(np.int32), np.int32(0), np.int32(0)
    for row in range(len(bits)):
        largest = max(largest, bits[row])
    for row in range(len(bits)):
        place = max(place, np.int32(row) if bits[row] == largest else np.int32(0))
    return np.int64(place)
