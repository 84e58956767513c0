"""Each way into rcParams must pass through the private methods of Matplotlib's that are overridden."""

from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest

from clusterreport.widgets.private_rcparams import private_rcparams

KEY = "lines.linewidth"


def elsewhere(action):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(action).result()


def width():
    return matplotlib.rcParams[KEY]


@pytest.fixture(autouse=True)
def users_width():
    with matplotlib.rc_context({KEY: 2}):
        yield


def test_a_value_is_read_back_by_its_thread_alone():
    with private_rcparams():
        matplotlib.rcParams[KEY] = 7
        assert (width(), elsewhere(width)) == (7, 2)
    assert width() == 2


def test_leaving_a_context_undoes_nothing_that_another_thread_set():
    with private_rcparams(), matplotlib.rc_context({KEY: 7}):
        elsewhere(lambda: matplotlib.rcParams.update({KEY: 3}))
        assert width() == 7
    assert width() == 3
