"""A model's fragments and a search by tree as terminal text, for the commands and the pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from cmpwb.display.text import inert
from cmpwb.display.trees import draw_tree
from cmpwb_kernels import Tree

if TYPE_CHECKING:
    from cmpwb.explanations.learned import Learned, Lessons, Order
    from cmpwb.explanations.search import TreeSearch
    from cmpwb_store.sifting import Shares


def headings(lessons: Lessons, order: Order) -> list[str]:
    """Only a labelled corpus has errors to count, and they go with its own counts."""
    inside = "in class" if any(each.about for each in lessons.fragments) else "compared"
    errors = ["misled"] * (order != "training" and lessons.labelled > 0)
    return ["weight" if order == "weight" else "adds", inside, "other", *errors]


def number_cells(each: Learned, order: Order) -> list[Text]:
    """One for each of the `headings` that there can be."""
    counts = each.counts(order)
    value = counts.push if counts and order != "weight" else each.weight
    return [
        Text(f"{value:+.3f}", "green" if value > 0 else "red"),
        Text(f"{counts.inside:,}" if counts else ""),
        Text(f"{counts.outside:,}" if counts else ""),
        Text(f"{each.misled:,}" if each.misled else "", "red"),
    ]


def pattern_words(each: Learned) -> Text:
    return Text.assemble(
        (inert(f"{each.about}: ") if each.about else "", "bold"), inert(each.spelled.words)
    )


def draw_fragment(each: Learned) -> list[Text]:
    tree = Tree.parse(each.text)
    labels = ["(skipped)" if label == "*" else label for label in tree.labels]
    skipped = {node for node, label in enumerate(tree.labels) if label == "*"}
    return list(draw_tree(Tree(tuple(labels), tree.parents), skipped=skipped).split())


def direction(each: Learned) -> str:
    return ("For " if each.weight > 0 else "Against ") + (each.about or "a comparison")


def account(each: Learned) -> Text:
    """The fragment in words, above what its pairs are in training and in the corpus."""
    text = Text(inert(each.spelled.words), "")
    text.stylize("bold")
    for where, counts in (("In training", each.trained), ("Here", each.here)):
        if counts:
            total = counts.inside + counts.outside
            share = f", {counts.inside / total:.0%} {each.about or 'compared'}" if total else ""
            text.append(f"\n{where}: ", "dim").append(inert(_pairs(total) + share))
    return text.append(f"; {each.misled:,} misled" * bool(each.misled), "red")


def basis(lessons: Lessons, order: Order, corpus: str) -> str:
    """What a list is ranked by."""
    here = f"{_pairs(lessons.counted)} of {corpus}"
    if unlabelled := lessons.counted - lessons.labelled:
        here += f" ({unlabelled:,} unlabelled, taken as predicted)"
    if not lessons.trained and not lessons.counted:
        return "Single words by raw weight: this file has no counts"
    return {
        "training": f"By effect on {lessons.trained:,} training pairs",
        "corpus": f"By effect on {here}",
        "misleading": f"By the errors that it pushed in {here}",
        "weight": "By raw weight",
    }[order]


def search_words(search: TreeSearch, count: int, shares: Shares | None) -> str:
    """How many pairs are listed, what share of them is compared, and what was not searched."""
    said = [f"{_pairs(count)}{' so far' * (not search.finished)}."]
    labelled, compared, predicted, predicted_compared = shares or (0, 0, 0, 0)
    parts = [
        f"{some / total:.0%} of {total:,} {how}"
        for some, total, how in (
            (compared, labelled, "labelled"),
            (predicted_compared, predicted, "predicted"),
        )
        if total
    ]
    said += [f"Compared: {', '.join(parts)}."] * bool(parts)
    if not search.finished:
        said.append(f"Searched {search.seen / len(search.places):.0%}…")
    elif search.passed:
        said.append(f"{_pairs(search.passed)} had no tree to search until predicted.")
    return " ".join(said)


def _pairs(count: int) -> str:
    return f"{count:,} pair{'s' * (count != 1)}"
