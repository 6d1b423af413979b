"""What models said about sentences and pairs, and the pair trees that they said it from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cmpwb_store.database import Store
from cmpwb_store.encoding import dump_structures, dumps, load_structures
from cmpwb_store.records import Analysis, Corpus, Prediction, Sentence, Structure

_PAIR = "FROM pairs WHERE sentence_id = ? AND key = ?"


class Keys(NamedTuple):
    """The fingerprints that a model's structures and its pairs are stored under."""

    structures: str
    pairs: str


def unstructured(store: Store, numbers: Sequence[int], fingerprint: str) -> list[int]:
    rows = store.rows(
        "SELECT n.value FROM json_each(?) n WHERE NOT EXISTS"
        " (SELECT 1 FROM predicted_structures WHERE sentence_id = n.value AND model = ?)",
        dumps(list(numbers)),
        fingerprint,
    )
    return [number for (number,) in rows]


def unpredicted(store: Store, numbers: Sequence[int], fingerprint: str) -> list[int]:
    """The sentences that have a pair with no prediction."""
    rows = store.rows(
        "SELECT n.value FROM json_each(?) n WHERE EXISTS"
        " (SELECT 1 FROM pairs p WHERE p.sentence_id = n.value AND NOT EXISTS"
        " (SELECT 1 FROM predictions WHERE pair_id = p.id AND model = ?))",
        dumps(list(numbers)),
        fingerprint,
    )
    return [number for (number,) in rows]


def add_structures(
    store: Store, fingerprint: str, found: Sequence[tuple[int, tuple[Structure, ...]]]
) -> None:
    with store.writing():
        store.run_many(
            "INSERT OR REPLACE INTO predicted_structures"
            " SELECT id, ?, ? FROM sentences WHERE id = ?",
            ((fingerprint, dump_structures(structures), number) for number, structures in found),
        )
        store.run_many(
            "INSERT OR IGNORE INTO predicate_types SELECT id, ?, ? FROM sentences WHERE id = ?",
            ((fingerprint, s.type, number) for number, structures in found for s in structures),
        )


def load_predicted_structures(
    store: Store, numbers: Sequence[int], fingerprint: str
) -> dict[int, tuple[Structure, ...]]:
    rows = store.rows(
        "SELECT sentence_id, structures FROM predicted_structures"
        " WHERE sentence_id IN (SELECT value FROM json_each(?)) AND model = ?",
        dumps(list(numbers)),
        fingerprint,
    )
    return {number: load_structures(found) for number, found in rows}


def add_predictions(
    store: Store, model: str, analysed: Sequence[tuple[Sentence, Analysis]], *, maker: str
) -> None:
    """`maker` names what made the analyses' pair trees: the parser and the views."""
    keys = [[(s.number, s.pair_key(pair)) for pair in s.all_pairs()] for s, _ in analysed]
    with store.writing():
        store.run_many(
            "INSERT OR REPLACE INTO predictions SELECT p.id, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,"
            " p.corpus_id, s.id,"
            " coalesce(?8 != coalesce(class, given ->> 'category'), ?4 != label)"
            " FROM sentences s JOIN pairs p ON sentence_id = s.id WHERE s.id = ?9 AND key = ?10",
            (
                (model, *prediction, *key)
                for pairs, (_, analysis) in zip(keys, analysed, strict=True)
                for key, prediction in zip(pairs, analysis.predictions, strict=False)
            ),
        )
        store.run_many(
            f"INSERT OR REPLACE INTO pair_trees SELECT id, ?, ? {_PAIR}",
            (
                (maker, dumps(trees), *key)
                for pairs, (_, analysis) in zip(keys, analysed, strict=True)
                for key, trees in zip(pairs, analysis.trees, strict=False)
            ),
        )


def load_analyses(store: Store, numbers: Sequence[int], keys: Keys) -> dict[int, Analysis]:
    """By sentence, for those that the model has seen. Predictions are in the order of the pairs."""
    wanted = dumps(list(numbers))
    predictions = defaultdict(list)
    for number, *fields in store.rows(
        "SELECT p.sentence_id, score, probability, x.label, x.winner, x.aspect, x.opinion, category"
        " FROM pairs p CROSS JOIN predictions x ON x.pair_id = p.id AND model = ?"
        " WHERE p.sentence_id IN (SELECT value FROM json_each(?)) ORDER BY p.sentence_id, a, b",
        keys.pairs,
        wanted,
    ):
        predictions[number].append(Prediction(*fields))
    structures = load_predicted_structures(store, numbers, keys.structures)
    return {n: Analysis(found, tuple(predictions[n])) for n, found in structures.items()}


def pairs_with_opinion(
    store: Store, corpus: Corpus, model: str, opinion: str | None
) -> tuple[str, ...]:
    """The ids of the pairs that a model has predicted, with this opinion if one is given."""
    rows = store.rows(
        "SELECT p.sentence_id || ':' || p.key FROM pairs p JOIN predictions x ON x.pair_id = p.id"
        " WHERE p.corpus_id = ?1 AND model = ?2 AND (?3 ISNULL OR x.opinion = ?3 COLLATE NOCASE)",
        corpus.number,
        model,
        opinion,
    )
    return tuple(pair for (pair,) in rows)


def labelled_trees(
    store: Store, corpus: Corpus, maker: str, view: int
) -> Iterator[list[tuple[str, str]]]:
    """Batches of a labelled pair's id and its tree in brackets, in one of a maker's views."""
    after = 0
    while rows := store.rows(
        "SELECT p.id, p.sentence_id || ':' || p.key,"
        " coalesce(trees ->> ?1, given -> 'trees' ->> ?1) AS tree"
        " FROM pairs p CROSS JOIN sentences s ON s.id = p.sentence_id"
        " LEFT JOIN pair_trees t ON t.pair_id = p.id AND maker = ?2"
        " WHERE +p.corpus_id = ?3 AND p.id > ?4 AND tree IS NOT NULL"
        " AND (coalesce(label, class, given ->> 'category') NOTNULL"
        " OR EXISTS (SELECT 1 FROM corrections c WHERE (c.sentence_id, c.key) = (s.id, p.key)))"
        " ORDER BY p.id LIMIT 5000",
        view,
        maker,
        corpus.number,
        after,
    ):
        after = rows[-1][0]
        yield [row[1:] for row in rows]
