"""From a shop's long title to a product's name."""

import re
from collections import Counter
from collections.abc import Iterable

from cmpwb.catalogue.spelling import spelling_key

_SEPARATOR = re.compile(r",\s|\s[-–—|/]\s|\s?[(\[]|\s(?:with|w/|for)\s", re.I)
# What tells one listing of a product from another: a size, a count, a condition.
_LISTING = re.compile(
    r"""(?<![^\s(\[,])(?:
        \d[\d.]*[ -]?(?:["”]|(?:[gtm]b|mbps|mah|mp|oz|ml|lbs?|kg|inch(?:es)?|pack|pk|count|ct)\b)
      | \d[\d.]*in\b | \d-in-\d\b | (?:pack|set)\ of\ \d
      | (?:factory\ )?unlocked\b | renewed\b | refurbished\b | prepaid\b | no\ contract\b
      | colors?\ (?:may\ )?vary\b
    )""",
    re.I | re.X,
)
_STOCK_CODE = re.compile(r" (?=\S*\d)(?:[A-Z][A-Z\d]{6,}|[A-Z][A-Za-z]{2}-[A-Z]{1,2}\d+)\b")
_LONG = 8


def short_names(titles: Iterable[str]) -> dict[str, str]:
    """A plain name stays as it is. Listings of one product get one name."""
    heads = {title: _head(title) for title in titles}
    sharing = Counter(map(spelling_key, heads.values()))
    return {
        # In "Garden Inn - Boston" the part after the dash may be all that sets it apart.
        title: head
        if _LISTING.search(title)
        or _STOCK_CODE.match(title, len(head))
        or len(title.split()) > _LONG
        or (sharing[spelling_key(head)] == 1 and len(title.split()) > 5)
        else title
        for title, head in heads.items()
    }


def _head(title: str) -> str:
    cuts = [m.start() for pattern in (_SEPARATOR, _LISTING) for m in pattern.finditer(title)]
    # Straight after a brand and a line, such a code is the model's name.
    codes = (m.start() for m in _STOCK_CODE.finditer(title))
    cuts += [at for at in codes if title[:at].count(" ") > 1]
    for cut in sorted(cuts):
        head = title[:cut].rstrip(" ,-–—:")
        # One word is a brand, unless a separator says that it is the whole name.
        if len(head.split()) > 1 or (head and _SEPARATOR.match(title, cut)):
            return head
    return title
