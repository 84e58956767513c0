"""The one definition of a session's settings, for the constructor, recipes and flags."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from clusterreport import limits
from clusterreport._util.keys import from_keywords, key, keys_of
from clusterreport.errors import InputError, unknown

NULL_MODELS = ("independent", "gaussian", "unimodal", "uniform", "uniform_pca", "random_label")
VERDICT_NULLS = ("gaussian", "unimodal")
DEFAULT_K = range(2, 11)
SEGMENT_K = range(3, 7)


@dataclass(frozen=True, kw_only=True)
class Settings:
    partitions: Any = key(None, "names", "clusterings made elsewhere: labels, {name: labels} or columns")
    algorithms: Any = key(None, "names", "algorithms to try; the built-in set unless partitions are given")
    k: Any = key(
        None, "range", "numbers of clusters to try; 2 to 10, and on to 100 where the data calls for it"
    )
    truth: Any = key(None, "text", "known classes or their column: reported, never used to choose")
    features: Any = key(None, "names", "columns to cluster on; by default the numeric ones")
    exclude: Any = key(None, "names", "columns to leave out of everything")
    describe: Any = key(None, "names", "columns to name and profile clusters by, instead of clustering on")
    text: Any = key(None, "text", "column of texts, for each cluster's telling words")
    layout: Any = key(None, "names", "two columns that place each row on the map, such as a UMAP's")
    scale: str = key(
        "auto", "text", "how columns are scaled", ("auto", "standard", "robust", "range", "none")
    )
    metric: str = key("euclidean", "text", "a scikit-learn metric, gower or precomputed")
    indices: Any = key(None, "names", "quality indices to compute")
    null: Any = key("auto", "names", "null models to draw from", ("auto", *NULL_MODELS))
    n_null: int | None = key(None, "integer", "draws per null model")
    alpha: float = key(0.05, "number", "significance level")
    random_state: int = key(0, "integer", "seed of every random choice")
    n_jobs: int = key(-1, "integer", "parallel workers; -1 is every core", changes_no_result=True)
    progress: bool = key(True, "switch", "show progress of long work", changes_no_result=True)
    aim: str = key(
        "auto", "text", "the kind of cluster to recommend", ("auto", "compact", "separated", "segments")
    )
    value: Any = key(None, "names", "columns to total or average per cluster, such as revenue or churn")
    weights: Any = key(None, "text", "column that says how many each row stands for")
    min_cluster_size: int | None = key(None, "integer", "fewest rows that make a cluster; by default 5 to 25")
    n_resamples: int = key(20, "integer", "resamples for stability")
    classifier: Any = key("svm", "text", "classifier of the ML ranking")
    ml_score: Any = key("accuracy", "text", "a scikit-learn score, sensitivity or specificity, for rho")
    missing: str = key("auto", "text", "what to do with incomplete rows", ("auto", "drop", "impute"))
    missing_values: Any = key(
        None, "values", "codes for a gap, in place of those that are found; empty for none"
    )
    noise_label: Any = key(-1, "value", "the label of noise in supplied partitions")
    transform: str = key("auto", "text", "transform of skewed columns", ("auto", "none", "log", "rank"))
    ordinal: Any = key(None, "table", "ordered columns, each with its levels from low to high")
    id_column: str | None = key(None, "text", "column that identifies a row from one run to the next")
    sheet: str | None = key(None, "text", "sheet of a workbook")
    delimiter: str | None = key(None, "text", "character between a text file's cells")
    decimal: str | None = key(None, "text", "decimal mark of numbers held as text", (".", ","))
    encoding: str | None = key(None, "text", "encoding of a text file, such as cp1252")
    header: bool | None = key(None, "switch", "whether a file has a row of column names")
    skip_rows: int | None = key(None, "integer", "lines at the top of a file to pass over")
    transpose: bool = key(False, "switch", "the table has its samples in columns")
    scheduler: str | None = key(
        None,
        "text",
        "address of a Dask scheduler for draws and resamples",
        changes_no_result=True,
        sends_data=True,
    )

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        return from_keywords(cls, "setting", given)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, choices = getattr(self, setting.name), setting.metadata["choices"]
            if choices and value is not setting.default:
                for item in as_list(value) if setting.metadata["form"] == "names" else [value]:
                    if item not in choices:
                        raise unknown(setting.name, item, choices)
        if not self.nulls:
            raise InputError("null is empty. Name at least one null model, or leave it at 'auto'.")
        check_alpha(self.alpha)
        if self.n_null is not None:
            _check_integer("n_null", self.n_null, 1, limits.MAX_DRAWS)
        if self.min_cluster_size is not None:
            _check_integer("min_cluster_size", self.min_cluster_size, 2, limits.MAX_ROWS)
        _check_integer("n_resamples", self.n_resamples, 2, limits.MAX_DRAWS)
        _check_integer("random_state", self.random_state, 0, 2**63 - 1)
        if not isinstance(self.n_jobs, Integral) or self.n_jobs == 0:
            raise InputError(f"n_jobs is {self.n_jobs!r}. Give a number of workers, or -1 for every core.")
        if self.k is not None:
            object.__setattr__(self, "k", _cluster_counts(self.k))

    @property
    def nulls(self) -> tuple[str, ...]:
        return null_names(self.null)

    @property
    def verdict_nulls(self) -> tuple[str, ...]:
        """Any clustering beats shuffled labels, so that null never supports a verdict."""
        return tuple(null for null in self.nulls if null != "random_label") or VERDICT_NULLS

    def described(self) -> dict[str, Any]:
        """The settings as plain values for a report. Labels and objects are named by their type alone."""
        return {
            setting.name: _described(setting.name, getattr(self, setting.name)) for setting in fields(self)
        }


def marked(mark: str) -> list[str]:
    """The settings with a mark. No file may hold one that `sends_data`: it must be asked for each time."""
    return [name for name, setting in keys_of(Settings).items() if setting.metadata.get(mark)]


def shaping_results(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that only say where and how loudly the work runs."""
    return {name: value for name, value in settings.items() if name not in marked("changes_no_result")}


