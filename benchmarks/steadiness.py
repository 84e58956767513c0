"""Whether the test for clusters flips with the seed or the order of the rows.

python benchmarks/steadiness.py FOLDER...     of .csv tables, or of .npz sets as in public_sets.py
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from public_sets import labelled_sets
from verdict import session_of

MOST_ROWS = 500
SEEDS, CLEARLY_YES, CLEARLY_NO = 5, 0.03, 0.15


def p_values(name, table):
    table = table.sample(min(len(table), MOST_ROWS), random_state=0)
    shuffled = (table.sample(frac=1, random_state=seed) for seed in range(SEEDS))
    found = [session_of(rows, random_state=seed).structure().p_value for seed, rows in enumerate(shuffled)]
    return name, np.min(found), np.max(found)


if __name__ == "__main__":
    tables = {}
    for folder in map(Path, sys.argv[1:]):
        tables |= {name: pd.DataFrame(points) for name, points, _ in labelled_sets(folder)}
        for path in sorted(folder.glob("*.csv")):
            if not path.with_suffix(".npy").exists():  # else it only labels the rows of that file
                tables[path.stem] = pd.read_csv(path, sep=";" if ";" in path.read_text()[:200] else ",")
    rows = Parallel(-1)(delayed(p_values)(*one) for one in tables.items())
    spans = pd.DataFrame(rows, columns=["table", "least", "most"]).set_index("table")
    flips = (spans["least"] <= CLEARLY_YES) & (spans["most"] >= CLEARLY_NO)
    print(spans.to_string(), f"{flips.sum()} of {len(spans)} flip", sep="\n")
