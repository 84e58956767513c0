"""Check an export before the analysis starts, and write it afterwards."""

import base64
import datetime
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from jinja2 import Template, TemplateError

from clusterreport._util.outputs import check_output, replacing
from clusterreport.errors import InputError
from clusterreport.figures.toolkit.text import without_font
from clusterreport.findings.wording import listed
from clusterreport.report import context
from clusterreport.report.environment import environment
from clusterreport.report.options import SUFFIXES, ReportOptions
from clusterreport.report.user_template import BASE, load_template
from clusterreport.report.writers.json import json_text
from clusterreport.report.writers.pdf import print_pdf
from clusterreport.report.writers.segment_sql import sql_of
from clusterreport.report.writers.workbook import check_replaceable, write_workbook
from clusterreport.state import Results

_NEEDS = {
    "truth": "Known classes are given with the setting truth.",
    "changes": "Changes need a comparison with an earlier run.",
}
_LARGEST_SVG = 200_000  # bytes
_BOX = (480, 144)  # pixels: three times the room that it has on the page


@dataclass(frozen=True)
class Export:
    path: Path
    options: ReportOptions
    logo: str | None
    template: Template | None  # the user's

    @property
    def shows_every_candidate(self) -> bool:
        return self.options.appendix or self.path.suffix.lower() in (".json", ".xlsx")

    def write(self, results: Results, last_check: Callable[[], None] = lambda: None) -> Path:
        """An earlier file at the path stays whole unless this succeeds, and `last_check` raises nothing."""
        if results.verdict is None or results.candidates is None:
            why = results.skipped.get("verdict", "Run the session first.")
            raise InputError(f"There is no verdict to export yet. {why}")
        options = replace(self.options, date=self.options.date or datetime.date.today())
        suffix = self.path.suffix.lower()
        with replacing(self.path) as scratch:
            if suffix == ".xlsx":
                write_workbook(scratch, results, options)
                check_replaceable(self.path)  # it may have been saved during the analysis
            elif suffix == ".json":
                scratch.write_bytes(json_text(results, options).encode(errors="replace"))
            elif suffix == ".sql":
                scratch.write_bytes(sql_of(results).encode(errors="replace"))
            elif suffix == ".pdf":
                content = self._content(results, options, printed=True)
                scratch.write_bytes(self._pdf(self._noting_missing_fonts(content)))
            else:
                page = self._html(self._content(results, options, printed=False))
                scratch.write_bytes(page.encode(errors="replace"))
            last_check()
        return self.path

    def _content(self, results: Results, options: ReportOptions, printed: bool) -> context.Context:
        content = context.build(results, options, self.logo, printed)
        if content.is_empty and self.template is None:
            needs = "".join(f" {_NEEDS[name]}" for name in content.sections if name in _NEEDS)
            raise InputError(
                f"sections is {list(content.sections)}, and this run has nothing to show there.{needs} "
                "Name other sections, or leave the option out for all."
            )
        return content

    def _noting_missing_fonts(self, content: context.Context) -> context.Context:
        """The engines print empty boxes without a word. Both the author and the reader should know why."""
        if not (lacking := without_font(self._html(content))):
            return content
        scripts = dict.fromkeys(unicodedata.name(one, "other").split()[0] for one in lacking)
        message = (
            f"The machine that made this PDF has no font for some characters ({listed(scripts)}), so they "
            "show as boxes. Install a font that has them, such as Noto Sans, or export to .html."
        )
        warnings.warn(f"{self.path.name}: {message}", stacklevel=2)
        return replace(content, notes=[*content.notes, message])

    def _pdf(self, whole: context.Context) -> bytes:
        """Only the engine knows how long text runs, so page one is printed on trial until it fits."""
        opening = whole if whole.summary_form else replace(whole, sections=("summary",), evidence=[])
        for squeeze in range(context.MOST_SQUEEZE + 1) if "summary" in whole.sections else ():
            trial = print_pdf(self._html(replace(opening, squeeze=squeeze)), whole.date)
            if trial.pages <= len(opening.sections):
                if whole.summary_form:
                    return trial.data
                return print_pdf(self._html(replace(whole, squeeze=squeeze)), whole.date).data
        return print_pdf(self._html(whole), whole.date).data

    def _html(self, content: context.Context) -> str:
        values = vars(content)
        if self.template is None:
            return environment().get_template(BASE).render(values)
        try:
            return self.template.render(values)
        except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"The template {self.options.template} failed: {error}. Correct it and export again."
            ) from error


def prepare(
    path: str | Path, options: Mapping[str, Any] | None = None, protected: Iterable[Path] = ()
) -> Export:
    """Refuse a bad path, option, logo or template. No file in `protected` will be overwritten."""
    if not isinstance(path, str | Path) or Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write {path}: give a file name that ends in one of {', '.join(SUFFIXES)}.")
    chosen = ReportOptions.of(options or {})
    logo, template = (
        None if given is None else Path(given).expanduser() for given in (chosen.logo, chosen.template)
    )
    target = check_output(path, [*protected, *filter(None, (logo, template))])
    if target.suffix.lower() == ".xlsx":
        check_replaceable(target)
    return Export(
        target, chosen, logo_url(logo) if logo else None, load_template(template) if template else None
    )


def logo_url(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"The logo {path} is not a file. Give the path of a PNG, JPEG or SVG image.")
    kind, data = ("svg+xml", _drawing(path)) if path.suffix.lower() == ".svg" else ("png", _picture(path))
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _drawing(path: Path) -> bytes:
    if (size := path.stat().st_size) > _LARGEST_SVG:
        raise InputError(
            f"The logo {path} has {size:,} bytes. An SVG may have {_LARGEST_SVG:,}: give a PNG instead."
        )
    try:
        data = path.read_bytes()
        root = ElementTree.fromstring(data)
    except (OSError, ElementTree.ParseError) as error:
        raise InputError(
            f"The logo {path} cannot be read as SVG ({error}). Give a PNG, JPEG or SVG image."
        ) from None
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise InputError(f"The logo {path} is XML but not SVG. Give a PNG, JPEG or SVG image.")
    return data


def _picture(path: Path) -> bytes:
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=["PNG", "JPEG"]) as image:
            small = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(
            f"The logo {path} cannot be read ({error}). Give a PNG, JPEG or SVG image."
        ) from None
    small.thumbnail(_BOX)
    stream = BytesIO()
    small.save(stream, "PNG")
    return stream.getvalue()
