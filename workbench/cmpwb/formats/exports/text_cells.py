"""The text in one cell, which may be given as a list of pieces."""

import re
from itertools import pairwise
from typing import Any

from cmpwb.limits import MAX_NESTING

# What a spreadsheet shows in a cell whose formula failed.
_ERROR = re.compile(r"#(?:N/A|(?:VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC|FIELD)!|NAME\?|GETTING_DATA)")
# Where a piece of rich text keeps its words, or the pieces inside it.
_INSIDE = ("text", "plain_text", "content", "children", "elements", "value")


def is_error(cell: str) -> bool:
    return cell[:1] == "#" and _ERROR.fullmatch(cell.rstrip()) is not None


def is_rich(value: dict[str, Any]) -> bool:
    """True of an editor's document: {"type": "doc", "content": [...]}."""
    return "type" in value and isinstance(value.get("content"), list)


def text_of(cell: Any, depth: int = MAX_NESTING) -> str:
    """Empty for a cell that holds no text, such as a number.

    >>> text_of(["It is ", {"type": "bold", "text": "far"}, " lighter.", "Buy it."])
    'It is far lighter.\\n\\nBuy it.'
    """
    if isinstance(cell, str):
        return "" if is_error(cell) else cell
    if isinstance(cell, dict) and depth:
        return next(filter(None, (text_of(cell.get(key), depth - 1) for key in _INSIDE)), "")
    if isinstance(cell, list) and depth:
        return _joined([text for piece in cell if (text := text_of(piece, depth - 1))])
    return ""


def _joined(pieces: list[str]) -> str:
    """Runs of formatting bring their own spaces. Paragraphs and single words do not."""
    runs = any(left[-1].isspace() or right[0].isspace() for left, right in pairwise(pieces))
    words = not any(" " in piece for piece in pieces)
    joined = pieces[:1]
    for left, right in pairwise(pieces):
        if left[-1] in ".!?…" and right[0].isupper():
            gap = "\n\n"
        elif runs or right[0] in ".,;:!?)]’'" or left[-1] in "([":
            gap = ""
        else:
            gap = " " if words or right[0].islower() else "\n\n"
        joined += gap, right
    return "".join(joined)
