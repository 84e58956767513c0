"""Seeded tasks run through joblib, with progress and cancellation."""

import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

import numpy as np
from joblib import Parallel, delayed, parallel_config
from joblib.parallel import get_active_backend

from clusterreport._util.process_state import task_conditions
from clusterreport.errors import Cancelled, InputError, plain_interrupts

Progress = Callable[[str, int, int], None]  # step, tasks done, tasks in all
_CONNECT_SECONDS = 10
_DASK_ATTEMPTS = 2


def generator(seed: int, *purpose: str | int) -> np.random.Generator:
    """The random stream of one task. It depends on the purpose alone, never on what ran before."""
    key = tuple(zlib.crc32(str(part).encode()) for part in purpose)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def fix_seeds(estimator: Any, seed_for: Callable[[str], int]) -> Any:
    """Set every `random_state` that a user's estimator, or one of its parts, has left open."""
    parameters = estimator.get_params() if hasattr(estimator, "get_params") else {}
    for name, value in parameters.items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: seed_for(name)})
    return estimator


@dataclass(eq=False)
class _Work:
    """A task with its data as one object, which Dask sends to each worker once."""

    task: Callable[[Any, Any], Any]
    shared: Any


@dataclass
class _Aside:
    """Work beside the main work. It shows its progress only once it is all that is left."""

    is_awaited: bool = False
    is_abandoned: bool = False


def _perform(work: _Work, item: Any) -> Any:
    # Again for each task, as it may be in a worker's process.
    with task_conditions():
        return work.task(work.shared, item)


@dataclass
class Runner:
    """Runs `task(shared, item)` for each item and returns the outcomes in order."""

    n_jobs: int = 1
    progress: Progress | None = None
    scheduler: str | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    watcher: Progress | None = None  # of work in the background, which it shows in place of `progress`
    _claiming: threading.Lock = field(default_factory=threading.Lock)
    _thread: threading.local = field(default_factory=threading.local)

    def claim(self, watcher: Progress) -> None:
        """Reserve the runner for one job in the background, until `release`."""
        with self._claiming:
            if self.watcher is not None:
                raise InputError("This session is still working. Wait for it, or press Cancel.")
            self.watcher = watcher

    def release(self) -> None:
        with self._claiming:
            self.watcher = None
            self.cancel.clear()

    def stop(self) -> bool:
        """Cancel the job in the background, and say whether there was one."""
        with self._claiming:
            if self.watcher is not None:
                self.cancel.set()
            return self.watcher is not None

    @contextmanager
    def meanwhile(self, *steps: Callable[[], object]) -> Iterator[None]:
        """Give these steps a head start on cores that the block leaves idle, if every core may be used.

        They must keep their own results. One that fails or is not reached is left for the caller to repeat.
        """
        backend = get_active_backend(prefer="threads")[0]
        if (
            self.n_jobs != -1
            or self.scheduler is not None
            or not getattr(backend, "supports_sharedmem", False)
        ):
            yield
            return
        aside = _Aside()

        def work() -> None:
            self._thread.aside = aside
            for step in steps:
                step()

        with ThreadPoolExecutor(1) as pool:
            started = pool.submit(work)
            try:
                yield
                aside.is_awaited = True
                wait([started])
            finally:
                aside.is_abandoned = True

    def map[Returned](
        self, task: Callable[[Any, Any], Returned], shared: Any, items: Iterable[Any], step: str
    ) -> list[Returned]:
        """On this machine's threads, for tasks that read a large table or fill a shared array."""
        return self._run(_Work(task, shared), list(items), step, self.n_jobs, require="sharedmem")

    def spread[Returned](
        self, task: Callable[[Any, Any], Returned], shared: Any, items: Iterable[Any], step: str
    ) -> list[Returned]:
        """For draws and resamples: on Dask if there is a scheduler, else on joblib's active back end."""
        work = _Work(task, shared)
        if self.scheduler is not None:
            return self._on_dask(self.scheduler, work, list(items), step)
        if get_active_backend(prefer="threads")[0].supports_return_generator:
            return self._run(work, list(items), step, self.n_jobs, prefer="threads")
        # "multiprocessing" neither reports progress nor pickles a lambda. Loky's processes do both.
        return self._run(work, list(items), step, self.n_jobs, backend="loky")

    def _on_dask(self, address: str, work: _Work, items: list[Any], step: str) -> list[Any]:
        """The data dies with the last worker that holds it. The step then sends it again and starts over."""
        for _ in range(_DASK_ATTEMPTS):
            with connect(address) as client:
                from distributed import KilledWorker

                with (
                    suppress(CancelledError, KilledWorker),
                    parallel_config("dask", client=client, scatter=[work]),
                ):
                    return self._run(work, items, step, -1)
        raise InputError(
            f"The Dask workers at {address!r} keep dying during: {step}. "
            "See their logs, or run without a scheduler."
        )

    def _run(self, work: _Work, items: list[Any], step: str, n_jobs: int, **hints: str) -> list[Any]:
        outcomes: list[Any] = []
        self._report(step, 0, len(items))
        with plain_interrupts(), task_conditions():
            parallel = Parallel(n_jobs if len(items) > 1 else 1, return_as="generator", **hints)
            with closing(parallel(delayed(_perform)(work, item) for item in items)) as finished:
                for outcome in finished:
                    outcomes.append(outcome)
                    self._report(step, len(outcomes), len(items))
        return outcomes

    def raise_if_cancelled(self, step: str) -> None:
        if self.cancel.is_set():
            raise Cancelled(f"Stopped during: {step}")

    def _report(self, step: str, done: int, total: int) -> None:
        self.raise_if_cancelled(step)
        aside = getattr(self._thread, "aside", None)
        if aside and aside.is_abandoned:
            raise Cancelled(f"Stopped during: {step}")
        if (progress := self.watcher or self.progress) and (aside is None or aside.is_awaited):
            progress(step, done, total)


@contextmanager
def connect(address: str) -> Iterator[Any]:
    if find_spec("distributed") is None:
        raise InputError(
            "A scheduler needs Dask. Install clusterreport with its extra, as in pip install '.[dask]'."
        )
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address!r}: {error}. Check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {address!r} has no workers. Start one.") from error
        yield client
