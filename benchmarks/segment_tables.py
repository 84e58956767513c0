"""Generated customer tables: overlapping, skewed groups of a known number, and clouds that have none."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import pdist
from scipy.special import expit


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


def _many_zeros(rng, z):
    amounts = _lognormal(rng, z)
    return (amounts - np.quantile(amounts, rng.uniform(0, 0.8))).clip(0)


def _chance_zeros(rng, z):
    return _lognormal(rng, z) * (rng.random(len(z)) < expit(rng.uniform(-1, 3) + 2 * z / z.std()))


def _small_counts(rng, z):
    return np.floor(np.exp(rng.uniform(-0.5, 1.5) + z * rng.uniform(0.8, 1.4) / z.std()))


def _rates(rng, z):
    trials = 1 + rng.poisson(rng.uniform(3, 30), len(z))
    return rng.binomial(trials, expit(rng.uniform(-3, -1) + 1.5 * z / z.std())) / trials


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
# Heaps of zeros erase part of what sets the groups apart, so no method gets these groups back whole.
HEAPED = {
    "many zeros": (_many_zeros, "round"),
    "zeros by chance": (_chance_zeros, "round"),
    "small counts": (_small_counts, "round"),
    "rates": (_rates, "round"),
}
_ALL = FAMILIES | HEAPED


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
    rng = np.random.default_rng([seed, k, list(_ALL).index(family)])
    bend, shape = _ALL[family]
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
