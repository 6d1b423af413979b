"""Words that keep a comparison from being stated: a hedge, a condition, a wish, a question."""

from collections.abc import Collection, Iterator

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.words import NOUNS, Run, Words

QUESTION = "it is asked, and not stated"
CONDITION = "it holds only under a condition"
HEDGE = "it is only possible, believed or wished"
_CONDITIONS = frozenset("if unless whether assuming supposing".split())
_ADVERBS = frozenset(
    "probably maybe perhaps possibly likely apparently allegedly supposedly reportedly seemingly "
    "arguably hopefully potentially presumably theoretically sometimes usually often rarely "
    "seldom necessarily".split()
)
_MODALS = frozenset("may might could would should must ought 'd".split())
# These reach over the clauses that follow them.
_ATTITUDES = frozenset(
    "think believe guess suppose doubt suspect assume imagine wonder say claim tell hear wish hope "
    "expect seem appear pretend deny promise advertise bet reckon consider".split()
)
_AIMS = ("want", "need", "try", "plan", "intend")
_STOPS = frozenset("but however although though whereas while because ; : . ! ? - – — ( )".split())


def hedges(w: Words, node: int, clause: Run, phrases: Collection[int]) -> Iterator[f.Gap]:
    """For the comparison at a word. What lies inside its own `phrases` is not over it."""
    outside = [n for n in w.all if n not in phrases and n != node]
    breaks = (n for n in w.breaks if n in outside)
    stops = [n for n in breaks if w.lower[n] in _STOPS or w.lower[n][0] in ".!?"]
    first = max((n for n in stops if n < node), default=-1)
    last = min((n for n in stops if n > node), default=len(w.all))
    start = min((n for n in phrases if n > first), default=node)
    ending = next((w.lower[n] for n in stops if n > node and w.lower[n][0] in ".!?"), "")
    inverted = clause[0] == 0 and w.is_auxiliary(0) and 1 in phrases and start < node and not ending
    if "?" in ending or inverted:
        yield f.Gap("?", QUESTION)
    for n in (n for n in outside if first < n < last):
        word, after = w.lower[n], w.form(n + 1)
        near = n in clause or start < n < node
        modal = (word in _MODALS and w.tag(n) not in NOUNS and w.form(n - 1) != "a") or (
            word == "can" and after in ("be", "get")
        )
        aims = w.verb(n) in _AIMS and (after in ("to", "it", "a", "an") or after.endswith("thing"))
        avows = word in ("say", "tell") and "i" in w.lower[max(n - 3, 0) : n]
        avows = avows and cues.DENIALS.isdisjoint(w.lower[:n])
        reports = aims or (w.tag(n) == "VERB" and w.verb(n) in _ATTITUDES and not avows)
        adverb = word in _ADVERBS and (near or {w.form(n - 1), after} <= {",", ".", ""})
        raising = after == "not" and n not in (0, clause[0] - 1)
        if word in _CONDITIONS and w.form(n - 1) != "even" and not raising:
            yield f.Gap(w.parse[n].text, CONDITION)
        elif adverb or (n < node and ((modal and near) or (reports and _reaches(w, n, clause)))):
            yield f.Gap(w.parse[n].text, HEDGE)


def _reaches(w: Words, verb: int, clause: Run) -> bool:
    """Not into a relative clause, nor a new statement: "I tried both, and this is faster"."""
    between = [w.lower[n] for n in range(verb, clause[0])]
    if {"which", "who"} & {*between[2:]}:
        return False
    return "," not in between or cues.CONNECTIVES.isdisjoint(between[between.index(",") :])
