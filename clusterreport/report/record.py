"""The record at the end of a report: data, settings and versions. And rows, for those who ask."""

from typing import Any

import numpy as np
import pandas as pd

from clusterreport._util.text import short
from clusterreport.findings.column_remarks import code_text
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import listed
from clusterreport.report.tables import Table, as_table, text_of
from clusterreport.report.writers.result_tables import identifiers, row_values
from clusterreport.settings import shaping_results
from clusterreport.state import Results

_LISTED = 12
_EXAMPLES = 3  # of each kind, per cluster
_EXAMPLE_COLUMNS = 6


def tables(results: Results) -> list[Table]:
    notes = results.dataset.notes
    data = {
        "Source": notes.source,
        "Fingerprint of the analysed values": notes.fingerprint,
        "Rows given": f"{notes.n_input_rows:,}",
        "Rows analysed": f"{notes.n_rows:,}",
        "Columns clustered on": listed((short(name, 32) for name in notes.features), _LISTED) or "none",
        "Space": str(notes.space),
        "Seed": str(results.settings["random_state"]),
        "Versions": ", ".join(f"{package} {version}" for package, version in results.versions.items()),
    }
    handling = "Gaps filled" if notes.imputed else "Gaps, whose rows were set aside"
    if notes.from_donors:
        handling = "Gaps, in rows that were placed by their other answers or else set aside"
    made = [
        _pairs(data, "Item", "Value", "Data"),
        _pairs(
            {name: str(why) for name, why in notes.left_out.items()},
            "Column",
            "Why",
            "Columns not clustered on",
        ),
        _pairs(notes.gaps, "Column", "Gaps", handling),
        as_table(
            pd.DataFrame(
                [
                    (name, code_text(code), count)
                    for name, code, count in (one.facts for one in notes.coded_gaps)
                ],
                columns=["Column", "Code", "Cells"],
            ),
            "Codes read as gaps",
        ),
        _pairs(
            results.candidates.failures if results.candidates else {},
            "Candidate",
            "Error",
            "Failed candidates",
        ),
    ]
    return [table for table in made if table.rows]


def settings_text(results: Results) -> str:
    given = {name: value for name, value in shaping_results(results.settings).items() if value is not None}
    return "; ".join(f"{name}: {text_of(_spelt(value))}" for name, value in given.items()) + "."


def example_rows(subject: Subject) -> list[Table]:
    """Each cluster's most and least typical rows, by Silhouette width."""
    results, candidate = subject.results, subject.candidate
    if results.soft is None or candidate.name not in results.soft.widths:
        return []
    rows = results.soft.rows
    ranked = pd.DataFrame(
        {"row": rows, "code": candidate.labels[rows], "width": results.soft.widths[candidate.name]}
    )
    by_cluster = ranked.dropna().sort_values(["code", "width"], ascending=[True, False]).groupby("code")
    places, names = np.flatnonzero(results.dataset.kept), identifiers(results)
    made = []
    for kind, chosen in (("most", by_cluster.head(_EXAMPLES)), ("least", by_cluster.tail(_EXAMPLES))):
        own = {
            "Cluster": [str(candidate.values[code]) for code in chosen["code"]],
            "Silhouette": chosen["width"].to_numpy(),
        }
        values = row_values(results.dataset).iloc[chosen["row"], :_EXAMPLE_COLUMNS].reset_index(drop=True)
        if results.dataset.texts is not None:
            values = values.iloc[:, :1]  # the text needs the room
        values = values.map(lambda value: f"{value:.10g}" if isinstance(value, float) else str(value))
        table = pd.concat([pd.DataFrame(own), values], axis=1)
        table.index = pd.Index([str(name) for name in names[places[chosen["row"]]]], name="Row")
        made.append(as_table(table, f"The {kind} typical rows of each {subject.noun}"))
    return made


def _pairs(values: dict[str, Any], key: str, value: str, caption: str) -> Table:
    return as_table(pd.DataFrame({key: list(values), value: list(values.values())}), caption)


def _spelt(value: Any) -> str:
    if isinstance(value, list | tuple):
        return listed(map(short, value), _LISTED) if len(value) > _LISTED else ", ".join(map(short, value))
    return str(value)
