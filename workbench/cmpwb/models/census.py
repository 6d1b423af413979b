"""How many pairs of each class hold each of a model's fragments, and which fragments tell most.

A machine knows a fragment only by its id, so a census also spells out the most telling ones.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cmpwb.formats.output.model_file import Arrays
from cmpwb_kernels import KernelError, Tree
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.machine import Machine
from cmpwb_kernels.sums import Columns
from cmpwb_kernels.vocabulary import Vocabulary

# A file spells out this many fragments of each view for a class, and as many against.
NAMED = 600
_LONGEST = 1000
_BYTE = 255


class Weighed(NamedTuple):
    """One kernel's fragments. Each has its greatest weight in the score of the class it is `about`.

    With two classes there is one score, so every fragment is about the second.
    """

    kernel: Kernel
    ids: Array
    weights: Array
    about: Array


def weighed(machine: Machine) -> list[Weighed]:
    """One for each part. There are none if the machine keeps training trees in their place."""
    if not all(part.kernel.explicit for part in machine.parts):
        return []
    arrays, found = machine.to_arrays()[1], []
    for index, part in enumerate(machine.parts):
        weights = arrays[f"weights_{index}"]
        column = np.abs(weights).argmax(axis=1)
        own = weights[np.arange(len(weights)), column]
        about = column + (len(machine.classes) == 2)
        found.append(Weighed(part.kernel, arrays[f"ids_{index}"], own, about))
    return found


class Survey(NamedTuple):
    """For each fragment of one kernel, over some pairs."""

    counts: Array  # two rows: its pairs in the class that it is about, and in the others
    pushes: Array  # what it adds to the score of a pair that holds it, on average
    misled: Array  # its pairs that were predicted wrongly, in the direction that it pushes
    holders: Array  # one of its pairs


def survey(
    part: Weighed, trees: Sequence[Tree], classes: Array, predicted: Array | None = None
) -> Survey:
    """`classes` and `predicted` have, for each tree, a place among the machine's classes."""
    size, vocabulary = len(part.ids), Vocabulary(part.ids)
    counts, sums = np.zeros(2 * size, np.int64), np.zeros(size)
    misled, holders = np.zeros(size, np.int64), np.zeros(size, np.int64)
    first = 0
    for batch in part.kernel.batches(trees):
        rows, places, values = vocabulary.match(batch)
        rows += first
        first += len(batch.indptr) - 1
        about = part.about[places]
        inside = classes[rows] == about
        np.add.at(counts, places + size * ~inside, 1)
        np.add.at(sums, places, values)
        holders[places] = rows
        if predicted is not None:
            said = predicted[rows] == about
            np.add.at(misled, places[(said != inside) & (said == (part.weights[places] > 0))], 1)
    both = counts.reshape(2, size)
    return Survey(both, part.weights * sums / np.maximum(both.sum(axis=0), 1), misled, holders)


def effects(pushes: Array, counts: Array, about: Array, totals: Array) -> Array:
    """How far each fragment moves the mean score of its class's pairs above that of the others.

    A heavy fragment that few pairs hold has little effect, and one that all pairs hold has none.
    """
    inside = totals[about]
    shares = counts / np.maximum([inside, totals.sum() - inside], 1)
    return np.asarray(pushes * (shares[0] - shares[1]))


def foremost(merits: Array, pushes: Array, count: int) -> Array:
    """The places of the `count` best fragments that speak for a class, and of those against."""
    order = np.argsort(-merits, kind="stable")
    return np.concatenate([order[pushes[order] * sign > 0][:count] for sign in (1, -1)])


def spell(part: Weighed, trees: Sequence[Tree], holders: Array, places: Array) -> dict[int, str]:
    """These fragments in brackets, by place. One that is too long to read is left out."""
    wanted = defaultdict(list)
    for place in places.tolist():
        wanted[int(holders[place])].append(place)
    texts: dict[int, str] = {}
    for holder, own in wanted.items():
        by_id = dict(zip(part.ids[own].tolist(), own, strict=True))
        with suppress(KernelError):
            listed = part.kernel.fragments(trees[holder], among=part.ids[own])
            texts |= {by_id[each.id]: each.text for each in listed if len(each.text) <= _LONGEST}
    return texts


class Counted(NamedTuple):
    """One kernel's `counts`, as in a `Survey`, and its telling fragments' texts and pushes."""

    counts: Array
    named: dict[int, tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Census:
    """Of the pairs that a machine was trained on. `totals` has the size of each class."""

    totals: Array
    parts: list[Counted]

    def to_arrays(self) -> Arrays:
        arrays = {"totals": self.totals}
        for index, (counts, named) in enumerate(self.parts):
            texts = "\n".join(text for text, _ in named.values())
            arrays |= {
                # Nearly every count fits a byte. The rest are kept apart, in the same order.
                f"counts_{index}": np.minimum(counts, _BYTE).astype(np.uint8),
                f"large_{index}": counts[counts >= _BYTE].astype(np.uint32),
                f"named_{index}": np.array(list(named), np.uint32),
                f"pushes_{index}": np.array([push for _, push in named.values()], np.float32),
                f"texts_{index}": np.frombuffer(texts.encode(), np.uint8),
            }
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, machine: Machine) -> "Census":
        kept, parts = machine.to_arrays()[1], []
        for index in range(len(machine.parts)):
            size = len(kept[f"ids_{index}"])
            counts = arrays[f"counts_{index}"].astype(np.uint32).reshape(2, size)
            counts[counts == _BYTE] = arrays[f"large_{index}"]
            places = np.arange(size)[arrays[f"named_{index}"]].tolist()
            texts = arrays[f"texts_{index}"].tobytes().decode().split("\n") if places else []
            entries = zip(texts, map(float, arrays[f"pushes_{index}"]), strict=True)
            parts.append(Counted(counts, dict(zip(places, entries, strict=True))))
        return cls(arrays["totals"].astype(np.int64).reshape(len(machine.classes)), parts)


def take_census(machine: Machine, columns: Columns, categories: Sequence[str]) -> Census | None:
    """`columns` and `categories` are as in training. None if the machine lists no fragments."""
    numbers = {name: number for number, name in enumerate(machine.classes)}
    classes = np.array([numbers[name] for name in categories])
    totals, parts = np.bincount(classes, minlength=len(numbers)), []
    for part, trees in zip(weighed(machine), columns, strict=False):
        counts, pushes, _, holders = survey(part, trees, classes)
        places = foremost(effects(pushes, counts, part.about, totals), pushes, NAMED)
        texts = spell(part, trees, holders, places)
        parts.append(Counted(counts, {n: (texts[n], float(pushes[n])) for n in sorted(texts)}))
    return Census(totals, parts) if parts else None
