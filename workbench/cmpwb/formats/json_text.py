"""One JSON value or Python literal, decoded the same way whichever file it came from."""

import ast
import datetime
import json
import math
import re
import warnings
from contextlib import suppress
from decimal import Decimal
from typing import Any

from cmpwb.formats.source import Rejected, RowError
from cmpwb.limits import MAX_FIELD_CHARS, MAX_LINE_CHARS, MAX_NESTING

Value = tuple[int, Any] | Rejected

PYTHON_OPENING = r"\s*+\[?\s*+\{\s*+u?'[^']*+'\s*+:"
# Exports that cut a review short can leave half an emoji, which is no character.
_HALF_EMOJI = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.I)


def plain_number(given: str | Decimal) -> int | float | None:
    """pandas writes whole numbers as 4.0, and empty cells as NaN."""
    number = float(given)
    if number.is_integer() and abs(number) < 2**53:
        return int(number)
    return number if math.isfinite(number) else None


_DECODER = json.JSONDecoder(parse_float=plain_number, parse_constant=plain_number, strict=False)


def whole_characters(text: str) -> str:
    return _HALF_EMOJI.sub(lambda match: match[1] or r"\ufffd", text) if "\\u" in text else text


def decode_json(text: str) -> Any:
    try:
        return _DECODER.decode(whole_characters(text))
    except json.JSONDecodeError as error:
        raise RowError(f"broken JSON at column {error.pos + 1}: {error.msg}") from None
    except RecursionError:
        raise RowError(f"it is nested past the limit of {MAX_NESTING} levels") from None
    except ValueError:
        raise RowError("it has a number thousands of digits long") from None


def decode_literal(text: str) -> Any:
    """What Python prints for a dictionary. It is only parsed, never run."""
    if len(text) > MAX_FIELD_CHARS:
        raise RowError(f"a Python literal is past the limit of {MAX_FIELD_CHARS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text.strip())
    except UnicodeError:
        raise RowError("it has bytes that are not in the file's encoding") from None
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        raise RowError("it is no whole Python literal of plain text, numbers and lists") from None
    return as_json(value)


def as_json(value: Any) -> Any:
    """A Python value as if it had been saved as JSON and read back."""
    try:
        text = json.dumps(value, default=_plain)
    except (RecursionError, TypeError, ValueError) as error:
        raise RowError(f"it holds what JSON cannot ({error})") from None
    if len(text) > MAX_LINE_CHARS:
        raise RowError(f"it is past the limit of {MAX_LINE_CHARS:,} characters")
    return decode_json(text)


def _plain(value: Any) -> object:
    if isinstance(value, bytes):
        # Older writers store text as bytes. Other bytes, such as a picture's, are no column.
        with suppress(UnicodeError):
            return value.decode()
        return None
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        value = value.date()
    if isinstance(value, set):
        return sorted(value, key=str)
    if isinstance(value, Decimal):
        if value.is_finite() and value == value.to_integral_value():
            return int(value)
        return float(value) if Decimal(str(float(value))) == value else str(value)
    # NumPy's values. A short float means the digits that it prints.
    if hasattr(value, "dtype"):
        if value.ndim:
            return list(value)
        return float(str(value)) if value.dtype.kind == "f" else value.tolist()
    return str(value)
