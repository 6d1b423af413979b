"""Features for labelling each word with a predicate type or None (the paper's section 4)."""

from cmpwb.language import cues, lexicon
from cmpwb.structures.constructions import EDGE, GRADABLE, Construction, Wording
from cmpwb.structures.rules import rule_type

FUNCTION_TAGS = ("PUNCT", "PRON", "AUX", "CCONJ", "PART", "DET", "ADP", "SCONJ")


def predicate_candidates(wording: Wording) -> list[int]:
    """Every word but the function words that are never operators, and put nothing in order."""
    return [
        node
        for node, tag in enumerate(wording.tags)
        if tag not in FUNCTION_TAGS
        or wording.lower[node] in cues.OPERATORS
        or wording.lower[node] in cues.ORDERING
        or wording.is_graded(node)
    ]


def word_kind(wording: Wording, node: int) -> str:
    """A class for the word under which its context means much the same."""
    word, tag = wording.lower[node], wording.tags[node]
    if word in cues.OPERATORS:
        return word
    if lexicon.is_graded(word) or (tag in GRADABLE and wording.is_graded(node)):
        return "-est" if word.endswith("st") else "-er"
    if wording.lemmas[node].lstrip("0123456789.,") in cues.UNITS:
        return "unit"
    return "-ly" if tag == "ADV" and word.endswith("ly") else tag


def predicate_features(wording: Wording, node: int) -> list[str]:
    word, construction = wording.words[node], Construction(wording, node)
    form, lemma, kind = wording.lower[node], wording.lemmas[node], word_kind(wording, node)
    before, after = wording.form(node - 1), wording.form(node + 1)
    left, right = wording.tag(node - 1), wording.tag(node + 1)
    parent = wording.lemmas[word.head] if word.head >= 0 else EDGE
    rule, marker = rule_type(construction), construction.marker
    gap = "none" if marker is None else f"{wording.lower[marker]} {max(min(marker - node, 4), 0)}"
    polarity = round(lexicon.polarity(form) * 2.5 + 0.4 * _sign(lexicon.polarity(form)))
    linked = _is_predicated(wording, node)
    context = [
        "",
        f"tag {word.xpos}",
        f"rel {word.relation}",
        f"rule {rule}",
        f"before {before}",
        f"after {after}",
        f"left {left}",
        f"right {right}",
        f"sides {left} {right}",
        f"parent {word.relation} {wording.tag(word.head)}",
        f"governor {word.relation} {parent}",
        f"marker {gap}",
        f"polarity {polarity}",
        f"linked {linked}",
        f"linked polarity {linked} {polarity}",
        f"class {lexicon.word_class(lemma, word.upos)}",
        f"numbers {wording.is_number(node - 2)} {wording.is_number(node - 1)} "
        f"{wording.is_number(node + 1)} {linked}",
        *(f"near {landmark}" for landmark in lexicon.resemblances(lemma)),
        *{f"child {wording.relations[c]} {wording.tags[c]}" for c in wording.children[node]},
    ]
    features = [f"word {form}", f"lemma {lemma} {word.upos}", f"rule {rule}"]
    features += [f"near {landmark} {word.upos}" for landmark in lexicon.resemblances(lemma)]
    if kind not in ("NOUN", "PROPN", "VERB", "NUM"):
        siblings = wording.children[word.head] if word.head >= 0 else []
        scale = construction.scale
        context += [
            f"before2 {wording.form(node - 2)} {before}",
            f"after2 {after} {wording.form(node + 2)}",
            f"second before {wording.form(node - 2)}",
            f"second after {wording.form(node + 2)}",
            f"around {before} {after}",
            f"right2 {right} {wording.tag(node + 2)}",
            f"right marker {right} {gap}",
            f"scale {scale is not None} {marker is not None}",
            f"root {wording.tags[wording.root]}",
            f"attribute {lexicon.attribute(form)}",
            f"suffix {form[-3:]}",
            f"capital {word.text[:1].isupper() and node > 0} {wording.tag(node + 1) == 'PROPN'}",
            f"difference {_is_difference(wording, node)}",
            f"operator {_operator_beside(wording, node)}",
            *{f"sibling {wording.tags[sibling]}" for sibling in siblings[:8] if sibling != node},
        ]
        features += [
            f"word marker {form} {marker is not None}",
            f"word before {form} {before}",
            f"word after {form} {after}",
            f"word rel {form} {word.relation}",
            f"polarity {polarity}",
            f"base {lexicon.base_form(form)} {kind in ('-er', '-est')}",
            f"bound {construction.is_bound}",
        ]
    return features + [f"{kind}|{feature}" for feature in sorted(context)]


def _is_difference(wording: Wording, node: int) -> bool:
    """Whether a comparative follows, as in "$40 less", which makes a measure its argument."""
    following = node + 1 + wording.is_number(node + 1)
    return wording.tag(following) != EDGE and (
        wording.is_graded(following) or wording.lower[following] == "too"
    )


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _is_predicated(wording: Wording, node: int) -> str:
    """How the word is said of something: by the tree, by a linking verb before it, or both."""
    head = wording.words[node].head
    conjunct = wording.relations[node] == "conj" and wording.tags[head] == wording.tags[node]
    first = head if conjunct else node
    by_tree = bool(wording.dependents(first, "cop")) or wording.relations[first] == "xcomp"
    before = node - 1
    while before >= 0 and wording.tags[before] in ("ADV", "PART", "NUM"):
        before -= 1
    by_order = before >= 0 and wording.lemmas[before] in cues.LINKING
    return f"{by_tree:d}{by_order:d}"


def _operator_beside(wording: Wording, node: int) -> str:
    """The operator whose scale this word may be, in which case it is no predicate itself."""
    first = wording.words[node].head if wording.relations[node] == "conj" else node
    near = [node - 1, *wording.children[node], first - 1]
    found = [wording.form(n) for n in near if wording.form(n) in cues.OPERATORS]
    return "enough" if wording.form(node + 1) == "enough" else next(iter(found), "")
