"""The measure of a boundary, on cuts through one cluster and on true boundaries. It calibrates the bar.

python benchmarks/boundaries.py [sets per case]
"""

import sys

import numpy as np
import pandas as pd

from clusterreport.clustering.boundaries import Nearness
from clusterreport.clustering.constants import LEAST_THINNING, REAL_DEPTH
from clusterreport.clustering.procedure import Procedure
from clusterreport.clustering.registry import BUILT_IN
from clusterreport.geometry.space import Space

CUTTERS = ("kmeans", "leiden", "ward", "spectral", "genie", "gmm")


def _curved(rng, n, width):
    angle, points = rng.uniform(0, np.pi, n), rng.normal(0, rng.choice([0.05, 0.4]), (n, width))
    points[:, :2] += np.column_stack([2 * np.cos(angle), 2 * np.sin(angle) - 1.3])
    return points


# One cluster each, with a standard deviation of about 1.
KINDS = {
    "normal": lambda rng, n, width: rng.standard_normal((n, width)),
    "heavy-tailed": lambda rng, n, width: (
        rng.standard_normal((n, width)) / np.sqrt(rng.chisquare(4, (n, 1)) / 2)
    ),
    "skewed": lambda rng, n, width: rng.exponential(size=(n, width)) - 1,
    "uniform": lambda rng, n, width: rng.uniform(-1.73, 1.73, (n, width)),
    "curved": _curved,
}


def depth(nearness, labels):
    return nearness.boundaries(labels, nearness.pulls(labels, labels.max() + 1)).depths.min()


def measured(kind, n, width, seed):
    rng = np.random.default_rng([seed, n, width])
    space = Space(KINDS[kind](rng, n, width))
    cuts = Procedure.of(tuple(BUILT_IN[name] for name in CUTTERS), (2,)).apply(space, seed).candidates
    nearness = Nearness.of(space)
    found = {one.algorithm: depth(nearness, one.labels) for one in cuts.values() if one.sizes.min() >= 5}
    direction = rng.standard_normal(width)
    for title, apart, size in (("4 SD", 4, n // 2), ("6 SD", 6, n // 2)):
        labels = (np.arange(n) < size).astype(int)
        points = space.points + apart * labels[:, None] * direction / np.linalg.norm(direction)
        found[title] = depth(Nearness.of(Space(points)), labels)
    return {"kind": kind, "rows": n, "columns": width, **found}


def table(sets):
    cases = [(kind, n, width) for kind in KINDS for n in (60, 200, 700) for width in (2, 5, 15, 50)]
    return pd.DataFrame(measured(*case, seed) for case in cases for seed in range(sets))


if __name__ == "__main__":
    depths = table(int(sys.argv[1]) if len(sys.argv) > 1 else 5).melt(["kind", "rows", "columns"]).dropna()
    depths["variable"] = depths["variable"].replace(dict.fromkeys(CUTTERS, "a cut"))
    depths["real"], depths["thins"] = (depths["value"] >= REAL_DEPTH * bar for bar in (1, LEAST_THINNING))
    for by in ("kind", "rows", "columns"):
        print(depths.pivot_table("real", by, "variable", margins=True).round(3), end="\n\n")
    print(depths.groupby("variable")["thins"].mean().round(3))
