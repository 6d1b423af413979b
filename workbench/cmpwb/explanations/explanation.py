"""Why a pair or a claim scored as it did, as the CLI, the TUI and Python all get it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from cmpwb.explanations.parts import MARKS, Fragments, Neighbour, Piece, Reason, Share
from cmpwb_store.claims import Claim
from cmpwb_store.encoding import structure_json
from cmpwb_store.records import Json, Pair, Sentence, Span

if TYPE_CHECKING:
    from cmpwb.models.model import Model

_SLIGHT = 0.3
# A reason this much weaker than the strongest is left to "everything else".
_WEAK = 0.1
_SHOWN = 3


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """`score` is a pair's score or a claim's log-odds. `shares` sum with `bias` to it, and so do
    `findings`, which are the reasons in plain words. In a notebook it draws itself.

    `answer` is what the model says, with that `probability`, and `label` what the store does. A
    share above zero speaks for `toward`, such as "a comparison". For a `claim`, the `pair` is its
    two sides, and `of_pair` is why the pair model scores them as it does.
    """

    id: str
    sentence: Sentence
    pair: Pair
    model: Model
    fragments: Fragments
    text: str
    sides: tuple[Span, ...]
    answer: str
    label: str | None
    wrong: bool
    toward: str
    score: float
    probability: float
    bias: float
    shares: list[Share]
    findings: list[Reason]
    notes: tuple[str, ...] = ()
    summary: str = ""
    claim: Claim | None = None
    of_pair: Explanation | None = None
    nearest: Sequence[Neighbour] | None = None

    @property
    def words(self) -> list[tuple[str | None, float]]:
        """Each word in order with its share. None stands for what belongs to no word."""
        return [(span and span.of(self.text), value) for span, value in self.shares]

    @property
    def reasons(self) -> list[tuple[str, float]]:
        """In plain words, the strongest first."""
        return [(reason.text, reason.value) for reason in self.findings]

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

    def strongest(self, sign: int) -> list[Reason]:
        """The few reasons for (1) or against (-1)."""
        least = _WEAK * max((abs(reason.value) for reason in self.findings), default=0)
        chosen = [each for each in self.findings if sign * each.value > max(least, 0.005)]
        return sorted(chosen, key=lambda reason: -abs(reason.value))[:_SHOWN]

    def pieces(self) -> Iterator[Piece]:
        """The words and sides in order."""
        values = {span: value for span, value in self.shares if span}
        scale = max([_SLIGHT, *map(abs, values.values())])
        for span in sorted({*values, *self.sides}):
            value = values.get(span, 0.0)
            marks = math.floor(MARKS * abs(value) / scale + 0.4)
            yield Piece(span, span in self.sides, value, marks if value > 0 else -marks)

    def json(self) -> Json:
        """What `cmpwb explain --json` prints."""
        from cmpwb.explanations.fragments import fragments_json
        from cmpwb.explanations.nearest import neighbour_json

        result: Json = {"id": self.id, "text": self.sentence.text}
        result |= fragments_json(self.fragments, self.model)
        result["views"] = [{"view": v, "contribution": x} for v, x in self.fragments.totals()]
        own = (self.of_pair or self)._words_json()
        result |= {key: own[key] for key in ("words", "reasons", "summary")}
        if self.claim and self.of_pair:
            result["claim"] = self.claim.json() | self._words_json()
        result["structures"] = list(map(structure_json, self.fragments.structures))
        if self.nearest is not None:
            result["nearest"] = list(map(neighbour_json, self.nearest))
        return result

    def __repr__(self) -> str:
        return f"Explanation({self.answer!r}, score={self.score:+.2f})"

    def _repr_html_(self) -> str:
        from cmpwb.explanations.notebook import folded, folds_html

        html = self._words_html()
        if self.of_pair:
            html += folded("Its sentence, as the pair model sees it", self.of_pair._words_html())
        html += folds_html(self.fragments, self.sentence.text, self.nearest or ())
        # The classes keep a notebook from reading two prices in dollars as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'

    def _words_html(self) -> str:
        from cmpwb.explanations.notebook import shaded, table

        lines = [f"Model: <b>{escape(self.answer)}</b> ({self.sure})"]
        if self.label:
            lines.append(f"Label: {escape(self.label)}" + " ✗ (the model is wrong)" * self.wrong)
        lines += [f"Why: {escape(self.summary)}"] * bool(self.summary)
        lines += [f"<small>{escape(note)}</small>" for note in self.notes]
        words = "".join(shaded(self.text, self.pieces()))
        html = f'<p style="line-height:2.4">{words}</p><p>{"<br>".join(lines)}</p>'
        shown = []
        for sign in self.signs:
            if reasons := self.strongest(sign):
                html += f"<b>{escape(self.heading(sign))}</b>"
                html += table((f"{reason.value:+.2f}", reason.text) for reason in reasons)
                shown += reasons
        return f"{html}<p><small>{self.arithmetic(shown)}</small></p>"

    def _words_json(self) -> Json:
        return {
            "summary": self.summary,
            "score": self.score,
            "bias": self.bias,
            "words": [share.json() for share in self.shares],
            "reasons": [reason.json() for reason in self.findings],
        }
