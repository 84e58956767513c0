"""A recipe: the plain values that define a run. It holds no code: only {name} and {date} are filled in."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from clusterreport import limits
from clusterreport._util.keys import key, keys_of
from clusterreport._util.outputs import expanded
from clusterreport.errors import InputError, unknown
from clusterreport.recipes.forms import from_recipe
from clusterreport.report.options import ReportOptions
from clusterreport.settings import Settings, marked

_KNOWN = r"\{(?:name|date(?::(?P<layout>[^{}]+))?)\}"
_ANY = re.compile(rf"\{{\{{|\}}\}}|(?P<known>{_KNOWN})|\{{[^{{}}]*\}}")


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    by: str | None = key(None, "text", "make a report for each value of this column", example="region")
    index: str | None = key(
        None, "path", "the index page; by default index.html among the reports", example="index.html"
    )


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Paths other than a logo's and a template's may hold {name}, {date} and {date:%Y-%m}."""

    data: str | None = key(None, "path", "the table to analyse", example="data/{date:%Y-%m}.csv")
    name: str | None = key(
        None, "text", "what {name} stands for; by default the data file's name", example="customers"
    )
    outputs: list[str] | None = key(
        None,
        "paths",
        "files to write: .html, .pdf, .json, .xlsx, .sql or a saved session",
        example=["{name}-{date}.html"],
    )
    history: str | None = key(
        None, "path", "folder of saved runs; each is compared with the last", example="history"
    )
    previous: str | None = key(
        None, "path", "a saved session to compare with instead", example="baseline.clusterreport"
    )
    candidate: str | None = key(
        None, "text", "report on this candidate, not the recommendation", example="kmeans-4"
    )
    settings: dict[str, Any] = field(default_factory=dict)
    names: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, Any] = field(default_factory=dict)
    batch: dict[str, Any] = field(default_factory=dict)
    file: str | None = None  # where it was read from

    @classmethod
    def read(cls, path: str | Path) -> Recipe:
        """Read a TOML recipe. Its paths are relative to its own folder."""
        file = expanded(path)
        try:
            return cls(**_checked(_document(file), file.parent), file=str(file))
        except InputError as error:
            raise InputError(f"In the recipe {file}: {error}") from None

    def overridden(self, **given: Any) -> Recipe:
        """With other values. A table's keys are set one by one, and its other keys stay."""
        own = {part.name: getattr(self, part.name) for part in fields(self)}
        for name in given.keys() - own.keys():
            raise unknown("recipe key", name, own)
        merged = {name: own[name] | new if name in _TABLES else new for name, new in given.items()}
        return replace(self, **merged)


_TABLES = ("settings", "names", "report", "checks", "batch")


def tables() -> dict[str, dict[str, Field]]:
    """The keys of each table but [names], whose keys are the user's."""
    from clusterreport.checks import Bounds

    definitions = {"settings": Settings, "report": ReportOptions, "checks": Bounds, "batch": BatchOptions}
    return {table: keys_of(definition) for table, definition in definitions.items()}


def _document(file: Path) -> dict[str, Any]:
    import tomlkit

    try:
        if not file.is_file():
            raise InputError("there is no such file. `clusterreport init DATA` writes one.")
        limits.refuse_above(file.stat().st_size, limits.MAX_RECIPE_BYTES, "bytes", "Is this a recipe?")
        return tomlkit.parse(file.read_text(encoding="utf-8-sig")).unwrap()
    except (OSError, UnicodeError, tomlkit.exceptions.TOMLKitError) as error:
        raise InputError(f"it cannot be read as TOML in UTF-8 ({error}). Correct it.") from None


def _checked(document: dict[str, Any], folder: Path) -> dict[str, Any]:
    from clusterreport.checks import plain_bounds

    keys = {"": keys_of(Recipe), **tables()}
    given = {table: document.pop(table, {}) for table in _TABLES}
    for table, values in given.items():
        if not isinstance(values, dict):
            raise InputError(f"{table} is {values!r:.200}. Write it as a table, under the line [{table}].")
    given[""] = document
    read = {table: _values(table, given[table], keys, folder) for table in keys}
    for name in read["settings"].keys() & marked("sends_data"):
        raise InputError(f"a recipe may not send data to a {name}. Remove it and pass --{name}.")
    Settings.of(read["settings"])
    ReportOptions.of(read["report"])
    plain_bounds(read["checks"])
    return read.pop("") | read | {"names": _names(given["names"])}


def _values(table: str, given: Mapping[str, Any], keys: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    values = {}
    for name, raw in given.items():
        if name not in keys[table]:
            raise _misplaced(table, name, keys)
        value, form = from_recipe(keys[table][name], raw), keys[table][name].metadata["form"]
        # The report's files are plain paths; the others are patterns, in which the folder must stay text.
        base = str(folder) if table == "report" else literal(str(folder))
        if form == "path":
            value = _beside(base, value)
        elif form == "paths":
            value = [_beside(base, one) for one in value]
        values[name] = value
    return values


def _beside(folder: str, path: str) -> str:
    return str(Path(folder, expanded(path)))


def _misplaced(table: str, name: str, keys: Mapping[str, Any]) -> InputError:
    for home, known in keys.items():
        if name in known:
            place = f"under [{home}]" if home else "at the top, before the first table"
            return InputError(f"{name} is in the wrong place. Put it {place}.")
    if table:
        return unknown(f"[{table}] key", name, keys[table])
    return unknown("key", name, [*keys[""], *_TABLES])


def _names(given: dict[str, Any]) -> dict[str, Any]:
    for name, value in given.items():
        is_row = isinstance(value, dict) and all(isinstance(one, str | int | float) for one in value.values())
        if not (isinstance(value, str) or is_row):
            raise InputError(
                f'[names] has {name} = {value!r:.200}. Write 0 = "Loyal" to name a cluster by its label, '
                "or Loyal = { spend = 800, age = 40 } to name the one that holds such a row."
            )
    return given


def literal(text: str) -> str:
    """The pattern that stands for exactly this text."""
    return text.replace("{", "{{").replace("}", "}}")


def path_of(pattern: str, name: str | None, date: datetime.date) -> Path:
    def value(found: re.Match[str]) -> str:
        if found[0] in ("{{", "}}"):
            return found[0][0]
        if not found["known"]:
            raise unknown("placeholder", found[0], ["{name}", "{date}", "{date:%Y-%m}"])
        return _value(found, name, date)

    return expanded(_ANY.sub(value, pattern))


def fill_text(text: str, name: str, date: datetime.date) -> str:
    """In a title, braces that hold anything else are just text."""
    return re.sub(_KNOWN, lambda found: _value(found, name, date), text)


def has_name(pattern: str) -> bool:
    return any(found[0] == "{name}" for found in _ANY.finditer(pattern))


def has_placeholder(pattern: str) -> bool:
    return any(found["known"] for found in _ANY.finditer(pattern))


def _value(found: re.Match[str], name: str | None, date: datetime.date) -> str:
    if found[0] != "{name}":
        return date.strftime(found["layout"]) if found["layout"] else date.isoformat()
    if name is None:
        raise InputError(
            "The data's path holds {name}, but no name is set. Set name in the recipe or by flag."
        )
    return name
