"""Cues from set wordings that have no degree word: "lags behind", "prefer X to Y", "unlike"."""

import re
from collections.abc import Iterator

from cmpwb.pairs.format1 import scope
from cmpwb.pairs.format1.cues import Cue, structure_cues
from cmpwb.pairs.format1.scope import Nodes
from cmpwb.pairs.layout import Layout


def _pattern(*wordings: str) -> re.Pattern[str]:
    """Wordings are in lemmas. A lemmatiser misses rare verbs, so `~` allows their endings."""
    either = "|".join(wordings).replace("~", r"(?:e?[sd]|\w?ing|\wed|en)?")
    return re.compile(rf"(?<!\S)(?:{either})(?!\S)")


_GAP = r"(?: [^\s,;.]+){0,3}?"
_WORDINGS = {
    "ahead": _pattern(
        "(?:beat|surpass|exceed|trounce|trump|crush|destroy|demolish|thrash|annihilate|defeat)~",
        "(?:eclipse|dominate|overtake|obliterate|embarrass|humiliate|flatten|clobber|slaughter)~",
        r"out(?:perform|class|do|did|shine|sell|sold|last|run|pace|strip|score|match|gun|rank)\w*",
        r"out(?:shoot|resolve|play)\w*|(?<=# )(?:smoke|top|best|kill|own)~(?= the #| #)",
        "blow~ away|edge~ (?:out|past)|wipe~ the floor with|(?:circle|ring)s? a?round",
        f"(?:win|won|triumph|prevail)~{_GAP} (?:over|against)|ahead of|>+",
        f"(?:superior|preferable)(?:{_GAP}) to|(?:league|cut|class|notch|shoulder|step)s? above",
        f"(?:upgrade|improve|improvement|(?:step|leap) (?:up|forward))~{_GAP} (?:over|on|upon)",
        "(?:upgrade|improvement|step up|leap forward) from",
        f"(?:advantage|edge|lead)s?{_GAP}{_GAP} over",
    ),
    "behind": _pattern(
        "(?:lose|lost)~(?: [^\\s,;.]+){0,4}? (?:to|against)|trail~(?: behind)?|<+",
        "(?:lag|fall|fell|be|way|far|well|step|mile|year|generation|still|long way)~ behind",
        f"inferior{_GAP} to|(?:fall|fell|come up)~{_GAP} short of|no match for|come~ second to",
        f"pale~{_GAP} (?:to|beside|with|against)",
        f"(?:downgrade|regression|step (?:down|back\\w*)){_GAP} (?:from|over|after)",
    ),
    # These say "level with", so they are a defeat only when denied.
    "level": _pattern(
        "(?:compete|keep up|keep pace)~ with|candle to|(?:touch|match|rival|equal)~",
        "(?:come|be|even|anywhere) (?:close to|near)|come close|nowhere near(?! as)",
        "(?<=not )compare (?:to|with)",
        "(?:measure|live|stack)~ up (?:to|against)|on (?:a )?par with|in the same league as",
    ),
    "alike": _pattern(
        f"(?:identical|similar|comparable|equivalent)(?:ly)?{_GAP} to|the same{_GAP} as",
        "indistinguishable from|no different (?:from|to)|(?:tie|neck and neck)~ with",
    ),
}
_SIGNS = {"ahead": 1, "behind": -1, "level": 0, "alike": 0}
_CONTRAST = _pattern(
    "(?<!not )compare~ (?:to|with|against)|(?:comparison|contrast) (?:to|with)|relative to",
    r"next to|unlike|beside|versus|vs\.?|as oppose~ to",
)
_LIKE = _pattern("like|the way")
_CHOOSING = _pattern(
    "(?:prefer|choose|chose|pick|take|recommend|favou?r|like|love|buy|use|go|opt|select|give)~"
)
_TRADING = _pattern("(?:swap|trade|replace|move|go|switch|change|dump|ditch)~")
_VERDICTS = {
    1: _pattern("upgrade|improvement|step up|leap forward"),
    -1: _pattern(r"downgrade|regression|mistake|step (?:down|back\w*)"),
}
# Verbs whose object sits inside the idiom: "blows it away", "puts it to shame".
_SPLIT = {
    "blow": ("away", "out"),
    "put": ("shame",),
    "leave": ("dust", "behind", "standing"),
    "edge": ("out",),
    "eat": ("alive", "breakfast", "lunch"),
}
_PASSIVE_SPLIT = _pattern("(?:put to shame|leave (?:behind|in the dust)|show up|knock out) by")


def find_cues(layout: Layout) -> list[Cue]:
    lemmas = [
        "#" if node in layout.mentioned else "".join(word.lemma.lower().split()) or "_"
        for node, word in enumerate(layout.words)
    ]
    cues = [*_set_wordings(layout, lemmas), *_choices(layout, lemmas), *_trades(layout, lemmas)]
    cues += _unlikenesses(layout, lemmas)
    return cues + _contrasted(layout, lemmas, list(structure_cues(layout)))


def _matches(pattern: re.Pattern[str], lemmas: list[str]) -> Iterator[tuple[int, int]]:
    """The first and last word of each match."""
    line = " ".join(lemmas)
    for match in pattern.finditer(line):
        yield line.count(" ", 0, match.start()), line.count(" ", 0, match.end())


