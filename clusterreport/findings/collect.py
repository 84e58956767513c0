"""Every finding, in the order in which a reader needs them."""

from clusterreport.findings import answers, boundaries, changes, coverage, evidence, partition, segments
from clusterreport.findings.finding import Finding
from clusterreport.findings.subject import Subject
from clusterreport.state import Results

_OF_A_CANDIDATE = (
    answers.override,
    answers.supplied,
    segments.kind,
    segments.values,
    segments.usability,
    answers.support,
    boundaries.boundaries,
    boundaries.too_few_rows,
    boundaries.resolutions,
    answers.gap_inside,
    answers.weight_of_evidence,
    answers.levels,
    answers.range_edge,
    partition.outlier_clusters,
    partition.stability,
    answers.win_rate,
    partition.coverage,
    answers.runners_up,
    partition.truth,
    evidence.opinions,
    partition.silhouette,
    answers.agreement,
    answers.ineligible,
    *evidence.FINDINGS,
)
_OF_THE_RUN = (
    changes.changes,
    segments.weighting,
    coverage.reading,
    coverage.noise_label,
    coverage.gap_codes,
    coverage.gaps,
    coverage.set_aside_columns,
    coverage.zero_rows,
    coverage.tails,
    coverage.trimmed_range,
    coverage.failures,
    coverage.samples,
    coverage.left_out,
    coverage.private_index,
    coverage.not_checked,
)


def findings(results: Results, candidate: str | None = None) -> list[Finding]:
    """What the results say, of the named candidate or else of the selected one. The first is "structure"."""
    found = [answers.structure(results)]
    if subject := Subject.of(results, candidate):
        found += [finding for source in _OF_A_CANDIDATE for finding in source(subject)]
        if kind := subject.kind:
            found = [segments.as_segments(finding, kind) for finding in found]
    return found + [finding for source in _OF_THE_RUN for finding in source(results)]
