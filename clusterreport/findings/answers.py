"""Findings on the main questions: are there clusters, which partition captures them, and how surely."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from clusterreport._util.text import short
from clusterreport.analyses.verdict.verdict import is_overcut
from clusterreport.findings.finding import Finding, Status
from clusterreport.findings.headlines import structure_answer
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import count, listed, percent, quoted
from clusterreport.state import Results

_LOOKALIKE = "cluster-free data of the same size, spread and correlations"
_MOST_NAMED = 12
_OUTCOMES: dict[str, tuple[Status, str]] = {
    "same": ("note", "give exactly the division shown"),
    "captures": ("note", "capture real structure"),
    "cuts": ("caution", "fit better than chance, but cut through a dense stretch of rows"),
    "misses": ("caution", "are not shown to capture the data's clusters"),
    "nothing": ("caution", "are a convenience too, as no clusters were found"),
    "untested": ("not_checked", "could not be set against chance"),
}


def structure(results: Results) -> Finding:
    test = results.verdict or results.structure
    if test is None:
        return Finding(
            "structure",
            "not_checked",
            "Whether the data has clusters has not been checked yet.",
            next_step="Run the session.",
        )
    if test.has_structure is None:
        return Finding(
            "structure",
            "not_checked",
            structure_answer(test),
            f"{test.withheld} Any data can be divided, so the groups shown are no proof of clusters.",
            "Treat the groups as unconfirmed until they hold up on new data.",
            None if isnan(test.p_value) else test.p_value,
        )
    if test.has_structure:
        return Finding(
            "structure",
            "passed",
            structure_answer(test),
            f"Dense groups of rows are parted by sparse valleys, deeper than those in {_LOOKALIKE}.",
            number=test.p_value,
        )
    return Finding(
        "structure",
        "failed",
        structure_answer(test),
        f"The sparse stretches between rows are not clearly deeper than those in {_LOOKALIKE}.",
        "Do not present the groups as natural types.",
        test.p_value,
    )


def support(subject: Subject) -> Iterator[Finding]:
    """That the data has clusters does not mean that these labels are they."""
    if not subject.has_structure:
        return
    p_value = subject.value(subject.results.verdict, "support_p_value")
    given = "" if p_value is None else f" (p = {p_value:.2g})"
    these = (
        f"The labels {quoted(subject.candidate.name)}" if subject.is_supplied else f"These {subject.parts}"
    )
    if is_overcut(subject.doubts):
        statement = f"{these} fit the data better than chance{given}."
        yield Finding("support", "note", statement, "That does not make every boundary real.", number=p_value)
        return
    if subject.is_supported:
        yield Finding(
            "support",
            "passed",
            f"{these} capture real structure{given}.",
            "They fit the data better than clustering fits data without clusters.",
            number=p_value,
        )
        return
    if p_value is None:
        yield Finding(
            "support",
            "not_checked",
            f"{these} could not be set against chance.",
            "Their fit could not be scored, so they may or may not be the data's clusters.",
        )
        return
    was_searched = any(candidate.algorithm for candidate in subject.candidates)
    yield Finding(
        "support",
        "failed",
        f"{these} are not shown to capture the data's clusters{given}.",
        "They fit no better than a division of data without clusters can.",
        "Compare other candidates, or try other columns or numbers of clusters."
        if was_searched
        else "Let the built-in algorithms look for the clusters: run again without the supplied labels.",
        p_value,
    )


def gap_inside(subject: Subject) -> Iterator[Finding]:
    if subject.has_structure and "gap_inside" in subject.doubts:
        yield Finding(
            "gap_inside",
            "caution",
            f"At least one {subject.noun} has a clear gap running through it.",
            "It holds two or more groups that stand well apart.",
            "Check whether more clusters would serve.",
        )


def weight_of_evidence(subject: Subject) -> Iterator[Finding]:
    chance = subject.value(subject.results.verdict, "chance")
    if subject.is_supported and chance is not None and {"unlikely", "mixed_evidence"} & set(subject.doubts):
        strength = "weak" if "unlikely" in subject.doubts else "mixed"
        yield Finding(
            "mixed_evidence",
            "caution",
            f"The evidence for exactly these {subject.parts} is {strength}.",
            "Many rows may belong elsewhere, or another number of groups may be truer.",
            number=chance,
        )


def levels(subject: Subject) -> Iterator[Finding]:
    verdict = subject.results.verdict
    if verdict is not None and subject.is_supported and len(verdict.levels) > 1:
        ks = [str(subject.candidates[name].k) for name in verdict.levels]
        favoured = subject.candidates[verdict.best].k
        yield Finding(
            "levels",
            "note",
            f"The clusters lie within each other, at levels of {listed(ks, len(ks))} clusters.",
            f"The evidence favours {favoured}. The others have real boundaries too.",
            number=len(ks),
        )


def override(subject: Subject) -> Iterator[Finding]:
    verdict, chosen = subject.results.verdict, subject.results.choices.candidate
    if verdict is None or subject.is_recommended:
        return
    best = subject.candidates[verdict.best]
    if subject.candidate.merged_from:
        source = subject.candidates[subject.candidate.merged_from[0]]
        is_worse = subject.has_structure and "outweighed" in subject.doubts
        yield Finding(
            "override",
            "caution" if is_worse else "note",
            f"The analyst merged {count(source.k, 'group')} into {subject.candidate.k}, wherever no real "
            "boundary parted them.",
            f"The evidence favours the recommendation, a division into {best.k}." if is_worse else "",
            detail=f"Merged: {short(source.name)}. Recommended: {short(best.name)}.",
        )
        return
    recommended, shown = (f"a division into {count(one.k, 'group')}" for one in (best, subject.candidate))
    if subject.is_supplied:
        shown = f"the labels {quoted(subject.candidate.name)}"
    elif best.k == subject.candidate.k:
        shown = "another with as many"
    if chosen is not None and subject.is_same_as(chosen):
        statement = f"The analyst overrode the recommendation, {recommended}, and chose {shown}."
    else:
        statement = f"This is not the recommendation, {recommended}, but {shown}."
    status: Status = "caution"
    is_runner_up = any(map(subject.is_same_as, verdict.runners_up))
    if not is_runner_up and "outweighed" not in subject.doubts:
        status, meaning = "note", "The two differ in only a few rows."
    elif not is_runner_up:
        meaning = (
            "The recommendation is more useful."
            if subject.kind
            else "The evidence favours the recommendation."
        )
    elif subject.has_structure and "outweighed" in subject.doubts and not subject.kind:
        meaning = "It is a runner-up, but only in the recommendation is every boundary shown to be real."
    else:
        status, meaning = "note", "It is one of the runners-up, which are about as good."
    detail = f"Shown: {short(subject.candidate.name)}. Recommended: {short(best.name)}."
    yield Finding("override", status, statement, meaning, detail=detail)


def win_rate(subject: Subject) -> Iterator[Finding]:
    stability = subject.results.stability
    wins = subject.value(stability, "wins")
    if stability is None or wins is None or not subject.has_structure or not subject.had_contest:
        return
    this = "This division" if subject.is_recommended else "This division, or one much like it,"
    statement = f"{this} came out best in {percent(wins)} of {stability.n_resamples} resamples of the rows."
    if "unsettled" not in subject.doubts:
        yield Finding("win_rate", "passed", statement, "The choice does not hang on a few rows.", number=wins)
    else:
        meaning = "Slightly different data could lead to another choice."
        yield Finding("win_rate", "caution", statement, meaning, number=wins)


def runners_up(subject: Subject) -> Iterator[Finding]:
    verdict = subject.results.verdict
    if verdict is None or not (verdict.runners_up and subject.is_supported and subject.is_recommended):
        return
    by_k: dict[int, str] = {}
    for name in verdict.runners_up:
        by_k.setdefault(subject.candidates[name].k, name)
    others = {str(k): short(name) for k, name in by_k.items() if k != subject.candidate.k}
    if others:
        yield Finding(
            "runners_up",
            "note",
            f"Another number of clusters is about as good: {listed(others, 3)}.",
            "The data can be read at more than one level of detail.",
            "Look at the runners-up, and keep the level of detail that suits your purpose.",
            len(verdict.runners_up),
            detail=f"See {listed(others.values(), 3)}.",
        )
    else:
        statement = f"About as good, with as many clusters: {listed(map(short, verdict.runners_up))}."
        yield Finding("runners_up", "note", statement, number=len(verdict.runners_up), technical=True)


def agreement(subject: Subject) -> Iterator[Finding]:
    if others := subject.candidates.agreeing(subject.candidate.name):
        yield Finding(
            "identical",
            "note",
            f"Exactly the same partition came from {listed(map(short, others), 8)}.",
            "Identical partitions are listed once.",
            number=len(others),
            technical=True,
        )


def range_edge(subject: Subject) -> Iterator[Finding]:
    ks, k = subject.candidates.k_range, subject.candidate.asked_k
    if subject.has_structure is False or "range_edge" not in subject.doubts:
        return
    top = subject.candidates.searched_to or ks[-1]
    beyond = [side for side, is_open in (("fewer", k == ks[0] > 2), ("more", k == top)) if is_open]
    tried = f"{ks[0]} to {top}" if len(ks) > 1 else f"only {k}"
    yield Finding(
        "range_edge",
        "caution",
        f"The best number of clusters, {k}, lies at the edge of the range tried ({tried}).",
        f"The data may hold {' or '.join(beyond)}.",
        f"Run again with a range of k that allows {' and '.join(beyond)} than {k} clusters.",
        k,
    )


def supplied(subject: Subject) -> Iterator[Finding]:
    """Whoever brings labels wants to hear how they fared, whichever candidate is reported."""
    verdict = subject.results.verdict
    others = [
        Subject(subject.results, subject.candidates, candidate)
        for candidate in subject.candidates
        if candidate.is_supplied and candidate.name != subject.candidate.name
    ]
    if verdict is None or not others:
        return
    names: dict[str, list[str]] = {outcome: [] for outcome in _OUTCOMES}
    for other in others:
        outcome = "same" if subject.is_same_as(other.candidate.name) else _outcome(other)
        names[outcome].append(quoted(other.candidate.name))
    told = [(*_OUTCOMES[outcome], own) for outcome, own in names.items() if own]
    winners = [quoted(other.candidate.name) for other in others if other.is_recommended]
    if winners:
        meaning = f"The labels {winners[0]} are the recommended division."
    else:
        subject_of = "They were not" if len(others) == 1 else "None of them was"
        meaning = f"{subject_of} the division recommended."
    statuses = [status for status, _, _ in told]
    yield Finding(
        "supplied",
        "caution" if "caution" in statuses else statuses[-1],
        " ".join(f"The supplied labels {listed(own, _MOST_NAMED)} {words}." for _, words, own in told),
        meaning,
        number=len(others),
        detail="" if winners else f"That is {short(verdict.best)}.",
    )


def supplied_lines(shown: Subject) -> Iterator[str]:
    """A line on each supplied partition, the reported one included, for the command line."""
    for candidate in shown.candidates:
        if candidate.is_supplied:
            _, words = _OUTCOMES[_outcome(replace(shown, candidate=candidate))]
            is_shown = shown.is_same_as(candidate.name)
            instead = "" if is_shown else f" The report is on {shown.candidate.name} instead."
            yield f"The labels {quoted(candidate.name)} {words}.{instead}"


def _outcome(other: Subject) -> str:
    if other.has_structure is False:
        return "nothing"
    if other.is_supported:
        return "cuts" if is_overcut(other.doubts) else "captures"
    is_tested = other.has_structure and other.value(other.results.verdict, "support_p_value") is not None
    return "misses" if is_tested else "untested"


def ineligible(subject: Subject) -> Iterator[Finding]:
    names = [one.name for one in subject.candidates.distinct if one.name in subject.ineligible]
    if not names or not subject.has_rivals:
        return
    meaning = "Such a candidate only parts outliers from the rest, or does not divide most of the rows."
    stability = subject.results.stability
    own = subject.value(stability, "stability")
    if subject.roles.get(subject.candidate.name) == "most reproducible" and stability and own is not None:
        scores = stability.table.loc[names, "stability"]
        if scores.max() > own:
            meaning += (
                f" That is why {short(scores.idxmax())} is not called the most reproducible, although its "
                f"stability is {scores.max():.2f} against {own:.2f}."
            )
    yield Finding(
        "ineligible",
        "note",
        f"{count(len(names), 'candidate is', 'candidates are')} not eligible: {listed(map(short, names))}.",
        meaning,
        number=len(names),
        technical=True,
    )
