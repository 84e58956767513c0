"""What each column is: a measurement, a category, or something that says nothing about clusters."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from clusterreport._util.numeric import Floats
from clusterreport.data.columns import gap_codes, headers, patterns, people
from clusterreport.data.columns.patterns import Numbers
from clusterreport.data.readers import cells, numbers
from clusterreport.data.readers.objects import InputTable
from clusterreport.errors import InputError

_MOST_KINDS = 50  # as many as the states of the USA
_MOST_FIXED_ANSWERS = 7  # the longest common rating scale
_MOST_DESCRIBING_LEVELS = 200  # about as many as there are countries
_PREDICTED = 0.5  # Cohen's kappa: halfway from chance to certainty
_NEIGHBOUR_ROWS, _NEIGHBOUR_COLUMNS = 1_000, 100  # chosen for speed; they give kappa to about 0.03
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d|\d{{4}}-\d\d$|\d\d?:\d\d"
    rf"|([a-z]+,? )?(\d\d?[-. ]+{_MONTH}[-, ]+\d\d|{_MONTH}[- ]\d\d)",
    re.IGNORECASE,
)


class Role(Enum):
    """Each value is the code of the remark on such a column, where it is not clustered on."""

    MEASUREMENT = "measurement"
    CATEGORY = "category"
    FLAG = "flag"
    CODE = "code"
    YEAR = "year"
    CLASS = "class"
    WEIGHT = "weight"
    DOUBTFUL = "doubtful"
    PERSONAL = "personal"
    SERIAL = "serial"
    IDENTIFIER = "identifier"
    ROW_NUMBER = "row_number"
    DATE = "date"
    PROSE = "prose"
    MANY_LEVELS = "many_levels"
    CONSTANT = "constant"
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    NESTED = "nested"


CATEGORIES = (Role.CATEGORY, Role.FLAG, Role.CODE)
QUANTITIES = (Role.MEASUREMENT, Role.WEIGHT, Role.DOUBTFUL)
DESCRIBING = (*CATEGORIES, *QUANTITIES, Role.CLASS, Role.YEAR)


@dataclass(frozen=True)
class Rule:
    role: Role
    fits: Callable[[Numbers], bool]
    named: Callable[[str], bool] = lambda name: True  # what the name must add, where values cannot tell
    whole: bool = True  # for whole numbers only


def _no_amount(name: str) -> bool:
    return not headers.names_amount(name)


def _is_numbering(column: Numbers) -> bool:
    return column.distinct > 0.95 * column.count or patterns.counts_in_turns(column)


def _repeats(most_levels: int) -> Callable[[Numbers], bool]:
    return lambda column: column.distinct <= min(most_levels, column.count / 2)


def _is_long_key(column: Numbers) -> bool:
    """Seven digits are a local phone number, and ten one with its area code."""
    if column.high < 10**6:
        return False
    is_handed_out = patterns.lies_in_blocks(column) or patterns.repeats_odd_numbers(column)
    if is_handed_out and np.median(column.quantiles) >= 10**6:
        return True
    if not patterns.has_fixed_length(column, 7):
        return False
    if patterns.has_few_prefixes(column) or patterns.is_drawn_evenly(column):
        return True
    shares_a_prefix = column.high - column.low < column.low / 10
    return (shares_a_prefix or patterns.has_fixed_length(column, 10)) and not patterns.thins_out(column)


def _is_short_key(column: Numbers) -> bool:
    """Five digits are the commonest length of a postcode."""
    return patterns.has_fixed_length(column, 5) and patterns.is_drawn_evenly(column)


# The first rule that fits gives the role, and numbers that fit none are a measurement.
RULES = (
    # Dates. Day 10,000 of a spreadsheet is in 1927.
    Rule(Role.DATE, lambda x: x.low > 10_000, headers.names_date, whole=False),
    Rule(Role.DATE, patterns.spells_dates),
    Rule(Role.DATE, patterns.follows_the_calendar),
    Rule(Role.DATE, patterns.counts_seconds, _no_amount, whole=False),
    # Any numbers could be these, so the name decides.
    Rule(Role.ROW_NUMBER, _is_numbering, headers.is_unnamed),
    Rule(Role.IDENTIFIER, lambda x: True, headers.names_identifier),
    Rule(Role.PERSONAL, lambda x: x.high > 100_000, headers.names_contact),
    Rule(Role.IDENTIFIER, lambda x: x.low > 100_000, headers.names_person),
    Rule(Role.IDENTIFIER, lambda x: _is_numbering(x) or x.low > 100_000, headers.names_serial),
    Rule(Role.YEAR, lambda x: x.low >= 1800 and x.high <= 2100, headers.names_year),
    Rule(Role.WEIGHT, lambda x: x.low >= 0, headers.names_sampling_weight, whole=False),
    Rule(Role.WEIGHT, patterns.lies_around_one, headers.names_weight, whole=False),
    # Numbers that were handed out.
    Rule(Role.PERSONAL, _is_long_key, _no_amount),
    Rule(Role.CODE, _repeats(_MOST_DESCRIBING_LEVELS), headers.names_code),
    Rule(Role.MANY_LEVELS, lambda x: True, headers.names_code),
    Rule(Role.CODE, _repeats(_MOST_KINDS), headers.names_kind),
    Rule(Role.SERIAL, patterns.never_ties),
    Rule(Role.YEAR, lambda x: x.is_telling and x.low >= 1900 and x.high <= 2040, _no_amount),
    Rule(Role.FLAG, lambda x: x.is_telling and x.distinct == 2),
    # A measurement could look like these, so they still describe, and the name of an amount overrules them.
    Rule(Role.DOUBTFUL, patterns.counts_in_turns, _no_amount),
    Rule(Role.DOUBTFUL, patterns.repeats_odd_numbers, _no_amount),
    Rule(Role.DOUBTFUL, patterns.lies_in_blocks, _no_amount),
    Rule(Role.DOUBTFUL, patterns.may_count_days, _no_amount, whole=False),
    Rule(Role.DOUBTFUL, _is_short_key, _no_amount),
    Rule(Role.CLASS, patterns.is_balanced, _no_amount),
    Rule(Role.WEIGHT, patterns.looks_like_weights, _no_amount, whole=False),
)


@dataclass(frozen=True, eq=False)
class InputColumn:
    given: pd.Series
    role: Role
    numbers: Floats | None = None  # where the cells are numbers
    problem: InputError | None = None  # why they could not be read as numbers
    coded_gaps: dict[float | str, int] = field(default_factory=dict)  # code: cells, now gaps

    @property
    def name(self) -> str:
        return self.given.name

    def categories(self) -> pd.Categorical:
        return cells.categories_of(self.given if self.numbers is None else pd.Series(self.numbers), tidy=True)


def table_mark(frame: pd.DataFrame) -> str | None:
    """The decimal mark of the table's numbers held as text."""
    texts = [name for name, dtype in frame.dtypes.items() if dtype.kind in "OU"]
    return numbers.decimal_mark(str(cell).strip() for name in texts[:200] for cell in frame[name].head(50))