def _described(name: str, value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if name in ("describe", "text", "layout", "value", "weights"):
        is_names = name not in ("text", "weights") and isinstance(value, list | tuple) and _are_texts(value)
        return list(value) if is_names else f"<{type(value).__name__}>"
    if isinstance(value, Mapping):
        return {str(key): _described(name, item) for key, item in value.items()}
    if name in ("partitions", "truth"):
        # A list may hold the names of columns, or a label for each row.
        is_names = (
            name == "partitions"
            and isinstance(value, list | tuple)
            and len(set(map(str, value))) == len(value)
        )
        return list(value) if is_names and _are_texts(value) else "<labels>"
    if isinstance(value, Iterable) and not hasattr(value, "fit"):
        return [_described(name, item) for item in value]
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


def _are_texts(values: Iterable[Any]) -> bool:
    return all(isinstance(value, str) for value in values)


def null_names(null: Any) -> tuple[str, ...]:
    """The null models that a `null` setting names, with "auto" spelt out."""
    names = [name for item in as_list(null) for name in (VERDICT_NULLS if item == "auto" else [item])]
    for name in names:
        if name not in NULL_MODELS:
            raise unknown("null", name, NULL_MODELS)
    return tuple(dict.fromkeys(names))


def as_list(value: Any) -> list[Any]:
    """One value or several, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def check_alpha(alpha: Any) -> None:
    if not isinstance(alpha, Real) or not 1 / limits.MAX_DRAWS <= float(alpha) <= 0.5:
        raise InputError(
            f"alpha is {alpha!r}. Give a level from {1 / limits.MAX_DRAWS} to 0.5, such as 0.05."
        )


def _check_integer(name: str, value: Any, low: int, high: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        raise InputError(f"{name} is {value!r}. Give a whole number from {low} to the limit of {high:,}.")


def _cluster_counts(k: Any) -> tuple[int, ...]:
    counts = set()
    for count in k if isinstance(k, Iterable) and not isinstance(k, str) else [k]:
        _check_integer("k", count, 1, limits.MAX_K)
        counts.add(int(count))
    if not counts - {1}:
        raise InputError(f"k is {k!r}. Give a number of clusters of 2 or more; k = 1 is always considered.")
    return tuple(sorted(counts - {1}))
