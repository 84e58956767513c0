"""The commands' flags, made from the definitions that the constructor and recipes use."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import Field
from typing import Any, NoReturn

from clusterreport import __version__
from clusterreport._util.keys import keys_of
from clusterreport.errors import InputError, unknown
from clusterreport.recipes.forms import from_flag
from clusterreport.recipes.recipe import BatchOptions, Recipe
from clusterreport.report.options import ReportOptions
from clusterreport.settings import Settings, marked

_STATUSES = "Exit status: 0 done, 1 a check failed, 2 bad input, 3 an unexpected error, 130 interrupted."
_SHOWN_AS = {
    "text": "TEXT",
    "path": "PATH",
    "names": "A,B",
    "integer": "N",
    "number": "X",
    "value": "X",
    "values": "X,Y",
    "range": "2-10",
    "table": "COLUMN=A,B",
}
_COMMANDS = {
    "run": "analyse a table and write reports",
    "demo": "write a report on the wines that come with scikit-learn",
    "init": "write a commented recipe for a table",
    "batch": "run one recipe over many files, or over the groups of a column",
    "notebook": "run a recipe inside a notebook, and write it as .ipynb and .html",
}
_OUTPUTS = {
    "run": "a file to write: .html, .pdf, .json, .xlsx, .sql or .clusterreport (a saved session); repeatable",
    "demo": "a file to write; repeatable; by default clusterreport-demo.html",
    "init": "the recipe to write; by default recipe.toml",
    "batch": "a file to write, with {name} in its path; repeatable; by default reports/{name}.html",
    "notebook": "the .ipynb and the .html to write; one implies the other; by default {name}-notebook.ipynb",
}
_NOT_TAKEN = {
    "demo": ("history", "previous"),
    "init": marked("sends_data"),
    "batch": ("name",),
    "notebook": ("template",),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="clusterreport", description="Tells you whether your clusters are real.")
    parser.epilog, parser.allow_abbrev = _STATUSES, False
    parser.add_argument("--version", action="version", version=f"clusterreport {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    flags = {}
    for command, about in _COMMANDS.items():
        one = commands.add_parser(command, help=about, description=f"{about[0].upper()}{about[1:]}.")
        one.usage = f"%(prog)s {'' if command == 'demo' else 'DATA '}[-o FILE] [flags]"
        one.epilog, one.allow_abbrev = _STATUSES, False
        flags[command] = [flag for action in _add_flags(one, command) for flag in action.option_strings]
    if argv and not argv[0].startswith("-") and argv[0] not in _COMMANDS:
        raise unknown("command", argv[0], _COMMANDS)
    arguments, extra = parser.parse_known_args(list(map(_hyphenated, argv)))
    if extra and extra[0].startswith("-"):
        raise unknown("flag", extra[0].partition("=")[0], flags[arguments.command])
    if extra:
        raise InputError(
            f"{extra[0]!r} belongs to no flag. Join values with commas, and use batch for several files."
        )
    return arguments


def overrides(arguments: argparse.Namespace) -> dict[str, Any]:
    """What the flags set, laid out as in a recipe."""
    given = {}
    for table, keys in _keys(arguments.command).items():
        found = {name: value for name in keys if (value := getattr(arguments, name)) is not None}
        given[table] = {
            name: value if isinstance(value, bool) else from_flag(keys[name], value)
            for name, value in found.items()
        }
    return given.pop("recipe") | given


def _keys(command: str) -> dict[str, dict[str, Field]]:
    definitions: dict[str, Any] = {"recipe": Recipe, "settings": Settings, "report": ReportOptions}
    if command == "batch":
        definitions = {"batch": BatchOptions} | definitions
    left_out = ("data", "outputs", *_NOT_TAKEN.get(command, ()))
    return {
        table: {name: key for name, key in keys_of(definition).items() if name not in left_out}
        for table, definition in definitions.items()
    }


def _hyphenated(word: str) -> str:
    flag, equals, value = word.partition("=")
    return flag.replace("_", "-") + equals + value if word.startswith("--") else word


def _add_flags(parser: argparse.ArgumentParser, command: str) -> list[argparse.Action]:
    if command == "init":
        parser.add_argument("data", metavar="DATA", help="a CSV, TSV, Parquet, xlsx, .npy or .h5ad file")
    elif command != "demo":
        about = "CSV, TSV, Parquet, xlsx, .npy or .h5ad; by default the recipe's data"
        parser.add_argument("data", metavar="DATA", nargs="*" if command == "batch" else "?", help=about)
    actions = []
    for flags, shown_as, about in _own_flags(command):
        actions.append(parser.add_argument(*flags, metavar=shown_as, help=about, action="append", default=[]))
    for table, keys in _keys(command).items():
        group = parser.add_argument_group(table)
        actions += [
            group.add_argument(f"--{name.replace('_', '-')}", **_flag(key)) for name, key in keys.items()
        ]
    return actions


def _own_flags(command: str) -> list[tuple[tuple[str, ...], str, str]]:
    flags = [
        (("-o", "--output"), "FILE", _OUTPUTS[command]),
        (("--check",), "NAME[=BOUND]", "such as structure or silhouette=reasonable; repeatable"),
    ]
    if command in ("run", "batch", "notebook"):
        flags.append((("--recipe",), "FILE", "a TOML recipe, which the other flags override"))
    if command == "notebook":
        flags.append((("--template",), "FILE", "a notebook of your own to fill and run"))
        flags.append((("-p", "--parameter"), "NAME=VALUE", "a parameter of the notebook; repeatable"))
    return flags


def _flag(key: Field) -> Mapping[str, Any]:
    form, choices = key.metadata["form"], key.metadata.get("choices")
    about = key.metadata["about"] + (f": {' | '.join(choices)}" if choices else "")
    if form == "switch":
        return {"action": argparse.BooleanOptionalAction, "help": about}
    about += "" if key.default is None else f" (default: {key.default})"
    return {"action": "append", "metavar": _SHOWN_AS[form], "help": about.replace("%", "%%")}
