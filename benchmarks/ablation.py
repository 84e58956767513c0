"""What each bar in clustering/constants.py earns: a measure with it, and with its rule switched off.

python benchmarks/ablation.py [sets per measure]

Every measure is a share or an agreement, and more is better. The tests run a few sets of each.
"""

import sys
from contextlib import ExitStack
from unittest import mock

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from clusterreport import ValidationSession
from clusterreport.clustering import constants


def session_of(data, **settings):
    return ValidationSession(
        data, **{"n_null": 19, "n_resamples": 5, "n_jobs": 1, "progress": False} | settings
    )


def groups(rng, centres, size):
    truth = np.repeat(np.arange(len(centres)), size)
    return np.asarray(centres, float)[truth] + rng.standard_normal((len(truth), len(centres[0]))), truth


def _true_cut_and_joined(rng):
    points, truth = groups(rng, [[0, 0], [12, 0], [0, 12]], 100)
    cut = np.where((truth == 0) & (points[:, 0] > 0), 3, truth)
    return session_of(points, partitions={"true": truth, "cut": cut, "joined": truth == 0})


def chance_dips_are_not_real(rng):
    table = session_of(rng.random((400, 2)), k=2).recommendation().table
    return 1 - table["separated"].mean()


def gaps_inside_are_marked(rng):
    return _true_cut_and_joined(rng).recommendation().table["gap_inside"].tolist() == [False, False, True]


def cuts_are_no_runners_up(rng):
    return not _true_cut_and_joined(rng).recommendation().runners_up


def cuts_make_groups(rng):
    """With no better partition on offer, only the depth of the cut can tell."""
    points, truth = groups(rng, [[0, 0], [12, 0], [0, 12]], 100)
    cut = np.where((truth == 0) & (points[:, 0] > 0), 3, truth)
    return [session_of(points, partitions=one).verdict().noun for one in (truth, cut)] == ["cluster", "group"]


def merging_finds_touching_groups(rng):
    tables = [groups(rng, 4 * np.array([divmod(cell, 3) for cell in range(6)]), 120) for _ in range(4)]
    found = [session_of(points, algorithms="merged", k=6).labels("merged-6") for points, _ in tables]
    return np.mean([adjusted_rand_score(tables[0][1], labels) for labels in found])


def many_touching_groups_are_found(rng):
    points, truth = groups(rng, 4.2 * np.array([divmod(cell, 7) for cell in range(49)]), 20)
    session = session_of(points)
    return adjusted_rand_score(truth, session.labels(session.recommendation().best))


def one_cloud_is_not_cut_to_dust(rng):
    return np.mean(
        [max(one.k for one in session_of(rng.random((900, 2))).candidates()) <= 10 for _ in range(3)]
    )


def crossing_readings_are_no_levels(rng):
    points, truth = groups(rng, [[12 * across, 12 * up] for across in range(3) for up in range(2)], 50)
    given = {"rows": truth % 2, "chance": rng.integers(3, size=300), "four": np.where(truth > 2, 3, truth)}
    return len(session_of(points, partitions=given).recommendation().levels) == 1


def _overlapping(rng, apart):
    points, truth = groups(rng, apart * np.eye(8)[:2] / np.sqrt(2), 400)
    points[:, 2:] *= 0.3
    session = session_of(points, partitions=KMeans(2, random_state=0).fit_predict(points), scale="none")
    return session.verdict(), adjusted_rand_score(truth, session.labels())


def doubtful_answers_are_doubted(rng):
    verdict, agreement = _overlapping(rng, 2.9)
    return agreement >= constants.RIGHT or bool(
        {"mixed_evidence", "unlikely"} & {*verdict.doubts[verdict.best]}
    )


def wrong_answers_are_low(rng):
    verdict = _true_cut_and_joined(rng).verdict()
    return "unlikely" in verdict.doubts["joined"]


def losers_are_unsettled(rng):
    doubts = _true_cut_and_joined(rng).verdict().doubts
    return "unsettled" in doubts["joined"] and "unsettled" not in doubts["true"]


