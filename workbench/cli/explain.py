"""`explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workbench.cli import options as o
from workbench.cli.session import opened, show, show_json, working

if TYPE_CHECKING:
    from store.database import Store
    from store.records import Json, Pair, Sentence
    from workbench.pipeline.explanation import Compared, Explained
    from workbench.pipeline.models import Model

_SHOWN = 12


def explain(
    pair: Annotated[str, Argument(help="A pair's id, a claim's id, or a sentence.")],
    other: Annotated[
        str | None, Option("--with", metavar="PAIR", help="Show what it shares with this pair.")
    ] = None,
    model: o.ModelName = None,
    entities: o.EntitiesFile = None,
    everything: Annotated[
        bool, Option("--all", help="List every fragment, as --json does.")
    ] = False,
    nearest: Annotated[bool, Option("--nearest", help="Add the nearest labelled pairs.")] = False,
    kernel: o.KernelName = None,
    view: o.View = None,
    size: o.Size = None,
    distance: o.Distance = None,
    decay: o.Decay = None,
    mu: o.Mu = None,
    leaf_weight: o.LeafWeight = None,
    vectors: o.Vectors = None,
    as_json: o.AsJson = False,
) -> None:
    """Show the fragments whose contributions, with the bias, sum to a pair's score.

    With --with, draw both trees and list the fragments they share; the kernel options apply there.
    """
    from workbench.formats.entity_file import read_entities
    from workbench.pairs.recipe import KernelChoice
    from workbench.pipeline import explanation as stage
    from workbench.pipeline.models import load_model

    choice = KernelChoice(
        kernel=kernel,
        view=view,
        size=size,
        distance=distance,
        decay=decay,
        mu=mu,
        leaf_weight=leaf_weight,
        vectors=vectors,
    )
    listed = read_entities(entities) if entities else None
    shown = None if everything else _SHOWN
    with opened() as store:
        chosen = load_model(store, model)
        name, sentence, parse, first = stage.find_pair(store, pair, chosen, listed)
        result: Json = {"id": name, "text": sentence.text}
        # Two lines of trees can be compared with no model that reads trees.
        if not other or bool(sentence.trees) != bool(chosen.structures):
            explained = stage.explain_pair(sentence, parse, first, chosen)
            result |= stage.explained_json(explained, chosen)
            if nearest:
                result["nearest"] = _nearest(store, chosen, explained, result["id"])
        if other:
            second = stage.find_pair(store, other, chosen, listed)[1:]
            name, measure = stage.comparison_kernel(chosen, choice)
            compared = stage.compare_trees(
                measure,
                stage.tree_of(sentence, parse, first, name, chosen),
                stage.tree_of(*second, name, chosen),
            )
            result |= {
                "trees": [str(side.tree) for side in compared.trees],
                "kernel": compared.value,
                "similarity": compared.similarity,
                "settings": measure.settings(),
                "shared": stage.shared_json(compared.shared),
            }
    if as_json:
        show_json(result)
    elif other:
        _show_shared(compared, [(sentence, first), (second[0], second[2])], shown)
    else:
        show_explained(sentence, first, explained, result, shown)


def _nearest(store: Store, model: Model, explained: Explained, own: str) -> list[Json]:
    from store.sentences import get_pair, sentence_numbers
    from workbench.pipeline.explanation import nearest_pairs, training_corpora
    from workbench.pipeline.prediction import fill_predictions

    with working() as workers:
        for corpus in training_corpora(store, model) if model.structures else ():
            fill_predictions(
                store, sentence_numbers(store, corpus, "labelled"), model.file, workers
            )
    found = []
    for name, similarity in nearest_pairs(store, model, explained.trees[0].tree, skip=own):
        sentence, pair = get_pair(store, name)
        label = sentence.category or pair.label
        found.append({"id": name, "similarity": similarity, "label": label, "text": sentence.text})
    return found


def show_explained(
    sentence: Sentence, pair: Pair, explained: Explained, result: Json, shown: int | None
) -> None:
    from rich.text import Text

    from workbench.display.findings import sentence_text, verdict
    from workbench.display.text import bar, inert, table

    prediction, fragments = explained.prediction, result["fragments"]
    show(sentence_text(sentence, pair))
    show(Text(verdict(sentence, pair, prediction), "bold") + f"  p={prediction.probability:.2f}")
    if explained.direction:
        show(inert(explained.direction))
    largest = max((abs(entry["contribution"]) for entry in fragments), default=0)
    rows: list[list[str | Text]] = []
    for entry in fragments[:shown]:
        value = entry["contribution"]
        shared = "  ".join(common["fragment"] for common in entry.get("shared", ())[:3])
        words = f"instance {entry['instance']}, sharing {shared}" if shared else entry["fragment"]
        colour = "green" if value > 0 else "red"
        rows.append([f"{value:+.3f}", Text(bar(value, largest, 10), colour), entry["view"], words])
    if rest := fragments[len(rows) :]:
        total = sum(entry["contribution"] for entry in rest)
        rows.append([f"{total:+.3f}", "", "", f"{len(rest):,} more (--all lists them)"])
    rows.append([f"{explained.bias:+.3f}", "", "", "bias"])
    rows.append([f"{prediction.score:+.3f}", "", "", Text("score", "bold")])
    show(table(None, ["adds", "", "view", "fragment"], rows))
    if "nearest" in result:
        near = (
            [f"{n['similarity']:.3f}", str(n["label"]), n["id"], n["text"]]
            for n in result["nearest"]
        )
        show(table("Nearest labelled pairs", ["similarity", "label", "pair", "text"], near))


def _show_shared(compared: Compared, sides: list[tuple[Sentence, Pair]], shown: int | None) -> None:
    from workbench.display.findings import sentence_text
    from workbench.display.text import table
    from workbench.display.trees import draw_tree

    columns = [
        [sentence_text(*side) for side in sides],
        [draw_tree(t.tree) for t in compared.trees],
    ]
    show(table(None, ["first", "second"], columns))
    rows = [[f"{common.weight:.4f}", common.text] for common in compared.shared[:shown]]
    if rest := compared.shared[len(rows) :]:
        total = sum(common.weight for common in rest)
        rows.append([f"{total:.4f}", f"{len(rest):,} more (--all lists them)"])
    rows.append([f"{compared.value:.4f}", f"kernel; normalised, {compared.similarity:.3f}"])
    settings = {
        k: v for k, v in compared.kernel.settings().items() if k not in ("name", "normalize")
    }
    title = " ".join(
        (f"Shared under {compared.kernel.name}", *(f"{k}={v}" for k, v in settings.items()))
    )
    show(table(title, ["weight", "fragment"], rows))
