"""Latent class analysis: within a class, the answers are independent (Lazarsfeld and Henry 1968)."""

import numpy as np

from clusterreport._util.numeric import Floats, Integers

_MOST_LEVELS = 12  # a column with more values is cut into bands
_BANDS = 5
_PRIOR_ROWS = 0.5  # per level and class: Jeffreys' prior, which keeps a chance from reaching zero
_ROUNDS = 40
_SETTLED = 1e-4  # gain in log likelihood per row


def answers(values: Floats) -> Floats:
    """Rows × levels: which level of each column a row has."""
    parts = []
    for column in values.T:
        levels = np.unique(column)
        if len(levels) > _MOST_LEVELS:
            levels = np.unique(np.quantile(column, np.arange(1, _BANDS + 1) / _BANDS))
        parts.append(np.searchsorted(levels, column)[:, None] == np.arange(len(levels)))
    return np.hstack(parts).astype(np.float64)


def latent_classes(given: Floats, start: Integers, k: int) -> Floats:
    """Rows × classes: memberships at the maximum of the likelihood that EM reaches from `start`."""
    # Classes × rows, so that sums over the few classes run along whole lines.
    memberships, likelihood = np.eye(k)[:, start], -np.inf
    for _ in range(_ROUNDS):
        sizes = memberships.sum(axis=1, keepdims=True) + 2 * _PRIOR_ROWS
        joint = np.log((memberships @ given + _PRIOR_ROWS) / sizes) @ given.T + np.log(sizes)
        top = joint.max(axis=0)
        odds = np.exp(joint - top)
        totals = odds.sum(axis=0)
        memberships, before, likelihood = odds / totals, likelihood, float((top + np.log(totals)).mean())
        if abs(likelihood - before) < _SETTLED:
            break
    return memberships.T
