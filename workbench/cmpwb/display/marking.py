"""Pairs and structures as Rich text, for the pages and for the commands that mirror them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from cmpwb.display.findings import sentence_text, structure_text, verdict
from cmpwb.display.text import bar, inert
from cmpwb.display.trees import LIT
from cmpwb_store.browse import Row
from cmpwb_store.records import Pair, Prediction, Sentence, Span, Structure

if TYPE_CHECKING:
    from cmpwb.structures.inspection import Inspection

ROW_HEADER = "label  model    score  sentence"
ROLE_STYLES = {"figure": "cyan", "ground": "yellow", "scale": "green"}
OTHER_ROLE = "blue"
# A row shows this much of a long sentence: a little before its first mention, and a line after.
_LEAD, _LINE = 30, 300


def lit_sentence(sentence: Sentence, pair: Pair | None, lit: Iterable[Span | None] = ()) -> Text:
    text = sentence_text(sentence, pair)
    for span in filter(None, lit):
        text.stylize(LIT, *span)
    return text


def _answer(answer: Pair | Prediction | None, category: str | None) -> Text:
    if category:
        return Text(inert(category))
    if answer is None or answer.label is None:
        return Text("·", "dim")
    if not answer.label:
        return Text("no", "dim")
    return Text({"a": "a>b", "b": "b>a", None: "yes"}[answer.winner], "green")


def row_cells(row: Row) -> tuple[Text, Text, Text]:
    """The label, with ✎ if it is the user's; the prediction, with ✗ if wrong; and the score."""
    prediction = row.prediction
    if row.pair is None:
        return Text(), Text(), Text()
    return (
        _answer(row.pair, row.pair.category or row.sentence.category)
        + Text(" ✎" * row.corrected, "yellow"),
        _answer(prediction, prediction and prediction.category) + Text(" ✗" * row.wrong, "red"),
        Text(f"{prediction.score:+.2f}" if prediction else ""),
    )


def excerpt(
    sentence: Sentence, pair: Pair | None, lit: Sequence[Span] = (), room: int = _LINE
) -> Text:
    """It starts near the first `lit` word if that would not otherwise be within `room` columns."""
    text = lit_sentence(sentence, pair, lit)
    first = min((span.start for span in text.spans), default=0)
    start = sentence.text.find(" ", first - _LEAD, first) + 1 if first > 2 * _LEAD else 0
    if lit and lit[0].start > _LEAD and lit[0].end - start > room:
        start = sentence.text.find(" ", lit[0].start - _LEAD, lit[0].start) + 1
    return Text("…" * bool(start), "") + text[start : start + _LINE]


def row_line(row: Row, lit: Sequence[Span] = (), width: int = _LINE) -> Text:
    label, predicted, score = row_cells(row)
    for cell in (label, predicted):
        cell.truncate(6, overflow="ellipsis", pad=True)
    score.align("right", 7)
    cells = Text.assemble(label, " ", predicted, " ", score, "  ")
    return cells + excerpt(row.sentence, row.pair, lit, width - cells.cell_len)


def judgement(sentence: Sentence, pair: Pair | None, prediction: Prediction | None) -> Text:
    """What the model says of a pair, and its label if it has one."""
    lines = []
    if pair and prediction:
        words = Text(
            verdict(sentence, pair, prediction), "bold green" if prediction.label else "bold"
        )
        numbers = f"  p={prediction.probability:.2f} score={prediction.score:+.2f}"
        lines.append(Text.assemble(("model  ", "dim"), words, (numbers, "dim")))
    if pair and (pair.label is not None or pair.category or sentence.category):
        lines.append(Text.assemble(("label  ", "dim"), verdict(sentence, pair, pair)))
    return Text("\n").join(lines)


def headline(
    sentence: Sentence,
    pair: Pair | None,
    prediction: Prediction | None,
    lit: Iterable[Span | None] = (),
) -> Text:
    parts = (lit_sentence(sentence, pair, lit), judgement(sentence, pair, prediction))
    return Text("\n").join(filter(None, parts))


def sides(sentence: Sentence, pair: Pair | None) -> str:
    """Which mention is a, and which is b."""
    if pair is None or not sentence.mentions:
        return ""
    a, b = (sentence.mentions[i] for i in pair[:2])
    names = (m.name(sentence.text) + " (unsaid)" * (m.span is None) for m in (a, b))
    return "a: {}   b: {}".format(*names)


def marked_structure(text: str, structure: Structure, lit: Span | None = None) -> Text:
    """The sentence with each phrase in brackets, named by its role, and the predicate by type."""
    marks = [(structure.predicate, structure.type, "bold magenta")]
    for role in structure.roles:
        style = ROLE_STYLES.get(role.role, OTHER_ROLE)
        spans = (role.phrase or role.head, *role.conjuncts)
        marks += [(span, role.role, style) for span in spans if span]
    plain = Text(inert(text))
    inserts = []
    for rank, (span, name, style) in enumerate(sorted(marks, key=lambda m: m[0].start - m[0].end)):
        plain.stylize(style, *span)
        # At one offset, brackets close before others open, and wider ones stay outside.
        inserts.append((span.start, 1, rank, Text("[", style)))
        inserts.append((span.end, 0, -rank, Text.assemble("]", (name, "dim italic"), style=style)))
    if lit:
        plain.stylize(LIT, *lit)
    result, done = Text(), 0
    for offset, _, _, insert in sorted(inserts, key=lambda each: each[:3]):
        result.append_text(plain[done:offset]).append_text(insert)
        done = offset
    return result.append_text(plain[done:])


def _likeliest(probabilities: dict[str, float], count: int) -> str:
    top = list(probabilities.items())[:count]
    return ", ".join(
        f"{name} {p:.2f}" for rank, (name, p) in enumerate(top) if p >= 0.01 or not rank
    )


def candidate_lines(inspection: "Inspection") -> Iterator[Text]:
    """Each word's role and the scorers' probabilities. ! marks one that the decoder overruled."""
    width = min(16, max(Text(c.text).cell_len for c in inspection.candidates))
    for candidate in sorted(inspection.candidates, key=lambda c: (not c.role, c.roles["none"])):
        role = candidate.role or "none"
        word = Text(inert(candidate.text), "bold" if candidate.role else "")
        word.truncate(width, overflow="ellipsis", pad=True)
        style = ROLE_STYLES.get(role, OTHER_ROLE) if candidate.role else "dim"
        yield Text.assemble(
            word,
            ("!" if role != next(iter(candidate.roles)) else " ", "bold red"),
            (f" {role:<11} {bar(candidate.roles[role] * bool(candidate.role), 1, 5):<5} ", style),
            _likeliest(candidate.roles, 3),
            (f"  as {_likeliest(candidate.arguments, 2)}" if candidate.role else "", "dim"),
        )


def decision_lines(text: str, inspection: "Inspection") -> Iterator[Text]:
    yield Text.assemble(("Type  ", "bold"), _likeliest(inspection.types, 3))
    for constraint in inspection.overruled:
        yield Text.assemble(("Overruled  ", "bold red"), inert(constraint))
    if not inspection.overruled:
        yield Text.assemble(("Constraints  ", "bold"), "none changed the answer")
    if inspection.runner_up:
        yield Text.assemble(
            ("Runner-up  ", "bold"),
            structure_text(text, inspection.runner_up),
            (f"  ({inspection.margin:.2f} lower in log-probability)", "dim"),
        )
