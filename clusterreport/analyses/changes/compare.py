"""Compare a run with a previous one. Names and colours of its clusters carry over."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from clusterreport import limits
from clusterreport._util.tasks import generator
from clusterreport.analyses.changes import two_samples
from clusterreport.analyses.changes.kinds import ChangeTests
from clusterreport.analyses.changes.matching import NEW, OLD, Family, Overlay, migration
from clusterreport.analyses.changes.pool import Pool, pool
from clusterreport.analyses.changes.result import APPEARED, VANISHED, Comparison, Group, Side
from clusterreport.analyses.changes.values import value_changes
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.data.dataset import Dataset
from clusterreport.errors import NotApplicable
from clusterreport.indices.agreement import adjusted_rand
from clusterreport.remarks import Remark


@dataclass(frozen=True, eq=False)
class Run:
    """What comparisons and trends need of a session that has a verdict."""

    dataset: Dataset
    candidates: Candidates
    side: Side
    given_names: dict[int, str]  # the analyst's, by code
    figures: dict[str, float]  # for the trend: p_value, silhouette, weakest_jaccard
    comparison: Comparison | None  # with the run before it
    seed: int
    alpha: float

    @property
    def selected(self) -> Candidate:
        return self.candidates[self.side.candidate]


def compare(previous: Run, current: Run) -> Comparison:
    seed, alpha = current.seed, current.alpha
    old, new = previous.selected, current.selected
    rows = pool(previous.dataset, current.dataset, seed)
    own = rows.labels(old.labels, new.labels)
    for partition, side in ((old, ~rows.is_new), (new, rows.is_new)):
        if partition.k > limits.MAX_K or own[side].max() < 0:
            raise NotApplicable(
                f"{partition.name} has {partition.k:,} clusters that hold {partition.coverage:.0%} of the "
                f"rows. A comparison needs 1 to {limits.MAX_K}: choose another candidate."
            )
    rng = generator(seed, "comparison")
    statistics = two_samples.regions(rows.space.coordinates, rng)
    statistics.append(two_samples.neighbourhood(rows.space.neighbours[0][:, : two_samples.NEIGHBOURS]))
    p_value = two_samples.differ(statistics, rows.is_new, alpha, rng)

    overlay, sides = Overlay.of(rows.space, rows.is_new, own), (previous.side, current.side)
    families, structure = overlay.families((old.k, new.k)), None
    groups = [Group(tuple(family.codes[OLD]), tuple(family.codes[NEW])) for family in families]
    examiner = ChangeTests(rows, overlay, families, alpha, rng)
    if p_value <= alpha:
        structure, groups = _changes(examiner, *sides)
    moves, id_notes = migration((previous.dataset, current.dataset), (old, new))
    found = Comparison(
        *sides,
        p_value,
        alpha,
        overlay.agreement,
        tuple(groups),
        structure,
        *_closest(current, rows, overlay),
        moves,
        rows.unshared,
        (*_sampling_notes(sides, families), *id_notes),
        inherited={},
    )
    if found.changed and not found.follows_clusters:
        found = replace(found, shift=examiner.shift())
    of_values = value_changes(found, (previous.dataset, current.dataset), rows, overlay)
    return _carried_over(replace(found, value_changes=tuple(of_values)), previous)


def _carried_over(comparison: Comparison, previous: Run) -> Comparison:
    """Descriptive names are not carried: they state facts about their own run."""
    pairs, before = comparison.pairs, previous.side.colours
    unused = (slot for slot in count() if slot not in before)
    codes = range(len(comparison.current.sizes))
    colours = [before[pairs[code]] if code in pairs else next(unused) for code in codes]
    names = {code: previous.given_names[old] for code, old in pairs.items() if old in previous.given_names}
    return replace(comparison.named(comparison.current.names, colours), inherited=names)


def _changes(examiner: ChangeTests, previous: Side, current: Side) -> tuple[str | None, list[Group]]:
    verdicts = (previous.has_structure, current.has_structure)
    # A verdict near its threshold can flip by chance, so the data must have changed shape too.
    is_segmented = previous.is_segmented and current.is_segmented
    if set(verdicts) == {True, False} and not is_segmented and examiner.is_all_reshaped():
        if current.has_structure:
            return APPEARED, [Group((), (code,), (APPEARED,)) for code in range(len(current.sizes))]
        return VANISHED, [Group((code,), (), (VANISHED,)) for code in range(len(previous.sizes))]
    return None, examiner.groups(has_clusters=verdicts != (False, False))


def _closest(current: Run, rows: Pool, overlay: Overlay) -> tuple[str, float]:
    new_rows, as_before = rows.rows[rows.is_new], overlay.labels[OLD][rows.is_new]
    agreements = {
        candidate.name: adjusted_rand(as_before, candidate.labels[new_rows])
        for candidate in (current.selected, *current.candidates)
        if candidate.k <= limits.MAX_K
    }
    return max(agreements.items(), key=lambda item: item[1])


def _sampling_notes(sides: tuple[Side, Side], families: list[Family]) -> Iterator[Remark]:
    if max(side.n_rows for side in sides) > limits.FIT_ROWS:
        yield Remark("compared_samples", (limits.FIT_ROWS,))
    followed = sum(len(codes) for family in families for codes in family.codes)
    if missing := sum(len(side.sizes) for side in sides) - followed:
        yield Remark("unsampled_clusters", (missing,))
