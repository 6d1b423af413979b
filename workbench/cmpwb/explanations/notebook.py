"""An explanation as a notebook draws it: the first depth, and the others folded beneath."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from cmpwb.explanations.explanation import MARKS, Explanation
from cmpwb.explanations.wording import bracketed, view_words
from cmpwb_kernels import Tree
from cmpwb_kernels.contribution import Contribution
from cmpwb_store.structure_labels import PLAIN

_SHOWN = 12
_DEEPEST = 40
_LEFT = 'style="text-align:left"'


def explanation_html(explanation: Explanation) -> str:
    explained, text = explanation.fragments, explanation.sentence.text
    parts = [_words(explanation)]
    if explanation.of_pair:
        parts.append(
            _folded("Its sentence, as the pair model sees it", _words(explanation.of_pair))
        )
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
        parts.append(_folded("Structure", _table(structures)))
    views = [(f"{value:+.2f}", view, view_words(view)) for view, value in explained.totals()]
    parts.append(_folded("Views", _table([*views, (f"{explained.bias:+.2f}", "bias")])))
    fragments = "".join(_fragment(explanation, each) for each in explained.contributions[:_SHOWN])
    if rest := explained.contributions[_SHOWN:]:
        fragments += f"<p>{sum(each.value for each in rest):+.3f} from {len(rest):,} more</p>"
    parts.append(_folded("Fragments, in their trees", fragments))
    if explanation.nearest:
        rows = (
            (
                f"{n.similarity:.2f}",
                bracketed(n.sentence, n.pair),
                n.label,
                f"both have: {n.common}",
            )
            for n in explanation.nearest
        )
        parts.append(_folded("Nearest labelled pairs", _table(rows)))
    # The classes keep a notebook from reading two prices in dollars as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _words(explanation: Explanation) -> str:
    lines = [f"Model: <b>{escape(explanation.answer)}</b> ({explanation.sure})"]
    if explanation.label:
        lines.append(
            f"Label: {escape(explanation.label)}" + " ✗ (the model is wrong)" * explanation.wrong
        )
    lines += [f"Why: {escape(explanation.summary)}"] * bool(explanation.summary)
    lines += [f"<small>{escape(note)}</small>" for note in explanation.notes]
    html = (
        f'<p style="line-height:2.4">{"".join(_shaded(explanation))}</p><p>{"<br>".join(lines)}</p>'
    )
    shown = []
    for sign in explanation.signs:
        if reasons := explanation.strongest(sign):
            html += f"<b>{escape(explanation.heading(sign))}</b>"
            html += _table((f"{reason.value:+.2f}", reason.text) for reason in reasons)
            shown += reasons
    return f"{html}<p><small>{explanation.arithmetic(shown)}</small></p>"


def _shaded(explanation: Explanation) -> Iterator[str]:
    done = 0
    for (start, end), side, value, marks in explanation.pieces():
        words = escape(explanation.text[max(done, start) : end])
        words = f"<b>[{words}]</b>" if side else words
        colour = "22,163,74" if marks > 0 else "220,38,38"
        under = "+" * marks + "−" * -marks
        yield escape(explanation.text[done:start])
        style = f"ruby-position:under;background:rgba({colour},{0.55 * abs(marks) / MARKS:.2f})"
        yield f'<ruby title="{value:+.3f}" style="{style}">{words}<rt>{under}</rt></ruby>'
        done = max(done, end)
    yield escape(explanation.text[done:])


def _fragment(explanation: Explanation, each: Contribution) -> str:
    fragments = explanation.fragments
    tree: Tree = fragments.trees[each.part].tree
    levels: list[int] = []
    lines = []
    for node, (label, parent) in enumerate(zip(tree.labels, tree.parents, strict=True)):
        levels.append(levels[parent] + 1 if parent >= 0 else 0)
        words = "* " * (node in each.skipped) + escape(label)
        words = f"<mark>{words}</mark> ◀" if node in each.nodes else words
        lines.append("  " * min(levels[node], _DEEPEST) + words)
    title = f"{each.value:+.3f}  {fragments.views[each.part]}  {fragments.name(each)}"
    return _folded(title, "<pre>{}</pre>".format("\n".join(lines)))


def _folded(title: str, html: str) -> str:
    inside = f'<div style="margin-left:1.5em">{html}</div>'
    return f"<details><summary>{escape(title)}</summary>{inside}</details>"


def _table(rows: Iterable[Sequence[str]]) -> str:
    cells = ("".join(f"<td {_LEFT}>{escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in cells))
