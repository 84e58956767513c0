"""The Jinja environment and its pages. It is sandboxed: a recipe names templates, and must run no code."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from clusterreport import figures
from clusterreport._util.outputs import replacing
from clusterreport.errors import InputError
from clusterreport.findings import wording
from clusterreport.report.tables import pieces, text_of

STATUS_WORDS = {
    "passed": "Passed",
    "note": "Note",
    "caution": "Caution",
    "failed": "Not met",
    "not_checked": "Not checked",
}
_PACKAGE = Path(__file__).parents[1]
# A wheel has them in the package, and a checkout beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
MARK = "Filled in by clusterreport"


@cache
def environment() -> ImmutableSandboxedEnvironment:
    made = ImmutableSandboxedEnvironment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(
        number=text_of,
        breakable=lambda text: Markup("<wbr>").join(pieces(text)),
        percent=wording.percent,
        short=wording.short,
        counted=wording.count,
        colour=figures.colour,
        symbol=figures.symbol,
        status_word=STATUS_WORDS.__getitem__,
    )
    return made


def write_page(path: Path, template: str, **context: Any) -> None:
    page = environment().get_template(f"recurring/{template}").render(context, mark=MARK)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="backslashreplace")


def check_ours(path: Path, flag: str) -> Path:
    """A file that the user did not name is replaced only if an earlier run wrote it."""
    if path.is_file() and MARK.encode() not in path.read_bytes():
        raise InputError(
            f"{path} was not written by this command, and would be lost. Move it, or use {flag}."
        )
    return path
