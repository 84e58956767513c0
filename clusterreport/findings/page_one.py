"""Page one: the findings that a reader must not miss, as answers to plain questions."""

from dataclasses import dataclass
from math import ceil

from clusterreport.analyses.stability.resampling import STABLE, jaccard_band
from clusterreport.analyses.verdict.verdict import is_overcut
from clusterreport.checks import judge
from clusterreport.findings.checks import check_findings
from clusterreport.findings.collect import findings
from clusterreport.findings.finding import Finding, Status
from clusterreport.findings.segments import OFFER
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import percent, quoted
from clusterreport.state import Results

_MOST_CAVEATS = 5
_MOST_STEPS = 3
_ANSWERED_ABOVE = ("structure", "support", "win_rate", "change", "segment_kind", "value")
_FIRST = ("override", "supplied")
_NEVER_CUT = (
    *_FIRST,
    "weights",
    "value_change",
    "segment_usability",
    "boundaries",
    "too_few_rows",
    "resolutions",
    "reading",
    "rows_set_aside",
    "imputed",
    "gaps_bridged",
    "gap_codes",
    "columns_in_doubt",
    "columns_unusable",
    "noise_label",
    "zero_rows",
    "range_trimmed",
    "truth",
)
_SURENESS_STATUS: dict[str, Status] = {"high": "passed", "moderate": "caution", "low": "failed"}
_URGENCY = ("failed", "caution", "not_checked", "note")


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str  # a word or two
    detail: str
    status: Status


@dataclass(frozen=True)
class Overview:
    headline: str
    explanation: str
    status: Status
    noun: str  # "cluster" where the evidence backs the partition, else "group"
    answers: tuple[Answer, ...]  # are there clusters, how many, how sure; none before there is a verdict
    caveats: tuple[Finding, ...]
    more_caveats: int  # that there was no room for
    next_steps: tuple[str, ...]
    change: Finding | None = None  # since the previous run, if there is one
    checks: tuple[Finding, ...] = ()  # they judge the selected candidate, so another has none
    sureness: str | None = None  # of the clusters, if the data has any
    kind: str | None = None  # of the segments, if those were asked for
    values: tuple[Finding, ...] = ()  # per value column, who stands out

    @property
    def in_short(self) -> str:
        """The verdict, for a badge."""
        if self.kind:
            return f"{self.kind.capitalize()} segments"
        if self.sureness:
            return f"Clusters, {self.sureness} sureness"
        return "No clusters" if self.status == "failed" else "Cannot tell" if self.answers else "No answer"


def overview(results: Results, candidate: str | None = None) -> Overview:
    found, subject = findings(results, candidate), Subject.of(results, candidate)
    by_code, structure = {finding.code: finding for finding in found}, found[0]
    caveats, more = _caveats(found)
    if subject is None or results.verdict is None:
        steps = ("Run the session to get a verdict.",)
        return Overview(
            structure.statement, structure.meaning, structure.status, "group", (), caveats, more, steps
        )
    if kind := by_code.get("segment_kind"):
        headline, explanation, status = kind.statement, kind.meaning, kind.status
        answers = _how_many_segments(subject), _whether(subject, structure), _how_reproducible(subject)
    else:
        headline, explanation = _lead(subject, by_code)
        is_doubtful = subject.has_structure and (subject.noun == "group" or subject.sureness != "high")
        status = "caution" if is_doubtful else structure.status
        answers = _whether(subject, structure), _how_many(subject), _how_sure(subject, by_code)
    return Overview(
        headline,
        explanation,
        status,
        subject.noun,
        answers,
        caveats,
        more,
        _next_steps(subject, found),
        by_code.get("change"),
        check_findings(judge(results)) if subject.candidate is results.selected else (),
        subject.sureness,
        subject.kind,
        tuple(finding for finding in found if finding.code == "value"),
    )


def _lead(subject: Subject, by_code: dict[str, Finding]) -> tuple[str, str]:
    structure, name = by_code["structure"], subject.candidate.name
    if subject.has_structure is None:
        return structure.statement, structure.meaning
    if subject.candidate.k < 2:
        found = "The data has clusters" if subject.has_structure else "No clusters were found"
        return f"{found}, and {quoted(name)} does not divide the rows.", structure.meaning
    if not subject.has_structure:
        division = (
            f"The labels {quoted(name)} divide the rows into {subject.parts}, but that is"
            if subject.is_supplied
            else f"The division into {subject.parts} shown here is"
        )
        return "No clusters were found.", f"{structure.meaning} {division} a convenience, not a discovery."
    these = "these labels" if subject.is_supplied else f"these {subject.parts}"
    probably = "" if subject.sureness == "high" else " probably"
    if not subject.is_supported:
        headline = f"The data has clusters, but {these} are not shown to capture them."
    elif is_overcut(subject.doubts):
        groups = "the groups in these labels" if subject.is_supplied else these
        headline = f"The data has clusters, but {groups} are not all distinct."
    elif "outweighed" in subject.doubts:
        headline = "The data has clusters, but the evidence favours another division."
        return headline, f"{structure.meaning} {these.capitalize()} fit better than chance, but not best."
    elif subject.sureness == "low":
        doubt = f"{these.capitalize()} fit better than chance, but should not be relied on."
        return f"The data has clusters, but {these} are uncertain.", f"{structure.meaning} {doubt}"
    elif subject.is_supplied or not subject.is_recommended:
        headline = f"The data has clusters, and {these}{probably} reflect them."
    elif "unsettled" in subject.doubts:
        return (
            f"The data has clusters, and {subject.candidate.k} is the best guess at how many.",
            structure.meaning,
        )
    else:
        return f"The data{probably} falls into {subject.parts}.", structure.meaning
    return headline, f"{structure.meaning} {by_code['support'].statement}"


