"""The session as a whole: labels, caching, reproducibility, interruption."""

import inspect
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from clusterreport import InputError, ValidationSession
from clusterreport.errors import Cancelled
from clusterreport.findings.methods import methods_text
from clusterreport.settings import Settings
from clusterreport.state import Choices

POINTS, TRUTH = make_blobs(120, 3, centers=np.eye(3) * 7, random_state=0)
QUICK = {"k": range(2, 5), "n_null": 19, "n_resamples": 4, "progress": False}


def tables_of(session):
    return [
        part().table
        for part in (session.soft, session.hard, session.ml, session.stability, session.gap, session.verdict)
    ]


def test_one_seed_gives_one_answer_on_any_number_of_workers():
    one, two, other = (
        tables_of(ValidationSession(POINTS, **QUICK, **extra))
        for extra in ({"n_jobs": 1}, {"n_jobs": 2}, {"random_state": 1})
    )
    for left, right in zip(one, two, strict=True):
        pd.testing.assert_frame_equal(left, right, check_exact=True)
    assert not one[1].equals(other[1])


def test_no_answer_depends_on_a_columns_unit():
    plain, dollars = (ValidationSession(POINTS * [1, unit, 1], **QUICK) for unit in (1, 1024))
    for left, right in zip(tables_of(plain), tables_of(dollars), strict=True):
        pd.testing.assert_frame_equal(left, right)


def test_truth_is_reported_and_never_used_to_choose():
    told = ValidationSession(POINTS, truth=np.arange(120) % 2, **QUICK)
    pd.testing.assert_frame_equal(told.verdict().table, ValidationSession(POINTS, **QUICK).verdict().table)
    assert told.soft().table["adjusted_rand"].abs().max() < 0.1


def test_labels_keep_every_row_the_index_and_the_users_names():
    table = pd.DataFrame(POINTS, [f"row {number}" for number in range(120)], list("abc"), copy=True)
    table.iloc[5, 0] = np.inf
    names = pd.Series(np.array(["x", "y", "z"])[TRUTH], table.index)
    session = ValidationSession(table, partitions={"mine": names[::-1]}, algorithms="kmeans", **QUICK)
    assert session.labels("mine").drop("row 5").tolist() == names.drop("row 5").tolist()
    assert session.labels("kmeans-3").index.equals(table.index)
    assert session.labels("kmeans-3").isna().tolist() == [number == 5 for number in range(120)]
    with pytest.raises(InputError, match="Did you mean 'kmeans-"):
        session.labels("kmeans3")


def test_borderline_rows_are_those_between_clusters():
    between = (POINTS[TRUTH == 0].mean(axis=0) + POINTS[TRUTH == 1].mean(axis=0)) / 2
    found = ValidationSession(np.vstack([POINTS, between]), algorithms="kmeans", **QUICK).borderline(
        "kmeans-3"
    )
    assert found.index[0] == 120 and len(found) < 5


def test_each_analysis_computes_only_what_it_needs_once():
    fits = []

    def counted(rows, k):
        fits.append(k)
        return KMeans(k, n_init=1, random_state=0).fit_predict(rows)

    session = ValidationSession(POINTS, algorithms=counted, **QUICK | {"k": 3})
    repr(session), session.results()
    assert not fits
    session.soft(), session.ml()
    assert sorted(fits) == [2, 3, 4]
    count = session.run() and len(fits)
    session.run().hard().at(0.1)
    assert len(fits) == count


@pytest.mark.parametrize("stop", [Cancelled, KeyboardInterrupt])
def test_stopping_keeps_finished_work_and_the_rest_can_resume(stop):
    session, seen = ValidationSession(POINTS, **QUICK), []

    def watch(step, done, total):
        seen.append((step, done))
        if step.startswith("Null draws") and done == 3:
            if stop is KeyboardInterrupt:
                raise stop
            session.runner.cancel.set()

    session.runner.progress = watch
    with pytest.raises(stop):
        session.run()
    assert seen[-1][1] == 3 and session.results().stability is not None and session.results().hard is None
    session.runner.progress = None
    session.runner.cancel.clear()
    pd.testing.assert_frame_equal(session.hard().table, ValidationSession(POINTS, **QUICK).hard().table)


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, clusterreport; print({'numpy', 'numba', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_signature_and_the_docstring_give_every_setting():
    data, *keywords = inspect.signature(ValidationSession).parameters.values()
    assert {one.name: one.default for one in keywords} == vars(Settings())
    assert {one.kind for one in keywords} == {inspect.Parameter.KEYWORD_ONLY}
    section = inspect.getdoc(ValidationSession).split("----------\n")[1].split("\n\n")[0]
    listed = [line.partition(" : ")[0] for line in section.splitlines() if not line.startswith(" ")]
    assert sorted(", ".join(listed).split(", ")) == sorted(one.name for one in (data, *keywords))
    with pytest.raises(InputError, match="Did you mean 'algorithms'"):
        ValidationSession(POINTS, algoritms="ward")


def test_a_nickname_changes_no_result():
    plain, named = (
        ValidationSession(POINTS, algorithms=dict(zip(names, ["kmeans", "ward"], strict=True)), **QUICK).run()
        for names in (["kmeans", "ward"], ["ward", "kmeans"])
    )
    for left, right in zip(tables_of(plain), tables_of(named), strict=True):
        np.testing.assert_allclose(left.select_dtypes("number"), right.select_dtypes("number"), rtol=1e-9)
    np.testing.assert_array_equal(plain.candidates().trees["ward"], named.candidates().trees["kmeans"])
    assert methods_text(plain.results())[0] == methods_text(named.results())[0]


def test_results_stay_as_they_were_taken():
    session = ValidationSession(POINTS, algorithms="kmeans", **QUICK)
    session.verdict()
    before = session.results()
    (
        session.choose("kmeans-2"),
        session.rename({0: "A"}),
        session.annotate("x"),
        session.check(k=2),
        session.run(),
    )
    assert before.choices == Choices() and before.soft is None and not before.profiles


def test_an_export_is_of_the_choice_when_it_was_called(tmp_path):
    session = ValidationSession(POINTS, algorithms="kmeans", **QUICK)
    session.choose("kmeans-2")
    session.runner.progress = lambda *_: session.choose("kmeans-4")
    report = json.loads(session.export(tmp_path / "report.json").read_text())
    assert report["selected"] == "kmeans-2" and session.results().selected.name == "kmeans-4"
    assert [bool(card["rule"]) for card in report["tables"]["clusters"]] == [True, True]


def test_an_interrupt_inside_compiled_code_is_a_keyboard_interrupt(monkeypatch):
    def interrupted(*_):
        inner = SystemError()
        inner.__cause__ = KeyboardInterrupt()
        raise SystemError from inner

    monkeypatch.setattr("clusterreport.clustering.boundaries._valleys", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ValidationSession(np.random.default_rng(0).normal(size=(60, 2)), k=2).recommendation()
