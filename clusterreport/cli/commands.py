"""What each command does."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clusterreport._util.outputs import expanded
from clusterreport.cli import complain, say
from clusterreport.cli.flags import overrides
from clusterreport.errors import InputError, Status, unknown
from clusterreport.recipes import writing
from clusterreport.recipes.forms import from_flag
from clusterreport.recipes.recipe import Recipe, literal, tables
from clusterreport.recurring import run
from clusterreport.recurring.plan import Plan
from clusterreport.session import ValidationSession


def _run(arguments: Namespace) -> Status:
    recipe = _recipe(arguments, data=arguments.data, outputs=arguments.output)
    return _carried_out(recipe)


def _demo(arguments: Namespace) -> Status:
    from sklearn.datasets import load_wine

    wine = load_wine(as_frame=True)
    table = wine.data.assign(cultivar=[f"cultivar {number + 1}" for number in wine.target])
    recipe = Recipe(
        name="wine",
        outputs=arguments.output or ["clusterreport-demo.html"],
        settings={"truth": "cultivar"},
        report={"title": "Are there kinds of wine?"},
    )
    return _carried_out(recipe.overridden(**_flagged(arguments)), table, "scikit-learn's wine data")


def _init(arguments: Namespace) -> Status:
    if len(arguments.output) > 1:
        raise InputError("init writes one recipe. Give -o once.")
    target = writing.recipe_path(next(iter(arguments.output), "recipe.toml"), ())
    given, data = _flagged(arguments), expanded(arguments.data)
    recipe = writing.starter(data, target, checks={"structure": True}).overridden(**given)
    Plan(recipe)
    features = ValidationSession(data, **recipe.settings).dataset.notes.features
    # Flags give paths from the working folder, and the recipe needs them from its own.
    moved = {key: writing.seen_from(target, given[key]) for key in ("history", "previous") if key in given}
    files = {
        key: writing.seen_from(target, recipe.report[key]) for key in {"logo", "template"} & {*recipe.report}
    }
    writing.write(recipe.overridden(**moved, report=files), target, features)
    say(f"Wrote {target}. Edit it, then: clusterreport run --recipe {target}")
    return Status.DONE


def _batch(arguments: Namespace) -> Status:
    from clusterreport.recurring.batch import Batch

    batch = Batch(_recipe(arguments, outputs=arguments.output), arguments.data)
    status = Status.DONE
    for entry in batch.run():
        status = max(status, entry.status)
        tell = say if entry.has_report else complain
        tell(
            f"{entry.label}: {entry.state}{' (kept from before)' if entry.is_kept else ''}. {entry.lines[0]}"
        )
        tell(*(f"  {line}" for line in entry.lines[1:]))
    say(*batch.notes, f"Wrote {batch.index}")
    return status


def _notebook(arguments: Namespace) -> Status:
    from clusterreport.recurring.notebook import run_notebook

    recipe, template = _recipe(arguments, data=arguments.data), next(reversed(arguments.template), None)
    done = run_notebook(recipe, arguments.output, template, dict(map(_parameter, arguments.parameter)))
    say(*done.lines, *(f"Wrote {path}" for path in done.written))
    if done.error:
        complain(f"clusterreport: the notebook stopped with {done.error}")
    return done.status


def _parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"The parameter {text!r} has no value. Give it as NAME=VALUE.")
    return name, value


def _recipe(arguments: Namespace, data: str | None = None, outputs: list[str] | None = None) -> Recipe:
    recipe = Recipe.read(arguments.recipe[-1]) if arguments.recipe else Recipe()
    recipe = replace(
        recipe, data=recipe.data if data is None else literal(data), outputs=outputs or recipe.outputs
    )
    return recipe.overridden(**_flagged(arguments))


def _flagged(arguments: Namespace) -> dict[str, Any]:
    keys, checks = tables()["checks"], {}
    for text in arguments.check:
        name, equals, bound = text.partition("=")
        if name not in keys:
            raise unknown("check", name, keys)
        if not equals and keys[name].metadata["form"] != "switch":
            raise InputError(
                f"The check {name} needs a bound, as in {name}={keys[name].metadata['example']}."
            )
        checks[name] = False if bound == "false" else from_flag(keys[name], [bound if equals else "true"])
    return overrides(arguments) | {"checks": checks}


def _carried_out(recipe: Recipe, table: Any = None, source: str | None = None) -> Status:
    outcome = run(recipe, table, source, lambda verdict: say(verdict.headline))
    _headline, *rest = outcome.lines
    say(*rest, *(f"Wrote {path}" for path in outcome.written))
    if not outcome.written:
        say("No file was written. Add -o report.html for the report.")
    return outcome.status


COMMANDS: dict[str, Callable[[Namespace], Status]] = {
    "run": _run,
    "demo": _demo,
    "init": _init,
    "batch": _batch,
    "notebook": _notebook,
}
