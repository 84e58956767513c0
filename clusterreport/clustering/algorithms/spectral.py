"""Spectral coordinates of the nearest-neighbour graph."""

import numpy as np

from clusterreport._util.numeric import Floats, Integers, kernel

LINKS = 10
_SCALE_NEIGHBOUR = 3
_LANES = 16
_SPARE = 5  # vectors beyond those that are wanted, which make the iteration settle sooner
_MAX_ROUNDS = 12
_MAX_PRODUCTS = 600  # a graph in many pieces never settles, and any mix of its pieces serves
_RESIDUAL = 0.02  # beside the largest wanted eigenvalue of the Laplacian


def batch_for(k: int) -> int:
    """The eigenvectors that are found together with the first k: 11, 27, 43 and so on."""
    return _LANES * -(-(k + _SPARE) // _LANES) - _SPARE


def spectral_coordinates(
    neighbours: Integers, lengths: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """The `count` smoothest eigenvectors of the normalised graph, with link weights scaled locally.

    Block iteration with a Chebyshev filter copes with the repeated eigenvalues of a disconnected graph,
    which is exactly the graph of well-separated clusters.
    """
    n = len(neighbours)
    neighbours, lengths = np.ascontiguousarray(neighbours[:, :LINKS]), lengths[:, :LINKS]
    scales = lengths[:, min(_SCALE_NEIGHBOUR, lengths.shape[1]) - 1]
    scales = np.maximum(scales, 0.1 * scales.mean() or 1.0)
    weights = np.exp(-np.square(lengths) / (scales[:, None] * scales[neighbours])) + 1e-6
    roots = np.sqrt(weights.sum(axis=1) + np.bincount(neighbours.ravel(), weights.ravel(), n))
    weights = (weights / (roots[:, None] * roots[neighbours])).astype(np.float32)

    width = min(n, batch_for(count) + _SPARE)
    vectors: Floats = rng.standard_normal((width, n)).T
    cutoff, products = 0.5, 0
    for _ in range(_MAX_ROUNDS):
        # The degree at which the top of the spectrum grows about a thousandfold, which float32 can hold.
        degree = int(np.clip(7.5 / np.arccosh((3 - cutoff) / (1 + cutoff)), 2, 300))
        vectors = _filter(neighbours, weights, np.ascontiguousarray(vectors, np.float32), degree, cutoff)
        vectors = np.linalg.qr(vectors)[0]
        images = _filter(neighbours, weights, np.ascontiguousarray(vectors), 1, 1.0)
        values, rotation = np.linalg.eigh(vectors.T @ images)
        values, rotation = values[::-1], rotation[:, ::-1]
        vectors, cutoff = vectors @ rotation, float(np.clip(values[-1], -0.5, 1 - 1e-5))
        residuals = np.linalg.norm((images @ rotation - vectors * values)[:, :count], axis=0)
        products += degree
        if products > _MAX_PRODUCTS or residuals.max() < _RESIDUAL * (1 - values[count - 1]) + 1e-5:
            break
    return vectors[:, :count].astype(np.float64)


@kernel
def _filter(neighbours: Integers, weights: Floats, vectors: Floats, degree: int, cutoff: float) -> Floats:
    """Apply the Chebyshev polynomial that stays within ±1 on eigenvalues from -1 to `cutoff`."""
    n, width = vectors.shape
    middle, reach = np.float32((cutoff - 1) / 2), np.float32((cutoff + 1) / 2)
    current, previous = vectors.copy(), np.zeros((n, width), np.float32)
    for step in range(degree):
        factor = np.float32(2.0 if step else 1.0) / reach
        for row in range(n):
            for lane in range(width):
                previous[row, lane] = -previous[row, lane] - factor * middle * current[row, lane]
        for row in range(n):
            for link in range(neighbours.shape[1]):
                other, weight = np.uint32(neighbours[row, link]), factor * weights[row, link]
                for lane in range(width):
                    previous[row, lane] += weight * current[other, lane]
                for lane in range(width):
                    previous[other, lane] += weight * current[row, lane]
        current, previous = previous, current
    return current