def examine(
    table: InputTable,
    decimal: str | None,
    reserved: Collection[str],
    codes: gap_codes.Codes | None,
    orders: Mapping[str, Any],
) -> dict[str, InputColumn]:
    """Every column that is not reserved. In an array, any numbers that vary are measurements.

    Without `codes` for a gap they are looked for, though never among the levels that `orders` lists.
    """
    mark, guess = table_mark(table.frame), table.is_named or table.is_file
    columns = {}
    for name, given in table.frame.items():
        if name not in reserved:
            column = _read(given, decimal, mark, codes or (), guess=guess)
            if column.numbers is not None:
                found = gap_codes.found_codes(column.numbers) if codes is None else codes
                column = _without(column, tuple(code for code in found if code not in orders.get(name, ())))
                column = replace(column, role=_role_of_numbers(name, np.asarray(column.numbers), guess))
            columns[name] = column
    first = columns.get(table.names[0]) if table.is_file and not table.is_named and len(columns) > 1 else None
    if first and first.numbers is not None and np.mean(np.diff(np.sort(first.numbers)) == 1) > 0.8:
        columns[first.name] = replace(first, role=Role.ROW_NUMBER)
    columns |= _rated_items(columns.values())
    return columns | (_class_column(columns.values(), table) if guess else {})


def _read(
    given: pd.Series, decimal: str | None, elsewhere: str | None, codes: gap_codes.Codes, *, guess: bool
) -> InputColumn:
    """Numbers come back as a measurement, for the rules to judge."""
    given, coded_gaps = gap_codes.blanked(given, codes)
    column = InputColumn(given, Role.MEASUREMENT, coded_gaps=coded_gaps)
    if given.dtype.kind in "iufm":
        return replace(column, numbers=cells.as_numbers(given))
    if given.dtype.kind == "c" or cells.holds_containers(given):
        return replace(column, role=Role.NESTED)
    if cells.holds_dates(given):
        return replace(column, role=Role.DATE)
    sample = numbers.sample_cells(given)
    are_codes = guess and sum(map(numbers.is_code, sample)) > 0.05 * len(sample)
    is_text = are_codes or isinstance(given.dtype, pd.CategoricalDtype)
    if is_text or not (numbers.holds_numbers(sample) or numbers.resembles_numbers(sample)):
        return replace(column, role=_role_of_text(given, sample))
    try:
        return replace(column, numbers=cells.as_numbers(given, decimal, elsewhere))
    except InputError as problem:
        if headers.names_no_measurement(given.name):
            return replace(column, role=_role_of_text(given, sample))
        return replace(column, role=Role.UNREADABLE, problem=problem)


def _without(column: InputColumn, codes: gap_codes.Codes) -> InputColumn:
    if not codes:
        return column
    values, counts = gap_codes.blanked(pd.Series(column.numbers), codes)
    if not counts:
        return column
    given = column.given.mask(values.isna().to_numpy())
    return replace(column, given=given, numbers=values.to_numpy(), coded_gaps=column.coded_gaps | counts)


