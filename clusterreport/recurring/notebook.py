"""Run a recipe inside a notebook template, whose parameters it fills, and keep the notebook and its HTML."""

import ast
import os
import secrets
import sys
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from clusterreport._util.outputs import check_output, expanded, replacing
from clusterreport.errors import InputError, Status, unknown
from clusterreport.recipes.recipe import Recipe, has_placeholder
from clusterreport.recurring.plan import Plan, check_distinct, make_folder
from clusterreport.report.environment import MARK, TEMPLATES, check_ours, write_page

_OURS = TEMPLATES / "recurring" / "run.ipynb"
_LONGEST_SOCKET_FOLDER = 70  # bytes: the whole path of a socket may have about 100
_KINDS = (".ipynb", ".html")
_STATUS_OF = {"ChecksUnmet": Status.CHECK_FAILED, "InputError": Status.BAD_INPUT}
_NOT_A_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


@dataclass(frozen=True)
class NotebookRun:
    status: Status
    written: list[Path]
    lines: list[str]  # what the cells tagged "summary" printed
    error: str | None  # what stopped the notebook


def run_notebook(
    recipe: Recipe,
    outputs: Sequence[str] = (),
    template: str | Path | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> NotebookRun:
    """A run that fails is written too, as far as it got."""
    plan = Plan(recipe)
    if plan.data is None or not plan.data.is_file():
        found = "No data was given" if plan.data is None else f"There is no file {plan.data}"
        raise InputError(f"{found}. Name a table after the command, or set data in the recipe.")
    source = _OURS if template is None else expanded(template)
    notebook = _read(source)
    dated = replace(recipe, report=recipe.report | {"date": plan.date.isoformat()})
    inject(notebook, {key: value for key, value in asdict(dated).items() if value}, parameters or {})
    ipynb, html = _targets(plan, outputs or ["{name}-notebook.ipynb"], source)
    try:
        status, error = _execute(notebook)
    finally:
        with replacing(ipynb) as scratch:
            scratch.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", errors="backslashreplace")
    body = _page_body(notebook, with_code=template is not None)
    write_page(
        html,
        "notebook.html",
        title=ipynb.stem,
        body=body,
        error=error,
        is_unmet=status == Status.CHECK_FAILED,
    )
    printed = [output.get("text", "") for cell in tagged(notebook, "summary") for output in cell.outputs]
    return NotebookRun(status, [ipynb, html], "".join(printed).splitlines(), error)


def _page_body(notebook: NotebookNode, with_code: bool) -> str:
    """For readers. Tracebacks, and cells tagged "not-on-page", stay in the .ipynb."""
    shown = deepcopy(notebook)
    shown.cells = [cell for cell in shown.cells if "not-on-page" not in cell.metadata.get("tags", [])]
    for cell in shown.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.output_type != "error"]
    # nbconvert's full page loads scripts from the network, so only its body is used.
    exporter = HTMLExporter(template_name="basic", exclude_anchor_links=True, exclude_input=not with_code)
    return exporter.from_notebook_node(shown)[0]


def _read(template: Path) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.v4.upgrade(nbformat.reads(template.read_text(encoding="utf-8"), as_version=4))
        # Old outputs would pass for this run's if it stopped early.
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise InputError(
            f"Cannot read the template {template}: {error!s:.200}. Give an .ipynb file."
        ) from None
    notebook.metadata.pop("widgets", None)
    return notebook


def _targets(plan: Plan, patterns: Sequence[str], template: Path) -> list[Path]:
    paths = [plan.path(pattern) for pattern in patterns]
    given = {path.suffix.lower(): path for path in paths}
    if len(given) < len(paths) or given.keys() - _KINDS:
        raise InputError(
            f"The outputs are {', '.join(patterns)}. Give at most one .ipynb and one .html; "
            "reports belong in the recipe's outputs."
        )
    targets = [given.get(kind) or paths[0].with_suffix(kind) for kind in _KINDS]
    inputs = [*plan.inputs, template]
    check_distinct([*plan.targets, *targets], inputs)
    for implied in set(targets) - set(paths):
        check_ours(implied, "a second -o")
    plan.prepare()
    for pattern, path in zip(patterns, paths, strict=True):
        if has_placeholder(pattern):
            make_folder(path.parent)
    return [check_output(target, inputs) for target in targets]


