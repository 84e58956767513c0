"""Marks that numbering, calendars and weighting leave on a column of numbers. None depends on row order."""

from functools import cached_property

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers

TELLING_ROWS = 20  # chosen: with fewer, a measurement shows most of these marks by chance
_WELL_SEEN = 400  # rows; simulated: with 150, overlapping groups of a measurement often pass for even
_QUANTILES = 2_000  # chosen: they give a shape to about 1%, at a cost that does not grow with the table
_NEARLY_ALL = 0.95  # chosen: leaves room for typing errors
_FIRST_YEAR, _LAST_YEAR = 1900, 2100
_RANGE_GAP = 50  # in median gaps; even draws leave such a gap once in 2^50
_KOLMOGOROV = 1.63  # times 1/√n: the 1% point of the Kolmogorov-Smirnov distance
_EDGE = 0.2  # of a range, at each end. Even numbers put 40% of rows there, 60 normal draws about 17%,
_AT_EDGES = 0.29  # and this is midway
_SERIAL_DAY_ZERO = np.datetime64("1899-12-30")  # of Excel and LibreOffice
_DAY_1930, _DAY_2000, _DAY_2035 = 10_959, 36_526, 49_310
_SECOND_1990, _SECOND_2038 = 631_152_000, 2**31
_SECONDS_A_DAY = 86_400


class Numbers:
    """A column's finite values, of which at least two differ."""

    def __init__(self, name: str, values: Floats) -> None:
        self.name, self.values, self.count = name, values, len(values)
        self.low, self.high = float(values.min()), float(values.max())

    @cached_property
    def is_whole(self) -> bool:
        return all(np.array_equal(part, np.rint(part)) for part in (self.values[:100], self.values))

    @property
    def is_telling(self) -> bool:
        return self.count >= TELLING_ROWS

    @cached_property
    def _tally(self) -> tuple[Floats, Integers]:
        return np.unique(self.values, return_counts=True)

    @property
    def levels(self) -> Floats:
        return self._tally[0]

    @property
    def counts(self) -> Integers:
        return self._tally[1]

    @property
    def distinct(self) -> int:
        return len(self.levels)

    @cached_property
    def quantiles(self) -> Floats:
        places = np.linspace(0, self.count - 1, min(self.count, _QUANTILES)).round()
        return self.levels[np.searchsorted(np.cumsum(self.counts), places, side="right")]

    @cached_property
    def is_round(self) -> bool:
        """As prices, and measurements in coarse steps, are."""
        levels = np.unique(self.quantiles)
        step = np.gcd.reduce(levels.clip(-(2**62), 2**62).astype(np.int64))
        return bool(np.isin(levels % 100, (0, 50, 99)).mean() > 0.5 or (1 < step <= 4096 and len(levels) > 2))

    @cached_property
    def ranges(self) -> list[Floats]:
        """The quantiles, cut where they leave a wide gap."""
        gaps = np.diff(self.quantiles)
        usual = np.median(gaps[gaps > 0]) if gaps.any() else 0
        return np.split(self.quantiles, np.flatnonzero(gaps > _RANGE_GAP * usual) + 1)

    @cached_property
    def places(self) -> Floats:
        """From 0 to 1, where each quantile lies in its own range. Empty unless most lie in one."""
        spread = [(part - part[0]) / np.ptp(part) for part in self.ranges if len(part) > 4 and np.ptp(part)]
        is_most = sum(map(len, spread)) > 0.8 * len(self.quantiles)
        return np.sort(np.concatenate(spread)) if is_most else np.empty(0)


def _edge_shares(column: Numbers) -> tuple[float, float]:
    places, count = column.places, max(len(column.places), 1)
    return np.count_nonzero(places < _EDGE) / count, np.count_nonzero(places > 1 - _EDGE) / count


def ends_abruptly(column: Numbers) -> bool:
    """Measurements thin out towards at least one end. Numbers that were handed out do not."""
    shares = _edge_shares(column)
    return column.is_telling and sum(shares) > _AT_EDGES and min(shares) > _EDGE / 2


def thins_out(column: Numbers) -> bool:
    """Towards both ends."""
    return len(column.places) > 0 and max(_edge_shares(column)) <= _AT_EDGES / 2


