"""A name as a brand and a core: "Toyota Camry LE" has the core "camry le"."""

from collections.abc import Iterable
from typing import NamedTuple

from cmpwb.catalogue.spelling import Word, Words, runs


class Name(NamedTuple):
    brand: Word
    words: Words

    @property
    def key(self) -> "Key":
        return Key(self.brand, tuple(sorted(runs(self.words))))

    @property
    def whole(self) -> Words:
        """Its words, after those of its brand."""
        return (*((run,) for run in self.brand), *self.words)


class Key(NamedTuple):
    """The core is sorted, so that "Chicago Hilton" is "Hilton Chicago"."""

    brand: Word
    core: Word


def numbered(core: Word) -> bool:
    return any(run[0].isdigit() for run in core)


def worded(core: Iterable[str]) -> bool:
    """Whether it has a word, as "Galaxy S7" has and "S7" has not."""
    return any(len(run) > 2 and run.isalpha() for run in core)


def telling(core: Word) -> bool:
    """Whether it could be a name with no brand and no context: "3" and "G" could not."""
    return len("".join(core)) > 2 or len(core) > 1
