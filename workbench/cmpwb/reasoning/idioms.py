"""Words of comparison that may compare nothing: "to say the least", "more than happy"."""

import re

from cmpwb.language import lexicon
from cmpwb.language.cues import BEING
from cmpwb.reasoning.degree_words import OPERATORS
from cmpwb.reasoning.forms import Gap
from cmpwb.reasoning.phrasing import NOMINAL, Phrasing
from cmpwb.reasoning.word_order import governor
from cmpwb_store.records import Structure
from cmpwb_store.structure_labels import COMPARATIVES

STANDARDS = "usual normal average necessary possible expected needed advertised ideal".split()
_PATTERNS = (
    r"to (say|state|put it) the (very )?least|not least|in the (least|slightest)(?! \w+ (of|in) )",
    r"at (the )?(very )?(least|most|best|worst)|at the (latest|earliest)|the most part",
    r"(make|makes|made|making|get|gets|got|getting) the (most|best) (out )?of",
    r"(do|does|did|doing|try|tries|tried|trying) (my|your|his|her|its|our|their) (very )?best",
    r"(hope|hoped|hoping) for the best|best of (luck|both)|(?<!the )(best|most|worst) of all",
    r"(no|any) longer(?! than)|more or less|sooner or later|sooner (rather )?than later",
    r"more often than not|(nothing|(?<!a )little|anything|something) (more|less) than",
    r"(sure|fair|funny|\w+ly) enough(?= ,)|(odd|strange|funni|surprising|interesting)ly enough",
    r"(know|knew|known|knows) better|(better|worse) (off|yet|still)|(none|never) the less",
    r"much less(?= (an?|the|to) )|(once|what 's) more|more (so|like|of an?|importantly)",
    r"as (far|long|soon) as(?! possible)|^as (much|well) as",
)
_SET_PHRASES = re.compile(rf"\b({'|'.join(_PATTERNS)})\b")
_BEFORE_VERB = (("had", "better"), ("'d", "better"), ("much", "less"))
_WHY = "these words may not be a comparison"


def idiom(p: Phrasing, structure: Structure) -> Gap | None:
    """The words around the predicate, if they cannot be trusted to compare degrees."""
    node = p.node_at(structure.predicate)
    finders = (_set_phrase, _before_verb, _heightener, _inner_word)
    extent = next(filter(None, (find(p, node) for find in finders)), None)
    if extent is None and _is_no_degree_word(p, node, structure.type):
        extent = node, node + (p.lower[node] in OPERATORS and p.tag(node + 1) not in ("", "PUNCT"))
    return Gap(p.said(*extent), _WHY) if extent else None


def _set_phrase(p: Phrasing, node: int) -> tuple[int, int] | None:
    text = " ".join(p.lower)
    for match in _SET_PHRASES.finditer(text):
        first, last = (text.count(" ", 0, end) for end in match.span())
        # "Lasts as long as the K9" compares, and "as long as you pay" does not.
        measured = match[0].startswith("as ") and p.tag(governor(p, first)) in ("VERB", "AUX")
        clause = p.tag(last + 1) in ("PRON", "VERB") and p.form(last + 1) not in ("my", "mine")
        if first <= node <= last < len(p.words) and not (measured and not clause):
            return first, last
    return None


def _before_verb(p: Phrasing, node: int) -> tuple[int, int] | None:
    """ "You had better go", and "cannot walk, much less run"."""
    pair, verb = (p.form(node - 1), p.lower[node]), p.form(node + 1)
    bare = p.tag(node + 1) == "VERB" and not verb.endswith(("ed", "ing"))
    return (node - 1, node) if bare and pair in _BEFORE_VERB else None


def _heightener(p: Phrasing, node: int) -> tuple[int, int] | None:
    """ "More than happy" and "more than makes up for it", but not "costs more than expected"."""
    after = node + 2
    if p.lower[node] not in ("more", "less") or p.form(node + 1) != "than":
        return None
    if (p.form(after), p.form(after + 1)) in (("a", "bit"), ("a", "little")):
        return node, after + 1
    before = governor(p, node)
    acts = p.tag(before) == "VERB" and p.lemma(before) not in BEING
    attributive = p.form(node - 1) in ("a", "an", "another", "the")
    quality = p.tag(after) in ("ADJ", "ADV") and (attributive or p.tag(after + 1) not in NOMINAL)
    if p.form(after) in (*STANDARDS, "ever", "before", "once", "twice") or p.owner(node) != node:
        return None
    return (node, after) if (quality or p.tag(after) == "VERB") and not acts else None


def _inner_word(p: Phrasing, node: int) -> tuple[int, int] | None:
    """The "less" of "less than a day later" is part of another degree phrase."""
    owner = p.owner(node)
    grade = p.grades.get(owner)
    inner = grade and p.lower[node] in ("more", "less", "most") and node < grade.predicate
    return (node, owner) if inner else None


def _is_no_degree_word(p: Phrasing, node: int, kind: str) -> bool:
    """A plain adjective, part of a name, or the "most" of "most certainly"."""
    word = p.lower[node]
    if p.tags[node] == p.tag(node + 1) == "PROPN" and p.words[node].text.istitle() and node:
        return p.tag(node - 1) == "PROPN"
    if word == "most":
        return p.tag(node + 1) == "ADV" and p.form(node - 1) != "the"
    if kind not in (*COMPARATIVES, "superlative") or word in OPERATORS or lexicon.is_graded(word):
        return False
    grade = p.grade_at(p.owner(node))
    if grade is not None:
        return grade.kind == "plain" and word not in ("superior", "inferior")
    return p.tags[node] in ("PROPN", "X")
