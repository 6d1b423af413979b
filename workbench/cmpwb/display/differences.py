"""Two models' differences as terminal text, for `evaluate --against` and for its page.

It draws what `differences_json` gives. `names` are the two models'.
"""

from collections.abc import Iterator, Sequence

from rich.text import Text

from cmpwb.display.text import inert
from cmpwb_store.records import Json

STYLES = ("bold magenta", "bold yellow")
_SIGNIFICANT = 0.05


def model_name(names: Sequence[str], side: int) -> Text:
    return Text.assemble((inert(names[side]), STYLES[side]))


def _chance(p: float) -> str:
    figure = "p<0.001" if p < 0.001 else f"p={p:.3f}"
    return f"({figure}: {'hardly' if p < _SIGNIFICANT else 'may be'} chance)"


def verdict_lines(found: Json, names: Sequence[str]) -> Iterator[Text]:
    first, second = (model_name(names, side) for side in (0, 1))
    count, scored, tested = found["count"], found["scored"], found["significance"]
    share = f" ({count / scored:.0%})" if count else ""
    yield Text.assemble(first, " and ", second, f" differ on {count:,} of {scored:,} pairs{share}.")
    if count and tested and tested["differing"]:
        ours, theirs = tested["right"]
        yield Text.assemble(
            *(f"Of {tested['differing']:,} labelled, ", first, f" is right on {ours:,}, "),
            *(second, f" on {theirs:,} {_chance(tested['right_p'])}."),
        )
    elif count:
        yield Text("None of those has a label, so which is right is not known.")
    # Labels given only where the two differ say nothing of either's F1.
    if tested and tested["labelled"] > tested["differing"]:
        ours, theirs = tested["f1"]
        yield Text(
            f"F1 on all {tested['labelled']:,} labelled is {ours:.3f} against {theirs:.3f} "
            f"{_chance(tested['f1_p'])}."
        )


def group_lines(found: Json, names: Sequence[str]) -> Iterator[Text]:
    """Each kind of difference, with who is right, and under it what its pairs have in common."""
    labels, whole = {each["id"]: each["label"] for each in found["pairs"]}, 1
    for group in found["groups"]:
        answers, count = group["answers"], len(group["ids"])
        if group["trait"]:
            shares = f"  {count / whole:.0%} of these, {group['usual']:.0%} where they agree"
            yield Text.assemble(f"{count:>5,}   {inert(group['trait'])}", (shares, "dim"))
            continue
        whole = count
        if "compared" in answers:
            side = answers.index("compared")
            said = Text.assemble("Only ", model_name(names, side), " says compared")
        else:
            side = 0
            parts = (model_name(names, n) + f" says {inert(answers[n])}" for n in (0, 1))
            said = Text(", ").join(parts)
        known = [labels[name] == answers[side] for name in group["ids"] if labels[name]]
        who = "it" if "compared" in answers else "the first"
        right = f"  {who} is right on {sum(known):,} of {len(known):,} labelled" * bool(known)
        yield Text.assemble((f"{count:>5,} ", "bold"), said, (right, "dim"))


def answer_cells(each: Json) -> list[Text]:
    """The label, and each model's answer and score, with ✗ if it is wrong."""

    def word(answer: str) -> Text:
        short = {"compared": "yes", "not compared": "no"}.get(answer, answer)
        return Text(inert(short), "green" * (answer == "compared"))

    label = each["label"]
    return [
        word(label) if label else Text("·", "dim"),
        *(
            Text.assemble(
                (f"{score:+.2f} ", "dim"),
                word(answer),
                (" ✗" * (label not in (None, answer)), "red"),
            )
            for answer, score in zip(each["answers"], each["scores"], strict=True)
        ),
    ]
