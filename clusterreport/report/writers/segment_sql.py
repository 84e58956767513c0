"""The rules that assign rows to segments, as one standard SQL expression. Users' names stay quoted text."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from clusterreport.analyses.segments.case_rules import CaseRules, Clause, case_rules
from clusterreport.errors import InputError
from clusterreport.state import Results


def sql_of(results: Results) -> str:
    """Of the selected candidate. A run does not make the rules, since few exports need them."""
    candidate, seed = results.selected, results.settings["random_state"]
    rules = results.of("case_rules") or case_rules(results.dataset, candidate, seed)
    return sql_text(rules, results.cluster_names(candidate))


def sql_text(rules: CaseRules, names: Sequence[str]) -> str:
    """`names` are by cluster code. The comments hold none of the user's text, which could end them."""
    lines = [
        "-- Gives each row its segment. Use it as: SELECT *, <this text> AS segment FROM your_table",
        f"-- It agrees with the labels for {rules.agreement:.1%} of the analysed rows.",
        "-- A row that meets no rule gets NULL.",
        "CASE",
    ]
    for case in rules.cases:
        condition = " AND ".join(map(_condition, case.clauses)) or "1 = 1"
        name = _literal(names[case.cluster]) if case.cluster >= 0 else "NULL"
        lines += [f"  WHEN {condition}", f"    THEN {name}"]
    return "\n".join([*lines, "END", ""])


def _condition(clause: Clause) -> str:
    column = _quoted(clause.column, '"')
    for code in clause.gap_codes:
        column = f"NULLIF({column}, {_literal(code)})"
    if not clause.values:
        return _of_gaps(column, takes_values=clause.operator == "not in", takes_gaps=clause.or_gap)
    values = ", ".join(map(_literal, clause.values))
    is_list = clause.operator in ("in", "not in")
    test = f"{column} {clause.operator.upper()} {f'({values})' if is_list else values}"
    return f"({test} OR {column} IS NULL)" if clause.or_gap else test


def _of_gaps(column: str, *, takes_values: bool, takes_gaps: bool) -> str:
    if takes_values == takes_gaps:
        return "1 = 1" if takes_gaps else "1 = 0"
    return f"{column} IS NULL" if takes_gaps else f"{column} IS NOT NULL"


def _literal(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Real):
        return repr(float(value) + 0.0).removesuffix(".0")
    return _quoted(str(value), "'")


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise InputError(f"{text!r} holds a NUL character, which SQL text cannot. Rename it.")
    return mark + text.replace(mark, 2 * mark) + mark
