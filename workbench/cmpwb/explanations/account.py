"""The first depth of an explanation: a text, each word's share, and the reasons in plain words."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cmpwb_store.records import Json, Span

# A share has up to this many marks. The largest in the text has them all, unless it is slight.
MARKS = 3
_SLIGHT = 0.3
# A reason this much weaker than the strongest is left to "everything else".
_WEAK = 0.1


class Share(NamedTuple):
    """What one word adds to a score. With no `span`, what belongs to no word."""

    span: Span | None
    value: float

    def json(self) -> Json:
        start, end = self.span or (None, None)
        return {"start": start, "end": end, "contribution": self.value}


class Reason(NamedTuple):
    """`fragments` are the places, among the pair's fragments, of those that it is made from."""

    text: str
    value: float
    spans: tuple[Span, ...] = ()
    fragments: frozenset[int] = frozenset()

    def json(self) -> Json:
        words = [span._asdict() for span in self.spans]
        return {"reason": self.text, "contribution": self.value, "words": words}


class Piece(NamedTuple):
    """A word, or one of the two sides. `marks` is from -MARKS to MARKS."""

    span: Span
    side: bool
    value: float
    marks: int


class Account(NamedTuple):
    """`words` sum with `bias` to `score`, and so do `reasons`.

    `answer` is what the model says, with that `probability`, and `label` what the store does. A
    share above zero speaks for `toward`, such as "a comparison".
    """

    text: str
    sides: tuple[Span, ...]
    answer: str
    label: str | None
    wrong: bool
    toward: str
    score: float
    probability: float
    bias: float
    words: list[Share]
    reasons: list[Reason]
    notes: tuple[str, ...] = ()
    summary: str = ""

    @property
    def signs(self) -> tuple[int, int]:
        """For (1) and against (-1), the side of the answer first."""
        return (1, -1) if self.score > 0 or self.probability < 0.5 else (-1, 1)

    @property
    def sure(self) -> str:
        return f"{min(self.probability, 0.99):.0%} sure"

    def heading(self, sign: int) -> str:
        return f"{'For' if sign > 0 else 'Against'} {self.toward}"

    def arithmetic(self, shown: Sequence[Reason]) -> str:
        listed = math.fsum(reason.value for reason in shown)
        rest = self.score - self.bias - listed
        return (
            f"These {listed:+.2f}, smaller reasons {rest:+.2f}, bias {self.bias:+.2f}: "
            f"score {self.score:+.2f}"
        )

    def strongest(self, sign: int, count: int = 3) -> list[Reason]:
        """The few reasons for (1) or against (-1)."""
        least = _WEAK * max((abs(reason.value) for reason in self.reasons), default=0)
        chosen = [each for each in self.reasons if sign * each.value > max(least, 0.005)]
        return sorted(chosen, key=lambda reason: -abs(reason.value))[:count]

    def pieces(self) -> Iterator[Piece]:
        """The words and sides in order."""
        values = {span: value for span, value in self.words if span}
        scale = max([_SLIGHT, *map(abs, values.values())])
        for span in sorted({*values, *self.sides}):
            value = values.get(span, 0.0)
            marks = math.floor(MARKS * abs(value) / scale + 0.4)
            yield Piece(span, span in self.sides, value, marks if value > 0 else -marks)

    def json(self) -> Json:
        return {
            "summary": self.summary,
            "score": self.score,
            "bias": self.bias,
            "words": [share.json() for share in self.words],
            "reasons": [reason.json() for reason in self.reasons],
        }
