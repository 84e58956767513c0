"""The results as strict JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.checks import judge
from clusterreport.findings import findings, methods_text, overview
from clusterreport.remarks import Remark
from clusterreport.report.options import ReportOptions
from clusterreport.report.writers.result_tables import result_tables, row_labels
from clusterreport.settings import shaping_results
from clusterreport.state import Results

FORMAT = 1
_INNER = (
    "reason",
    "obstacle",
    "doubts",
    "table",
    "left_out",
)  # of the verdict: the file has its words and tables instead


def json_text(results: Results, options: ReportOptions) -> str:
    assert results.candidates is not None
    page, of_verdict = overview(results), [part.name for part in fields(Verdict) if part.name not in _INNER]
    document: dict[str, Any] = {
        "format": FORMAT,
        "title": options.title,
        "author": options.author,
        "date": options.date,
        "notes": options.notes,
        "verdict": {name: getattr(results.verdict, name) for name in (*of_verdict, "rule", "withheld")},
        "selected": results.selected.name,
        "overridden": results.is_overridden,
        "analyst_note": results.choices.note,
        "summary": {
            name: getattr(page, name) for name in ("headline", "explanation", "answers", "next_steps")
        },
        "checks": judge(results).checks,
        "comparison": results.comparison and results.comparison.summary,
        "findings": findings(results),
        "tables": result_tables(results),
        "failed_candidates": results.candidates.failures,
        "skipped": results.skipped,
        "methods": methods_text(results),
        "data": results.dataset.notes,
        "settings": shaping_results(results.settings),
        "versions": results.versions,
    }
    if options.rows:
        document["labels"] = row_labels(results).to_dict("list")
        if (texts := results.dataset.texts) is not None:
            kept = results.dataset.kept
            document["labels"]["text"] = list(texts.set_axis(np.flatnonzero(kept)).reindex(range(len(kept))))
    return json.dumps(_plain(document), ensure_ascii=False, allow_nan=False, indent=1) + "\n"


def _plain(value: Any) -> Any:
    """JSON has no NaN, which becomes null, and no infinity, which becomes the text "Infinity"."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else json.dumps(value)
    if isinstance(value, np.generic):
        return _plain(value.item())
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if is_dataclass(value) and not isinstance(value, Remark):
        return _plain({part.name: getattr(value, part.name) for part in fields(value)})
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if value is pd.NA or value is pd.NaT else str(value)
