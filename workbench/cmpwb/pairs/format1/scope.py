"""What a word of comparison reaches: its subject, its object, its topic, and any denial of it."""

from cmpwb.language.lexicon import polarity
from cmpwb.pairs.format1.preference import unwelcome, welcome
from cmpwb.pairs.layout import Layout
from cmpwb_store.records import Span

Nodes = frozenset[int]

_NEGATIONS = frozenset(("not", "n't", "n’t", "never", "hardly", "nowhere", "cannot"))
_NEGATIONS |= frozenset("nt cant isnt arent wasnt doesnt dont didnt wont couldnt".split())
_EMPTY = frozenset(
    """one thing choice option bet pick buy deal job lot bit way camera phone product app model
    language alternative version be have do get make seem feel find give offer work time me
    opinion far use like love enjoy prefer think know say become go come want""".split()
)
_CLAUSES = ("parataxis", "advcl", "ccomp", "acl")
_JOINS = frozenset(("and", "or", "nor", "/", "&", "even"))


def object_after(layout: Layout, marker: int) -> Nodes:
    """The mentions in the phrase after a marker. It goes by word order, which no parser spoils."""
    found: list[int] = []
    listed, gap = 1, 0
    for node in range(marker + 1, len(layout.words)):
        word, text = layout.words[node], layout.lower(node)
        if node in layout.mentioned:
            following = layout.words[node + 1 : node + 2]
            if found and (not gap or any(w.upos in ("AUX", "VERB") for w in following)):
                break
            found.append(node)
            # After commas alone, the last name starts something new.
            if _JOINS & {layout.lower(n) for n in range(node - gap, node)}:
                listed = len(found)
            gap = 0
            continue
        gap += 1
        if not found:
            if "say" in (text, layout.lower(node - 1), layout.lower(node + 1)):
                continue
            if gap > 7 or text in (",", ";", ":", ".", "than", "but", "because", "when", "if"):
                break
        elif gap > 3 or not (
            text in _JOINS | {","} or word.upos in ("DET", "ADJ", "PART", "NUM", "PROPN")
        ):
            break
    return frozenset(found[:listed])


def mentions_under(layout: Layout, head: int | None, avoid: int) -> Nodes:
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


def subjects_of(layout: Layout, node: int) -> Nodes:
    """The mentions that a word is said of: its subject, or the last before a pronoun subject."""
    for above in layout.ancestors(node):
        word = layout.words[above]
        for subject in layout.dependents(above, "nsubj", "csubj"):
            if found := mentions_under(layout, subject, node):
                return found
            if layout.lower(subject) in ("it", "they", "which", "that", "this"):
                return frozenset(sorted(n for n in layout.mentioned if n < subject)[-1:])
        if word.relation == "xcomp":
            for target in layout.dependents(word.head, "obj"):
                return mentions_under(layout, target, node)
        if word.relation == "parataxis" or layout.dependents(above, "nsubj"):
            break
    return frozenset()


def denial(layout: Layout, node: int, reach: int = 4) -> int | None:
    """The "not" or "no" just before a word, if there is one."""
    for before in range(node - 1, max(-1, node - 1 - reach), -1):
        text = layout.lower(before)
        if text in (",", "but", "and", "only", "just", "because") or before in layout.mentioned:
            break
        if layout.lower(before - 1) == "if" or layout.lower(before + 1) in ("doubt", "wonder"):
            break
        if text in _NEGATIONS or (text in ("no", "fails", "failed") and node - before <= 2):
            return before
    return None


def disbelieved(layout: Layout, node: int) -> bool:
    """Whether the word follows "I don't think", or "no way is", in the same breath."""
    start = clause_around(layout, node).start
    opening = [layout.lower(n) for n in range(start, min(node, start + 4))]
    inverted = any(layout.words[n].upos == "AUX" for n in range(start, min(node, start + 4)))
    if inverted and (opening[0] in ("never", "not") or "no way" in " ".join(opening)):
        return "only" not in opening
    return any(
        layout.lower(n) in ("think", "say", "believe", "find", "feel", "call", "consider")
        and denial(layout, n, reach=2) is not None
        for n in range(start, node)
    )


def says_something(layout: Layout, node: int) -> bool:
    word = layout.words[node]
    return (
        node not in layout.mentioned
        and word.upos in ("NOUN", "VERB", "PROPN")
        and word.lemma.lower() not in _EMPTY
    )


def topic(layout: Layout, *heads: int) -> int | None:
    """The noun in "better at focusing" or "wins on price"."""
    for head in heads:
        for child in layout.dependents(head, "obl", "nmod", "advcl") if head >= 0 else ():
            marks = {layout.lower(mark) for mark in layout.dependents(child, "case", "mark")}
            if marks & {"in", "on", "at", "for"}:
                inner = layout.dependents(child, "nmod")
                if layout.words[child].lemma == "term" and inner:
                    return inner[0]
                if says_something(layout, child):
                    return child
    return None


def phrase(layout: Layout, first: int, last: int) -> Span:
    """The words from `first` to `last`, with the whole of "isn't" if it starts in its middle."""
    if first and layout.lower(first) in ("n't", "n’t", "nt"):
        first -= 1
    return Span(layout.words[first].start, layout.words[last].end)


def clause_around(layout: Layout, node: int) -> range:
    """The words between the nearest breaks on either side."""

    def breaks(n: int) -> bool:
        return layout.lower(n) in (",", ";", ".", "but", "while", "whereas", "although", "than")

    first = next((n for n in range(node - 1, -1, -1) if breaks(n)), -1)
    last = next((n for n in range(node + 2, len(layout.words)) if breaks(n)), len(layout.words))
    return range(first + 1, last)


def mood(layout: Layout, nodes: range) -> int:
    """1 if these words praise, -1 if they blame, else 0."""
    total = 0.0
    denied = any(layout.lower(node) in _NEGATIONS for node in nodes)
    for node in nodes:
        word = layout.words[node]
        if node not in layout.mentioned and word.upos in ("ADJ", "ADV", "VERB", "NOUN"):
            value = -0.5 if unwelcome(word.lemma.lower()) else polarity(word.lemma)
            if word.upos in ("ADJ", "ADV"):
                value = 0.5 * welcome(layout.lower(node), [], whole=True)
            # "Not" reaches the verb from anywhere in its clause, but other words only from nearby.
            flipped = denied if word.upos == "VERB" else denial(layout, node) is not None
            total += -value if flipped else value
    return (total > 0.2) - (total < -0.2)
