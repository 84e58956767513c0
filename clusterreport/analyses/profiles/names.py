"""A short name for each cluster, which is true of it and not of the others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from clusterreport._util.numeric import Floats
from clusterreport._util.text import are_years, in_full, short, told_apart
from clusterreport.analyses.profiles.columns import ProfileSample
from clusterreport.analyses.profiles.result import Trait
from clusterreport.analyses.profiles.traits import trait, weighted_median

_LONGEST_WORD = 24
_NAMED_EFFECT = 0.3
_MOST_WORDS = 3
# Differences in `Standings.places`, which run from -1 to 1.
_AHEAD, _APART = 0.1, 0.4


@dataclass(frozen=True, eq=False)
class Standings:
    """Where the clusters stand among each other. A trait alone sets one against all other rows together."""

    sample: ProfileSample
    effects: Floats  # clusters × columns
    shares: Floats  # of the rows
    _averages: dict[int, Floats] = field(default_factory=dict)

    @cached_property
    def places(self) -> Floats:
        """Each cluster's mean rank in each column."""
        return self.effects * (1 - self.shares[:, None])

    def words(self, cluster: int, traits: Sequence[Trait]) -> tuple[list[Trait], list[Trait]]:
        """The traits of a brief name, and of a longer one."""
        if not traits:
            return [], []
        ranked = [self._among_clusters(cluster, one) for one in traits]
        lead, *others = [one for one, before in zip(ranked, traits, strict=True) if one is before] or ranked
        strong = [one for one in others if abs(one.effect) >= max(_NAMED_EFFECT, abs(lead.effect) / 2)]
        brief = [lead, *strong[:1]]
        brief += self._against_look_alike(cluster, brief)
        return brief, [*brief, *(one for one in strong if one.column not in _columns(brief))][:_MOST_WORDS]

    def _number(self, one: Trait) -> int:
        level = None if one.numeric else one.level
        return next(
            n for n, own in enumerate(self.sample.columns) if (own.name, own.level) == (one.column, level)
        )

    def _among_clusters(self, cluster: int, one: Trait) -> Trait:
        """Beside one large, low cluster all others are "high". Only those near the top may be called so.

        That is the top third by rank, mean and median alike, or else a close second of three.
        It must also lie at least half as far from the middle as the top one does.
        """
        if not one.numeric:
            return one
        number, side = self._number(one), np.sign(one.effect)
        places, averages = side * self.places[:, number], side * self._means_and_medians(number)
        ahead = max((own > own[cluster]).sum() for own in (places, *averages))
        clearly_ahead = (places > places[cluster] + _AHEAD).sum()
        is_near_top = 3 * ahead < len(places) or (len(places) == 3 and ahead == 1 and not clearly_ahead)
        is_marked = 2 * places[cluster] >= np.nanmax(places)
        return one if is_near_top and is_marked else replace(one, effect=0.0)

    def _means_and_medians(self, number: int) -> Floats:
        if number not in self._averages:
            sample, averages = self.sample, np.full((2, len(self.shares)), np.nan)
            rows = sample.order[number, : sample.n_present[number]]
            labels, values, weights = sample.labels[rows], sample.values[number, rows], sample.weights[rows]
            for code in np.unique(labels[labels >= 0]):
                own = values[labels == code], weights[labels == code]
                averages[:, code] = np.average(own[0], weights=own[1]), weighted_median(*own)
            self._averages[number] = averages
        return self._averages[number]

    def _against_look_alike(self, cluster: int, named: list[Trait]) -> list[Trait]:
        """A trait that parts the cluster from another of which its name would be as true."""
        gaps = np.nan_to_num(np.abs(self.places - self.places[cluster]))
        likeness = gaps[:, [self._number(one) for one in named]].max(axis=1)
        is_free = [own.leads and own.name not in _columns(named) for own in self.sample.columns]
        is_marker = np.array([own.is_marker for own in self.sample.columns], bool)
        parting = gaps * is_free * ~(is_marker & ~(self.effects[cluster] >= _NAMED_EFFECT))
        alike = np.flatnonzero((likeness < _APART / 2) & (parting.max(axis=1) >= _APART))
        if not len(alike):
            return []
        number = int(parting[alike].sum(axis=0).argmax())
        found = trait(self.sample, cluster, number, float(self.effects[cluster, number]))
        found = self._among_clusters(cluster, found)
        return [] if _is_middling(found) and not self._lies_between(cluster, number) else [found]

    def _lies_between(self, cluster: int, number: int) -> bool:
        """Where most rows are 0, a cluster of zeros has a middle rank, and yet is not "medium"."""
        medians = self._means_and_medians(number)[1]
        return bool(np.nanmin(medians) < medians[cluster] < np.nanmax(medians))


def _is_middling(one: Trait) -> bool:
    return one.numeric and (not one.effect or (one.statistic == "median" and abs(one.effect) < _NAMED_EFFECT))


def _columns(traits: Sequence[Trait]) -> set[str]:
    return {one.column for one in traits}


def cluster_names(
    labels: Sequence[str], traits: Sequence[Sequence[Trait]], standings: Standings
) -> list[str]:
    """Clusters that would share a name move on to longer ones, until the label tells them apart."""
    texts = [text for own in standings.sample.columns for text in (own.name, str(own.level))]
    forms = told_apart([*texts, *labels], lambda text: short(" ".join(text.split()), _LONGEST_WORD))
    options = [
        _options(forms[label], *standings.words(cluster, own), forms)
        for cluster, (label, own) in enumerate(zip(labels, traits, strict=True))
    ]
    names = [own[0] for own in options]
    for step in (1, 2, 3):
        uses = Counter(names)
        names = [own[step] if uses[name] > 1 else name for name, own in zip(names, options, strict=True)]
    uses = Counter(names)
    return [f"{name} #{code}" if uses[name] > 1 else name for code, name in enumerate(names)]


def _options(label: str, few: list[Trait], more: list[Trait], forms: Mapping[str, str]) -> list[str]:
    if not few:
        return [f"Cluster {label}"] * 4
    lead, brief = few[0], _joined(few, forms)
    median = f"near {in_full(lead.inside, are_years(lead.inside, lead.outside))}"
    value = f"{lead.inside:.0%}" if lead.statistic == "share" else median
    detail = f"{forms[lead.column]} {value}" if len(few) > 1 else value
    return [brief, _joined(more, forms), f"{brief} ({detail})", f"{brief} (cluster {label})"]


def _joined(traits: list[Trait], forms: Mapping[str, str]) -> str:
    """In a fixed order: to a reader, the same traits in another order are the same name."""
    first, *rest = (
        _phrase(one, forms) for one in sorted(traits, key=lambda one: (one.effect < 0, one.column))
    )
    return ", ".join([first[0].upper() + first[1:], *rest])


def _phrase(one: Trait, forms: Mapping[str, str]) -> str:
    """It starts with a word of ours, so a capital never alters the user's text."""
    column = forms[one.column]
    if one.numeric:
        height = "medium" if _is_middling(one) else "high" if one.effect > 0 else "low"
        return f"{height} {column}"
    if one.effect > 0:
        often = "mostly" if one.inside > 0.5 else "more often"
    else:
        often = "rarely" if one.inside < 0.2 else "less often"
    return f"{often} {column} {forms[str(one.level)]}"
