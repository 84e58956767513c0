"""The CASE text, run in SQLite, gives the labels as often as it says."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from clusterreport.errors import NotApplicable
from clusterreport.report.writers.segment_sql import sql_text
from tests.segments.customers import FEATURES, customers, segmented, session


def in_sqlite(made, candidate, rows):
    case = sql_text(made.case_rules(candidate), made.segment_table(candidate)["name"].tolist())
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("customers", database, index=False)
        return pd.Series([name for (name,) in database.execute(f"SELECT {case} AS segment FROM customers")])


def agreement(made, candidate, rows):
    """Counted in SQLite, after checking that it is the stated one."""
    names = made.labels(candidate).dropna().map(made.segment_table(candidate)["name"]).fillna("noise")
    counted = (in_sqlite(made, candidate, rows).fillna("noise")[names.index] == names).mean()
    assert counted == pytest.approx(made.case_rules(candidate).agreement)
    return counted


def test_it_agrees_as_it_says_and_nearly_so_on_new_rows():
    rows, later = customers(n=2000), customers(seed=1)
    made = segmented(rows, k=5)
    assert agreement(made, "cmeans-5", rows) >= 0.95
    names = made.assign(later, "cmeans-5")["label"].map(made.segment_table("cmeans-5")["name"])
    assert (in_sqlite(made, "cmeans-5", later) == names).mean() > 0.85


def test_names_of_columns_levels_and_segments_stay_text():
    rows = customers(3, apart=0.5)
    odd = {"orders": 'the "net" orders; --', "basket": "select", "channel": "it's\na column"}
    rows = rows.assign(channel=rows["group"].str.replace(" ", "'s ")).rename(columns=odd)
    made = segmented(rows, features=list(odd.values()), k=5)
    made.rename({0: "O'Brien's'; DROP TABLE customers; --", 1: 'two\n-- "lines"'}, "cmeans-5")
    assert agreement(made, "cmeans-5", rows) >= 0.9
    used = {clause.column for case in made.case_rules("cmeans-5").cases for clause in case.clauses}
    assert used == set(odd.values())


@pytest.mark.parametrize("missing", ["auto", "impute", "drop"])
def test_gaps_and_their_codes_go_where_the_labels_put_them(missing):
    rng = np.random.default_rng(0)
    rows = customers(4, apart=6).assign(member=lambda rows: rows["group"] > "group 1")
    for column in ("orders", "basket", "channel"):
        rows[column] = rows[column].mask(rng.random(len(rows)) < 0.12)
    rows.loc[::9, "recency"] = -999
    made = segmented(rows, features=[*FEATURES, "channel", "member"], k=6, missing=missing)
    assert made.dataset.notes.coded_gaps and made.dataset.notes.from_donors == (missing == "auto")
    assert agreement(made, "cmeans-6", rows) > 0.85


def test_noise_and_a_gap_that_was_never_seen_get_null():
    rows = customers()
    labels = np.select([rows["orders"] > 60, rows["orders"] > 20], [-1, 1], 0)
    made = session(rows, partitions={"mine": labels})
    assert agreement(made, "mine", rows) == 1
    assert in_sqlite(made, "mine", rows.assign(orders=np.nan)).isna().all()


def test_thresholds_part_numbers_that_single_precision_cannot():
    rows = pd.DataFrame({"at": 1e12 + np.arange(100) / 8, "other": np.arange(100) % 7 * 1e-9})
    labels = (rows.index > 40) * 2 + (rows["other"] > 3e-9)
    made = session(rows, features=list(rows), partitions={"mine": labels.to_numpy()})
    assert agreement(made, "mine", rows) == 1


def test_distances_have_no_rules():
    distances = squareform(pdist(customers(n=50)[FEATURES]))
    with pytest.raises(NotApplicable, match="dense columns"):
        session(distances, features=None, metric="precomputed", k=2).case_rules("ward-2")
