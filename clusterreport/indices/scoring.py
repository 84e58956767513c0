"""Indices of one labelling, for users and for scikit-learn's searches."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterreport.clustering.candidates import Candidate
from clusterreport.errors import InputError
from clusterreport.indices.evaluation import evaluate
from clusterreport.indices.index import Index
from clusterreport.indices.registry import resolve

MIN_COVERAGE = 0.5  # a partition has to place more than this share of the rows to compete


def score(X: Any, labels: Any, indices: Any = None, metric: str = "euclidean") -> pd.Series:
    """Quality indices of one partition. `X` is used as given, without scaling.

    Rows labelled -1 are noise: they are left out, and `coverage` gives the share that remains. Only DBCV
    is lowered by them. An index with no value is NaN, and `.attrs["reasons"]` says why. On a large table
    `.attrs["estimates"]` names the indices taken from a sample, with its size and their 95% intervals.

    >>> float(score([[0], [1], [10], [11]], ["a", "a", "b", "b"])["calinski_harabasz"])
    200.0
    """
    from clusterreport.data.load import scored_as_given

    chosen = [index for index in resolve(indices) if indices is not None or not index.stepwise]
    space, encoded = scored_as_given(X, labels, metric)
    candidate = Candidate("labels", encoded.codes)
    scores = evaluate(space, [candidate], chosen)
    values = pd.Series(scores.values[0], [index.name for index in chosen], name="score")
    if candidate.coverage < 1:
        values["coverage"] = candidate.coverage
    values.attrs["reasons"] = {chosen[column].name: why for (_, column), why in scores.reasons.items()}
    values.attrs["estimates"] = {
        chosen[column].name: {"rows": rows, "low": low, "high": high}
        for _, column, rows, low, high in scores.estimates()
    }
    return values


def scorer(index: Any = "silhouette", metric: str = "euclidean") -> Scorer:
    """An index as `scoring=` for `GridSearchCV`: larger is better, so an index to be minimised is negated."""
    chosen = resolve(index)
    if len(chosen) > 1 or chosen[0].rule != "best" or chosen[0].stepwise:
        raise InputError(
            f"{index!r} cannot guide a search. Give one index whose best value marks the best partition, "
            "such as 'silhouette', 'calinski_harabasz' or 'dbcv'."
        )
    return Scorer(chosen[0], metric)


@dataclass(frozen=True)
class Scorer:
    index: Index
    metric: str

    def __call__(self, estimator: Any, X: Any, y: Any = None) -> float:
        """NaN, which a search ranks last, where the index has no value or most rows are called noise."""
        from sklearn.base import clone
        from sklearn.pipeline import Pipeline

        while isinstance(estimator, Pipeline):
            X = estimator[:-1].transform(X) if len(estimator) > 1 else X
            estimator = estimator[-1]
        labels = estimator.predict(X) if hasattr(estimator, "predict") else clone(estimator).fit_predict(X)
        values = score(X, labels, self.index, self.metric)
        if values.get("coverage", 1) <= MIN_COVERAGE:
            return np.nan
        return float(values.iloc[0] if self.index.larger_is_better else -values.iloc[0])
