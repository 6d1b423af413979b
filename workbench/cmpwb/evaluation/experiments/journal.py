"""A run's steps. Each is stored as it ends, under a digest of all that it depends on.

So a run that was stopped resumes, and runs that have a system in common share its work.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cmpwb.pipeline.progress import Progress
from cmpwb_store import runs
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest


class Journal:
    """`context` is what every step depends on. With `borrow`, other runs' steps are used."""

    def __init__(
        self, store: Store, run: int, context: object, progress: Progress, *, borrow: bool
    ) -> None:
        self._store, self._run, self._context, self._borrow = store, run, context, borrow
        self._progress, self._done, self._total = progress, 0, 0

    def expect(self, steps: int) -> None:
        self._total = steps
        self._advance(0)

    def steps(
        self, names: Sequence[object], compute: Callable[[list[int]], Iterable[Any]]
    ) -> list[Any]:
        """Each step's result. `compute` gets the places of the missing ones, if there are any."""
        keys = [digest(self._context, name).hex() for name in names]
        for key in keys if self._borrow else ():
            runs.borrow_step(self._store, self._run, key)
        results = [runs.get_step(self._store, self._run, key) for key in keys]
        missing = [place for place, result in enumerate(results) if result is None]
        self._advance(len(keys) - len(missing))
        for place, result in zip(missing, compute(missing) if missing else (), strict=True):
            runs.put_step(self._store, self._run, keys[place], result)
            results[place] = result
            self._advance(1)
        return results

    def _advance(self, steps: int) -> None:
        self._done += steps
        self._progress("Running", self._done, self._total)
