"""The segment table and `value`, against pandas; and value from one run to the next."""

import numpy as np
import pandas as pd
import pytest

from clusterreport import ValidationSession
from clusterreport.errors import InputError
from tests.segments.customers import FEATURES, customers, segmented, session


@pytest.mark.parametrize("weights", [None, "weight"])
def test_every_figure_equals_pandas(weights):
    rows = customers(3, apart=6)
    rows.loc[:4, "orders"] = rows.loc[10:30, "revenue"] = np.nan
    made = session(rows, partitions="group", value=["revenue", "churn"], weights=weights, missing="drop")
    table, kept = made.segment_table("group"), rows.dropna(subset=FEATURES)
    kept = kept.assign(w=kept["weight"] if weights else 1, churn=kept["churn"] == "Yes")
    assert table.index.tolist() == ["group 0", "group 1", "group 2", "All"]
    for label, own in [*kept.groupby("group"), ("All", kept)]:
        paying = own.dropna(subset="revenue")
        expected = {
            "rows": len(own),
            "share": own["w"].sum() / kept["w"].sum(),
            "basket": np.average(own["basket"], weights=own["w"]),
            "channel = app": np.average(own["channel"] == "app", weights=own["w"]),
            "revenue total": (own["revenue"] * own["w"]).sum(),
            "revenue share": (own["revenue"] * own["w"]).sum() / (kept["revenue"] * kept["w"]).sum(),
            "revenue mean": np.average(paying["revenue"], weights=paying["w"]),
            "churn mean": np.average(own["churn"], weights=own["w"]),
        }
        assert table.loc[label, list(expected)].to_dict() == pytest.approx(expected)
    assert made.segments("group").rates == ("churn",)


def test_value_does_not_change_what_is_clustered_on():
    rows = customers().assign(converted=lambda rows: rows["orders"] > 30)
    plain, valued = (session(rows, features=None, value=value) for value in (None, ["revenue", "converted"]))
    assert "revenue" in valued.dataset.notes.features
    assert valued.dataset.notes == plain.dataset.notes
    apart = session(rows, features=None, exclude="revenue", value="revenue").dataset
    assert "revenue" not in apart.table and np.array_equal(apart.amounts["revenue"], rows["revenue"])


def test_a_users_columns_and_labels_may_have_our_names():
    rows = customers(2, apart=8).rename(columns={"orders": "share", "basket": "rows"})
    labels = rows["group"].replace("group 0", "All").to_numpy()
    table = session(rows, features=["share", "rows"], partitions={"mine": labels}).segment_table("mine")
    assert table.index.is_unique and table.columns.is_unique and table["share"].iloc[-1] == 1
    assert table["share_"].iloc[-1] == pytest.approx(rows["share"].mean())


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("revenu", "revenue"),
        ("channel", "holds 'app'. Give numbers"),
        ("nothing", "empty"),
        ([1.5], "1 numbers"),
    ],
)
def test_a_bad_value_is_named(value, message):
    with pytest.raises(InputError, match=message):
        session(customers().assign(nothing=np.nan), value=value)


def test_the_settings_go_into_saved_files_and_recipes(tmp_path):
    customers().to_csv(tmp_path / "rows.csv", index=False)
    made = segmented(tmp_path / "rows.csv", value="revenue", weights="weight", k=4)
    table, rules = made.segment_table(), made.case_rules()
    loaded = ValidationSession.load(made.save(tmp_path / "saved"))
    pd.testing.assert_frame_equal(loaded.segment_table(), table)
    assert loaded.results().of("case_rules").cases == rules.cases
    assert loaded.verdict().kind == made.verdict().kind
    lines = loaded.write_recipe(tmp_path / "recipe.toml").read_text("utf-8").splitlines()
    assert {'aim = "segments"', 'value = ["revenue"]', 'weights = "weight"'} <= set(lines)


def test_comparisons_and_trends_follow_the_value_of_segments_of_a_cloud():
    may, june = customers(n=1500), customers(n=1500, seed=1)
    before, same = (segmented(rows, k=4, value="revenue", weights="weight") for rows in (may, june))
    assert before.verdict().has_structure is False and not same.compare(before).value_changes
    after = segmented(june.assign(revenue=june["revenue"] * 2), k=4, value="revenue", weights="weight")
    comparison = after.compare(before)
    overall = comparison.value_changes[0]
    assert not comparison.changed and overall.cluster is None
    assert overall.after == pytest.approx(2 * np.average(june["revenue"], weights=june["weight"]))
    table, own = comparison.table.dropna(subset="cluster"), after.segment_table()
    for column in ("share", "revenue total", "revenue share", "revenue mean"):
        np.testing.assert_allclose(table[column], own[column].iloc[table["cluster"].astype(int)])
    totals = after.trend({"May": before}, "June").of("revenue total").sum(axis=1)
    expected = [(rows["revenue"] * rows["weight"]).sum() * times for rows, times in ((may, 1), (june, 2))]
    np.testing.assert_allclose(totals, expected)
