"""Indices of the distances to and between centroids."""

from functools import partial
from math import inf

import numpy as np

from clusterreport._util.numeric import Floats, Integers
from clusterreport.indices.index import Index, Undefined
from clusterreport.indices.summaries.columns import ClusterColumns
from clusterreport.indices.summaries.partitions import Partitions
from clusterreport.indices.summaries.summaries import Summaries


def calinski_harabasz(s: Summaries) -> Floats:
    return s.centroids.between / (s.k - 1) / (s.centroids.within / (s.n - s.k))


def davies_bouldin_of(partitions: Partitions, between: Floats, within: Floats) -> Floats:
    ratios = np.where(between > 0, (within[:, :, None] + within[:, None, :]) / between, inf)
    return partitions.mean(ratios.max(axis=2, where=partitions.apart, initial=0))


def davies_bouldin(s: Summaries) -> Floats:
    return davies_bouldin_of(s.partitions, s.centroids.gaps, s.centroids.radii)


def _farthest(s: Summaries) -> Floats:
    return s.centroids.gaps.max(axis=(1, 2), where=s.partitions.apart, initial=0)


def pbm(s: Summaries) -> Floats:
    return (s.centroids.total_length / s.centroids.lengths.sum(axis=1) * _farthest(s) / s.k) ** 2


def ray_turi(s: Summaries) -> Floats:
    return s.centroids.within / s.n / s.partitions.closest(s.centroids.gaps) ** 2


def ball_hall(s: Summaries) -> Floats:
    return s.partitions.mean(s.centroids.squares / s.partitions.sizes)


def banfield_raftery(s: Summaries) -> list[float | Undefined]:
    sizes = s.partitions.sizes
    values = (sizes * np.log(s.centroids.squares / sizes)).sum(axis=1, where=s.partitions.used)
    return [value if value > -inf else Undefined("a cluster has no spread") for value in values]


def sd_dis(s: Summaries) -> Floats:
    totals = s.centroids.gaps.sum(axis=2, where=s.partitions.apart)
    return _farthest(s) / s.partitions.closest(s.centroids.gaps) * s.partitions.mean(1 / totals) * s.k


def sd_scat(layout: ClusterColumns) -> float:
    return float(np.linalg.norm(layout.variances, axis=1).mean() / np.linalg.norm(layout.total_variances))


def s_dbw(layout: ClusterColumns) -> float:
    centroids, k = layout.centroids, layout.k
    radius = np.sqrt(np.linalg.norm(layout.variances, axis=1).sum()) / k

    def near(targets: Floats) -> Floats:
        """Clusters × targets: how many of the cluster's rows lie within the radius."""
        return np.sum(
            [layout.cluster_sums(rows, d <= radius) for rows, d in layout.distances(targets)], axis=0
        )

    at_centroids, ratios = near(centroids), 0.0
    for one in range(k - 1):
        others = np.arange(one + 1, k)
        at_midpoints = near((centroids[one] + centroids[others]) / 2)
        middle = at_midpoints[one] + at_midpoints[others, others - one - 1]
        here = at_centroids[one, one] + at_centroids[others, one]
        ends = np.maximum(here, at_centroids[one, others] + at_centroids[others, others])
        # In many dimensions no row lies near any of the three points; an empty middle then costs nothing.
        ratios += np.where(middle > 0, middle / ends, 0).sum()
    return sd_scat(layout) + ratios / (k * (k - 1) / 2)


def ratkowsky_lance(layout: ClusterColumns) -> float:
    varying = layout.total_variances > 0
    shares = layout.between_variances[varying] / layout.total_variances[varying]
    return np.sqrt(shares.sum() / varying.sum() / layout.k)


def wemmert_gancarski(layout: ClusterColumns) -> float:
    ratios = np.zeros(layout.k)
    for rows, distances in layout.distances(layout.centroids):
        own = np.arange(len(rows)), layout.labels[rows]
        to_own = distances[own]
        distances[own] = inf
        ratios += np.bincount(own[1], np.nan_to_num(to_own / distances.min(axis=1), nan=1), layout.k)
    return np.maximum(0, layout.sizes - ratios).sum() / layout.n


def _fuzzy(layout: ClusterColumns, power: int, exponent: int) -> tuple[float, Floats]:
    """The sum of membership^`power` × distance^`exponent`, and the distances between the fuzzy centres."""
    from scipy.spatial.distance import pdist

    def memberships(rows: Integers) -> Floats:
        given = layout.memberships
        return layout.labels[rows, None] == np.arange(layout.k) if given is None else given[rows]

    sums, masses = np.zeros(1), np.zeros(1)
    for rows, values in layout.runs():
        weights = memberships(rows) ** 2.0
        sums, masses = sums + (values.T @ weights), masses + weights.sum(axis=0)
    centres = np.transpose(sums / masses)
    loss = sum((memberships(rows) ** power * d**exponent).sum() for rows, d in layout.distances(centres))
    return loss, pdist(centres)


def xie_beni(layout: ClusterColumns) -> float:
    loss, gaps = _fuzzy(layout, 2, 2)
    return float(loss / (layout.n * gaps.min() ** 2))


def pbm_fuzzy(s: Summaries) -> Floats:
    parts = s.each(partial(_fuzzy, power=1, exponent=1))
    return (s.centroids.total_length * np.array([gaps.max() / loss for loss, gaps in parts]) / s.k) ** 2


