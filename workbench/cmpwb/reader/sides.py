"""From a window's tags and the user's list to mentions, and from mentions to products."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cmpwb.language.entities import EntityList, edition, name_key
from cmpwb.language.lexicon import word_class
from cmpwb.reader import scheme
from cmpwb.reader.reader import Window
from cmpwb.reader.words import GLUED, Words, subject_runs, subject_words
from cmpwb_store.claims import Party
from cmpwb_store.records import Mention, Span

# A word is in a mention from this probability. A doubtful mention makes a doubtful claim.
_INSIDE = 0.3
# A listed name in lower case, such as "signal", needs only this much to be taken for the product.
_LISTED = 0.05
_JOINERS = frozenset("-+&/.")
_RIVAL = re.compile(
    r"(?:\b(?:than|as|over|vs\.?|versus|beats?|to|from|unlike|prefer) (?:the |my )?"
    r"|(?:^|[.!?\n])\s*)$"
)
_ENDING = re.compile(r"(?:['’]s?|s)$")


class Side(NamedTuple):
    """A mention, with its first and last row in its window."""

    first: int
    last: int
    party: Party
    confidence: float


def find_sides(
    text: str, words: Words, window: Window, listed: Sequence[Mention], own: str | None
) -> list[Side]:
    """`listed` are the list's matches in the text. `own` is the subject's name in the list."""
    inside = 1 - window.tags[:, scheme.OUTSIDE]
    sides = []
    for first, last in _whole_subject(words, window, _runs(words, window), own):
        span = words.span(window.words[first], window.words[last])
        named = window.tags[first : last + 1, [scheme.NAME, scheme.IN_NAME]].sum()
        entity = span.of(text) if 2 * named > inside[first : last + 1].sum() else None
        party = Party(entity, False, span.of(text), *span)
        if not _is_subject(text, span, own):
            sides.append(Side(first, last, party, float(inside[first : last + 1].max())))
    capitals = any(m.span and not m.span.of(text).islower() for m in listed)
    for mention in listed:
        place = words.within(mention.span) if mention.span else range(0)
        rows = np.flatnonzero((window.words >= place.start) & (window.words < place.stop))
        if mention.span and capitals and _is_common_noun(text, mention.span, mention.entity):
            sides = [side for side in sides if not (side.party.entity and side.last in rows)]
        elif mention.span and len(rows):
            sides = _with_listed(text, sides, mention, rows[[0, -1]].tolist(), inside[rows].max())
    return sorted(side for side in sides if not (side.confidence > 1 and side.party.entity == own))


def _is_common_noun(text: str, span: Span, name: str | None) -> bool:
    """From a writer who gives other names their capitals, "the signal is weak" is not Signal."""
    word = span.of(text)
    return (
        word.islower()
        and word.isalpha()
        and not (name or word).islower()
        and not _RIVAL.search(text, max(0, span.start - 20), span.start)
        and any(word_class(form, "NOUN") for form in (word, word.removesuffix("s")))
    )


def _is_subject(text: str, span: Span, own: str | None) -> bool:
    """In a review of the Ford F-150, "the F150" is that truck, while "my old F150" is another."""
    name = name_key(span.of(text))
    before = text[max(0, span.start - 6) : span.start].lower().split()[-1:]
    whole = name_key(own or "")
    pointed = before in (["the"], ["this"]) or (name == whole and before == ["than"])
    return pointed and bool(name) and name == whole[-len(name) :]


def _whole_subject(
    words: Words, window: Window, runs: Iterable[tuple[int, int]], own: str | None
) -> list[tuple[int, int]]:
    """A mention that is a part of the subject's name takes all of it that is there."""
    runs = list(runs)
    if not own or not runs:
        return runs
    for name in subject_runs(["", *(words.forms[place] for place in window.words[1:])], own, ()):
        touched = [run for run in runs if run[0] < name.stop and run[1] >= name.start]
        if touched and all(first in name and last in name for first, last in touched):
            runs = [*(run for run in runs if run not in touched), (name[0], name[-1])]
    return runs


def _runs(words: Words, window: Window) -> Iterator[tuple[int, int]]:
    """Whole words only, so that a mention cannot start in the middle of "CR-V"."""
    tags, places = window.tags, window.words
    inside = 1 - tags[:, scheme.OUTSIDE] > _INSIDE
    opening = tags[:, [scheme.NAME, scheme.UNNAMED]].sum(axis=1)
    going_on = tags[:, [scheme.IN_NAME, scheme.IN_UNNAMED]].sum(axis=1)
    runs: list[list[int]] = []
    for row in np.flatnonzero(inside[1:]) + 1:
        place = places[row]
        follows = bool(runs) and runs[-1][-1] == row - 1 and places[row - 1] == place - 1
        follows = follows and window.sentences[row - 1] == window.sentences[row]
        joined = words.gaps[place] == GLUED and "-" in words.forms[place - 1 : place + 1]
        if follows and (joined or going_on[row] > opening[row]):
            runs[-1].append(int(row))
        else:
            runs.append([int(row)])
    for run in runs:
        forms = [words.forms[places[row]] for row in run]
        while forms and not forms[-1].isalnum() and forms[-1] != "+":
            del forms[-1], run[-1]
        while forms and forms[0] in _JOINERS | {"(", ",", '"'}:
            del forms[0], run[0]
        if any(form.isalnum() for form in forms):
            yield run[0], run[-1]


