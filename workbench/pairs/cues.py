"""The places where a sentence sets one thing against another, and which side each favours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from store.records import Span, Structure
from workbench.pairs.layout import Layout
from workbench.pairs.preference import CHOOSING, SPLIT_WORDINGS, WORDINGS, is_amount, welcome
from workbench.structures.scheme import COMPARATIVES, PLAIN

_NEGATIONS = frozenset(("not", "n't", "n’t", "nt", "never", "hardly", "nowhere", "cannot", "cant"))
_CONTRAST = re.compile(
    r"(?<!\S)(?:compare[ds]? (?:to|with|against)|comparison (?:to|with)|relative to|next to|unlike"
    r"|beside|versus|vs\.?)(?!\S)"
)
_EMPTY = frozenset(
    """one thing choice option bet pick buy deal job lot bit way camera phone product app model
    language alternative version be have do get make seem feel find give offer work
    time""".split()
)
_CLAUSES = ("parataxis", "advcl", "ccomp", "acl")


class Cue(NamedTuple):
    """`sign` is 1 if the figure is favoured, -1 if the ground is, and 0 if neither can be told."""

    kind: str
    node: int
    figure: frozenset[int]
    ground: frozenset[int]
    sign: int
    opinion: Span
    aspect: int | None
    negated: bool = False
    level: bool = False


def find_cues(layout: Layout) -> list[Cue]:
    lemmas = [
        "#" if node in layout.mentioned else word.lemma.lower().replace(" ", "_") or "_"
        for node, word in enumerate(layout.words)
    ]
    contrasts = [_object(layout, last) for _, last in _matches(_CONTRAST, lemmas)]
    cues = [_from_structure(layout, structure, contrasts) for structure in layout.structures]
    return [*_from_wordings(layout, lemmas), *_from_choices(layout, lemmas), *filter(None, cues)]


def _matches(pattern: re.Pattern[str], lemmas: list[str]) -> Iterator[tuple[int, int]]:
    line = " ".join(lemmas)
    for match in pattern.finditer(line):
        yield line.count(" ", 0, match.start()), line.count(" ", 0, match.end())


def _object(layout: Layout, marker: int) -> frozenset[int]:
    """The mentions in the phrase after a marker, going by word order, which parsers cannot spoil."""
    found: list[int] = []
    gap = 0
    for node in range(marker + 1, len(layout.words)):
        word = layout.words[node]
        if node in layout.mentioned:
            if found and word.relation.startswith("nsubj"):
                break
            found.append(node)
            gap = 0
            continue
        gap += 1
        if found:
            joins = word.upos == "DET" or layout.lower(node) in (
                ",",
                "and",
                "or",
                "nor",
                "/",
                "even",
            )
            if gap > 3 or not (joins or word.upos in ("ADJ", "PART", "NUM")):
                break
        elif (
            gap > 6 or word.text in ",;:." or word.upos in ("AUX", "SCONJ") or word.lemma == "than"
        ):
            break
    # After a comma alone, the last name starts something new.
    joined = any(
        layout.lower(n) in ("and", "or", "nor", "/") for n in range(marker, max(found or [0]))
    )
    return frozenset(found if joined else found[:1])


def _mentions(layout: Layout, head: int | None, avoid: int) -> frozenset[int]:
    """The mentions under a head, short of other clauses and of the word to `avoid`."""
    nodes = [] if head is None else [head]
    for node in nodes:
        nodes.extend(
            child
            for child in layout.children[node]
            if child != avoid
            and layout.words[child].relation.partition(":")[0] not in _CLAUSES
            and not (layout.words[child].relation == "conj" and layout.dependents(child, "nsubj"))
        )
    return layout.mentioned.intersection(nodes)


def _subjects(layout: Layout, node: int) -> frozenset[int]:
    """The mentions that a word is said of: its clause's subject, or what a pronoun there follows."""
    for above in layout.ancestors(node):
        word = layout.words[above]
        for subject in layout.dependents(above, "nsubj", "csubj"):
            if found := _mentions(layout, subject, node):
                return found
            if layout.lower(subject) in ("it", "they", "which", "that", "this"):
                return frozenset(sorted(n for n in layout.mentioned if n < subject)[-1:])
        if word.relation == "xcomp":
            for target in layout.dependents(word.head, "obj"):
                return _mentions(layout, target, node)
        if word.relation == "parataxis" or layout.dependents(above, "nsubj"):
            break
    return frozenset()


