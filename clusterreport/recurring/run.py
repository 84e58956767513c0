"""One run of a recipe: analyse, compare, name, check, write."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clusterreport.analyses import merging
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.checks import CheckResults
from clusterreport.data.new_rows import precedent_of
from clusterreport.data.readers.objects import Named, read_like
from clusterreport.errors import InputError, NotApplicable, Status
from clusterreport.findings import overview
from clusterreport.findings.answers import supplied_lines
from clusterreport.findings.checks import check_findings
from clusterreport.findings.subject import Subject
from clusterreport.recipes.recipe import Recipe
from clusterreport.recipes.sessions import resolve_names
from clusterreport.recurring.plan import SUFFIX, Plan
from clusterreport.session import ValidationSession
from clusterreport.settings import Settings


class ChecksUnmet(Exception):
    """A check failed or could not be made."""


@dataclass(frozen=True, repr=False, eq=False)
class Outcome:
    session: ValidationSession
    checks: CheckResults
    written: tuple[Path, ...]
    unused_names: tuple[str, ...]  # of the recipe's names, those that found no single cluster
    history_notes: tuple[str, ...]  # on earlier runs that are missing or could not be read

    @property
    def lines(self) -> list[str]:
        """The verdict, the change and the checks, in sentences."""
        results = self.session.results()
        lines, page = [self.session.verdict().headline], overview(results)
        if results.is_overridden:
            sureness = f" Its sureness: {page.sureness}." if page.sureness else ""
            lines.append(f"The report is on {results.selected.name}, as asked.{sureness}")
        if page.status == "caution" or page.kind:
            lines.append(page.headline)
        lines += [finding.statement for finding in page.values]
        lines += supplied_lines(Subject(results, self.session.candidates(), results.selected))
        if results.comparison is not None:
            lines.append(results.comparison.headline)
        elif "comparison" in results.skipped:
            lines.append(f"Not compared with the previous run. {results.skipped['comparison']}")
        lines += self.history_notes
        lines += [
            f"The name {name!r} fits no single cluster, and was not used." for name in self.unused_names
        ]
        if self.checks.checks:
            lines.append(self.checks.headline)
        found = check_findings(self.checks)
        return lines + [f"  [{one.status.replace('_', ' ')}] {one.statement} {one.meaning}" for one in found]

    @property
    def status(self) -> Status:
        return Status.CHECK_FAILED if self.checks.unmet else Status.DONE

    def require_checks(self) -> None:
        if self.checks.unmet:
            raise ChecksUnmet(f"Not met: {', '.join(self.checks.unmet)}.")

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def run(
    recipe: Recipe | str | Path,
    table: Any = None,
    source: str | None = None,
    on_verdict: Callable[[Verdict], None] | None = None,
) -> Outcome:
    """Carry out a recipe, or a recipe's file. `table` replaces its data, and the report calls it `source`."""
    return carry_out(
        Plan(recipe if isinstance(recipe, Recipe) else Recipe.read(recipe)), table, source, on_verdict
    )


def carry_out(
    plan: Plan, table: Any, source: str | None, on_verdict: Callable[[Verdict], None] | None = None
) -> Outcome:
    if table is None and plan.data is None:
        raise InputError("No data was given. Name a table after the command, or set data in the recipe.")
    reports = plan.prepare()
    unread: dict[Path, str] = {}
    previous = None if plan.previous is None else _load(plan.previous, unread)
    data = plan.data if table is None else table
    if previous is not None and previous.dataset.features:
        data = read_like(data, Settings.of(plan.recipe.settings), precedent_of(previous.dataset))
    session = ValidationSession(data if source is None else Named(data, source), **plan.recipe.settings)
    session.choose(_candidate(session, plan.recipe.candidate))
    session.run(on_verdict)
    if previous is not None:
        _compare(session, previous, plan.recipe.names)
    elif plan.previous is not None:
        session.skip("comparison", unread[plan.previous])
    unused = _apply_names(session, plan.recipe.names)
    if plan.earlier:
        runs = (
            (file.stem, previous if file == plan.previous else _load(file, unread)) for file in plan.earlier
        )
        session.trend((pair for pair in runs if pair[1] is not None), plan.date.isoformat())
    checks = session.check(**plan.checks)
    if any(report.shows_every_candidate for report in reports.values()):
        session.cover()
    _write(session, plan.targets, reports)
    notes = [f"Left out of the trend: {why}" for file, why in unread.items() if file != plan.previous]
    if plan.history is not None and plan.previous is None:
        notes.append(f"Not compared: {plan.history} holds no run from before {plan.date}.")
    return Outcome(session, checks, tuple(plan.targets), tuple(unused), tuple(notes))


def _candidate(session: ValidationSession, name: str | None) -> str | None:
    """A name such as "louvain merged" asks for that merge to be made again."""
    if name is None or not name.endswith(merging.SUFFIX) or name in session.candidates().names:
        return name
    return session.merge(_candidate(session, name.removesuffix(merging.SUFFIX)))


def _load(file: Path, unread: dict[Path, str]) -> ValidationSession | None:
    """A saved run that cannot be read costs only itself, and `unread` gains why. A wrong path is an error."""
    try:
        return ValidationSession.load(file)
    except InputError as error:
        if file.suffix.lower() != SUFFIX or not file.is_file():
            raise
        unread[file] = str(error).replace(str(file), file.name)  # reports name no folders
        return None


def _write(session: ValidationSession, targets: list[Path], reports: dict[Path, Any]) -> None:
    """Write every output that can be written, saved sessions first, and only then raise."""
    results, errors = session.results(), {}
    for target in sorted(targets, key=reports.__contains__):
        try:
            if target in reports:
                reports[target].write(results)
            else:
                session.save(target)
        except Exception as error:  # a user's template can raise anything
            if Status.of(error) == Status.STOPPED:
                raise
            errors[target] = error
    if not errors:
        return
    worst = max(errors.values(), key=Status.of)
    if Status.of(worst) == Status.ERROR:
        raise worst
    written = ", ".join(str(target) for target in targets if target not in errors)
    message = f"Could not write {', '.join(map(str, errors))}. {str(worst).rstrip('.')}."
    raise InputError(f"{message} Wrote {written}." if written else message) from worst


def _compare(session: ValidationSession, previous: ValidationSession, names: dict[str, Any]) -> None:
    # A recipe is usually given its names after the first run, by the labels in that run's report.
    _apply_names(previous, {label: name for label, name in names.items() if isinstance(name, str)})
    try:
        session.compare(previous)
    except NotApplicable as error:
        session.skip("comparison", str(error))


def _apply_names(session: ValidationSession, names: dict[str, Any]) -> list[str]:
    """Returns the names that found no single cluster of their own."""
    if not names:
        return []
    session.profiles()
    candidate, found = session.results().selected, resolve_names(session.results(), session.settings, names)
    session.rename({candidate.values[code]: name for code, name in found.items()})
    wanted = dict.fromkeys(value if isinstance(value, str) else key for key, value in names.items())
    return [name for name in wanted if name not in session.results().cluster_names(candidate)]
