"""Guessing product names from capitals and model numbers, for text that comes with no list."""

import re
from functools import lru_cache

from cmpwb.language.entities import is_measure, is_model_number
from cmpwb.language.lexicon import base_form, word_class
from cmpwb_store.records import Span

_WORD = re.compile(r"[^\W_]+(?:[-.&][^\W_]+)*(?:[+#]+(?!\w))?")
_FUNCTION_WORDS = """a an the this that these those my our your his her its their i we you he she
    it they me us them mine one both all any some each every no none not nothing everything anything
    something everyone anyone nobody other others another and or but so yet if when while whereas
    although though because since unless as than then also even just only still well yes ok okay in
    on at to of for from with without by about after before over under between unlike like versus vs
    compared next against despite is are was were be been am do does did don doesn didn isn aren
    wasn has have had having can could will would should may might must why what which who how where
    there here much more most less far way very too now overall however plus pros cons update edit
    note im ive thanks please wow lol imo imho btw fyi monday tuesday wednesday thursday friday
    saturday sunday january february march april june july august september october november
    december christmas"""
_FEATURES = """battery price quality screen sound size weight speed performance build design image
    picture photo video autofocus focus zoom lens flash colour color noise bass comfort fit display
    setup shipping service support value range signal call delivery life storage memory camera phone
    iso lcd led oled usb hdmi gps slr dslr raw jpeg jpg af hd hdr sd cf aa aaa tv pc cpu gpu ram ui
    anc eq evf dvd cd app apps game product"""
_NEVER = frozenset(f"{_FUNCTION_WORDS} {_FEATURES}".split())
_SUBJECT_ENDS = re.compile(
    r"['’]s\b|,? (?:and|or|vs\.?|versus|over|(?:[a-z]+ly )?(?:is|was|are|were|has|had|have|can|will"
    r"|would|did|beat|won|ran|felt|[a-z]+(?:s|ed))(?:n['’]t)?)\b|, [A-Z]"
)
_VERSION = re.compile(r"\d{1,4}(?:\.\d)?")
_COUNTED = re.compile(r"%| (?:times|percent|(?:year|month|week|day|hour|minute|star)s?)\b")


def find_names(text: str) -> list[Span]:
    shouted = text.isupper()
    names: list[Span] = []
    for position, match in enumerate(_WORD.finditer(text)):
        word = match[0]
        if word.isalpha() and word.islower():
            continue
        follows = bool(names) and text[names[-1].end : match.start()] == " "
        if is_model_number(word):
            named = not is_measure(word) or (follows and word.endswith(("s", "S")))
        elif _VERSION.fullmatch(word):
            named = follows and not _COUNTED.match(text, match.end())
        elif word.islower() or shouted or word.lower() in _NEVER or word.lower() == word.upper():
            named = False
        elif word.isupper() and len(word) > 3:
            named = follows or not in_dictionary(word.lower())
        else:
            named = position > 0 or _opens_with_name(text, match)
        if named:
            names.append(Span(names.pop().start if follows else match.start(), match.end()))
    return names


def _opens_with_name(text: str, match: re.Match[str]) -> bool:
    """A first word has a capital anyway, so it must be unknown, or a noun that acts as a name."""
    word = match[0].lower()
    if not match[0].istitle():
        return True
    if word.removesuffix("s") in _NEVER or word.endswith("ly") or base_form(word) != word:
        return False
    if not in_dictionary(word):
        return True
    following = _WORD.match(text, match.end() + 1)
    goes_on = following is not None and is_model_number(following[0])
    return word_class(word, "NOUN") is not None and (
        (goes_on and word_class(word, "VERB") is None)
        or _SUBJECT_ENDS.match(text, match.end()) is not None
    )


@lru_cache(50_000)
def in_dictionary(word: str) -> bool:
    stem = re.sub(r"(?:ing|ed|es|s)$", "", word)
    forms = {word, stem, stem + "e", stem[:-1] if stem != word else word, base_form(word)}
    return word in _IRREGULAR or any(
        word_class(form, upos) for form in forms for upos in ("NOUN", "VERB", "ADJ")
    )


_IRREGULAR = frozenset(
    """bought came chose gave got kept took tried went wrote sold sent thought made ran
    said""".split()
)
