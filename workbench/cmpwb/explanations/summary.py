"""A pair's reasons in one sentence: what the model went by, and what it passed over."""

import re
from collections.abc import Sequence

from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.parts import Reason
from cmpwb.explanations.wording import DOUBT, NEGATIONS, PairWords, quote

# Words under which a comparison is denied, asked or supposed, and so may not be made.
_HEDGES = NEGATIONS | {"if", "whether", "unless", "?"}
_CLOSE = 0.65
# A reason that quotes a word, and is not a fact or a bare mark of punctuation.
_WORDED = re.compile(r'"[^\w"]*\w')


def summary(explanation: Explanation, words: PairWords, *, comparison: bool) -> str:
    """`comparison` says that the model finds comparisons, and not other classes."""
    phrases = [r for r in explanation.findings if r.spans and r.value > 0 and _WORDED.match(r.text)]
    if not comparison:
        return f"It goes mostly by {_quoted(explanation, phrases)}." if phrases else ""
    lead = "A close call. " * (explanation.probability < _CLOSE)
    said = _compared if explanation.score > 0 else _not_compared
    return lead + said(explanation, words, phrases)


def _quoted(explanation: Explanation, phrases: Sequence[Reason]) -> str:
    """The strongest phrase, and the next if it is nearly as strong."""
    chosen = [each for each in phrases[:2] if each.value > phrases[0].value / 2]
    return " and ".join(quote(explanation.text, r.spans[0].start, r.spans[-1].end) for r in chosen)


def _compared(explanation: Explanation, words: PairWords, phrases: Sequence[Reason]) -> str:
    if not phrases:
        return "It goes by how the two are placed, and by no word."
    said = f"It goes mostly by {_quoted(explanation, phrases)}"
    if not words.comparing():
        return f"{said}, though no word here is a comparative."
    values = dict(explanation.shares)
    slight = -phrases[0].value / 4
    ignored = [
        word
        for word in words.words
        if word.text.lower() in _HEDGES and values.get(word.span, 0) > slight
    ]
    if ignored:
        hedge = min(ignored, key=lambda word: abs(word.start - phrases[0].spans[0].start))
        return f"{said}, and does not count {quote(explanation.text, *hedge.span)} against it."
    if words.linked is False:
        return f"{said}, though the grammar does not set these two against each other."
    return f"{said}."


def _not_compared(explanation: Explanation, words: PairWords, phrases: Sequence[Reason]) -> str:
    values = dict(explanation.shares)
    comparing = [words.words[node] for node in words.comparing()]
    if not comparing:
        said = 'No word here is a comparative such as "better".'
        if phrases:
            said += (
                f" The best sign that it finds, {_quoted(explanation, phrases[:1])}, is too weak."
            )
    else:
        cue = max(comparing, key=lambda word: values.get(word.span, 0))
        said = f'It sees "{cue.text}", but does not tie it to both of them.'
        if values.get(cue.span, 0) <= 0:
            said = f'It gives "{cue.text}" no weight for these two.'
        if words.linked is False:
            said += f" I{words.roles()[1:]}."
    against = next((reason for reason in explanation.findings if reason.value < 0), None)
    if against and against.text != DOUBT:
        said += f" Most against it: {against.text}."
    return said