def _denied(layout: Layout, node: int) -> bool:
    before = [layout.lower(n) for n in range(node - 4, node)]
    stop = max((i for i, word in enumerate(before) if word in (",", "but", "and")), default=-1)
    near = before[stop + 1 :]
    denied = not _NEGATIONS.isdisjoint(near) or "no" in near[-2:] or near[-2:] in (["fails", "to"],)
    return denied and "only" not in near


def _topic(layout: Layout, node: int, *others: int | None) -> int | None:
    """The noun in "better at focusing" or "wins on price"."""
    for head in (node, *others):
        for child in () if head is None else layout.dependents(head, "obl", "nmod", "advcl"):
            marks = {layout.lower(mark) for mark in layout.dependents(child, "case", "mark")}
            if marks & {"in", "on", "at", "for"} and child not in layout.mentioned:
                inner = layout.dependents(child, "nmod")
                if layout.words[child].lemma == "term" and inner:
                    return inner[0]
                if _says_something(layout, child):
                    return child
    return None


def _says_something(layout: Layout, node: int) -> bool:
    word = layout.words[node]
    return (
        node not in layout.mentioned
        and word.upos in ("NOUN", "VERB", "PROPN")
        and word.lemma.lower() not in _EMPTY
    )


def _from_structure(layout: Layout, s: Structure, contrasts: list[frozenset[int]]) -> Cue | None:
    node = layout.head_of(s.predicate)
    if node is None or node in layout.mentioned or s.type.startswith("measurement"):
        return None
    figure, ground = layout.argument(s, "figure"), layout.argument(s, "ground")
    scales = [
        n
        for r in s.roles
        if r.role == "scale" and r.head and (n := layout.head_of(r.head)) is not None
    ]
    quality = next(
        (n for n in scales if layout.words[n].upos != "NOUN" and abs(n - node) < 4), node
    )
    host = layout.words[quality].head
    modifies = host >= 0 and layout.words[quality].relation.startswith(
        ("amod", "advmod", "obj", "det")
    )
    about = [
        n
        for n in (*(n for n in scales if n != quality), host if modifies else None, figure)
        if n is not None and _says_something(layout, n)
    ]
    parts = [part for n in about[:1] for part in (n, *layout.dependents(n, "compound"))]
    measured = [layout.words[n].lemma.lower() for n in parts]
    if modifies and layout.words[host].lemma == "take" and layout.lower(quality).startswith("long"):
        measured.append("take")
    word = layout.lower(quality)
    if quality == node and word in ("less", "fewer", "lesser", "as"):
        word = "much"
    sign = welcome(word, measured, whole=not about and not modifies)
    if layout.words[node].upos == "VERB":
        sign = 1
    if s.type in ("less", "at_most") or layout.lower(node) == "least":
        sign = -sign
    level = s.type == "at_least" and not s.negated and not s.role("times")
    times = layout.argument(s, "times")
    if s.type == "excessive":
        sign = -1
    elif times is not None and layout.lower(times) in ("half", "third", "quarter", "fraction"):
        sign = -sign if s.type == "at_least" else sign
    if s.negated:
        sign = -sign
        # "No worse than" claims a draw, not a win.
        level = s.type in ("greater", "less") and sign > 0

    grounds = frozenset[int]()
    if s.type in COMPARATIVES:
        markers = ("than",) if s.type in ("greater", "less") else ("as",)
        after = range(max(node, quality) + 1, min(len(layout.words), node + 14))
        marker = next((n for n in after if layout.lower(n) in markers), None)
        if ground is not None:
            grounds = _mentions(layout, ground, node)
        if marker is not None and (ground is None or ground > marker):
            grounds = _object(layout, marker) or grounds
    kind = "plain" if s.type in (*PLAIN, "excessive", "assetive") else s.type
    if not grounds and ground is None and any(contrasts):
        grounds, kind = min(filter(None, contrasts), key=lambda c: abs(min(c) - node)), "contrast"
    figures = (_mentions(layout, figure, node) - grounds) or _subjects(layout, node)
    ends = [
        node,
        quality,
        *(n for n in range(node - 3, node) if s.negated and layout.lower(n) in _NEGATIONS | {"no"}),
    ]
    aspect = about[0] if about else _topic(layout, quality, host if host >= 0 else None)
    return Cue(
        kind,
        node,
        figures - grounds,
        grounds,
        sign,
        _opinion(layout, min(ends), max(ends)),
        aspect if aspect is not None or is_amount(word) else None,
        s.negated,
        level,
    )


