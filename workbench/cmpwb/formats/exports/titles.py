"""A review's title, which is read together with its body if its writer wrote both."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from cmpwb.formats.exports.header import known_columns
from cmpwb_store.columns import column_key
from cmpwb_store.records import Json, Record

_OWN = ("title", "headline", "summary", "header", "heading")
# Surest first. A bare "title" may be a product's.
TITLE_HEADINGS = (
    *(kind + name for name in _OWN for kind in ("review", "reviews", "comment", "post")),
    *("headline", "summary", "title"),
)
_THREADS = """thread threadid topicid discussionid conversationid linkid submissionid storyid
    postid""".split()
_PARENTS = "parent parentid parentcommentid parentpostid replyto replytoid inreplyto".split()
_RATING = re.compile(r"rating|^stars?$|^overall$")
_ANSWERING = re.compile(r"re ?:", re.I)


class Titles:
    """Says which title a row's writer wrote. Give it a file's rows in order."""

    def __init__(
        self, headings: Sequence[str], sample: Sequence[Json], used: Collection[object]
    ) -> None:
        # In a table of reviews, a "parent" is a product's and strangers choose the same titles.
        self._reviews = any(_RATING.search(column_key(heading)) for heading in headings)
        links = () if self._reviews else [h for h in headings if h not in used]
        self._thread = next(iter(known_columns(links, _THREADS)), None)
        self._parent = next(iter(known_columns(links, _PARENTS)), None)
        found = [h for h in known_columns(headings, TITLE_HEADINGS) if h not in used]
        own = [heading for heading in found if _is_sure(heading) or not _repeats(heading, sample)]
        self._column = next(iter(own or found), None)
        self._shared = not own
        self._linked = any(_link(row, self._parent) for row in sample)
        # Whether a thread is known by the id of its opening post.
        self._by_id = False
        self._first: dict[int, int] = {}

    def of(self, fields: Json) -> str:
        title = fields.get(self._column or "")
        return title.strip() if isinstance(title, str) else ""

    def own(self, fields: Json, record: Record) -> str:
        """Empty for a product's title, and for a thread's on any row but its opening post."""
        title = self.of(fields)
        if not title or not self._column or _is_sure(self._column):
            return title
        thread, parent = _link(fields, self._thread), _link(fields, self._parent)
        if record.id_given and thread == record.id:
            self._by_id = True
            return title
        if _ANSWERING.match(title) or parent not in ("", record.id) or (thread and self._by_id):
            return ""
        if self._shared and not self._linked:
            return ""
        # Strangers may choose the same short title, above all for the same product.
        if not thread and (self._reviews or len(title.split()) < (5 if record.subject else 3)):
            return title
        # A copy of the opening post, or a later version of it, keeps the title too.
        post = hash(record.id if record.id_given and thread else record.text)
        return title if self._first.setdefault(hash(thread or title), post) == post else ""


def _link(fields: Json, column: str | None) -> str:
    """Reddit puts the kind of thing before its id, and forums write 0 for none."""
    cell = str(fields.get(column or "") or "").strip()
    return "" if cell.casefold() in ("0", "-1", "none", "null", "nan") else cell.removeprefix("t3_")


def _is_sure(heading: str) -> bool:
    return (key := column_key(heading)).startswith("review") or key == "headline"


def _repeats(heading: str, sample: Sequence[Json]) -> bool:
    """A product's or a thread's title is the same few words on row after row."""
    titles = Counter(
        cell for row in sample if isinstance(cell := row.get(heading), str) and cell.strip()
    )
    # "Great" and "Nice" repeat in reviews too.
    repeated = sum(n for title, n in titles.items() if n > 1 and not title.strip().isalpha())
    return repeated > 0.75 * titles.total()


def with_title(record: Record, title: str) -> Record:
    """Shops make a missing title from the body's first words, which must not count twice."""
    if not record.text.strip():
        return replace(record, text=title, title=title)
    if record.text.lstrip().startswith(title.rstrip(". …")):
        return record
    return replace(record, text=f"{title}\n\n{record.text}", title=title)
