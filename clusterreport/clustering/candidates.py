"""Candidate partitions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from clusterreport import limits
from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.clustering.sizes import placed_share, tiny_clusters
from clusterreport.errors import unknown
from clusterreport.geometry.sampling import sample_rows
from clusterreport.remarks import Remark, words_of


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    labels: Integers  # per analysed row: 0 to k - 1, each in use, or -1 for noise
    algorithm: str | None = None  # None for labels made elsewhere
    asked_k: int | None = None  # None where the algorithm is not told how many clusters to find
    label_values: tuple[Any, ...] = ()  # the user's value for each code, for labels made elsewhere
    details: dict[str, Any] = field(default_factory=dict)  # for mixtures: covariance, bic, aic, aic3
    memberships: Floats | None = None  # rows × k, for mixtures fitted to every row
    merged_from: tuple[
        str, ...
    ] = ()  # the candidate that was merged to make it, after that one's own sources
    parts: tuple[tuple[int, ...], ...] = ()  # per cluster: its codes in that candidate, the largest first

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.labels + 1)[1:]

    @property
    def k(self) -> int:
        return len(self.sizes)

    @property
    def coverage(self) -> float:
        return float(self.sizes.sum() / len(self.labels))

    @property
    def values(self) -> tuple[Any, ...]:
        """What `labels()` shows for each cluster."""
        return self.label_values or tuple(range(self.k))

    @property
    def is_supplied(self) -> bool:
        return self.algorithm is None and not self.merged_from

    def why_unscored(self, most_clusters: int) -> str | None:
        """Why no measure of a partition applies, or None."""
        if self.k < 2:
            return "there is only one cluster" if self.k else "every row is noise"
        if self.sizes.max() == 1:
            return "every row is a cluster of its own"
        if self.k > most_clusters:
            return f"{self.k:,} clusters is above the limit of {most_clusters:,}"
        return None

    def take(self, rows: Integers) -> Candidate:
        """The partition of some rows. Clusters with none of them are dropped, and the rest renumbered."""
        labels = self.labels[rows]
        is_present = np.bincount(labels + 1, minlength=self.k + 1)[1:] > 0
        codes = np.append(np.cumsum(is_present) - 1, -1).astype(labels.dtype)
        return Candidate(self.name, codes[labels], self.algorithm, self.asked_k, details=self.details)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Every partition on offer, in the order tried. Iterating leaves out `steps`."""

    offered: tuple[Candidate, ...]
    steps: tuple[Candidate, ...] = ()  # fits at k - 1 and k + 1 outside the range, for stepwise indices
    same_as: dict[str, str] = field(default_factory=dict)  # a repeat: the first with that very partition
    failures: dict[str, str] = field(default_factory=dict)  # a candidate that could not be made: why
    k_range: tuple[int, ...] = ()
    k_limit: Remark | None = None  # why the range was trimmed
    fitted_rows: int | None = None  # where built-in algorithms saw a sample and labelled the rest from it
    trees: dict[str, Floats] = field(default_factory=dict)  # per linkage algorithm, SciPy's matrix
    methods: dict[str, str] = field(default_factory=dict)  # per built-in algorithm's name: which it is
    searched_to: int | None = None  # the largest k that was scouted, where that lies beyond `k_range`
    min_cluster_size: int | None = None  # where the user gave one

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.offered)

    def __len__(self) -> int:
        return len(self.offered)

    def __getitem__(self, name: str) -> Candidate:
        for candidate in self.offered:
            if candidate.name == name:
                return candidate
        raise unknown("candidate", name, self.names)

    @property
    def k_note(self) -> str | None:
        return words_of(self.k_limit)

    @property
    def names(self) -> list[str]:
        return [candidate.name for candidate in self.offered]

    @property
    def distinct(self) -> list[Candidate]:
        return [candidate for candidate in self.offered if candidate.name not in self.same_as]

    @property
    def competitors(self) -> list[Candidate]:
        """The distinct ones that the recommendation was chosen from. A merge comes after that."""
        return [candidate for candidate in self.distinct if not candidate.merged_from]

    @property
    def supplied(self) -> list[Candidate]:
        return [candidate for candidate in self.offered if candidate.is_supplied]

    def merged(self, name: str) -> Candidate | None:
        """The candidate that was made by merging this one."""
        return next((one for one in self.offered if one.merged_from[-1:] == (name,)), None)

    def tiny(self, candidate: Candidate) -> Flags:
        return tiny_clusters(candidate.sizes, self.min_cluster_size)

    def placed_share(self, candidate: Candidate) -> float:
        return placed_share(candidate.sizes, self.tiny(candidate), len(candidate.labels))

    def original(self, name: str) -> str:
        return self.same_as.get(name, name)

    def agreeing(self, name: str) -> list[str]:
        """The other candidates with exactly this partition."""
        first = self.original(name)
        alike = [first, *(other for other, original in self.same_as.items() if original == first)]
        return [other for other in alike if other != name]


def is_name(label: Any) -> bool:
    """Whether a label says something, unlike 3 or "3"."""
    return isinstance(label, str) and not label.isdecimal()


def cluster_sample(
    n_rows: int, size: int, most: int, candidates: Iterable[Candidate], rng: np.random.Generator
) -> Integers:
    """`size` random rows and up to ten of each small cluster, or fewer to stay within `most` rows."""
    labelings = [candidate.labels for candidate in candidates if candidate.k <= limits.MAX_K]
    for at_least in (10, 3, 1):
        rows = sample_rows(n_rows, size, rng, labelings, at_least)
        if len(rows) <= most:
            return rows
    return np.sort(rng.choice(rows, most, replace=False))
