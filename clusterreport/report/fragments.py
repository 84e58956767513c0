"""Pieces of the report, as HTML for a notebook."""

from collections.abc import Collection
from functools import cache
from typing import Any

import pandas as pd

from clusterreport.errors import unknown
from clusterreport.findings import cards, findings, overview
from clusterreport.findings.subject import Subject
from clusterreport.report.environment import environment
from clusterreport.report.sections import EVIDENCE
from clusterreport.report.segment_tables import segment_tables
from clusterreport.report.tables import MOST_ROWS, as_table
from clusterreport.state import Results

_NAMES = ("summary", "clusters", "segments", "findings", *(section.name for section in EVIDENCE))


def fragment(name: str, results: Results, candidate: str | None = None) -> str:
    """One of "summary", "clusters", "segments", all "findings", or a section's findings, such as "soft"."""
    if name not in _NAMES:
        raise unknown("fragment", name, _NAMES)
    if name == "summary":
        return _render("summary", overview=overview(results, candidate), note=results.choices.note)
    if name in ("clusters", "segments"):
        subject = Subject.of(results, candidate)
        tables = segment_tables(subject) if subject and name == "segments" else None
        return _render(name, cards=cards(results, candidate), noun=subject and subject.noun, tables=tables)
    found = findings(results, candidate)
    codes = {outline.name: outline.codes for outline in EVIDENCE}.get(name)
    return _render("findings", findings=[one for one in found if codes is None or one.code in codes])


def table_fragment(
    frame: pd.DataFrame, caption: str = "", marked: Collection[Any] = (), most_rows: int = MOST_ROWS
) -> str:
    """Any DataFrame. Rows whose index is in `marked` stand out."""
    return _render("table", table=as_table(frame, caption, marked, most_rows))


@cache
def fragment_style() -> str:
    """A `<style>` element whose every rule is confined to fragments."""
    return _render("style")


def _render(part: str, **context: Any) -> str:
    return environment().get_template("fragment.html").render(part=part, **context)
