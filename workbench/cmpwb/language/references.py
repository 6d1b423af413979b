"""Words that point at a product without naming it: "this camera", "my old phone"."""

import re

from cmpwb_store.records import Mention, Span

_KINDS = (
    "camera|cam|dslr|slr|phone|smartphone|handset|tablet|laptop|computer|printer|monitor|tv|player"
    "|headphone|headset|earbud|bud|speaker|watch|router|console|car|bike|vacuum|app|game|product"
    "|model|unit|device|item|brand|version|one|pair"
)
_OTHER = "old|older|previous|last|first|other|current|original|former"
_GENERIC = re.compile(
    rf"""\b(?=th|my|o[ut]|any|every|its)(?:  # How they all start, which halves the time.
        (?P<own>(?:this|these)\ (?:(?:new|little|particular)\ )?(?:{_KINDS})s?)
      | (?:(?:that|those|my|our)\ (?:(?:{_OTHER}|new)\ )?|(?:the|any|every)\ (?:{_OTHER})\ |other\ )
        (?:{_KINDS})s?
      | (?:its|their|the)\ (?:competition|competitors?|rivals?|predecessors?|successor)
    )\b(?!-)""",
    re.I | re.X,
)


def find_references(text: str, subject: str | None) -> list[Mention]:
    """Those that mean the product under review have it as their entity."""
    return [
        Mention(Span(*match.span()), subject if match["own"] else None)
        for match in _GENERIC.finditer(text)
    ]
