"""Findings on the clusters of one partition."""

from collections.abc import Iterator

import numpy as np

from clusterreport.analyses.soft.bands import BAND_LIMITS
from clusterreport.analyses.stability.resampling import STABLE
from clusterreport.findings.finding import Finding, Status
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import count, percent, quoted, sentence
from clusterreport.indices.scoring import MIN_COVERAGE

_NOTABLE_NOISE = 0.1
_BAND_MEANINGS = {
    "none": "no substantial structure",
    "weak": "weak structure, which could be artificial",
    "reasonable": "reasonable structure",
    "strong": "strong structure",
}
# The adjusted Rand index from which each word applies.
_MATCHES = {"closely": 0.8, "in part": 0.4, "only loosely": 0.1, "hardly better than chance": -np.inf}


def silhouette(subject: Subject) -> Iterator[Finding]:
    soft = subject.results.soft
    if soft is None:
        return
    width, band = (subject.value(soft, column, "overview") for column in ("silhouette", "band"))
    if width is None:
        why = soft.reasons.get(subject.candidate.name, {}).get("silhouette", "it is not defined")
        statement = sentence(f"The Silhouette width was not computed: {why}")
        yield Finding("silhouette", "not_checked", statement, technical=True)
        return
    is_fair = width > BAND_LIMITS[1]
    status: Status = "caution" if not is_fair else "passed" if subject.is_supported else "note"
    yield Finding(
        "silhouette",
        status,
        f"The mean Silhouette width is {width:.2f}, in the band “{band}”.",
        f"Kaufman and Rousseeuw read this as {_BAND_MEANINGS[band]}. The width favours round, compact "
        "clusters, and is low for real ones of other shapes."
        if subject.is_supported
        else "The bands are Kaufman and Rousseeuw's. A cut through one cloud can reach such a width too.",
        number=width,
        technical=True,
    )
    if subject.is_supported and not is_fair:
        closer = f"about {width:.0%}" if width >= 0.01 else "no"
        yield Finding(
            "compactness",
            "caution" if width <= BAND_LIMITS[0] else "note",
            "The clusters are loose, close together or irregular in shape, not tight and far apart.",
            f"On average a row is {closer} closer to its own cluster than to the next.",
            number=width,
        )


def stability(subject: Subject) -> Iterator[Finding]:
    result, noun = subject.results.stability, subject.noun
    if result is None:
        return
    jaccards = subject.per_cluster(result, "jaccard")
    if not jaccards or len(jaccards) < subject.candidate.k:
        why = result.failures.get(subject.candidate.name, "")
        statement = f"Whether every {noun} survives resampling could not be checked."
        yield Finding("stability", "not_checked", statement, why and sentence(why))
        return
    weakest = min(jaccards.values())
    shaky = sorted((code for code in jaccards if jaccards[code] < STABLE), key=jaccards.__getitem__)
    is_one_mass = subject.has_structure is False and not subject.kind
    if not shaky:
        yield Finding(
            "stability",
            "passed" if subject.is_supported else "note",
            f"Every {noun} reappears when the rows are resampled. The weakest overlap is {percent(weakest)}.",
            "" if subject.is_supported else "That makes the division repeatable. It does not make it real.",
            "If you need a division, use this one or plain cut-offs." if is_one_mass else "",
            weakest,
        )
        return
    names = subject.cited(shaky)
    verb = "fails" if len(shaky) == 1 else "fail"
    yield Finding(
        "stability",
        "caution",
        f"{subject.some(len(shaky))} {verb} to reappear reliably under resampling: {names}.",
        f"The weakest overlap is {percent(weakest)}; a stable {noun} reaches {percent(STABLE)}.",
        "If you need a division, use plain cut-offs: this one changes from sample to sample."
        if is_one_mass
        else f"Base no decision on an unstable {noun} alone.",
        weakest,
    )


def outlier_clusters(subject: Subject) -> Iterator[Finding]:
    sizes = subject.candidate.sizes
    tiny = np.flatnonzero(subject.candidates.tiny(subject.candidate))
    if not len(tiny):
        return
    held = int(sizes[tiny].sum())
    yield Finding(
        "outlier_clusters",
        "failed" if len(sizes) - len(tiny) < 2 else "caution",
        f"{subject.some(len(tiny))} {'holds' if len(tiny) == 1 else 'hold'} only "
        f"{count(held, 'row')}: {subject.cited(tiny)}.",
        "This division only peels outliers off one mass of rows."
        if len(sizes) - len(tiny) == 1
        else "So few rows may be outliers, or errors in the data.",
        "Check those rows for errors.",
        held,
    )


def coverage(subject: Subject) -> Iterator[Finding]:
    candidate = subject.candidate
    left = len(candidate.labels) - int(candidate.sizes.sum())
    if not left:
        return
    share = 1 - candidate.coverage
    is_notable = share >= _NOTABLE_NOISE
    yield Finding(
        "coverage",
        "failed" if candidate.coverage <= MIN_COVERAGE else "caution" if is_notable else "note",
        f"{count(left, 'row')} ({percent(share)}) {'is' if left == 1 else 'are'} in no {subject.noun}.",
        "They are labelled as noise, and the quality figures describe only the rest.",
        "Decide how to handle the rows that are labelled as noise." if is_notable else "",
        candidate.coverage,
    )


def truth(subject: Subject) -> Iterator[Finding]:
    results = subject.results
    score = subject.value(results.soft, "adjusted_rand", "external")
    if score is None or results.dataset.truth is None:
        return
    match = next(word for word, low in _MATCHES.items() if score >= low)
    classes = count(len(results.dataset.truth.names), "known class", "known classes")
    yield Finding(
        "truth",
        "note",
        f"The {subject.parts} match the {classes} in {quoted(results.dataset.notes.truth)} {match}.",
        f"Agreement is {score:.2f}, where chance is 0 and identical is 1. They did not guide the choice.",
        number=score,
    )
