"""What the order of words says of a comparison. In untidy text, it is a check on the parse."""

import re
from collections.abc import Collection, Sequence

from cmpwb.language.cues import ARTICLES, DENIALS, PLAIN_NEGATORS
from cmpwb.reasoning.degree_words import OPERATORS
from cmpwb.reasoning.phrasing import NOMINAL, Phrasing
from cmpwb.reasoning.quantity_words import NOUNS

REPORTING = frozenset(
    "think say find know believe feel guess hope wish notice agree admit realize realise mean "
    "mention hear read tell expect assume bet swear seem imagine anticipate remember".split()
)
_PRONOUNS = ("i", "we", "you", "he", "she", "it", "they", "this", "these", "that", "those")
_BEFORE_ING = ("to", "for", "of", "at", "in", "on", "by", "with", "about", "from")
_SEVERAL = ("some", "few", "many", "several")
_EMPHASIS = (("by", "far"), ("hands", "down"), ("and", "away"), ("a", "doubt"), ("my", "opinion"))
_REMARKS = ("imo", "imho", "lol", "etc")
_NEW_CLAUSE = ("but", "because", "if", "so", "although", "though", "while", "unless", "however")


def is_break(p: Phrasing, node: int) -> bool:
    """Punctuation between words, or a word that starts another clause."""
    if not 0 <= node < len(p.words):
        return True
    if p.lower[node] in _REMARKS or (p.lower[node], p.tag(node - 1)) == ("period", "VERB"):
        return True
    if p.lower[node] in _NEW_CLAUSE:
        degree = p.lower[node] == "so" and p.tag(node + 1) in ("ADV", "ADJ")
        return not degree and p.form(node - 1) != "a"
    if p.tags[node] != "PUNCT" or p.lower[node] in ("'", "’", "#", "+"):
        return False
    inside = is_glued(p, node) and is_glued(p, node + 1)
    return not (inside and p.lower[node] in ("-", "/"))


def is_glued(p: Phrasing, node: int) -> bool:
    """Whether no space comes before the word."""
    return 0 < node < len(p.words) and p.words[node - 1].end == p.words[node].start


def stretch(p: Phrasing, node: int) -> range:
    """The words around a node, as far as a break or a conjunction on each side."""
    first = last = node
    while not is_break(p, first - 1) and not _is_conjunction(p, first - 1):
        first -= 1
    while not is_break(p, last + 1) and not _is_conjunction(p, last + 1):
        last += 1
    return range(first, last + 1)


def _is_conjunction(p: Phrasing, node: int) -> bool:
    """Not the preposition of "for being"."""
    return p.tags[node] == "CCONJ" or (p.tags[node] == "SCONJ" and p.lower[node] not in _BEFORE_ING)


def denial(p: Phrasing, node: int) -> int | None:
    """The nearest denial before a node, with no break or unspaced full stop between them."""
    for earlier in reversed(range(node)):
        if p.lower[earlier] in DENIALS:
            return earlier
        if is_break(p, earlier) or re.search(r"[a-z]{2}[.!?][A-Z]", p.words[earlier].text):
            break
    return None


def governor(p: Phrasing, node: int, amounts: Collection[int] = ()) -> int:
    """The word before a degree phrase, its modifiers and its conjuncts: the "is" of "is not much
    lighter or faster". It is -1 if there is none."""
    owner, attributive = p.owner(node), modified_noun(p, node) is not None
    node -= 1
    while node >= 0:
        word, before = p.lower[node], p.form(node - 1)
        listed = p.tag(node - 1) in ("ADV", *["ADJ"] * (not attributive)) or before == ","
        if (before, word) in _EMPHASIS:
            node -= 1 + (p.form(node - 2) in ("in", "without"))
        elif word == "of" and (before in _SEVERAL or before == "one" or p.tag(node - 1) == "NUM"):
            node -= 1
        elif not (
            p.tags[node] in ("ADV", "ADJ")
            or word in (*PLAIN_NEGATORS, *ARTICLES, "no", "any", "among", "as")
            or p.owner(node) == owner
            or node in amounts
            or (word in (",", "and", "or", "but", "yet", "if") and listed)
        ):
            break
        node -= 1
    return node


def is_one_of_several(p: Phrasing, node: int) -> bool:
    """ "Some of the best" and "two of the best" do not beat all the rest."""
    between = range(max(governor(p, node) + 1, stretch(p, node).start), node)
    if any(p.lower[n] in ("of", "among", "amongst") for n in between):
        return True
    lead = node - 2 - (p.form(node - 2) == "of")
    run_on = lead >= 0 and p.words[lead].text.endswith("One")
    return p.form(node - 1) == "the" and (p.form(lead) in _SEVERAL or run_on)


def is_verb_of_comparison(p: Phrasing, node: int) -> bool:
    """ "Outperforms" has no degree phrase, so the order of the words says little of its roles."""
    return p.tags[node] == "VERB" and p.grade_at(p.owner(node)) is None


def adjective_at(p: Phrasing, node: int) -> int:
    """The "useful" of "more useful", and otherwise the node."""
    return node + (p.lower[node] in OPERATORS and p.tag(node + 1) in ("ADJ", "ADV", "VERB"))


