"""A recipe as commented TOML."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import Field
from pathlib import Path
from typing import Any

import tomlkit

from clusterreport._util.keys import keys_of
from clusterreport._util.outputs import check_output, replacing
from clusterreport.errors import InputError
from clusterreport.recipes.recipe import Recipe, literal, tables

_OPENING = """\
# Run this with: clusterreport run --recipe THIS_FILE
# Paths are relative to this file. They and the title may hold {name}, {date} and {date:%Y-%m}.
# Flags override what is set here. To set a key, remove the # before it."""
_NAMES = """\
# By a typical row, which names the right cluster on any run:
# Loyal = { spend = 800, age = 40 }
# Or by the name or label that the report shows:
# 0 = "Loyal\""""
# Shown for keys whose default is None.
_EXAMPLES: dict[str, Any] = {
    "partitions": ["segment"],
    "algorithms": ["kmeans", "ward"],
    "k": "2-10",
    "truth": "class",
    "exclude": ["notes"],
    "describe": ["CD79A", "LYZ"],
    "text": "comment",
    "layout": ["umap_1", "umap_2"],
    "value": ["revenue"],
    "weights": "survey_weight",
    "missing_values": [-999],
    "skip_rows": 2,
    "min_cluster_size": 20,
    "indices": ["silhouette", "dunn"],
    "n_null": 199,
    "ordinal": {"size": ["small", "medium", "large"]},
    "id_column": "customer_id",
    "sheet": "Sheet1",
    "delimiter": ";",
    "encoding": "cp1252",
    "header": True,
    "title": "Segments of {name}, {date:%B %Y}",
    "logo": "logo.png",
    "template": "our-report.html",
    "date": "2027-01-31",
}
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"[0-3]\d"
_MONTH_NAME = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_PERIOD, _GAP = rf"(?:{_MONTH}|{_MONTH_NAME}|q[1-4]|w\d\d)", r"[-_. ]?"
_DATE = re.compile(
    rf"{_GAP}(?<![a-z\d])(?:{_YEAR}{_GAP}{_PERIOD}(?:{_GAP}{_DAY})?|(?:{_DAY}{_GAP})?{_PERIOD}{_GAP}{_YEAR})"
    rf"(?![a-z\d])|^(?:{_YEAR}|{_MONTH_NAME})$",
    re.IGNORECASE,
)


def recipe_path(path: str | Path, protected: Iterable[Path]) -> Path:
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"Cannot write {path}: a recipe's name ends in .toml.")
    target = check_output(path, protected)
    if target.exists():
        raise InputError(f"{target} exists, and may hold your edits. Remove it, or give another name.")
    return target


def seen_from(recipe: Path, file: str | Path) -> str:
    """The path of `file` as a recipe must spell it."""
    file, folder = Path(file).parent.resolve() / Path(file).name, recipe.parent.resolve()
    text = Path(os.path.relpath(file, folder) if file.drive == folder.drive else file).as_posix()
    return f"./{text}" if text.startswith("~") else text


def write(recipe: Recipe, target: Path, features: Iterable[str]) -> Path:
    """What the recipe leaves unset is written as a comment; for `features`, with the columns given here."""
    examples = _EXAMPLES | {"features": list(features)[:100]}
    parts = [_OPENING, *_entries(keys_of(Recipe), vars(recipe), examples)]
    for table, keys in tables().items():
        keys = {name: key for name, key in keys.items() if not key.metadata.get("sends_data")}
        parts += [f"[{table}]", *_entries(keys, getattr(recipe, table), examples)]
    parts += ["[names]", "\n".join([_NAMES, *(_line(key, value) for key, value in recipe.names.items())])]
    with replacing(target) as scratch:
        scratch.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return target


def starter(data: str | Path | None, target: Path, **values: Any) -> Recipe:
    """A recipe that writes a dated report and keeps a history of its own."""
    return Recipe(
        data=None if data is None else literal(seen_from(target, data)),
        name=_lasting_name(data, target),
        outputs=["reports/{name}-{date}.html"],
        history="history/{name}",
    ).overridden(**values)


def _lasting_name(data: str | Path | None, target: Path) -> str:
    """The name ties runs together and heads every later report, so it holds no date."""
    undated = (_DATE.sub("", Path(file).stem).strip("-_. ") for file in (data or target, target))
    return next((name for name in undated if name not in ("", "recipe")), "clusters")


def _entries(keys: Mapping[str, Field], values: Mapping[str, Any], examples: Mapping[str, Any]) -> list[str]:
    entries = []
    for name, key in keys.items():
        choices = key.metadata.get("choices")
        about = key.metadata["about"] + (f" ({' | '.join(choices)})" if choices else "")
        if values.get(name) is not None:
            line = _line(name, values[name])
        else:
            offers = (key.default, key.metadata.get("example"), examples.get(name), *(choices or [""]))
            line = "# " + _line(name, next(offer for offer in offers if offer is not None))
        entries.append(f"## {about[0].upper()}{about[1:]}.\n{line}")
    return entries


def _line(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update(value)
        value = table
    return f"{tomlkit.key(name).as_string()} = {tomlkit.item(value).as_string()}"
