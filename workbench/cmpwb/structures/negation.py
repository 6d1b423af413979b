"""Whether a sentence denies a comparison."""

from cmpwb.language import cues
from cmpwb.structures.constructions import Construction

# "Not to mention" and its like add a point.
ADDING = (("to", "mention"), ("to", "forget"), ("to", "speak"), ("least", "because"))
RAISING = ("if", "not")
TRANSPARENT = ("any", "near", "anywhere", "be", "been", "at", "all", "that")


def is_negated(construction: Construction, figure: int | None, *, idioms: bool = True) -> bool:
    """One denial negates, and two cancel out: "I don't think it isn't better".

    Format-1 models were trained without `idioms`.
    """
    wording, predicate = construction.wording, construction.predicate
    denials = _just_before(construction)
    if figure is not None and figure < predicate:
        subject = [figure, *wording.dependents(wording.name_top(figure), "det")]
        denials.update(n for n in subject if wording.lower[n] in cues.NEGATIVE_SUBJECTS)
    for node in _scope(construction):
        children = wording.dependents(node, "advmod", "aux")
        denials.update(c for c in children if wording.lower[c] in cues.NEGATORS and c < predicate)
    if idioms:
        denials.update(_after_auxiliary(construction))
        denials = {n for n in denials if tuple(wording.lower[n + 1 : n + 3]) not in ADDING}
        denials = {n for n in denials if not _raises(construction, n)}
    real = [wording.lower[n] for n in denials if wording.form(n + 1) not in cues.AFFIRMING]
    # "Neither ... nor" denies once.
    return len(real) - ("nor" in real and len(real) > 1) == 1


def _after_auxiliary(construction: Construction) -> set[int]:
    """The "not" of "did not study English as hard", with one verb since, whatever the parse."""
    wording, verbs = construction.wording, 0
    for node in range(construction.predicate - 1, 0, -1)[:8]:
        form, tag = wording.lower[node], wording.tags[node]
        if form in cues.PLAIN_NEGATORS:
            return {node} if wording.tags[node - 1] == "AUX" else set()
        verbs += tag in ("VERB", "AUX")
        if verbs > 1 or form in cues.CONNECTIVES or tag in ("PUNCT", "SCONJ"):
            break
    return set()


def _raises(construction: Construction, node: int) -> bool:
    """The "not" of "as good if not better" and "one of the best, if not the best"."""
    wording = construction.wording
    earlier = range(max(node - 8, 0), node - 1)
    return (
        (wording.form(node - 1), wording.lower[node]) == RAISING
        and wording.tag(node - 2) != "CCONJ"
        and any(wording.tags[n] in ("ADJ", "ADV") for n in earlier)
    )


def _just_before(construction: Construction) -> set[int]:
    """A denial with only degree words or one verb before the predicate, whatever the parse."""
    wording, start = construction.wording, min(construction.predicate, construction.anchor)
    verbs = 0
    for node in range(start - 1, -1, -1)[:5]:
        form, tag = wording.lower[node], wording.tags[node]
        if form in cues.NEGATORS or form in ("nothing", "without"):
            return {node}
        if tag == "VERB" and wording.tag(node + 1) != "DET" and not verbs:
            verbs += 1
        elif form not in cues.DEGREES and form not in TRANSPARENT and tag not in ("ADV", "DET"):
            break
    return set()


def _scope(construction: Construction) -> list[int]:
    """The words whose negation reaches the comparison."""
    wording = construction.wording
    nodes = [construction.predicate]
    for node in wording.ancestors(construction.anchor):
        nodes.append(node)
        head, relation = wording.words[node].head, wording.relations[node]
        if head < 0:
            break
        if relation == "ccomp":
            passes = wording.lemmas[head] in cues.BELIEVING
        elif relation == "obj":
            counted = node == construction.anchor or construction.word in cues.OPERATORS
            passes = counted or wording.lemmas[head] in cues.HAVING
        elif relation == "xcomp":
            passes = node == construction.anchor or wording.lemmas[head] in cues.BELIEVING
        else:
            passes = relation in ("advmod", "amod", "det")
        if not passes:
            break
    return nodes
