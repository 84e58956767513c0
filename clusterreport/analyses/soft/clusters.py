"""What the soft analysis keeps of each batch beside the indices: clusters, rows and index variants."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Floats, Integers
from clusterreport.analyses.soft.bands import silhouette_band
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.indices.formulas.variants import VARIANTS, davies_bouldin_variant, dunn_variant
from clusterreport.indices.index import Undefined, attempt
from clusterreport.indices.summaries.batches import PartitionBatch

_STATISTICS = [
    "silhouette",
    "diameter",
    "mean_distance",
    "separation",
    "mean_to_others",
    "widest_gap",
    "radius",
]
_VARIANTS = {
    f"{kind}_{between}{within}": partial(formula, between, within)
    for kind, formula in (("dunn", dunn_variant), ("davies_bouldin", davies_bouldin_variant))
    for between, within in VARIANTS
}


@dataclass
class ClusterStatistics:
    """By candidate name."""

    rows: Integers = field(default_factory=lambda: np.zeros(0, np.int32))
    gap_rows: int = 0
    widths: dict[str, Floats] = field(default_factory=dict)
    neighbouring: dict[str, Integers] = field(default_factory=dict)
    _clusters: dict[str, tuple[Candidate, Floats]] = field(default_factory=dict)
    _variants: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, batch: PartitionBatch, with_gaps: bool) -> ClusterStatistics:
        """Gaps need spanning trees, which cost more than everything else here."""
        made = cls()
        summaries, sample = batch.summaries(["pairs"]), batch.table.sample_for(["pairs"])
        made.rows = (sample.rows if sample else np.arange(len(summaries.space))).astype(np.int32)
        pairs = summaries.pairs
        gaps = radii = np.full_like(pairs.diameters, np.nan)
        if with_gaps:
            spanned = batch.summaries(["matrix"])
            gaps, made.gap_rows = spanned.widest_gaps, len(spanned.space)
        if summaries.space.has_centroids:
            radii = summaries.centroids.radii
        statistics = np.dstack(
            [
                pairs.silhouettes,
                pairs.diameters,
                pairs.own_means,
                pairs.separations,
                pairs.other_means,
                gaps,
                radii,
            ]
        )
        variants = np.full((len(batch.members), len(_VARIANTS)), np.nan)
        for column, formula in enumerate(_VARIANTS.values()):
            if not isinstance(values := attempt(formula, summaries), Undefined):
                variants[:, column] = values
        widths, neighbouring = pairs.widths.astype(np.float32), pairs.neighbouring
        for place, member in enumerate(batch.members):
            made.widths[member.name], made.neighbouring[member.name] = widths[place], neighbouring[place]
            made._clusters[member.name] = member, statistics[place, : member.k]
            made._variants[member.name] = variants[place]
        return made

    @classmethod
    def together(cls, batches: list[ClusterStatistics], candidates: Candidates) -> ClusterStatistics:
        whole, *others = batches or [cls()]
        for other in others:
            whole.widths |= other.widths
            whole.neighbouring |= other.neighbouring
            whole._clusters |= other._clusters
            whole._variants |= other._variants
        for repeat, original in candidates.same_as.items():
            whole._share(candidates[repeat], original)
        return whole

    def _share(self, repeat: Candidate, original: str) -> None:
        """Give a repeat the numbers of its original, under its own numbering of the clusters."""
        if repeat.name in self._clusters or original not in self._clusters:
            return
        source, statistics = self._clusters[original]
        codes = np.full(repeat.k + 1, -1, np.int16)
        codes[source.labels[self.rows]] = repeat.labels[self.rows]
        self.widths[repeat.name] = self.widths[original]
        self.neighbouring[repeat.name] = codes[self.neighbouring[original]]
        self._clusters[repeat.name] = repeat, statistics[np.argsort(codes[:-1])]
        self._variants[repeat.name] = self._variants[original]

    def clusters(self, names: Iterable[str], candidates: Candidates) -> pd.DataFrame:
        records = [
            (name, cluster, str(value), size, size / len(candidate.labels), tiny, *numbers)
            for name in names
            if name in self._clusters
            for candidate, statistics in [self._clusters[name]]
            for cluster, (value, size, tiny, numbers) in enumerate(
                zip(candidate.values, candidate.sizes, candidates.tiny(candidate), statistics, strict=True)
            )
        ]
        columns = ["candidate", "cluster", "label", "size", "share", "tiny", *_STATISTICS]
        table = pd.DataFrame(records, columns=columns)
        table.insert(columns.index("silhouette") + 1, "band", table["silhouette"].map(silhouette_band))
        return table

    def variants(self, names: pd.Index) -> pd.DataFrame:
        table = pd.DataFrame(
            list(self._variants.values()), list(self._variants), list(_VARIANTS), dtype=float
        )
        return table.reindex(names)
