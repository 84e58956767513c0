"""One recipe over many files, or over the groups of a column, with an index page."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from clusterreport import __version__
from clusterreport._util.outputs import check_output, replacing
from clusterreport.errors import InputError, Status
from clusterreport.findings import overview
from clusterreport.recipes.recipe import Recipe, has_name, literal, path_of
from clusterreport.recurring.parts import Part, file_parts, group_parts
from clusterreport.recurring.plan import Plan, check_distinct, date_of, make_folder
from clusterreport.recurring.run import carry_out
from clusterreport.report.environment import check_ours, write_page
from clusterreport.settings import Settings, shaping_results


@dataclass(frozen=True)
class Entry:
    label: str
    status: Status
    lines: list[str]  # the verdict and checks, or else the error
    answer: tuple[str, str] | None = None  # the status of the report's headline, and a word or two for it
    is_kept: bool = False  # from an earlier run of the batch

    @property
    def has_report(self) -> bool:
        return self.status <= Status.CHECK_FAILED

    @property
    def state(self) -> str:
        return ("done", "check not met", "bad input", "unexpected error")[self.status]


class Batch:
    """Making one checks every output's path. `files` replace the recipe's data."""

    def __init__(self, recipe: Recipe, files: Sequence[str | Path] = ()) -> None:
        self.date = date_of(recipe)
        outputs = recipe.outputs or ["reports/{name}.html"]
        for pattern in outputs:
            if not has_name(pattern):
                raise InputError(f"The output {pattern} would serve every report. Put {{name}} in its path.")
        history = recipe.history
        if history and not has_name(history):
            history += "/{name}"
        recipe = replace(recipe, outputs=outputs, history=history)
        self._plans = {
            part: Plan(replace(recipe, name=part.name, data=literal(str(part.file))), self.date)
            for part in self._parts(recipe, files)
        }
        self.index = self._index(recipe, outputs[0])
        self._records = self.index.with_name(f".{self.index.name}.records")
        plans = self._plans.values()
        inputs = {file for plan in plans for file in plan.inputs}
        check_distinct([self.index, *(target for plan in plans for target in plan.targets)], inputs)
        for plan in plans:
            plan.prepare()
        make_folder(self._records)
        check_output(self.index, inputs)

    @property
    def notes(self) -> list[str]:
        """Files that are months of one source are easily taken for a series, which a batch is not."""
        unlinked = [
            part
            for part, plan in self._plans.items()
            if part.whole is None and plan.history and not plan.previous
        ]
        if len(unlinked) < 2:
            return []
        return [
            "Each file has a history of its own, so the files were not compared with each other. For a "
            "series, give each in turn to `clusterreport run`, with the same --name and --history, and "
            "its own --date."
        ]

    def run(self) -> Iterator[Entry]:
        """Make each report that is missing or out of date, and yield an entry for every part."""
        entries: dict[Part, Entry] = {}
        for part in self._plans:
            entries[part] = self._entry(part, entries)
            yield entries[part]
        self._write_index(entries)

    def _entry(self, part: Part, so_far: dict[Part, Entry]) -> Entry:
        plan, table = self._plans[part], part.table
        try:
            record = Record(self._records, plan, None if table is None else table.frame)
            if entry := record.finished(part.label):
                return entry
            self._write_index(so_far)  # what a killed batch leaves is true
            source = None if table is None else f"{part.file.name}, {plan.recipe.batch['by']} = {part.label}"
            outcome = carry_out(plan, table, source)
            page = overview(outcome.session.results())
            entry = Entry(part.label, outcome.status, outcome.lines, (page.status, page.in_short))
            record.keep(entry)
            return entry
        except Exception as error:  # whatever one table does, the others still get their reports
            status = Status.of(error)
            if status == Status.STOPPED:
                raise
            return Entry(part.label, status, [str(error) if status == Status.BAD_INPUT else repr(error)])

    def _parts(self, recipe: Recipe, given: Sequence[str | Path]) -> list[Part]:
        patterns = [literal(str(file)) for file in given] or ([recipe.data] if recipe.data else [])
        files = [file for pattern in patterns for file in _matches(path_of(pattern, recipe.name, self.date))]
        if not files:
            raise InputError(
                "No data was given. Name the files after the command, or set data in the recipe."
            )
        if recipe.batch.get("by") is None:
            return file_parts(files)
        if len(files) > 1:
            raise InputError(
                f"by splits one table into groups, and {len(files):,} files were given. Give one."
            )
        return group_parts(files[0], recipe.batch["by"], Settings.of(recipe.settings))

    def _index(self, recipe: Recipe, output: str) -> Path:
        if recipe.batch.get("index") is None:
            first, second = (path_of(output, name, self.date).parts for name in "ab")
            shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=True))
            return check_ours(Path(*(folder for folder, _ in shared), "index.html"), "--index")
        index = path_of(recipe.batch["index"], recipe.name or "batch", self.date)
        if index.suffix.lower() != ".html":
            raise InputError(f"Cannot write {index}: the index is a page. Give a name that ends in .html.")
        return index

    def _write_index(self, entries: dict[Part, Entry]) -> None:
        rows = [
            {
                "label": part.file.name if part.whole is None and part.name == part.file.stem else part.label,
                "entry": entries.get(part),
                "links": [(output.suffix[1:], self._link(output)) for output in plan.outputs],
            }
            for part, plan in self._plans.items()
        ]
        write_page(self.index, "batch-index.html", rows=rows, entries=list(entries.values()), date=self.date)

    def _link(self, output: Path) -> str:
        return quote(os.fsencode(Path(os.path.relpath(output, self.index.parent)).as_posix()))


def _matches(path: Path) -> list[Path]:
    if "*" not in path.name or path.exists():
        return [path]
    found = sorted(path.parent.glob(path.name))
    if not found:
        raise InputError(f"No file matches {path}. Check the folder and the pattern.")
    return found


class Record:
    """One part's record. The stamp is taken before the run, so data that changes meanwhile is redone."""

    def __init__(self, folder: Path, plan: Plan, table: pd.DataFrame | None) -> None:
        self._path, self._targets = folder / f"{plan.name}.json", plan.targets
        self._stamp = _stamp(plan, table)

    def finished(self, label: str) -> Entry | None:
        try:
            record = json.loads(self._path.read_bytes())
            if record["stamp"] != self._stamp or record["files"] != list(map(_digest, self._targets)):
                return None
            return Entry(
                label, Status(record["status"]), record["lines"], tuple(record["answer"]), is_kept=True
            )
        except OSError, ValueError, KeyError, TypeError:  # absent or damaged: the report is made again
            return None

    def keep(self, entry: Entry) -> None:
        files = list(map(_digest, self._targets))
        record = {
            "stamp": self._stamp,
            "files": files,
            "status": entry.status,
            "lines": entry.lines,
            "answer": entry.answer,
        }
        with replacing(self._path) as scratch:
            scratch.write_text(json.dumps(record))


def _stamp(plan: Plan, table: pd.DataFrame | None) -> str:
    recipe = asdict(plan.recipe)
    recipe["settings"] = shaping_results(recipe["settings"])
    # The recipe counts by its values, a group by its own rows, and files by their content, not their paths.
    unread = [Path(recipe.pop("file") or "")] + ([] if table is None else [plan.data])
    recipe["report"] = plan.options | {"date": recipe["report"].get("date"), "logo": None, "template": None}
    for key in ("data", "outputs", "history", "previous", "batch"):
        del recipe[key]
    files = [_digest(file) for file in plan.inputs if file not in unread]
    digest = hashlib.sha256(json.dumps([__version__, recipe, files], sort_keys=True, default=str).encode())
    if table is not None:
        texts = dict.fromkeys(table.columns[table.dtypes == "object"], str)
        digest.update(ascii(list(table.columns)).encode())
        digest.update(pd.util.hash_pandas_object(table.astype(texts)).to_numpy().tobytes())
    return digest.hexdigest()


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
