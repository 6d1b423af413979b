"""What the algorithms need to know of a kernel."""

from dataclasses import dataclass

from cmpwb_kernels.vectors import WordVectors

# The kernels in which words match by the similarity of their vectors.
SMOOTHED = ("spt", "snk-smoothed")


@dataclass(frozen=True)
class KernelSettings:
    name: str
    size: int = 3
    distance: int = 2
    decay: float = 0.4
    mu: float = 0.4
    normalize: bool = True
    leaf_weight: float = 1.0
    vectors: WordVectors | None = None

    @property
    def explicit(self) -> bool:
        """Whether `features` and `fragments` are available."""
        return self.name not in ("sst", "pt", "snk-graph", *SMOOTHED)
