"""A review's title, which is read together with its body."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from cmpwb.formats.exports.header import column_key, known_columns
from cmpwb_store.records import Json, Record

_OWN = ("title", "headline", "summary", "header", "heading")
# Surest first. A bare "title" may be a product's.
TITLE_HEADINGS = (
    *(kind + name for name in _OWN for kind in ("review", "reviews", "comment", "post")),
    *("headline", "summary", "title"),
)


def title_column(
    headings: Sequence[str], sample: Sequence[Json], used: Collection[object]
) -> str | None:
    """A product's or a thread's title is the same few words on row after row."""
    for heading in known_columns(headings, TITLE_HEADINGS):
        titles = Counter(
            cell for row in sample if isinstance(cell := row.get(heading), str) and cell.strip()
        )
        # "Great" and "Nice" repeat in reviews too.
        repeated = sum(n for title, n in titles.items() if n > 1 and not title.strip().isalpha())
        sure = column_key(heading).startswith("review") or column_key(heading) == "headline"
        if heading not in used and (sure or repeated <= 0.75 * titles.total()):
            return heading
    return None


def with_title(record: Record, title: str) -> Record:
    """Shops make a missing title from the body's first words, which must not count twice."""
    if not record.text.strip():
        return replace(record, text=title, title=title)
    if record.text.lstrip().startswith(title.rstrip(". …")):
        return record
    return replace(record, text=f"{title}\n\n{record.text}", title=title)
