"""The words for how a file was read."""

from collections.abc import Callable
from functools import partial


def _passed_over(what: str, line: str, count: int, *numbers: int) -> str:
    """`line` is "row", or "column" in a file that was transposed."""
    items = [*map(str, numbers), *([f"{count - len(numbers):,} more"] if count > len(numbers) else [])]
    if count == 1:
        return f"{line.capitalize()} {items[0]} of the file was passed over: it holds {what}."
    named = f"{', '.join(items[:-1])} and {items[-1]}"
    return f"{line.capitalize()}s {named} of the file were passed over: they hold {what}."


WORDS: dict[str, str | Callable[..., str]] = {
    "title_rows": partial(_passed_over, "text above the table"),
    "heading_rows": partial(_passed_over, "further headings"),
    "total_rows": partial(_passed_over, "totals or other summaries of the data"),
    "note_rows": partial(_passed_over, "text below the table"),
    "components_of_x": "No principal components were stored, so {0} were computed from X as it is.",
    "components_of_counts": "No principal components were stored, so {0} were computed from X, after scaling "
    "each cell's counts to the median total and taking log(1 + x).",
    "western_encoding": "The file was read as Windows-1252 text. If its letters look wrong, set encoding.",
}
