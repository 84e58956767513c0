"""A session as a recipe, and a recipe's cluster names in a session, whose labels are numbered afresh."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterreport._util.keys import keys_of
from clusterreport.analyses.labelling import assign
from clusterreport.clustering.candidates import Candidate
from clusterreport.data.dataset import Dataset
from clusterreport.data.description import column_names
from clusterreport.errors import InputError
from clusterreport.recipes import writing
from clusterreport.recipes.forms import from_recipe
from clusterreport.settings import Settings, as_list
from clusterreport.state import Results, State

_LEAST_CONFIDENCE = 0.25  # below it, the cluster of a typical row has gone, and another is merely nearest


def write_recipe(state: State, path: str | Path) -> Path:
    target = writing.recipe_path(path, state.inputs)
    notes, choices = state.results.dataset.notes, state.results.choices
    recipe = writing.starter(
        next(iter(state.sources), None),
        target,
        candidate=choices.candidate,
        settings=_settings(state),
        names=names_of(state),
        report={"title": choices.title or None, "notes": choices.note or None},
        checks=dict(choices.checks),
    )
    return writing.write(recipe, target, notes.features)


def _settings(state: State) -> dict[str, Any]:
    settings = {}
    for name, key in keys_of(Settings).items():
        value = getattr(state.settings, name)
        is_default = type(value) is type(key.default) and value == key.default
        if (is_default and name not in state.unsaved) or key.metadata.get("sends_data"):
            continue
        try:
            settings[name] = from_recipe(key, _by_name(name, state.own(name), state))
        except InputError:
            if name not in ("truth", "layout"):  # which change no result
                raise InputError(
                    f"A recipe holds only names and numbers, and {name} was given as objects. "
                    "Give it by name (for labels, as a column of the table), or repeat this run from Python."
                ) from None
    return settings


def _by_name(name: str, value: Any, state: State) -> Any:
    dataset = state.results.dataset
    if name == "features" and dataset.features:
        return list(dataset.notes.features)
    if name == "truth" and isinstance(value, Integral):
        return dataset.notes.truth
    if name == "value":
        return None if column_names(value) is None else list(dataset.amounts)
    if name == "weights":
        return dataset.notes.weights
    if name in ("describe", "layout"):
        return _plain(column_names(value))
    if name == "partitions":
        given = [] if isinstance(value, Mapping) or hasattr(value, "columns") else as_list(value)
        are_columns = len(given) == len(dataset.partitions) and all(map(np.isscalar, given))
        return list(dataset.partitions) if are_columns else None
    return _plain(value)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(one) for key, one in value.items()}
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def resolve_names(results: Results, settings: Settings, names: Mapping[str, Any]) -> dict[int, str]:
    """By code of the reported clusters, the names that find a single cluster of their own."""
    candidate = results.selected
    shown = results.cluster_names(candidate)
    # After the first run, names follow their clusters, and an algorithm's labels mean nothing.
    is_later = results.comparison is not None or "comparison" in results.skipped
    labels = [] if is_later and candidate.algorithm else list(map(str, candidate.values))
    claims: dict[str, list[int]] = {}
    for key, value in names.items():
        if isinstance(value, str):
            keys = labels if key in labels else shown
            claims.setdefault(value, []).extend(code for code, one in enumerate(keys) if one == key)
        else:
            code = shown.index(key) if key in shown else _code_of_row(results, settings, value, key)
            claims[key] = [] if code is None else [code]
    claimed = [code for codes in claims.values() for code in codes]
    found = {
        codes[0]: name for name, codes in claims.items() if len(codes) == 1 and claimed.count(codes[0]) == 1
    }
    # The recipe outranks a name that another cluster was given, but not a label or a descriptive name.
    given = results.given_names(candidate.name)
    taken = {name for code, name in enumerate(shown) if code not in found and code not in given}
    found = {code: name for code, name in found.items() if name not in taken}
    return {code: "" for code, name in given.items() if name in found.values()} | found


def names_of(state: State) -> dict[str, Any]:
    """The analyst's names: each by a typical row where that leads back to its cluster, else by its label."""
    results = state.results
    if results.verdict is None:
        return {}
    candidate, names = results.selected, dict[str, Any]()
    for code, name in results.given_names(candidate.name).items():
        row = _typical_row(results.dataset, candidate, code) if candidate.algorithm else None
        if row and _code_of_row(results, state.settings, row, name) == code:
            names[name] = row
        else:
            names[str(candidate.values[code])] = name
    return names


def _typical_row(dataset: Dataset, candidate: Candidate, code: int) -> dict[str, Any] | None:
    """Means and commonest categories, so that no row of the data is copied."""
    table, features = dataset.table, dataset.features
    if not features or not all(feature.name in table for feature in features):
        return None
    members = table[candidate.labels == code]
    row: dict[str, Any] = {}
    for feature in features:
        cells = members[feature.name].dropna()
        if cells.empty:
            return None
        row[feature.name] = (
            float(f"{cells.mean():.6g}") if feature.kind == "numeric" else cells.mode().tolist()[0]
        )
    return row


def _code_of_row(results: Results, settings: Settings, row: Mapping[str, Any], name: str) -> int | None:
    try:
        # The row is in the dataset's own units, however its file wrote them.
        dataset = replace(results.dataset, number_forms={})
        placed = assign(dataset, results.selected, pd.DataFrame([row]), settings)
    except InputError as error:
        raise InputError(
            f"The typical row of {name!r} under [names] does not fit the data. {error}"
        ) from None
    is_member = placed["confidence"].iloc[0] >= _LEAST_CONFIDENCE
    return results.selected.values.index(placed["label"].iloc[0]) if is_member else None
