"""Which parts of a session go into its file, and how they become a session again."""

from dataclasses import replace
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterreport._util.outputs import check_output, expanded, replacing
from clusterreport.data.dataset import Dataset
from clusterreport.errors import InputError
from clusterreport.settings import Settings, as_list, marked
from clusterreport.state import State
from clusterreport.storage import archive
from clusterreport.storage.codec import build

_MAY_HOLD_CODE = ("algorithms", "indices", "classifier", "ml_score")
_MAY_HOLD_ROWS = ("partitions", "truth", "describe", "text", "layout", "value", "weights")


def check_replaceable(target: Path) -> None:
    if target.exists() and not (
        target.is_file() and (not target.stat().st_size or archive.is_session(target))
    ):
        raise InputError(
            f"Cannot save to {target}: it exists and is not a saved session, so it would be lost. "
            "Choose another name, or remove it."
        )


def save(state: State, path: str | Path) -> Path:
    # A loaded session may be saved again over the file that it came from.
    target = check_output(path, state.sources)
    check_replaceable(target)
    dataset, in_values = _without_repeats(state.results.dataset)
    settings, unsaved = _plain_settings(state)
    content = {
        "settings": settings,
        "unsaved": unsaved,
        "results": replace(state.results, dataset=replace(dataset, index=dataset.public_index)),
        "sources": list(map(str, state.sources)),
        "columns": state.results.dataset.table.columns,
        "columns_in_values": in_values,
        "cache": state.draws,  # a migration may drop it
    }
    with replacing(target) as scratch:
        archive.write(scratch, content)
    return target


def load(path: str | Path) -> State:
    source = expanded(path)
    stored = archive.read(source)
    with archive.reading(source):
        content = build(stored)
        results = content["results"]
        dataset = _with_repeats(results.dataset, content["columns"], content["columns_in_values"])
        return State(
            replace(content["settings"], **dict.fromkeys(marked("sends_data"))),
            results.updated(dataset=dataset),
            tuple(map(Path, content["sources"])),
            content["unsaved"],
            content.get("cache", {}),
            source.resolve(),
        )


def _plain_settings(state: State) -> tuple[Settings, tuple[str, ...]]:
    """The settings that a file can hold, and the names of those that it cannot."""
    plain: dict[str, Any] = {}
    unsaved = list(state.unsaved)
    for name, value in vars(state.settings).items():
        if name in _MAY_HOLD_ROWS:
            is_kept = value is None or _names_columns(value, state.results.dataset)
        else:
            is_kept = name not in _MAY_HOLD_CODE or _is_names(value)
        if not is_kept:
            unsaved.append(name)
        elif not isinstance(value, str | Number | tuple | dict | None):
            plain[name] = dict(value) if hasattr(value, "keys") else as_list(value)
        elif name not in marked("sends_data"):
            plain[name] = value
    return Settings(**plain), tuple(unsaved)


def _is_names(value: Any) -> bool:
    if isinstance(value, dict | list | tuple | set):
        return all(isinstance(item, str) for item in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | None)


def _names_columns(value: Any, dataset: Dataset) -> bool:
    """Labels, texts and tables themselves are already in the dataset."""
    is_per_row = isinstance(value, list | tuple) and len(value) == len(dataset.kept)
    return isinstance(value, int) or (_is_names(value) and not is_per_row)


def _without_repeats(dataset: Dataset) -> tuple[Dataset, dict[str, int]]:
    """The table without the columns that `values` holds too, and the place of each of those there."""
    table, in_values = dataset.table, {}
    for place, feature in enumerate(dataset.features if isinstance(dataset.values, np.ndarray) else ()):
        column = table[feature.name]
        if column.dtype == dataset.values.dtype and np.array_equal(column, dataset.values[:, place]):
            in_values[feature.name] = place
    return replace(dataset, table=table.drop(columns=list(in_values))), in_values


def _with_repeats(dataset: Dataset, names: pd.Index, in_values: dict[str, int]) -> Dataset:
    columns = {
        name: dataset.values[:, in_values[name]] if name in in_values else dataset.table[name]
        for name in names
    }
    table = pd.DataFrame(columns, dataset.table.index, copy=False)
    table.columns = names
    return replace(dataset, table=table)