def _rated_items(columns: Collection[InputColumn]) -> dict[str, InputColumn]:
    """Apparent codes that are really items of a questionnaire, as they share the scale of two other items."""
    doubtful = [
        column for column in columns if column.role is Role.CODE and headers.may_be_rated(column.name)
    ]
    scales = Counter(_scale(column) for column in columns if doubtful and column.role is Role.MEASUREMENT)
    return {one.name: replace(one, role=Role.MEASUREMENT) for one in doubtful if scales[_scale(one)] >= 2}


def _scale(column: InputColumn) -> tuple[float, float]:
    values = _finite(np.asarray(column.numbers))
    return float(values.min()), float(values.max())


def _class_column(columns: Collection[InputColumn], table: InputTable) -> dict[str, InputColumn]:
    """The one short numbering among measurements, if they predict it or it borders a file with no header.

    Where they predict it, leaving it out loses little even if it was a count.
    """
    measured = [column for column in columns if column.role is Role.MEASUREMENT]
    short = [column for column in measured if _is_short_numbering(column)]
    if len(short) != 1 or len(measured) < 3 or headers.names_amount(short[0].name):
        return {}
    column, others = short[0], [one for one in measured if one is not short[0]]
    is_at_the_edge = not table.is_named and column.name in (table.names[0], table.names[-1])
    if is_at_the_edge or _agreement_with_neighbours(column, others) >= _PREDICTED:
        return {column.name: replace(column, role=Role.CLASS)}
    return {}


def _is_short_numbering(column: InputColumn) -> bool:
    values = np.asarray(column.numbers)
    if (_finite(values[:100]) % 1).any():
        return False
    return patterns.is_short_numbering(Numbers(column.name, _finite(values)))


def _agreement_with_neighbours(column: InputColumn, others: list[InputColumn]) -> float:
    """Cohen's kappa between each row's level and that of the row nearest to it in the other columns."""
    parts = [np.asarray(one.numbers) for one in (column, *others[:_NEIGHBOUR_COLUMNS])]
    rows = np.arange(len(parts[0]))
    if len(rows) > _NEIGHBOUR_ROWS:  # drawn by content, so the same in any order
        keys = sum(pd.util.hash_array(part) for part in parts[:4])
        rows = np.argpartition(keys, _NEIGHBOUR_ROWS)[:_NEIGHBOUR_ROWS]
    values = np.column_stack([part[rows] for part in parts]).astype(float)
    values = np.unique(values[np.isfinite(values).all(axis=1)], axis=0)  # a copy would vouch for its twin
    levels, points = values[:, 0].astype(int), values[:, 1:]
    if len(levels) < patterns.TELLING_ROWS or not np.ptp(levels):
        return 0.0
    distances = squareform(pdist(points / np.where(points.std(axis=0) > 0, points.std(axis=0), 1)))
    np.fill_diagonal(distances, np.inf)
    chance = np.square(np.bincount(levels) / len(levels)).sum()
    return float((np.mean(levels[distances.argmin(axis=1)] == levels) - chance) / (1 - chance))


def _finite(values: Floats) -> Floats:
    is_finite = np.isfinite(values)
    return (values if is_finite.all() else values[is_finite]).astype(np.float64, copy=False)


def _varies(column: Numbers) -> bool:
    """By more than rounding: 0.1 + 0.2 beside 0.3 would otherwise be scaled up into two clusters."""
    return column.high - column.low > 4 * np.spacing(max(abs(column.low), abs(column.high)))


def _role_of_numbers(name: str, values: Floats, guess: bool) -> Role:
    if not len(present := _finite(np.ascontiguousarray(values))):
        return Role.EMPTY
    column = Numbers(name, present)
    if not _varies(column) and not (guess and column.is_whole and column.low < column.high):
        return Role.CONSTANT
    for rule in RULES if guess else ():
        if (column.is_whole or not rule.whole) and rule.named(name) and rule.fits(column):
            return rule.role
    return Role.MEASUREMENT


def _role_of_text(given: pd.Series, sample: list[str]) -> Role:
    name, sample = given.name, [cell for cell in sample if not numbers.is_gap(cell)]
    if sum(bool(_DATE.match(cell)) for cell in sample) > 0.8 * len(sample):
        return Role.DATE
    distinct = set(sample)
    words = sum(len(cell.split()) for cell in distinct) / max(len(distinct), 1)
    is_wordy, is_varied = words > 5, len(distinct) > _MOST_FIXED_ANSWERS
    if (is_wordy and is_varied) or (headers.names_prose(name) and (is_varied or words > 2)):
        return Role.PROSE
    if headers.names_identifier(name):
        return Role.IDENTIFIER
    if len(distinct) > max(len(sample) / 2, 2):
        return Role.PROSE if is_wordy else Role.IDENTIFIER
    levels = cells.categories_of(given, tidy=True).categories
    if len(levels) < 2:
        return Role.CONSTANT if len(levels) else Role.EMPTY
    if len(levels) > _MOST_DESCRIBING_LEVELS:
        return Role.MANY_LEVELS
    return Role.PERSONAL if people.may_be_people(name, list(map(str, levels))) else Role.CATEGORY
