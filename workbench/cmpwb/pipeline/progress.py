"""How long work reports on itself."""

from collections.abc import Callable

# The stage's name, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """Report to nobody."""
