"""The words for what was done with a column."""

from collections.abc import Callable

from clusterreport._util.text import short


def code_text(code: float | str) -> str:
    return f"“{short(code, 32)}”" if isinstance(code, str) else f"{code:.15g}"


def _gap_code(column: str, code: float | str, cells: int) -> str:
    return f"{code_text(code)} in {short(column, 32)} ({cells:,})"


WORDS: dict[str, str | Callable[..., str]] = {
    # Why a column is not clustered on.
    "measurement": "not among the features asked for; describes the clusters",
    "category": "categories; describes the clusters",
    "flag": "a yes/no number; describes the clusters",
    "code": "numbers that stand for categories; describes the clusters",
    "year": "a calendar year; describes the clusters",
    "class": "seems to number classes; describes the clusters",
    "weight": "seems to hold sampling weights; describes the clusters",
    "doubtful": "may be codes, dates or a counter; describes the clusters",
    "gappy": "too many gaps; describes the clusters",
    "personal": "may hold names, contact details or account numbers, so its values are not shown",
    "excluded": "excluded",
    "serial": "a serial number",
    "identifier": "an identifier",
    "row_number": "row numbers",
    "date": "dates or times",
    "prose": "free text",
    "many_levels": "too many different values to describe clusters",
    "constant": "constant",
    "empty": "empty",
    "unreadable": "numbers mixed with other text",
    "nested": "not one real number or text per cell",
    "partition_column": "labels of a partition",
    "truth_column": "the known classes",
    "describe_column": "used to describe the clusters",
    "text_column": "used for the clusters' telling words",
    "layout_column": "used to place rows on the map",
    "weights_column": "the weights",
    "value_column": "a value to total per cluster",
    "id_column": "the row identifier",
    # What was read as a gap.
    "gap_code": _gap_code,
}
