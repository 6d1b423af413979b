"""What models said about sentences and pairs, and the pair trees that they said it from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from store.database import Store
from store.encoding import dump_structures, dumps, load_structures
from store.records import Analysis, Corpus, Prediction, Sentence

_PAIR = "FROM pairs WHERE sentence_id = ? AND key = ?"


def unpredicted(store: Store, numbers: Sequence[int], model: str, *, pairs: bool) -> list[int]:
    """Those that the model has not seen or, if it judges `pairs`, that have gained a pair."""
    rows = store.rows(
        "SELECT n.value FROM json_each(?1) n WHERE NOT EXISTS"
        " (SELECT 1 FROM predicted_structures WHERE sentence_id = n.value AND model = ?2)"
        " OR ?3 AND EXISTS (SELECT 1 FROM pairs p WHERE p.sentence_id = n.value AND NOT EXISTS"
        " (SELECT 1 FROM predictions WHERE pair_id = p.id AND model = ?2))",
        dumps(list(numbers)),
        model,
        pairs,
    )
    return [number for (number,) in rows]


def add_analyses(
    store: Store, model: str, analysed: Sequence[tuple[Sentence, Analysis]], *, maker: str
) -> None:
    """`maker` names what made the analyses' pair trees: the parser and the views."""
    keys = [[(s.number, s.pair_key(pair)) for pair in s.all_pairs()] for s, _ in analysed]
    with store.writing():
        store.run_many(
            "INSERT OR REPLACE INTO predicted_structures"
            " SELECT id, ?, ? FROM sentences WHERE id = ?",
            ((model, dump_structures(a.structures), s.number) for s, a in analysed),
        )
        store.run_many(
            "INSERT OR IGNORE INTO predicate_types SELECT id, ?, ? FROM sentences WHERE id = ?",
            ((model, found.type, s.number) for s, a in analysed for found in a.structures),
        )
        store.run_many(
            "INSERT OR REPLACE INTO predictions SELECT p.id, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,"
            " p.corpus_id, s.id, coalesce(?8 != given ->> 'category', ?4 != label)"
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


def load_analyses(store: Store, numbers: Sequence[int], model: str) -> dict[int, Analysis]:
    """By sentence, for those that the model has seen. Predictions are in the order of the pairs."""
    wanted = dumps(list(numbers))
    predictions = defaultdict(list)
    for number, *fields in store.rows(
        "SELECT p.sentence_id, score, probability, x.label, x.winner, x.aspect, x.opinion, category"
        " FROM pairs p CROSS JOIN predictions x ON x.pair_id = p.id AND model = ?"
        " WHERE p.sentence_id IN (SELECT value FROM json_each(?)) ORDER BY p.sentence_id, a, b",
        model,
        wanted,
    ):
        predictions[number].append(Prediction(*fields))
    rows = store.rows(
        "SELECT sentence_id, structures FROM predicted_structures"
        " WHERE sentence_id IN (SELECT value FROM json_each(?)) AND model = ?",
        wanted,
        model,
    )
    return {n: Analysis(load_structures(found), tuple(predictions[n])) for n, found in rows}


def stored_trees(
    store: Store, corpus: Corpus, maker: str, view: int, *, labelled: bool = False
) -> Iterator[list[tuple[str, str]]]:
    """Batches of (pair id, tree in brackets) for one of a maker's views."""
    after = 0
    while rows := store.rows(
        "SELECT p.id, p.sentence_id || ':' || p.key,"
        " coalesce(trees ->> ?1, given -> 'trees' ->> ?1) AS tree"
        " FROM pairs p CROSS JOIN sentences s ON s.id = p.sentence_id"
        " LEFT JOIN pair_trees t ON t.pair_id = p.id AND maker = ?2"
        " WHERE +p.corpus_id = ?3 AND p.id > ?4 AND tree IS NOT NULL AND (NOT ?5 OR label NOTNULL"
        " OR EXISTS (SELECT 1 FROM corrections c WHERE (c.sentence_id, c.key) = (s.id, p.key)))"
        " ORDER BY p.id LIMIT 5000",
        view,
        maker,
        corpus.number,
        after,
        labelled,
    ):
        after = rows[-1][0]
        yield [row[1:] for row in rows]