def _is_even(column: Numbers) -> bool:
    if not ends_abruptly(column):
        return False
    count = len(column.places)
    distinct = np.unique(column.places)
    # Groups of a measurement leave a hole that n even draws exceed once in a hundred: (ln n + ln 100) / n.
    has_hole = np.diff(distinct).max() > np.log(100 * len(distinct)) / len(distinct)
    distance = np.abs(column.places - np.linspace(0, 1, count)).max()
    return bool(not has_hole and distance < _KOLMOGOROV / np.sqrt(count))


def is_drawn_evenly(column: Numbers) -> bool:
    """Evenly spread, and either in many rows or over all that its digits allow, as from 10000 to 99999."""
    unit = 10 ** np.ceil(np.log10(column.high - column.low))
    start, slack = column.low // unit * unit, 4 * unit / column.count  # even draws stop short of it in 2%
    first = start or unit / 10
    fills_digits = column.low <= first + slack and start + unit - slack <= column.high < start + unit
    return (fills_digits or column.count >= _WELL_SEEN) and _is_even(column)


def has_few_prefixes(column: Numbers) -> bool:
    """Phone numbers start with a few scattered pairs of digits."""
    used = np.unique(column.quantiles // 10 ** (int(np.log10(column.high)) - 1))
    # The groups of a measurement spill into the prefixes beside them.
    return column.is_telling and 1 < len(used) <= column.count / 4 and bool(np.mean(np.diff(used) == 1) < 0.4)


def _is_day(month: Floats, day: Floats) -> Flags:
    return (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)


def _is_year(year: Floats) -> Flags:
    return (year >= _FIRST_YEAR) & (year <= _LAST_YEAR)


def spells_dates(column: Numbers) -> bool:
    """YYYYMMDD with or without a time, DDMMYYYY, MMDDYYYY, YYYYMM, YYMMDD, YYYYWW or YYYYQ."""
    if column.high < 10_000 or not len(x := column.quantiles[column.quantiles > 0]):  # 0 stands for no date
        return False
    days = (x // 10**digits for digits in (0, 2, 4, 6))
    forms = [_is_year(day // 10**4) & _is_day(day // 100 % 100, day % 100) for day in days]
    first, second = x // 10**6, x // 10**4 % 100
    forms.append(_is_year(x % 10**4) & (_is_day(first, second) | _is_day(second, first)))
    forms.append(_is_year(x // 100) & _is_day(x % 100, np.ones_like(x)))
    # The rest have so few fixed digits that only skipping from one period to the next gives them away.
    if column.distinct >= TELLING_ROWS and len(np.unique(x // 100)) > 1:
        forms.append((x > 10**4) & (x < 10**6) & _is_day(x // 100 % 100, x % 100))
        forms.append(_is_year(x // 100) & (x % 100 >= 1) & (x % 100 <= 53))
    if column.distinct > 4:
        forms.append(_is_year(x // 10) & (x % 10 >= 1) & (x % 10 <= 4))
    return any(form.mean() >= _NEARLY_ALL for form in forms)


def counts_seconds(column: Numbers) -> bool:
    """Since 1970, or thousandths of them and finer: all after 1990, or all at midnight."""
    if column.high < _SECOND_1990 / 10:
        return False
    for unit in (1, 1e3, 1e6, 1e9):
        is_recent = _SECOND_1990 * unit <= column.low and column.high <= _SECOND_2038 * unit
        if is_recent or not (column.quantiles % (_SECONDS_A_DAY * unit)).any():
            # Within an hour, they could as well be a measurement with a large offset.
            return column.is_telling and column.high - column.low > 3_600 * unit
    return False


def follows_the_calendar(column: Numbers) -> bool:
    """A spreadsheet's day numbers, known by skipping weekends or keeping to the turn of the month."""
    if column.low < _DAY_1930 or column.high > _DAY_2035 or column.distinct < 4:
        return False
    days = _SERIAL_DAY_ZERO + column.levels.astype("timedelta64[D]")
    day = np.timedelta64(1, "D")
    at_turn = (days - day).astype("datetime64[M]") != (days + day).astype("datetime64[M]")
    # Thirty days miss every weekend by chance once in 24,000.
    return bool(at_turn.all() or (column.distinct >= 30 and np.is_busday(days).all()))


def may_count_days(column: Numbers) -> bool:
    """Day numbers of this century that do not thin out at both ends, or an even spread of birthdays."""
    if column.low < _DAY_1930 or column.high > _DAY_2035 or not column.is_telling or column.is_round:
        return False
    is_recent = column.low >= _DAY_2000 and len(column.places) > 0 and not thins_out(column)
    return is_recent or (column.is_whole and column.count >= _WELL_SEEN and _is_even(column))


def never_ties(column: Numbers) -> bool:
    """Where a measurement would have tied in about ten pairs of rows, which it avoids once in 13,000."""
    if not column.is_telling or column.distinct < column.count:
        return False
    gaps = np.diff(column.levels)
    usual = np.median(gaps)
    step = usual if np.mean(gaps == usual) > 0.8 else 1
    runs = np.split(column.levels, np.flatnonzero(gaps > _RANGE_GAP * usual)[:_QUANTILES] + 1)
    ties = sum(len(run) * (len(run) - 1) / 2 / (np.ptp(run) / step + 1) for run in runs)
    return bool(ties >= 9.5)


def counts_in_turns(column: Numbers) -> bool:
    """A counter that starts again uses each number as often as the next. Chance is never so regular."""
    if column.distinct < TELLING_ROWS or column.high - column.low + 1 > column.distinct / 0.9:
        return False
    counts = np.bincount((column.levels - column.low).astype(int), column.counts)
    # Independent rows make this about 1, or more; under 0.15 is a 1-in-10,000 event at twenty levels.
    return bool(np.mean(np.diff(counts) ** 2 / np.maximum(counts[1:] + counts[:-1], 1)) < 0.15)


def lies_in_blocks(column: Numbers) -> bool:
    """Narrow blocks of numbers with sharp ends, far apart."""
    if column.high < 1_000 or column.low < 0 or column.is_round or len(column.ranges) < 2:
        return False
    return sum(map(np.ptp, column.ranges)) < 0.1 * (column.high - column.low) and ends_abruptly(column)


def has_fixed_length(column: Numbers, digits: int) -> bool:
    """At least so many digits, and as many in nearly every row."""
    if column.high < 10 ** (digits - 1) or column.low < 0 or column.is_round:
        return False
    lengths = np.log10(column.quantiles.clip(1)).astype(int) + 1
    usual = np.median(lengths)
    return bool(usual >= digits and np.mean(lengths == usual) >= 0.85)  # a tenth may lose a leading 0


def repeats_odd_numbers(column: Numbers) -> bool:
    """A measurement that hits 60601 again and again would also hit the numbers beside it."""
    if column.high < 100 or column.low < 0 or not column.is_telling or np.median(column.counts) < 2:
        return False
    is_short_list = column.distinct <= min(10, column.count / 10)
    if np.median(column.levels) < (100 if is_short_list else 1_000) or column.is_round:
        return False
    touches = np.diff(column.levels) == 1
    is_inside_a_run = np.append(touches, False) & np.append(False, touches)
    return bool(column.counts[is_inside_a_run].sum() < column.count / 2)


def is_short_numbering(column: Numbers) -> bool:
    """Three to twenty levels, numbered from 0 or 1 with hardly one missing, at five rows or more a level."""
    if not column.is_whole or not column.is_telling or column.low not in (0, 1):
        return False
    return max(3, 0.8 * (column.high - column.low + 1)) <= column.distinct <= min(20, column.count / 5)


def is_balanced(column: Numbers) -> bool:
    """Only design gives every level the very same number of rows."""
    return is_short_numbering(column) and not np.ptp(column.counts)


def lies_around_one(column: Numbers) -> bool:
    return column.is_telling and 0 < column.low < 1 < column.high and 0.5 < float(column.values.mean()) < 2


def looks_like_weights(column: Numbers) -> bool:
    """Scaled to a mean of exactly 1, or one odd factor per stratum."""
    if not lies_around_one(column):
        return False
    # A measurement whose true mean is 1 comes within a fiftieth of a standard error in 1.6% of samples.
    if abs(column.values.mean() - 1) < 0.02 * column.values.std() / np.sqrt(column.count):
        return True
    logs, twentieths = np.log(column.quantiles), column.quantiles * 20
    strata = np.split(logs, np.flatnonzero(np.diff(logs) > 0.05) + 1)
    is_odd = np.mean(np.isclose(twentieths, twentieths.round())) < 0.8
    return bool(is_odd and 1 < len(strata) <= column.count / 10 and max(map(np.ptp, strata)) < 0.15)
