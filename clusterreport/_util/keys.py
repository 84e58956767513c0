"""Dataclass fields that keywords, flags and recipes can all set."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, field, fields
from functools import wraps
from inspect import signature
from typing import Any

from clusterreport.errors import unknown


def key(default: Any, form: str, about: str, choices: tuple[str, ...] = (), **more: Any) -> Any:
    """`form` is how flags and recipes spell the value; `recipes.forms` lists the forms."""
    return field(default=default, metadata={"form": form, "about": about, "choices": choices, **more})


def keys_of(definition: Any) -> dict[str, Field]:
    return {one.name: one for one in fields(definition) if "form" in one.metadata}


def from_keywords[Made](definition: type[Made], kind: str, given: Mapping[str, Any]) -> Made:
    _check_names(kind, given, keys_of(definition))
    return definition(**given)


def checks_settings[**Arguments, Made](function: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """A misspelt keyword gets an `InputError` that suggests the right one."""
    _, *allowed = signature(function).parameters

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Made:
        _check_names("setting", keywords, allowed)
        return function(*arguments, **keywords)

    return checked


def _check_names(kind: str, given: Iterable[str], allowed: Iterable[str]) -> None:
    for name in given:
        if name not in allowed:
            raise unknown(kind, name, allowed)
