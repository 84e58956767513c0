"""`boundaries` and `merge` on generated clusters 6 SD apart, some of them cut by k-means or Leiden.

python benchmarks/real_clusters.py [sets per case] [first seed]
python benchmarks/real_clusters.py speed
"""

import sys
from itertools import product
from time import perf_counter

import numpy as np
import pandas as pd
from boundaries import KINDS
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from clusterreport import ValidationSession
from clusterreport.clustering.procedure import Procedure
from clusterreport.clustering.registry import BUILT_IN
from clusterreport.geometry.space import Space

APART = 6


def centres(rng, k, width):
    """Each is APART from its nearest, along the axes in half of the tables."""
    found, is_on_axes = [np.zeros(width)], rng.random() < 0.5
    while len(found) < k:
        step = (
            np.eye(width)[rng.integers(width)] * rng.choice([-1, 1]) if is_on_axes else rng.normal(size=width)
        )
        centre = found[rng.integers(len(found))] + APART * step / np.linalg.norm(step)
        if np.linalg.norm(np.array(found) - centre, axis=1).min() > 0.999 * APART:
            found.append(centre)
    return np.array(found)


def cut_clusters(rng, kind, width, pieces=2):
    """The points, their true clusters, and labels in which about half of those are cut."""
    k = int(rng.integers(3, 7))
    parts = [KINDS[kind](rng, int(rng.integers(60, 400)), width) for _ in range(k)]
    labels = []
    for code, part in enumerate(parts):
        cutter = Procedure.of((BUILT_IN[rng.choice(["kmeans", "leiden"])],), (pieces,))
        [cut] = cutter.apply(Space(part), 0).candidates.values()
        labels.append(pieces * code + cut.labels.astype(int) * (code % 2 == 0))
    points = np.vstack([part + centre for part, centre in zip(parts, centres(rng, k, width), strict=True)])
    return points, np.concatenate(labels) // pieces, np.concatenate(labels)


def tested(points, labels, **settings):
    session = ValidationSession(points, partitions={"given": labels}, n_jobs=1, progress=False, **settings)
    found = session.boundaries("given")
    return found, found.merged_into[session.candidates()["given"].labels]


def rare_cluster(rng, kind, width, apart):
    """Whether 12 rows among 1,000 stay a cluster of their own, and whether they are shown to be distinct."""
    places, sizes = centres(rng, 4, width) * apart / APART, (400, 300, 288, 12)
    points = np.vstack(
        [KINDS[kind](rng, size, width) + place for size, place in zip(sizes, places, strict=True)]
    )
    found, merged = tested(points, np.repeat(np.arange(4), sizes))
    return {
        f"12 rows at {apart} SD kept": (merged == merged[-1]).sum() == 12,
        f"12 rows at {apart} SD distinct": found.clusters.at[3, "answer"] == "real",
    }


def measured(kind, width, seed):
    rng = np.random.default_rng([seed, width, len(kind)])
    figures = {"kind": kind, "columns": width}
    for pieces, suffix in ((2, ""), (4, ", four pieces")):
        points, truth, labels = cut_clusters(rng, kind, width, pieces)
        found, merged = tested(points, labels)
        is_cut, is_real = (
            found.table["a"] // pieces == found.table["b"] // pieces,
            found.table["answer"] == "real",
        )
        figures[f"cuts real{suffix}"], figures[f"true real{suffix}"] = (
            is_real[is_cut].mean(),
            is_real[~is_cut].mean(),
        )
        figures[f"ARI{suffix}"] = adjusted_rand_score(truth, merged)
    return figures | rare_cluster(rng, kind, width, APART) | rare_cluster(rng, kind, width, 9)


def table(sets, first=0):
    kinds = [kind for kind in KINDS if kind != "uniform"]
    return pd.DataFrame(
        measured(*case) for case in product(kinds, (2, 5, 15, 50), range(first, first + sets))
    )


def speed():
    rng = np.random.default_rng(0)
    points = centres(rng, 40, 50)[rng.integers(40, size=100_000)] + rng.standard_normal((100_000, 50))
    tested(*cut_clusters(rng, "normal", 50)[::2])  # compiled kernels load once
    start = perf_counter()
    labels = KMeans(40, n_init=3, random_state=0).fit_predict(points)
    peer = perf_counter() - start
    session = ValidationSession(points, partitions={"given": labels}, progress=False)
    session.candidates()
    start = perf_counter()
    session.boundaries("given")
    print(f"boundaries takes {(perf_counter() - start) / peer:.2f} times KMeans' {peer:.1f} s")


if __name__ == "__main__":
    if sys.argv[1:] == ["speed"]:
        speed()
    else:
        figures = table(*map(int, sys.argv[1:] or [10]))
        for by in ("kind", "columns"):
            print(figures.groupby(by).mean(numeric_only=True).T.round(3).to_string(), end="\n\n")
        print(figures.drop(columns="columns").mean(numeric_only=True).round(3).to_string())
