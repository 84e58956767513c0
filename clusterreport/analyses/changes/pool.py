"""The rows of two runs in one space, encoded and scaled together so that neither run sets the units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Flags, Floats, Integers, Matrix
from clusterreport._util.tasks import generator
from clusterreport.analyses.labelling import stacked
from clusterreport.data.columns import transforms
from clusterreport.data.columns.donors import completed_table
from clusterreport.data.dataset import Dataset, Feature
from clusterreport.data.readers import cells
from clusterreport.data.weights import representative_rows
from clusterreport.errors import NotApplicable
from clusterreport.geometry import metrics
from clusterreport.geometry.space import Space


@dataclass(frozen=True, eq=False)
class Pool:
    """Random samples of both runs, shuffled together, so that ties between rows favour neither."""

    space: Space
    is_new: Flags
    rows: Integers  # each one's place among the analysed rows of its own run
    numbers: pd.DataFrame  # the dense numeric features, in original units
    unshared: tuple[str, ...]  # the features that only one run has

    def labels(self, previous: Integers, current: Integers) -> Integers:
        """Each row's label in its own run."""
        return self.of_rows(previous, current).astype(np.int64)

    def of_rows(self, previous: Floats | Integers, current: Floats | Integers) -> Floats:
        """From a number per analysed row of each run, one per row of the pool."""
        numbers = np.empty(len(self.rows))
        numbers[~self.is_new] = previous[self.rows[~self.is_new]]
        numbers[self.is_new] = current[self.rows[self.is_new]]
        return numbers


def pool(previous: Dataset, current: Dataset, seed: int) -> Pool:
    pairs = _shared_features(previous, current)
    rng = generator(seed, "comparison rows")
    old = _sampled(previous, rng)
    weights = [
        np.ones(1) if one.relative_weights is None else one.relative_weights for one in (previous, current)
    ]
    is_same = previous.notes.fingerprint == current.notes.fingerprint and np.array_equal(
        weights[0], weights[1]
    )
    new = old if is_same else _sampled(current, rng)
    names = [feature.name for _, feature in pairs]
    if sparse.issparse(current.values):
        values = stacked(_sparse_columns(previous, old, names), _sparse_columns(current, new, names))
        numbers, kinds = pd.DataFrame(index=range(values.shape[0])), tuple[str, ...]()
    else:
        before, after = completed_table(previous, old)[names], completed_table(current, new)[names]
        both = pd.concat([before, after], ignore_index=True)
        values = np.column_stack([_encoded(both[pair[1].name], *pair) for pair in pairs])
        numbers = both[[feature.name for _, feature in pairs if feature.kind == "numeric"]]
        kinds = tuple(_kind(pair[1], column) for pair, column in zip(pairs, values.T, strict=True))
    geometry = replace(current.geometry, kinds=kinds, columns=())
    if len(pairs) < len(current.features) and geometry.metric not in (*metrics.OF_DIFFERENCES, "gower"):
        geometry = replace(geometry, metric="euclidean")  # on fewer columns, a row may have no angle
    order = rng.permutation(len(old) + len(new))
    unshared = tuple(sorted({*previous.notes.features, *current.notes.features}.difference(names)))
    rows = np.concatenate([old, new])[order]
    return Pool(geometry.space(values[order]), order >= len(old), rows, numbers.iloc[order], unshared)


def _sampled(dataset: Dataset, rng: np.random.Generator) -> Integers:
    return representative_rows(dataset.notes.n_rows, dataset.relative_weights, limits.FIT_ROWS, rng)


def _shared_features(previous: Dataset, current: Dataset) -> list[tuple[Feature, Feature]]:
    if "precomputed" in (previous.geometry.metric, current.geometry.metric):
        raise NotApplicable(
            "Precomputed distances say nothing of how far one run's rows are from another's. "
            "Compare runs that were made on columns."
        )
    if sparse.issparse(previous.values) != sparse.issparse(current.values):
        raise NotApplicable("One run is of a sparse matrix and the other is not. Give both in the same form.")
    earlier = {feature.name: feature for feature in previous.features}
    pairs = [
        (earlier[feature.name], feature)
        for feature in current.features
        if feature.name in earlier
        and (earlier[feature.name].kind == "numeric") == (feature.kind == "numeric")
    ]
    if not pairs:
        before, after = (", ".join(one.notes.features[:10]) for one in (previous, current))
        raise NotApplicable(
            f"The runs share no feature: the previous one has {before}, and this one {after}. "
            "Compare runs on the same columns."
        )
    return pairs


def _sparse_columns(dataset: Dataset, rows: Integers, names: list[str]) -> Matrix:
    return dataset.values[rows][:, pd.Index(dataset.notes.features).get_indexer(names)]


def _encoded(column: pd.Series, earlier: Feature, feature: Feature) -> Floats:
    """Transforms and levels are fitted to both runs: ranks within each run would hide every shift."""
    if feature.kind != "numeric":
        codes: dict[str, int] = {}
        for level in (*feature.levels, *earlier.levels):
            codes.setdefault(str(cells.tidy_value(level)), len(codes))
        found, levels = pd.factorize(column)
        return np.array([codes[str(cells.tidy_value(level))] for level in levels], float)[found]
    values = column.to_numpy(float)[:, None]
    is_logged = feature.log_unit is not None or earlier.log_unit is not None
    transform = "rank" if feature.rank_knots else "log" if is_logged and values.any() else "none"
    fitted = transforms.with_transforms([Feature(feature.name)], values, transform, {feature.name: 1.0})
    return transforms.transformed(values, fitted)[:, 0]


def _kind(feature: Feature, codes: Floats) -> str:
    return "nominal" if feature.kind == "binary" and codes.max() > 1 else feature.kind
