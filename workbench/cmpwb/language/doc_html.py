"""A document as a notebook draws it: the text with its sides and cues marked, then its claims."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from cmpwb_store.claims import Claim

_SIDE = "background:#2563a833;border-radius:3px"
_CUE = "border-bottom:2px solid #c2570c"


def doc_html(text: str, subject: str | None, claims: Sequence[Claim]) -> str:
    marks = {span: _CUE for claim in claims if (span := claim.cue_span)}
    marks |= {side.span: _SIDE for c in claims for side in (c.first, c.second) if side.span}
    edges = sorted({0, len(text), *(edge for span in marks for edge in span)})
    pieces = []
    for start, end in pairwise(edges):
        styles = sorted({style for span, style in marks.items() if span.start <= start < span.end})
        words = escape(text[start:end])
        pieces.append(f'<span style="{";".join(styles)}">{words}</span>' if styles else words)
    about = f"<small>About {escape(subject)}</small>" if subject else ""
    items = (f"<li>{escape(str(c))} <small>{c.probability:.0%}</small></li>" for c in claims)
    # The classes keep a notebook from reading two prices in dollars as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{about}'
        f'<p style="white-space:pre-wrap">{"".join(pieces)}</p>'
        f"<ul>{''.join(items) or '<li>No claim.</li>'}</ul></div>"
    )
