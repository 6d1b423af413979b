"""Logical forms in the degree semantics of the paper's section 2.

`μ_s(x)` is the degree of x on scale s, `?` is something left unsaid, and `d` ranges over degrees.
"""

from store.records import Role, Structure
from store.structure_labels import AMOUNTS, COMPARATIVES, MEASUREMENTS, PLAIN
from workbench.structures import cues
from workbench.structures.constructions import NOMINAL, Construction
from workbench.syntax import lexicon

UNSAID = "?"
RELATIONS = {"greater": ">", "less": "<", "at_least": "≥", "at_most": "≤"}
DENIED = {">": "≤", "<": "≥", "≥": "<", "≤": ">", "=": "≠", "≈": "≉"}
MIRRORED = {"≥": "≤", "≤": "≥"}
BOUNDED = {"bound_exact": "=", "bound_approximate": "≈", "bound_lower": "≥", "bound_higher": "≤"}


def logical_form(text: str, construction: Construction, structure: Structure) -> str:
    terms = _Terms(text, construction, structure)
    kind, figure = structure.type, terms.measure(terms.words(structure.role("figure")))
    if kind == "superlative":
        return _superlative(terms, structure)
    if kind in COMPARATIVES:
        relation, standard = _comparative(terms, structure)
    elif kind in MEASUREMENTS:
        amount = structure.role("measurement")
        relation, standard = _bounded(amount, "="), terms.words(amount)
        if kind == "measurement_implicit":
            ends = (*structure.predicate, *((amount and (amount.phrase or amount.head)) or ()))
            standard = " ".join(text[min(ends) : max(ends)].split())
    elif kind in PLAIN:
        relation, standard = "≥", f"pos_{terms.scale}"
    else:
        reason = structure.role("reason")
        degrees = f"{{d : {terms.words(reason) if reason else 'acceptable'}}}"
        relation, standard = (
            (">", f"max{degrees}") if kind == "excessive" else ("≥", f"min{degrees}")
        )
        if plus := structure.role("plus"):
            relation, standard = _bounded(plus, "≥"), f"{standard} + {terms.words(plus)}"
    return f"{figure} {DENIED[relation] if structure.negated else relation} {standard}"


def _comparative(terms: "_Terms", structure: Structure) -> tuple[str, str]:
    ground, plus, times = map(structure.role, ("ground", "plus", "times"))
    relation, standard = RELATIONS[structure.type], terms.words(ground)
    if ground and ground.argument == "phrase_value":
        standard = f"max{{d : {standard}}}"
    elif not ground or ground.argument != "amount_value":
        standard = terms.measure(standard, terms.ground_scale)
    lower = structure.type == "less"
    if times:
        factor = terms.words(times).lower().removesuffix("times").removesuffix("x").strip()
        factor = {"twice": "2", "thrice": "3", "half": "½"}.get(factor, factor) or "n"
        standard = f"{standard} ÷ {factor}" if lower else f"{factor} × {standard}"
    if plus:
        standard = f"{standard} {'−' if lower else '+'} {terms.words(plus)}"
    if times or plus:
        relation = _bounded(plus or times, "≤" if structure.type == "at_most" else "≥")
        relation = MIRRORED.get(relation, relation) if lower else relation
    return relation, standard


def _superlative(terms: "_Terms", structure: Structure) -> str:
    figure, domain = terms.words(structure.role("figure")), structure.role("domain")
    lowest = terms.construction.word == "least"
    relation, rival = "<" if lowest else ">", terms.measure("x")
    if plus := structure.role("plus"):
        relation = "≤" if lowest else "≥"
        rival = f"{rival} {'−' if lowest else '+'} {terms.words(plus)}"
    among = f" ∈ {{{terms.words(domain)}}}" if domain else ""
    denial = "¬" if structure.negated else ""
    return f"{denial}∀x{among}, x ≠ {figure}: {terms.measure(figure)} {relation} {rival}"


def _bounded(amount: Role | None, otherwise: str) -> str:
    return BOUNDED.get(amount.bound.argument, otherwise) if amount and amount.bound else otherwise


class _Terms:
    """The names of a structure's scales and arguments."""

    def __init__(self, text: str, construction: Construction, structure: Structure) -> None:
        self.text = text
        self.construction = construction
        self.event: str | None = None
        wording = construction.wording
        heads = [role.head for role in structure.roles if role.role == "scale" and role.head]
        nodes = [node for head in heads if (node := wording.head_of(head)) is not None]
        nouns = [wording.lemmas[node] for node in nodes if wording.tags[node] in NOMINAL]
        adjectives = [wording.lower[node] for node in nodes if wording.tags[node] not in NOMINAL]
        if construction.word not in cues.OPERATORS:
            adjectives.insert(0, construction.word)
        adjectives = [word for word in adjectives if word not in ("much", "many", "so")]
        if structure.type == "measurement_implicit":
            unit = wording.lemmas[construction.predicate].lstrip("0123456789.,")
            scales = nouns or [cues.UNITS.get(unit, "amount")]
        elif wording.tags[construction.predicate] == "VERB" and structure.type not in PLAIN:
            scales = nouns or ["degree"]
        elif not adjectives:
            scales = nouns or [self._quantity(structure.role("figure"))]
        else:
            scales = [lexicon.scale_name(word) for word in adjectives]
            if structure.type in MEASUREMENTS:
                scales[0] = lexicon.attribute(adjectives[0]) or scales[0]
            if nouns:
                # The adjective stays in the name, since "lower in price" is less of it.
                scales = [f"{lexicon.base_form(adjectives[0])}_{nouns[0]}"]
        self.scale, self.ground_scale = scales[0], scales[-1]

    def _quantity(self, figure: Role | None) -> str:
        """The scale of a bare "more": a count of things, or an amount of stuff or of doing."""
        construction, wording = self.construction, self.construction.wording
        head = wording.head_of(figure.head) if figure and figure.head else None
        if head is not None and (head == construction.noun or head > construction.predicate):
            return "number" if wording.words[head].xpos.endswith("S") else "amount"
        above = wording.ancestors(construction.anchor)[1:4]
        self.event = next((wording.lemmas[n] for n in above if wording.tags[n] == "VERB"), None)
        return "amount"

    def measure(self, thing: str, scale: str | None = None) -> str:
        return f"μ_{scale or self.scale}({f'{self.event}({thing})' if self.event else thing})"

    def words(self, role: Role | None) -> str:
        span = role and (role.phrase or role.head)
        if role is None or not span:
            return UNSAID
        words = span.of(self.text).split()
        bare = role.argument not in AMOUNTS and len(words) > 1 and words[0].lower() in cues.ARTICLES
        said = " ".join(words[bare:])
        return said.lower() if role.role == "plus" and role.argument != "amount_value" else said
