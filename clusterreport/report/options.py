"""The one definition of a report's options, for `export`, recipes and flags."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from clusterreport._util.keys import from_keywords, key
from clusterreport.errors import InputError, unknown
from clusterreport.report.sections import EVIDENCE
from clusterreport.settings import as_list

SUFFIXES = (".html", ".pdf", ".json", ".xlsx", ".sql")
SECTIONS = ("summary", "clusters", *(outline.name for outline in EVIDENCE), "findings", "methods")
_LONGEST = {"title": 300, "author": 300, "notes": 20_000}


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    title: str | None = key(None, "text", "title of the report; by default it names the data")
    author: str | None = key(None, "text", "who prepared the report")
    logo: Any = key(None, "path", "a PNG, JPEG or SVG image for page one")
    notes: str | None = key(None, "text", "remarks for page one")
    sections: Any = key(None, "names", "sections to include; by default all", SECTIONS)
    summary: bool = key(False, "switch", "write the two-page summary form")
    appendix: bool = key(False, "switch", "print every chart and table in a PDF, as the HTML page has them")
    template: Any = key(None, "path", "a Jinja template of your own, which may extend report.html")
    paper: str = key("a4", "text", "paper size of a PDF", ("a4", "letter"))
    date: Any = key(None, "text", "date of the report, as YYYY-MM-DD; by default today")
    rows: bool = key(False, "switch", "include rows of the data with their identifiers")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> ReportOptions:
        return from_keywords(cls, "report option", given)

    def __post_init__(self) -> None:
        for name, longest in _LONGEST.items():
            text = getattr(self, name)
            if text is not None and not isinstance(text, str):
                raise InputError(f"{name} is {text!r}. Give text.")
            if text and len(text) > longest:
                raise InputError(f"{name} has {len(text):,} characters. Shorten it to at most {longest:,}.")
        for name in ("logo", "template"):
            if not isinstance(getattr(self, name), str | PathLike | None):
                raise InputError(f"{name} is {getattr(self, name)!r}. Give the path of a file.")
        for name in ("summary", "appendix", "rows"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} is {getattr(self, name)!r}. Give True or False.")
        if str(self.paper).lower() not in ("a4", "letter"):
            raise unknown("paper", self.paper, ("a4", "letter"))
        object.__setattr__(self, "paper", self.paper.lower())
        if self.date is not None:
            object.__setattr__(self, "date", _date(self.date))
        if self.sections is not None:
            object.__setattr__(self, "sections", _sections(self.sections, self.summary))


def _date(given: Any) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(given)).date()
    except ValueError:
        raise InputError(f"date is {given!r}. Give a date as YYYY-MM-DD, such as 2025-03-31.") from None


def _sections(given: Any, summary: bool) -> tuple[str, ...]:
    names = as_list(given)
    for name in names:
        if name not in SECTIONS:
            raise unknown("section", name, SECTIONS)
    if not names:
        raise InputError("sections is empty. Name at least one section, or leave it out for all.")
    if summary:
        raise InputError("The summary form has fixed sections. Give either summary or sections, not both.")
    return tuple(name for name in SECTIONS if name in names)
