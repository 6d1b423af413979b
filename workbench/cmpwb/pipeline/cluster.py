"""Running batches on a Dask cluster, whose workers must have this very cmpwb."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from cmpwb.pipeline.installation import installation
from cmpwb_kernels.errors import KernelError
from cmpwb_store.errors import CmpwbError

# A function that starts work on a batch and gives a way to wait for the result; and the threads.
Pool = tuple[Callable[[Any, Any], Callable[[], Any]], int]
# How long a cluster may be without workers, while they start or are replaced.
PATIENCE_SECONDS = 60.0

_log = logging.getLogger(__name__)
# Dask may run several batches in one process, and Stanza is not made for that.
_ONE_AT_A_TIME = threading.Lock()
_SAME = "Install the same cmpwb and onnxruntime on the scheduler and every worker, and restart."


@contextmanager
def cluster(address: str, shared: object) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise CmpwbError("--scheduler needs Dask. Install cmpwb with its [dask] extra.") from error
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CmpwbError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        with _explained(address):
            # A cluster that scales itself starts its first worker only for a task.
            first = client.submit(int, pure=False)
            _result(client, first, address)
            _check_workers(client)
            # Sent once, as a task and not scattered, so that it outlives a worker that dies.
            held = client.submit(_Parcel(shared).open, pure=False)
            threads = sum(client.nthreads().values())

        def submit(work: Any, batch: object) -> Callable[[], Any]:
            with _explained(address):
                task = _Parcel(batch).work_on
                future = client.submit(task, work, held, installation(), pure=False)
            return partial(_result, client, future, address)

        yield submit, max(2, threads)


def _check_workers(client: Any) -> None:
    # A nested function is sent as code, so it also runs where cmpwb is missing or older.
    def theirs() -> str | None:
        try:
            from cmpwb.pipeline.installation import installation as own
        except ImportError:
            return None
        return own()

    for worker, found in client.run(theirs).items():
        if found != installation():
            raise CmpwbError(f"The Dask worker {worker} has a different cmpwb, or none. {_SAME}")


def _result(client: Any, future: Any, address: str) -> Any:
    alone_since = None
    with _explained(address):
        while True:
            try:
                return future.result(timeout=min(2, PATIENCE_SECONDS))
            except TimeoutError:
                if future.done():
                    return future.result()
            if client.nthreads():
                alone_since = None
            elif alone_since is None:
                alone_since = time.monotonic()
                _log.warning(f"{address} has no workers. Waiting {PATIENCE_SECONDS:g} s for one.")
            elif time.monotonic() - alone_since > PATIENCE_SECONDS:
                raise CmpwbError(
                    f"The Dask scheduler at {address} has no workers. Start one with "
                    f"`dask worker {address}`, and run the command again to resume."
                )


@contextmanager
def _explained(address: str) -> Iterator[None]:
    """A worker may raise anything, and so may a scheduler that has gone."""
    from distributed import KilledWorker

    try:
        yield
    except (CmpwbError, KernelError):
        raise
    except KilledWorker as error:
        raise CmpwbError(
            "A batch killed every Dask worker that tried it, perhaps for lack of memory. Give the "
            "workers more, and run the command again to resume."
        ) from error
    except Exception as error:
        said = " ".join(str(error).split())[:300].rstrip(".")
        raise CmpwbError(
            f"The Dask cluster at {address} failed with {type(error).__name__}: {said}. Its logs "
            "say more. What was finished is kept."
        ) from error


@dataclass(frozen=True)
class _Parcel:
    """Keeps Dask from searching a batch for keys and rebuilding its tuples."""

    content: Any

    def open(self) -> Any:
        return self.content

    def work_on(self, work: Callable[[Any, Any], Any], shared: object, expected: str) -> Any:
        # A worker may have joined since the others were checked.
        if installation() != expected:
            raise CmpwbError(f"A Dask worker that joined has a different cmpwb. {_SAME}")
        with _ONE_AT_A_TIME:
            return work(shared, self.content)
