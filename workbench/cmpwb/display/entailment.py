"""The answer of `entails`, in words."""

from collections.abc import Iterator

from rich.text import Text

from cmpwb.display.text import inert
from cmpwb.reasoning.entailment import Entailment, Statement

_HEADLINES = {
    "follows": ("it follows from", "bold green"),
    "contradicted": ("it is contradicted by", "bold red"),
    "open": ("the premises allow both", "bold yellow"),
    "inconsistent": ("the premises contradict each other", "bold yellow"),
    "time_limit": ("the solver found no answer within its time limit", "bold yellow"),
    "not_understood": ("a sentence was not understood", "bold yellow"),
}


def entailment_lines(result: Entailment) -> Iterator[Text]:
    """The answer, the premises that it rests on, and how each was read."""
    words, style = _HEADLINES[result.reason]
    if result.answer != "unknown":
        numbers = ", ".join(str(n + 1) for n in result.used)
        words += (
            f" premise{'s' * (len(result.used) > 1)} {numbers}" if numbers else " its own words"
        )
    yield Text.assemble((result.answer, style), f": {words}")
    for n, premise in enumerate(result.premises):
        if n in result.used or premise.gap or result.reason == "open":
            yield from _statement(f"{n + 1}.", premise)
    yield from _statement("?", result.hypothesis)
    for truth, facts in zip(("True", "False"), result.cases, strict=False):
        yield Text.assemble((f"  {truth} if: ", "dim"), inert("; ".join(facts)))


def _statement(label: str, statement: Statement) -> Iterator[Text]:
    yield Text.assemble((f"  {label:<3}", "dim"), inert(statement.text))
    if statement.logical_form:
        yield Text(inert(f"       {statement.logical_form}"), "yellow")
    if gap := statement.gap:
        yield Text(inert(f'       not understood at "{gap.words}": {gap.why}'), "red")
