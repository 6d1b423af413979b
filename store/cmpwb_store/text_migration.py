"""Format 1 kept only a document's sentences. This puts its text together again."""

from collections.abc import Iterable


def rebuilt_text(sentences: Iterable[tuple[int | None, str]]) -> str:
    """Each sentence goes back to its offset. What stood between them becomes white space."""
    parts: list[str] = []
    length = 0
    for start, sentence in sentences:
        gap = (start or 0) - length
        # With no closing punctuation, only a line break can have ended the sentence before.
        broken = bool(parts) and parts[-1].rstrip("\"'”’)]")[-1:] not in tuple(".!?…")
        parts += [("\n" * min(gap, 2) if broken else "").ljust(gap), sentence]
        length += max(gap, 0) + len(sentence)
    return "".join(parts)
