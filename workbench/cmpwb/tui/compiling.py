"""Compiling a kernel in another process, since numba holds this one's interpreter while it does.

A kernel is compiled once for each installation, and after that comes from numba's cache.
"""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class NotCompiledError(Exception):
    pass


@contextmanager
def only_compiled() -> Iterator[None]:
    """Raise `NotCompiledError` where this thread would begin to compile."""
    from numba.core import event

    thread = threading.get_ident()

    class Refusal(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if threading.get_ident() == thread:
                raise NotCompiledError

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Refusal()):
        yield


def compile_apart(kernel: str) -> None:
    """If this fails, or no cache can be written, the kernel is compiled where it is next used."""
    quiet = subprocess.DEVNULL
    command = sys.executable, "-P", "-m", __name__, kernel
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=False)


if __name__ == "__main__":
    from cmpwb.explanations.sharing import compare_trees
    from cmpwb.pairs.recipe import named_kernel
    from cmpwb.pairs.views import star

    # A smoothed kernel has one algorithm for trees of words, and another for other trees.
    for top, *below in (("better", "much", "than"), ("#a", "#b", "#c")):
        example = star(top, [(label, None) for label in below])
        compare_trees(named_kernel(sys.argv[1]), example, example)
