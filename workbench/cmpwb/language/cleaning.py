"""A document's text as it is stored and read."""

import re

_BLOCK = (
    "br|p|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|hr|blockquote|html|body"
    "|aside|article|header|details|summary|figure|figcaption"
)
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|img|sup|sub|small|big|code|pre|video|input|cite|mark|svg|use"
)
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>"
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK}){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}", re.I)
MARKUP = re.compile(
    rf"</?(?:{_BLOCK}|{_INLINE}|script|style|iframe){_ATTRIBUTES}|(?<=&)(?:amp|nbsp|quot|[lg]t);",
    re.I,
)

_BB_VALUE = r"(?:[= ][^\[\]\n]{0,500})?\]"
_BB_BLOCK = re.compile(rf"\[/?(?:h[1-6]|list|olist|\*|hr|table|tr|td|th|center){_BB_VALUE}", re.I)
_BB_INLINE = re.compile(
    r"\[/?(?:[bius]|strike|spoiler|code|noparse)\]|\[img\][^\s\[]*\[/img\]"
    r"|\[/?(?:url|color|size|font)(?:=[^\[\]\n]{0,500})?\]",
    re.I,
)
_QUOTE_TAG = re.compile(rf"\[(/?)quote{_BB_VALUE}|<(/?)blockquote{_ATTRIBUTES}", re.I)
_BOX_TAG = re.compile(rf"<(/?)(aside|div){_ATTRIBUTES}", re.I)
_QUOTING_CLASS = re.compile(r"""class\s*=\s*["'][^"']*(?<![a-z])(?:quote|onebox)""", re.I)
_QUOTED_LINE = re.compile(r" {0,3}>[> ]*+(?:[^\W\d_]|[\"'“*\[(]\w|(?<= )\d|$)")
_LIST_HEADING = re.compile(r"\W*(?:the )?(?:pros?|cons?|likes|dislikes|good|bad)\W*", re.I)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\((?:https?://|/)(?:[^\s()]|\([^\s()]*\)){0,2000}\)")
_EMPHASIS = re.compile(
    r"(?<![\w*\\/])(\*\*|__|\*|_)(?=[*_]?[^\s*_])"
    r"((?:(?!\1).|(?=\*{3}|_{3}).){1,300}+)(?<=\S)\1(?![\w*/])"
)
_STRUCK = re.compile(r"~~(?=\S)[^\n~]{1,300}+(?<=\S)~~ ?|\[(s|strike)\][^\n\[]{1,300}+\[/\1\] ?")
_HEADING = re.compile(r"^#{1,6} +(.*)", re.M)
# A path, such as C:\new, is matched only to be left alone.
_ESCAPE = re.compile(r"\b[A-Za-z]:\\\S*|(?:\\r)?\\n|\\u([0-9a-fA-F]{4})")
_ESCAPED_AGAIN = re.compile(r"&(?:amp;)+", re.I)
# Damage always leaves an entity, or something other than ASCII, quotes, dashes and emoji.
_DAMAGE = re.compile("&#?\\w{1,30};|[^ -~\t\n\xa0–—‘’“”•…\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]")


def clean_text(text: str) -> str:
    """Damage is repaired, and formatting and quoted replies go. The writer's spelling stays.

    >>> clean_text("&gt; R20 wins.\\n\\nIt isnâ€™t **that** good, and 3 < 4.")
    'It isn’t that good, and 3 < 4.'
    """
    if "\\" in text:
        text = _ESCAPE.sub(_unescaped, text)
    if (not text.isascii() or "&" in text or "\r" in text) and _DAMAGE.search(text):
        text = _repaired(text)
    if "<" in text or "[" in text:
        text = _STRUCK.sub("", _without_quote_blocks(_without_boxes(text)))
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", text))
        text = _BB_INLINE.sub("", _BB_BLOCK.sub("\n\n", _LINK.sub(r"\1", text)))
    if "~~" in text:
        text = _STRUCK.sub("", text)
    if "*" in text or "_" in text:
        # Twice, for italics inside bold.
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    if "# " in text:
        text = _HEADING.sub("\\1\n", text)
    if ">" in text:
        text = _without_quoted_lines(text)
    return text.replace("\xa0", " ")


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[1], 16)) if match[1] else "\n" if match[0][0] == "\\" else match[0]


def _repaired(text: str) -> str:
    from ftfy import fix_text

    return fix_text(
        # ftfy would take one pass over the text for each time that it was escaped.
        _ESCAPED_AGAIN.sub("&", text),
        unescape_html=True,
        uncurl_quotes=False,
        fix_character_width=False,
    )


def _without_boxes(text: str) -> str:
    """A forum puts a quote or a link's preview in a box, with its title and its author."""
    own, start, opened, name, depth = [], 0, 0, "", 0
    for tag in _BOX_TAG.finditer(text):
        if depth and tag[2].lower() == name:
            depth += -1 if tag[1] else 1
            if not depth:
                own.append(text[start:opened])
                start = tag.end()
        elif not (depth or tag[1]) and (tag[2].lower() == "aside" or _QUOTING_CLASS.search(tag[0])):
            opened, name, depth = tag.start(), tag[2].lower(), 1
    return "\n\n".join([*own, text[start:]])


def _without_quote_blocks(text: str) -> str:
    """A quote that is never closed stays, since there is no telling where the reply starts."""
    own, depth, start = [], 0, 0
    for tag in _QUOTE_TAG.finditer(text):
        closing = tag[1] or tag[2]
        if not depth:
            own.append(text[start : tag.start()])
        if not depth or (closing and depth == 1):
            start = tag.end()
        depth = max(0, depth - 1) if closing else depth + 1
    if not own:
        return text
    reply = "\n\n".join([*own, text[start:]]).strip()
    return reply if _has_words(reply) else _QUOTE_TAG.sub("\n\n", text)


def _without_quoted_lines(text: str) -> str:
    """With no reply, or under a heading such as "Pros:", a ">" is a bullet."""
    lines, listing, quoted = [], False, False
    for line in text.split("\n"):
        marked = _QUOTED_LINE.match(line)
        if not marked and line.strip():
            listing = len(line) < 40 and _LIST_HEADING.fullmatch(line) is not None
        quoted |= bool(marked and not listing)
        lines.append("" if marked and not listing else line)
    reply = "\n".join(lines).strip()
    return reply if quoted and _has_words(reply) else text


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
