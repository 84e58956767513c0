"""A candidate's labels in the user's terms, for their own rows and, with a confidence, for new ones."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers, Matrix
from clusterreport._util.tasks import generator
from clusterreport.analyses.soft.soft import SoftResult
from clusterreport.analyses.stability.resampling import BORDERLINE, StabilityResult
from clusterreport.clustering.candidates import Candidate
from clusterreport.clustering.crosstab import cross_counts
from clusterreport.data.dataset import Dataset
from clusterreport.data.new_rows import encode_rows
from clusterreport.errors import NotApplicable, unknown
from clusterreport.geometry.distances import CELL_SHARE, are_cells, cluster_means, estimates, nearest_rows
from clusterreport.geometry.metrics import OF_FLAGS
from clusterreport.geometry.sampling import sample_rows
from clusterreport.settings import Settings

_BETWEEN_CLUSTERS = 0.1  # a Silhouette width this low is about as near another cluster as its own
_SAMPLED_MEMBERS = 2_000
_PROBES = 500
_ROWS_PER_CLUSTER = 30
_CHUNK_ROWS = 50_000
# Unit rows rank alike by cosine and by length, and Gower's distance is Manhattan's on its points.
_SAME_AS = {"cosine": "euclidean", "sqeuclidean": "euclidean", "gower": "manhattan"}
_FURTHEST = 1e4  # in spans of the known rows; nearer than this, single precision does not overflow
_BLOCK_MEGABYTES = 32


def labels(dataset: Dataset, candidate: Candidate) -> pd.Series:
    shown = _shown(dataset, candidate, candidate.labels).set_axis(np.flatnonzero(dataset.kept))
    if not dataset.kept.all():
        # Types that can hold a gap, so that whole numbers do not turn into floats.
        gapped = {"i": "Int64", "b": "boolean"}.get(shown.dtype.kind, shown.dtype)
        shown = shown.astype(gapped).reindex(range(len(dataset.kept)))
    return shown.set_axis(dataset.index).rename(candidate.name)


def _shown(dataset: Dataset, candidate: Candidate, codes: Integers) -> pd.Series:
    origin, *_ = *candidate.merged_from, candidate.name
    noise = dataset.noise_label if origin in dataset.partitions else -1
    values = pd.Series([*candidate.values, noise] if (codes < 0).any() else list(candidate.values))
    return values.take(codes).reset_index(drop=True)


def code_of(candidate: Candidate, label: Any) -> int:
    """Recipes and flags spell a label as text, so that is accepted too."""
    for code, value in enumerate(candidate.values):
        if label == value or str(label) == str(value):
            return code
    raise unknown(f"cluster of {candidate.name}", label, candidate.values)


def borderline(
    dataset: Dataset, candidate: Candidate, soft: SoftResult, stability: StabilityResult
) -> pd.DataFrame:
    name = candidate.name
    by_width = pd.DataFrame(
        {"next_best": soft.neighbouring.get(name, -1), "silhouette": soft.widths.get(name, np.nan)}, soft.rows
    )
    rows = by_width.join(
        pd.Series(stability.row_stability.get(name, np.nan), stability.rows, name="stability"), how="outer"
    )
    rows = rows[(rows["silhouette"] < _BETWEEN_CLUSTERS) | (rows["stability"] < BORDERLINE)]
    rows = rows.sort_values(["silhouette", "stability"], kind="stable")
    positions, next_best = rows.index.to_numpy(), rows["next_best"].fillna(-1).to_numpy(int)
    table = rows.reset_index(drop=True).assign(
        next_best=_shown(dataset, candidate, next_best).where(next_best >= 0)
    )
    table.insert(0, "cluster", _shown(dataset, candidate, candidate.labels[positions]))
    return table.set_axis(dataset.index[dataset.kept][positions])


def assign(dataset: Dataset, candidate: Candidate, new_rows: Any, settings: Settings) -> pd.DataFrame:
    """A label and a confidence from 0 to 1 per new row. Both are missing for a row that is set aside."""
    if not candidate.k:
        raise NotApplicable(f"{candidate.name} calls every row noise. Choose a candidate that has clusters.")
    values, kept, index = encode_rows(dataset, new_rows, settings)
    codes, confidence = np.empty(0, int), np.full(len(kept), np.nan)
    if kept.any():
        codes, confidence[kept] = _place(dataset, candidate, values, settings.random_state)
    placed = replace(candidate, labels=codes, label_values=candidate.values)
    shown = labels(replace(dataset, kept=kept, index=index), placed)
    return shown.to_frame("label").assign(confidence=confidence.round(4))


def _place(dataset: Dataset, candidate: Candidate, values: Matrix, seed: int) -> tuple[Integers, Floats]:
    n, rng = len(candidate.labels), generator(seed, "assignment")
    size = n if n <= limits.FIT_ROWS else _SAMPLED_MEMBERS
    rows = sample_rows(n, size, rng, candidate.labels[None], _ROWS_PER_CLUSTER)
    members = KnownRows(dataset, candidate, rows, values)
    probes = sample_rows(len(rows), _PROBES, rng, members.labels[None], _ROWS_PER_CLUSTER)
    usual = _usual(members.own_distances(probes), members.labels[probes], candidate.k)
    codes, confidence = [], []
    for start in range(0, values.shape[0], _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        distances = members.distances(chunk)
        codes.append(members.nearest(chunk, distances))
        confidence.append(_confidence(distances, codes[-1], usual))
    return np.concatenate(codes), np.concatenate(confidence)


def _own_and_lead(distances: Floats, codes: Integers) -> tuple[Floats, Floats]:
    """Each row's distance to its own cluster, and how much further the next cluster is."""
    is_own = codes[:, None] == np.arange(distances.shape[1] - 1)
    own = distances[np.arange(len(codes)), codes]
    with np.errstate(invalid="ignore"):
        return own, np.where(is_own, np.inf, distances[:, :-1]).min(axis=1) - own


