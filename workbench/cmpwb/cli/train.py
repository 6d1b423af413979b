"""`train` and `evaluate`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import counted, output_width, say, show, show_json, workbench

if TYPE_CHECKING:
    from cmpwb_store.records import Json


def train(
    corpora: Annotated[list[str], Argument(metavar="CORPUS...", help="The corpora to learn from.")],
    name: Annotated[str, Option(metavar="MODEL", help="What to call the model.")],
    task: Annotated[
        Literal["pairs", "structures", "claims"], Option(help="What it learns.")
    ] = "pairs",
    teacher: Annotated[
        str | None, Option(metavar="MODEL", help="Pairs with no label take this model's.")
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME_OR_FOLDER", help="For --task claims: train a whole reader on this."),
    ] = None,
    epochs: Annotated[int, Option(min=1, metavar="N", help="For --encoder.")] = 6,
    kernel: o.KernelName = None,
    view: o.View = None,
    views: Annotated[
        str | None, Option(metavar="V,V", help="Sum these views, in place of the recipe's.")
    ] = None,
    size: o.Size = None,
    distance: o.Distance = None,
    decay: o.Decay = None,
    mu: o.Mu = None,
    leaf_weight: o.LeafWeight = None,
    vectors: o.Vectors = None,
    cost: Annotated[
        float | None, Option("-C", metavar="X", help="The SVM's cost of an error.")
    ] = None,
    structures: Annotated[
        str | None, Option(metavar="MODEL", help="The structure model for a pair model to use.")
    ] = None,
    learner: Annotated[
        Literal["logistic", "perceptron"] | None, Option(help="For --task structures.")
    ] = None,
    parser: o.ParserName = None,
    force: o.Force = False,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Train a model on labelled pairs, structures or reviews, your corrections included.

    With no --kernel it uses the best recipe, a sum over views. With one, or a sum such as
    pt+0.5*bow, it uses exactly that, normalised, on the paper's pair tree. If pairs have a
    class, it learns the classes.

    --task claims adapts the bundled reader by refitting its heads. With --encoder it trains a new
    reader, which needs the `train` extra and is slow without a GPU.
    """
    summed = (views or "").replace(",", " ").split()
    if views is not None and (view or not summed):
        raise BadParameter("Give --views a list such as path-words,zones, and leave out --view.")
    with workbench(jobs) as bench:
        card = bench.train(
            corpora,
            name=name,
            task=task,
            teacher=teacher,
            encoder=encoder,
            epochs=epochs,
            structures=structures,
            learner=learner,
            parser=parser,
            force=force,
            kernel=kernel,
            view=view,
            views=summed,
            size=size,
            distance=distance,
            decay=decay,
            mu=mu,
            leaf_weight=leaf_weight,
            vectors=vectors,
            C=cost,
        )
    if unclassed := card.get("unclassed"):
        say(f"It learned classes, so it left out {counted(unclassed, 'pair')} with only a label.")
    if as_json:
        show_json(card)
    else:
        unit = {"pairs": "pair", "structures": "sentence", "claims": "example"}[task]
        learned = counted(card["examples"], unit)
        learned += f" of {len(card['classes'])} classes" if card.get("relations") else ""
        learned += f", of which {teacher} labelled {card['taught']:,}" if teacher else ""
        show(f"Trained {name} on {learned}. Use it with --model {name}.")


def evaluate(
    corpus: o.CorpusName,
    model: o.ModelName = None,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="List the pairs on which this model differs.")
    ] = None,
    limit: Annotated[
        int, Option(min=0, metavar="N", help="Differences to print; 0 for all, as --json gives.")
    ] = 20,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Score a model against a corpus's labelled reviews, pairs and structures.

    With --against, both models score every pair, and the corpus needs no labels.
    """
    with workbench(jobs) as bench:
        result = bench.evaluate(corpus, model=model, against=against)
    if result.get("structures_overlap"):
        say(
            f"Note: its structure model saw "
            f"{result['structures_overlap']:,} of these sentences, though not their pair labels."
        )
    if as_json:
        show_json(result)
        return
    show_scores(result)
    if against is not None:
        show_scores(result["against"])
        _show_differences(result["differences"], [result["model"], against], limit)


def _show_differences(found: Json, names: list[str], limit: int) -> None:
    from rich.text import Text

    from cmpwb.display.differences import answer_cells, group_lines, verdict_lines
    from cmpwb.display.text import inert, table

    show(*verdict_lines(found, names))
    if listed := found["pairs"][: limit or None]:
        show("", *group_lines(found, names), "")
        rows = [[each["id"], *answer_cells(each), each["marked"]] for each in listed]
        title = f"The widest {len(listed):,} of {found['count']:,} differences"
        whole = table(title, ["id", "label", *names, "sentence"], rows)
        for column in whole.columns[:-1]:
            column.no_wrap = True
        first = f"cmpwb explain {listed[0]['id']} --model"
        hint = f"For the reasons: {first} {shlex.quote(names[0])}, or {shlex.quote(names[1])}"
        show(whole, Text(inert(hint), "dim"))


def show_scores(result: Json) -> None:
    from cmpwb.display.text import table

    def row(name: str, scores: Json) -> list[str]:
        figures = (scores.get(key) for key in ("precision", "recall", "f1", "accuracy"))
        cells = ["" if figure is None else f"{figure:.3f}" for figure in figures]
        return [name, *cells, f"{scores['support']:,}" if "support" in scores else ""]

    rows = []
    for level in ("pairs", "sentences", "winner"):
        if scores := result.get(level):
            rows.append(row(f"{level}, mean" if "classes" in scores else level, scores))
            rows += [row(f"  {name}", own) for name, own in scores.get("classes", {}).items()]
            if "weighted_f1" in scores:
                rows.append(row("  weighted", {"f1": scores["weighted_f1"]}))
            if "directed" in scores:
                rows.append(row("  by relation, less Other", scores["directed"]))
    if rows:
        header = ["", "precision", "recall", "F1", "accuracy", "gold"]
        show(table(f"{result['model']} on {result['corpus']}", header, rows))
    if confusion := result.get("pairs", {}).get("confusion"):
        from cmpwb.display.confusion import confusion_tables

        show(*confusion_tables(confusion, output_width()))
    if claims := result.get("claims"):
        kinds = {"wins": "beats", "ties": "ties", "moves": "replaces"}
        lines = [
            [*row(name, claims[key])[:4], *(f"{claims[key][n]:,}" for n in ("support", "found"))]
            for name, key in kinds.items()
        ]
        title = f"{result['model']} on {counted(claims['reviews'], 'review')} of {result['corpus']}"
        show(
            table(title, ["", "precision", "recall", "F1", "gold", "found"], lines),
            f"Wins the wrong way round: {claims['beats']['reversed']:.1%}. "
            f"Aspect right, where the label has one: {claims['beats']['aspect']:.1%}.",
        )
    if "structures" in result:
        from cmpwb.evaluation.structure_scores import structure_tables

        show(*(table(*parts) for parts in structure_tables(result["structures"])))
