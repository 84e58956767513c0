"""How flags and recipes spell a value. A field's metadata names its form."""

import csv
import datetime
import re
from collections.abc import Callable
from dataclasses import Field
from typing import Any

from clusterreport import limits
from clusterreport.errors import InputError

_SPAN = re.compile(r"\s*(\d{1,9})\s*(?:(?:-|\.\.)\s*(\d{1,9})\s*)?")
_EXPECTED = {
    "text": "text in quotes",
    "path": "a path in quotes",
    "paths": "a path, or a list of paths",
    "names": "a name, or a list of names",
    "integer": "a whole number",
    "number": "a number",
    "bound": "a band's name or a number",
    "value": "a number or text",
    "values": "a list of numbers or texts",
    "switch": "true or false",
    "range": f"numbers of clusters up to the limit of {limits.MAX_K}, such as 2-10, 2..10 or 2,3,5",
    "table": "a list of levels for each column",
}


def from_recipe(key: Field, value: Any) -> Any:
    return _converted(key, value, _FROM_TOML[key.metadata["form"]])


def from_flag(key: Field, texts: list[str]) -> Any:
    """`texts` holds the value of each use of the flag. Lists add up; otherwise the last one counts."""
    form = key.metadata["form"]
    if form == "paths":
        return texts
    if form == "names":
        return [name for text in texts for name in _converted(key, text, _split)]
    if form == "values":
        return [_number_or_text(cell) for text in texts if text for cell in _converted(key, text, _split)]
    if form == "table":
        return dict(_converted(key, text, _levels, "COLUMN=LOW,MIDDLE,HIGH") for text in texts)
    text = ",".join(texts) if form == "range" else texts[-1]
    return _converted(key, text, _FROM_TEXT.get(form, str))


def _converted(key: Field, value: Any, convert: Callable[[Any], Any], expected: str | None = None) -> Any:
    try:
        return convert(value)
    except ValueError, KeyError, csv.Error:
        raise InputError(
            f"{key.name} is {value!r:.200}. Give {expected or _EXPECTED[key.metadata['form']]}."
        ) from None


def _only(*kinds: type) -> Callable[[Any], Any]:
    def checked(value: Any) -> Any:
        if type(value) not in kinds or (isinstance(value, str) and "\0" in value):
            raise ValueError
        return value

    return checked


def _list_of(*kinds: type) -> Callable[[Any], list[Any]]:
    return lambda value: list(map(_only(*kinds), value if isinstance(value, list) else [value]))


def _counts(value: Any) -> list[int]:
    if not isinstance(value, str):
        return _list_of(int)(value)
    counts: list[int] = []
    for part in value.split(","):
        span = _SPAN.fullmatch(part)
        if not span or not int(span[1]) <= int(span[2] or span[1]) <= limits.MAX_K:
            raise ValueError
        counts += range(int(span[1]), int(span[2] or span[1]) + 1)
    return counts


def _text(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime.date) else _only(str)(value)


def _table(value: Any) -> dict[str, list[Any]]:
    return {column: _list_of(str, int, float, bool)(levels) for column, levels in _only(dict)(value).items()}


def _split(text: str) -> list[str]:
    """At commas, as in a row of CSV, so that double quotes protect a comma in a name."""
    names = [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]
    if not names or not all(names):
        raise ValueError
    return names


def _levels(text: str) -> tuple[str, list[str]]:
    column, levels = text.split("=", 1)
    return column, _split(levels)


def _number_or_text(text: str) -> str | float:
    if not re.fullmatch(r"[-+]?\d+(\.\d+)?", text):
        return text
    return float(text) if "." in text else int(text)


def _band_or_number(text: str) -> str | float:
    return text if text[:1].isalpha() else float(text)


_FROM_TOML: dict[str, Callable[[Any], Any]] = {
    "text": _text,
    "path": _only(str),
    "paths": _list_of(str),
    "names": _list_of(str),
    "integer": _only(int),
    "number": _only(int, float),
    "bound": _only(str, int, float, bool),
    "value": _only(str, int, float),
    "values": _list_of(str, int, float),
    "switch": _only(bool),
    "range": _counts,
    "table": _table,
}
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "number": float,
    "bound": _band_or_number,
    "value": _number_or_text,
    "switch": {"true": True, "false": False}.__getitem__,
    "range": _counts,
}
