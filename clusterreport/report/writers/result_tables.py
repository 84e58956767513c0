"""Every table of the results, complete and unrounded, and each row's label: for JSON and workbooks."""

import numpy as np
import pandas as pd

from clusterreport.analyses.labelling import labels
from clusterreport.data.dataset import Dataset
from clusterreport.findings import cards
from clusterreport.state import ANALYSES, Results

_OF_A_TRAIT = ("column", "clustered", "level", "statistic", "inside", "outside", "effect", "text", "numeric")


def result_tables(results: Results) -> dict[str, pd.DataFrame]:
    """By name. A named index has become the first column. An analysis that did not run has no table."""
    tables = {"clusters": _clusters(results), "traits": _traits(results)}
    for name, analysis in ANALYSES.items():
        if analysis.exported and (result := results.of(name)) is not None:
            tables |= result.tables(name)
    if (segments := results.of("segments")) is not None:
        tables["segments"] = segments.named(results.cluster_names(results.selected))
    return {name: table.reset_index(drop=table.index.name is None) for name, table in tables.items()}


def _clusters(results: Results) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "cluster": card.code,
            "label": card.label,
            "name": card.name,
            "size": card.size,
            "share": card.share,
            "silhouette": card.silhouette.number,
            "band": card.silhouette.word,
            "jaccard": card.stability.number,
            "stability": card.stability.word,
        }
        for card in cards(results)
    )
    profiles = results.profiles.get(results.selected.name)
    return table.join(profiles.table.filter(["rule", "precision", "recall", "words"])) if profiles else table


def _traits(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"cluster": card.code, **{name: getattr(trait, name) for name in _OF_A_TRAIT}}
        for card in cards(results)
        for trait in card.traits
    )


def identifiers(results: Results) -> pd.Index:
    """Per input row: the ID column's value, or else the input's index."""
    dataset = results.dataset
    return (dataset.public_index if dataset.ids is None else dataset.ids).to_flat_index()


def row_values(dataset: Dataset) -> pd.DataFrame:
    """The analysed rows, for those who ask: any text, the columns of `describe`, and the table."""
    described = dataset.description.table if dataset.description else None
    return pd.concat([dataset.texts, described, dataset.table], axis=1)


def row_labels(results: Results) -> pd.DataFrame:
    """The columns row, label and name. A row that was set aside has no label."""
    dataset, candidate = results.dataset, results.selected
    codes = np.full(len(dataset.kept), -2)
    codes[dataset.kept] = candidate.labels
    names = np.array([*results.cluster_names(candidate), "(set aside)", "(noise)"], object)
    return pd.DataFrame(
        {"row": identifiers(results), "label": labels(dataset, candidate).array, "name": names[codes]}
    )
