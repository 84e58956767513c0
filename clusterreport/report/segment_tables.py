"""The segment table as shaded text, and the values with their intervals."""

from bisect import bisect
from dataclasses import dataclass
from math import isnan

import pandas as pd

from clusterreport._util.text import NO_VALUE, short, told_apart, typeset
from clusterreport.analyses.segments.table import OVERALL, Segments
from clusterreport.figures.view import largest
from clusterreport.findings.segments import span
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import amount, cluster_title, count, share
from clusterreport.report.tables import Cell, Row, Table

_SHADES = (0.2, 0.5, 0.8)  # standard deviations: Cohen's small, medium and large difference
_LINE, _NARROWEST = 90, 11  # characters
_MOST_BLOCKS = 4
_NO = ("False", "0", "No", "no")
_LONGEST_HEADING = 40
_BRIEF_ROWS = 18  # of all these tables together


@dataclass(frozen=True)
class SegmentTables:
    shaded: list[Table]
    values: list[Table]


def segment_tables(subject: Subject, brief: bool = False) -> SegmentTables | None:
    """`brief` keeps to what fits on one page beside the rules."""
    segments = subject.results.of("segments", subject.candidate.name)
    if segments is None or not subject.candidate.k:
        return None
    titles = {
        code: cluster_title(short(subject.candidate.values[code]), subject.brief_names[code])
        for code in largest(subject.candidate.sizes)
    }
    titles[subject.candidate.k] = OVERALL
    telling, most_blocks = _telling(segments), max(1, _BRIEF_ROWS // len(titles)) if brief else _MOST_BLOCKS
    headings = told_apart(telling, lambda name: short(name, _LONGEST_HEADING))
    while (
        len(blocks := _blocks([name for name in segments.means if name in telling], headings)) > most_blocks
    ):
        telling.pop()
    omitted = _omitted(
        segments.means.shape[1] - len(telling), subject.candidate.k + 1 - len(titles), subject.noun
    )
    shaded = [_shaded(segments, titles, block, omitted if block is blocks[-1] else "") for block in blocks]
    valued = list(segments.values)[: most_blocks - len(blocks) if brief else None]
    return SegmentTables(shaded, [_values(segments, titles, column) for column in valued])


def _telling(segments: Segments) -> list[str]:
    """Those clustered on, then others that differ, the strongest first. Of two levels, one says it all."""
    about = segments.columns.assign(strength=segments.contrasts.abs().max().fillna(0))
    about = about.sort_values("level", key=lambda levels: levels.isin(_NO), kind="stable")
    by_column = about.groupby("column")["column"]
    is_implied = by_column.transform("size").eq(2) & by_column.cumcount().eq(1)
    about = about[(about["clustered"] | (about["strength"] >= _SHADES[0])) & ~is_implied]
    ranked = about.sort_values(["clustered", "strength"], ascending=False, kind="stable")
    return list(ranked.index[: _MOST_BLOCKS * _LINE // _NARROWEST])


def _blocks(names: list[str], headings: dict[str, str]) -> list[dict[str, str]]:
    """The columns with their headings, in runs that fit on paper beside the segments' names."""
    blocks: list[dict[str, str]] = []
    used = _LINE
    for name in names:
        width = max([_NARROWEST, *(len(word) + 2 for word in headings[name].split())])
        if used + width > _LINE:
            blocks, used = [*blocks, {}], 0
        blocks[-1][name] = headings[name]
        used += width
    return blocks


def _omitted(columns: int, clusters: int, noun: str) -> str:
    cut = [
        count(number, f"more {what}") for number, what in ((columns, "column"), (clusters, noun)) if number
    ]
    return f"The .xlsx export has {' and '.join(cut)}." if cut else ""


def _shaded(segments: Segments, titles: dict[int, str], headings: dict[str, str], omitted: str) -> Table:
    header = [Cell("", ""), *(Cell(text, "number") for text in headings.values())]
    rows = []
    for code, title in titles.items():
        cells = [Cell(title, "long")]
        for name in headings:
            written = amount if pd.isna(segments.columns.at[name, "level"]) else share
            shade = _shade(segments.contrasts.at[code, name])
            cells.append(Cell(written(segments.means.at[code, name]), f"number {shade}".rstrip()))
        rows.append(Row(tuple(cells), marked=code == len(segments.labels)))
    return Table("", tuple(header), tuple(rows), omitted)


def _shade(contrast: float) -> str:
    depth = 0 if isnan(contrast) else bisect(_SHADES, abs(contrast))
    return f"cr-{'above' if contrast > 0 else 'below'}-{depth}" if depth else ""


def _whole(value: float) -> str:
    return typeset(value, ",.0f")


def _values(segments: Segments, titles: dict[int, str], column: str) -> Table:
    is_rate, has_shares, rows = column in segments.rates, segments.has_shares(column), []
    of_total, of_mean = (_whole, share) if is_rate else (amount, amount)
    for code, title in titles.items():
        own, is_overall = segments.values[column].loc[code], code == len(segments.labels)
        shares = share(own["share"]), NO_VALUE if is_overall else span(own, "share", share)
        figures = (
            *(of_total(own["total"]), span(own, "total", of_total)),
            *(shares if has_shares else ()),
            *(of_mean(own["mean"]), span(own, "mean", of_mean)),
        )
        rows.append(Row((Cell(title, "long"), *(Cell(text, "number") for text in figures)), is_overall))
    total, mean = ("Yeses", "Rate") if is_rate else ("Total", "Mean")
    headings = total, "Interval", *(("Share", "Interval") if has_shares else ()), mean, "Interval"
    caption = f"{short(column)}, with {100 * (1 - segments.alpha):.4g}% intervals"
    return Table(caption, (Cell("", ""), *(Cell(text, "number") for text in headings)), tuple(rows), "")
