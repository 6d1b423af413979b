"""A review's names, claims and moves, as JSON: see docs/labelling.md."""

from typing import Any

from cmpwb.formats.source import RowError
from cmpwb_store.records import Json, LabelledClaim, Labels, Record

# The field of a labelled review that names the product under review.
SUBJECT_FIELD = "product"


def has_labels(data: Json) -> bool:
    """An export's own column called `claims` or `others` is not taken for labels."""
    rows = [data[name] for name in ("claims", "moves") if name in data]
    if any(isinstance(items, list) and any(isinstance(i, list) for i in items) for items in rows):
        return True
    listed = any(isinstance(data.get(name), list) for name in Labels._fields)
    return listed and set(data) <= {"id", "text", SUBJECT_FIELD, *Labels._fields}


def read_labels(data: Json) -> Labels:
    others, claims, moves = (data.get(name) or [] for name in Labels._fields)
    if not _strings(others):
        raise RowError("`others` must be a list of names")
    if not isinstance(claims, list) or not all(
        _strings(claim) and len(claim) == 5 and claim[1] in (">", "=") for claim in claims
    ):
        raise RowError('each of `claims` must be [one, ">" or "=", other, cue, aspect]')
    if not isinstance(moves, list) or not all(_strings(move) and len(move) == 2 for move in moves):
        raise RowError("each of `moves` must be [from, to]")
    return Labels(tuple(others), tuple(map(LabelledClaim._make, claims)), tuple(map(tuple, moves)))


def labels_json(review: Record) -> Json:
    subject = {SUBJECT_FIELD: review.subject} if review.subject else {}
    return {
        "id": review.id,
        **subject,
        "text": review.text,
        **(review.labels or Labels())._asdict(),
    }


def _strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
