"""An explanation as terminal text, for `explain` and for the Why page."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rich.console import Console
from rich.text import Text

from cmpwb.display.findings import MENTION, structure_text
from cmpwb.display.text import bar, inert
from cmpwb.display.trees import LIT
from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.parts import Fragments, Neighbour, Reason
from cmpwb.explanations.wording import bracketed, side_spans, view_words
from cmpwb_kernels.contribution import Contribution
from cmpwb_store.records import Span
from cmpwb_store.structure_labels import PLAIN

# Both colours are given, so that the words can be read on any background.
_SHADES = {
    -3: "#000000 on #ff8787",
    -2: "#000000 on #ffafaf",
    -1: "#000000 on #ffd7d7",
    0: "",
    1: "#000000 on #d7ffd7",
    2: "#000000 on #afffaf",
    3: "#000000 on #5fd75f",
}
_MEASURE = Console(quiet=True)
_CHUNK = re.compile(r"\S+")


def signed(value: float, digits: int = 2) -> Text:
    return Text(f"{value:+.{digits}f}", "green" if value > 0 else "red" if value < 0 else "")


def signed_bar(value: float, largest: float, width: int) -> Text:
    """To the left of the axis for a negative value, and to the right for a positive one."""
    halves = round(2 * width * min(1, -value / largest)) if value < 0 < largest else 0
    left = "▐" * (halves % 2) + "█" * (halves // 2)
    right = bar(value, largest, width) if value > 0 else ""
    return Text.assemble((left.rjust(width), "red"), ("│", "dim"), (right.ljust(width), "green"))


def shaded_lines(explanation: Explanation, width: int, lit: Iterable[Span] = ()) -> list[Text]:
    """The wrapped text, with the two sides in brackets and + or - under each word that counts."""
    plain = Text(inert(explanation.text))
    marks: dict[int, int] = {}
    for piece in explanation.pieces():
        plain.stylize(_SHADES[piece.marks] or MENTION * piece.side, *piece.span)
        marks[piece.span.start] = marks.get(piece.span.start) or piece.marks
    for span in lit:
        plain.stylize(LIT, *span)
    opens, closes = ({span[edge] for span in explanation.sides} for edge in (0, 1))
    edges = sorted({*marks, *opens, *closes})
    lines = [(Text(), Text())]
    for chunk in _CHUNK.finditer(plain.plain):
        start, end = chunk.span()
        cuts = [start, *(edge for edge in edges if start < edge < end), end]
        words, under = Text(), Text()
        for left, right in pairwise(cuts):
            words.append("[" * (left in opens), "cyan")
            if count := marks.get(left, 0):
                _level(words, under)
                under.append("+" * count, "green").append("-" * -count, "red")
            words.append_text(plain[left:right]).append("]" * (right in closes), "cyan")
        _level(words, under)
        if lines[-1][0] and lines[-1][0].cell_len + words.cell_len > width:
            lines.append((Text(), Text()))
        for line, part in zip(lines[-1], (words, under), strict=True):
            line.append_text(part).append(" ")
    for line in (line for both in lines for line in both):
        line.rstrip()
    return [line for both in lines for line in both if line]


def _level(one: Text, other: Text) -> None:
    width = max(one.cell_len, other.cell_len)
    for each in (one, other):
        each.append(" " * (width - each.cell_len))


def legend(explanation: Explanation) -> str:
    return inert(f"+ speaks for {explanation.toward}, - against")


def answer_lines(explanation: Explanation) -> Iterator[Text]:
    yield Text.assemble(
        ("Model: ", "dim"), (inert(explanation.answer), "bold"), f" ({explanation.sure})"
    )
    if explanation.label:
        wrong = " ✗ (the model is wrong)" * explanation.wrong
        yield Text.assemble(("Label: ", "dim"), inert(explanation.label), (wrong, "bold red"))
    if explanation.summary:
        yield Text.assemble(("Why:   ", "dim"), inert(explanation.summary))


def note_lines(explanation: Explanation) -> Iterator[Text]:
    return (Text(" " * 7 + inert(note), "dim") for note in explanation.notes)


def hanging(line: Text, width: int, indent: int = 7) -> list[Text]:
    """Wrapped, with every line but the first indented."""
    first, *rest = line[indent:].wrap(_MEASURE, max(10, width - indent), overflow="fold") or [
        Text()
    ]
    lines = [line[:indent] + first, *(Text(" " * indent) + each for each in rest)]
    for each in lines:
        each.rstrip()
    return lines


def reason_line(reason: Reason) -> Text:
    return Text.assemble("  ", signed(reason.value), "  ", inert(reason.text))


def reason_rows(explanation: Explanation) -> Iterator[tuple[Text, Reason | None]]:
    """The strongest reasons on each side, the winning side first, and how they make the score."""
    shown = []
    for sign in explanation.signs:
        if reasons := explanation.strongest(sign):
            yield Text(inert(explanation.heading(sign)), "bold"), None
            yield from ((reason_line(reason), reason) for reason in reasons)
            shown += reasons
    yield Text(explanation.arithmetic(shown), "dim"), None


def view_line(explained: Fragments, view: str, value: float, width: int) -> Text:
    totals = explained.totals()
    column = max(len(name) for name, _ in totals)
    return Text.assemble(
        signed(value),
        " ",
        signed_bar(value, abs(totals[0][1]), max(3, width // 20)),
        (inert(f" {view:<{column}}  "), "bold"),
        view_words(view),
    )


def sum_words(explained: Fragments) -> str:
    values = [each.value for each in explained.contributions]
    pro, con = (math.fsum(v for v in values if sign * v > 0) for sign in (1, -1))
    return f"{pro:+.2f} {con:+.2f}, bias {explained.bias:+.2f} = {explained.prediction.score:+.2f}"


def fragment_line(explained: Fragments, each: Contribution, largest: float, width: int) -> Text:
    column = max(map(len, explained.views))
    return Text.assemble(
        signed(each.value, 3),
        " ",
        signed_bar(each.value, largest, width // 16) + " " if width >= 64 else "",
        (inert(f"{explained.views[each.part]:<{column}} "), "dim"),
        inert(explained.name(each)),
    )


def structure_lines(explanation: Explanation) -> Iterator[Text]:
    for structure in explanation.fragments.structures:
        if structure.type not in PLAIN:
            yield structure_text(explanation.sentence.text, structure)
            if structure.logical_form:
                yield Text(f"  {inert(structure.logical_form)}", "yellow")


def neighbour_lines(near: Neighbour, *, lead: int | None = None) -> Sequence[Text]:
    """Its sentence, then its label and what it shares. `lead` cuts what precedes its mentions."""
    text = bracketed(near.sentence, near.pair)
    first = min((span.start for span in side_spans(near.sentence, near.pair)), default=0)
    if lead and first > 2 * lead:
        text = "…" + text[first - lead :]
    shares = f"; both have: {near.common}" if near.common else ""
    return (
        Text.assemble(f"{near.similarity:.2f}  ", inert(text)),
        Text.assemble("      label: ", (inert(near.label), "bold"), inert(shares)),
    )
