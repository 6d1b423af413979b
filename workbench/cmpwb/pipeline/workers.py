"""Running batches here, on every core, or on a Dask cluster. Only the caller writes the store."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any, TypeVar

from cmpwb.pipeline.cluster import Pool, cluster
from cmpwb.pipeline.progress import Progress, silent
from cmpwb_store.errors import CmpwbError

Shared = TypeVar("Shared")
Batch = TypeVar("Batch")
Result = TypeVar("Result")
# Windows cannot wait on more, and Python refuses a larger pool there.
_MOST_ON_WINDOWS = 61
# Up to this many jobs, the caller has time to be one of them, which saves loading the models again.
_FEW = 4


@dataclass(frozen=True, kw_only=True)
class Workers:
    """Where slow work runs and who hears of it. No `jobs` means every core, if that is quicker."""

    jobs: int | None = None
    scheduler: str | None = None
    gpu: bool = False
    progress: Progress = silent

    @property
    def cores(self) -> int:
        usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
        return self.jobs or len(usable) or os.cpu_count() or 1

    def run(
        self,
        work: Callable[[Shared, Batch], Result],
        shared: Shared,
        batches: Iterable[Batch],
        *,
        count: int,
        worth_spawning: int,
    ) -> Iterator[tuple[Batch, Result]]:
        """Each of `count` batches with its result, in order.

        A new process takes seconds to start, which pays off from `worth_spawning` batches.
        """
        jobs = (
            min(self.cores, count) if self.jobs or (count >= worth_spawning and not self.gpu) else 1
        )
        if not count or (jobs == 1 and not self.scheduler):
            yield from ((batch, work(shared, batch)) for batch in batches)
            return
        pool = cluster(self.scheduler, shared) if self.scheduler else _processes(jobs, shared)
        with pool as (submit, width):
            pending: deque[tuple[Batch, Any]] = deque()
            for batch in batches:
                pending.append((batch, submit(work, batch)))
                if len(pending) > 2 * width:
                    done, result = pending.popleft()
                    yield done, result()
            yield from ((done, result()) for done, result in pending)


@contextmanager
def _processes(jobs: int, shared: object) -> Iterator[Pool]:
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    helps = jobs <= _FEW
    turns = cycle([helps] + [False] * (jobs - 1))
    # Stanza hangs after a fork.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs - helps, context, _serve_parent, gc.get_threshold())

    def submit(work: Any, batch: object) -> Any:
        if next(turns):
            return partial(work, shared, batch)
        # Workers start here, and inherit the deafness to Ctrl-C that keeps them quiet.
        with _interrupts_held():
            return pool.submit(work, shared, batch).result

    try:
        yield submit, jobs
    except BrokenExecutor as error:
        raise CmpwbError(
            "A worker died, perhaps for lack of memory. Run again to resume, with fewer --jobs."
        ) from error
    finally:
        for process in multiprocessing.active_children():
            process.kill()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent(*collecting: int) -> None:
    """A worker collects garbage as seldom as its parent, and must not outlive it."""
    parent = multiprocessing.parent_process()
    gc.set_threshold(*collecting)

    def follow() -> None:
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
