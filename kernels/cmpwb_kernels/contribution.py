"""One term of a score."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Contribution:
    """What a fragment, or a support instance, adds to a score through one part of the kernel.

    `nodes` and `skipped` are preorder numbers in the explained tree of that part.
    """

    part: int
    text: str
    value: float
    nodes: tuple[int, ...]
    skipped: tuple[int, ...]
    fragment_id: int | None = None
    support: int | None = None  # the instance's index in the training data
