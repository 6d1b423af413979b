"""Predictions and structures in words."""

from collections.abc import Iterator

from rich.text import Text

from cmpwb.display.text import inert, marked
from cmpwb_store.records import Analysis, Pair, Prediction, Sentence, Structure
from cmpwb_store.structure_labels import PLAIN

MENTION = "bold underline cyan"


def sentence_text(sentence: Sentence, pair: Pair | None = None) -> Text:
    """The sentence with the pair's mentions, or all of them, marked."""
    mentions = sentence.mentions or ()
    chosen = [mentions[i] for i in pair[:2]] if pair and mentions else mentions
    return marked(sentence.text, (mention.span for mention in chosen), MENTION)


def verdict(sentence: Sentence, pair: Pair, answer: Prediction | Pair) -> str:
    """ "X2 beats Z5 on sharpness", for a prediction or for the pair's own label."""
    if not sentence.mentions:
        category = answer.category if isinstance(answer, Prediction) else sentence.category
        return inert(f"class {category or ('+1' if answer.label else '-1')}")
    a, b = (sentence.mentions[i].name(sentence.text) for i in pair[:2])
    if answer.category:
        return inert(f"{a} → {b}: {answer.category}")
    if not answer.label:
        return inert(f"{a} and {b} are not compared")
    on = f" on {answer.aspect}" if answer.aspect else ""
    words = f' ("{answer.opinion}")' if answer.opinion else ""
    if answer.winner is None:
        return inert(f"{a} and {b} are compared{on}, no winner{words}")
    return inert(
        f"{a} beats {b}{on}{words}" if answer.winner == "a" else f"{b} beats {a}{on}{words}"
    )


def structure_text(text: str, structure: Structure) -> Text:
    kind = f"negated {structure.type}" if structure.negated else structure.type
    line = Text.assemble((kind, "magenta"), inert(f' "{structure.predicate.of(text)}"'))
    for role in structure.roles:
        span = role.phrase or role.head
        line.append(f"  {role.role}: ", "dim").append(inert(span.of(text)) if span else "(unsaid)")
    return line


def finding_lines(sentence: Sentence, analysis: Analysis, *, everything: bool) -> Iterator[Text]:
    """Without `everything`, plain positives and negatives are left out."""
    for pair, prediction in zip(sentence.all_pairs(), analysis.predictions, strict=False):
        numbers = f"  p={prediction.probability:.2f} score={prediction.score:+.2f}"
        name = f"  pair {sentence.pair_id(pair)}" if sentence.number else ""
        words = verdict(sentence, pair, prediction)
        style = "bold green" if prediction.label else "bold" if prediction.category else ""
        yield Text.assemble(
            "  ✓ " if prediction.label else "  · ", (words, style), (numbers + name, "dim")
        )
    for structure in analysis.structures:
        if everything or structure.type not in PLAIN:
            yield Text("  ") + structure_text(sentence.text, structure)
            if structure.logical_form:
                yield Text(f"    {inert(structure.logical_form)}", "yellow")
