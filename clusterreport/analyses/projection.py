"""A flat view of the rows, for pictures."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.process_state import task_conditions
from clusterreport._util.tasks import generator
from clusterreport.analyses.base import Result
from clusterreport.clustering.candidates import Candidate, cluster_sample
from clusterreport.clustering.search import fitting_rows
from clusterreport.data.columns.donors import completed_table
from clusterreport.data.dataset import Dataset
from clusterreport.geometry.distances import nearest_rows
from clusterreport.geometry.embedding import principal_components
from clusterreport.geometry.space import Space

RANDOM_ROWS = 2_500
MOST_ROWS = 3_000
COMPONENTS = 5
MOST_OWN_AXES = 3
LITTLE_SPREAD = 1 / 3  # where two components show less, the picture is drawn by t-SNE
_TSNE_ROWS = range(50, 601)  # fewer have no neighbourhoods to keep; more would slow every run
_TSNE_STEPS, _PERPLEXITY = 350, 20


@dataclass(frozen=True, repr=False, eq=False)
class Projection(Result):
    """Principal-component scores of some rows. Colour them with `candidate.labels[rows]`."""

    rows: Integers  # sorted positions among the analysed rows
    scores: Floats  # those rows × 2 to 5 components; the second is all 0 where the data has one column
    shares: Floats  # per component: its share of those rows' whole spread in the scored space
    n_rows: int  # analysed, so more than len(rows) if this is a sample
    # Data of up to three numeric columns needs no components to be seen.
    columns: tuple[str, ...] = ()
    values: Floats | None = None  # those rows × `columns`, in the original units
    logged: tuple[str, ...] = ()  # of `columns`, those that were clustered on a log scale
    layout: Floats | None = None  # those rows × 2, to draw in place of the first two components
    layout_by: str | None = None  # "user" or "t-SNE"

    @property
    def table(self) -> pd.DataFrame:
        names = pd.Index([f"PC{number + 1}" for number in range(len(self.shares))], name="component")
        return pd.DataFrame({"share": self.shares, "cumulative": self.shares.cumsum()}, index=names)


def project(dataset: Dataset, seed: int, candidates: Iterable[Candidate]) -> Projection:
    space = dataset.space
    rows = cluster_sample(len(space), RANDOM_ROWS, MOST_ROWS, candidates, generator(seed, "projection"))
    scores = principal_components(space.coordinates[rows], COMPONENTS)
    # An axis has no sign of its own: fix one, so that the picture is the same on every machine.
    scores = scores * np.where((scores**3).sum(axis=0) < 0, -1, 1)
    scores = np.pad(scores, ((0, 0), (0, max(0, 2 - scores.shape[1]))))
    shown = scores.var(axis=0)
    # Distances that are not Euclidean can have less spread than their leading components.
    whole = max(_spread(space.take(rows)), float(shown.sum()))
    flat = Projection(rows, scores, shown / (whole or 1.0), len(space))
    if dataset.layout is not None:
        return replace(flat, layout=dataset.layout[rows], layout_by="user")
    if 0 < flat.shares[:2].sum() < LITTLE_SPREAD and len(rows) >= _TSNE_ROWS[0]:
        return replace(flat, layout=_tsne(space.coordinates[rows], seed), layout_by="t-SNE")
    features = dataset.features
    if space.is_sparse or space.metric == "precomputed" or len(features) > MOST_OWN_AXES:
        return flat
    if any(feature.kind != "numeric" for feature in features):
        return flat
    names = [feature.name for feature in features]
    logged = tuple(feature.name for feature in features if feature.log_unit is not None)
    values = completed_table(dataset, rows)[names].to_numpy(float)
    return replace(flat, columns=tuple(names), values=values, logged=logged)


def whole_layout(dataset: Dataset, flat: Projection) -> Floats:
    """Every analysed row in the projection's layout."""
    if dataset.layout is not None:
        return dataset.layout
    assert flat.layout is not None
    return _beside_nearest(dataset.space.coordinates, flat.rows, flat.layout)


def _tsne(points: Floats, seed: int) -> Floats:
    from sklearn.manifold import TSNE

    fitted = fitting_rows(points, seed, _TSNE_ROWS[-1])
    perplexity = min(_PERPLEXITY, len(fitted) // 4)
    tsne = TSNE(perplexity=perplexity, max_iter=_TSNE_STEPS, angle=0.8, random_state=0)
    with task_conditions():  # the order of its sums, and so the picture, follows the threads
        return _beside_nearest(points, fitted, tsne.fit_transform(points[fitted]).astype(float))


def _beside_nearest(points: Floats, placed: Integers, places: Floats) -> Floats:
    """The rows that have no place yet are scattered about that of their nearest row."""
    spacing = np.median(KDTree(places).query(places, 3)[0][:, -1])
    scatter = generator(0, "layout").normal(0, spacing / 2, (len(points), 2))
    layout = places[nearest_rows(points[placed], points)[0]] + scatter
    layout[placed] = places
    return layout


def _spread(space: Space) -> float:
    """The total variance, with what the coordinates of wide or precomputed rows leave out."""
    points = space.points
    if space.metric == "precomputed":
        return float(np.einsum("ij,ij->", points, points, dtype=float) / (2 * points.size))
    if sparse.issparse(points):
        return float(points.multiply(points).sum() / len(space) - np.square(points.mean(axis=0)).sum())
    return float(points.var(axis=0).sum())
