"""What is in each cluster, and what it is called."""

import ipywidgets as w

from clusterreport.figures.view import Clusters
from clusterreport.findings.subject import Subject
from clusterreport.report import evidence_tables
from clusterreport.widgets.markup import LABELLED, dropdown, row, set_options
from clusterreport.widgets.pages import Tab, beside, chart, fragment, segment_page, tables
from clusterreport.widgets.state import WidgetState


def tab(shared: WidgetState) -> Tab:
    def rename(name: str) -> None:
        shared.session.rename({cluster.value: name.strip()}, shared.controls["candidate"].value)

    cluster = shared.watch("cluster", dropdown("Rename"))
    field = w.Text(
        description="to", placeholder="Type a name and press Enter", continuous_update=False, **LABELLED
    )
    shared.watch("name", field, rename)

    def prepare(subject: Subject) -> None:
        candidate = subject.candidate
        labels = map(Clusters.of(subject.results, candidate).label, range(candidate.k))
        set_options(cluster, zip(labels, candidate.values, strict=True), cluster.value)
        field.value = subject.results.given_names(candidate.name).get(cluster.index, "")
        field.disabled = not candidate.k

    pages = {
        "Cards": [row(cluster, field), fragment("clusters").add_class("crw-long")],
        "Segment table": segment_page(shared),
        "Boundaries": [
            beside(chart(shared, "boundaries"), fragment("boundaries")),
            tables(evidence_tables.resolutions),
        ],
        "Profile heatmap": [chart(shared, "profile_heatmap")],
        "Flow over k": [chart(shared, "flow")],
        "Dendrogram": [chart(shared, "dendrogram")],
    }
    return Tab(shared, "Clusters", pages, prepare)
