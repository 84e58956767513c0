"""Generated customer tables: overlapping, skewed groups of a known number, and clouds that have none."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import pdist


def _lognormal(rng, z):
    return np.exp(rng.uniform(1, 6) + z * rng.uniform(0.6, 1.4) / z.std())


def _gamma(rng, z):
    return stats.gamma.ppf(stats.norm.cdf(z / z.std()), rng.uniform(0.7, 2.5)) * 10 ** rng.uniform(0, 3)


def _counts(rng, z):
    return np.floor(np.exp(rng.uniform(1.5, 3.5) + z * rng.uniform(0.6, 1.1) / z.std()))


def _mild(rng, z):
    return np.exp(rng.uniform(2, 5) + z * rng.uniform(0.3, 0.6) / z.std())


def _mixed(rng, z):
    return rng.choice([_lognormal, _gamma, _counts, lambda _, z: 50 + 4 * z])(rng, z)


def _zeros(rng, z):
    amounts = _lognormal(rng, z)
    return (amounts - np.quantile(amounts, rng.uniform(0, 0.15))).clip(0)


# How a column of normal groups is bent, and the shape of each group before that.
FAMILIES = {
    "log-normal": (_lognormal, "round"),
    "log-normal, stretched": (_lognormal, "stretched"),
    "log-normal, heavy tails": (_lognormal, "heavy"),
    "gamma": (_gamma, "round"),
    "counts": (_counts, "round"),
    "mild skew": (_mild, "round"),
    "mixed columns": (_mixed, "stretched"),
    "amounts with zeros": (_zeros, "round"),
    "lopsided groups": (lambda rng, z: z + 30, "lopsided"),
}


def _group(rng, n, width, shape):
    if shape == "lopsided":
        return (rng.gamma(2, size=(n, width)) - 2) / np.sqrt(2)
    points = rng.standard_normal((n, width)) * rng.uniform(0.85, 1.15)
    if shape == "heavy":
        return points / np.sqrt(rng.chisquare(6, (n, 1)) / 4)
    if shape == "stretched":
        return points * rng.uniform(0.6, 1.4, width) @ stats.ortho_group.rvs(width, random_state=rng)
    return points


def groups(family, k, seed):
    """A table and its true groups. The nearest two centres are 3 to 4.5 standard deviations apart."""
    rng = np.random.default_rng([seed, k, list(FAMILIES).index(family)])
    bend, shape = FAMILIES[family]
    n, width = rng.choice([400, 800, 1500, 3000]), rng.choice([2, 3, 3, 4, 5, 6, 8, 12])
    trials = rng.standard_normal((rng.choice([3, 30]), k, width))
    centres = max(trials, key=lambda trial: pdist(trial).min() / pdist(trial).mean())
    centres *= rng.uniform(3, 4.5) / pdist(centres).min()
    sizes = rng.multinomial(n, 0.07 + (1 - 0.07 * k) * rng.dirichlet(np.full(k, 3.0)))
    points = np.vstack(
        [_group(rng, size, width, shape) + at for size, at in zip(sizes, centres, strict=True)]
    )
    order = rng.permutation(n)
    return _table(rng, points[order], bend), np.repeat(np.arange(k), sizes)[order]


def cloud(family, seed):
    """One skewed cloud, whose columns are correlated."""
    rng = np.random.default_rng([seed, 1, list(FAMILIES).index(family)])
    bend, shape = FAMILIES[family]
    n, width = rng.choice([400, 800, 1500]), rng.choice([2, 3, 4, 6, 8])
    points = _group(rng, n, width, shape) + rng.standard_normal((n, 1)) * rng.uniform(-1.2, 1.2, width)
    return _table(rng, points, bend)


def _table(rng, points, bend):
    centred = points - points.mean(axis=0)
    return pd.DataFrame({f"amount {number}": bend(rng, z) for number, z in enumerate(centred.T, 1)})
