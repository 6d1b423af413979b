"""The paper's baseline: comparative morphemes find predicates, and the parse their arguments."""

from cmpwb.language import cues, lexicon
from cmpwb.structures.assembly import Choice, assemble
from cmpwb.structures.constructions import GRADABLE, NOMINAL, Construction, Wording
from cmpwb.structures.scheme import ALLOWED_ROLES
from cmpwb_store.records import Parse, Structure
from cmpwb_store.structure_labels import PLAIN

IDIOMS = frozenset(
    tuple(idiom.split())
    for idiom in (
        *("at least", "at most", "at best", "no longer", "any more", "once more", "had better"),
        *("as well", "as far", "as long", "as soon", "so far", "so long", "most of", "sure enough"),
    )
)


def rule_structures(text: str, parse: Parse) -> tuple[Structure, ...]:
    wording = Wording(parse)
    found = []
    for node in range(len(parse)):
        construction = Construction(wording, node)
        if kind := rule_type(construction):
            roles = rule_roles(construction, kind).items()
            choices = [
                Choice(role, head, usual_argument(wording, role, head)) for role, head in roles
            ]
            found.append(assemble(text, wording, node, kind, choices))
    return tuple(found)


def rule_type(construction: Construction) -> str | None:
    wording, node, word = construction.wording, construction.predicate, construction.word
    if {(wording.form(node - 1), word), (word, wording.form(node + 1))} & IDIOMS:
        return None
    if construction.is_bound:
        return None
    if word in cues.OPERATORS:
        return _operator_type(construction)
    tag, lemma = wording.tags[node], wording.lemmas[node]
    if wording.is_graded(node) and (tag in GRADABLE or wording.form(node + 1) == "than"):
        if lexicon.base_form(word) in ("late", "early", "far") and construction.marker is None:
            return None
        return "superlative" if word.endswith("st") else "greater"
    if word in cues.LATINATE or (tag == "VERB" and lemma in cues.SURPASSING):
        return "greater"
    if tag == "VERB" and lemma in cues.EQUALLING:
        return "at_least"
    if lemma in cues.UNITS and wording.dependents(node, "cop"):
        return "measurement_implicit" if wording.dependents(node, "nummod") else None
    if tag != "ADJ" or {wording.form(node - 1), wording.form(node + 1)} & (
        cues.OPERATORS.keys() - {"so"}
    ):
        return None
    if construction.amount is not None and wording.lemmas[construction.amount] in cues.UNITS:
        return "measurement_explicit"
    if wording.dependents(node, "cop") or wording.relations[node] == "xcomp":
        return PLAIN[lexicon.polarity(word) < 0]
    return None


def _operator_type(construction: Construction) -> str | None:
    wording, word = construction.wording, construction.word
    before = wording.form(construction.predicate - 1)
    if word in ("as", "so", "too", "most", "equally") and construction.scale is None:
        return "superlative" if (before, word) == ("the", "most") else None
    if word in ("as", "so") and construction.marker is None:
        return "at_least" if word == "as" and before in ("just", *cues.NEGATORS) else None
    return "at_most" if (before, word) == ("only", "as") else cues.OPERATORS[word]


def rule_roles(construction: Construction, kind: str) -> dict[str, int | None]:
    """Each role's head word. The figure is always there, and None when it is implicit."""
    wording, amount = construction.wording, construction.amount
    factor = amount is not None and (
        wording.lower[amount] in cues.FACTORS or wording.lower[amount].endswith("x")
    )
    if kind == "measurement_implicit":
        amount = wording.first(construction.predicate, "nummod")
    guesses = {
        "scale": construction.scale,
        "ground": construction.ground,
        "times" if factor else "plus": amount,
        "measurement": amount,
        "domain": construction.dependent("in", "of", "among", "on"),
        "reason": construction.dependent("to", "for"),
        "figure": construction.figure,
    }
    roles: dict[str, int | None] = {}
    for role, head in guesses.items():
        taken = (None, construction.predicate, *roles.values())
        if role in ALLOWED_ROLES[kind] and head not in taken:
            roles[role] = head
    return {"figure": None} | roles


def usual_argument(wording: Wording, role: str, head: int | None) -> str:
    """The argument type that a word's form suggests in a role. An implicit figure refers back."""
    if head is None:
        return "reference"
    nominal = wording.tags[head] in NOMINAL
    if role == "scale":
        return "scale_explicit" if nominal else "scale_implicit"
    if role in ("plus", "times", "measurement"):
        return cues.DEGREES.get(wording.lower[head], "amount_value")
    if wording.lower[head] in cues.REFERENCES:
        return "reference"
    named = wording.tag(head - 1) == "PROPN" or wording.form(head - 1) == "the"
    measured = (wording.tags[head] == "NUM" and not named) or wording.lemmas[head] in cues.UNITS
    if role == "ground" and measured:
        return "amount_value"
    return "individual" if nominal or role == "figure" else "phrase_value"
