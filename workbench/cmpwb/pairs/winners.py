"""A pair that has a winner or a tie, as a claim."""

from cmpwb.language.doc import party
from cmpwb_store.claims import OVERALL, Claim
from cmpwb_store.records import Pair, Prediction, Sentence


def pair_claim(
    sentence: Sentence, pair: Pair, answer: Pair | Prediction, subject: str | None
) -> Claim:
    """A pair as a claim, the winner first. `subject` is the subject's name in the product list."""
    a, b = (party(sentence, (sentence.mentions or ())[i], subject=subject) for i in pair[:2])
    at = sentence.text.find(answer.opinion) if answer.opinion else -1
    return Claim(
        "beats" if answer.winner else "ties",
        answer.probability if isinstance(answer, Prediction) else 1.0,
        *((b, a) if answer.winner == "b" else (a, b)),
        answer.aspect or OVERALL,
        (answer.aspect or OVERALL).lower(),
        answer.opinion,
        sentence.text,
        sentence.start,
        None if at < 0 else sentence.start + at,
    )
