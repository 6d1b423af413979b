"""The rows that a survey tool puts under its header: each question's wording, and its code."""

import re
from collections.abc import Sequence

from cmpwb.formats.exports.header import Row
from cmpwb_store.columns import column_key

# Qualtrics' third row, and SurveyMonkey's second.
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_OPEN_ENDED = "openendedresponse"
_QUESTION_CODE = re.compile(r"(?:Q|QID|V)\d+(?:[._]\w+)*", re.I)
_VALUE = re.compile(r"\W{0,2}\d[\d\W]*(?:T[\d\W]+Z?|[AP]M)?|true|false", re.I)
_MISSING = frozenset(("", "na", "nan", "none", "null", "unknown"))


def marked_header(rows: Sequence[Row]) -> int | None:
    """Where the header starts, if a survey tool has left its mark in the rows under it."""
    for position, row in enumerate(rows[1:], 1):
        if _has_import_ids(row):
            return max(position - 2, 0)
        if _is_marked(row):
            return position - 1
    return None


def further_headers(header: Row, rows: Sequence[Row]) -> list[Row]:
    """Those of the first two rows that go on with the header."""
    if len(rows) > 1 and _has_import_ids(rows[1]):
        return list(rows[:2])
    found = []
    for position, row in enumerate(rows[:2]):
        below = [r for r in rows[position + 1 :] if r.cells not in (header.cells, row.cells)]
        if not (_is_marked(row) or _reads_as_header(header, row, below)):
            break
        found.append(row)
    return found


def _has_import_ids(row: Row) -> bool:
    return any(map(_IMPORT_ID.match, row.cells))


def _is_marked(row: Row) -> bool:
    return _has_import_ids(row) or _OPEN_ENDED in map(column_key, row.cells)


def _reads_as_header(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """It has no number or date where the answers have them, and two signs of being a header."""
    signs = 0
    under_blank = False
    for column, (heading, cell) in enumerate(zip(header.cells, row.cells, strict=False)):
        cell, key = cell.strip(), column_key(cell)
        cells = (other.cells[column].strip() for other in below if column < len(other.cells))
        answers = [answer for answer in cells if answer]
        if answers and 2 * sum(bool(_VALUE.fullmatch(a)) for a in answers) > len(answers):
            if any(map(str.isdigit, cell[:3])) or _VALUE.fullmatch(cell):
                return False
            # A first review may lack its date and its stars, but hardly its first cell.
            signs += key not in _MISSING or (column == 0 and len(answers) == len(below))
        if key and cell not in answers:
            signs += key == column_key(heading)
            signs += bool(_QUESTION_CODE.fullmatch(heading.strip())) and cell.endswith("?")
        under_blank |= bool(key) and not heading.strip()
    return signs + under_blank >= 2
