"""What a report's template is given. It is all plain values: nothing in it can reach a file."""

import datetime
from dataclasses import dataclass, fields, replace

from markupsafe import Markup

from clusterreport import figures
from clusterreport._util.text import short
from clusterreport.errors import NotApplicable
from clusterreport.findings import (
    Card,
    Finding,
    Overview,
    cards,
    findings,
    methods_text,
    overview,
    references,
)
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import count
from clusterreport.report import evidence_tables, record
from clusterreport.report.options import SECTIONS, ReportOptions
from clusterreport.report.sections import EVIDENCE, Outline
from clusterreport.report.segment_tables import SegmentTables, segment_tables
from clusterreport.report.tables import Table, as_table
from clusterreport.state import Results

MOST_CARDS = 200
MOST_SQUEEZE = 3
_COMPARING = ("candidates", "soft_curves", "index_curves", "votes")  # say nothing of a lone candidate
_A_LINE_PER_CLUSTER = ("stability", "truth")  # long with many clusters, whose table has the bands
_CARDS_ON_A_PAGE, _LETTERS_ON_A_PAGE = 6, 2000
_MOST_PRINTED_CARDS = 8
_VALUES_ON_PAGE_ONE = 2
_PRINTED_ROWS = 30  # of a figure's numbers


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    reading: str  # how to read it
    svg: Markup  # with its alt text
    table: Table

    @property
    def aspect(self) -> float:
        """Height over width."""
        width, height = self.svg.partition('viewBox="0 0 ')[2].partition('"')[0].split()
        return float(height) / float(width)


@dataclass(frozen=True)
class Section:
    name: str
    label: str
    title: str
    introduction: str
    findings: list[Finding]
    exhibits: list[Figure | Table]
    appendix: list[Table]


@dataclass(frozen=True)
class Context:
    title: str
    author: str | None
    date: datetime.date
    logo: str | None  # a data: URL
    notes: list[str]  # the option's, then the analyst's
    source: str
    shape: str  # such as "342 rows, 4 columns"
    fingerprint: str
    paper: str
    printed: bool
    squeeze: int  # up to MOST_SQUEEZE: how much page one must shrink to stay one page
    summary_form: bool
    abridged: bool  # a PDF without its appendix
    as_rows: bool  # the clusters are too many for a card each, and get a table
    sections: tuple[str, ...]
    candidate: str
    overview: Overview
    findings: list[Finding]
    other_findings: list[Finding]  # those that no other section shows in full
    cards: list[Card]
    more_cards: int
    picture: Figure | None
    heatmap: Figure | None
    leads_with_segments: bool  # segments or a value were asked for
    segment_tables: SegmentTables | None
    evidence: list[Section]
    rows: list[Table]
    methods: list[str]
    references: list[str]
    settings: str
    record: list[Table]

    @property
    def is_empty(self) -> bool:
        has_findings = "findings" in self.sections and self.other_findings
        return not (self.evidence or has_findings or {"summary", "clusters", "methods"} & {*self.sections})


NAMES = tuple(entry.name for entry in fields(Context))