def _opinion(layout: Layout, first: int, last: int) -> Span:
    if (
        first
        and layout.words[first - 1].end == layout.words[first].start
        and layout.lower(first) in _NEGATIONS
    ):
        first -= 1
    return Span(layout.words[first].start, layout.words[last].end)


def _worded(
    layout: Layout, kind: str, first: int, last: int, ground: frozenset[int], sign: int
) -> Cue:
    negated = _denied(layout, first)
    level = (kind == "level") != negated and not (negated and sign > 0)
    if negated:
        sign = -sign if sign else -1
    figure = _subjects(layout, first) - ground
    subject = next(iter(layout.dependents(first, "nsubj")), None)
    aspect = _topic(layout, first, *ground)
    if subject is not None and _says_something(layout, subject):
        aspect = subject
    start = next(
        (n for n in range(first - 4, first) if negated and layout.lower(n) in _NEGATIONS), first
    )
    opinion = _opinion(layout, start, last)
    return Cue(kind, first, figure, ground, sign, opinion, aspect, negated, level)


def _from_wordings(layout: Layout, lemmas: list[str]) -> Iterator[Cue]:
    for kind, pattern in WORDINGS:
        for first, last in _matches(pattern, lemmas):
            sign = {"ahead": 1, "behind": -1, "level": 0}[kind]
            by = next((n for n in range(last + 1, last + 4) if layout.lower(n) == "by"), None)
            agents = frozenset[int]() if by is None else _object(layout, by)
            if agents and not layout.mentioned.intersection(range(last, by or 0)):
                yield _worded(layout, kind, first, last, agents, -sign)
            elif ground := _object(layout, last):
                yield _worded(layout, kind, first, last, ground, sign)
    for node, lemma in enumerate(lemmas):
        if lemma in SPLIT_WORDINGS and (ground := _object(layout, node)):
            after = range(max(ground) + 1, max(ground) + 6)
            end = next((n for n in after if layout.lower(n) in SPLIT_WORDINGS[lemma]), None)
            if end is not None:
                yield _worded(layout, "ahead", node, end, ground, 1)


def _from_choices(layout: Layout, lemmas: list[str]) -> Iterator[Cue]:
    """ "Prefer X to Y", "would take X over Y", "would rather have X than Y"."""
    for marker, lemma in enumerate(lemmas):
        if lemma not in ("to", "over", "than") or not (ground := _object(layout, marker)):
            continue
        before = range(marker - 1, max(-1, marker - 12), -1)
        if lemma == "over":
            verb = next((n for n in before if CHOOSING.fullmatch(lemmas[n])), None)
        else:
            wanted = "prefer" if lemma == "to" else "rather"
            verb = next((n for n in before if lemmas[n].startswith(wanted)), None)
        if verb is None or (lemma == "than" and verb == marker - 1):
            continue
        chosen = layout.mentioned.intersection(range(verb, marker))
        cue = _worded(layout, "choice", verb, verb, ground, 1)
        yield cue._replace(figure=chosen or cue.figure)