def _usual(distances: Floats, codes: Integers, k: int) -> Floats:
    """Per cluster, from its members: the lead that counts as clear, its reach, and the step beyond that."""
    own, lead = _own_and_lead(distances, codes)
    usual = np.zeros((k, 3))
    for code in range(k):
        inside = (codes == code) & np.isfinite(own)
        inside = inside if inside.any() else np.isfinite(own)  # a cluster of one row borrows from the rest
        if inside.any():
            middle, reach = np.percentile(own[inside], [50, 95])
            clear = 0.5 * float(np.median(np.abs(lead[inside]))) if k > 1 else reach
            # Members that repeat each other have no spread to measure with.
            usual[code] = clear, reach, max(reach - middle, 0.25 * clear)
    return usual.clip(np.finfo(np.float32).tiny)


def _confidence(distances: Floats, codes: Integers, usual: Floats) -> Floats:
    own, lead = _own_and_lead(distances, codes)
    clear, reach, step = usual[codes].T
    beyond = ((own - reach) / step).clip(0, 10)
    return np.where(codes < 0, 0.0, (lead / clear).clip(0, 1) * 0.5 ** np.square(beyond))


class KnownRows:
    """Some `rows` of a dataset, standing for their clusters, beside the encoded `new` rows.

    Distances come as rows × (k + 1): to the nearest member of each cluster and, last, to the nearest noise.
    """

    def __init__(self, dataset: Dataset, candidate: Candidate, rows: Integers, new: Matrix) -> None:
        self.labels = candidate.labels[rows]
        self._groups = [np.flatnonzero(self.labels == code) for code in (*range(candidate.k), -1)]
        self._metric = _SAME_AS.get(dataset.geometry.metric, dataset.geometry.metric)
        self._is_plain = self._metric == "euclidean" and not sparse.issparse(new)
        self._centres = None
        if self._metric == "precomputed":
            self._known, self._new = dataset.values[np.ix_(rows, rows)], new[:, rows]
            return
        points = dataset.geometry.space(stacked(dataset.values[rows], new), like=dataset.reference).points
        points = points > 0 if self._metric in OF_FLAGS else points
        self._known, self._new = points[: len(rows)], points[len(rows) :]
        if self._is_plain:
            origin = self._known[0].copy()
            points -= origin  # distances come from products, which lose their digits far from the origin
            bound = _FURTHEST * np.ptp(self._known)
            points.clip(-bound, bound, out=points)
            self._centres = self._cell_centres(dataset, candidate, origin)

    def own_distances(self, probes: Integers) -> Floats:
        """The distances of some members, each leaving itself out."""
        pairs = self._known[probes]
        pairs = np.vstack(list(self._blocks(pairs, self._known))) if self._metric != "precomputed" else pairs
        pairs = pairs.astype(float)
        pairs[np.arange(len(probes)), probes] = np.inf
        return np.column_stack([pairs[:, group].min(axis=1, initial=np.inf) for group in self._groups])

    def distances(self, chunk: slice) -> Floats:
        new = self._new[chunk]
        found = np.full((new.shape[0], len(self._groups)), np.inf)
        for code, group in enumerate(self._groups):
            if len(group):
                found[:, code] = self._to_nearest(new, group)
        return found

    def nearest(self, chunk: slice, distances: Floats) -> Integers:
        """Each new row's cluster or -1: by the nearest centre if that is the rule, else the nearest row."""
        if self._centres is not None:
            return nearest_rows(self._centres, self._new[chunk])[0]
        codes = distances.argmin(axis=1)
        return np.where(codes == len(self._groups) - 1, -1, codes)

    def _to_nearest(self, new: Matrix, group: Integers) -> Floats:
        if self._metric == "precomputed":
            return new[:, group].min(axis=1)
        if self._is_plain:
            return np.sqrt(nearest_rows(self._known[group], new)[1])
        return np.concatenate([block.min(axis=1) for block in self._blocks(new, self._known[group])])

    def _blocks(self, rows: Matrix, targets: Matrix) -> Any:
        from sklearn.metrics import pairwise_distances_chunked

        options = estimates(self._known, self._metric)
        return pairwise_distances_chunked(
            rows, targets, metric=self._metric, working_memory=_BLOCK_MEGABYTES, **options
        )

    def _cell_centres(self, dataset: Dataset, candidate: Candidate, origin: Floats) -> Floats | None:
        """Where every row is known, each must get its own label back."""
        centres = candidate.details.get("centres")
        if centres is not None and centres.shape == (candidate.k, self._known.shape[1]):
            # The algorithm's own, which the labels have since numbered by size.
            cells = nearest_rows(centres - origin, self._known)[0]
            if len(order := cross_counts(self.labels, cells, (candidate.k,) * 2).argmax(axis=1)) == len(
                set(order)
            ):
                return centres[order] - origin
        share = 1 if len(self.labels) == len(candidate.labels) else CELL_SHARE
        if candidate.coverage < 1 or not are_cells(self._known, self.labels, share):
            return None
        return cluster_means(dataset.space.points, candidate.labels) - origin


def stacked(upper: Matrix, lower: Matrix) -> Matrix:
    return (
        sparse.vstack([upper, lower], format="csr") if sparse.issparse(upper) else np.vstack([upper, lower])
    )
