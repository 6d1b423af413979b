"""Audits: corrections made to a random sample of claims, which measure how often they are right."""

import json
import math
from typing import Any, NamedTuple

from cmpwb_store.claims import Claim, claim_from
from cmpwb_store.corrections import correct_claim
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Json

_Z_95 = 1.959964


class Audit(NamedTuple):
    checked: int = 0
    right: int = 0

    @property
    def precision(self) -> float:
        return self.right / self.checked

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which holds for small samples and for perfect ones."""
        wrong, total = self.checked - self.right, self.checked + _Z_95**2
        margin = _Z_95 * math.sqrt(self.right * wrong / self.checked + _Z_95**2 / 4)
        middle = self.right + _Z_95**2 / 2
        return max(0.0, (middle - margin) / total), min(1.0, (middle + margin) / total)

    def json(self) -> Json:
        names = "precision", "low", "high"
        if not self.checked:
            return self._asdict() | dict.fromkeys(names)
        figures = (round(figure, 3) for figure in (self.precision, *self.interval))
        return self._asdict() | dict(zip(names, figures, strict=True))


def record_audit(store: Store, reader: str, drawn: Claim, now: Claim | None) -> None:
    """`reader` made the `drawn` claim. The answer is a correction, and is undone as one."""
    with store.writing():
        correct_claim(store, drawn.review.number, drawn.id, drawn.as_read, now)
        store.run("INSERT INTO audits SELECT max(id), ? FROM corrections", reader)


def load_audit(store: Store, corpus: Corpus, reader: str) -> Audit:
    """A drawn claim is right if its latest correction keeps its relation and its two sides."""
    rows = store.rows(
        "SELECT c.claim, l.claim FROM audits CROSS JOIN corrections c ON c.id = correction_id"
        " CROSS JOIN sentences s ON s.id = c.sentence_id CROSS JOIN corrections l"
        " ON l.sentence_id = c.sentence_id AND l.key = c.key AND l.current"
        " WHERE reader = ? AND corpus_id = ?",
        reader,
        corpus.number,
    )
    answers = ((json.loads(drawn)[1], json.loads(latest)[2]) for drawn, latest in rows)
    right = sum(bool(now) and _gist(now) == _gist(about) for about, now in answers)
    return Audit(len(rows), right)


def _gist(row: list[Any]) -> tuple[object, ...]:
    claim = claim_from(row)
    return claim.relation, claim.first, claim.second
