"""The tables and labels as a workbook, in which text is only ever written as text."""

import datetime
import math
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict
from io import BytesIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from clusterreport.errors import InputError
from clusterreport.findings import findings, overview
from clusterreport.report.options import ReportOptions
from clusterreport.report.writers.result_tables import result_tables, row_labels, row_values
from clusterreport.settings import shaping_results
from clusterreport.state import Results

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_SHEET_COLUMNS = 16_384
_EXACT_INTEGERS = 10**15  # Excel keeps 15 digits, and would round a longer identifier
_CELL_CHARACTERS = 32_767
_MIDNIGHT = re.compile(rb"<dcterms:(?:created|modified)[^>]*>([-\d]+)T00:00:00Z<")
_WIDEST = 70  # characters


def check_replaceable(path: Path) -> None:
    """A workbook may be the user's only copy of their work."""
    if path.is_file() and path.stat().st_size and not _is_untouched_export(path):
        raise InputError(
            f"Cannot write {path}: clusterreport did not write that workbook, or it has been edited since, "
            "and it would be lost. Choose another name, or move it first."
        )


def _is_untouched_export(path: Path) -> bool:
    """Exports are created and modified at one midnight. Saving one again stamps it with the time."""
    try:
        with zipfile.ZipFile(path) as book:
            with book.open("docProps/core.xml") as part:
                dates = _MIDNIGHT.findall(part.read(2**20))
            with book.open("xl/worksheets/sheet1.xml") as part:
                summary = part.read(2**22)
            written_at = {entry.date_time for entry in book.infolist()}
    except OSError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error:
        return False
    is_summary = all(b"<is><t>%b</t></is>" % item in summary for item in (b"Verdict", b"Fingerprint"))
    return is_summary and len(dates) == 2 and dates[0] == dates[1] and len(written_at) == 1


def write_workbook(path: Path, results: Results, options: ReportOptions) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    tables = result_tables(results)
    sheets = {
        "summary": _summary(results, options),
        "findings": pd.DataFrame(map(asdict, findings(results))).drop(columns="technical"),
        "clusters": tables.pop("clusters"),
        "segments": tables.pop("segments", pd.DataFrame()),
        "labels": _labels(results, options.rows),
        **tables,
    }
    # Zipped in memory: a zip file that meets a full disk fails a second time, aloud, when it is collected.
    content = BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        created = datetime.datetime.combine(options.date, datetime.time())
        book.set_properties(
            {"title": options.title or "", "author": options.author or "", "created": created}
        )
        try:
            _add_sheets(book, sheets)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
    path.write_bytes(content.getbuffer())


def _add_sheets(book: Any, tables: dict[str, pd.DataFrame]) -> None:
    """A table that is too long or too wide for one sheet goes on in the next."""
    heading = book.add_format({"bold": True, "bottom": 1})
    for name, table in tables.items():
        corners = product(range(0, table.shape[1], _SHEET_COLUMNS), range(0, len(table), SHEET_ROWS))
        for part, (left, top) in enumerate(corners, 1):
            sheet = book.add_worksheet(name if part == 1 else f"{name}_{part}")
            _fill(sheet, table.iloc[top : top + SHEET_ROWS, left : left + _SHEET_COLUMNS], heading)


def _summary(results: Results, options: ReportOptions) -> pd.DataFrame:
    page, notes = overview(results), results.dataset.notes
    items = [
        ("Title", options.title),
        ("Author", options.author),
        ("Date", str(options.date)),
        ("Verdict", page.headline),
        ("Why", page.explanation),
        *((answer.question, f"{answer.answer}. {answer.detail}") for answer in page.answers),
        ("Candidate reported", results.selected.name),
        ("Notes", options.notes),
        ("Analyst's note", results.choices.note),
        ("Source", notes.source),
        ("Fingerprint", notes.fingerprint),
        ("Space", str(notes.space)),
        *(
            (f"Setting {name}", str(value))
            for name, value in shaping_results(results.settings).items()
            if value is not None
        ),
        *((f"Version of {package}", version) for package, version in results.versions.items()),
    ]
    return pd.DataFrame([item for item in items if item[1]], columns=["item", "value"])


def _labels(results: Results, with_values: bool) -> pd.DataFrame:
    labels = row_labels(results)
    if not with_values:
        return labels
    return pd.concat(
        [labels, row_values(results.dataset).set_axis(np.flatnonzero(results.dataset.kept))], axis=1
    )


def _fill(sheet: Any, table: pd.DataFrame, heading: Any) -> None:
    for place, name in enumerate(table.columns):
        widest = max(
            len(str(name)),
            *(len(value) if isinstance(value, str) else 10 for value in table.iloc[:50, place]),
        )
        sheet.set_column(place, place, min(widest, _WIDEST) + 2)
        _write_text(sheet, 0, place, str(name), heading)
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(table.itertuples(index=False, name=None), 1):
        for place, value in enumerate(values):
            _write(sheet, row, place, value.item() if isinstance(value, np.number | np.bool_) else value)


def _write(sheet: Any, row: int, place: int, value: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, place, value)
    elif (isinstance(value, int) and abs(value) < _EXACT_INTEGERS) or (
        isinstance(value, float) and math.isfinite(value)
    ):
        sheet.write_number(row, place, value)
    elif pd.isna(value) is not True and value != "":
        _write_text(sheet, row, place, str(value))


def _write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    if len(text) > _CELL_CHARACTERS:
        notice = f"… [cut to fit the cell, from {len(text):,} characters]"
        text = text[: _CELL_CHARACTERS - len(notice)] + notice
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup. In pieces, it is escaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)
