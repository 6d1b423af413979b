"""Mentions that no search for names finds: the sides of a structure, or of a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cmpwb.language.dependencies import Syntax
from cmpwb.limits import MAX_MENTIONS
from cmpwb_store.claims import Reading
from cmpwb_store.records import Mention, Parse, Role, Sentence, Span, Structure


def with_arguments(sentence: Sentence, parse: Parse, structures: Sequence[Structure]) -> Sentence:
    """A side that has a mention already gets no other. The new mentions have no entity."""
    mentions = list(sentence.mentions or ())
    if not sentence.found:
        return sentence
    for structure in structures:
        sides = list(_sides(Syntax(parse), structure, mentions))
        if len(sides) == 2 and all(sides) and sides[0] != sides[1]:
            mentions += dict.fromkeys(new for side in sides for new in side if new not in mentions)
    if not len(sentence.mentions or ()) < len(mentions) <= MAX_MENTIONS:
        return sentence
    return replace(sentence, mentions=in_order(mentions), pairs=())


def with_claimed(sentence: Sentence, reading: Reading) -> Sentence:
    """The two sides of the likeliest claim, as in "I would take a hammock over a tent"."""
    mentions = list(sentence.mentions or ())
    claims = sorted(reading.claims, key=lambda claim: -claim.probability)
    named = [(c.first, c.second) for c in claims if c.first.entity and c.second.entity]
    for side in named[0] if named else ():
        span = side.span and Span(*(edge - sentence.start for edge in side.span))
        if span and not any(map(span.overlaps, sentence.spans)):
            mentions.append(Mention(span))
    return replace(sentence, mentions=in_order(mentions), pairs=()) if named else sentence


def in_order(mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(mentions, key=lambda mention: mention.span or (-1,)))


def _sides(syntax: Syntax, structure: Structure, known: list[Mention]) -> Iterator[list[Mention]]:
    """The mentions of the figure, and then those of the ground."""
    figure, ground = structure.role("figure"), structure.role("ground")
    if not (figure and ground and ground.head and ground.argument == "individual"):
        return
    before = [m for m in known if not m.span or m.span.end <= structure.predicate.start]
    for role in (figure, ground):
        heads: Sequence[int | None] = [
            syntax.head_of(span) for span in (role.head, *role.conjuncts) if span
        ]
        if role is figure and role.head and role.head.start > structure.predicate.start:
            # In "Rice has more starch than pasta" the figure is the starch, and the rice has it.
            above = syntax.ancestors(heads[0] or 0)
            heads = [*(s for node in above for s in syntax.dependents(node, "nsubj"))][:1]
        whole = role.phrase or role.head
        inside = [m for m in known if m.span and whole and m.span.overlaps(whole)]
        spans = (_thing(syntax, head, role) for head in heads if head is not None)
        new = [s for s in spans if s and not any(m.span and m.span.overlaps(s) for m in known)]
        yield (before if role is figure else []) or inside or list(map(Mention, new))


def _thing(syntax: Syntax, head: int, role: Role) -> Span | None:
    """A noun or an activity with the words that narrow it, but no article: "night bus"."""
    word = syntax.words[head]
    if word.upos not in ("NOUN", "PROPN") and word.xpos != "VBG":
        return None
    parts = syntax.dependents(head, "compound", "amod", "flat")
    nodes = {head, *(node for part in parts for node in syntax.subtree(part))}
    if role.phrase and role.phrase.overlaps(word.span):
        nodes &= {*syntax.covering(role.phrase)}
    first = last = head
    while first - 1 in nodes:
        first -= 1
    while last + 1 in nodes:
        last += 1
    return Span(syntax.words[first].start, syntax.words[last].end)