def _whether(subject: Subject, structure: Finding) -> Answer:
    question = "Are there clusters?"
    if structure.number is None:
        return Answer(question, "Not checked", "The test cannot be made as things stand.", "not_checked")
    if subject.has_structure is None:
        detail = f"Data without clusters looks this clustered in about {percent(structure.number)} of trials."
        return Answer(question, "Cannot tell", detail, "not_checked")
    # A Monte Carlo p-value counts the data among the trials, so it is an upper bound.
    bound = ceil(round(100 * structure.number, 9)) / 100 if structure.number > 0.01 else structure.number
    share = f"at most {percent(bound)}" if subject.has_structure else f"about {percent(structure.number)}"
    detail = f"Data without clusters looks this clustered in {share} of trials."
    if subject.kind and subject.sureness:
        detail += f" Sureness that the segments are those clusters: {subject.sureness}."
    return Answer(question, "Yes" if subject.has_structure else "None found", detail, structure.status)


def _how_many(subject: Subject) -> Answer:
    question, k = "How many?", subject.candidate.k
    compared = len(subject.candidates.competitors)
    if subject.has_structure is False:
        which = ""
        if subject.is_recommended and compared > 1:
            is_among_usable = subject.ineligible and subject.candidate.name not in subject.ineligible
            which = f": the most reproducible {'usable division' if is_among_usable else 'division tried'}"
        return Answer(question, "One mass", f"The {subject.parts} shown are a convenience{which}.", "note")
    if not subject.is_recommended:
        detail = "This division is shown in place of the recommendation."
    elif compared > 1:
        detail = f"This is the best of {compared:,} ways to divide the rows."
    else:
        detail = "No other way to divide the rows was examined."
    return Answer(question, str(k) if subject.noun == "cluster" else f"{k}, unconfirmed", detail, "note")


def _how_many_segments(subject: Subject) -> Answer:
    counts = sorted({one.k for one in subject.candidates})
    detail = "This division is shown in place of the recommendation."
    if subject.is_recommended and subject.had_contest:
        sizes = f" into {counts[0]} to {counts[-1]} segments" if len(counts) > 1 else ""
        compared = len(subject.candidates.competitors)
        detail = f"This is the most useful of {compared:,} ways to divide the rows{sizes}."
    elif subject.is_recommended:
        detail = "No other way to divide the rows was examined."
    return Answer("How many segments?", str(subject.candidate.k), detail, "note")


def _how_reproducible(subject: Subject) -> Answer:
    question, weakest = "How reproducible?", subject.value(subject.results.stability, "weakest_jaccard")
    if weakest is None:
        return Answer(question, "Not checked", "The division was not tried on resampled rows.", "not_checked")
    detail = f"Found again on resampled rows, the weakest segment overlaps itself by {percent(weakest)}."
    if weakest < STABLE:
        return Answer(question, "Not fully", f"{detail} A stable one reaches {percent(STABLE)}.", "caution")
    return Answer(question, jaccard_band(weakest).capitalize(), detail, "passed")


def _how_sure(subject: Subject, by_code: dict[str, Finding]) -> Answer:
    question = "How sure is that?"
    if subject.has_structure is None:
        if by_code["structure"].number is not None:
            return Answer(question, "Low", "The groups may be real, or may be chance.", "not_checked")
        return Answer(question, "Not checked", "The groups were not set against chance.", "not_checked")
    if not subject.has_structure:
        detail = "Clusters that overlap, are tiny or show only in yes/no columns can escape the test."
        return Answer(question, "Not a proof", detail, "note")
    wins = by_code.get("win_rate")
    if not subject.is_supported:
        detail = by_code["support"].meaning
    elif "not_resampled" in subject.doubts:
        detail = "The division was not tried on resampled rows."
    else:
        # The verdict knows this before the whole resampling is there.
        is_stable = {"unstable", "dissolves"}.isdisjoint(subject.doubts)
        detail = f"{'Every' if is_stable else 'Not every'} {subject.noun} survives resampling."
        if wins is not None and wins.number is not None:
            detail += f" This division wins in {percent(wins.number)} of resamples."
    sureness = subject.sureness or "low"
    return Answer(question, sureness.capitalize(), detail, _SURENESS_STATUS[sureness])


def _caveats(found: list[Finding]) -> tuple[tuple[Finding, ...], int]:
    plain = [
        one
        for one in found
        if not one.technical and one.status != "passed" and one.code not in _ANSWERED_ABOVE
    ]
    plain.sort(key=lambda one: (one.code not in _FIRST, one.code != "override", _URGENCY.index(one.status)))
    optional = [one for one in plain if one.code not in _NEVER_CUT]
    cut = optional[max(2, _MOST_CAVEATS - len(plain) + len(optional)) :]
    return tuple(one for one in plain if one not in cut), len(cut)


def _next_steps(subject: Subject, found: list[Finding]) -> tuple[str, ...]:
    steps = list(dict.fromkeys(finding.next_step for finding in found if finding.next_step))
    naming = "" if subject.is_named else ", and name them"
    asking = f"Ask someone who knows the subject whether the {subject.noun}s make sense{naming}."
    if subject.kind:
        steps.append(asking)
        if not subject.results.dataset.table.columns.intersection(
            subject.results.dataset.notes.features
        ).empty:
            steps.append("To assign new rows, export the segments' rules as SQL.")
    elif subject.is_supported:
        steps.append(asking)
        if subject.results.comparison is None and subject.results.trend is None:
            steps.append(f"Repeat the analysis on new data to see whether the {subject.noun}s hold.")
    elif subject.has_structure is False:
        steps.insert(1, OFFER)
        steps.append("If you expected clusters, try fewer and more telling columns, or more rows.")
    return tuple(steps[:_MOST_STEPS])