def near_ties_are_unsettled(rng):
    points, truth = groups(rng, [[0, 0], [12, 0], [12, 3.4]], 100)
    verdict = session_of(
        points, partitions={"two": truth > 0, "three": truth}, scale="none", n_resamples=20
    ).verdict()
    return verdict.win_rate < 1


def _is_not_one_mass(points, **settings):
    return session_of(points, **settings).structure().has_structure is not False


def close_groups_are_not_one_mass(rng):
    return np.mean([_is_not_one_mass(groups(rng, [[0, 0, 0], [3.7, 0, 0]], 60)[0]) for _ in range(6)])


def small_wide_groups_are_not_one_mass(rng):
    return _is_not_one_mass(groups(rng, 5 * np.eye(30)[:2] / np.sqrt(2), 25)[0])


def two_camps_are_clusters(rng):
    votes = rng.standard_normal((400, 1)) + 0.35 * rng.standard_normal((400, 14)) > 0
    return session_of(votes.astype(float), metric="gower", algorithms="kmedoids", k=2).verdict().supported


def one_trait_makes_no_clusters(rng):
    tables = rng.standard_normal((4, 1000, 1)) + 0.8 * rng.standard_normal((4, 1000, 12)) > 0
    return np.mean(
        [not session_of(1.0 * table, metric="gower").structure().has_structure for table in tables]
    )


def _answer_for_last(points, labels):
    session = session_of(points, partitions={"given": labels})
    return session.boundaries("given").clusters.at[labels[-1], "answer"]


def a_handful_is_too_few_to_tell(rng):
    return _answer_for_last(*groups(rng, [[0, 0], [2, 0]], [200, 4])) == "too few rows"


def rare_clusters_stay(rng):
    tables = [groups(rng, [[0, 0, 0], [5.5, 0, 0]], [400, 12]) for _ in range(5)]
    return np.mean([_answer_for_last(*table) != "not real" for table in tables])


# Each bar: the value that switches its rule off, and the measure that then suffers.
RULES = {
    "REAL_DEPTH": (1e-9, chance_dips_are_not_real),
    "GAP": (1e9, gaps_inside_are_marked),
    "SMALL_FIRST": (0, merging_finds_touching_groups),
    "WITHIN_REACH": (0, many_touching_groups_are_found),
    "LEAST_MERIT": (0, one_cloud_is_not_cut_to_dust),
    "AS_GOOD": (1, cuts_are_no_runners_up),
    "IN_CONTENTION": (-1, near_ties_are_unsettled),
    "NESTED": (0, crossing_readings_are_no_levels),
    "HIDDEN": (1, gaps_inside_are_marked),
    "LEAST_THINNING": (-np.inf, cuts_make_groups),
    "LIKELY": (0, doubtful_answers_are_doubted),
    "UNLIKELY": (0, wrong_answers_are_low),
    "USUALLY_WINS": (0, losers_are_unsettled),
    "BORDERLINE": (1, close_groups_are_not_one_mass),
    "ROWS_PER_COLUMN": (0, small_wide_groups_are_not_one_mass),
    "DEEP_VALLEY": (np.inf, two_camps_are_clusters),
    "CAMPS": (0, one_trait_makes_no_clusters),
    "TOO_FEW_ROWS": (0, a_handful_is_too_few_to_tell),
    "FEW_ROWS": (0, rare_clusters_stay),
    "FAR_APART": (np.inf, rare_clusters_stay),
}


def with_and_without(name, sets):
    value, measure = RULES[name]

    def mean():
        return np.mean([measure(np.random.default_rng(seed)) for seed in range(sets)])

    kept, bar = mean(), getattr(constants, name)
    with ExitStack() as patches:
        for title, module in list(sys.modules.items()):
            if title.startswith("clusterreport.") and vars(module).get(name) is bar:
                patches.enter_context(mock.patch.object(module, name, value))
        return kept, mean()


if __name__ == "__main__":
    for name, (_, measure) in RULES.items():
        kept, dropped = with_and_without(name, int(sys.argv[1]) if len(sys.argv) > 1 else 10)
        print(
            f"{name:16} {measure.__name__.replace('_', ' '):40} {kept:.2f}, without it {dropped:.2f}",
            flush=True,
        )
