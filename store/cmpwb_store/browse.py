"""Listing a corpus: searched, filtered and sorted.

A list is made of places. A place is a pair's row, or the negated number of a sentence with no pair.
Each filter first narrows the sentences through an index of its own, and each order is a walk along
an index, so the first page of any list costs little however rare its entries are.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.predictions import Keys, load_analyses
from cmpwb_store.records import Corpus, Pair, Prediction, Sentence, Structure
from cmpwb_store.sentences import load_sentences

Order = Literal["input", "highest", "lowest", "uncertain"]
# A pair is uncertain if its probability is within this of one half.
DOUBT = 0.25

_ORDERS: dict[Order, tuple[str, str]] = {
    "highest": ("predictions_score", "score DESC"),
    "lowest": ("predictions_score", "score"),
    "uncertain": ("predictions_doubt", "abs(probability - 0.5)"),
}
_PREDICTION = "LEFT JOIN predictions x ON x.pair_id = p.id AND x.model = ?2"
CORRECTION = (
    "LEFT JOIN corrections c ON (c.sentence_id, c.key, c.current) = (p.sentence_id, p.key, 1)"
)
_NAME = (
    "coalesce(m.entity, (SELECT substr(text, m.start + 1, m.end - m.start) FROM sentences"
    " WHERE id = m.sentence_id))"
)
_MATCHING = "SELECT rowid FROM sentences_fts WHERE sentences_fts MATCH"


@dataclass(frozen=True, kw_only=True)
class Query:
    """`among` is pair ids, which stand in for the corpus, and `title` says what they are.

    `unreviewed` keeps the pairs that the user has not labelled. Any order but `input` lists only
    pairs that have a prediction. With `sentences`, each sentence is one place whatever its pairs,
    and only `search` and `predicate` may be given.
    """

    search: str = ""
    errors: bool = False
    uncertain: bool = False
    unreviewed: bool = False
    entity: str | None = None
    predicate: str | None = None
    order: Order = "input"
    sentences: bool = False
    among: tuple[str, ...] | None = None
    title: str = ""


class Row(NamedTuple):
    """`structures` are the model's, and None if it has not seen the sentence.

    `corrected` says that the pair's label is the user's own.
    """

    sentence: Sentence
    pair: Pair | None
    prediction: Prediction | None
    structures: tuple[Structure, ...] | None
    corrected: bool

    @property
    def id(self) -> str:
        return self.sentence.pair_id(self.pair) if self.pair else str(self.sentence.number)

    @property
    def wrong(self) -> bool:
        if self.pair is None or self.prediction is None:
            return False
        if self.prediction.category and (gold := self.pair.category or self.sentence.category):
            return self.prediction.category != gold
        return self.pair.label not in (None, self.prediction.label)


def list_places(
    store: Store, corpus: Corpus, keys: Keys, query: Query, *, limit: int | None = None
) -> list[int]:
    model = keys.pairs
    values: list[Any] = [corpus.number, model, -1 if limit is None else limit]

    def bind(value: Any) -> str:
        values.append(value)
        return f"?{len(values)}"

    sets, tests = _filters(query, keys, bind, partial(_rare, store, corpus))
    if query.among is not None:
        sentence, place = "+p.sentence_id", "p.id"
        ids = bind(dumps([pair.split(":", 1) for pair in query.among]))
        source = (
            f"json_each({ids}) n CROSS JOIN pairs p"
            f" ON p.sentence_id = n.value ->> 0 AND p.key = n.value ->> 1 {_PREDICTION}"
        )
        order = "n.rowid" if query.order == "input" else _ORDERS[query.order][1]
        tests += ["score NOTNULL"] * (query.order != "input")
    elif query.sentences:
        sentence, place, order = "s.id", "-s.id", "s.id"
        source = "sentences s"
        tests.append("s.corpus_id = ?1")
    elif query.order == "input":
        sentence, place, order = "s.id", "coalesce(p.id, -s.id)", "s.id, p.id"
        source = f"sentences s LEFT JOIN pairs p ON p.sentence_id = s.id {_PREDICTION}"
        tests.append("s.corpus_id = ?1")
    elif (words := _search(query.search)) and _rare(store, corpus, model, f"{_MATCHING} ?3", words):
        # Sorting a few matches is quicker than walking a whole order in search of them.
        sentence, place, order = "p.sentence_id", "p.id", f"{_ORDERS[query.order][1]}, p.id"
        source = "pairs p CROSS JOIN predictions x ON x.pair_id = p.id AND x.model = ?2"
        tests.append("+p.corpus_id = ?1")
    else:
        sentence, place, (index, order) = "+x.sentence_id", "x.pair_id", _ORDERS[query.order]
        source = f"predictions x INDEXED BY {index} LEFT JOIN pairs p ON p.id = x.pair_id"
        tests.append("x.model = ?2 AND x.corpus_id = ?1")
    where = " AND ".join([*(f"{sentence} IN ({found})" for found in sets), *tests]) or "1"
    # One row of JSON crosses into Python far quicker than a row for each place.
    places: list[int] = json.loads(
        store.value(
            f"SELECT json_group_array(place) FROM (SELECT {place} AS place FROM {source}"
            f" {CORRECTION * (query.errors or query.unreviewed)}"
            f" WHERE {where} ORDER BY {order} LIMIT ?3)",
            *values,
        )
    )
    return places


def _rare(store: Store, corpus: Corpus, model: str, found: str, value: Any) -> bool:
    """Whether gathering a set costs less than testing each place until a page is full."""
    sql = f"SELECT count(*) < 10000 FROM ({found} LIMIT 10000)"
    return bool(store.value(sql, corpus.number, model, value))


def _filters(
    query: Query, keys: Keys, bind: Callable[[Any], str], rare: Callable[[str, str, Any], bool]
) -> tuple[list[str], list[str]]:
    """Queries for sets that the sentence must be in, and tests of the place itself."""
    sets, tests = [], []
    ours = "SELECT sentence_id FROM predictions WHERE model = ?2 AND corpus_id = ?1"
    # A list of pairs may reach beyond the corpus, and is short enough to test one by one.
    whole = query.among is None
    own = "p.sentence_id" if not whole else "s.id" if query.order == "input" else "x.sentence_id"
    if query.errors:
        sets += [f"{ours} AND wrong UNION ALL SELECT sentence_id FROM corrections"] * whole
        tests.append("coalesce(c.label != x.label, x.wrong)")
    if query.predicate:
        typed = "SELECT sentence_id FROM predicate_types WHERE model = {} AND type = {}"
        bound = typed.format(bind(keys.structures), bind(query.predicate))
        if rare(keys.structures, typed.format("?2", "?3"), query.predicate):
            sets.append(bound)
        else:
            tests.append(f"EXISTS ({bound} AND sentence_id = {own})")
    if query.entity:
        name = f"{bind(query.entity)} COLLATE NOCASE"
        sets.append(
            f"SELECT sentence_id FROM mentions WHERE entity = {name}"
            f" UNION ALL {_MATCHING} {bind(phrase(query.entity))}"
        )
        tests.append(
            f"EXISTS (SELECT 1 FROM mentions m WHERE m.sentence_id = {own}"
            f" AND (p.id ISNULL OR position IN (a, b)) AND {_NAME} = {name})"
        )
    if words := _search(query.search):
        sets.append(f"{_MATCHING} {bind(words)}")
    if query.uncertain:
        doubted = f"{ours} AND abs(probability - 0.5) <="
        if query.order == "input" and whole and rare(keys.pairs, f"{doubted} ?3", DOUBT):
            sets.append(f"{doubted} {DOUBT}")
        tests.append(f"abs(probability - 0.5) <= {DOUBT}")
    if query.unreviewed:
        tests.append("p.id NOTNULL AND c.id ISNULL")
    return sets, tests


def phrase(words: str) -> str:
    """As one term of a full-text query, whatever its characters."""
    return '"' + re.sub('["\0\ud800-\udfff]', " ", words) + '"'


def _search(typed: str) -> str:
    """Every word or "quoted phrase" must be there. From three letters, the last may be cut."""
    terms = [term for term in re.findall(r'"[^"]*"|\S+', typed) if re.search(r"[^\W_]", term)]
    unfinished = re.search(r"[^\W_]{3}\Z", typed)
    return " ".join(map(phrase, terms)) + ("*" if unfinished else "")


def load_rows(
    store: Store, places: Sequence[int], keys: Keys, *, blind: bool = False
) -> dict[int, Row]:
    """By place. One that another process has removed is left out.

    `blind` rows hold the user's own labels, and nothing that a model or a file said.
    """
    found = store.rows(
        "SELECT n.value, coalesce(p.sentence_id, -n.value), a, b, c.id NOTNULL FROM json_each(?) n"
        f" LEFT JOIN pairs p ON p.id = n.value {CORRECTION}",
        dumps(list(places)),
    )
    numbers = sorted({number for _, number, *_ in found})
    sentences = {s.number: s for s in load_sentences(store, numbers, "own" if blind else "both")}
    analyses = {} if blind else load_analyses(store, numbers, keys)
    rows = {}
    for place, number, a, b, corrected in found:
        if sentence := sentences.get(number):
            analysis = analyses.get(number)
            pair = next((pair for pair in sentence.pairs if pair[:2] == (a, b)), None)
            predicted = dict(zip(sentence.pairs, analysis.predictions if analysis else ()))  # noqa: B905
            prediction = predicted.get(pair) if pair else None
            structures = analysis.structures if analysis else None
            rows[place] = Row(sentence, pair, prediction, structures, bool(corrected))
    return rows


def entity_counts(store: Store, corpus: Corpus) -> list[tuple[str, int]]:
    """The names that are mentioned, the most frequent first."""
    return store.rows(
        f"SELECT {_NAME} AS name, count(*) FROM sentences s JOIN mentions m ON sentence_id = s.id"
        " WHERE corpus_id = ? AND name NOTNULL GROUP BY name COLLATE NOCASE ORDER BY 2 DESC, 1",
        corpus.number,
    )


def has_unpredicted(store: Store, corpus: Corpus, keys: Keys) -> bool:
    """Whether some pair of the corpus lacks this model's prediction."""
    return bool(
        store.value(
            "SELECT (SELECT count(*) FROM pairs WHERE corpus_id = ?1)"
            " > (SELECT count(*) FROM predictions WHERE model = ?2 AND corpus_id = ?1)",
            corpus.number,
            keys.pairs,
        )
    )


