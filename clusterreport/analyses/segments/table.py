"""Segments by variables, in original units, with what each segment is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Floats
from clusterreport._util.tasks import generator
from clusterreport.analyses.base import Result
from clusterreport.analyses.profiles.columns import FEWEST_ROWS, ProfileColumn, describing_sample
from clusterreport.analyses.segments.values import STATISTICS, is_rate, segment_sums, value_table
from clusterreport.clustering.candidates import Candidate
from clusterreport.data.dataset import Dataset

OVERALL = "All"
_OWN_COLUMNS = ("cluster", "name", "rows", "share")


@dataclass(frozen=True)
class Worth:
    """What comparisons keep of one value column. Its tuples are by cluster code, and end with all rows."""

    column: str
    is_rate: bool
    totals: tuple[float, ...]
    means: tuple[float, ...]

    def columns(self, prefix: str = "") -> dict[str, Floats]:
        """By cluster code, under the titles that the segment table gives them."""
        totals = np.array(self.totals[:-1])
        numbers = totals, totals / (self.totals[-1] or np.nan), np.array(self.means[:-1])
        return {f"{prefix}{self.column} {one}": own for one, own in zip(STATISTICS, numbers, strict=True)}


@dataclass(frozen=True, repr=False, eq=False)
class Segments(Result):
    """What each cluster of one candidate holds and is worth. Shares, means and totals are weighted.

    Attributes
    ----------
    sizes
        A row per cluster code and a last one for all rows: rows, and share from 0 to 1.
    means
        The same rows, and a column per profile column: its mean, or for "column = level" that level's share.
    contrasts
        Like `means`: how far each lies from the overall mean, in standard deviations of the column.
    columns
        A row per column of `means`: column, level (missing for a number) and clustered.
    values
        Per value column, the same rows: total, share and mean, each with _low and _high.
    rates
        The value columns that hold only yes and no, whose mean is a rate.
    """

    candidate: str
    labels: tuple[object, ...]  # what `labels()` shows, by code
    sizes: pd.DataFrame
    means: pd.DataFrame
    contrasts: pd.DataFrame
    columns: pd.DataFrame
    values: dict[str, pd.DataFrame]
    rates: tuple[str, ...]
    alpha: float  # the chance that an interval misses

    @property
    def table(self) -> pd.DataFrame:
        """By label, and last `OVERALL`: rows, share, each mean, and each value's total, share and mean."""
        worth = {f"{name} {one}": table[one] for name, table in self.values.items() for one in STATISTICS}
        means = self.means.set_axis(_unlike(self.means.columns, [*_OWN_COLUMNS, *worth]), axis=1)
        table = pd.concat([self.sizes, means, pd.DataFrame(worth, self.sizes.index)], axis=1)
        return table.set_axis(
            pd.Index([*self.labels, *_unlike([OVERALL], self.labels)], object, name="cluster")
        )

    @property
    def worth(self) -> tuple[Worth, ...]:
        return tuple(
            Worth(
                name,
                name in self.rates,
                *(tuple(table[one].tolist()) for one in ("total", "mean")),
            )
            for name, table in self.values.items()
        )

    def has_shares(self, column: str) -> bool:
        """Of a total below zero, the worst loss would be the largest share."""
        return bool(self.values[column]["total"].iloc[-1] > 0)

    def named(self, names: Sequence[str]) -> pd.DataFrame:
        """The table, with the clusters' names in front."""
        table = self.table
        return pd.concat([pd.Series([*names, OVERALL], table.index, name="name"), table], axis=1)

    def tables(self, name: str) -> dict[str, pd.DataFrame]:
        if not self.values:
            return {name: self.table}
        index = self.table.index
        parts = [table.set_axis(index).assign(column=column) for column, table in self.values.items()]
        shown = ["column", *(f"{one}{end}" for one in STATISTICS for end in ("", "_low", "_high"))]
        return {name: self.table, "segment_values": pd.concat(parts)[shown]}


def describe_segments(dataset: Dataset, candidate: Candidate, alpha: float, seed: int) -> Segments:
    labels, k = candidate.labels.astype(np.intp), candidate.k
    weights = np.ones(len(labels)) if dataset.weights is None else dataset.weights
    rows, weight = np.append(candidate.sizes, len(labels)), segment_sums(weights, labels, k)
    columns = describing_sample(
        dataset, candidate.labels, candidate.sizes, generator(seed, "profile")
    ).columns
    means, contrasts = np.full((2, k + 1, len(columns)), np.nan)
    for place, column in enumerate(columns):
        means[:, place], spread = _means(column, candidate, weights, weight)
        contrasts[:, place] = (means[:, place] - means[-1, place]) / (spread or 1.0)
    # As in the profiles, so that no one row's values show.
    means[rows < FEWEST_ROWS] = contrasts[rows < FEWEST_ROWS] = np.nan
    titles = _unlike([column.title for column in columns], ())
    about = [(column.name, column.level, column.clustered) for column in columns]
    return Segments(
        candidate=candidate.name,
        labels=candidate.values,
        sizes=pd.DataFrame({"rows": rows, "share": weight / weight[-1]}),
        means=pd.DataFrame(means, columns=titles),
        contrasts=pd.DataFrame(contrasts, columns=titles),
        columns=pd.DataFrame(about, titles, ["column", "level", "clustered"]),
        values={
            name: value_table(own, labels, k, dataset.weights, alpha) for name, own in dataset.amounts.items()
        },
        rates=tuple(name for name, own in dataset.amounts.items() if is_rate(own)),
        alpha=alpha,
    )


def _means(
    column: ProfileColumn, candidate: Candidate, weights: Floats, weight: Floats
) -> tuple[Floats, float]:
    """Per segment and overall, and the overall standard deviation. Gaps are passed over."""
    values, labels = column.read(slice(None)), candidate.labels
    if (gaps := np.isnan(values)).any():
        values, labels, weights = values[~gaps], labels[~gaps], weights[~gaps]
        weight = segment_sums(weights, labels, candidate.k)
    with np.errstate(invalid="ignore"):
        means = segment_sums(weights * values, labels, candidate.k) / weight
        return means, float(np.sqrt(weights @ np.square(values - means[-1]) / weight[-1]))


def _unlike(names: Sequence[str], taken: Sequence[object]) -> list[str]:
    """A user's column may be called "share" too."""
    used, distinct = set(map(str, taken)), []
    for name in names:
        while name in used:
            name += "_"
        used.add(name)
        distinct.append(name)
    return distinct
