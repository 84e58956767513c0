"""Null models: tables like the data, but without clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtri

from clusterreport._util.numeric import Floats
from clusterreport.analyses.nulls.ties import Levels, Steps, Ties, ties_of

Sampler = Callable[[np.random.Generator], Floats]
Marginal = Callable[[Floats], Floats]  # standard normal scores to a column
_KNOTS = 256
_MODE_SHARE = 0.15
_HERMITE_TERMS = 24
_BISECTIONS = 14


@dataclass(frozen=True, eq=False)
class NullModel:
    sample: Sampler
    categories: Ties  # columns that must keep their levels

    def draw(self, rng: np.random.Generator) -> Floats:
        values = self.sample(rng)
        for number, levels in self.categories.items():
            values[:, number] = levels.snap(values[:, number])
        return values


def null_model(name: str, values: Floats, kinds: tuple[str, ...] = ()) -> NullModel:
    ties = ties_of(values, kinds) if kinds or name == "unimodal" else {}
    categories = {number: levels for number, levels in ties.items() if kinds and kinds[number] != "numeric"}
    return NullModel(_unimodal(values, ties) if name == "unimodal" else _PLAIN[name](values), categories)


def _independent(values: Floats) -> Sampler:
    """Cardoso and de Carvalho's: each column normal with its own mean and spread, and no correlation."""
    return partial(_independent_normal, len(values), values.mean(axis=0), values.std(axis=0, ddof=1))


def _gaussian(values: Floats) -> Sampler:
    n, mean, spread = len(values), values.mean(axis=0), values.std(axis=0, ddof=1)
    scores = (values - mean) / np.where(spread > 0, spread, 1.0)
    return partial(_normal, n, mean, _factor(scores.T @ scores / (n - 1), n) * spread)


def _uniform(values: Floats) -> Sampler:
    return partial(_box, len(values), values.min(axis=0), np.diag(np.ptp(values, axis=0)))


def _uniform_pca(values: Floats) -> Sampler:
    centred = values - values.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    scores = centred @ axes.T
    corner = values.mean(axis=0) + scores.min(axis=0) @ axes
    return partial(_box, len(values), corner, np.ptp(scores, axis=0)[:, None] * axes)


def _unimodal(values: Floats, ties: Ties) -> Sampler:
    factor = _factor(latent_correlation(values), len(values))
    marginals = [_marginal(column, ties.get(number)) for number, column in enumerate(values.T)]
    return partial(_copula, len(values), factor / np.linalg.norm(factor, axis=0).clip(1e-12), marginals)


def _marginal(column: Floats, tied: Steps | Levels | None) -> Marginal:
    if isinstance(tied, Levels):
        return tied.cut
    smooth = tied.spread(column, np.random.default_rng(0)) if tied else column
    return partial(_from_quantiles, *unimodal_quantiles(smooth), tied)


_PLAIN = {
    "independent": _independent,
    "gaussian": _gaussian,
    "uniform": _uniform,
    "uniform_pca": _uniform_pca,
}


def _factor(matrix: Floats, n: int) -> Floats:
    """F with FᵀF = `matrix`, and no more rows than n centred rows can span."""
    variances, axes = np.linalg.eigh(matrix)
    factor = (axes * np.sqrt(variances.clip(0))).T[-(n - 1) :]
    # The symmetric root is the same on every machine, which eigenvectors are not.
    return axes @ factor if len(matrix) < n else factor


def _independent_normal(n: int, mean: Floats, spread: Floats, rng: np.random.Generator) -> Floats:
    return rng.normal(mean, spread, (n, len(mean)))


def _normal(n: int, mean: Floats | float, factor: Floats, rng: np.random.Generator) -> Floats:
    """Normal rows with exactly the data's covariance: sampling it a second time would widen its spectrum."""
    noise = rng.standard_normal((n, len(factor)))
    noise -= noise.mean(axis=0)
    return mean + noise @ np.linalg.solve(np.linalg.cholesky(noise.T @ noise / (n - 1)).T, factor)


def _box(n: int, corner: Floats, edges: Floats, rng: np.random.Generator) -> Floats:
    return corner + rng.random((n, len(edges))) @ edges


def _copula(n: int, factor: Floats, marginals: list[Marginal], rng: np.random.Generator) -> Floats:
    scores = _normal(n, 0.0, factor, rng).T.copy()
    return np.array([marginal(column) for marginal, column in zip(marginals, scores, strict=True)]).T.copy()


def _from_quantiles(knots: Floats, quantiles: Floats, steps: Steps | None, scores: Floats) -> Floats:
    # The knots are evenly spaced, which spares np.interp's search.
    places = ((scores - knots[0]) / (knots[1] - knots[0])).clip(0, len(knots) - 1)
    below = np.minimum(places.astype(np.intp), len(knots) - 2)
    column = quantiles[below] + (places - below) * np.diff(quantiles)[below]
    return steps.snap(column) if steps else column


def unimodal_quantiles(column: Floats) -> tuple[Floats, Floats]:
    """Normal scores and quantiles of the nearest single-peaked distribution.

    A density has one peak when the spacings of the sorted values first fall and then rise.
    """
    ordered, n = np.sort(column), len(column)
    window = max(1, int(_MODE_SHARE * n))
    mode = int(np.argmin(ordered[window:] - ordered[:-window])) + window // 2
    spacings = np.diff(ordered)
    falling = isotonic_regression(spacings[:mode], increasing=False).x if mode else []
    fitted = ordered[0] + np.cumsum(np.concatenate([[0.0], falling, isotonic_regression(spacings[mode:]).x]))
    scores = ndtri((np.arange(n) + 0.5) / n)
    knots = np.linspace(scores[0], scores[-1], _KNOTS)
    return knots, np.interp(knots, scores, fitted)


def latent_correlation(values: Floats) -> Floats:
    """The correlations of normal variables that, cut into these columns' ranks, correlate as the columns do.

    Ties weaken a correlation. Mehler's expansion gives the weakened one as a power series in the latent
    one, which is solved by bisection.
    """
    scores, coefficients = map(np.array, zip(*map(_normal_scores, values.T), strict=True))
    target = scores @ scores.T / len(values)
    terms = np.einsum("im,jm->mij", coefficients, coefficients)
    latent = np.zeros_like(target)
    for step in range(1, _BISECTIONS + 1):
        reached = latent * np.polynomial.polynomial.polyval(latent, terms, tensor=False)
        latent += np.sign(target - reached) * 0.5**step
    np.fill_diagonal(latent, 1.0)
    return latent


def _normal_scores(column: Floats) -> tuple[Floats, Floats]:
    """Each value's mean normal score, and that step function's Hermite coefficients."""
    _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
    cuts = ndtri(np.cumsum(counts[:-1]) / len(column))
    heights = np.exp(-0.5 * cuts**2) / np.sqrt(2 * np.pi)
    means = -np.diff(np.concatenate([[0.0], heights, [0.0]])) * len(column) / counts
    polynomials = np.polynomial.hermite_e.hermevander(cuts, _HERMITE_TERMS - 1)
    factorials = np.cumprod(np.arange(1.0, _HERMITE_TERMS + 1))
    return means[level], (np.diff(means) * heights) @ polynomials / np.sqrt(factorials)
