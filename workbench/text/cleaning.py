"""A document's text as it is stored and read."""

import html
import re

_BLOCK = "br|p|div|li|ul|ol|tr|td|th|table|tbody|h[1-6]|hr|blockquote|html|body"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|sup|sub|small|big|code|pre|video|input"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>"
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK}){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}", re.I)
# Without its semicolon "&copy" is more likely text, as in "cut&copy".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8}\d?);", re.I)
MARKUP = re.compile(
    rf"</?(?:{_BLOCK}|{_INLINE}|script|style|iframe){_ATTRIBUTES}|(?<=&)(?:amp|nbsp|quot|[lg]t);",
    re.I,
)


def clean_text(text: str) -> str:
    """Formatting tags go and entities are decoded. Anything else in angle brackets is text."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", text))
    return text.replace("\xa0", " ")
