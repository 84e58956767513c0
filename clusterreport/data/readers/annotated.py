"""AnnData objects and .h5ad files, whose parts are read as columns."""

import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clusterreport._util.numeric import Matrix
from clusterreport.errors import InputError

COMPONENTS = "X_pca"


def is_anndata(data: Any) -> bool:
    module = sys.modules.get("anndata")
    return module is not None and isinstance(data, module.AnnData)


def read_h5ad(path: Path) -> Any:
    try:
        import anndata
    except ImportError:
        raise InputError(".h5ad files need anndata. Install it with: pip install anndata") from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about older layouts of the file, which it reads all the same
            return anndata.read_h5ad(path)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"it is not an AnnData file ({error}). Save it with write_h5ad.") from None


def cell_frame(cells: Any) -> pd.DataFrame:
    """The stored principal components and `obs`, on `obs_names`."""
    if COMPONENTS not in cells.obsm:
        return cells.obs
    components = embedding(cells, COMPONENTS)
    return pd.concat([components, cells.obs.drop(columns=components.columns, errors="ignore")], axis=1)


def embedding(cells: Any, key: str) -> pd.DataFrame:
    values = _dense(cells.obsm[key])
    stem = "PC" if key == COMPONENTS else f"{key} "
    return pd.DataFrame(values, cells.obs_names, [f"{stem}{n + 1}" for n in range(values.shape[1])])


def genes(cells: Any) -> tuple[pd.Index, Matrix]:
    """Names and expression. `raw` comes first, since X is often scaled or cut to the variable genes."""
    source = cells if cells.raw is None else cells.raw
    return source.var_names, in_memory(source.X)


def in_memory(values: Any) -> Matrix:
    """X of a file that was opened as backed is read here."""
    if values is None:
        return None
    values = values.to_memory() if hasattr(values, "to_memory") else values
    return sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)


def further_columns(cells: Any, wanted: Iterable[str]) -> pd.DataFrame:
    """Those of the `wanted` names that are genes, or columns of an embedding such as "X_scVI 3"."""
    names = pd.Index(list(wanted), dtype=object)
    keys = [key for key in cells.obsm if any(name.startswith(f"{key} ") for name in names)]
    parts = [pd.DataFrame(index=cells.obs_names), *(embedding(cells, key) for key in keys)]
    if len(places := np.flatnonzero(cells.var_names.isin(names))) and cells.X is not None:
        values = _dense(in_memory(cells.X)[:, places])
        parts.append(pd.DataFrame(values, cells.obs_names, cells.var_names[places]))
    return pd.concat(parts, axis=1)


def _dense(values: Any) -> Any:
    return values.toarray() if sparse.issparse(values) else np.asarray(values)