def count_corrections(store: Store, corpus: Corpus) -> int:
    """How many of the corpus's pairs the user has labelled."""
    return int(
        store.value(
            "SELECT count(*) FROM corrections c CROSS JOIN sentences s ON s.id = c.sentence_id"
            " WHERE current AND coalesce(label, claim) NOTNULL AND corpus_id = ?",
            corpus.number,
        )
    )


def corpus_names_with_labels(store: Store) -> list[str]:
    """The corpora of text that have a labelled pair, from their files or from the user."""
    rows = store.rows(
        "SELECT name FROM corpora k WHERE (SELECT given ->> 'trees' ISNULL FROM sentences"
        " WHERE corpus_id = k.id LIMIT 1) AND (EXISTS (SELECT 1 FROM pairs WHERE corpus_id = k.id"
        " AND label NOTNULL) OR EXISTS (SELECT 1 FROM corrections c CROSS JOIN sentences s"
        " ON s.id = c.sentence_id WHERE corpus_id = k.id AND label NOTNULL)) ORDER BY name"
    )
    return [name for (name,) in rows]


def place_of(store: Store, pair_id: str) -> int:
    """0 if there is no such pair."""
    sql = "SELECT id FROM pairs WHERE sentence_id = ? AND key = ?"
    return int(store.value(sql, *pair_id.split(":", 1)) or 0)


def place_within(store: Store, sentence: int, place: int) -> int:
    """This place if the sentence still has it, and else its first."""
    sql = "SELECT id FROM pairs WHERE sentence_id = ? ORDER BY id != ?, id LIMIT 1"
    return int(store.value(sql, sentence, place) or -sentence)


def pair_after(store: Store, sentence: int) -> str | None:
    """The id of a pair of the next sentence that has one, or else of the one before."""
    found: str | None = store.value(
        "SELECT sentence_id || ':' || key FROM pairs WHERE sentence_id = coalesce("
        "(SELECT min(sentence_id) FROM pairs WHERE sentence_id > ?1),"
        " (SELECT max(sentence_id) FROM pairs WHERE sentence_id < ?1))",
        sentence,
    )
    return found
