"""A pair's class: any relation that it stands in, read from its first mention to its second."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from cmpwb.formats.source import RowError
from cmpwb.limits import MAX_CLASS_CHARS
from cmpwb_store.records import OTHER_SIDE, Mention, Pair


def class_name(value: object) -> str | None:
    """A word, a phrase or a whole number. An empty one is no class."""
    if value is not None and type(value) not in (str, int):
        raise RowError(f"a pair's class is text or a whole number, not {value!s:.40}")
    name = "" if value is None else " ".join(str(value).split())
    if len(name) > MAX_CLASS_CHARS:
        raise RowError(f"a pair's class is past the limit of {MAX_CLASS_CHARS} characters")
    return name or None


def in_order(
    mentions: Sequence[Mention], pairs: Sequence[Pair]
) -> tuple[tuple[Mention, ...], tuple[Pair, ...]]:
    """Every pair gets its `a` before its `b`.

    A winner can be turned round, but a class such as "causes" cannot, so its mentions move.
    """
    order = list(range(len(mentions)))
    directed = [p for p in pairs if p.category and p.a != p.b and {p.a, p.b} <= set(order)]
    if any(pair.a > pair.b for pair in directed):
        sorter = TopologicalSorter[int](dict.fromkeys(order, ()))
        for pair in directed:
            sorter.add(pair.b, pair.a)
        try:
            order = list(sorter.static_order())
        except CycleError:
            raise RowError(
                "its pairs with a class run in a circle, as a to b and b to a do. List each pair "
                "once in the order of the mentions, and put the direction in the class"
            ) from None
    places = {old: new for new, old in enumerate(order)}
    moved = (p._replace(a=places.get(p.a, p.a), b=places.get(p.b, p.b)) for p in pairs)
    return tuple(mentions[old] for old in order), tuple(map(_forwards, moved))


def _forwards(pair: Pair) -> Pair:
    if pair.a <= pair.b:
        return pair
    return pair._replace(a=pair.b, b=pair.a, winner=OTHER_SIDE[pair.winner])
