"""Several partitions of the same rows, stacked so that one pass serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport.clustering.candidates import Candidate


@dataclass(frozen=True, eq=False)
class Partitions:
    """Arrays with a value per cluster are partitions × clusters, padded with zeros up to the largest k."""

    labels: Integers  # partitions × rows, int16, -1 for noise
    sizes: Floats  # in the whole table, also where `labels` holds a sample
    weights: Floats  # per row: how many rows of the table it stands for

    @classmethod
    def of(cls, candidates: Sequence[Candidate]) -> Partitions:
        labels = np.array([candidate.labels for candidate in candidates], dtype=np.int16)
        weights = np.ones(labels.shape[1])
        sizes = cluster_sums(labels, weights, int(labels.max()) + 1)
        assert not sizes[:, 1:][sizes[:, :-1] == 0].any(), "a candidate's codes must have no gaps"
        return cls(labels, sizes, weights)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Integers, weights: Floats) -> Partitions:
        return Partitions(self.labels.take(rows, axis=1), self.sizes, self.weights[rows] * weights)

    @property
    def width(self) -> int:
        return self.sizes.shape[1]

    @cached_property
    def used(self) -> Flags:
        return self.sizes > 0

    @cached_property
    def apart(self) -> Flags:
        """Partitions × clusters × clusters: the pairs of two different clusters."""
        return self.used[:, :, None] & self.used[:, None, :] & ~np.eye(self.width, dtype=bool)

    @cached_property
    def k(self) -> Integers:
        return self.used.sum(axis=1)

    @cached_property
    def n(self) -> Floats:
        """Rows that are in a cluster."""
        return self.sizes.sum(axis=1)

    @cached_property
    def masses(self) -> Floats:
        """The weight of each cluster's rows: its size, or a sample's estimate of it."""
        return cluster_sums(self.labels, self.weights, self.width)

    @cached_property
    def covers(self) -> tuple[Integers, Integers]:
        """The sets of clustered rows as one-cluster partitions, and which of them each partition divides."""
        noisy = np.flatnonzero(self.labels.min(axis=1) < 0)
        covers = np.zeros((len(noisy) + 1, self.labels.shape[1]), np.int16)
        covers[1:] = np.minimum(self.labels[noisy], 0)
        cover_of = np.zeros(len(self), np.intp)
        cover_of[noisy] = np.arange(1, len(covers))
        return covers, cover_of

    def mean(self, per_cluster: Floats) -> Floats:
        return per_cluster.sum(axis=1, where=self.used) / self.k

    def largest(self, per_cluster: Floats) -> Floats:
        return per_cluster.max(axis=1, where=self.used, initial=-np.inf)

    def closest(self, between: Floats) -> Floats:
        return between.min(axis=(1, 2), where=self.apart, initial=np.inf)


@kernel
def cluster_sums(labels: Integers, values: Floats, width: int) -> Floats:
    sums = np.zeros((len(labels), width))
    for row in range(labels.shape[1]):
        for partition in range(len(labels)):
            if labels[partition, row] >= 0:
                sums[partition, labels[partition, row]] += values[row]
    return sums
