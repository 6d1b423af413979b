"""A pair's reasons in one sentence: what the model went by, and what it passed over."""

import math
import re
from collections.abc import Sequence

from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.facts import ALWAYS
from cmpwb.explanations.parts import Reason
from cmpwb.explanations.wording import DOUBT, NEGATIONS, PairWords, quote

# Words under which a comparison is denied, asked or supposed, and so may not be made.
_HEDGES = NEGATIONS | {"if", "whether", "unless", "?"}
_CLOSE = 0.65
# A reason below this is not worth naming.
_FAINT = 0.05
# A reason that quotes a word, and is not a bare mark of punctuation.
_WORDED = re.compile(r'"[^\w"]*\w')


def summary(explanation: Explanation, words: PairWords, *, comparison: bool) -> str:
    """`comparison` says that the model finds comparisons, and not other classes."""
    reasons = [each for each in explanation.findings if each.text != ALWAYS]
    favour = [each for each in reasons if each.value > 0]
    lead = "A close call. " * (comparison and explanation.probability < _CLOSE)
    if said := _bias_decides(explanation, reasons, favour):
        return lead + said
    if not comparison:
        return f"{_goes_by(explanation, favour)}." if favour else ""
    if explanation.score > 0:
        return lead + _compared(explanation, words, favour)
    against = next((each for each in reasons if each.value < 0), None)
    most = f" Most against it: {against.text}." if against and against.text != DOUBT else ""
    return lead + _not_compared(explanation, words, favour) + most


def _bias_decides(explanation: Explanation, reasons: list[Reason], favour: list[Reason]) -> str:
    """What every pair gets decides if it outweighs the rest together, and each reason in favour."""
    evidence = math.fsum(each.value for each in reasons)
    lean, sign = explanation.score - evidence, 1 if explanation.score > 0 else -1
    best = favour[0].value if favour else 0
    if sign * lean < max(sign * evidence, best):
        return ""
    given = f"the {lean:+.2f} that it gives with no evidence"
    if best < _FAINT:
        return f"Nothing spoke for {explanation.toward}, so its bias decides: {given}."
    return (
        f"Nothing spoke for {explanation.toward} as strongly as its bias, {given}. "
        f"The best sign is {_named(explanation, favour[0])}."
    )


def _is_phrase(reason: Reason) -> bool:
    return reason.verbatim and bool(_WORDED.match(reason.text))


def _named(explanation: Explanation, reason: Reason) -> str:
    if not _is_phrase(reason):
        return f"this: {reason.text}"
    return quote(explanation.text, reason.spans[0].start, reason.spans[-1].end)


def _goes_by(explanation: Explanation, favour: Sequence[Reason]) -> str:
    """The strongest reason, and the next phrase if it is nearly as strong."""
    first, *rest = favour
    close = [each for each in rest if _is_phrase(each) and each.value > first.value / 2]
    joint = " and " if _is_phrase(first) else ", and then by "
    return "It goes mostly by " + joint.join(_named(explanation, x) for x in (first, *close[:1]))


def _compared(explanation: Explanation, words: PairWords, favour: Sequence[Reason]) -> str:
    said = _goes_by(explanation, favour)
    if not words.comparing():
        return f"{said}, though no word here is a comparative."
    values = dict(explanation.shares)
    slight = -favour[0].value / 4
    ignored = [
        word
        for word in words.words
        if word.text.lower() in _HEDGES and values.get(word.span, 0) > slight
    ]
    if ignored:
        start = favour[0].spans[0].start if favour[0].spans else 0
        hedge = min(ignored, key=lambda word: abs(word.start - start))
        return f"{said}, and {quote(explanation.text, *hedge.span)} does little to stop it."
    if words.linked is False:
        return f"{said}, though the grammar does not set these two against each other."
    return f"{said}."


def _not_compared(explanation: Explanation, words: PairWords, favour: Sequence[Reason]) -> str:
    values = dict(explanation.shares)
    comparing = [words.words[node] for node in words.comparing()]
    if not comparing:
        said = 'No word here is a comparative such as "better".'
        if favour and _is_phrase(favour[0]):
            said += f" The best sign that it finds, {_named(explanation, favour[0])}, is too weak."
        return said
    cue = max(comparing, key=lambda word: values.get(word.span, 0))
    if values.get(cue.span, 0) <= 0:
        said = f'It does not count "{cue.text}" for a comparison of these two.'
    else:
        said = f'It counts "{cue.text}" for a comparison, but not enough.'
    return said + " The grammar does not set them against each other." * (words.linked is False)
