"""What a profile says of each cluster. Values are rounded and in the columns' original units."""

from dataclasses import dataclass

import pandas as pd

from clusterreport.analyses.base import Result
from clusterreport.remarks import Remark, words_of


@dataclass(frozen=True)
class Trait:
    """One way in which a cluster differs from all other rows."""

    column: str
    clustered: bool  # False for a column that only describes
    level: str | None  # what a share counts: a category, or "above 0" in a mostly tied column
    statistic: str  # what `inside` and `outside` are: "median", with no level, or "share"
    inside: float  # in the cluster; a share is from 0 to 1
    outside: float  # in the other rows
    effect: float  # -1 to 1: the chance that a row of the cluster is above another row, less that of below
    numeric: bool = True  # False where `level` is a category
    in_years: bool = False

    @property
    def text(self) -> str:
        """Such as "Grocery: median 16,500 against 2,900"."""
        facts = self.column, self.level, self.inside, self.outside, self.in_years
        return str(Remark(f"{self.statistic}_trait", facts))


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str  # "≤", ">", "is" or "is not"; a gap meets no condition
    value: float | str

    @property
    def text(self) -> str:
        """Such as "Grocery > 9,000"."""
        return str(Remark("condition", (self.column, self.operator, self.value)))


@dataclass(frozen=True)
class Rule:
    """Conditions that, all together, pick out a cluster."""

    conditions: tuple[Condition, ...]  # one to three
    precision: float  # of the rows that meet the rule, the share in the cluster
    recall: float  # of the cluster's rows, the share that meet the rule

    @property
    def text(self) -> str:
        return " and ".join(condition.text for condition in self.conditions)


@dataclass(frozen=True)
class ClusterProfile:
    cluster: int  # its code, 0 to k - 1
    label: str  # what `labels()` shows for it, as text
    size: int
    share: float  # of the analysed rows, noise included, by weight
    name: str  # short, and unlike the other clusters' names
    traits: tuple[Trait, ...]  # strongest first, one per column; may be empty
    rule: Rule | None
    remark: Remark | None = None  # on why there are no traits
    words: tuple[str, ...] = ()  # that set its texts apart, the most telling first

    @property
    def note(self) -> str:
        return words_of(self.remark) or ""


@dataclass(frozen=True, repr=False, eq=False)
class Profiles(Result):
    """A card per cluster of one candidate.

    `heatmap` has a row per cluster code and a column per feature (or per level, as "column = level"),
    each cluster's best in turn, 30 at most. A cell is the cluster's `Trait.effect`, from -1 (below all other
    rows) to 1 (above them all), or NaN where the cluster is too small to describe. It may have no columns.
    """

    candidate: str
    clusters: tuple[ClusterProfile, ...]  # by code
    heatmap: pd.DataFrame
    n_noise: int  # rows in no cluster
    n_rows: int  # that the medians and rules were computed on
    sampled: bool  # whether those are a sample of the analysed rows; sizes are always exact

    @property
    def names(self) -> list[str]:
        return [cluster.name for cluster in self.clusters]

    @property
    def table(self) -> pd.DataFrame:
        """A row per cluster code: name, size, share, rule, precision, recall, and any telling words."""
        rows = [
            (card.name, card.size, card.share)
            + ((card.rule.text, card.rule.precision, card.rule.recall) if card.rule else ("", None, None))
            for card in self.clusters
        ]
        table = pd.DataFrame(rows, columns=["name", "size", "share", "rule", "precision", "recall"])
        if any(card.words for card in self.clusters):
            table["words"] = [", ".join(card.words) for card in self.clusters]
        return table.astype({"precision": float, "recall": float}).rename_axis("cluster")
