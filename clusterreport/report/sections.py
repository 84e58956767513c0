"""Which findings, figures and tables make up each section of evidence, and its pages in the widget.

All are given by name, so that the command line can list the sections without loading any statistics.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outline:
    name: str
    label: str  # in the navigation
    title: str
    introduction: str
    codes: tuple[str, ...]  # of its findings
    items: tuple[str, ...]  # of `figures.CHARTS`, and functions of `evidence_tables`, in order
    appendix: tuple[str, ...] = ()  # long tables, folded away on screen and put last on paper
    tab: str = ""  # of the widget; a title that no other tab has makes a new one
    pages: tuple[tuple[str, str], ...] = ()  # in that tab: a title, and the chart beside the findings
    only_with: tuple[str, ...] = ()  # analyses, of which a tab of its own needs one
    extras: tuple[str, ...] = ()  # of `items`, those that a PDF has only with its appendix


EVIDENCE = (
    Outline(
        "changes",
        "Changes",
        "What changed since the previous run?",
        "The rows of both runs are set side by side in the same units. A change counts only if it is larger "
        "than two samples of one population would show.",
        (
            "change",
            "value_change",
            "row_count",
            "compared_other",
            "change_details",
            "redrawn",
            "previous_agreement",
            "migration",
            "not_compared",
            "comparison_scope",
            "trend",
        ),
        ("changes", "migration", "trend", "value_trend", "runs"),
        tab="Changes",
        pages=(
            ("Then and now", "changes"),
            ("Where rows went", "migration"),
            ("Trend", "trend"),
            ("Value", "value_trend"),
        ),
        only_with=("comparison", "trend"),
        extras=("migration", "runs"),
    ),
    Outline(
        "structure",
        "Structure",
        "Are there clusters at all?",
        "A clustering algorithm divides any data, even pure noise. So the data is first set against made-up "
        "tables that resemble it but hold no clusters, called null models.",
        ("structure", "support", "gap", "skipped_gap", "skipped_homogeneity"),
        ("structure", "gap", "uniformity"),
        tab="Verdict",
        pages=(("Structure test", "structure"),),
        extras=("gap", "uniformity"),
    ),
    Outline(
        "boundaries",
        "Boundaries",
        "Which groups are distinct?",
        "",
        ("boundaries", "too_few_rows", "resolutions", "skipped_boundaries"),
        ("boundaries", "resolutions"),
    ),
    Outline(
        "candidates",
        "Candidates",
        "How do the candidates compare?",
        "A candidate is one way to divide the rows.",
        (
            "override",
            "supplied",
            "runners_up",
            "identical",
            "ineligible",
            "mixed_evidence",
            "levels",
            "opinions",
            "range_edge",
            "range_trimmed",
            "failed_candidates",
        ),
        ("candidates", "flow", "dendrogram"),
        ("all_candidates",),
        extras=("flow", "dendrogram"),
    ),
    Outline(
        "soft",
        "Indices",
        "Quality indices (soft analysis)",
        "Each index scores how compact and how far apart the groups are. They compare candidates with each "
        "other and with rules of thumb, not with chance.",
        ("silhouette", "hartigan", "skipped_soft"),
        ("silhouette", "soft_curves", "hartigan", "votes", "estimates", "undefined_indices"),
        ("index_values",),
        tab="Soft",
        pages=(("Silhouette", "silhouette"), ("Hartigan", "hartigan")),
        extras=("soft_curves", "votes", "estimates", "undefined_indices"),
    ),
    Outline(
        "hard",
        "Chance",
        "Against chance (hard analysis)",
        "Each index is scored on draws from each null model as on the data. It passes if the data beats "
        "nearly all of them.",
        ("null_thresholds", "null_conditions", "failed_draws", "skipped_hard"),
        ("null_distribution", "index_curves", "thresholds"),
        ("largest_differences",),
        extras=("null_distribution", "index_curves"),
    ),
    Outline(
        "ml",
        "ML ranking",
        "Can the labels be learnt? (ML ranking)",
        "A classifier learns each candidate's labels from some rows and predicts them for the others. Rho is "
        "its score.",
        ("ml_rank", "skipped_ml", "skipped_noise_curve"),
        ("ml_ranking", "confusion", "noise_curve"),
        tab="ML",
        pages=(("Ranking", "ml_ranking"), ("Confusion", "confusion")),
        extras=("confusion", "noise_curve"),
    ),
    Outline(
        "stability",
        "Stability",
        "Does it survive resampling?",
        "The rows are resampled and clustered again, many times. Overlap is the Jaccard similarity between a "
        "group and its best match.",
        ("stability", "win_rate", "failed_resamples", "skipped_stability"),
        ("stability", "consensus"),
        tab="Stability",
        pages=(("Per cluster", "stability"), ("Consensus", "consensus")),
        extras=("consensus",),
    ),
    Outline(
        "truth",
        "Known classes",
        "Does it match what was known?",
        "",
        ("truth",),
        ("truth", "known_classes"),
        extras=("known_classes",),
    ),
)
