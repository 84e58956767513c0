"""What is in each cluster: a name, what sets it apart, and a rule that picks it out."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from clusterreport._util.numeric import Floats, Integers
from clusterreport._util.tasks import generator
from clusterreport.analyses.profiles.columns import FEWEST_ROWS, ProfileSample, describing_sample, row_weights
from clusterreport.analyses.profiles.names import Standings, cluster_names
from clusterreport.analyses.profiles.result import ClusterProfile, Profiles, Rule, Trait
from clusterreport.analyses.profiles.rules import rule
from clusterreport.analyses.profiles.traits import effects, trait, traits
from clusterreport.analyses.profiles.words import names_by_words, telling_words
from clusterreport.clustering.candidates import Candidate
from clusterreport.data.dataset import Dataset
from clusterreport.data.weights import shares_of
from clusterreport.remarks import Remark

HEATMAP_COLUMNS = 30
_ACCURATE = 0.75  # what a rule needs where no trait backs it, since chance gives a poor one
_STANDS_IN = 0.5  # the effect that another column needs to name a cluster in place of an anonymous feature
_RULE_COLUMNS = 8  # the most telling for the cluster, and as many of the most telling overall
# Columns whose names tell a reader nothing, such as PC1, x12 or emb_3.
_ANONYMOUS = re.compile(
    r"(x|v|f|pca?|dim|emb\w*?|feat\w*?|component|truncatedsvd|latent|umap|tsne|X_\w+ )?[ _.]?\d+",
    re.IGNORECASE,
)


def profile(dataset: Dataset, candidate: Candidate, seed: int) -> Profiles:
    n_rows, sizes = len(candidate.labels), candidate.sizes.tolist()
    sample = describing_sample(dataset, candidate.labels, candidate.sizes, generator(seed, "profile"))
    effect, telling = effects(sample, candidate.k)
    strength = np.nan_to_num(np.abs(effect))
    overall = np.argsort(-(np.sqrt(candidate.sizes) @ strength**2).round(9), kind="stable")
    overall = overall[np.array([sample.columns[number].leads for number in overall], bool)]
    leading = {sample.columns[number].name for number in overall}
    features = dataset.notes.features
    anonymous = set(features) if all(map(_ANONYMOUS.fullmatch, features)) else set()
    words: Sequence[tuple[str, ...]] = [()] * candidate.k
    if dataset.texts is not None:
        words = telling_words(dataset.texts, candidate.labels, candidate.k, generator(seed, "words"))

    weights, shares = row_weights(dataset), shares_of(candidate.labels, dataset.weights)
    found, rules, naming = [], [], []
    for cluster in range(candidate.k):
        own = traits(sample, cluster, effect[cluster], telling[cluster])
        searched = _rule_columns(overall, effect[cluster])
        picked = (
            rule(sample, cluster, searched, candidate.labels == cluster, weights) if len(searched) else None
        )
        meaningful = tuple(one for one in own if one.column not in anonymous)
        if words[cluster] or (dataset.description and meaningful):
            own, picked = meaningful, None if leading <= anonymous else picked
        named = _naming_traits(own, leading, anonymous, bool(words[cluster]))
        found.append(own)
        rules.append(picked if named or _is_accurate(picked) else None)
        middle = [] if named or words[cluster] else _middle_trait(sample, cluster, rules[-1], effect[cluster])
        naming.append(named or middle)

    labels = [str(value) for value in candidate.values]
    names = cluster_names(labels, naming, Standings(sample, effect, shares))
    by_words = names_by_words(words, labels)
    names = [
        name if own else by_words[code] or name
        for code, (name, own) in enumerate(zip(names, naming, strict=True))
    ]
    cards = tuple(
        ClusterProfile(
            cluster=cluster,
            label=labels[cluster],
            size=size,
            share=float(shares[cluster]),
            name=name,
            traits=found[cluster],
            rule=rules[cluster],
            remark=None
            if found[cluster] or words[cluster]
            else _why_no_traits(size, n_rows, sample, rules[cluster]),
            words=words[cluster],
        )
        for cluster, (size, name) in enumerate(zip(sizes, names, strict=True))
    )
    shown = _in_turn(overall, strength * telling, candidate.sizes)[:HEATMAP_COLUMNS]
    heatmap = pd.DataFrame(effect[:, shown], columns=[sample.columns[number].title for number in shown])
    n_used = len(sample.labels)
    return Profiles(
        candidate.name, cards, heatmap.rename_axis("cluster"), n_rows - sum(sizes), n_used, n_used < n_rows
    )


def _naming_traits(
    own: tuple[Trait, ...], leading: set[str], anonymous: set[str], has_words: bool
) -> list[Trait]:
    """The leading columns, else none if words can name it, else the features: "High PC1" is a last resort."""
    meaningful = [one for one in own if one.column not in anonymous]
    if (named := [one for one in meaningful if one.column in leading]) or has_words:
        return named
    strong = [one for one in meaningful if anonymous and abs(one.effect) >= _STANDS_IN]
    return strong or [one for one in own if one.clustered]


def _in_turn(overall: Integers, strength: Floats, sizes: Integers) -> Integers:
    """Each cluster's most telling column, the largest cluster first, then each one's next; then the rest."""
    own = strength[np.argsort(-sizes, kind="stable")[:HEATMAP_COLUMNS]][:, overall].round(9)
    ranked = np.argsort(-own, axis=1, kind="stable")
    is_telling = np.take_along_axis(own, ranked, axis=1) > 0
    return pd.unique(np.append(overall[ranked.T[is_telling.T]], overall))


def _rule_columns(overall: Integers, effect: Floats) -> Integers:
    """A cluster in the middle of a column has no effect there, hence the columns that tell overall."""
    usable = overall[~np.isnan(effect[overall])]
    own = usable[np.argsort(-np.abs(effect[usable]).round(9), kind="stable")]
    return pd.unique(np.append(own[:_RULE_COLUMNS], usable[:_RULE_COLUMNS]))


def _is_accurate(picked: Rule | None) -> bool:
    return picked is not None and min(picked.precision, picked.recall) > _ACCURATE


def _middle_trait(sample: ProfileSample, cluster: int, picked: Rule | None, effect: Floats) -> list[Trait]:
    """To name a cluster that is neither high nor low: the column that its rule bounds on both sides."""
    bounded = [condition.column for condition in picked.conditions] if picked else []
    return [
        trait(sample, cluster, number, float(effect[number]))
        for number, column in enumerate(sample.columns)
        if column.level is None and bounded.count(column.name) > 1
    ]


def _why_no_traits(size: int, n_rows: int, sample: ProfileSample, picked: Rule | None) -> Remark:
    if size < FEWEST_ROWS:
        return Remark("too_few_to_describe", (FEWEST_ROWS,))
    if n_rows - size < FEWEST_ROWS:
        return Remark("no_other_rows")
    if not sample.columns:
        return Remark("no_columns")
    if picked:
        return Remark("in_between")
    return Remark("no_trait")
