"""Labelling a pair or a claim with one answer."""

from typing import Literal

from cmpwb.corrections.claims import find_claim
from cmpwb.corrections.correction import same_side
from cmpwb.language.entities import Key, name_key
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.claims import is_claim_id
from cmpwb_store.corrections import correct_claim, correct_pair
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.predictions import load_analyses
from cmpwb_store.records import Pair, Sentence, Side
from cmpwb_store.sentences import get_pair

# `a` and `b` name the winner, and `tie` is a comparison with none.
Answer = Literal["accept", "reject", "a", "b", "tie"]


def winner_answer(sentence: Sentence, pair: Pair | None, winner: str) -> Answer:
    """What `a`, `b`, `none` or one of the two products' names comes to."""
    answers: dict[Key, Answer] = {("a",): "a", ("b",): "b", ("none",): "tie"}
    names = []
    if pair and sentence.mentions:
        sides: tuple[tuple[Answer, int], ...] = (("a", pair.a), ("b", pair.b))
        for side, position in sides:
            mention = sentence.mentions[position]
            names.append(f"{side} is {mention.name(sentence.text)}")
            for name in (mention.entity, mention.span and mention.span.of(sentence.text)):
                answers.setdefault(name_key(name or side), side)
    if name_key(winner) not in answers:
        raise CmpwbError(f"The winner must be a, b, none or a name. {'; '.join(names)}")
    return answers[name_key(winner)]


def label_pair(
    store: Store, pair_id: str, answer: Answer, model: ModelFile, *, blind: bool = False
) -> None:
    """Record the user's answer. `accept` keeps the winner that the label or the model names.

    With `blind`, it keeps only a winner that the user named.
    """
    if is_claim_id(pair_id):
        said = find_claim(store, pair_id, model)
        forward = said if same_side(said.first, said.as_read.first) else said.reversed()
        won = forward if said.relation == "replaces" else forward._replace(relation="beats")
        tie = forward._replace(relation="ties")
        now = {"accept": said, "reject": None, "a": won, "b": won.reversed(), "tie": tie}[answer]
        correct_claim(store, said.review.number, said.id, said.as_read, now)
        return
    sentence, pair = get_pair(store, pair_id, "own" if blind else "both")
    winner: Side | None = answer if answer in ("a", "b") else None
    if answer == "accept" and blind:
        winner = pair.winner
    elif answer == "accept":
        analysis = load_analyses(store, [sentence.number], Pipeline(model).keys).get(
            sentence.number
        )
        predicted = dict(
            zip(sentence.pairs, analysis.predictions if analysis else (), strict=False)
        )
        winner = pair.winner or (predicted[pair].winner if pair in predicted else None)
    correct_pair(store, sentence, pair, label=int(answer != "reject"), winner=winner)
