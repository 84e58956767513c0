"""The runner on joblib's back ends, and what it leaves behind in the process."""

import os
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from joblib import parallel_config
from threadpoolctl import threadpool_info, threadpool_limits

from clusterreport._util.tasks import Runner


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def set_blas_threads(count):
    """From a thread that then ends, since no other may change OpenBLAS's limit while it lives."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, count, "blas").result()


@pytest.fixture
def two_blas_threads():
    found = max(blas_threads())
    set_blas_threads(2)
    yield
    set_blas_threads(found)


@contextmanager
def a_run_under_way():
    started, may_end = threading.Event(), threading.Event()

    def task(*_):
        started.set()
        may_end.wait(30)

    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(Runner().map, task, None, [0], "Waiting")
        assert started.wait(30)
        try:
            yield lambda: (may_end.set(), run.result())
        finally:
            may_end.set()


def test_overlapping_runs_leave_the_process_as_they_found_it(two_blas_threads):
    filters = list(warnings.filters)
    with a_run_under_way() as end_first, a_run_under_way() as end_second:
        end_first()
        assert blas_threads() == {1}
        end_second()
        assert blas_threads() == {2}
        assert warnings.filters == filters
        assert Runner().map(lambda *_: blas_threads(), None, [0], "Afterwards") == [{1}]


def test_filters_that_other_code_saves_during_a_run_do_not_silence_it_for_good():
    filters = list(warnings.filters)
    with a_run_under_way() as end, warnings.catch_warnings():
        end()
    assert warnings.filters == filters


@pytest.mark.parametrize(
    "config", [{"backend": "multiprocessing"}, {"backend": "loky", "inner_max_num_threads": 2}], ids=str
)
def test_process_back_ends_take_any_function_and_use_one_blas_thread(config):
    def task(shared, item):
        return shared(item), os.getpid(), blas_threads()

    with parallel_config(**config):
        values, pids, threads = zip(
            *Runner(2).spread(task, lambda x: x * x, range(4), "Squares"), strict=True
        )
    assert values == (0, 1, 4, 9)
    assert os.getpid() not in pids
    assert threads == ({1},) * 4


def test_work_aside_is_quiet_and_ends_with_the_block_that_fails():
    steps, done, started = [], [], threading.Event()
    runner = Runner(-1, lambda step, *_: steps.append(step))

    def task(_, item):
        started.set()
        time.sleep(0.01)
        done.append(item)

    with (
        pytest.raises(KeyboardInterrupt),
        runner.meanwhile(lambda: runner.map(task, None, range(9999), "Aside")),
    ):
        assert started.wait(30)
        runner.map(max, 0, [1], "Main")
        raise KeyboardInterrupt
    assert set(steps) == {"Main"} and 0 < len(done) < 9999


@pytest.mark.parametrize(("n_jobs", "expected"), [(-1, ["made"]), (1, []), (2, [])])
def test_work_aside_needs_leave_to_use_every_core_and_may_fail(n_jobs, expected):
    made = []
    with Runner(n_jobs).meanwhile(lambda: made.append("made"), lambda: 1 / 0, lambda: made.append("late")):
        pass
    assert made == expected
