"""Reviews with what people said they claim: a file's labels, and the user's corrections."""

from collections.abc import Iterator
from dataclasses import replace

from cmpwb.corrections.correction import Correction
from cmpwb.corrections.stored import corpus_corrections
from cmpwb.language.entities import name_key
from cmpwb.reader.scoring import THIS
from cmpwb_store.claims import OVERALL, Claim, Party
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, LabelledClaim, Labels, Record
from cmpwb_store.reviews import document_numbers, load_documents
from cmpwb_store.sentences import BATCH, Whose


def labelled_reviews(store: Store, corpus: Corpus, whose: Whose = "both") -> Iterator[Record]:
    """Nothing that only a model said is among their labels."""
    given = [] if whose == "own" else document_numbers(store, corpus, labelled=True)
    everything = [] if whose == "file" else document_numbers(store, corpus)
    ruled = corpus_corrections(store, corpus, everything, gold=False)
    # A pair's label alone does not say what else its review claims.
    checked = (number for number, own in ruled.items() if any(r.pair_id is None for r in own))
    numbers = sorted({*given, *checked})
    for start in range(0, len(numbers), BATCH):
        for number, review in load_documents(store, numbers[start : start + BATCH]).items():
            labels = Labels() if whose == "own" else review.labels or Labels()
            for correction in ruled.get(number, ()):
                labels = _after(labels, correction)
            yield replace(review, labels=labels)


def same_label(one: str, other: str) -> bool:
    """Whether two labels name one side, as "Camry" and "Toyota Camry" do."""
    if THIS in (one, other):
        return one == other
    a, b = (set(name_key(side)) - {"the", "my", "a"} for side in (one, other))
    return bool(a and b) and (a <= b or b <= a)


def _side(party: Party) -> str:
    if party.subject or not (party.text or party.entity):
        return THIS
    return (party.text or party.entity) if party.entity else f"?{party.text}"


def _aspect(claim: Claim) -> str:
    return "" if claim.aspect == OVERALL else claim.aspect


def _after(labels: Labels, correction: Correction) -> Labels:
    about, now = correction.about, correction.now
    first, second = _side(about.first), _side(about.second)

    def between(one: str, other: str) -> bool:
        orders = ((one, other), (other, one))
        return any(same_label(a, first) and same_label(b, second) for a, b in orders)

    claims, moves, others = list(labels.claims), list(labels.moves), list(labels.others)
    if about.relation == "replaces":
        moves = [move for move in moves if not between(*move)]
    else:
        alike = [claim for claim in claims if between(claim.one, claim.other)]
        # A pair's label speaks for every aspect. A claim's speaks for its aspect, or its cue.
        cue = set(name_key(about.cue or ""))
        same = [claim for claim in alike if name_key(claim.aspect) == name_key(_aspect(about))]
        same = same or [claim for claim in alike if cue & set(name_key(claim.cue)) - {"than", "as"}]
        claims = [claim for claim in claims if claim not in (alike if correction.pair_id else same)]
    if now and now.relation == "replaces":
        moves.append((_side(now.second), _side(now.first)))
    elif now:
        sign = ">" if now.relation == "beats" else "="
        claims.append(
            LabelledClaim(_side(now.first), sign, _side(now.second), now.cue or "", _aspect(now))
        )
    for side in map(_side, (now or about)[2:4]):
        if side != THIS and side[0] != "?" and not any(same_label(side, name) for name in others):
            others.append(side)
    return Labels(tuple(others), tuple(claims), tuple(moves))
