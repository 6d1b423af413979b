"""Sharing a score among words by leaving out halves of the text, then halves of those.

Leaving out one word at a time would count twice the words that need each other ("better", "than"),
and miss those that stand in for each other. Here each half gets its Shapley value against the
other, so the shares always sum to what was to be shared.
"""

import heapq
from collections.abc import Callable, Sequence
from functools import cache

from cmpwb_store.records import Span

# No explanation reads its text more often than this. Runs left uncut are shared evenly.
MOST_READINGS = 80
# A run that matters less than this, as a logit, is not cut further.
_SLIGHT = 0.25
_HIDDEN = 0.25


def may_go(word: str) -> bool:
    """Punctuation stays, since without it clauses run together. A question mark says something."""
    return "?" in word or any(map(str.isalnum, word))


class Halving:
    """`logit` reads the text with some of its `words` left out."""

    def __init__(
        self, text: str, words: Sequence[Span], logit: Callable[[Sequence[Span]], float]
    ) -> None:
        self.text, self.words = text, words
        self._read = cache(lambda gone: logit([words[place] for place in sorted(gone)]))

    def drop(self, start: int, stop: int, gone: frozenset[int] = frozenset()) -> float:
        """How far the logit falls without this run of the words, when those `gone` are gone."""
        return self._read(gone) - self._read(gone.union(range(start, stop)))

    def shares(self, total: float) -> list[float]:
        """One for each word. They sum to `total`."""
        shares = [0.0] * len(self.words)
        waiting = [(0.0, 0, len(shares), total, frozenset[int]())] if shares else []
        readings = 2
        while waiting:
            _, start, stop, value, gone = heapq.heappop(waiting)
            whole = self.drop(start, stop, gone)
            slight = max(abs(value), abs(whole)) < _SLIGHT and stop - start <= 3
            if stop - start == 1 or slight or readings >= MOST_READINGS:
                shares[start:stop] = [value / (stop - start)] * (stop - start)
                continue
            middle, readings = self._cut(start, stop), readings + 2
            runs = ((start, middle), (middle, stop))
            beside = [self.drop(*run, gone) for run in runs]
            alone = [whole - beside[1], whole - beside[0]]
            halves = [(one + other) / 2 for one, other in zip(beside, alone, strict=True)]
            weights = [abs(half) + 1e-9 for half in halves]
            for n, run in enumerate(runs):
                own = halves[n] + (value - whole) * weights[n] / sum(weights)
                # A half that the other stands in for shows its workings only on its own.
                hidden = abs(beside[n]) < _HIDDEN * abs(alone[n])
                context = gone.union(range(*runs[1 - n])) if hidden else gone
                heapq.heappush(waiting, (-max(abs(own), abs(beside[n])), *run, own, context))
        return shares

    def _cut(self, start: int, stop: int) -> int:
        """Near the middle, and if it can at something that is never left out, such as a comma."""

        def cost(at: int) -> float:
            before, after = self.words[at - 1], self.words[at]
            edge = self.text[before.end : after.start].strip()
            return abs(at - (start + stop) / 2) / (stop - start) + 0.3 * (not edge)

        return min(range(start + 1, stop), key=cost)
