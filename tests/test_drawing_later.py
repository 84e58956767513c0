"""A default run draws only for the candidates on show, and gives the answers of one that draws for all."""

import json
import pickle
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from clusterreport import ValidationSession
from clusterreport.analyses.nulls import monte_carlo
from clusterreport.clustering.registry import default_names
from clusterreport.findings.page_one import overview

POINTS = make_blobs(150, 3, centers=3, random_state=2)[0]


def session_of(**settings):
    return ValidationSession(POINTS, k=range(2, 5), n_null=19, n_resamples=4, progress=False, **settings)


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
@pytest.mark.parametrize("n_jobs", [2, -1])
def test_the_order_of_calls_and_the_workers_change_nothing(metric, n_jobs):
    lazy = session_of(metric=metric, n_jobs=n_jobs)
    eager = session_of(metric=metric, n_jobs=1, algorithms=default_names(lazy.dataset.space))
    verdict = lazy.verdict()
    assert len(lazy.results().verdict.left_out) == len(lazy.candidates()) - 1
    assert lazy.results().hard is None and not eager.run().results().hard.left_out
    for name in ("best", "supported", "sureness", "win_rate", "runners_up", "p_value", "headline"):
        assert getattr(verdict, name) == getattr(eager.verdict(), name)
    assert lazy.run().results().hard.left_out and lazy.verdict() is verdict
    pd.testing.assert_frame_equal(lazy.hard().table, eager.hard().table)
    pd.testing.assert_frame_equal(lazy.stability().table, eager.stability().table)
    pd.testing.assert_frame_equal(verdict.table, eager.verdict().table)
    assert verdict.doubts == eager.verdict().doubts


def test_showing_a_verdict_draws_no_more_and_reading_its_table_does():
    session = session_of()
    verdict = session.verdict()
    assert verdict.best in repr(verdict) and verdict.plot() and session.results().verdict.left_out
    assert pickle.loads(pickle.dumps(verdict)).table["support_p_value"].notna().all()


def test_an_early_verdict_already_tells_how_the_resampling_went():
    session = session_of()
    session.verdict()
    assert session.results().stability is None
    assert overview(session.results()).answers[-1].detail == "Every cluster survives resampling."


def test_a_choice_is_drawn_for_even_after_saving(tmp_path):
    saved = session_of().run().save(tmp_path / "run.clusterreport")
    session = ValidationSession.load(saved)
    assert "leiden-2" in session.results().hard.left_out
    session.choose("leiden-2")
    assert session.check(supported=True).unmet == session_of().check(supported=True).unmet
    session.export(tmp_path / "report.html")
    assert "not shown to capture" not in overview(session.results()).headline
    assert {"leiden-2", "leiden-4"} <= set(session.results().hard.table["candidate"])


def test_a_file_of_all_results_has_every_candidate(tmp_path):
    session = session_of()
    tables = json.loads(session.export(tmp_path / "all.json").read_text())["tables"]
    assert {row["candidate"] for row in tables["hard"]} == set(session.candidates().names)
    assert all(row["support_p_value"] is not None for row in tables["candidates"])


def test_the_widget_draws_for_the_candidate_on_show_and_its_run_for_all():
    session = session_of().run()
    session.widget().set(candidate="ward-2").go("Hard").wait()
    assert "ward-2" not in (*session.results().hard.left_out, *session.results().verdict.left_out)
    session, seen = session_of(), []
    view = session.widget()
    view.after_redraw = lambda: seen.append((bool(session.results().verdict), bool(session.results().ml)))
    view.press("run").wait()
    assert (True, False) in seen and not session.results().hard.left_out


def test_during_a_run_the_widget_says_nothing_of_a_candidate_not_yet_drawn_for():
    session, gate = session_of().run(), threading.Event()
    view = session.widget()
    view._shared.in_background("Waiting", gate.wait)
    name = session.results().verdict.left_out[0]
    view.set(candidate=name)
    for tab in ("Verdict", "Clusters", "Soft", "Hard", "ML", "Stability", "Compare", "Report"):
        assert not view.go(tab).message
    during = view._shared.subject(name).sureness
    gate.set()
    assert during is None and view.wait()._shared.subject(name).sureness is not None


@pytest.mark.parametrize("draw", ["normal", "exponential", "standard_cauchy"])
def test_stopping_early_keeps_the_p_value_valid(draw):
    p_values, made = [], []
    for observed, *draws in getattr(np.random.default_rng(0), draw)(size=(6_000, 100)):
        stages = (np.array(draws[:count]) for count in (19, 39, 99))
        drawn = next(
            one for one in stages if len(one) == 99 or monte_carlo.is_settled(observed, one, 0.05, 99)
        )
        p_values.append(monte_carlo.p_value(np.float64(observed), drawn))
        made.append(len(drawn))
    for level in (0.01, 0.025, 0.05, 0.1, 0.3, 0.6):
        assert np.mean(np.array(p_values) <= level) <= level + 2.5 * np.sqrt(level * (1 - level) / 6_000)
    assert np.mean(made) < 50


def test_plain_clusters_stop_the_test_early_unless_draws_were_asked_for():
    found = ValidationSession(POINTS, progress=False).structure()
    assert found.p_value == 1 / 40 and {len(draws) for draws in found.draws.values()} == {39}
    assert ValidationSession(POINTS, n_null=59, progress=False).structure().p_value == pytest.approx(1 / 60)
