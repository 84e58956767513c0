"""aim="segments": how often it finds a known k, how honest it stays on clouds, and real customer tables.

python benchmarks/segments.py groups [tables per family and k]
python benchmarks/segments.py zeros [tables per family and k]
python benchmarks/segments.py clouds [tables per family]
python benchmarks/segments.py tables FOLDER
"""

import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from segment_tables import FAMILIES, HEAPED, cloud, groups
from sklearn.metrics import adjusted_rand_score

from clusterreport import ValidationSession

FIRST_SEED = 1_000  # the method was designed on seeds below 100
RANGES = {"4 to 6": range(4, 7), "3 to 8": range(3, 9)}
TABLES = ("cdnow_rfm", "wholesale_customers", "mall_customers", "online_shoppers_intention")


def segmented(data, **settings):
    return ValidationSession(data, **{"aim": "segments", "progress": False, "n_jobs": 1} | settings)


def best_of(session):
    """The choice needs no test for clusters, which would take most of the time."""
    return session.candidates()[session.recommendation().best]


def on_groups(sets=3):
    rows = []
    for family, k, seed in product(FAMILIES, (4, 5, 6), range(FIRST_SEED, FIRST_SEED + int(sets))):
        table, truth = groups(family, k, seed)
        found = {title: best_of(segmented(table, k=ks)) for title, ks in RANGES.items()}
        right = {f"right k, {title}": one.k == k for title, one in found.items()}
        rows.append({"family": family, **right, "ARI": adjusted_rand_score(truth, found["4 to 6"].labels)})
    return with_mean(rows)


def peer(table, k, seed=0):
    """k-means on the same columns as log(1 + x), standardised, under the same resamples."""
    return segmented(np.log1p(table), algorithms="kmeans", k=k, transform="none", random_state=seed)


def on_zeros(sets=3):
    rows = []
    for family, k, seed in product(HEAPED, (4, 5, 6), range(FIRST_SEED, FIRST_SEED + int(sets))):
        table, truth = groups(family, k, seed)
        row = {"family": family}
        for whose, session in {"ours": segmented(table, k=k), "k-means": peer(table, k)}.items():
            row[f"ARI, {whose}"] = adjusted_rand_score(truth, best_of(session).labels)
            row[f"weakest Jaccard, {whose}"] = weakest_jaccard(session)
        rows.append(row)
    return with_mean(rows)


def on_clouds(sets=5):
    rows = []
    for family, seed in product(FAMILIES, range(FIRST_SEED, FIRST_SEED + int(sets))):
        session = segmented(cloud(family, seed), k=RANGES["4 to 6"])
        verdict, again = session.verdict(), segmented(cloud(family, seed), k=RANGES["4 to 6"], random_state=1)
        rows.append(
            {
                "family": family,
                "has clusters": verdict.has_structure is True,
                "called natural": verdict.kind == "natural",
                "called reproducible": verdict.kind == "reproducible",
                "two seeds agree": adjusted_rand_score(best_of(session).labels, best_of(again).labels)
                >= 0.85,
            }
        )
    return with_mean(rows)


def with_mean(rows):
    table = pd.DataFrame(rows).set_index("family").astype(float)
    return pd.concat([table.groupby("family").mean(), table.mean().to_frame(f"all {len(table)}").T])


def weakest_jaccard(session):
    return session.stability().table.at[best_of(session).name, "weakest_jaccard"]


def on_tables(folder):
    rows = {}
    for name, (title, ks) in product(TABLES, (RANGES | {"default": None}).items()):
        sessions = [segmented(Path(folder, f"{name}.csv"), k=ks, random_state=seed) for seed in range(5)]
        found, dataset = [best_of(session) for session in sessions], sessions[0].dataset
        columns = dataset.table[list(dataset.notes.features)]
        peers = [peer(columns, one.k, seed) for seed, one in enumerate(found)]
        rows[name, title] = {
            "k": "/".join(sorted({str(one.k) for one in found})),
            "smallest share": min(one.sizes.min() / len(one.labels) for one in found),
            "weakest Jaccard": np.mean(list(map(weakest_jaccard, sessions))),
            "of k-means": np.mean(list(map(weakest_jaccard, peers))),
            "SQL agrees": sessions[0].case_rules(found[0].name).agreement,
            "least ARI": min(adjusted_rand_score(a.labels, b.labels) for a, b in combinations(found, 2)),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


if __name__ == "__main__":
    part = {"groups": on_groups, "zeros": on_zeros, "clouds": on_clouds, "tables": on_tables}[sys.argv[1]]
    print(part(*sys.argv[2:]).round(3).to_string())
