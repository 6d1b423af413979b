"""Gathering the wins that a corpus supports, each with its quote."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from store.corrections import winners_settled
from store.database import Store
from store.documents import wording_keys
from store.records import Corpus, Json, Mention, Pair, Prediction, Sentence
from store.sentences import sentence_numbers
from workbench.pipeline.mentions import corpus_finder
from workbench.pipeline.models import Model
from workbench.pipeline.prediction import fill_predictions, stored_predictions
from workbench.pipeline.workers import Workers
from workbench.reports.filters import Condition
from workbench.text.entities import roll_up
from workbench.text.sentences import fingerprint
from workbench.text.tokens import is_name

OVERALL = "overall"


class Win(NamedTuple):
    """`source` is the review's own id. `probability` is None where a label stands for the model."""

    winner: str
    loser: str
    aspect: str
    opinion: str | None
    quote: str
    source: str
    pair: str
    probability: float | None
    meta: Json


def gather_wins(
    store: Store, corpus: Corpus, model: Model, workers: Workers, where: Sequence[Condition] = ()
) -> list[Win]:
    """Labels and corrections override the model. A repeated review counts once."""
    numbers = sentence_numbers(store, corpus, "paired")
    fill_predictions(store, numbers, model, workers)
    wordings = wording_keys(store, numbers)
    finder, settled = corpus_finder(store, corpus), winners_settled(store, corpus)

    def product(sentence: Sentence, mention: Mention) -> str | None:
        name = mention.name(sentence.text)
        named = mention.entity or (mention.span and is_name(name))
        return finder.resolve(name) or (name if named else None)

    copies: dict[tuple[object, ...], tuple[bool, Win | None]] = {}
    for sentence, analysis in stored_predictions(store, numbers, model):
        if analysis is None or not all(condition.holds(sentence.meta) for condition in where):
            continue
        names = [product(sentence, mention) for mention in sentence.mentions or ()]
        review = wordings[sentence.number], fingerprint(sentence.text)
        for pair, prediction in zip(sentence.all_pairs(), analysis.predictions, strict=True):
            a, b = names[pair.a], names[pair.b]
            key, labelled = (review, pair.a, pair.b, a, b), pair.label is not None
            if pair.label and settled is not None and sentence.pair_id(pair) not in settled:
                pair = pair._replace(label=None)
            if a and b and (key not in copies or labelled > copies[key][0]):
                copies[key] = labelled, _win(sentence, pair, prediction, a, b)
    return list(_merged([(key[0], win) for key, (_, win) in copies.items() if win], corpus))


def _win(sentence: Sentence, pair: Pair, prediction: Prediction, a: str, b: str) -> Win | None:
    side = prediction.winner if pair.label is None else pair.winner
    if side is None:
        return None
    return Win(
        *((a, b) if side == "a" else (b, a)),
        (pair.aspect or prediction.aspect or OVERALL).lower(),
        pair.opinion or prediction.opinion,
        sentence.text,
        sentence.document or sentence.id,
        sentence.pair_id(pair),
        prediction.probability if pair.label is None else None,
        sentence.meta,
    )


def _merged(wins: list[tuple[object, Win]], corpus: Corpus) -> Iterator[Win]:
    """One name for each product and aspect, and one win a sentence for each two products."""
    names = [name for _, win in wins for name in win[:2]]
    rolled = roll_up(name for name in names if name not in (corpus.entities or ()))
    aspects = {win.aspect for _, win in wins}
    seen = set()
    for review, win in wins:
        winner, loser = (rolled.get(name, name) for name in win[:2])
        singular = win.aspect.removesuffix("s")
        if winner != loser and (review, winner, loser) not in seen:
            seen.add((review, winner, loser))
            aspect = singular if singular in aspects else win.aspect
            yield win._replace(winner=winner, loser=loser, aspect=aspect)
