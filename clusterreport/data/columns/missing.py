"""Set incomplete rows aside, or fill their gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, Matrix
from clusterreport.data.columns import gap_codes
from clusterreport.data.dataset import Feature
from clusterreport.errors import InputError

_MOST_LOST = 0.2
_BLOCK_ROWS = 4096
_FEWEST_QUESTIONS = 5  # chosen: with fewer, one gap is too much of a row
_LONGEST_SCALE = 11  # from 0 to 10
_SAMPLE_ROWS = 1_000


def find_gaps(values: Matrix) -> tuple[Flags, Integers]:
    """Which rows have a gap or an infinity, and how many each column has."""
    incomplete = np.zeros(values.shape[0], bool)
    if isinstance(values, np.ndarray):
        rows, columns = np.divmod(np.flatnonzero(~np.isfinite(values)), values.shape[1])
    else:
        stored = np.flatnonzero(~np.isfinite(values.data))
        rows, columns = np.searchsorted(values.indptr, stored, side="right") - 1, values.indices[stored]
    incomplete[rows] = True
    return incomplete, np.bincount(columns, minlength=values.shape[1])


def is_survey(columns: Sequence[Floats]) -> bool:
    """Whether there are several columns, and four in five of them take only a few answers."""
    if len(columns) < _FEWEST_QUESTIONS:
        return False
    samples = (column[:: len(column) // _SAMPLE_ROWS + 1] for column in columns)
    answers = (sample[np.isfinite(sample)] for sample in samples)
    short = sum(len(np.unique(given)) <= min(_LONGEST_SCALE, len(given) / 2) for given in answers)
    return short >= 0.8 * len(columns)


def too_gappy(columns: Mapping[str, Floats]) -> list[str]:
    """The columns that half of the rows lack or, where too few remain to bridge gaps, over a fifth.

    None unless most columns would remain.
    """
    shares = {name: np.count_nonzero(~np.isfinite(one)) / len(one) for name, one in columns.items()}
    gappy = [name for name, share in shares.items() if share > 0.5]
    if len(columns) - len(gappy) < _FEWEST_QUESTIONS:
        gappy = [name for name, share in shares.items() if share > _MOST_LOST]
    return gappy if 2 * len(gappy) < len(columns) else []


def are_scattered(values: Matrix, incomplete: Flags) -> bool:
    """Whether rows should stay with the answers that they have: in a survey, or where many would go."""
    if not isinstance(values, np.ndarray) or values.shape[1] < _FEWEST_QUESTIONS or not incomplete.any():
        return False
    is_costly = incomplete.mean() > _MOST_LOST
    return bool(np.isfinite(values).mean(axis=0).min() >= 0.5 and (is_costly or is_survey(list(values.T))))


def blank_codes(values: Matrix, features: Sequence[Feature]) -> None:
    if not isinstance(values, np.ndarray):  # a sparse matrix has one set of codes
        values.data[np.isin(values.data, gap_codes.numeric(features[0].gap_codes))] = np.nan
        return
    for feature, column in zip(features, values.T, strict=True):
        if feature.gap_codes and feature.kind == "numeric":
            codes = gap_codes.numeric(feature.gap_codes)
            column[np.isin(column, [*codes, *np.array(codes, np.float32)])] = np.nan


def with_fills(features: Sequence[Feature], values: Matrix) -> list[Feature]:
    """Each feature with its median or its commonest level as the fill; in a sparse matrix, zero."""
    if not isinstance(values, np.ndarray):
        return [replace(feature, fill=0.0) for feature in features]
    filled = []
    for feature, column in zip(features, values.T, strict=True):
        present = column[np.isfinite(column)]
        if not len(present):
            raise InputError(
                f"Feature {feature.name!r} has no value to impute from. Leave it out of features."
            )
        if feature.kind == "numeric":
            fill = np.median(present)
        elif feature.kind == "ordinal":
            fill = np.quantile(present, 0.5, method="lower")
        else:
            fill = np.bincount(present.astype(int)).argmax()
        filled.append(replace(feature, fill=float(fill)))
    return filled


def fill_gaps(values: Matrix, features: Sequence[Feature]) -> None:
    """Make gaps of the features' codes, and fill all gaps if the features have fills."""
    blank_codes(values, features)
    if features[0].fill is None:
        return
    if isinstance(values, np.ndarray):
        np.copyto(values, np.array([feature.fill for feature in features]), where=~np.isfinite(values))
    else:
        values.data[~np.isfinite(values.data)] = 0
        values.eliminate_zeros()


def refuse_heavy_loss(kept: Flags, gaps: dict[str, int], zero_rows: int, metric: str) -> None:
    lost = int((~kept).sum())
    if lost <= _MOST_LOST * len(kept):
        return
    worst = sorted(gaps, key=gaps.__getitem__, reverse=True)[:10]
    causes = [f"{name!r} has {gaps[name]:,} gaps" for name in worst]
    if zero_rows:
        causes.append(f"{zero_rows:,} rows are all zero or flat and have no {metric} distance")
    raise InputError(
        f"{lost:,} of {len(kept):,} rows would be set aside, which is over a fifth: {', '.join(causes)}. "
        "Choose other features, or set missing to 'impute' to fill gaps or to 'drop' to lose those rows."
    )


def kept_rows(values: Matrix, kept: Flags) -> Matrix:
    """The kept rows. A dense matrix is closed up in place, which spares a second copy."""
    if kept.all():
        return values
    if not isinstance(values, np.ndarray):
        return values[kept]
    rows = np.flatnonzero(kept)
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = rows[start : start + _BLOCK_ROWS]
        values[start : start + len(block)] = values[block]
    return values[: len(rows)]