def modified_noun(p: Phrasing, node: int) -> int | None:
    """The last of the nouns that follow a degree word and any other adjectives."""
    found, start = None, adjective_at(p, node)
    if is_verb_of_comparison(p, node) or p.form(node - 1).endswith(("thing", "where")):
        return None
    for later in range(start + 1, len(p.words)):
        word, tag = p.lower[later], p.tags[later]
        if tag in NOUNS and word not in (*_REMARKS, "today", "yesterday", "ever"):
            found = later
        elif word == "-" and not is_break(p, later):
            found = None
        elif (found is not None and p.relations[later] != "amod") or not (
            tag == "ADJ"
            or p.words[later].relation in ("amod", "compound")
            or word in ("most", "least")
            or (word == "and" and p.tag(later + 1) in ("ADJ", "ADV"))
            or (word == "and" and p.form(later + 1).endswith("ing") and p.tag(later + 2) in NOUNS)
            or p.form(later - 1) == "and"
        ):
            break
    return found


def subject_end(p: Phrasing, verb: int) -> int:
    """The word before a verb and its helpers: "it" in "it may not seem to be"."""
    node = verb - 1
    while node >= 0:
        chained = p.lower[node] == "to" and p.tag(node - 1) in ("VERB", "AUX")
        if chained or (p.form(node - 1), p.lower[node]) in _EMPHASIS:
            node -= 1
        elif p.tags[node] not in ("AUX", "ADV") and p.lower[node] not in PLAIN_NEGATORS:
            break
        node -= 1
    return node


def is_subject(p: Phrasing, phrase: Sequence[int], verb: int) -> bool:
    """Whether a phrase stands where the verb's subject does, and is the whole of it."""
    end = subject_end(p, verb)
    if any(_starts_sentence(p, n) for n in phrase[1:]):
        return False
    if p.form(end) in ("which", "who", "that") and p.tag(end - 1) in (*NOUNS, "PUNCT"):
        # A relative pronoun, unless it starts a sentence of its own.
        if end in phrase:
            return p.lower[end] == "that" and p.tag(end - 1) == "PUNCT"
        nested = p.tag(phrase[0] - 1) == "ADP" and p.tag(phrase[0] - 2) in NOUNS
        return phrase[0] < end <= phrase[-1] + 1 + (p.form(end - 1) == ",") and not nested
    if p.tag(end) == "CCONJ":
        between = range(phrase[-1] + 1, end)
        own = any(p.relations[n] in ("nsubj", "expl") for n in phrase)
        alone = not any(p.relations[n] == "nsubj" for n in between)
        # A speaker who is the subject of one verb is often not that of the next.
        main = p.tag(phrase[0] - 1) not in ("SCONJ", "ADP") and p.lower[phrase[0]] not in (
            "i",
            "we",
        )
        return bool(between) and own and alone and main and starts_phrase(p, phrase[0])
    return end <= phrase[-1] < verb and starts_phrase(p, phrase[0])


def _starts_sentence(p: Phrasing, node: int) -> bool:
    """A dash or a colon, or the "niceThis" of two sentences run together."""
    stop = p.lower[node] in ("-", "–", "—", "--", ":", ";", "...", "…") and is_break(p, node)
    return stop or bool(re.search(r"[a-z]{3}\.?(This|It|The|One|I)$", p.words[node].text))


def starts_phrase(p: Phrasing, first: int) -> bool:
    """Not the object of a verb or preposition, nor the tail of a longer name."""
    before = first - 1
    if p.tag(before) == "ADP":
        return p.lower[before] in ("as", "since", "like") and p.lower[first] in _PRONOUNS
    if p.lower[first] in _PRONOUNS and p.tags[first] == "PRON":
        return True
    if p.tag(before) == "VERB":
        return p.lemma(before) in REPORTING
    if p.form(before) in ("and", "or") and p.tag(before - 1) in NOMINAL:
        return any(p.tags[n] in ("VERB", "AUX") for n in stretch(p, before - 1))
    determined = p.tags[first] in ("DET", "PRON")
    joined = p.form(before) in ("-", "/", "'s", "’s") and not is_break(p, before)
    return not joined and (determined or p.tag(before) not in (*NOUNS, "NUM", "ADJ", "DET"))


def marker(p: Phrasing, node: int) -> int | None:
    """The "than" or second "as" of the degree phrase at a node."""
    wanted = ("as", "than") if p.lower[node] in ("as", "so") else ("than", "then")
    for later in range(node + 1, len(p.words)):
        word, before = p.lower[later], p.form(later - 1)
        if word in wanted and p.tag(later + 1) not in ("", "PUNCT"):
            return None if before in ("rather", "other", "such") else later
        if word in ("but", ";") and p.tag(later + 1) not in ("ADJ", "ADV"):
            return None
        grade = p.grade_at(later)
        rival = grade and grade.kind == "more" and later != p.owner(node)
        if rival and p.tag(governor(p, grade.predicate) if grade else 0) == "ADP":
            return None
        if p.words[later].xpos in ("VBZ", "VBP", "VBD", "MD") and p.tags[later] == "AUX":
            return None
    return None
