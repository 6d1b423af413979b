"""The HTML that an explanation draws itself with in a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from cmpwb.explanations.parts import MARKS, Fragments, Neighbour, Piece
from cmpwb.explanations.wording import bracketed, view_words
from cmpwb_kernels import Tree
from cmpwb_kernels.contribution import Contribution
from cmpwb_store.structure_labels import PLAIN

_SHOWN = 12
_DEEPEST = 40
_LEFT = 'style="text-align:left"'


def folds_html(explained: Fragments, text: str, near: Sequence[Neighbour]) -> str:
    parts = []
    structures = [
        (
            f'{"negated " * s.negated}{s.type} "{s.predicate.of(text)}"',
            *(f"{r.role}: {span.of(text)}" for r in s.roles if (span := r.phrase or r.head)),
            s.logical_form or "",
        )
        for s in explained.structures
        if s.type not in PLAIN
    ]
    if structures:
        parts.append(folded("Structure", table(structures)))
    views = [(f"{value:+.2f}", view, view_words(view)) for view, value in explained.totals()]
    parts.append(folded("Views", table([*views, (f"{explained.bias:+.2f}", "bias")])))
    fragments = "".join(_fragment(explained, each) for each in explained.contributions[:_SHOWN])
    if rest := explained.contributions[_SHOWN:]:
        fragments += f"<p>{sum(each.value for each in rest):+.3f} from {len(rest):,} more</p>"
    parts.append(folded("Fragments, in their trees", fragments))
    if near:
        rows = (
            (
                f"{n.similarity:.2f}",
                bracketed(n.sentence, n.pair),
                n.label,
                f"both have: {n.common}",
            )
            for n in near
        )
        parts.append(folded("Nearest labelled pairs", table(rows)))
    return "".join(parts)


def shaded(text: str, pieces: Iterable[Piece]) -> Iterator[str]:
    done = 0
    for (start, end), side, value, marks in pieces:
        words = escape(text[max(done, start) : end])
        words = f"<b>[{words}]</b>" if side else words
        colour = "22,163,74" if marks > 0 else "220,38,38"
        under = "+" * marks + "−" * -marks
        yield escape(text[done:start])
        style = f"ruby-position:under;background:rgba({colour},{0.55 * abs(marks) / MARKS:.2f})"
        yield f'<ruby title="{value:+.3f}" style="{style}">{words}<rt>{under}</rt></ruby>'
        done = max(done, end)
    yield escape(text[done:])


def _fragment(fragments: Fragments, each: Contribution) -> str:
    tree: Tree = fragments.trees[each.part].tree
    levels: list[int] = []
    lines = []
    for node, (label, parent) in enumerate(zip(tree.labels, tree.parents, strict=True)):
        levels.append(levels[parent] + 1 if parent >= 0 else 0)
        words = "* " * (node in each.skipped) + escape(label)
        words = f"<mark>{words}</mark> ◀" if node in each.nodes else words
        lines.append("  " * min(levels[node], _DEEPEST) + words)
    title = f"{each.value:+.3f}  {fragments.views[each.part]}  {fragments.name(each)}"
    return folded(title, "<pre>{}</pre>".format("\n".join(lines)))


def folded(title: str, html: str) -> str:
    inside = f'<div style="margin-left:1.5em">{html}</div>'
    return f"<details><summary>{escape(title)}</summary>{inside}</details>"


def table(rows: Iterable[Sequence[str]]) -> str:
    cells = ("".join(f"<td {_LEFT}>{escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in cells))