def build(results: Results, options: ReportOptions, logo: str | None, printed: bool) -> Context:
    subject = Subject.of(results, None)
    assert subject is not None, "a report needs a verdict"
    notes, found, every_card = results.dataset.notes, findings(results), cards(results)
    sections = ("summary", "clusters") if options.summary else options.sections or SECTIONS
    outlines = [outline for outline in EVIDENCE if outline.name in sections]
    abridged = printed and not options.appendix
    leads_with_segments = bool(subject.kind or results.dataset.amounts)
    # The summary form's second page has no room for both the segment table and cards.
    as_rows = _are_too_many(every_card, options.summary, abridged) or (
        options.summary and leads_with_segments
    )
    has_segment_table = leads_with_segments or not (abridged or options.summary)
    if abridged:
        outlines = [_abridged(outline, as_rows) for outline in outlines]
    evidence = [_section(outline, subject, found, printed) for outline in outlines]
    placed = {code for outline in outlines for code in outline.codes}
    page, is_file = overview(results), "." in notes.source
    if "summary" in sections:
        placed |= {"segment_kind"} | ({"value"} if len(page.values) <= _VALUES_ON_PAGE_ONE else set())
        steps = ("", *page.next_steps)
        placed |= {
            one.code for one in page.caveats if one.next_step in steps and not (one.option or one.detail)
        }
    largest = {card.code for card in sorted(every_card, key=lambda card: -card.size)[:MOST_CARDS]}
    has_details, methods = "clusters" in sections and not options.summary, methods_text(results)
    usual_title = "Segments" if subject.kind else "Cluster validation"
    return Context(
        title=options.title or (f"{usual_title} of {notes.source}" if is_file else usual_title),
        author=options.author,
        date=options.date or datetime.date.today(),
        logo=logo,
        notes=[note for note in (options.notes, results.choices.note) if note and note.strip()],
        source=notes.source,
        shape=count(notes.n_rows, "row")
        + (f", {count(len(notes.features), 'column')}" if notes.features else ""),
        fingerprint=notes.fingerprint,
        paper=options.paper,
        printed=printed,
        squeeze=0,
        summary_form=options.summary,
        abridged=abridged,
        as_rows=as_rows,
        sections=sections,
        candidate=subject.candidate.name,
        overview=page,
        findings=found,
        other_findings=[finding for finding in found if finding.code not in placed],
        cards=[card for card in every_card if card.code in largest],
        more_cards=len(every_card) - len(largest),
        picture=_figure("segment_value", subject, printed) or _figure("projection", subject, printed)
        if "summary" in sections
        else None,
        leads_with_segments=leads_with_segments,
        segment_tables=segment_tables(subject, brief=options.summary) if has_segment_table else None,
        heatmap=_figure("profile_heatmap", subject, printed)
        if has_details and not as_rows and not (abridged and leads_with_segments)
        else None,
        evidence=[section for section in evidence if section.findings or section.exhibits],
        rows=record.example_rows(subject) if options.rows and has_details else [],
        methods=methods,
        references=references(methods),
        settings=record.settings_text(results),
        record=record.tables(results),
    )


def _are_too_many(every_card: list[Card], summary_form: bool, abridged: bool) -> bool:
    if summary_form:
        letters = sum(len(trait.text) for card in every_card for trait in card.traits)
        return len(every_card) > _CARDS_ON_A_PAGE or letters > _LETTERS_ON_A_PAGE
    return abridged and len(every_card) > _MOST_PRINTED_CARDS


def _abridged(outline: Outline, as_rows: bool) -> Outline:
    left_out = (*outline.extras, *(_A_LINE_PER_CLUSTER if as_rows else ()))
    return replace(outline, items=tuple(item for item in outline.items if item not in left_out), appendix=())


def _section(outline: Outline, subject: Subject, found: list[Finding], printed: bool) -> Section:
    items = [
        _figure(item, subject, printed) if item in figures.CHARTS else _table(item, subject)
        for item in outline.items
    ]
    verdict, introduction = subject.results.verdict, outline.introduction
    if outline.name == "candidates" and verdict is not None and subject.has_rivals:
        introduction += f" The {subject.roles[verdict.best]} one is {short(verdict.best)}. {verdict.rule}"
    return Section(
        outline.name,
        outline.label,
        outline.title,
        introduction,
        [finding for finding in found if finding.code in outline.codes],
        [item for item in items if item is not None],
        [table for name in outline.appendix if (table := _table(name, subject))],
    )


def _table(name: str, subject: Subject) -> Table | None:
    return getattr(evidence_tables, name)(subject)


def _figure(name: str, subject: Subject, printed: bool) -> Figure | None:
    results, chart, view = subject.results, figures.CHARTS[name], figures.View(subject.candidate.name)
    if (name in _COMPARING and not subject.has_rivals) or (name == "index_curves" and not results.hard):
        return None
    try:
        numbers = chart.table(results, view).reset_index(drop=True)
    except NotApplicable:
        return None
    table = as_table(numbers, chart.title, most_rows=_PRINTED_ROWS) if printed else as_table(numbers)
    return Figure(name, chart.title, chart.reading, Markup(figures.svg(name, results, view)), table)
