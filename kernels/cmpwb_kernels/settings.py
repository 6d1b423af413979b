"""What the algorithms need to know of a kernel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KernelSettings:
    name: str
    size: int = 3
    distance: int = 2
    decay: float = 0.4
    mu: float = 0.4
    normalize: bool = True

    @property
    def explicit(self) -> bool:
        """Whether `features` and `fragments` are available."""
        return self.name not in ("sst", "pt", "snk-graph")