def _with_listed(
    text: str, sides: list[Side], mention: Mention, rows: list[int], inside: float
) -> list[Side]:
    """The list names a mention, unless the tagger reads on past it: "K9 Pro" is not the K9.

    A confidence above 1 marks a mention as listed.
    """
    assert mention.span
    words = mention.span.of(text)
    touched = [side for side in sides if side.first <= rows[1] and rows[0] <= side.last]
    if not touched and words.isalpha() and words.islower() and inside < _LISTED:
        return sides
    span = mention.span
    for side in touched:
        beyond = text[span.end : side.party.end]
        if side.party.entity and side.confidence <= 1 and _goes_on(words, beyond):
            return sides
    named = [side for side in touched if side.party.entity and side.confidence <= 1]
    if named and named[0].first < rows[0]:
        rows[0], span = named[0].first, Span(named[0].party.start or 0, span.end)
    party = Party(mention.entity or words, False, span.of(text), *span)
    kept = [side for side in sides if side not in touched]
    for side in touched:
        # "Nikon D90" is one mention, of the D90, even where the list has the brand as well.
        if side.confidence > 1 and side.last < rows[0]:
            kept.append(side)
    return [*kept, Side(rows[0], rows[1], party, 2.0)]


def _goes_on(name: str, beyond: str) -> bool:
    """Whether more of a name follows, and not just a plural, a possessive or a common noun."""
    rest = _ENDING.sub("", beyond).strip()
    return bool(rest) and (not rest.islower() or name.islower() or len(rest) <= 5)


def products(
    parties: Sequence[Party], same: Iterable[Sequence[Party]], known: EntityList | None
) -> dict[Party, Party]:
    """Give the mentions of one product one name, the fullest: a later "Camry" is the "2002 Camry".

    A name that could be short for two others stays a product of its own, and so does a "K9"
    beside a "K9 Pro". `same` are mentions that the judge joins, such as "xm4" and "sony".
    """
    keys = {party: _stems(party.entity) for party in parties if party.entity}
    fullest: dict[frozenset[str], str] = {}
    for party, key in keys.items():
        fullest.setdefault(key, party.entity or "")
    holders: dict[str, list[frozenset[str]]] = {}
    for key in fullest:
        for word in key:
            holders.setdefault(word, []).append(key)

    def precision(name: str) -> tuple[bool, bool, int]:
        return bool(known and known.lookup(name)), any(map(str.isdigit, name)), len(name)

    renamed = {}
    for party, key in keys.items():
        rarest = min((holders[word] for word in key), key=len, default=[])
        own = edition(party.entity or "")
        longer = [o for o in rarest[:50] if key < o and edition(fullest[o]) == own]
        longest = max(longer, key=len, default=key)
        name = fullest[longest if all(other <= longest for other in longer) else key]
        listed = known and known.lookup(party.entity or "")
        renamed[party] = party._replace(entity=listed or name)
    for two in same:
        # The name that is kept is a listed one, or a model's rather than its brand's.
        less, more = sorted((renamed[party].entity or "" for party in two), key=precision)
        other_model = edition(less) != edition(more) and _stems(less) & _stems(more)
        if not precision(less)[0] and not other_model:
            renamed |= {p: r._replace(entity=more) for p, r in renamed.items() if r.entity == less}
    return renamed


def _stems(name: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in name_key(name)) - {""}


def subject_party(text: str, words: Words, subject: str, name: str, free: Sequence[int]) -> Party:
    """The subject, with the longest run of its own words among the `free` ones, if there is one."""
    own = subject_words(subject)
    best: list[int] = []
    run: list[int] = []
    for place in free:
        form = words.forms[place]
        if form.lower() in own or (run and form == "-"):
            run = [*run, place] if run and run[-1] == place - 1 else [place]
            telling = any(not words.forms[i].islower() and len(words.forms[i]) > 1 for i in run)
            if form != "-" and len(run) > len(best) and (telling or len(run) >= len(own)):
                best = run
    if not best:
        return Party(name, True)
    span = words.span(best[0], best[-1])
    return Party(name, True, span.of(text), *span)
