"""The words for each code that results use: a pattern for the remark's facts, or a function of them."""

from collections.abc import Callable

from clusterreport._util.text import are_years, in_full
from clusterreport.analyses.changes.result import (
    APPEARED,
    MERGED,
    MOVED,
    RESHAPED,
    SPLIT,
    VANISHED,
    Group,
    Side,
)
from clusterreport.findings import column_remarks, file_remarks
from clusterreport.findings.wording import listed
from clusterreport.remarks import Remark

_SCALED = {
    "standard": "standardised columns",
    "robust": "columns scaled by their interquartile range",
    "range": "columns scaled by their range",
    "none": "the values as given",
}
_WHY_SCALED = {
    "asked": "",
    "units": ", so that no column's unit matters",
    "one_scale": ", because they share one scale",
    "pipelines": ", because each Pipeline does its own scaling",
    "metric": ", because scaling would change what this distance means",
    "sparse": ", because the matrix is sparse",
    "components": ", because they are principal-component scores",
}
_TRIMMED = "The range of k was trimmed to at most {0}: "
_NOT_AS_SOFT = ", so their values differ from the soft analysis'."


def words(remark: Remark) -> str:
    entry = WORDS[remark.code]
    return entry.format(*remark.facts) if isinstance(entry, str) else entry(*remark.facts)


def _space(metric: str, scale: str, why: str) -> str:
    return f"{metric.capitalize()} distance on {_SCALED[scale]}{_WHY_SCALED[why]}"


def _weighed(is_separated: bool, has_gap_inside: bool, agreeing: int, others: int) -> str:
    thinning = "the rows thin out at every boundary" if is_separated else "some of its clusters touch"
    hidden = "a gap lies inside a cluster" if has_gap_inside else "no cluster hides a gap"
    found = f", and {agreeing} of the {others} other methods find much the same" if others > 1 else ""
    return f"The evidence, weighed together, favours it over the rest: {thinning}, {hidden}{found}."


def _median_trait(column: str, _: None, inside: float, outside: float, in_years: bool) -> str:
    return f"{column}: median {in_full(inside, in_years)} against {in_full(outside, in_years)}"


def _condition(column: str, operator: str, value: float | str) -> str:
    return f"{column} {operator} {value if isinstance(value, str) else in_full(value, are_years(value))}"


def _unshared(*names: str) -> str:
    named = listed(f"“{name}”" for name in names)
    return f"{named} could not be compared: clustered in only one run, or of another type in each."


def _event(kind: str, group: Group, previous: Side, current: Side) -> str:
    old = listed((f"“{previous.names[code]}”" for code in group.previous), len(group.previous))
    new = listed((f"“{current.names[code]}”" for code in group.current), len(group.current))
    before, after = f"{previous.share(group.previous):.1%}", f"{current.share(group.current):.1%}"
    if kind == APPEARED:
        return f"{new} appeared, with {after} of the rows."
    if kind == VANISHED:
        return f"{old} vanished; it had {before} of the rows."
    if kind in (SPLIT, MERGED):
        return f"{old} {kind} into {new}."
    if kind == MOVED and (move := group.move):
        most = (
            f", most in {move.column} (mean {move.before:,.6g} to {move.after:,.6g})" if move.column else ""
        )
        return f"{old} moved by {move.distance:.1f} standard deviations{most}."
    return f"{old} {kind}." if kind == RESHAPED else f"{old} {kind} from {before} to {after} of the rows."


