"""The words of a structure's clause that no field names: a verb, a subject, a time, a denial."""

from collections.abc import Iterator
from itertools import takewhile

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.frames import is_time, main_verb, opens_phrase
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.words import NOUNS, Run, Words, runs
from cmpwb_store.structure_labels import MEASUREMENTS

_LONGEST_SETTING = 6


def setting(at: Layout) -> tuple[set[int], int | None]:
    """The words of `about`, with those that can only belong there, and the verb among them."""
    w, free, modified = at.w, at.free(), at.modifies_figure()
    said = (run for run in (at.figure, at.counterpart) if run)
    subjects = [run[-1] for run in said if not w.is_preposition(run[0] - 1)]
    # In "opened the door slowly and carefully", the verb lies outside the second adverb's clause.
    governing = {n - 1 for n in at.about[:1] if w.tag(n - 1) == "VERB"} - at.taken
    early = [node for node in sorted({*free, *governing}) if at.precedes_ground(node)]
    # The "looking" of "the best looking car" is no verb.
    verbs = [n for n in at.about if n - 1 != at.word[-1] or w.tag(n + 1) not in NOUNS]
    verb = None if at.is_verbal() else main_verb(w, verbs, subjects)
    if verb is None and not at.is_verbal():
        verb = _own_verb(at, early, subjects)
    nodes = {*at.about}
    if verb is not None:
        group = [verb, *(n for n in early if w.is_auxiliary(n) and n < verb)]
        nodes.update(group)
        if all(last > verb for last in subjects) and (verb or not subjects or modified):
            nodes.update(_subject(w, free, min(group)))
        if w.verb(verb) == "be" and not modified and cues.ARTICLES & {*w.lower[verb : at.start]}:
            after = w.all[max(at.word + at.predicate) + 1 :]
            nodes.update(takewhile(lambda n: n in free and w.tag(n) == "NOUN", after))
    if not any(w.tag(n) == "VERB" for n in free if n not in nodes):
        opening = w.clause(0, at.taken)
        fronted = opening[-1] + 2 == at.clause[0] and w.form(opening[-1] + 1) == ","
        free += opening if fronted and at.taken.isdisjoint(opening) else ()
        rest = {n for n in free if w.lower[n] != "than"} - nodes
        nodes.update(n for run in runs(rest) for n in _time_or_place(w, run))
    at.taken.update(nodes)
    return {node for node in nodes if w.form(node) != "there"}, verb


def _own_verb(at: Layout, nodes: list[int], subjects: list[int]) -> int | None:
    """A model with no tagger names no verb."""
    w, modified = at.w, at.modifies_figure()
    led = [n for n in nodes if any(last < n for last in subjects)]
    verb = main_verb(w, led or nodes, subjects)
    if verb is not None and w.lower[verb + 1 : verb + 3] == ["to", "be"]:
        return verb + 2
    if verb is None or w.verb(verb) == "be":
        return verb
    if not led or (modified and verb < at.start):
        counts = at.is_operator() or at.s.scale is None or at.s.type in MEASUREMENTS
        return verb if modified and (counts or at.counterpart) else None
    return verb if all(w.tag(n) in ("AUX", "ADV", "PART") for n in led if n < verb) else None


def _subject(w: Words, free: list[int], verb: int) -> Run:
    node = verb
    while w.tag(node - 1) in ("ADV", "PART") and not w.is_possessive(node - 1):
        node -= 1
    nominal = (*NOUNS, "PRON", "DET", "ADJ", "NUM", "PART")
    for run in runs(n for n in free if w.tag(n) in nominal or w.lower[n] in ("-", "of")):
        if run[-1] == node - 1:
            return run[-1:] if w.tag(run[-1]) == "PRON" else run
        if verb == 0 and run[0] == 1:
            return run[:-1] if w.lower[run[-1]] in cues.ARTICLES else run
    return ()


def _time_or_place(w: Words, run: Run) -> Run:
    """A short phrase with a name, a time or an article, and so not "in fact" or "in my view"."""
    rest = run[next((n for n, node in enumerate(run) if opens_phrase(w, node)), len(run)) :]
    if not 0 < len(rest) <= _LONGEST_SETTING or w.lower[rest[0]] in ("by", "about"):
        return ()
    idiom = w.form(rest[0] - 1) == "as" or any(w.is_preposition(n) for n in rest[1:2])
    if idiom or w.kind(rest[-1]) == "cognition" or w.lower[rest[-1]] in ("that", "me", "us"):
        return ()
    amounts = (w.amount((node,)) for node in rest if w.tag(node) == "NUM")
    if any(each and each[0].unit for each in amounts) or w.tag(rest[-1]) in ("DET", "ADP"):
        return ()
    if any(w.tag(n) == "AUX" or w.lower[n] in (*cues.DENIALS, "than", "as") for n in rest):
        return ()
    named = any(w.tag(n) in ("PROPN", "DET", "NUM", "PRON") for n in rest)
    timed = is_time(w, rest) or is_time(w, rest[1:]) or "per" in map(w.form, rest)
    return rest if named or timed else ()


def cut_phrases(at: Layout) -> Iterator[f.Gap]:
    """Words that belong to the figure or the ground, and that its phrase leaves out."""
    w, free = at.w, at.free()
    for run in filter(None, (at.figure, at.counterpart, at.ground * (not at.level))):
        for node, tags in ((run[0] - 1, (*NOUNS, "ADJ", "NUM")), (run[-1] + 1, (*NOUNS, "NUM"))):
            nominal = w.tag(run[0 if node < run[0] else -1]) not in ("DET", "PRON", "VERB", "ADV")
            if node in free and w.tag(node) in tags and nominal:
                yield f.Gap(w.parse[node].text, "it seems to belong to a phrase that leaves it out")


def denials(at: Layout, topic: Run, *, edited: bool) -> tuple[bool, bool]:
    """Whether the comparison is denied, and whether its subject is: "not every boy".

    A structure is also `negated` by "no boy" and "no more than 5 feet", which deny for themselves.
    """
    w, first = at.w, min(topic, default=0)
    words = [n for n in w.all[min((*topic, at.clause[0])) : at.start] if w.lower[n] in cues.DENIALS]
    loose = [
        n
        for n in words
        if n in at.clause and (n not in at.taken or n in at.about)
        if w.form(n + 1 + (w.form(n + 1) in ("a", "any", "to"))) not in cues.AFFIRMING
        if w.lower[n] != "neither" or n > first
    ]
    at.taken.update(words, (n + 2 for n in words if w.lower[n + 1 : n + 3] == ["to", "mention"]))
    if topic and first - 1 in loose and at.things.quantifier(topic):
        return len(loose) % 2 == 0, True
    opening = w.lower[first] if topic else ""
    own = opening in (*cues.NEGATIVE_SUBJECTS, "not") or "nor" in map(w.form, topic)
    if own or any(each and each.words.lower().startswith("no ") for each in (at.value, at.by)):
        return len(loose) % 2 == 1, False
    if loose and not edited and (not at.s.negated or opening in ("every", "all", "each")):
        raise f.Unread(
            w.said(range(loose[0], at.predicate[-1] + 1)), "it is unclear what is denied"
        )
    return at.s.negated, False