class _OwnKernel(AsyncKernelManager):
    """The Python that is running now, whatever other kernels are installed. It opens no port, if it can."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
        if sys.platform != "win32":
            folder = gettempdir() if len(os.fsencode(gettempdir())) <= _LONGEST_SOCKET_FOLDER else "/tmp"
            self.transport, self.ip = "ipc", f"{folder}/kernel-{secrets.token_hex(8)}"


class _Executor(ExecutePreprocessor):
    def preprocess_cell(self, *arguments: Any) -> Any:
        try:
            return super().preprocess_cell(*arguments)
        except KeyboardInterrupt:
            self.shutdown_kernel = "immediate"  # asked nicely, a busy kernel prints a traceback
            raise


def _execute(notebook: nbformat.NotebookNode) -> tuple[Status, str | None]:
    executor = _Executor(
        kernel_name="python3", kernel_manager_class=_OwnKernel, store_widget_state=False, record_timing=False
    )
    try:
        executor.preprocess(notebook)
    except CellExecutionError as error:
        return _STATUS_OF.get(error.ename, Status.ERROR), f"{error.ename}: {error.evalue}"
    except DeadKernelError:
        return Status.ERROR, "a dead kernel, perhaps for want of memory"
    return Status.DONE, None


def tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    return [one for one in notebook.cells if one.cell_type == "code" and tag in one.metadata.get("tags", [])]


def inject(notebook: NotebookNode, recipe: dict[str, Any], parameters: Mapping[str, Any]) -> None:
    """Add a cell of literals after the defaults. Text is read as a literal unless its default is text."""
    cells = tagged(notebook, "parameters")
    defaults = _defaults(cells)
    if "recipe" not in defaults:
        raise InputError('The template needs a code cell tagged "parameters", with the line: recipe = {}')
    del defaults["recipe"]
    values: dict[str, Any] = {"recipe": recipe}
    for name, value in parameters.items():
        if name not in defaults:
            raise unknown("parameter", name, defaults or ["(this template has none)"])
        is_text = isinstance(defaults[name], ast.Constant) and isinstance(defaults[name].value, str)
        values[name] = _evaluated(value) if isinstance(value, str) and not is_text else value
    lines = [f"{name} = {_literal(name, value)}" for name, value in values.items()]
    cell = new_code_cell("\n".join([f"# {MARK}", *lines]))
    cell.metadata.tags, cell.id = ["injected-parameters"], "injected-parameters"
    stale = tagged(notebook, "injected-parameters")
    notebook.cells = [one for one in notebook.cells if one not in stale]
    notebook.cells.insert(notebook.cells.index(cells[-1]) + 1, cell)


def _defaults(cells: list[NotebookNode]) -> dict[str, Any]:
    try:
        statements = [statement for cell in cells for statement in ast.parse(cell.source).body]
    except SyntaxError as error:
        raise InputError(
            f"The template's parameters are not plain Python ({error}). Assign each a value."
        ) from None
    return {
        target.id: statement.value
        for statement in statements
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for target in (statement.targets if isinstance(statement, ast.Assign) else [statement.target])
        if isinstance(target, ast.Name)
    }


def _evaluated(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except _NOT_A_LITERAL:
        return text


def _literal(name: str, value: Any) -> str:
    text = repr(value)
    if _evaluated(text) is text:
        raise InputError(f"The parameter {name} is {text:.200}. Give text, finite numbers, or lists of them.")
    return text
