"""Words that place a product in time: "the 2006", "my old Camry", "the previous model"."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Age = Literal["earlier", "later"]

_YEAR = re.compile(
    r"(?<![\w.-])(?:(?P<full>19[4-9]\d|20[0-3]\d)(?![\d.])"
    r"|(?:['’‘`](?=\d\d)|(?=0\d)|(?=\d\d['’](?!s))|^(?=[5-9]\d(?:\s[^\W\d]|$)))"
    r"(?P<short>\d\d)(?![\d.]))(?:['’]s?|s\b)?"
)
_EARLIER = (
    "old|older|previous|prior|earlier|last|former|original|outgoing|preceding|past|predecessors?"
)
_LATER = "newer|newest|next|latest|upcoming|successor"
_VERSION = r"models?|generations?|gens?|versions?|editions?|body(?: ?styles?)?|years?(?:['’]s)?"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth)[ -]gen(?:eration)?s?"
_DATING = re.compile(
    rf"\b(?:(?P<later>{_LATER})|(?P<earlier>{_EARLIER}|{_ORDINAL})|{_VERSION})(?!\w| of )", re.I
)
_BARE = re.compile(
    rf"(?:(?:the|my|our|its|their|it's) )?(?:predecessors?|successor|{_ORDINAL}"
    rf"|(?:{_EARLIER}|{_LATER})(?:[ -](?:{_VERSION}))+)",
    re.I,
)
_BEFORE = re.compile(rf"\b(?:{_EARLIER}|my|our|first|another)(?: \S+)? $", re.I)


class Dated(NamedTuple):
    """A name without the words that date it, and what those say."""

    rest: str
    year: int | None
    age: Age | None


@lru_cache(100_000)
def dated(name: str) -> Dated:
    year = None
    if match := _YEAR.search(name):
        short = int(match["short"] or 0)
        year = int(match["full"] or short + (1900 if short > 39 else 2000))
        name = f"{name[: match.start()]} {name[match.end() :]}"
    # With a capital, such a word is part of a name: "Old Navy", "The Last of Us".
    found = [
        m
        for m in _DATING.finditer(name)
        if not m[0].istitle() or not _DATING.sub("", name).strip() or (year and not m.lastgroup)
    ]
    for match in reversed(found):
        name = f"{name[: match.start()]} {name[match.end() :]}"
    said = {match.lastgroup for match in found}
    age: Age | None = "later" if "later" in said else "earlier" if said - {None} or year else None
    return Dated(" ".join(name.split()), year, age)


def unnamed_age(words: str) -> Age | None:
    """Of "the old model" and "its successor". "My old phone" could be anyone's."""
    if not _BARE.fullmatch(words) or re.search(r"years?$", words):
        return None
    return dated(words.lower()).age


def owned_before(before: str) -> bool:
    """Whether the words before the subject's own name make it another one: "my last ..."."""
    return bool(_BEFORE.search(before[-40:]))


def generation_name(product: str, age: Age) -> str:
    return f"{product} ({age})"


@lru_cache(100_000)
def split_generation(name: str) -> tuple[str, Age | None]:
    """The reverse of `generation_name`."""
    ages: tuple[Age, ...] = ("earlier", "later")
    for age in ages:
        if name.endswith(generation_name("", age)):
            return name.removesuffix(generation_name("", age)), age
    return name, None
