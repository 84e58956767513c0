import numpy as np
import pandas as pd
import pytest

from clusterreport import ValidationSession

QUICK = {"n_null": 19, "n_jobs": 1, "progress": False}
AWKWARD = ["</script><b>", "spend_$_to_$", "=1+1", "_x", "收入\U00013000", "W" * 200]


def blobs(n, k, columns):
    rng, labels = np.random.default_rng(0), np.arange(n) % k
    return 9 * rng.normal(size=(k, columns))[labels] + rng.normal(size=(n, columns)), labels


def three():
    points, labels = blobs(90, 3, 4)
    return ValidationSession(points, truth=labels, algorithms=["kmeans", "ward"], k=range(2, 6), **QUICK)


def awkward():
    points, codes = blobs(120, 6, 6)
    names = np.array(AWKWARD, object)[codes]
    partitions = {"$a_收$ " + "x" * 200: [-1] * 6 + list(names[6:])}
    return ValidationSession(
        pd.DataFrame(points, columns=AWKWARD),
        partitions=partitions,
        truth=names,
        value=AWKWARD[::-1],
        **QUICK,
    )


def many():
    points, labels = blobs(700, 35, 300)
    partitions = {"fine": labels, "coarse": labels // 2}
    return ValidationSession(points, partitions=partitions, truth=labels, k=[2], **QUICK)


def degenerate():
    points = np.repeat([[0.0], [9.0], [30.0]], 8, axis=0)
    partitions = {"exact": np.arange(24) // 8, "one": [0] * 24, "noise": [-1] * 24, "each": range(24)}
    return ValidationSession(
        points, partitions={name: list(own) for name, own in partitions.items()}, **QUICK
    )


def precomputed():
    points, _ = blobs(45, 3, 2)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return ValidationSession(distances, metric="precomputed", k=[2, 3], **QUICK)


@pytest.fixture(scope="session")
def sessions():
    return {make.__name__: make().run() for make in (three, awkward, many, degenerate, precomputed)}


@pytest.fixture
def results(sessions):
    return sessions["three"].results()
