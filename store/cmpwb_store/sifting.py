"""Sifting a corpus's pairs for a search by tree, and counting what was found.

A pair is known by its place, as in `browse`. Looking for strings in a stored tree or parse costs
far less than building the tree, and rules out most pairs.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from cmpwb_store.browse import CORRECTION
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.parses import GIVEN
from cmpwb_store.records import Corpus

# Groups of strings, of which a text must have one from each.
Needles = Sequence[Sequence[str]]
_MOST_NEEDLES = 8
_PLACES = "json_each(?1) n CROSS JOIN pairs p ON p.id = n.value"
_SENTENCE = "CROSS JOIN sentences s ON s.id = p.sentence_id"
_ID = "p.sentence_id || ':' || p.key"


def trees_per_line(store: Store, corpus: Corpus) -> int:
    """How many trees each line of a corpus of trees has, or 0 for text."""
    sql = "SELECT json_array_length(given, '$.trees') FROM sentences WHERE corpus_id = ? LIMIT 1"
    return int(store.value(sql, corpus.number) or 0)


def pair_places(store: Store, corpus: Corpus) -> list[int]:
    """In the order they went in."""
    sql = "SELECT id FROM pairs WHERE corpus_id = ? ORDER BY sentence_id, id"
    found: list[int] = json.loads(
        store.value(f"SELECT json_group_array(id) FROM ({sql})", corpus.number)
    )
    return found


def _having(test: str, needles: Needles, first: int) -> tuple[str, list[str]]:
    """A condition, in which `test` has {0} for a needle, and its values from number `first`."""
    values: list[str] = []
    groups = []
    for group in [group for group in needles if len(group) <= _MOST_NEEDLES][:_MOST_NEEDLES]:
        tests = (test.format(f"?{first + len(values) + n}") for n in range(len(group)))
        groups.append(f"({' OR '.join(tests)})")
        values += group
    return " AND ".join(groups) or "1", values


def sift_trees(
    store: Store, places: Sequence[int], maker: str | None, needles: Needles
) -> list[tuple[int, str, str | None]]:
    """The place and id of each pair that has stored trees, and their JSON if it has the needles.

    With no `maker` they are the trees that a line of trees came with.
    """
    source, trees = "JOIN pair_trees t ON t.pair_id = p.id AND maker = ?2", "trees"
    if maker is None:
        source, trees = f"{_SENTENCE} WHERE ?2 ISNULL", "given -> 'trees'"
    test, values = _having(f"instr({trees}, {{0}})", needles, 3)
    sql = f"SELECT p.id, {_ID}, iif({test}, {trees}, NULL) FROM {_PLACES} {source}"
    return store.rows(sql, dumps(list(places)), maker, *values)


def sift_parses(
    store: Store, places: Sequence[int], parsers: Sequence[str], needles: Needles
) -> list[tuple[int, int, str, bool]]:
    """The place, sentence and id of each parsed pair, and whether its words have the needles."""
    like = "LIKE '%' || {0} || '%'"
    test, values = _having(f"words {like} OR text {like}", needles, 3)
    return store.rows(
        f"SELECT p.id, s.id, {_ID}, {test} FROM {_PLACES} {_SENTENCE} CROSS JOIN parses r"
        " ON r.parse_key = s.parse_key AND +parser IN (SELECT value FROM json_each(?2))",
        dumps(list(places)),
        dumps([*parsers, GIVEN]),
        *values,
    )


class Shares(NamedTuple):
    """How many pairs are labelled and predicted, and how many of each are said to be compared."""

    labelled: int
    compared: int
    predicted: int
    predicted_compared: int


def count_compared(store: Store, places: Sequence[int], model: str) -> Shares:
    """The user's labels stand in for the file's. A prediction of a class says nothing of this."""
    label = "coalesce(c.label, p.label)"
    (counts,) = store.rows(
        f"SELECT count({label}), total({label}), count(x.label), total(x.label)"
        f" FROM {_PLACES} {CORRECTION} LEFT JOIN predictions x"
        " ON x.pair_id = p.id AND model = ?2 AND category ISNULL",
        dumps(list(places)),
        model,
    )
    return Shares(*map(int, counts))


class Judged(NamedTuple):
    """A predicted pair. `trees` are in brackets, and a `category` is a class's name."""

    trees: list[str]
    label: int | None
    category: str | None
    predicted: int
    predicted_category: str | None


def judged_pairs(store: Store, corpus: Corpus, model: str, maker: str, limit: int) -> list[Judged]:
    """The labelled come first. Past the `limit`, those kept are spread over the corpus."""
    label, category = "coalesce(c.label, p.label)", "coalesce(class, given ->> 'category')"
    joined = f"CROSS JOIN predictions x ON x.pair_id = p.id AND model = ?2 {CORRECTION}"
    rows = store.rows(
        f"SELECT coalesce(trees, given -> 'trees') AS own, {label}, {category}, x.label, x.category"
        f" FROM pairs p {joined} {_SENTENCE}"
        " LEFT JOIN pair_trees t ON t.pair_id = p.id AND maker = ?3"
        f" WHERE own NOTNULL AND p.id IN (SELECT p.id FROM pairs p {joined} WHERE p.corpus_id = ?1"
        f" ORDER BY coalesce({label}, class) ISNULL, p.id * 40503 % 65536 LIMIT ?4)",
        corpus.number,
        model,
        maker,
        limit,
    )
    return [Judged(json.loads(trees), *rest) for trees, *rest in rows]
