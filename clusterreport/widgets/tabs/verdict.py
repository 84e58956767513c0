"""Are there clusters, and which candidate is best?"""

import ipywidgets as w

from clusterreport._util.text import short
from clusterreport.findings.subject import Subject
from clusterreport.report import evidence_tables, table_fragment
from clusterreport.widgets.map import LiveMap
from clusterreport.widgets.markup import caption
from clusterreport.widgets.pages import Panel, Tab, beside, chart, fragment, segment_page, tables
from clusterreport.widgets.state import WidgetState


def tab(shared: WidgetState, live_map: LiveMap) -> Tab:
    pages = {
        "Summary": [w.Box([fragment("summary"), live_map.box]).add_class("crw-summary")],
        "Structure test": [],
        "Gap": [chart(shared, "gap"), tables(evidence_tables.uniformity)],
        "Candidates": [
            beside(chart(shared, "candidates"), Panel(_rule), fragment("candidates")),
            Panel(_standings),
        ],
        "Known classes": [
            beside(chart(shared, "truth"), fragment("truth")),
            tables(evidence_tables.known_classes),
        ],
        "All findings": [fragment("findings")],
    }
    if shared.session.results().dataset.truth is None:
        del pages["Known classes"]
    if shared.session.settings.aim == "segments":
        pages = {"Segments": segment_page(shared), **pages}
    return Tab(shared, "Verdict", pages, live_map.prepare, has_verdict="Summary")


def _rule(subject: Subject) -> str:
    verdict = subject.results.verdict
    return caption(f"Why {short(verdict.best)}", verdict.rule) if verdict else ""


def _standings(subject: Subject) -> str:
    own = subject.candidates.original(subject.candidate.name)
    return table_fragment(evidence_tables.standings(subject), "All distinct candidates", [own])