def _worded(layout: Layout, kind: str, first: int, last: int, ground: Nodes, sign: int) -> Cue:
    denial = scope.denial(layout, first + (layout.lower(first) == "nowhere"))
    negated = denial is not None or scope.disbelieved(layout, first)
    # "Does not lose to" and "matches" are draws; "does not beat" and "cannot match" are defeats.
    level = kind == "alike" or (sign < 0 if negated else not sign)
    subjects = [n for n in layout.dependents(first, "nsubj") if scope.says_something(layout, n)]
    return Cue(
        kind,
        first,
        scope.subjects_of(layout, first) - ground,
        ground,
        -1 if negated else sign,
        scope.phrase(layout, first if denial is None else denial, last),
        subjects[0] if subjects else scope.topic(layout, first, *sorted(ground)),
        negated,
        level,
    )


def _set_wordings(layout: Layout, lemmas: list[str]) -> Iterator[Cue]:
    for kind, pattern in _WORDINGS.items():
        for first, last in _matches(pattern, lemmas):
            if not (ground := scope.object_after(layout, last)):
                # "The Z5 doesn't come close" leaves unsaid what it is beaten by.
                if kind == "level" and scope.denial(layout, first) is not None:
                    yield _worded(layout, kind, first, last, ground, 0)
                continue
            passive = "by" in lemmas[last + 1 : min(ground)] and layout.words[first].upos != "NOUN"
            yield _worded(layout, kind, first, last, ground, _SIGNS[kind] * (-1 if passive else 1))
    for first, last in _matches(_PASSIVE_SPLIT, lemmas):
        if agents := scope.object_after(layout, last):
            yield _worded(layout, "behind", first, last, agents, -1)
    for node, lemma in enumerate(lemmas):
        if lemma in _SPLIT and (ground := scope.object_after(layout, node)):
            after = range(max(ground) + 1, max(ground) + 6)
            end = next((n for n in after if layout.lower(n) in _SPLIT[lemma]), None)
            if end is not None:
                yield _worded(layout, "ahead", node, end, ground, 1)


def _choices(layout: Layout, lemmas: list[str]) -> Iterator[Cue]:
    """As in "prefer X to Y", "would take X over Y" and "would rather have X than Y"."""
    for marker, lemma in enumerate(lemmas):
        if lemma not in ("to", "over", "than") or not (
            ground := scope.object_after(layout, marker)
        ):
            continue
        before = range(marker - 1, max(-1, marker - 12), -1)
        if lemma == "over":
            verbs = [n for n in before if _CHOOSING.match(lemmas[n])]
        elif lemma == "to":
            verbs = [n for n in before[1:] if lemmas[n].startswith("prefer")]
        else:
            verbs = [n for n in before[1:] if lemmas[n] == "rather"]
        if verbs:
            cue = _worded(layout, "choice", verbs[0], verbs[0], ground, 1)
            chosen = layout.mentioned.intersection(range(verbs[0], marker))
            yield cue._replace(figure=chosen or cue.figure)


def _trades(layout: Layout, lemmas: list[str]) -> Iterator[Cue]:
    """As in "going from X to Y was a step up": the verdict is on the second."""
    for verb, _ in _matches(_TRADING, lemmas):
        old = scope.object_after(layout, verb)
        if old and layout.lower(max(old) + 1) in ("to", "for", "with"):
            new = scope.object_after(layout, max(old) + 1)
            for sign, pattern in _VERDICTS.items():
                for first, last in _matches(pattern, lemmas) if new else ():
                    yield _worded(layout, "trade", first, last, old, sign)._replace(figure=new)


def _unlikenesses(layout: Layout, lemmas: list[str]) -> Iterator[Cue]:
    """As in "does not jam like X": a win if it is a fault that is denied, else a defeat."""
    for first, last in _matches(_LIKE, lemmas):
        clause = range(scope.clause_around(layout, first).start, first)
        denials = [n for n in clause if scope.denial(layout, n, reach=1) is not None]
        ground = scope.object_after(layout, last)
        if denials and ground and layout.words[first].upos != "VERB":
            sign = 1 if scope.mood(layout, clause) > 0 else -1
            opinion = scope.phrase(layout, denials[0] - 1, last)
            figure = layout.mentioned.intersection(clause)
            yield Cue("unlike", first, figure, ground, sign, opinion, None, negated=True)


def _contrasted(layout: Layout, lemmas: list[str], cues: list[Cue]) -> list[Cue]:
    """Give "compared to X" as the ground to cues that have none, or let it be a cue itself."""
    for first, last in _matches(_CONTRAST, lemmas):
        if not (ground := scope.object_after(layout, last)):
            continue
        if any(cue.ground & ground and cue.sign for cue in cues):
            continue
        near = [cue for cue in cues if not cue.ground and abs(cue.node - last) <= 14]
        if any(cue.sign for cue in near):
            cues = cues + [
                cue._replace(kind="contrast", ground=ground, figure=cue.figure - ground)
                for cue in near
            ]
        elif others := layout.mentioned - ground:
            figure = min(others, key=lambda node: abs(node - max(ground)))
            clause = scope.clause_around(layout, figure)
            opinion = scope.phrase(layout, first, last)
            # "Unlike the Z5" is mostly said in praise, unless the words are against it.
            sign = scope.mood(layout, clause) or int(lemmas[first] == "unlike")
            cues.append(
                Cue("contrast", first, others.intersection(clause), ground, sign, opinion, None)
            )
    return cues