_entry = partial(Index, needs=("centroids",))
_variance = partial(_entry, family="variance")
_ratio = partial(_entry, family="centroid separation")

# fmt: off
INDICES = (
    _variance("calinski_harabasz", "Calinski-Harabasz", "max", calinski_harabasz,
              definition="(B / (k − 1)) / (W / (n − k))", source="Caliński and Harabasz 1974",
              r_names=("NbClust::ch", "clusterCrit::Calinski_Harabasz", "fpc::ch")),
    _ratio("davies_bouldin", "Davies-Bouldin", "min", davies_bouldin,
           definition="Mean over clusters of the worst (radius + radius) / centroid distance",
           source="Davies and Bouldin 1979", r_names=("NbClust::db", "clusterCrit::Davies_Bouldin")),
    _variance("pbm", "PBM", "max", pbm,
              definition="(E₁ / Eₖ × largest centroid distance / k)²",
              source="Pakhira, Bandyopadhyay and Maulik 2004", r_names=("clusterCrit::PBM",)),
    _variance("pbm_fuzzy", "Fuzzy PBM", "max", pbm_fuzzy, needs=("centroids", "memberships"),
              definition="PBM with Eₖ = Σ membership × distance to the fuzzy centre",
              source="Pakhira, Bandyopadhyay and Maulik 2004"),
    _ratio("xie_beni", "Xie-Beni", "min", lambda s: s.each(xie_beni), needs=("centroids", "memberships"),
           definition="Σ (membership × distance to the fuzzy centre)² / (n × least centre distance²)",
           source="Xie and Beni 1991"),
    _ratio("ray_turi", "Ray-Turi", "min", ray_turi, definition="W / (n × least centroid distance²)",
           source="Ray and Turi 1999", r_names=("clusterCrit::Ray_Turi",)),
    _ratio("wemmert_gancarski", "Wemmert-Gançarski", "max", lambda s: s.each(wemmert_gancarski), range=(0, 1),
           definition="1 − mean of (distance to own centroid / to the next), at least 0 per cluster",
           source="Wemmert, Gançarski and Korczak 2000", r_names=("clusterCrit::Wemmert_Gancarski",)),
    _ratio("sd_scat", "SD scatter", "min", lambda s: s.each(sd_scat),
           definition="Mean norm of a cluster's column variances / that of the table's",
           source="Halkidi, Vazirgiannis and Batistakis 2000", r_names=("clusterCrit::SD_Scat",)),
    _ratio("sd_dis", "SD separation", "min", sd_dis,
           definition="Largest / least centroid distance × Σ 1 / (a centroid's summed distance to the rest)",
           source="Halkidi, Vazirgiannis and Batistakis 2000", r_names=("clusterCrit::SD_Dis",)),
    _ratio("s_dbw", "S_Dbw", "min", lambda s: s.each(s_dbw),
           definition="SD scatter + mean of (density midway between two centroids / at the denser one)",
           source="Halkidi and Vazirgiannis 2001", r_names=("NbClust::sdbw", "clusterCrit::S_Dbw")),
    _variance("ratkowsky_lance", "Ratkowsky-Lance", "max", lambda s: s.each(ratkowsky_lance), range=(0, 1),
              definition="√(mean over columns of B / T, divided by k)", source="Ratkowsky and Lance 1978",
              r_names=("NbClust::ratkowsky", "clusterCrit::Ratkowsky_Lance")),
    _variance("ball_hall", "Ball-Hall", "min", ball_hall, rule="elbow",
              definition="Mean over clusters of Wᶜ / nᶜ", source="Ball and Hall 1965",
              r_names=("clusterCrit::Ball_Hall",)),
    _variance("ball", "Ball", "min", lambda s: s.centroids.within / s.k, rule="jump", definition="W / k",
              source="Ball and Hall 1965", r_names=("NbClust::ball",)),
    _variance("banfield_raftery", "Banfield-Raftery", "min", banfield_raftery, range=(-inf, inf),
              definition="Σ nᶜ log(Wᶜ / nᶜ)", source="Banfield and Raftery 1993",
              r_names=("clusterCrit::Banfeld_Raftery",)),
    _variance("trace_w", "Within sum of squares", "min", lambda s: s.centroids.within, rule="elbow",
              definition="W", source="Edwards and Cavalli-Sforza 1965",
              r_names=("NbClust::tracew", "clusterCrit::Trace_W", "fpc::within.cluster.ss")),
    _variance("log_w", "Log within sum of squares", "min", lambda s: np.log(s.centroids.within), rule="elbow",
              range=(-inf, inf), definition="log W", source="Tibshirani, Walther and Hastie 2001"),
    _variance("log_ss_ratio", "Log sum-of-squares ratio", "max",
              lambda s: np.log(s.centroids.between / s.centroids.within), rule="elbow", range=(-inf, inf),
              definition="log(B / W)", source="Hartigan 1975", r_names=("clusterCrit::Log_SS_Ratio",)),
    _variance("d_index", "D index", "min", lambda s: s.partitions.mean(s.centroids.radii), rule="elbow",
              definition="Mean radius of the clusters", source="Lebart, Morineau and Piron 2000",
              r_names=("NbClust::dindex",)),
)
# fmt: on