WORDS: dict[str, str | Callable[..., str]] = {
    "verbatim": "{0}",  # an error's message, or a sentence from an older file
    **column_remarks.WORDS,
    **file_remarks.WORDS,
    # The space, and the range of k.
    "space": _space,
    "given_distances": "the distances as given",
    "gower": "Gower distance, in which each column counts from 0 to 1",
    "k_rows": _TRIMMED + "there are only {1} rows.",
    "k_distinct_rows": _TRIMMED + "there are only {1} distinct rows.",
    "k_root": _TRIMMED + "by default k is at most the square root of the {1} rows.",
    # Tests against null models.
    "few_rows": "{0} rows are too few to tell clusters from chance; it takes {1}.",
    "few_draws": "{0} draws cannot give a p-value of {1:g}. Set n_null to {2} or more.",
    "borderline": "The p-value, {0:.2g}, is above {1:g}, but too near it to rule clusters out.",
    "little_power": "No clusters showed, but {0} rows can hide them; with this many columns it takes {1}.",
    "null_has_valleys": "The rows do fall into two camps, but columns that all follow one strong trait can "
    "do that too, and the data cannot show which it is.",
    "layout": "The columns are t-SNE or UMAP coordinates, which show clumps even for noise. Give the "
    "columns that the layout was made from.",
    "not_euclidean": "These distances are not Euclidean in up to {0} dimensions, so no valid null model can "
    "be drawn. Pass the columns that they came from, with their metric.",
    "sampled_draws": "The data and each draw are compared at {0:,} rows, a random sample.",
    "null_in_coordinates": "Null tests use coordinates that reproduce the distances" + _NOT_AS_SOFT,
    "null_in_components": "Null tests use the leading {0} principal components" + _NOT_AS_SOFT,
    "stand_in": "Labels made elsewhere are compared with what {0} reaches at their k on each draw.",
    # Why a candidate was recommended. The four after "weighed" are found only in saved sessions.
    "weighed": _weighed,
    "finest": "It is the finest partition in which every cluster is set off from its neighbours by a real "
    "thinning of the rows. Among partitions as fine, it parts the fewest rows from their nearest neighbours.",
    "mixture": "A mixture of bell-shaped clusters fits best with this many, and the rows thin out "
    "between them. No finer partition has a real thinning at every boundary.",
    "clearest": "No partition has a real thinning of the rows at every boundary. This one comes nearest, "
    "allowing a little for how evenly it divides the rows.",
    "fewest": "No partition in the range of k has a real thinning of the rows at every boundary, so there "
    "may be fewer clusters. This is the clearest of those with the fewest.",
    "compact": "Compact clusters were asked for. In this partition the rows are, on average, closest to "
    "their own cluster compared with the next.",
    "separated": "Separated clusters were asked for. This is the finest partition with a real gap around "
    "every cluster or, failing that, the one whose narrowest gap is widest.",
    "segments": "Segments were asked for. This division does best on the spread it explains, how well it "
    "survives resampling, how distinct its closest segments are and how well short rules describe them, with "
    "no tiny or twin segment if that can be had.",
    "only": "It is the only partition that can be recommended. Nothing was chosen.",
    "none": "No candidate divides most of the rows into clusters of some size. This one is shown for want "
    "of a better.",
    "most_reproducible": "No valley in the data is deeper than chance makes, so any partition only cuts up "
    "one group. This one is named because, of those with no group of mere outliers, it changes least under "
    "resampling.",
    # Profiles.
    "median_trait": _median_trait,
    "share_trait": "{0}: {1} in {2:.0%} of rows against {3:.0%}",
    "condition": _condition,
    "too_few_to_describe": "With fewer than {0} rows, a description would show single rows' values.",
    "no_other_rows": "It holds all or nearly all rows, so there is nothing to compare it with.",
    "no_columns": "There are no columns to describe it by.",
    "in_between": "It lies between the other rows, not above or below them.",
    "no_trait": "No single column is clearly higher or lower than in the other rows.",
    # Comparisons.
    "event": _event,
    "structure_appeared": "{0} clusters have appeared where none were found before.",
    "structure_vanished": "The {0} clusters have vanished: no clusters were found this time.",
    "unshared": _unshared,
    "rows_fell": "The number of rows fell from {0:,} to {1:,}.",
    "rows_rose": "The number of rows rose from {0:,} to {1:,}.",
    "compared_samples": "The runs were compared on random samples of up to {0:,} rows each.",
    "unsampled_clusters": "Clusters too small to be in those samples were left out: {0}.",
    "one_id_column": "Only one run has an id_column, so rows were not followed.",
    "unclear_ids": "{0:,} rows with a missing or repeated ID were not followed.",
    # Why a check was not made.
    "no_earlier_run": "There is no earlier run to compare with.",
    "not_run": "The {0} analysis has not run.",
    "not_computed": "{0} could not be computed for this division.",
    "several_supplied": "None of the {0} supplied labellings is recommended. Choose the one to check.",
    "compared_other_labels": "The comparison is not of the labels “{1}”. Choose them as the candidate.",
    "compared_other_candidate": "The comparison was made for another candidate. Compare again.",
}
