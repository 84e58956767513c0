"""The view that segments are found in: every long right tail is drawn in, not only the heaviest."""

from dataclasses import replace

import numpy as np

from clusterreport.data.columns import transforms
from clusterreport.data.columns.donors import completed_table
from clusterreport.data.dataset import Dataset
from clusterreport.data.load import fingerprint
from clusterreport.settings import Settings


def as_aimed(dataset: Dataset, settings: Settings) -> Dataset:
    """A given scale or transform is obeyed, and so is any reason that there was to leave columns alone."""
    space = dataset.notes.space
    is_free = space.code == "gower" or space.facts[-1:] == ("units",)
    if settings.aim != "segments" or settings.transform != "auto" or not is_free:
        return dataset
    table = completed_table(dataset, np.arange(dataset.notes.n_rows))
    values, features = dataset.values.copy(), []
    for feature, column in zip(dataset.features, values.T, strict=True):
        if feature.kind == "numeric":
            original = table[feature.name].to_numpy(float)[:, None]
            feature = replace(feature, log_unit=transforms.evening_unit(original))
            column[:] = transforms.transformed(original, [feature])[:, 0]
        features.append(feature)
    notes = replace(
        dataset.notes,
        fingerprint=fingerprint(values),
        transformed=tuple(feature.name for feature in features if transforms.is_transformed(feature)),
        n_outliers=transforms.count_outliers(values, features),
    )
    return replace(dataset, values=values, features=tuple(features), notes=notes)
