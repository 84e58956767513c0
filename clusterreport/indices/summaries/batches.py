"""Which partitions are summarised together, and on which rows: all, or a sample of a large table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from clusterreport import limits
from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import Runner, generator
from clusterreport.clustering.candidates import Candidate
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Space
from clusterreport.indices.index import Index
from clusterreport.indices.summaries.partitions import Partitions
from clusterreport.indices.summaries.summaries import Summaries

PAIR_SAMPLE_ROWS = 10_000
MATRIX_ROWS = 3_000  # indices that sort the distances or span trees are exact up to here
_ROWS_PER_CLUSTER = 40
_REPLICATES = 20
_REPLICATE_SHARE = 0.1
_LEVEL = 0.95
MAX_CLUSTERS = 2_000
_MANY_CLUSTERS = 32
_BATCH_BYTES = 250_000_000
_PAIR_NEEDS = frozenset({"pairs", "linkages", "neighbours"})


@dataclass(frozen=True, eq=False)
class Sample:
    space: Space
    rows: Integers
    weights: Floats


def draw_sample(
    space: Space,
    labelings: Sequence[Integers],
    sizes: Sequence[Integers],
    size: int,
    rng: np.random.Generator,
    per_cluster: int = _ROWS_PER_CLUSTER,
) -> Sample:
    """A random sample topped up for small clusters. Each row weighs the inverse of its chance to be in it."""
    at_least = int(np.clip(size // max(sum(map(len, sizes)), 1), 2, per_cluster))
    rows = sample_rows(len(space), size, rng, labelings, at_least)  # type: ignore[arg-type]
    chances = np.full(len(rows), size / len(space))
    for labels, counts in zip(labelings, sizes, strict=True):
        chances = np.maximum(chances, np.append(at_least / counts, 0)[labels[rows]])
    return Sample(space.take(rows), rows, 1 / np.minimum(chances, 1))


def margins(sampled: Summaries, indices: Sequence[Index], seed: int) -> Floats:
    """Partitions × indices: half the width of a 95% interval.

    The indices are recomputed on tenths of the sample. That counts each row both as one that is scored and
    as one that others are measured against, which the spread of the rows' own scores would miss.
    """
    stack, rows = sampled.partitions, len(sampled.space)
    sizes = [np.bincount(labels + 1)[1:] for labels in stack.labels]
    size, per_cluster = int(_REPLICATE_SHARE * rows), int(_REPLICATE_SHARE * _ROWS_PER_CLUSTER)
    replicates = []
    for number in range(_REPLICATES):
        rng = generator(seed, "index interval", number)
        part = draw_sample(sampled.space, list(stack.labels), sizes, size, rng, per_cluster)
        summaries = sampled.sample(part.space, part.rows, part.weights, None)
        replicates.append([index.formula(summaries) for index in indices])
    variance = np.var(replicates, axis=0, ddof=1).T * _REPLICATE_SHARE / (1 - _REPLICATE_SHARE)
    unseen = max(0.0, 1 - rows / stack.weights.sum())
    return stdtrit(_REPLICATES - 1, (1 + _LEVEL) / 2) * np.sqrt(variance * unseen)


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """The rows, and the samples of them that all batches share."""

    space: Space
    candidates: Sequence[Candidate]
    seed: int

    def sample_for(self, needs: Sequence[str]) -> Sample | None:
        """None where every row is used."""
        if "matrix" in needs and len(self.space) > MATRIX_ROWS:
            return self._matrix_sample
        if len(self.space) > limits.EXACT_PAIR_ROWS and not _PAIR_NEEDS.isdisjoint(needs):
            return self._pair_sample
        return None

    @cached_property
    def _pair_sample(self) -> Sample:
        return self._draw(PAIR_SAMPLE_ROWS)

    @cached_property
    def _matrix_sample(self) -> Sample:
        return self._draw(MATRIX_ROWS)

    def _draw(self, size: int) -> Sample:
        labelings = [candidate.labels for candidate in self.candidates]
        sizes = [candidate.sizes for candidate in self.candidates]
        return draw_sample(self.space, labelings, sizes, size, generator(self.seed, "index sample", size))


class PartitionBatch:
    """Some of the candidates, at `positions` among them all."""

    def __init__(
        self,
        table: ScoredRows,
        positions: list[int],
        members: list[Candidate],
        linkages: bool,
        runner: Runner | None,
    ) -> None:
        self.table, self.positions, self.members = table, positions, members
        memberships = [member.memberships for member in members]
        self.whole = Summaries(table.space, Partitions.of(members), memberships, linkages, runner)
        self._sampled: dict[Sample, Summaries] = {}

    def summaries(self, needs: Sequence[str]) -> Summaries:
        sample = self.table.sample_for(needs)
        if sample is None:
            return self.whole
        if sample not in self._sampled:
            runner = self.whole.runner
            self._sampled[sample] = self.whole.sample(sample.space, sample.rows, sample.weights, runner)
        return self._sampled[sample]


def split(space: Space, candidates: Sequence[Candidate], positions: Sequence[int]) -> Iterator[list[int]]:
    """Usually one batch; more where its padded arrays would be large. Like partitions come together."""

    def kind(position: int) -> tuple[int, str, int]:
        candidate = candidates[position]
        return candidate.k // _MANY_CLUSTERS, candidate.algorithm or "", candidate.k

    columns = space.points.shape[1] if space.has_centroids and not space.is_sparse else 0
    row_bytes = 2 * len(space) + 60 * min(len(space), limits.EXACT_PAIR_ROWS)
    batch: list[int] = []
    width = 0
    for position in sorted(positions, key=kind):
        k = candidates[position].k
        width = max(width, k)
        if batch and (len(batch) + 1) * (row_bytes + width * (8 * columns + 600 * width)) > _BATCH_BYTES:
            yield batch
            batch, width = [], k
        batch.append(position)
    if batch:
        yield batch
