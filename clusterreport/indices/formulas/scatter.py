"""Indices of the scatter matrices within and between clusters."""

from functools import partial
from math import inf

import numpy as np

from clusterreport._util.numeric import Floats
from clusterreport.indices.index import Index, Undefined
from clusterreport.indices.summaries.columns import ClusterColumns

_SINGULAR = 1e-11  # the least eigenvalue of a correlation matrix that is more than rounding error


def _log_determinant(scatter: Floats, of: str = "the scatter within clusters") -> float:
    """Singularity is judged on the correlations, so that it does not depend on the columns' units."""
    spreads = np.sqrt(np.diag(scatter))
    if spreads.all():
        eigenvalues = np.linalg.eigvalsh(scatter / np.outer(spreads, spreads))
        if eigenvalues[0] > _SINGULAR:
            return np.log(eigenvalues).sum() + 2 * np.log(spreads).sum()
    raise Undefined(
        f"{of} is singular: a column is constant there or a combination of others, "
        "or there are too few rows for the columns"
    )


def _log_det_within(layout: ClusterColumns) -> float:
    if layout.points.shape[1] > layout.n - layout.k:
        raise Undefined("the scatter within clusters is singular: there are too few rows for the columns")
    return _log_determinant(layout.within_matrix)


def _roots(layout: ClusterColumns) -> Floats:
    """The eigenvalues of W⁻¹B."""
    from scipy.linalg import eigh

    _log_det_within(layout)
    return eigh(layout.between_matrix, layout.within_matrix, eigvals_only=True).clip(0)


def ksq_det_w(layout: ClusterColumns) -> float:
    value = layout.k**2 * np.exp(_log_det_within(layout))
    if not 0 < value < inf:
        raise Undefined("the determinant is beyond the range of floating-point numbers; scale the columns")
    return value


def scott_symons(layout: ClusterColumns) -> float:
    return sum(
        size * _log_determinant(layout.scatter_matrix(cluster) / size, "the scatter of one cluster")
        for cluster, size in enumerate(layout.sizes)
    )


def trace_cov_w(layout: ClusterColumns) -> float:
    if len(layout.within_matrix) < 2:
        raise Undefined("it needs two columns or more")
    return float(layout.within_matrix.var(axis=0, ddof=1).sum())


def cubic_clustering_criterion(layout: ClusterColumns) -> float:
    """Sarle's comparison of R² with what k cubes cut from a uniform box would reach."""
    n, k, total = layout.n, layout.k, layout.within_matrix + layout.between_matrix
    sides = np.sqrt(np.linalg.eigvalsh(total)[::-1].clip(0))
    counts = np.arange(1, min(k - 1, int(np.count_nonzero(sides))) + 1)
    if not len(counts):
        return np.nan
    edges = np.exp((np.cumsum(np.log(sides[: len(counts)])) - np.log(k)) / counts)
    cut = counts[sides[: len(counts)] >= edges].max()
    cubes = sides / edges[cut - 1]
    left = (1 / (n + cubes[:cut])).sum() + (cubes[cut:] ** 2 / (n + cubes[cut:])).sum()
    expected = 1 - left / (cubes**2).sum() * (n - k) ** 2 / n * (1 + 4 / n)
    unexplained = np.trace(layout.within_matrix) / np.trace(total)
    return np.log((1 - expected) / unexplained) * np.sqrt(n * cut / 2) / (0.001 + expected) ** 1.2


_entry = partial(Index, needs=("centroids",), family="scatter matrix")

# fmt: off
INDICES = (
    _entry("det_ratio", "Determinant ratio", "max", lambda s: s.each(lambda one: (1 + _roots(one)).prod()),
           rule="elbow", range=(1, inf), definition="det **T** / det **W**", source="Friedman and Rubin 1967",
           r_names=("NbClust::rubin", "clusterCrit::Det_Ratio")),
    _entry("log_det_ratio", "Log determinant ratio", "max",
           lambda s: s.each(lambda one: one.n * np.log1p(_roots(one)).sum()), rule="elbow",
           definition="n log(det **T** / det **W**)", source="Scott and Symons 1971",
           r_names=("NbClust::scott", "clusterCrit::Log_Det_Ratio")),
    _entry("trace_wib", "Trace of W⁻¹B", "max", lambda s: s.each(lambda one: _roots(one).sum()), rule="jump",
           definition="trace(**W**⁻¹**B**)", source="Friedman and Rubin 1967",
           r_names=("NbClust::friedman", "clusterCrit::Trace_WiB")),
    _entry("ksq_det_w", "Marriott", "min", lambda s: s.each(ksq_det_w), rule="elbow",
           definition="k² det **W**", source="Marriott 1971",
           r_names=("NbClust::marriot", "clusterCrit::Ksq_DetW")),
    _entry("scott_symons", "Scott-Symons", "min", lambda s: s.each(scott_symons), range=(-inf, inf),
           definition="Σ nᶜ log det(**W**ᶜ / nᶜ)", source="Scott and Symons 1971",
           r_names=("clusterCrit::Scott_Symons",)),
    _entry("trace_cov_w", "Trace of cov W", "min", lambda s: s.each(trace_cov_w), rule="jump",
           definition="Summed variance of the columns of **W**", source="Milligan and Cooper 1985",
           r_names=("NbClust::trcovw",)),
    _entry("ccc", "Cubic clustering criterion", "max", lambda s: s.each(cubic_clustering_criterion),
           family="variance", range=(-inf, inf), definition="B / T against its expectation in a uniform box",
           source="Sarle 1983", r_names=("NbClust::ccc",)),
)
# fmt: on
