"""A card per cluster: what it is, and how far it can be trusted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clusterreport._util.text import short
from clusterreport.analyses.boundaries.pair import NOT_REAL, UNTOLD
from clusterreport.analyses.profiles.result import ClusterProfile, Rule, Trait
from clusterreport.analyses.segments.usefulness import NATURAL
from clusterreport.analyses.soft.bands import BAND_LIMITS
from clusterreport.analyses.stability.resampling import STABLE, jaccard_band
from clusterreport.data.weights import shares_of
from clusterreport.findings.finding import Status
from clusterreport.findings.segments import ValueCell, value_cells
from clusterreport.findings.subject import Subject
from clusterreport.findings.wording import brief_forms, cluster_title, percent, with_short_names
from clusterreport.state import Results


@dataclass(frozen=True)
class Grade:
    word: str
    number: float | None
    status: Status


@dataclass(frozen=True)
class Card:
    code: int
    label: str  # what `labels()` shows
    name: str
    brief_name: str  # where room is short
    slot: int  # of the palette
    size: int
    share: float  # of the analysed rows, by weight
    traits: tuple[Trait, ...]
    conditions: tuple[str, ...]  # of its rule, if it has one
    brief_trait: str
    brief_rule: str
    rule_accuracy: str
    note: str
    silhouette: Grade
    stability: Grade
    words: tuple[str, ...] = ()  # that tell its texts apart
    boundary: Grade | None = None  # whether it is distinct; None where there is nothing to say
    doubt: str = ""  # the clusters from which it is not
    marks: tuple[str, ...] = ()  # its leading traits, in brief
    worth: tuple[ValueCell, ...] = ()  # per value column

    @property
    def title(self) -> str:
        return cluster_title(self.label, self.name)

    @property
    def brief_title(self) -> str:
        return cluster_title(short(self.label), self.brief_name)


_MOST_MARKS = 2
_UNCHECKED = Grade("not checked", None, "not_checked")


def cards(results: Results, candidate: str | None = None) -> list[Card]:
    subject = Subject.of(results, candidate)
    if subject is None:
        return []
    chosen, profiles = subject.candidate, results.profiles.get(subject.candidate.name)
    widths, bands = (subject.per_cluster(results.soft, column) for column in ("silhouette", "band"))
    jaccards, slots = subject.per_cluster(results.stability, "jaccard"), results.colours(chosen)
    good: Status = "passed" if subject.is_supported else "note"
    shares, segments = shares_of(chosen.labels, results.dataset.weights), results.of("segments", chosen.name)
    # No one expects a real boundary between segments that are said to be a practical division.
    tells_boundaries = subject.kind in (None, NATURAL)
    loose: Status = "caution" if tells_boundaries else "note"
    made, forms = [], brief_forms(_names_in(profiles.clusters if profiles else ()))
    for code, is_tiny in enumerate(subject.candidates.tiny(chosen)):
        profile = profiles.clusters[code] if profiles else None
        traits, rule = (profile.traits, profile.rule) if profile else ((), None)
        note = profile.note if profile else results.skipped.get("profiles", "Not described yet.")
        marks = [with_short_names(one.text, forms, one.column, one.level) for one in traits[:_MOST_MARKS]]
        silhouette = stability = _UNCHECKED
        if (width := widths.get(code)) is not None:
            silhouette = Grade(bands[code], width, good if width > BAND_LIMITS[1] else loose)
        if (jaccard := jaccards.get(code)) is not None:
            stability = Grade(
                jaccard_band(jaccard),
                jaccard,
                ("passed" if subject.kind else good) if jaccard >= STABLE else "caution",
            )
        made.append(
            Card(
                code=code,
                label=str(chosen.values[code]),
                name=subject.names[code],
                brief_name=subject.brief_names[code],
                slot=slots[code],
                size=int(chosen.sizes[code]),
                share=float(shares[code]),
                traits=traits,
                conditions=tuple(condition.text for condition in rule.conditions) if rule else (),
                brief_trait="".join(marks[:1]),
                brief_rule=_brief(rule, forms) if rule else "",
                rule_accuracy=_accuracy(rule, subject.noun) if rule else "",
                note=f"{note} So few rows may be outliers.".strip() if is_tiny else note,
                silhouette=silhouette,
                stability=stability,
                words=profile.words if profile else (),
                boundary=_boundary(subject, code) if tells_boundaries else None,
                doubt=_doubt(subject, code) if tells_boundaries else "",
                marks=tuple(marks),
                worth=tuple(value_cells(segments, code)) if segments else (),
            )
        )
    return made


def _boundary(subject: Subject, code: int) -> Grade | None:
    if subject.boundaries is None:
        return None
    own = subject.boundaries.clusters.iloc[code]
    if own["answer"] == NOT_REAL:
        return Grade(f"merge with {short(own['merge_with'], 16)}", None, "caution")
    if own["answer"] == UNTOLD:
        return Grade("too few rows", None, "not_checked")
    return Grade("distinct", None, "passed" if subject.is_supported else "note")


def _doubt(subject: Subject, code: int) -> str:
    if (tested := subject.boundaries) is None:
        return ""
    cuts = tested.pairs[(tested.table["answer"] == NOT_REAL) & (tested.pairs == code).any(axis=1)]
    return f"No real boundary parts it from {subject.cited(cuts[cuts != code], 4)}." if len(cuts) else ""


def _names_in(profiles: Iterable[ClusterProfile]) -> Iterator[object]:
    for profile in profiles:
        for trait in profile.traits:
            yield from (trait.column, trait.level)
        for condition in profile.rule.conditions if profile.rule else ():
            yield from (condition.column, condition.value)


def _brief(rule: Rule, forms: dict[str, str]) -> str:
    return " and ".join(with_short_names(one.text, forms, one.column, one.value) for one in rule.conditions)


def _accuracy(rule: Rule, noun: str) -> str:
    return (
        f"It finds {percent(rule.recall)} of this {noun}, and {percent(rule.precision)} of the rows "
        "that it picks belong here."
    )
