"""Read a file by its kind."""

import math
import re
import zipfile
import zlib
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.lib import format as npy

from clusterreport import limits
from clusterreport.data.readers.annotated import read_h5ad
from clusterreport.data.readers.arff import read_arff
from clusterreport.data.readers.arrow import arrow_frame
from clusterreport.data.readers.body import Contents, Grid, finished, grid_of_rows
from clusterreport.data.readers.delimited import read_delimited
from clusterreport.data.readers.number_forms import Precedent
from clusterreport.errors import InputError, unknown
from clusterreport.limits import MAX_SHEET_CELLS, check_shape
from clusterreport.settings import Settings

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PACKED = (".zip", ".7z", ".rar", ".tar", ".tgz", ".bz2", ".xz", ".zst")
_NOT_READ = {
    "JSON": ".json .jsonl .ndjson .geojson",
    "Pickle": ".pkl .pickle .joblib",
    "NumPy archive": ".npz",
    "Arrow": ".feather .arrow .ipc",
    "HDF5": ".h5 .hdf5 .hdf .loom",
    "R": ".rds .rda .rdata",
    "SPSS": ".sav .zsav .por",
    "Stata": ".dta",
    "SAS": ".sas7bdat .xpt",
    "MATLAB": ".mat",
    "Matrix Market": ".mtx",
    "Database": ".db .sqlite .sqlite3 .duckdb .mdb .accdb .dbf .sql",
    "Apple Numbers": ".numbers",
    "Markup": ".html .htm .xml .yaml .yml .toml",
    "Document": ".pdf .doc .docx .odt .rtf .pptx .ipynb",
}
_SHEET_SIZE = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read_file(
    path: Path, settings: Settings, precedent: Precedent | None = None, *, keeps_na: bool = False
) -> Contents:
    """Text files and sheets come turned if `transpose` is set; see `is_laid_out`."""
    _check_skip_rows(settings.skip_rows)
    kind = _kind(path)
    try:
        if not path.is_file():
            found = "it is not a file" if path.exists() else "there is no such file"
            raise InputError(f"{found}. Give the path of a table on this computer.")
        _refuse_unread_kind(kind)
        if is_laid_out(path):
            grid = _read_workbook(path, settings) if kind in _WORKBOOKS else read_delimited(path, settings)
            return finished(grid, settings.decimal, precedent, keeps_na)
        if kind == ".h5ad":
            return Contents(read_h5ad(path))
        if kind == ".arff":
            return read_arff(path, settings)
        return Contents(_read_array(path) if kind == ".npy" else _read_parquet(path))
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {path}: {error}. Check that the file is whole and readable.") from None


def is_laid_out(path: Path) -> bool:
    """Whether the file is a page of cells, on which the table has to be found."""
    return _kind(path) not in (".npy", ".parquet", ".pq", ".arff", ".h5ad")


def _kind(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _check_skip_rows(count: Any) -> None:
    is_whole = isinstance(count, Integral) and not isinstance(count, bool)
    if count is not None and not (is_whole and 0 <= count <= limits.MAX_ROWS):
        raise InputError(f"skip_rows is {count!r}. Give the number of lines above the table, 0 or more.")


def _refuse_unread_kind(suffix: str) -> None:
    if suffix in _PACKED:
        raise InputError(f"{suffix} archives are not read. Unpack it, and give the table inside.")
    for name, suffixes in _NOT_READ.items():
        if suffix in suffixes.split():
            raise InputError(
                f"{name} files ({suffix}) are not read. Save the table as CSV, xlsx or Parquet, or load it "
                "in Python and give the DataFrame."
            )


def _read_array(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            is_first_version = npy.read_magic(file) == (1, 0)
            shape = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)[0]
        if len(shape) == 2:
            check_shape(*shape)
        # A flat array may be condensed distances, so its length is no count of rows.
        limits.refuse_above(math.prod(shape), limits.MAX_CELLS, "cells", "Save a sample of the rows.")
        return npy.open_memmap(path, mode="r")
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"it is not a whole array of numbers ({error}). Use numpy.save; pickles are never loaded."
        ) from None


def _read_parquet(path: Path) -> pd.DataFrame:
    import pyarrow
    from pyarrow import parquet

    # An open file, so that nothing in the path is taken for a URL or for a partition's value.
    try:
        with path.open("rb") as file:
            metadata = parquet.read_metadata(file)
            check_shape(metadata.num_rows, metadata.num_columns)
            return arrow_frame(parquet.ParquetFile(file).read())
    except pyarrow.ArrowException as error:
        raise InputError(f"it is not a whole Parquet file ({error}). Save it again.") from None


def _read_workbook(path: Path, settings: Settings) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if zipfile.is_zipfile(path):
        _check_sheet_sizes(path)
    try:
        with CalamineWorkbook.from_path(str(path)) as book:
            if settings.sheet is None:
                shown = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
                sheet = _only_table([book.get_sheet_by_name(name, load_merged_cells=False) for name in shown])
            elif str(settings.sheet) in book.sheet_names:
                sheet = book.get_sheet_by_name(str(settings.sheet), load_merged_cells=False)
            else:
                raise unknown("sheet", settings.sheet, book.sheet_names)
            rows = sheet.to_python()
    except CalamineError as error:
        raise InputError(
            f"it is not a readable workbook ({error}). Open it in a spreadsheet, and save it as xlsx or CSV "
            "with no password."
        ) from None
    # Rows keep the numbers that a spreadsheet shows, although empty ones at the top are not loaded.
    empty = [[""] * sheet.width] * (sheet.start[0] if rows else 0)
    return grid_of_rows([*empty, *rows][settings.skip_rows or 0 :], settings)


def _only_table(sheets: list[Any]) -> Any:
    tables = [sheet for sheet in sheets if sheet.height > 2 and sheet.width > 1]
    tables = tables or [sheet for sheet in sheets if sheet.height]
    if not tables:
        raise InputError("no visible sheet holds anything. Give a workbook with a table, or set sheet.")
    if len(tables) > 1:
        raise InputError(
            f"it has several tables. Set sheet to one of: {', '.join(one.name for one in tables)}."
        )
    return tables[0]


def _check_sheet_sizes(path: Path) -> None:
    """A sheet is loaded as one block, so a stray far cell costs as much as a full table."""
    advice = "Clear cells far from the table, or save it as CSV or Parquet."
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    size = _SHEET_SIZE.search(sheet.read(4096))
                if size:
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(size[1][::-1]))
                    limits.refuse_above(width * int(size[2]), MAX_SHEET_CELLS, "cells in a sheet", advice)
