"""Plain words for a fact about a pair. Each is true of every pair that has the fact's fragment."""

import re

from cmpwb.explanations.causes import Cause
from cmpwb.explanations.wording import PairWords, view_words

ALWAYS = "what every pair has"
_FIXED = {
    "constant": ALWAYS,
    "shape": "the shape of the tree, and its words taken together",
    "unnamed": "the place of a product that the sentence does not name",
}
_RELATIONS = {
    "root": "heads the sentence",
    "nsubj": "is the subject of its clause",
    "obj": "is the object of a verb",
    "pobj": 'hangs on a preposition or "than"',
    "obl": "qualifies a verb or an adjective",
    "nmod": "belongs to another noun",
    "compound": "is part of a longer name or phrase",
    "flat": "is part of a longer name or phrase",
    "amod": "describes another noun",
    "conj": "is an item in a list",
    "appos": "restates another noun",
    "unsaid": "is not named in the sentence",
}
_KINDS = {
    "model": "has letters and digits, as a model number does",
    "name": "is a name, and no model number",
    "reference": 'is referred to by words such as "it" or "this one"',
    "unsaid": "is not named in the sentence",
    "reviewed": "is the product under review",
}
_NEAR = {"<": "is within six words before", ">": "is within six words after"}
_VERDICTS = {
    "apart": "in the grammar, no comparing word sets one against the other",
    "same-name": "one's name is the other's, or a part of it",
    "between=0": "no other mention stands between the two",
    "between=1": "one other mention stands between the two",
    "between=2": "several other mentions stand between the two",
    "question": "the sentence asks a question",
    # The rest are those of a format-1 model.
    "same-side": "in the grammar, a comparing word has both on the same side",
    "grounded": "in the grammar, a comparing word sets something else against one of them",
    "one-sided": "in the grammar, a comparing word describes one of them, against nothing",
    "supposition": "the comparison is only supposed or wished for",
    "equative": "the comparing word calls them equal",
    "neutral-scale": "the comparing word neither praises nor blames",
}
_MOODS = {"1": "praises", "0": "neither praises nor blames", "-1": "blames"}
_MEASURED = {
    "words": "",
    "skeleton": ", counting only mentions, little words, praise and blame",
}
_PLACING = re.compile("distance=|path=|between=|[ab][<>]")
# The verdict view counts no further than these.
_FURTHEST, _LONGEST_PATH = 5, 8


def fact_words(cause: Cause, words: PairWords | None) -> str:
    """A line of trees has no `words`."""
    if words is None or cause.kind in _FIXED:
        return _FIXED.get(cause.kind, f"the node {cause.detail}")
    placing = cause.kind in (*_MEASURED, "near", "order", "grammar") or _PLACING.match(cause.detail)
    unnamed = not all(words.words[node].text for node, _ in words.sides.values())
    return _fact(cause, words) + ", as it places the unnamed one" * bool(placing and unnamed)


def _fact(cause: Cause, words: PairWords) -> str:
    kind, _, detail = cause
    names = {side: name for side, (_, name) in words.sides.items()}
    if kind == "verdict":
        cue = "" if cause.word is None else f'"{words.words[cause.word].text}"'
        return verdict_words(detail, cue or "a word", names)
    if kind == "setting":
        return setting_words(detail, names)
    if kind == "near":
        place = _NEAR.get(detail[1], "is, in the grammar, at most three steps above")
        return f"{names[detail[-1]]} {place} {names[detail[0]]}"
    if kind == "order":
        return f"{names[detail[0]]} comes before {names[detail[1]]}"
    if kind == "leaf":
        placeholder, measure = detail.split()
        name = names.get(placeholder[1:], "one of the two")
        if measure == "grammar":
            return f"no word of this tree hangs on {name}"
        return f"{name} is the last of the words that this view keeps"
    if kind == "empty":
        return f"there is nothing more in {view_words(detail)}"
    if kind == "grammar":
        return _steps(int(detail) + 1)
    return _apart(int(detail), int(detail)) + _MEASURED[kind]


def _apart(least: int, most: int | None) -> str:
    """A mark of punctuation counts as a word, and so does a whole mention."""
    if most == 0:
        return "the two are side by side"
    count = f"{least} or more" if most is None else least if least == most else f"{least} to {most}"
    return f"the two are {count} word{'s' * (most != 1)} apart"


def _steps(count: int, *, more: bool = False) -> str:
    if count == 1:
        return "in the grammar, one hangs on the other"
    return f"in the grammar, the two are {count}{' or more' * more} steps apart"


def setting_words(label: str, names: dict[str, str]) -> str:
    """A label of the view `setting` that is about one side. `names` are those of a and b."""
    name, sign, value = names[label[0]], label[1], label[2:]
    if sign == "=":
        return f"{name} {_KINDS[value]}"
    if sign == ":":
        known = _RELATIONS.get(value.partition(":")[0])
        return f"{name} {known or f'has the grammatical relation {value}'}"
    way = "before" if sign == "<" else "after"
    return f'"{value}" is just {way} {name}' if value else f"no word is written just {way} {name}"


def verdict_words(label: str, cue: str, names: dict[str, str]) -> str:
    """A label of the view `verdict`. `cue` is what to call the comparing word."""
    name, _, value = label.partition("=")
    if label in _VERDICTS:
        return _VERDICTS[label]
    if name == "distance":
        # The label holds the number of binary digits in the difference of their places.
        digits = int(value)
        return _apart(2 ** (digits - 1) - 1, None if digits == _FURTHEST else 2**digits - 2)
    if name == "path":
        return _steps(int(value) - 1, more=int(value) == _LONGEST_PATH)
    if name.startswith("mood-"):
        return f"the clause of {names[name[-1]]} {_MOODS[value]}"
    if name == "favours":
        return f"{cue} favours {names.get(value, 'neither')}"
    if name == "cue":
        return f"{cue} is a comparing word that takes one or both of them"
    if label == "negated":
        return f"{cue} is negated"
    if label == "linked":
        return f"in the grammar, {cue} sets one against the other"
    return f"in the grammar, {_roles(cue, *value.split(',b='), names=names)}"


def _roles(cue: str, a: str, b: str, *, names: dict[str, str]) -> str:
    if a == b:
        return f"both are on the same side of {cue}"
    if {a, b} == {"figure", "ground"}:
        return f"{cue} sets one against the other"
    role = next(role for role in ("figure", "ground", a, b) if role in (a, b) and role != "none")
    own, other = (names[side] for side in ("ab" if role == a else "ba"))
    if role == "figure":
        return f"{cue} describes {own}, but not against {other}"
    if role == "ground":
        return f"{cue} sets something against {own}, but not {other}"
    return f"{cue} takes {own} only as its {role}"
