"""Generated customers, and quick sessions on them."""

import numpy as np
import pandas as pd

from clusterreport import ValidationSession

QUICK = {"n_null": 19, "n_resamples": 4, "progress": False, "n_jobs": 1, "indices": ["silhouette"]}
FEATURES = ["orders", "basket", "recency"]
CENTRES = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (1, 1, 0)])


def customers(k=1, apart=4.0, n=600, seed=0):
    """Log-normal groups, of which one is a cloud. `group`, `revenue` and `churn` are no features."""
    rng = np.random.default_rng(seed)
    group = rng.integers(k, size=n)
    logs = rng.normal(size=(n, 3)) + apart * CENTRES[group]
    logs[:, 2] -= 1.5 * logs[:, 0] * (k == 1)
    rows = pd.DataFrame(np.exp(3 + logs / logs.std(axis=0)), columns=FEATURES)
    return rows.assign(
        group=[f"group {number}" for number in group],
        channel=np.where(rng.normal(logs[:, 0]) > logs[:, 0].mean(), "app", "web"),
        revenue=rows["orders"] * rows["basket"],
        churn=np.where(rng.random(n) < 0.1 + 0.4 * (rows["recency"] > 30), "Yes", "No"),
        weight=rng.integers(1, 6, n),
    )


def session(rows, **settings):
    return ValidationSession(rows, **QUICK | {"features": FEATURES} | settings)


def segmented(rows, **settings):
    return session(rows, **{"aim": "segments", "k": range(4, 7)} | settings)
