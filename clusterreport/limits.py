"""The sizes past which input is refused, and those past which an analysis works on a sample."""

from clusterreport.errors import InputError

MIN_ROWS = 3
MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_SPARSE_COLUMNS = 2_000_000
MAX_CELLS = 500_000_000
MAX_PRECOMPUTED_ROWS = 20_000
MAX_SHEET_CELLS = 50_000_000
MAX_LEVELS = 100  # of a categorical feature
MAX_K = 200
MAX_CANDIDATES = 2_000
MAX_DRAWS = 10_000
MAX_BATCH_REPORTS = 2_000
MAX_RECIPE_BYTES = 1_000_000

EXACT_PAIR_ROWS = 20_000  # indices over pairs of rows are exact up to here
FIT_ROWS = 5_000  # built-in algorithms fit this many rows, then label the rest
TEST_ROWS = 2_000  # null draws and resamples use the whole table up to here
DRAW_ROWS = 1_000  # beyond that, the hard analysis and the Gap statistic use a sample of this size

COLOURS = 8  # in the palette; further clusters repeat them with other shapes

_FEWER_ROWS = "Validate a random sample of the rows."
_FEWER_COLUMNS = "Select columns, or reduce them first, for example to principal components."


def refuse_above(count: int, limit: int, what: str, advice: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} is above the limit of {limit:,}. {advice}")


def check_shape(rows: int, columns: int) -> None:
    refuse_above(rows, MAX_ROWS, "rows", _FEWER_ROWS)
    refuse_above(columns, MAX_COLUMNS, "columns", _FEWER_COLUMNS)
    refuse_above(rows * columns, MAX_CELLS, "cells", _FEWER_ROWS)


def check_sparse_shape(rows: int, columns: int, stored: int) -> None:
    refuse_above(rows, MAX_ROWS, "rows", _FEWER_ROWS)
    refuse_above(columns, MAX_SPARSE_COLUMNS, "sparse columns", _FEWER_COLUMNS)
    refuse_above(stored, MAX_CELLS, "stored cells", _FEWER_ROWS)


def check_enough_rows(usable: int, given: int) -> None:
    if usable < MIN_ROWS:
        found = (
            f"The data has {given} row(s)"
            if usable == given
            else f"Only {usable} of {given:,} rows are complete"
        )
        raise InputError(f"{found}, and at least {MIN_ROWS} are needed. Give a row per item to be clustered.")
