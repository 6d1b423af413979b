"""From typed statements and yes/no questions to formulas."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from cmpwb.language.parser import Unparsed, load_parser
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.clauses import ClauseReader
from cmpwb.reasoning.loose_ends import UNREAD_NUMBER, label, loose_ends
from cmpwb.reasoning.phrasing import Phrasing
from cmpwb.reasoning.quantities import is_quantity_word, unit_of
from cmpwb_store.records import Parse, Span

# Plain sentences need no learnt tokenizer, which may cut up a rare name. The parser is shown a
# plain name in place of a `code`, such as PC-6082.
_TOKEN = re.compile(
    r"""(?P<code>(?:[A-Z][A-Za-z]*\d\w*|[A-Z]{2,}\b|[A-Z]\w*(?=-[A-Z\d]))(?:-[A-Z\d]\w*)*|[A-Z][+\#]+)
    | \d+(?:st|nd|rd|th)\b | \d+(?:[.,/]\d+)* | °[CF] | k?m/[hs]\b | (?:Mrs?|Ms|Dr|St)\.
    | \w+(?=n['’]t\b) | [Cc]an(?=not\b) | n['’]t\b | ['’](?:s|re|ve|ll|m|d)\b | \w+ | \S""",
    re.X,
)
_SHORTENED_UNIT = re.compile(r"(\d ?[a-z]{1,3})\.(?= [a-z\d])")
_NAME = re.compile(r"[A-Z][a-z]+")
_QUESTION = re.compile(
    r"(is|are|was|were|do|does|did|has|have|can|will)\s+(.+?)\s*\??", re.I | re.S
)
_DENIED_QUESTION = re.compile(r"\w+n['’]t\b", re.I)
_SUBJECT_WORDS = 8


class Meaning(NamedTuple):
    """`granted` is what the sentence's descriptions take for granted: the red car is red.
    `loose_end` is the first of its words that the formulas keep only as a label."""

    formula: f.Formula
    granted: f.Formula
    loose_end: f.Gap | None = None


def meanings(
    texts: Sequence[str], asserted: Sequence[bool], context: Collection[str]
) -> list[Meaning | f.Gap]:
    """A sentence means what the first of its parses that can be read in full means."""
    parser = load_parser(BUNDLED, False)
    shown = [list(_ways_to_show(text)) for text in texts]
    found: list[Meaning | f.Gap] = []
    for ways, parse, stated in zip(
        shown, parser.parse([w[0] for w in shown]), asserted, strict=True
    ):
        meaning = _meaning(ways[0].text, parse, context, stated)
        if isinstance(meaning, f.Gap) and meaning.why == f.NO_RULE:
            for way, other in zip(ways[1:], parser.parse(ways[1:]), strict=True):
                if isinstance(second := _meaning(way.text, other, context, stated), Meaning):
                    meaning = second
                    break
        found.append(meaning)
    return found


def _ways_to_show(text: str) -> Iterator[Unparsed]:
    """As it is; with plain names for rare ones; and a question as each statement it may ask."""
    text = text if text.endswith((".", "?", "!")) else text + "?."[not _QUESTION.fullmatch(text)]
    text = _SHORTENED_UNIT.sub(r"\1", text)
    wordings = [text]
    if question := _QUESTION.fullmatch(text):
        verb, words = question[1].lower(), question[2].split()
        for cut in range(1, min(len(words), _SUBJECT_WORDS)):
            wordings.append(" ".join([*words[:cut], verb, *words[cut:]]) + ".")
    for wording in wordings:
        matches = list(_TOKEN.finditer(wording))
        tokens = tuple(match[0] for match in matches)
        codes = [m for m in matches if m["code"] and not _is_unit(wording, m)]
        names = [m for m in matches if _NAME.fullmatch(m[0])]
        # A capital says nothing of the first word.
        later = [m for m in names if m.start()]
        choices = [[], later, names] if names and _may_be_name(names[0][0]) else [[], later]
        for chosen in dict.fromkeys(map(tuple, choices)):
            yield Unparsed(
                wording, tokens, tuple(sorted(Span(*m.span()) for m in (*codes, *chosen)))
            )


def _is_unit(text: str, word: re.Match[str]) -> bool:
    return bool(unit_of(word[0].lower())) or text[: word.start()].rstrip()[-1:].isdigit()


def _may_be_name(word: str) -> bool:
    closed = (
        "a an the this that these those my our your his her its their it he she we you they there "
        "every each all both some any no none most many few more less several half if at about "
        "exactly only not never everyone everybody everything someone somebody something anyone "
        "anybody anything nobody nothing who what which why how when where maybe perhaps"
    )
    known = word.lower() in closed.split() or is_quantity_word(word.lower())
    return not known and not _QUESTION.fullmatch(f"{word} x")


def _meaning(text: str, parse: Parse, context: Collection[str], asserted: bool) -> Meaning | f.Gap:
    if _DENIED_QUESTION.match(text):
        return f.Gap(text.split()[0], '"yes" to a negative question may mean either')
    reader = ClauseReader(Phrasing(text, parse), context, exact=True, asserted=asserted)
    try:
        formula, granted = reader.sentence(), f.all_of(*reader.facts)
    except f.Unread as error:
        return error.gap
    whole = f.all_of(formula, granted)
    kept = " ".join(map(label, whole.walk())).lower()
    for node in reader.p.loose_numerals():
        if reader.p.lower[node] not in kept:
            return f.Gap(parse[node].text, UNREAD_NUMBER)
    return Meaning(formula, granted, next(chain(loose_ends(whole), reader.doubts), None))
