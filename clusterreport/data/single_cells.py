"""What an AnnData holds for each setting that was not given."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport import limits
from clusterreport._util.numeric import Matrix
from clusterreport.data.dataset import Description
from clusterreport.data.description import column_names
from clusterreport.data.readers import annotated
from clusterreport.data.readers.objects import InputTable, with_cell_columns
from clusterreport.errors import InputError, unknown
from clusterreport.geometry.embedding import COMPONENTS, principal_components
from clusterreport.remarks import Remark
from clusterreport.settings import Settings, as_list

_CLUSTERING = re.compile(r"(leiden|louvain)(?!-\d+$).*|.*snn_res.*|seurat_clusters|clusters?", re.IGNORECASE)
_CELL_TYPE = re.compile(r"cell[ _.]?types?|bulk_labels|cell_ontology_class", re.IGNORECASE)
_LAYOUTS = ("X_umap", "X_tsne")


def with_stored_parts(table: InputTable, settings: Settings) -> tuple[InputTable, Settings]:
    """The table with every column that the settings mean, and the settings with their gaps filled."""
    cells = table.anndata
    table, features = _features(table, settings.features)
    excluded = [] if settings.exclude is None else as_list(settings.exclude)
    labels = [name for name in cells.obs if name not in excluded and _holds_labels(cells.obs[name])]
    clusterings = [name for name in labels if _CLUSTERING.fullmatch(str(name))]
    asked = [*_named_in(settings.partitions), *_named_in(settings.truth), *_named_in(settings.describe)]
    unused = [name for name in clusterings if name not in asked and name not in features]
    cell_types = [name for name in labels if _CELL_TYPE.fullmatch(str(name)) and name not in asked]
    stored: dict[str, Any] = {
        "partitions": unused if unused and settings.algorithms is None else None,
        "truth": next(iter(cell_types), None),
        "describe": _genes(cells) if settings.describe is None else None,
    }
    filled = {name: value for name, value in stored.items() if getattr(settings, name) is None}
    if filled.get("partitions") is None:
        excluded += unused  # as traits, other clusterings would crowd out what tells
    table = with_cell_columns(table, _named_in(settings.describe))
    layout = _layout(cells, settings.layout)
    return table, replace(settings, **filled, features=features, layout=layout, exclude=excluded or None)


def _named_in(setting: Any) -> list[str]:
    values = setting.values() if isinstance(setting, dict) else [setting]
    return [name for value in values for name in column_names(value) or () if isinstance(name, str)]


def _holds_labels(column: pd.Series) -> bool:
    return column.dtype.kind != "f" and 1 < column.nunique() <= limits.MAX_K


def _features(table: InputTable, given: Any) -> tuple[InputTable, list[Any]]:
    cells = table.anndata
    names = [annotated.COMPONENTS] if given is None else as_list(given)
    if len(names) == 1 and names[0] in cells.obsm:
        names = list(annotated.embedding(cells, names[0]))
    elif given is None and cells.X is not None and 0 < cells.n_vars <= COMPONENTS:
        names = list(cells.var_names)
    elif given is None or "pca 1" in names:
        table, computed = _with_components(table)
        names = computed if given is None else names
    return with_cell_columns(table, names), names


def _with_components(table: InputTable) -> tuple[InputTable, list[str]]:
    values = annotated.in_memory(table.anndata.X)
    if values is None or not values.shape[1]:
        raise InputError("The AnnData has neither X nor obsm['X_pca']. Name what to cluster on in features.")
    numbers = values.data if sparse.issparse(values) else values
    if not np.isfinite(numbers).all():
        raise InputError("X has gaps, so its principal components are undefined. Fill them, or set features.")
    are_counts = bool(numbers.min(initial=0) >= 0 and not (numbers % 1).any())
    scores = principal_components(_log_normalised(values) if are_counts else values, COMPONENTS)
    # Not named as stored components are: those of another object lie on other axes.
    names = [f"pca {number + 1}" for number in range(scores.shape[1])]
    frame = pd.concat([pd.DataFrame(scores, table.frame.index, names), table.frame], axis=1)
    remark = Remark("components_of_counts" if are_counts else "components_of_x", (len(names),))
    return replace(table, frame=frame, names=frame.columns, remarks=(*table.remarks, remark)), names


def _log_normalised(counts: Matrix) -> Matrix:
    totals = counts.sum(axis=1).clip(1)
    scaled = sparse.diags_array(np.median(totals) / totals) @ counts
    return scaled.log1p() if sparse.issparse(scaled) else np.log1p(scaled)


def _genes(cells: Any) -> Description | None:
    names, values = annotated.genes(cells)
    if values is None or not len(names):
        return None
    return Description(pd.DataFrame(index=pd.RangeIndex(len(cells))), tuple(map(str, names)), values)


def _layout(cells: Any, given: Any) -> Any:
    names = [key for key in _LAYOUTS if key in cells.obsm][:1] if given is None else column_names(given)
    if names is None or len(names) != 1:
        return given
    if names[0] not in cells.obsm:
        raise unknown("layout", names[0], cells.obsm)
    return annotated.embedding(cells, names[0]).to_numpy()[:, :2]
